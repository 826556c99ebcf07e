"""Finding the group that is cheapest to merge with, in a k-d tree of centroids.

The *cost* of a merge is the rise in the sum of squares: the squared gap between the centroids,
times the product of the sizes over their sum.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, kernel, stopped
from covey.kernels.lean import lean
from covey.kernels.simd import (
    Lanes,
    below,
    first_lane,
    item,
    lane_scratch,
    load,
    plus,
    square_scratch,
    stack_scratch,
    store,
    times,
)
from covey.neighbors.kdtree import LEAF, KDTree, build_tree, node_minima
from covey.neighbors.walking import (
    box_gaps,
    lane_gaps,
    leaves_per_chunk,
    measure_ahead,
    push_children,
)
from covey.trees.centroids import GONE, UNKNOWN, Groups


class Index(NamedTuple):
    tree: KDTree
    sizes: Floats
    """At each position of the tree."""
    least_sizes: Floats
    """Under each node."""


def index_of(groups: Groups, live: Ints, sizes: Floats, monitor: Monitor) -> Index:
    tree = build_tree(groups.centroids.take(live, axis=0), 2.0, monitor)
    tree.rows[:] = live[tree.rows]
    arranged = tree.arranged(sizes, GONE)
    return Index(tree, arranged, node_minima(tree, arranged))


def find_all_nearest(index: Index, groups: Groups, monitor: Monitor) -> None:
    leaves, chunk = len(index.tree.blocks), leaves_per_chunk(index.tree)
    in_chunks(find_nearest, leaves, index, groups, monitor.flag, chunk=chunk, monitor=monitor)


@kernel
def find_nearest(start: int, stop: int, index: Index, groups: Groups, flag: Array) -> None:
    """Fill in `nearest` and `costs`, where unknown, for the groups in these leaves."""
    found, bounds = np.zeros(LEAF, np.int64), np.empty(LEAF)
    order, nearest, costs = index.tree.order, groups.nearest, groups.costs
    for leaf in range(start, stop):
        first, asking = leaf * LEAF, 0
        for lane in range(min(LEAF, index.tree.stop[0] - first)):
            asking |= int(nearest[order[first + lane]] == UNKNOWN) << lane
        store(bounds, 0, np.inf)
        search(index, leaf, asking, found, bounds, flag)
        while asking:
            lane = first_lane(asking)
            asking &= asking - 1
            row = order[first + lane]
            nearest[row], costs[row] = order[found[lane]], bounds[lane]


@lean
def search(index: Index, leaf: int, asking: int, found: Ints, bounds: Floats, flag: Array) -> None:
    """For each of a leaf's `asking` lanes, the cheapest position that costs less than its bound."""
    tree, sizes, first = index.tree, index.sizes, leaf * LEAF
    stack, held, square = stack_scratch(), lane_scratch(), square_scratch()
    stack[0], depth = 0, 1
    while depth and not stopped(flag):
        depth -= 1
        node = stack[depth]
        reach, least = box_gaps(tree, node, tree.blocks, leaf), item(index.least_sizes, node)
        lanes = asking & _cheaper(reach, load(sizes, first), least, load(bounds, 0))
        if lanes and item(tree.right, node):
            depth = push_children(tree, node, tree.blocks, leaf, lanes, stack, depth)
            continue
        start = item(tree.start, node)
        ready = measure_ahead(tree, start // LEAF, tree.blocks, leaf, lanes, square)
        while lanes:
            lane = first_lane(lanes)
            lanes &= lanes - 1
            gaps = lane_gaps(tree, start // LEAF, tree.blocks, leaf, lane, square, ready)
            size, bound = item(sizes, first + lane), item(bounds, lane)
            near = _cheaper(gaps, load(sizes, start), size, bound) & ~(int(start == first) << lane)
            if not near:
                continue
            store(held, 0, gaps)
            best = item(found, lane)
            while near:
                other = first_lane(near)
                near &= near - 1
                cost = merge_cost(held[other], size, item(sizes, start + other))
                best, bound = (start + other, cost) if cost < bound else (best, bound)
            found[lane], bounds[lane] = best, bound


@lean
def refit(index: Index, groups: Groups, position: int, size: float) -> None:
    """Bring the index up to date with the group at `position`, which has grown or gone."""
    tree, sizes, least_sizes = index
    path, depth, node = stack_scratch(), 0, 0
    while tree.right[node]:
        path[depth], depth = node, depth + 1
        node = node + 1 if position < tree.stop[node + 1] else tree.right[node]
    row, start = tree.order[position], tree.start[node]
    sizes[position], least_sizes[node] = size, GONE
    for lane in range(LEAF):
        least_sizes[node] = min(least_sizes[node], sizes[start + lane])
    for column in range(tree.blocks.shape[1]):
        line, low, high = tree.blocks[position // LEAF, column], np.inf, -np.inf
        line[position - start] = groups.centroids[row, column]
        for lane in range(LEAF):
            if item(sizes, start + lane) != GONE:
                low, high = min(low, line[lane]), max(high, line[lane])
        tree.lower[node, column], tree.upper[node, column] = low, high
    for step in range(depth - 1, -1, -1):
        node = path[step]
        right = tree.right[node]
        least_sizes[node] = min(least_sizes[node + 1], least_sizes[right])
        for column in range(tree.blocks.shape[1]):
            tree.lower[node, column] = min(tree.lower[node + 1, column], tree.lower[right, column])
            tree.upper[node, column] = max(tree.upper[node + 1, column], tree.upper[right, column])


@lean
def merge_cost(gap: float, size: float, other_size: float) -> float:
    return gap * (size * other_size / (size + other_size))


@lean
def _cheaper(gaps: Lanes, sizes: Lanes, size: float, bounds: Lanes) -> int:
    """The lanes whose `merge_cost` is below their bound, without dividing."""
    return below(times(gaps, times(sizes, size)), times(bounds, plus(sizes, size)))
