"""Placing new rows in the clusters of an earlier run."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.core.clustering import NOISE, UNPLACED
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.sampling import members
from covey.core.wording import listed
from covey.data.dataset import Dataset
from covey.kernels import in_parallel
from covey.neighbors.nearest import nearest_among
from covey.prepare.matching import matching_columns
from covey.runs.movers import Movers, Roster, movers_of
from covey.runs.recipe import Run
from covey.runs.sampling import MEMBERS_TO_MEASURE, evenly, for_placing
from covey.runs.scorecard import Scorecard
from covey.spaces.space import Space

_PAIRS_TO_SPEND = 5e9
_FEWEST_TO_COMPARE_WITH = 5000
_MOST_TO_SCAN = 2000
_PAIRS_AT_A_TIME = 2_000_000


@dataclass(frozen=True, eq=False)
class Assignment:
    run: Run
    dataset: Dataset
    """The new rows."""
    labels: Ints
    """For each of them: a label of `run`, `NOISE` or `UNPLACED`."""
    unusual: Mask
    """Which are unlike any cluster."""
    notices: tuple[Notice, ...]
    movers: Movers | None = None
    """Who changed cluster, if the new rows share their names with the run's."""


def assign(
    run: Run, dataset: Dataset, monitor: Monitor, roster: Roster | None = None
) -> Assignment:
    """Prepare the new rows as the run's were, and place each by the method's own rule."""
    if run.prepared.extend is None:
        raise CoveyError(
            tr(
                "New rows cannot be placed in the clusters of a network or a matrix: nothing says "
                "how far they are from the old ones. Add them to the file and cluster it again."
            )
        )
    monitor.stage(tr("Placing the new rows"))
    labels = np.full(len(dataset), UNPLACED, np.int32)
    unusual = np.zeros(len(dataset), np.bool_)
    if run.typing and run.typing.suits(dataset.table, run.prepared.columns):
        return _typed(run, run.typing, dataset, roster)
    with monitor.active():
        part = for_placing(run, monitor.quiet())
        assert part.prepared.extend is not None
        space, rows = part.prepared.extend(dataset, monitor.part(0, 0.2))
        if len(rows):
            labels[rows], unusual[rows] = _placed(part, space, monitor.part(0.2, 1))
        roster = roster or Roster.of(run)
        twins = roster.unchanged_labels(run, dataset)
        known = twins != UNPLACED
        labels[known], unusual[known] = twins[known], twins[known] == NOISE
        unknown, notices = _unknown_cells(run, dataset, labels != UNPLACED)
    unusual |= unknown
    if count := int(np.count_nonzero(unusual)):
        text = trn(
            "{count} row is unlike any cluster, and is marked as unusual.",
            "{count} rows are unlike any cluster, and are marked as unusual.",
            count,
        )
        notices.append(Notice(text, code="unusual-rows"))
    if count := len(dataset) - len(rows):
        text = trn(
            "{count} row with nothing to go by got no cluster.",
            "{count} rows with nothing to go by got no cluster.",
            count,
        )
        notices.append(Notice(text, code="unplaced-rows"))
    movers = movers_of(roster, dataset, labels, run.clustering.clusters)
    return Assignment(run, dataset, labels, unusual, (*dataset.notices, *notices), movers)


def _typed(run: Run, card: Scorecard, dataset: Dataset, roster: Roster | None) -> Assignment:
    labels, unknown = card.place([dataset.table.column(name) for name in card.columns])
    text = tr(
        "The file has only some of the clusters' columns, so the typing tool placed its rows. It "
        "gives the right cluster for about {accuracy} of rows.",
        accuracy=f"{card.accuracy:.0%}",
    )
    notices = [Notice(text, code="placed-by-typing-tool")]
    if count := int(np.count_nonzero(labels == UNPLACED)):
        text = trn(
            "{count} row has no answers, or one that the typing tool does not know, and got no "
            "cluster.",
            "{count} rows have no answers, or one that the typing tool does not know, and got no "
            "cluster.",
            count,
        )
        notices.append(Notice(text, code="unplaced-rows"))
    movers = movers_of(roster or Roster.of(run), dataset, labels, run.clustering.clusters)
    return Assignment(run, dataset, labels, unknown, (*dataset.notices, *notices), movers)


def _placed(run: Run, space: Space, monitor: Monitor) -> tuple[Ints, Mask]:
    """Labels for the rows of `space` that follow the run's own, and which of them are unusual."""
    old_labels = run.clustering.labels
    fitted = len(old_labels)
    new = np.arange(fitted, len(space))
    known = evenly(old_labels, max(_FEWEST_TO_COMPARE_WITH, int(_PAIRS_TO_SPEND / len(new))))
    found, distances = nearest_among(space, new, known, 1, monitor)
    neighbors, gaps = old_labels[known[found[:, 0]]], distances[:, 0]
    labels = _by_own_rule(run, space, known[found[:, 0]])
    # A row that was clustered keeps its cluster, whatever the rule makes of it.
    twins = gaps == 0
    if space.traits.skips_missing:  # under which rows with missing cells can differ at no distance
        twins &= (space.vectors()[new] == space.vectors()[known[found[:, 0]]]).all(axis=1)
    labels = neighbors if labels is None else np.where(twins, neighbors, labels)
    reaches = np.append(_reaches(space, old_labels, known, monitor), 0.0)
    return labels, (labels == NOISE) | (gaps > reaches[np.where(neighbors < 0, labels, neighbors)])


def _by_own_rule(run: Run, space: Space, nearest: Ints) -> Ints | None:
    """None for a method that has no rule but a row's `nearest` neighbour."""
    found = run.unedited if run.edits else run.clustering
    if found is None:
        return None
    labels = run.recipe.algorithm.place(space, len(found.labels), found)
    if labels is None or not run.edits:
        return labels
    # Within the method's own cluster, a row follows its neighbour through splits and moves.
    beside = found.labels[nearest] == labels
    return np.where(beside, run.clustering.labels[nearest], run.homes[labels])


def _reaches(space: Space, labels: Ints, known: Ints, monitor: Monitor) -> Floats:
    """For each cluster, how far from its nearest member a row may be and still resemble it.

    That is twice its members' own widest usual gap, less their typical one; and never less than
    half the usual distance between members, since dense or repeated rows have almost no gaps.
    """
    groups = [known[some] for some in members(labels[known])]
    reaches = np.array(
        in_parallel(partial(_reach, space, monitor.quiet()), groups, monitor.quiet())
    )
    spread = reaches[reaches > 0]  # a cluster of one point has no scale of its own
    return np.where(reaches > 0, reaches, np.median(spread) if len(spread) else 0.0)


def _reach(space: Space, monitor: Monitor, rows: Ints) -> float:
    if len(rows) < 2:
        return 0.0
    if len(rows) > _MOST_TO_SCAN and space.minkowski():
        some = rows[:: -(-len(rows) // MEMBERS_TO_MEASURE)]
        gaps = nearest_among(space, some, rows, 2, monitor)[1][:, 1]
        between = space.distances(some, some)
    else:
        some = np.arange(0, len(rows), -(-len(rows) // MEMBERS_TO_MEASURE))
        cluster, nearest, inner = space.take(rows), [], []
        for part in np.array_split(some, 1 + len(some) * len(rows) // _PAIRS_AT_A_TIME):
            monitor.check()
            distances = cluster.distances(part)
            nearest.append(np.partition(distances, 1)[:, 1].copy())
            inner.append(distances[:, some])
        gaps, between = np.concatenate(nearest), np.concatenate(inner)
    typical, widest = np.quantile(gaps, (0.5, 0.99))
    return float(max(2 * widest - typical, np.median(between[np.triu_indices(len(some), 1)]) / 2))


def _unknown_cells(run: Run, dataset: Dataset, placed: Mask) -> tuple[Mask, list[Notice]]:
    """The rows in a category that no clustered row had, and notices of those and of gaps."""
    names = set(run.prepared.columns)
    used = [each for each in run.prepared.plan if each.name in names]
    used = [each for each in used if each.column.type in ("number", "date", "category")]
    unknown, notices, gappy = np.zeros(len(dataset), np.bool_), list[Notice](), []
    if run.kind.described_by != "columns":
        return unknown, notices
    columns = matching_columns(dataset, [each.choice for each in used])
    for planned, column in zip(used, columns.values(), strict=True):
        if (column.missing & placed).any():
            gappy.append(planned.name)
        seen = {level.casefold() for level in planned.column.levels}
        fresh = [code for code, level in enumerate(column.levels) if level.casefold() not in seen]
        if fresh and column.codes is not None and column.type == "category":
            unknown |= np.isin(column.codes, fresh)
            levels = listed([f"“{column.levels[code]}”" for code in fresh])
            text = tr(
                "No clustered row had {values} in {column}.", values=levels, column=planned.name
            )
            notices.append(Notice(text, column=planned.name, code="new-category"))
    if gappy:
        text = tr(
            "Rows with no {columns} went by their other cells.", columns=listed(gappy, last="or")
        )
        notices.append(Notice(text, code="placed-with-gaps"))
    return unknown, notices
