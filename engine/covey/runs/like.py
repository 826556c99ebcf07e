"""Repeating a whole analysis on another file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from covey.core.arrays import Ints
from covey.core.clustering import UNPLACED, relabel
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import listed
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.step import Step, applied
from covey.data.steps import DropRows, Group, Pivot, Transpose
from covey.prepare.planning import plan_columns
from covey.prepare.settings import Preparation, Role
from covey.prepare.shaping import fitting
from covey.runs.assign import assign
from covey.runs.carrying import merged_like, named_after
from covey.runs.movers import Roster
from covey.runs.new_rows import changed_steps, read_as
from covey.runs.recipe import Recipe, Run, run_recipe


def run_like(old: Run, path: Path, options: ReadOptions, monitor: Monitor) -> Run:
    """The same steps and settings, with names and colours on the clusters that match."""
    dataset, preparation = shaped_like(old, path, options, monitor.part(0, 0.2))
    new = run_recipe(dataset, Recipe(old.recipe.algorithm, preparation), monitor.part(0.2, 0.9))
    return matched_to(old, new, monitor.part(0.9, 1))


def shaped_like(
    old: Run, path: Path, options: ReadOptions, monitor: Monitor, changes: Sequence[Step] = ()
) -> tuple[Dataset, Preparation]:
    """The file after the old run's steps, and the choices that give the same columns."""
    dataset = read_as(old, path, options, monitor)
    steps, more = changed_steps(old.dataset.steps, changes)
    dated = any(isinstance(each, Group) and each.as_of for each in changes)
    for step in (*steps, *more):
        if not isinstance(step, DropRows):
            kept = dated and isinstance(step, Group)
            dataset = applied(dataset, step if kept else step.for_next_file(dataset), monitor)
    chosen = replace(old.recipe.preparation, left_out=())
    preparation = fitting(chosen, dataset)
    lacking = [each.column for each in chosen.filters if each not in preparation.filters]
    # Where the data names the columns, another month has other columns.
    if dataset.matrix is None and not any(isinstance(each, Pivot | Transpose) for each in steps):
        preparation, absent = _with_same_roles(old, dataset, preparation)
        lacking += absent
    if lacking:
        raise CoveyError(
            tr(
                "{file} lacks {columns}, which the earlier analysis used.",
                file=dataset.name,
                columns=listed([f"“{name}”" for name in lacking]),
            )
        )
    return dataset, preparation


def matched_to(old: Run, new: Run, monitor: Monitor) -> Run:
    """`new` with the merges, names and colours of the clusters of `old` that match its own."""
    if old.unedited is not None:
        as_found = replace(old, clustering=old.unedited, unedited=None, edits=())
        before = _labels_under(as_found, new.dataset, monitor)
        new = merged_like(old, before, new)
        if len(np.unique(old.homes[:-1])) == old.clustering.clusters:
            return named_after(old, relabel(before, old.homes[:-1]), new)
    return named_after(old, _labels_under(old, new.dataset, monitor), new)


def _labels_under(old: Run, dataset: Dataset, monitor: Monitor) -> Ints:
    """Where the old clusters would place these rows or, if they cannot, had rows of their names."""
    try:
        return assign(old, dataset, monitor).labels
    except CoveyError:
        found = Roster.of(old).earlier_labels(dataset)
        return found[1] if found else np.full(len(dataset), UNPLACED)


def _with_same_roles(
    old: Run, dataset: Dataset, preparation: Preparation
) -> tuple[Preparation, list[str]]:
    """Says only what Covey would now decide otherwise. Also gives the columns that are absent."""
    counted = {e.name.casefold(): e for e in old.prepared.plan if e.role in ("use", "weight")}
    differing: dict[Role, list[str]] = {}
    for each in plan_columns(dataset, preparation):
        role = was.role if (was := counted.pop(each.name.casefold(), None)) else "ignore"
        if role != each.role and (was or each.role in ("use", "weight")):
            differing.setdefault(role, []).append(each.name)
    for role, names in differing.items():
        preparation = preparation.with_columns(*names, role=role)
    return preparation, [each.name for each in counted.values()]
