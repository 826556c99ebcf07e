"""The part of a very large run that new rows are compared with."""

from dataclasses import replace
from typing import Any

import numpy as np

from covey.core.arrays import Ints
from covey.core.clustering import PER_ROW, Clustering
from covey.core.monitor import Monitor
from covey.data.cells import evenly_spread
from covey.data.dataset import Dataset
from covey.inputs.counted import FittedCounts
from covey.inputs.pipeline import restored
from covey.neighbors.nearest import nearest_among
from covey.runs.lensing import plain
from covey.runs.recipe import Run
from covey.spaces.sparse import SparseSpace

MEMBERS_TO_MEASURE = 500

_MOST_CELLS = 15_000_000
_MOST_ROWS = 50_000
_SAMPLED_ROWS = 20_000
_NEIGHBORS = 20
_FEWEST_MEMBERS = 50
_ROWS_TO_READ_ALIKE = 2000


def evenly(labels: Ints, most: int) -> Ints:
    """About `most` rows, evenly spread, with every small cluster whole."""
    sizes = np.bincount(labels + 1)
    whole = min(MEMBERS_TO_MEASURE, max(2 * most // len(sizes), _FEWEST_MEMBERS))
    chance = np.maximum(most / len(labels), whole / np.maximum(sizes, 1))
    return np.flatnonzero(np.random.default_rng(0).random(len(labels)) < chance[labels + 1])


def is_large(run: Run) -> bool:
    """Whether a sample should stand for it."""
    prepared, found = plain(run.prepared), run.unedited or run.clustering
    rows = len(prepared.rows)
    costly = prepared.space.features == "words" or rows * len(prepared.feature_names) > _MOST_CELLS
    # A density's rule counts neighbours, so it needs them all.
    counts_neighbors = found.core is not None or found.core_distances is not None
    return rows > _MOST_ROWS and costly and prepared.fitted is not None and not counts_neighbors


def for_placing(run: Run, monitor: Monitor) -> Run:
    """No more of the run than placing new rows needs; the run itself, unless it is very large."""
    if is_large(run):
        run = _sampled(run, monitor)
    first = run.dataset.original
    if (
        first is not None
        and first.matrix is None
        and len(first) > max(_MOST_ROWS, len(run.dataset))
    ):
        some = _taken(first, evenly_spread(len(first), _ROWS_TO_READ_ALIKE))
        return replace(run, dataset=replace(run.dataset, original=some))
    return run


def _sampled(run: Run, monitor: Monitor) -> Run:
    prepared, found = run.prepared, run.unedited or run.clustering
    # Rows that were moved by hand count as small clusters of their own.
    pairs = (found.labels + 1).astype(np.int64) * (run.clustering.clusters + 1)
    kept = evenly(np.unique(pairs + run.clustering.labels, return_inverse=True)[1], _SAMPLED_ROWS)
    for pointed_to in (found.medoids, found.details.get("anchors")):
        kept = kept if pointed_to is None else np.union1d(kept, pointed_to)
    moved = np.flatnonzero(run.homes[found.labels] != run.clustering.labels)
    if 0 < len(moved) <= MEMBERS_TO_MEASURE:
        # Without its neighbours, a moved row would draw in new rows from far around.
        every = np.arange(len(pairs))
        kept = np.union1d(kept, nearest_among(prepared.space, moved, every, _NEIGHBORS, monitor)[0])
    if 2 * len(kept) > len(pairs):
        return run
    rows = prepared.rows[kept]
    dataset = _taken(run.dataset, rows)
    taken = dict(zip(run.dataset.described.columns, dataset.described.columns, strict=True))
    plan = tuple(
        replace(each, column=taken.get(each.column) or each.column.take(rows))
        for each in prepared.plan
    )
    stored = {name: values[kept] for name, values in prepared.stored.items()}
    fitted = prepared.fitted
    assert fitted is not None
    if isinstance(fitted, FittedCounts) and isinstance(prepared.space, SparseSpace):
        fitted = replace(fitted, axes=prepared.space.axes())
    return replace(
        run,
        dataset=dataset,
        prepared=restored(fitted, dataset, plan, np.arange(len(rows)), stored, monitor),
        clustering=_of_rows(run.clustering, kept),
        unedited=run.unedited and _of_rows(run.unedited, kept),
    )


def _taken(dataset: Dataset, rows: Ints) -> Dataset:
    return replace(
        dataset,
        table=dataset.table.take(rows),
        matrix=None if dataset.matrix is None else dataset.matrix[rows],
        attributes=dataset.attributes and dataset.attributes.take(rows),
    )


def _of_rows(clustering: Clustering, rows: Ints) -> Clustering:
    count = len(clustering.labels)
    changes: dict[str, Any] = {
        name: values[rows] for name in PER_ROW if (values := getattr(clustering, name)) is not None
    }
    if clustering.medoids is not None:
        changes["medoids"] = np.searchsorted(rows, clustering.medoids)
    details = {
        name: values[rows] if values.shape[:1] == (count,) else values
        for name, values in clustering.details.items()
    }
    if "anchors" in details:
        details["anchors"] = np.searchsorted(rows, details["anchors"])
    return replace(
        clustering, ordering=None, linkage=None, condensed_tree=None, details=details, **changes
    )
