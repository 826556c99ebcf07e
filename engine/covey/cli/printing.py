"""What the commands print: facts for `--json`, and the same facts as text."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from covey.algorithms.catalog import method_named
from covey.core.clustering import NOISE, UNPLACED
from covey.core.messages import tr, trc, trn
from covey.core.wording import listed, number, paragraph, width_of
from covey.inputs.kind import count_rows
from covey.prepare.captions import TYPE_TITLES
from covey.runs.movers import sentence_on
from covey.runs.recipe import Run

if TYPE_CHECKING:
    from covey.runs.assign import Assignment

_VERDICTS = {
    "strong": trc("verdict", "strong"),
    "weak": trc("verdict", "weak"),
    "none": trc("verdict", "none"),
    "unknown": trc("verdict", "unknown"),
}
_MOST_LINES = 60


def run_facts(run: Run) -> dict[str, Any]:
    clustering = run.clustering
    facts: dict[str, Any] = {
        "method": run.recipe.method.name,
        "rows": len(run.dataset),
        "clusters": clustering.clusters,
        "sizes": run.sizes.tolist(),
        "names": [run.name_of(label) for label in range(clustering.clusters)],
        "shares": run.shares.tolist(),
        "noise": int(np.count_nonzero(run.labels == NOISE)),
        "unplaced": int(np.count_nonzero(run.labels == UNPLACED)),
        "columns": list(run.prepared.columns),
        "metric": run.prepared.space.metric,
        "settings": _plain(run.settings),
        "objective": _plain(clustering.objective),
        "iterations": _plain(clustering.iterations),
        "figures": _plain(dict(clustering.figures)),
        "notices": [notice.text for notice in run.notices],
    }
    if clustering.verdict:
        facts |= {"verdict": clustering.verdict, "explanation": clustering.explanation}
    if judgement := clustering.judgement:
        facts |= {
            "finding": judgement.finding,
            "steady": judgement.steady,
            "stabilities": list(judgement.stabilities),
            "key_columns": list(judgement.key_columns),
            "explanation": paragraph(judgement.sentence, clustering.explanation),
        }
    if card := run.typing:
        facts["typing"] = {
            "columns": card.columns,
            "accuracy": card.accuracy,
            "cluster_accuracies": list(card.cluster_accuracies),
            "curve": list(map(list, card.curve)),
        }
    if clustering.candidates:
        facts["candidates"] = [_plain(dict(each.settings)) for each in clustering.candidates]
    return facts


def run_text(facts: dict[str, Any]) -> str:
    sizes = [f"{size:,}" for size in facts["sizes"]]
    lines = [
        trn(
            "{count} cluster in {rows}, by {method}.",
            "{count} clusters in {rows}, by {method}.",
            facts["clusters"],
            rows=count_rows(facts["rows"]),
            method=method_named(facts["method"]).title,
        ),
        facts["columns"] and tr("Columns: {columns}.", columns=listed(facts["columns"], 12)),
        sizes and tr("Sizes: {sizes}.", sizes=listed(sizes, 20)),
        facts["noise"] and trn("Noise: {count} row.", "Noise: {count} rows.", facts["noise"]),
        "verdict" in facts
        and tr(
            "Verdict: {verdict}. {why}",
            verdict=_VERDICTS[facts["verdict"]],
            why=facts["explanation"],
        ),
        "typing" in facts
        and tr(
            "Typing tool: {columns} give the right cluster for {accuracy} of rows.",
            columns=listed(facts["typing"]["columns"], 30),
            accuracy=f"{facts['typing']['accuracy']:.0%}",
        ),
    ]
    return _with_notices([line for line in lines if line], facts)


def inspection_text(facts: dict[str, Any]) -> str:
    columns = facts["columns"]
    width = max((width_of(each["name"]) for each in columns[:_MOST_LINES]), default=0)
    decisions = [f"{name} {value!r}" for name, value in facts["reading"].items() if value]
    lines = [
        trn(
            "{file}: {rows}, {count} column.",
            "{file}: {rows}, {count} columns.",
            len(columns),
            file=facts["name"],
            rows=count_rows(facts["rows"]),
        ),
        tr("Read with {decisions}.", decisions=", ".join(decisions)),
    ]
    for column in columns[:_MOST_LINES]:
        mean = column.get("mean") is not None and tr("mean {mean}", mean=number(column["mean"], 5))
        missing = column["missing"] and trn("{count} missing", "{count} missing", column["missing"])
        remarks = ", ".join(each for each in (mean, missing, column.get("reason")) if each)
        shown = TYPE_TITLES[column["type"]].lower()
        name = column["name"] + " " * (width - width_of(column["name"]))
        lines.append(f"  {name}  {shown}{' ' * (10 - width_of(shown))}  {remarks}".rstrip())
    if len(columns) > _MOST_LINES:
        more = f"{len(columns) - _MOST_LINES:,}"
        lines.append("  " + tr("and {count} more; --json lists them all.", count=more))
    return _with_notices(lines, facts)


def assignment_facts(assignment: "Assignment") -> dict[str, Any]:
    labels = assignment.labels
    clusters = assignment.run.clustering.clusters
    facts: dict[str, Any] = {
        "rows": len(labels),
        "sizes": np.bincount(labels[labels >= 0], minlength=clusters).tolist(),
        "noise": int(np.count_nonzero(labels == NOISE)),
        "unplaced": int(np.count_nonzero(labels == UNPLACED)),
        "unusual": int(np.count_nonzero(assignment.unusual)),
        "notices": [notice.text for notice in assignment.notices],
    }
    if movers := assignment.movers:
        name = assignment.run.name_of
        moves = [
            {"from": each.source + 1, "to": each.target + 1, "rows": each.rows}
            | {"names": [name(each.source), name(each.target)]}
            for each in movers.moves
        ]
        facts |= {"matched": len(movers.matched), "moved": len(movers.rows), "moves": moves}
    return facts


def assignment_text(facts: dict[str, Any]) -> str:
    lines = [
        trn(
            "{placed} of {count} row joined a cluster.",
            "{placed} of {count} rows joined a cluster.",
            facts["rows"],
            placed=f"{sum(facts['sizes']):,}",
        )
    ]
    if "moved" in facts:
        lines.append(sentence_on(facts["moved"], facts["matched"]))
        lines += [
            f"  {' → '.join(each['names'])}: {each['rows']:,}" for each in facts["moves"][:20]
        ]
    return _with_notices(lines, facts)


def _with_notices(lines: list[str], facts: dict[str, Any]) -> str:
    return "\n".join([*lines, *(tr("Note: {text}", text=text) for text in facts["notices"])])


def _plain(value: Any) -> Any:
    """As JSON allows it: no NumPy types, and no infinity."""
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    return None if isinstance(value, float) and not math.isfinite(value) else value
