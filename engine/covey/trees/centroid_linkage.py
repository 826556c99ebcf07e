"""Centroid and median linkage in linear memory, over a k-d tree of the groups' centres.

Here a merge can bring a group nearer, so merges are made one at a time, closest first. A new
group looks for its nearest at once; an older one only when its outdated gap comes first.
"""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import kernel, stopped
from covey.kernels.lean import lean
from covey.neighbors.kdtree import LEAF
from covey.trees.centroid_index import Index, find_all_nearest, find_nearest, index_of, refit
from covey.trees.centroids import GONE, UNKNOWN, Groups, gap_between, merge, single_rows
from covey.trees.linkage import linkage_from_edges

_NEUTRAL = 2.0
"""Between two groups of this size, the cost of a merge is just their squared gap."""
_FIRST_SEARCH = 0.1  # its usual share of the time


def centroid_linkage(points: Floats, median: bool, monitor: Monitor) -> Floats:
    """With `median`, a merged group's centre is midway between its parts', whatever their size."""
    rows = len(points)
    groups, unit = single_rows(points)
    live: Ints = np.arange(rows, dtype=np.int32)
    neutral, positions = np.full(rows, _NEUTRAL), np.empty(rows, np.int64)
    while (left := len(live)) > 1:
        index = index_of(groups, live, neutral, monitor)
        live, merges = index.tree.rows, rows - left
        if not merges:
            find_all_nearest(index, groups, monitor.part(0, _FIRST_SEARCH))
        # With many columns a fresh tree costs little beside its searches, so report more often.
        goal = min(merges + max(left // max(points.shape[1], 4), 64), rows - 1)
        positions[live] = np.arange(left)
        _merge_closest(index, groups, positions, merges, goal, median, monitor.flag)
        live = live[groups.parents[live] == live]
        monitor.part(_FIRST_SEARCH, 1).progress(goal, rows)
    return linkage_from_edges(groups.pairs, np.sqrt(groups.paid) * unit)


@kernel
def _merge_closest(
    index: Index, groups: Groups, positions: Ints, merges: int, goal: int, median: bool, flag: Array
) -> None:
    order, count = index.tree.order, int(index.tree.stop[0])
    gaps, winners = np.empty(count), np.zeros(2 * count, np.int64)
    for position in range(count):
        gaps[position], winners[count + position] = groups.costs[order[position]], position
    for match in range(count - 1, 0, -1):
        _play(winners, gaps, match)
    while merges < goal and not stopped(flag):
        position = winners[1]
        row = int(order[position])
        other = int(groups.nearest[row])
        gap = gap_between(groups, row, other)
        if groups.sizes[other] != GONE and gap <= gaps[position]:
            merge(groups, merges, row, other, gap)
            merges += 1
            if median:
                groups.sizes[row] = 1
            refit(index, groups, position, _NEUTRAL)
            refit(index, groups, positions[other], GONE)
            _enter(winners, gaps, positions[other], np.inf)
        groups.nearest[row] = UNKNOWN
        find_nearest(position // LEAF, position // LEAF + 1, index, groups, flag)
        # Measured as it will be checked, so that rounding cannot make it look outdated.
        groups.costs[row] = gap_between(groups, row, int(groups.nearest[row]))
        _enter(winners, gaps, position, groups.costs[row])


@lean
def _enter(winners: Ints, gaps: Floats, position: int, gap: float) -> None:
    """Change one gap in the tournament whose overall winner, the least, is `winners[1]`."""
    gaps[position], match = gap, (len(gaps) + position) // 2
    while match:
        _play(winners, gaps, match)
        match //= 2


@lean
def _play(winners: Ints, gaps: Floats, match: int) -> None:
    left, right = winners[2 * match], winners[2 * match + 1]
    winners[match] = right if gaps[right] < gaps[left] else left
