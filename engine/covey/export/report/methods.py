"""How a run was made, exactly enough to repeat it."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from covey.auto.candidates import title_of
from covey.core.params import settings_of, values_of
from covey.core.version import __version__
from covey.core.wording import counted, listed, spelled_settings
from covey.data.options import reading_flag
from covey.prepare.settings import INPUT_SETTINGS, Preparation, RowFilter
from covey.runs.recipe import Run

_MOST_ROWS_TO_LIST = 2000
_NEEDS_NO_ESCAPES = re.compile(r'[^"$`\\!%\n]*')


def methods_paragraph(run: Run) -> str:
    dataset, preparation, method = run.dataset, run.recipe.preparation, run.recipe.method
    conditions = [f"“{_condition(each)}”" for each in preparation.filters]
    weights = [each.name for each in run.prepared.plan if each.role == "weight"]
    sentences = [
        f"{dataset.name} ({counted(len(dataset), 'row')}) was clustered with Covey {__version__}.",
        *(
            f"Rows were first grouped by {step.by}." if step.by else "The table was transposed."
            for step in dataset.reshapes
        ),
        conditions and f"Only rows with {listed(conditions, 99)} took part.",
        preparation.left_out and f"{counted(len(preparation.left_out), 'row')} had been left out.",
        weights and f"Rows were weighted by {weights[0]}.",
        run.prepared.description,
        f"The method was {method.title} ({spelled_settings(run.settings)}).",
        *(f"It picked {title_of(each)}." for each in run.clustering.candidates[:1]),
        *run.edits,
        "Clusters are numbered by falling size.",
    ]
    return " ".join(each for each in sentences if each and isinstance(each, str))


def command_for(run: Run) -> str | None:
    """The command that gives the method's result; None if too many rows were left out to list."""
    if len(run.recipe.preparation.left_out) > _MOST_ROWS_TO_LIST:
        return None
    source = run.dataset.source
    words = ["covey", "run", _quoted(source.name if source else run.dataset.name)]
    for flag, value in _options(run):
        joint = "=" if value.startswith("-") else " "
        words.append(f"{flag}{joint}{_quoted(value)}" if value else flag)
    return " ".join(words)


def _options(run: Run) -> Iterator[tuple[str, str]]:
    preparation = run.recipe.preparation
    yield "--method", run.recipe.method.name
    changed = values_of(run.recipe.algorithm) | {"metric": preparation.metric}
    for owner in (preparation, *(getattr(preparation, part) for part in INPUT_SETTINGS)):
        changed |= _not_defaults(owner)
    yield from (("--set", f"{name}={each}") for name, each in changed.items() if each is not None)
    yield from _column_options(run)
    yield from (("--where", _condition(each)) for each in preparation.filters)
    if preparation.left_out:
        yield "--leave-out", ",".join(str(row + 1) for row in preparation.left_out)
    for name, value in values_of(run.dataset.reading).items():
        if value not in (None, ""):
            yield reading_flag(name), str(value)
    for step in run.dataset.reshapes:
        yield ("--group-by", step.by) if step.by else ("--transpose", "")


def _column_options(run: Run) -> Iterator[tuple[str, str]]:
    preparation: Preparation = run.recipe.preparation
    choices = preparation.columns
    named = {
        "--ignore": [each.name for each in choices if each.role in ("ignore", "name")],
        "--log": [each.name for each in choices if each.log],
        "--no-log": [each.name for each in choices if each.log is False],
    }
    if any(each.role == "use" for each in choices):
        named |= {"--ignore": [], "--columns": list(run.prepared.columns)}
    yield from ((flag, ",".join(map(_item, names))) for flag, names in named.items() if names)
    for each in choices:
        if each.role in ("label", "weight"):
            yield "--label" if each.role == "label" else "--weights", each.name
        if each.type:
            yield "--type", f"{each.name}={each.type}"
        if each.weight != 1:
            yield "--column-weight", f"{each.name}={each.weight}"
        if each.missing_codes is not None:
            yield "--missing-code", f"{each.name}={','.join(map(str, each.missing_codes))}"


def _not_defaults(owner: Any) -> dict[str, Any]:
    settings = settings_of(type(owner))
    return {name: each for name, each in values_of(owner).items() if each != settings[name].default}


def _condition(condition: RowFilter) -> str:
    return f"{condition.column} {condition.comparison} {condition.value}".strip()


def _item(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name


def _quoted(word: str) -> str:
    """In double quotes where that is safe, since every system's shell takes those."""
    quoted = shlex.quote(word)
    return f'"{word}"' if quoted != word and _NEEDS_NO_ESCAPES.fullmatch(word) else quoted
