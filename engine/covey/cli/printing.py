"""What the commands print: facts for `--json`, and the same facts as text."""

import math
import re
from typing import TYPE_CHECKING, Any

import numpy as np

from covey.algorithms.catalog import method_named
from covey.core.clustering import NOISE, UNPLACED
from covey.core.wording import counted, listed, number
from covey.runs.recipe import Run

if TYPE_CHECKING:
    from covey.runs.assign import Assignment

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_MOST_LINES = 60


def run_facts(run: Run) -> dict[str, Any]:
    clustering = run.clustering
    facts: dict[str, Any] = {
        "method": run.recipe.method.name,
        "rows": len(run.dataset),
        "clusters": clustering.clusters,
        "sizes": run.sizes.tolist(),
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
    if clustering.candidates:
        facts["candidates"] = [_plain(dict(each.settings)) for each in clustering.candidates]
    return facts


def run_text(facts: dict[str, Any]) -> str:
    sizes = [f"{size:,}" for size in facts["sizes"]]
    lines = [
        f"{counted(facts['clusters'], 'cluster')} in {counted(facts['rows'], 'row')}, "
        f"by {method_named(facts['method']).title}.",
        facts["columns"] and f"Columns: {listed(facts['columns'], 12)}.",
        sizes and f"Sizes: {listed(sizes, 20)}.",
        facts["noise"] and f"Noise: {counted(facts['noise'], 'row')}.",
        "verdict" in facts and f"Verdict: {facts['verdict']}. {facts['explanation']}",
    ]
    return _with_notices([line for line in lines if line], facts)


def inspection_text(facts: dict[str, Any]) -> str:
    columns = facts["columns"]
    width = max((len(each["name"]) for each in columns[:_MOST_LINES]), default=0)
    decisions = [f"{name} {value!r}" for name, value in facts["reading"].items() if value]
    lines = [
        f"{facts['name']}: {counted(facts['rows'], 'row')}, {counted(len(columns), 'column')}.",
        f"Read with {', '.join(decisions)}.",
    ]
    for column in columns[:_MOST_LINES]:
        mean = "" if column.get("mean") is None else f"mean {number(column['mean'], 5)}"
        missing = f"{column['missing']:,} missing" if column["missing"] else ""
        remarks = ", ".join(filter(None, (mean, missing, column.get("reason"))))
        lines.append(f"  {column['name']:{width}}  {column['type']:10}  {remarks}".rstrip())
    if len(columns) > _MOST_LINES:
        lines.append(f"  and {len(columns) - _MOST_LINES:,} more; --json lists them all.")
    return _with_notices(lines, facts)


def assignment_facts(assignment: "Assignment") -> dict[str, Any]:
    labels = assignment.labels
    clusters = assignment.run.clustering.clusters
    return {
        "rows": len(labels),
        "sizes": np.bincount(labels[labels >= 0], minlength=clusters).tolist(),
        "noise": int(np.count_nonzero(labels == NOISE)),
        "unplaced": int(np.count_nonzero(labels == UNPLACED)),
        "unusual": int(np.count_nonzero(assignment.unusual)),
        "notices": [notice.text for notice in assignment.notices],
    }


def assignment_text(facts: dict[str, Any]) -> str:
    placed = f"{sum(facts['sizes']):,} of {counted(facts['rows'], 'row')} joined a cluster."
    return _with_notices([placed], facts)


def printable(text: str) -> str:
    """Without the characters by which a file's text could steer the terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def _with_notices(lines: list[str], facts: dict[str, Any]) -> str:
    return "\n".join([*lines, *(f"Note: {text}" for text in facts["notices"])])


def _plain(value: Any) -> Any:
    """As JSON allows it: no NumPy types, and no infinity."""
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    return None if isinstance(value, float) and not math.isfinite(value) else value
