"""From a command line's options to a recipe, and from a run back to a command line."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from covey.algorithms.catalog import DEFAULT_METHOD, method_named
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import build, settings_of, values_of
from covey.data.dataset import Dataset
from covey.data.options import reading_flag
from covey.data.step import Step, as_items, items_in
from covey.data.steps import STEPS, DropRows
from covey.data.table import Table
from covey.prepare.odd_rows import ODD_ROWS, leaving_out
from covey.prepare.planning import plan_columns
from covey.prepare.reasons import DESCRIBES
from covey.prepare.settings import INPUT_SETTINGS, Preparation
from covey.prepare.shaping import with_step
from covey.runs.options import OPTIONS, SHORTHANDS, names_in, pair_in
from covey.runs.recipe import Recipe, Run

Typed = Sequence[tuple[str, str]]
"""Options with their values, in the order typed."""

_MOST_ROWS_TO_LIST = 2000
_NEEDS_NO_ESCAPES = re.compile(r'[^"$`\\!%\n]*')


def steps_from(typed: Typed) -> list[Step]:
    """A step's further options go to the last such step before them, or else to the first."""
    kinds = {kind.flag: kind for kind in STEPS.values()}
    steps = {at: kinds[flag].parsed(text) for at, (flag, text) in enumerate(typed) if flag in kinds}
    for at, (flag, text) in enumerate(typed):
        for kind in (each for each in STEPS.values() if flag in each.options):
            if not (owners := [place for place, step in steps.items() if type(step) is kind]):
                raise CoveyError(tr("{option} goes with {other}.", option=flag, other=kind.flag))
            owner = max((place for place in owners if place < at), default=owners[0])
            steps[owner] = steps[owner].with_option(flag, text)
    return list(steps.values())


def shaped(
    dataset: Dataset, steps: Sequence[Step], typed: Typed, monitor: Monitor
) -> tuple[Dataset, Preparation, Typed]:
    """The steps in order. An option about a column is taken as soon as that column exists.

    Also gives the options that are left for `recipe_from`.
    """
    preparation = Preparation()
    for step in steps:
        table, later = dataset.described, []
        names = set(map(str.casefold, table.names))
        for flag, text in _one_column_each(typed, table):
            about = OPTIONS[flag].column if flag in OPTIONS else None
            due = step.reshapes or flag not in ("--where", "--ignore")
            if due and about and about(text).casefold() in names:
                preparation = OPTIONS[flag].read(preparation, text, table)
            else:
                later.append((flag, text))
        (dataset, preparation), typed = with_step(dataset, preparation, step, monitor), later
    return dataset, preparation, typed


def recipe_from(
    typed: Typed, dataset: Dataset, preparation: Preparation, like: Recipe | None = None
) -> Recipe:
    """The options change `preparation`, and the method of `like` if there is one."""
    values: dict[str, Any] = {}
    for flag, text in typed:
        if flag in ("--set", "--method", *SHORTHANDS):
            name, value = pair_in(text, first=True) if flag == "--set" else (flag[2:], text)
            values[name.lower().replace("-", "_")] = value
    if "labels" in values:
        typed = [each for each in typed if each[0] != "--label"]
        typed.append(("--label", values.pop("labels")))
    preparation = replace(preparation, metric=values.pop("metric", preparation.metric))
    preparation = _with_settings(preparation, values)
    for part in INPUT_SETTINGS:
        changed: dict[str, Any] = {part: _with_settings(getattr(preparation, part), values)}
        preparation = replace(preparation, **changed)
    method = method_named(values.pop("method", like.method.name if like else DEFAULT_METHOD))
    inherited = values_of(like.algorithm) if like and like.method is method else {}
    algorithm, table = method.build(inherited | values), dataset.described
    odd = [text for flag, text in typed if flag == "--leave-out" and text in ODD_ROWS]
    for flag, text in typed:
        if flag in OPTIONS and flag != "--ignore" and not (flag == "--leave-out" and text in odd):
            preparation = OPTIONS[flag].read(preparation, text, table)
    ignored, wanted = (
        [name for flag, text in typed if flag == each for name in names_in(text, table)]
        for each in ("--ignore", "--columns")
    )
    preparation = _with_columns_in_use(preparation, ignored, wanted, dataset)
    for kind in odd:
        preparation = leaving_out(kind, dataset, plan_columns(dataset, preparation), preparation)
    return Recipe(algorithm, preparation)


def command_for(run: Run) -> str | None:
    """The command that gives the method's result; None if too many rows were left out to list."""
    by_hand = [each.rows for each in run.dataset.steps if isinstance(each, DropRows)]
    if max(map(len, (run.recipe.preparation.left_out, *by_hand))) > _MOST_ROWS_TO_LIST:
        return None
    words = ["covey", "run", _quoted(run.dataset.name)]
    for flag, value in _options(run):
        joint = "=" if value and value.startswith("-") else " "
        words.append(flag if value is None else f"{flag}{joint}{_quoted(value)}")
    return " ".join(words)


def _options(run: Run) -> Iterator[tuple[str, str | None]]:
    preparation = run.recipe.preparation
    yield "--method", run.recipe.method.name
    changed = values_of(run.recipe.algorithm) | {"metric": preparation.metric}
    for owner in (preparation, *(getattr(preparation, part) for part in INPUT_SETTINGS)):
        usual = values_of(type(owner)())
        changed |= {name: each for name, each in values_of(owner).items() if each != usual[name]}
    yield from (("--set", f"{name}={each}") for name, each in changed.items() if each is not None)
    if picked := any(each.role == "use" for each in preparation.columns):
        yield "--columns", as_items(each.name for each in run.prepared.plan if each.role == "use")
    unused = [each.name for each in preparation.columns if each.role == "name"]
    preparation = preparation.with_columns(*unused, role="ignore")
    for flag, option in OPTIONS.items():
        if not (picked and flag == "--ignore"):
            yield from ((flag, text) for text in option.write(preparation))
    for name, value in values_of(run.dataset.reading).items():
        if value not in (None, ""):
            yield reading_flag(name), str(value)
    for step in run.dataset.steps:
        yield from step.arguments()


def _one_column_each(typed: Typed, table: Table) -> Iterator[tuple[str, str]]:
    for flag, text in typed:
        if flag == "--ignore" and text not in table.names and len(names := items_in(text)) > 1:
            yield from ((flag, as_items([name])) for name in names)
        else:
            yield flag, text


def _with_settings(owner: Any, values: dict[str, str]) -> Any:
    """`owner` with those of `values` that are its settings, which are taken out of `values`."""
    own = {name: values.pop(name) for name in settings_of(type(owner)) if name in values}
    built = build(type(owner), own)
    return replace(owner, **{name: getattr(built, name) for name in own})


def _with_columns_in_use(
    preparation: Preparation, ignored: list[str], wanted: list[str], dataset: Dataset
) -> Preparation:
    if not (ignored or wanted):
        return preparation
    plan = plan_columns(dataset, preparation)
    by_default = [each.name for each in plan if each.role == "use"]
    if wanted:
        preparation = preparation.with_columns(*by_default, role="ignore")
    elif set(by_default) <= set(ignored):
        wanted = [each.name for each in plan if each.reason in (DESCRIBES, "background")]
    taken = {each.name for each in preparation.columns if each.role in ("label", "weight")}
    free = [name for name in wanted if name not in taken]
    return preparation.with_columns(*free, role="use").with_columns(*ignored, role="ignore")


def _quoted(word: str) -> str:
    """In double quotes where that is safe, since every system's shell takes those."""
    quoted = shlex.quote(word)
    return f'"{word}"' if quoted != word and _NEEDS_NO_ESCAPES.fullmatch(word) else quoted
