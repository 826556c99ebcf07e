"""The peaks of a density, and the passes that may join them. Lengths are in bandwidths."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import NOISE
from covey.core.monitor import Monitor
from covey.density.common import numbered_by_first_row
from covey.density.kde import DensityField
from covey.density.linking import core_groups
from covey.kernels.lean import lean
from covey.neighbors.boruvka import root_of
from covey.neighbors.kdtree import build_tree
from covey.neighbors.nearest import nearest_neighbors
from covey.spaces.dense import DenseSpace

_AT_REST = 1e-4
_SAME_PATH = 1 / 128
_SAME_PEAK = 0.1
_NEIGHBORS = 8
_STOPS_ON_A_CROSSING = 7


class Hills(NamedTuple):
    peaks: Floats
    heights: Floats
    """Highest first."""
    pairs: Ints
    passes: Floats
    """The lowest density on the best way found between each of the `pairs`; highest first."""


def cells_of(points: Floats, width: float) -> tuple[Ints, Ints]:
    """One point from each occupied cell of a grid, and each point's cell."""
    multipliers = np.random.default_rng(0).integers(1 << 63, size=points.shape[1]) | 1
    hashes = np.floor(points / width).astype(np.int64) @ multipliers
    return np.unique(hashes, return_index=True, return_inverse=True)[1:]


def survey(
    points: Floats,
    weights: Floats,
    max_iter: int,
    report: Callable[[int, Floats, Ints], None],
    monitor: Monitor,
) -> tuple[Hills, Ints, int]:
    """Climb from every point. Gives the hills, each point's peak and the steps taken.

    After each step `report` hears its number, and that point `i` is at `places[leaders[i]]`.
    """
    field = DensityField(points, weights, monitor)
    places, leaders = points.copy(), np.arange(len(points))
    climbing, step = leaders.copy(), 0
    report(0, places, leaders)
    while len(climbing) and step < max_iter:
        before = places[climbing]
        after = places[climbing] = field.at(before)[1]
        moving = ((after - before) ** 2).sum(axis=1) > _AT_REST**2
        # Climbers that have met go the rest of the way as one.
        climbing = climbing[moving]
        firsts, cells = cells_of(after[moving], _SAME_PATH)
        leaders[climbing] = climbing[firsts][cells]
        leaders, climbing, step = leaders[leaders], climbing[firsts], step + 1
        report(step, places, leaders)
        monitor.progress(len(points) - len(climbing), len(points))
    ends, followed = np.unique(leaders, return_inverse=True)
    peaks, heights, reached = _peaks_among(field, places[ends], monitor.quiet())
    hills = reached[followed]
    pairs, passes = _passes(field, points, hills, peaks, monitor.quiet())
    return Hills(peaks, heights, pairs, passes), hills, step


def group_peaks(hills: Hills, min_density: float, valley: float) -> Ints:
    """For each peak, the highest peak of its cluster, or `NOISE`."""
    summits = np.arange(len(hills.heights), dtype=np.int32)
    usable = np.count_nonzero(hills.passes >= min_density) if valley else 0
    _join_over_passes(hills.pairs[:usable], hills.passes, hills.heights, 1 - valley, summits)
    return np.where(hills.heights[summits] >= min_density, summits, NOISE).astype(np.int32)


def _peaks_among(
    field: DensityField, ends: Floats, monitor: Monitor
) -> tuple[Floats, Floats, Ints]:
    densities = field.at(ends)[0]
    order = np.argsort(-densities, kind="stable")
    ranked = numbered_by_first_row(core_groups(build_tree(ends), _SAME_PEAK**2, 1, monitor)[order])
    tops = order[np.unique(ranked, return_index=True)[1]]
    return ends[tops], densities[tops], ranked[np.argsort(order)]


def _passes(
    field: DensityField, points: Floats, hills: Ints, peaks: Floats, monitor: Monitor
) -> tuple[Ints, Floats]:
    """Try the best crossing between neighbouring points, and straight lines between near peaks."""
    if len(peaks) == 1:
        return np.empty((0, 2), np.int32), np.empty(0)
    borders = _neighboring(points, monitor)
    borders = borders[hills[borders[:, 0]] != hills[borders[:, 1]]]
    borders = borders[np.argsort(-field.at(points)[0][borders].min(axis=1), kind="stable")]
    borders, direct = borders[_first_of_each(hills[borders])], _neighboring(peaks, monitor)
    direct = direct[_first_of_each(direct)]
    pairs = np.concatenate((hills[borders], direct)).astype(np.int32)
    starts, stops = np.concatenate((points[borders], peaks[direct])).transpose(1, 0, 2)
    passes = np.full(len(pairs), np.inf)
    for share in np.linspace(0, 1, _STOPS_ON_A_CROSSING):
        passes = np.minimum(passes, field.at(starts + share * (stops - starts))[0])
    order = np.argsort(-passes, kind="stable")
    return pairs[order], passes[order]


def _neighboring(points: Floats, monitor: Monitor) -> Ints:
    nearest = nearest_neighbors(DenseSpace(points), _NEIGHBORS, monitor)[0]
    return np.column_stack((np.arange(len(points)).repeat(nearest.shape[1]), nearest.ravel()))


def _first_of_each(pairs: Ints) -> Ints:
    return np.unique(np.sort(pairs, axis=1) @ np.array([1 << 32, 1]), return_index=True)[1]


@lean
def _join_over_passes(
    pairs: Ints, passes: Floats, heights: Floats, least_share: float, summits: Ints
) -> None:
    for pair in range(len(pairs)):
        one, other = root_of(summits, pairs[pair, 0]), root_of(summits, pairs[pair, 1])
        if passes[pair] >= least_share * heights[max(one, other)]:
            summits[max(one, other)] = min(one, other)
    for peak in range(len(summits)):
        summits[peak] = summits[summits[peak]]
