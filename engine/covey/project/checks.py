"""Whether a stored result fits its rows. Kernels index with it, and do not check bounds."""

import numpy as np

from covey.core.arrays import Array, Floats
from covey.core.clustering import NOISE, PER_CLUSTER, PER_ROW, UNPLACED, Clustering
from covey.project.manifest import SavedPreparation
from covey.runs.movers import Roster


def require_consistent(clustering: Clustering, rows: int) -> None:
    """Raise `ValueError` unless every array has the length, and every index the range, it must."""
    _require(clustering.labels.shape == (rows,))
    _require(_within(clustering.labels, NOISE, rows) and clustering.sizes.all())
    for names, length in ((PER_ROW, rows), (PER_CLUSTER, clustering.clusters)):
        for name in names:
            _require((values := getattr(clustering, name)) is None or len(values) == length)
    for indices in (clustering.medoids, clustering.ordering):
        _require(indices is None or _within(indices, 0, rows))
    if judgement := clustering.judgement:
        _require(len(judgement.stabilities) == clustering.clusters)
    _require(clustering.linkage is None or _is_tree(clustering.linkage, rows))
    if (condensed := clustering.condensed_tree) is not None:
        _require(_within(condensed[:, :2].astype(np.int64), 0, 2 * rows + 1))


def require_restorable(saved: SavedPreparation) -> None:
    rows, count = saved.rows, len(saved.dataset)
    _require(rows.ndim == 1 and _within(rows, 0, count) and (np.diff(rows) > 0).all())
    _require([each.name for each in saved.plan] == saved.dataset.described.names)
    _require(all(len(each.column) == count for each in saved.plan))
    _require(all(each.shape[0] == len(rows) for each in saved.stored.values()))


def require_roster(roster: Roster, clusters: int) -> None:
    _require(_within(roster.labels, UNPLACED, clusters))
    _require(all((len(each),) == roster.labels.shape for each in roster.names))


def _is_tree(linkage: Floats, rows: int) -> bool:
    children = linkage[:, :2].astype(np.int64)
    made_earlier = children.max(axis=1) < rows + np.arange(rows - 1)
    each_once = np.array_equal(np.sort(children, axis=None), np.arange(2 * rows - 2))
    sizes = np.concatenate((np.ones(rows), linkage[:, 3]))
    return bool(each_once and made_earlier.all() and (sizes[children].sum(1) == sizes[rows:]).all())


def _within(indices: Array, low: int, high: int) -> bool:
    return indices.dtype.kind == "i" and bool(((indices >= low) & (indices < high)).all())


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("a result does not fit its rows")
