"""Single linkage that keeps the sizes of its groups from growing too unequal.

Gagolewski, Bartoszuk and Cena (2016), doi:10.1016/j.ins.2016.05.003.
"""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import kernel, stopped
from covey.neighbors.boruvka import root_of
from covey.trees.linkage import linkage_from_edges


def genie_linkage(pairs: Ints, lengths: Floats, gini_threshold: float, monitor: Monitor) -> Floats:
    """Genie's tree from a minimum spanning tree, whose edges come shortest first."""
    pairs = np.ascontiguousarray(pairs, np.int32)
    order = np.empty(len(pairs), np.int64)
    repeats = int(np.searchsorted(lengths, 0, "right"))
    _order_merges(pairs, repeats, float(gini_threshold), order, monitor.flag)
    monitor.check()
    return linkage_from_edges(pairs.take(order, axis=0), _rising(lengths[order]))


def _rising(lengths: Floats) -> Floats:
    """Heights that can be drawn and cut: merges made early are spaced between the others."""
    in_turn = np.flatnonzero(lengths == np.minimum.accumulate(lengths[::-1])[::-1])
    return np.interp(np.arange(len(lengths)), in_turn, lengths[in_turn])


@kernel
def _order_merges(pairs: Ints, repeats: int, threshold: float, order: Ints, flag: Array) -> None:
    """The first `repeats` edges join equal rows. They go first, so that no cut parts those."""
    rows = len(pairs) + 1
    parents, next_edge = np.empty(rows, np.int32), np.empty(rows, np.int32)
    sizes = np.empty(rows, np.int32)
    for row in range(rows):
        parents[row], next_edge[row], sizes[row] = row, row + 1, 1
    head = rows - 1  # unused edges form a list, shortest first
    next_edge[head] = 0
    counts, next_size = np.zeros(rows + 2, np.int32), np.zeros(rows + 2, np.int32)
    counts[1], next_size[0], next_size[1] = rows, 1, rows + 1
    differences = 0  # between the sizes of each two groups
    searched, searched_for = head, 1
    for merge in range(rows - 1):
        if stopped(flag):
            return
        groups, before = rows - merge, head
        if merge >= repeats and differences / ((groups - 1) * rows) > threshold:
            smallest = next_size[0]
            # Edges passed over for this size cannot touch a group of this size later.
            before = searched if searched_for == smallest else head
            while (
                sizes[root_of(parents, pairs[next_edge[before], 0])] != smallest
                and sizes[root_of(parents, pairs[next_edge[before], 1])] != smallest
            ):
                before = next_edge[before]
            searched, searched_for = before, smallest
        edge = next_edge[before]
        order[merge], next_edge[before] = edge, next_edge[edge]
        if edge == searched:
            searched = head
        kept, joined = root_of(parents, pairs[edge, 0]), root_of(parents, pairs[edge, 1])
        if sizes[kept] < sizes[joined]:
            kept, joined = joined, kept
        large, small = sizes[kept], sizes[joined]
        differences -= _recount(counts, next_size, large, -1, groups, rows)
        differences -= _recount(counts, next_size, small, -1, groups - 1, rows - large)
        differences += _recount(
            counts, next_size, large + small, 1, groups - 2, rows - large - small
        )
        sizes[kept], parents[joined] = large + small, kept


@kernel(inline=True)
def _recount(counts: Ints, next_size: Ints, size: int, change: int, groups: int, rows: int) -> int:
    """Add or remove one group in the rising list of sizes, which holds `groups` and `rows`.

    Returns the sum of the differences between its size and theirs.
    """
    differences, below = rows - groups * size, 0
    while next_size[below] < size:
        below = next_size[below]
        differences += 2 * counts[below] * (size - below)
    if counts[size] == 0:
        next_size[size], next_size[below] = next_size[below], size
    counts[size] += change
    if counts[size] == 0:
        next_size[below] = next_size[size]
    return differences
