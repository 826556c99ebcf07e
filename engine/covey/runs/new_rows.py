"""Reading and shaping a later file as a run's own was."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.alike import table_like
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.step import Step, applied
from covey.data.steps import Compute, Group, Join
from covey.data.table import Column, Table
from covey.inputs.opening import open_dataset
from covey.runs.recipe import Run

_GUESSES = ("open-decimal-mark", "open-date-order")


def read_as(run: Run, path: Path, options: ReadOptions, monitor: Monitor) -> Dataset:
    """As the same kind of input as the run's was read as, with each column meaning the same."""
    first = run.dataset.original or run.dataset
    kind, missing = options.kind or first.kind, options.missing or first.reading.missing
    asked = replace(options, kind=kind, missing=missing)
    new = open_dataset(path, asked, monitor)
    sheet = first.reading.sheet
    elsewhere = options.sheet is None and sheet in new.sheets and sheet != new.reading.sheet
    if elsewhere and not _has(new, first.table.names):
        new = open_dataset(path, replace(asked, sheet=sheet), monitor)
    if new.matrix is not None:
        return new
    said: dict[str, Any] = {"decimal": options.decimal, "date_order": options.dates}
    said = {name: each for name, each in said.items() if each}
    saved = [replace(each, **said) if said else each for each in first.table.columns]
    with monitor.active():
        try:
            table = table_like(Table(tuple(saved)), new.table)
        except CoveyError:
            table = table_like(Table(tuple(_needed(saved, run))), new.table)
    # What was guessed about a column by itself no longer holds.
    types = {each.name: each.type for each in saved}
    alike = {
        each.name for each in new.table.columns if types.get(each.name, each.type) == each.type
    }
    notices = tuple(
        each
        for each in table.notices
        if each.column not in types or (each.column in alike and each.code not in _GUESSES)
    )
    return replace(new, table=replace(table, notices=notices))


def open_new_rows(
    run: Run, path: Path, options: ReadOptions, monitor: Monitor, changes: Sequence[Step] = ()
) -> Dataset:
    """Read a file as the run's was, and shape it alike. `changes` are as for `changed_steps`."""
    old, new = run.dataset, read_as(run, path, options, monitor.part(0, 0.7))
    steps, more = changed_steps(old.steps, changes)
    reshaped = any(step.reshapes for step in steps)
    if _has(new, ["cluster", *old.table.names]) or (reshaped and _has(new, run.prepared.columns)):
        # It is an export of the shaped table, or has been shaped by hand.
        return replace(new, table=table_like(old.table, new.table)) if steps else new
    as_read, refusal = (old.original or old).table.names, None
    for step in steps:
        try:
            again = step.for_new_rows(new)
            if isinstance(again, Group):
                again = replace(again, as_of=_as_of(changes))
            new = applied(new, again, monitor.part(0.7, 1), fit=False)
        except CoveyError as error:
            named = CoveyError(tr("In {file}: {cause}", file=new.name, cause=error))
            # A column that only described the clusters can be done without.
            replaces = isinstance(step, Compute) and step.column in as_read
            refusal = refusal or named
            if replaces or not step.keeps_rows:
                raise refusal from error
    for step in more:
        new = applied(new, step, monitor)
    if refusal and not _has(new, run.typing.columns if run.typing else run.prepared.columns):
        raise refusal
    return new


def changed_steps(saved: Sequence[Step], changes: Sequence[Step]) -> tuple[list[Step], list[Step]]:
    """The saved steps with newer files to join, and those of `changes` that are not among them."""
    steps, more, taken = list(saved), [], set()
    for change in changes:
        alike = (at for at, each in enumerate(steps) if at not in taken and _alike(each, change))
        if (place := next(alike, None)) is None:
            more.append(change)
            continue
        taken.add(place)
        if isinstance(step := steps[place], Join) and isinstance(change, Join):
            table = table_like(step.other.table, change.other.table)
            steps[place] = replace(step, other=replace(change.other, table=table))
        elif isinstance(step, Group) and isinstance(change, Group) and change.as_of:
            steps[place] = replace(step, as_of=change.as_of)
    return steps, more


def _needed(columns: Sequence[Column], run: Run) -> list[Column]:
    """Those that were clustered on, or that a step may have read."""
    steps, used = run.dataset.steps, set(run.prepared.columns)
    if any(step.reshapes for step in steps):
        return list(columns)
    read = " ".join(str(value) for step in steps for _, value in step.arguments()).casefold()
    return [each for each in columns if each.name in used or each.name.casefold() in read]


def _alike(saved: Step, change: Step) -> bool:
    if isinstance(saved, Join) and isinstance(change, Join):
        return set(saved.other.table.names) <= set(change.other.table.names)
    if isinstance(saved, Group) and isinstance(change, Group):
        return change.by.casefold() in ("", saved.by.casefold())
    return type(saved) is type(change) and saved.spelled().casefold() == change.spelled().casefold()


def _as_of(changes: Sequence[Step]) -> str | None:
    return next((each.as_of for each in changes if isinstance(each, Group)), None)


def _has(dataset: Dataset, names: Sequence[str]) -> bool:
    return set(map(str.casefold, names)) <= set(map(str.casefold, dataset.table.names))
