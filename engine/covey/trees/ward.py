"""Ward's tree in linear memory. Ward (1963), doi:10.1080/01621459.1963.10500845.

A merge never brings a group nearer to a third, so any two groups that are each other's nearest
may merge at once. Each round finds them all in a k-d tree of centroids, as in Yu et al. (2021),
arXiv:2106.04727. Where rounds find few, a nearest-neighbour chain takes over for a while.
"""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import kernel, stopped
from covey.neighbors.boruvka import root_of
from covey.neighbors.kdtree import LEAF
from covey.trees.centroid_index import Index, find_all_nearest, index_of, merge_cost, refit, search
from covey.trees.centroids import GONE, UNKNOWN, Groups, gap_between, merge, single_rows
from covey.trees.linkage import linkage_by_length

_FEW_GROUPS = 256
_FIRST_ROUND = 0.25  # its usual share of the time
_POOR_ROUND = 1 / 64
"""The share of groups below which a round has not paid for its k-d tree."""


def ward_linkage(points: Floats, monitor: Monitor) -> Floats:
    """The tree of R's ward.D2 under Euclidean distance."""
    rows = len(points)
    groups, unit = single_rows(points)
    live: Ints = np.arange(rows, dtype=np.int32)
    poor = False
    while (left := len(live)) > 1:
        index = index_of(groups, live, groups.sizes, monitor)
        live, merges = index.tree.rows, rows - left
        if poor or left <= _FEW_GROUPS:
            goal = rows - 1 if left <= _FEW_GROUPS else merges + left // 4
            _follow_chains(index, groups, merges, goal, monitor.flag)
            groups.nearest[live], poor = UNKNOWN, False
        else:
            searching = monitor.quiet() if merges else monitor.part(0, _FIRST_ROUND)
            find_all_nearest(index, groups, searching)
            poor = _merge_mutual(groups, live, merges) - merges < _POOR_ROUND * left
        live = live[groups.parents[live] == live]
        monitor.part(_FIRST_ROUND, 1).progress(rows - len(live), rows)
    _lift_above_parts(groups.pairs, groups.paid)
    return linkage_by_length(groups.pairs, np.sqrt(2 * groups.paid) * unit)


@kernel
def _merge_mutual(groups: Groups, live: Ints, merges: int) -> int:
    """Merge groups that have none nearer than each other. Returns the merges made so far."""
    nearest, costs = groups.nearest, groups.costs
    wanted = np.empty(len(live), np.int32)
    for place in range(len(live)):
        wanted[place] = nearest[live[place]]
    for place in range(len(live)):
        row, other, cost = int(live[place]), int(wanted[place]), costs[live[place]]
        if cost == 0:  # any number of equal rows can merge in one round
            row, other = root_of(groups.parents, row), root_of(groups.parents, other)
        elif nearest[row] == UNKNOWN or nearest[other] == UNKNOWN or costs[other] < cost:
            continue
        if row != other:
            merge(groups, merges, other, row, cost)
            merges += 1
    for place in range(len(live)):  # marked apart, or an unknown would pass for a merged group
        if nearest[wanted[place]] == UNKNOWN:
            wanted[place] = UNKNOWN
    for place in range(len(live)):
        if wanted[place] == UNKNOWN:
            nearest[live[place]] = UNKNOWN
    return merges


@kernel
def _follow_chains(index: Index, groups: Groups, merges: int, goal: int, flag: Array) -> None:
    """Step from a group to its nearest until two are each other's; merge them and carry on."""
    order, count = index.tree.order, index.tree.stop[0]
    chain, chained = np.empty(count, np.int64), np.zeros(count, np.bool_)
    found, bounds = np.empty(LEAF, np.int64), np.zeros(LEAF)
    depth = start = 0
    while merges < goal:
        if depth == 0:
            start = (start + 1) % count
            while index.sizes[start] == GONE:
                start = (start + 1) % count
            chain[0], chained[start], depth = start, True, 1
        top, before = chain[depth - 1], chain[max(depth - 2, 0)]
        lane = top % LEAF
        kept, joined = int(order[before]), int(order[top])
        gap = gap_between(groups, kept, joined) if depth > 1 else np.inf
        cost = merge_cost(gap, groups.sizes[kept], groups.sizes[joined])
        found[lane], bounds[lane] = before, cost
        search(index, top // LEAF, 1 << lane, found, bounds, flag)
        if stopped(flag):
            return
        if not chained[found[lane]]:
            chain[depth], chained[found[lane]] = found[lane], True
            depth += 1
            continue
        merge(groups, merges, kept, joined, cost)
        refit(index, groups, before, groups.sizes[kept])
        refit(index, groups, top, GONE)
        chained[before] = chained[top] = False
        merges, depth = merges + 1, depth - 2


@kernel
def _lift_above_parts(pairs: Ints, paid: Floats) -> None:
    """Rounding must not sort a merge before those that made its parts."""
    formed = np.zeros(len(pairs) + 1)
    for step in range(len(pairs)):
        kept, joined = pairs[step, 0], pairs[step, 1]
        paid[step] = formed[kept] = max(paid[step], formed[kept], formed[joined])
