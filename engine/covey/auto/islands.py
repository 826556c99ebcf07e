"""Rows that lie far beyond the rest: a few strays, or a small group of their own.

Both bend every method's answer, and a sample can miss a small group, so they are found first.
"""

import numpy as np

from covey.auto.search_sample import FEWEST_ROWS, SearchSample
from covey.auto.table_sample import TableSample
from covey.centers.nearest import nearest_center
from covey.core.arrays import Floats, Ints, Mask
from covey.core.sampling import members, sample_rows
from covey.linalg.standardizing import middles_of, reaches_of
from covey.scores.spread import spread_of_points
from covey.trees.cuts import cut

MOST_STRAYS = 5
MAINLAND = -1

_FAR_BEYOND = 3
_SMALL, _MOST_TOGETHER = 0.08, 0.15  # shares of the rows
_CUTS = (2, 3, 4, 6, 9, 14)
_GAP = 3.5  # deviations of the shore
_SHORE, _SHORE_DEVIATION = 0.1, 0.41  # the outer tenth of a normal cloud, and how it spreads
_CENTERS = 24
_REMOTE = 1.8
_MOST_ADDED = 80
_BRIDGING = 0.05


def strays(table: TableSample) -> Mask:
    """The handful of sampled rows that are far beyond all others."""
    if len(table) < FEWEST_ROWS + MOST_STRAYS:
        return np.zeros(len(table), np.bool_)
    reaches = reaches_of(table.features, middles_of(table.features))
    limit = _FAR_BEYOND * np.sort(reaches)[-1 - MOST_STRAYS]
    return np.asarray((reaches > limit) & (limit > 0))


def remote_rows(sample: SearchSample, rows: Ints, points: Floats) -> Ints:
    """Some rows of `points` that the sample, of `rows`, leaves out and does not stand for."""
    labels = cut(sample.ward, min(_CENTERS, sample.distinct))
    common = np.bincount(labels) >= len(labels) / _CENTERS / 5
    centers = spread_of_points(points[rows], labels).means[common]
    squares = nearest_center(points, centers)[1]
    far = squares > _REMOTE**2 * np.quantile(squares[rows], 0.98)
    far[rows] = False
    found = np.flatnonzero(far)
    found = found[np.argsort(squares[found].astype(np.float32), kind="stable")]
    return found[sample_rows(len(found), _MOST_ADDED)]


def islands_of(sample: SearchSample) -> Ints:
    """Each row's island, largest first, or `MAINLAND`."""
    found = np.full(len(sample), MAINLAND, np.int32)
    if not sample.has_shape or sample.numbers.shape[1] == 0:
        return found
    for k in _CUTS:
        groups = members(cut(sample.ward, min(k, len(sample))))
        small = [each for each in groups if len(each) < _SMALL * len(sample)]
        for rows in sorted(small, key=len, reverse=True):
            shore = found == MAINLAND
            if len(rows) > MOST_STRAYS and shore[rows].all():
                shore[rows] = False
                if _gap(sample.numbers[rows], sample.numbers[shore]) is not None:
                    found[rows] = found.max() + 1
    if np.mean(found != MAINLAND) > _MOST_TOGETHER:  # these are just many groups
        found[:] = MAINLAND
    return found


def is_bridged(points: Floats, island: Ints, mainland: Ints) -> bool:
    """Whether rows that were not sampled fill the gap, as they do in a long tail."""
    if (gap := _gap(points[island], points[mainland])) is None:
        return True
    way, low, high = gap
    along, third = points @ way, (high - low) / 3
    within = np.count_nonzero((along > low + third) & (along < high - third))
    return bool(within > _BRIDGING * np.count_nonzero(along >= high))


def _gap(island: Floats, mainland: Floats) -> tuple[Floats, float, float] | None:
    """The direction to the island, and where the empty stretch along it starts and ends."""
    middle = np.median(island, axis=0)
    count = max(int(_SHORE * len(mainland)), min(len(mainland), 10))
    nearest = np.argsort(((mainland - middle) ** 2).sum(axis=1))[:count]
    way = middle - mainland[nearest].mean(axis=0)
    own, others = island @ way, np.sort(mainland @ way)
    others = others[: len(others) - min(MOST_STRAYS, len(others) // 200)]
    scatter = max(np.sqrt(island.var(axis=0).mean()), own.std() / (np.linalg.norm(way) or 1.0))
    spread = max(others[-count:].std() / _SHORE_DEVIATION, np.linalg.norm(way) * scatter / 2)
    wide = own.min() - others[-1] > _GAP * spread > 0
    return (way, float(others[-1]), float(own.min())) if wide else None
