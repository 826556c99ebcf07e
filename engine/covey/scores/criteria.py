"""The k-median and k-center criteria of any grouping: each cluster gets its best centre."""

import numpy as np

from covey.centers.medians import geometric_median
from covey.core.arrays import Floats, Ints
from covey.core.monitor import active_monitor
from covey.core.sampling import members
from covey.kernels import in_chunks
from covey.scores.silhouette import Pairs
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Space

_MOST_STEPS = 200
_ROWS_PER_CHUNK = 1 << 14


def central_rows(labels: Ints, costs: Floats) -> Ints:
    """The row of least cost in each cluster."""
    order = np.lexsort((costs, labels))
    return order[np.searchsorted(labels[order], np.arange(labels.max() + 1))]


def has_free_centers(space: Space) -> bool:
    """Whether a median may lie anywhere, and not only on a row."""
    return isinstance(space, DenseSpace) and space.traits.own_values and space.traits.norm in (1, 2)


def median_criterion(space: Space, labels: Ints, rows: Ints, pairs: Pairs | None) -> float:
    """The summed distance of every clustered row to a median found among `rows`.

    `pairs` is over `rows`, and is needed only without `has_free_centers`.
    """
    if pairs is not None and not has_free_centers(space):
        medoids = rows[central_rows(pairs.labels, pairs.within)]
        return float(_distances_to_rows(space, labels, medoids).sum())
    points = space.vectors()
    median = _geometric_median if space.traits.norm == 2 else _coordinate_median
    medians = [median(points[rows[some]].astype(np.float64)) for some in members(labels[rows])]
    return float(_distances_to_points(space, labels, np.array(medians)).sum())


def center_criterion(space: Space, labels: Ints, rows: Ints, pairs: Pairs) -> float:
    """The farthest that any clustered row is from a centre found among `rows`."""
    centers = rows[central_rows(pairs.labels, pairs.farthest)]
    return float(_distances_to_rows(space, labels, centers).max())


def _distances_to_rows(space: Space, labels: Ints, centers: Ints) -> Floats:
    if has_free_centers(space):
        return _distances_to_points(space, labels, space.vectors()[centers].astype(np.float64))
    groups = members(labels)
    return np.concatenate(
        [space.distances(centers[[label]], groups[label])[0] for label in range(len(centers))]
    )


def _distances_to_points(space: Space, labels: Ints, centers: Floats) -> Floats:
    points = space.vectors()

    def measure(start: int, stop: int) -> Floats:
        gaps = centers.take(labels[start:stop], axis=0, mode="clip")
        gaps -= points[start:stop]
        if space.traits.norm == 1:
            lengths = np.einsum("ij->i", np.abs(gaps))
        else:
            lengths = np.sqrt(np.einsum("ij,ij->i", gaps, gaps))
        return np.asarray(lengths[labels[start:stop] >= 0])

    chunk = max(16, _ROWS_PER_CHUNK * 8 // points.shape[1])
    return np.concatenate(in_chunks(measure, len(points), chunk=chunk))


def _coordinate_median(points: Floats) -> Floats:
    return np.asarray(np.median(points, axis=0))


def _geometric_median(points: Floats) -> Floats:
    rows, start = np.arange(len(points)), _coordinate_median(points)
    flag = active_monitor().flag
    return geometric_median(points, np.ones(len(points)), rows, start, _MOST_STEPS, flag)
