"""Nearest neighbours in a k-d tree."""

import numpy as np

from covey.arrays import Array, Floats, Ints
from covey.kernels import in_chunks, stopped
from covey.monitor import Monitor
from covey.neighbors.heaps import offer, sort_heap
from covey.neighbors.kdtree import LEAF, NO_ROW, KDTree, node_minima
from covey.neighbors.lanes import (
    at_most,
    below,
    equal,
    first_lane,
    item,
    lane_scratch,
    lean,
    load,
    stack_scratch,
    store,
)
from covey.neighbors.walking import box_gaps, leaves_per_chunk, point_gaps, push_children
from covey.spaces.space import ALL, Rows


def nearest_in_tree(
    tree: KDTree, queries: KDTree, count: int, monitor: Monitor, kept: Rows = ALL
) -> tuple[Ints, Floats]:
    """For each row of `queries`, the `count` nearest rows of `tree` and their gaps, in order.

    Only the `kept` ranks are returned, and so held in memory.
    """
    size = len(queries.rows)
    shape = (size, len(np.arange(count)[kept]))
    rows, gaps = np.empty(shape, np.int32), np.empty(shape)
    first_rows = node_minima(tree, tree.order)

    def search(start: int, stop: int) -> None:
        asked = queries.rows[start * LEAF : stop * LEAF]
        found = np.empty((len(asked), count), np.int32)
        lengths = np.empty(found.shape)
        _search(tree, first_rows, queries.blocks[start:stop], found, lengths, monitor.flag)
        rows[asked], gaps[asked] = found[:, kept], lengths[:, kept]

    chunk = max(min(leaves_per_chunk(queries), (1 << 14) // count), 1)
    in_chunks(search, len(queries.blocks), chunk=chunk, monitor=monitor)
    return rows, gaps


@lean
def _search(
    tree: KDTree, first_rows: Ints, blocks: Floats, rows: Ints, gaps: Floats, flag: Array
) -> None:
    stack, found = stack_scratch(), lane_scratch()
    bounds, last_rows = lane_scratch(), lane_scratch()
    for block in range(len(blocks)):
        if stopped(flag):
            return
        first = block * LEAF
        size = min(LEAF, len(rows) - first)
        store(bounds, 0, -1.0)
        store(last_rows, 0, NO_ROW)
        for lane in range(size):
            bounds[lane] = np.inf
            for rank in range(rows.shape[1]):
                gaps[first + lane, rank], rows[first + lane, rank] = np.inf, NO_ROW
        stack[0], depth = 0, 1
        while depth:
            depth -= 1
            node = stack[depth]
            reach = box_gaps(tree, node, blocks, block)
            # Among many equal points, only a node with an earlier row is worth a look.
            tied = equal(reach, load(bounds, 0)) & below(item(first_rows, node), load(last_rows, 0))
            lanes = below(reach, load(bounds, 0)) | tied
            if lanes and item(tree.right, node):
                depth = push_children(tree, node, blocks, block, lanes, stack, depth)
                continue
            start = item(tree.start, node)
            while lanes:
                lane = first_lane(lanes)
                lanes &= lanes - 1
                lengths = point_gaps(tree, start // LEAF, blocks, block, lane)
                near = at_most(lengths, bounds[lane])
                store(found, 0, lengths)
                own_gaps, own_rows = gaps[first + lane], rows[first + lane]
                while near:
                    other = first_lane(near)
                    near &= near - 1
                    offer(own_gaps, own_rows, found[other], item(tree.order, start + other))
                bounds[lane], last_rows[lane] = own_gaps[0], own_rows[0]
        for lane in range(size):
            sort_heap(gaps[first + lane], rows[first + lane])
