"""Nearest neighbours in a k-d tree.

A leaf's worth of queries keep their sorted lists side by side, one in each lane, so that a
candidate is inserted into all of them at once and without a branch to guess wrong.
"""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, stopped
from covey.kernels.lean import inner, lean
from covey.kernels.simd import (
    Lanes,
    aligned,
    at_most,
    below,
    choose,
    equal,
    first_lane,
    item,
    load,
    square_scratch,
    stack_scratch,
    store,
)
from covey.neighbors.kdtree import LEAF, NO_ROW, KDTree, node_minima
from covey.neighbors.walking import (
    box_gaps,
    lane_gaps,
    leaves_per_chunk,
    measure_ahead,
    push_children,
)
from covey.spaces.space import ALL, RowChoice

_RANK = 2 * LEAF  # a rank of the lists: the gap in each lane, then the row in each


def nearest_in_tree(
    tree: KDTree, queries: KDTree, count: int, monitor: Monitor, kept: RowChoice = ALL
) -> tuple[Ints, Floats]:
    """For each row of `queries`, the `count` nearest rows of `tree` and their gaps, in order.

    Only the `kept` ranks are returned, and so held in memory.
    """
    ranks = np.ascontiguousarray(np.arange(count)[kept])
    shape = (len(queries.rows), len(ranks))
    rows, gaps = np.empty(shape, np.int32), np.empty(shape)
    first_rows = node_minima(tree, tree.order)

    def search(start: int, stop: int) -> None:
        lists = aligned(count, _RANK)
        _search(start, stop, tree, first_rows, queries, lists, ranks, rows, gaps, monitor.flag)

    chunk = max(min(leaves_per_chunk(queries), (1 << 13) // count), 1)
    in_chunks(search, len(queries.blocks), chunk=chunk, monitor=monitor)
    return rows, gaps


@lean
def _search(
    first_block: int,
    last_block: int,
    tree: KDTree,
    first_rows: Ints,
    queries: KDTree,
    lists: Floats,
    ranks: Ints,
    rows: Ints,
    gaps: Floats,
    flag: Array,
) -> None:
    stack, square = stack_scratch(), square_scratch()
    blocks, last = queries.blocks, (len(lists) - 1) * _RANK
    for block in range(first_block, last_block):
        size = min(LEAF, len(rows) - block * LEAF)
        for rank in range(len(lists)):
            store(lists, rank * _RANK, choose((1 << size) - 1, np.inf, -1.0))
            store(lists, rank * _RANK + LEAF, NO_ROW)
        stack[0], depth = 0, 1
        while depth and not stopped(flag):
            depth -= 1
            node = stack[depth]
            # Among many equal points, only a node with an earlier row is worth a look.
            reach = box_gaps(tree, node, blocks, block)
            lanes = _precedes(reach, item(first_rows, node), lists, last)
            if lanes and item(tree.right, node):
                depth = push_children(tree, node, blocks, block, lanes, stack, depth)
                if _is_tied(tree, node, blocks, block, first_lane(lanes)):
                    later, sooner = stack[depth - 2], stack[depth - 1]
                    if item(first_rows, later) < item(first_rows, sooner):
                        stack[depth - 2], stack[depth - 1] = sooner, later
                continue
            leaf, near = item(tree.start, node) // LEAF, 0
            ready = measure_ahead(tree, leaf, blocks, block, lanes, square)
            while lanes:
                lane = first_lane(lanes)
                lanes &= lanes - 1
                lengths = lane_gaps(tree, leaf, blocks, block, lane, square, ready)
                near |= at_most(lengths, item(lists, last + lane))
            ready = measure_ahead(queries, block, tree.blocks, leaf, near, square)
            while near:
                other = first_lane(near)
                near &= near - 1
                lengths = lane_gaps(queries, block, tree.blocks, leaf, other, square, ready)
                _insert(lists, lengths, item(tree.order, leaf * LEAF + other))
        for lane in range(size):
            line = np.uint64(item(queries.order, block * LEAF + lane))
            for slot in range(len(ranks)):
                at = item(ranks, slot) * _RANK + lane
                gaps[line, slot], rows[line, slot] = item(lists, at), item(lists, at + LEAF)


@inner
def _is_tied(tree: KDTree, node: int, blocks: Floats, block: int, lane: int) -> bool:
    """Whether neither half is the nearer. Taking earlier rows last would visit every repeat."""
    axis, columns = item(tree.axis, node), blocks.shape[1]
    on_split = item(blocks, (block * columns + axis) * LEAF + lane) == item(tree.split, node)
    shared = item(tree.upper, (node + 1) * columns + axis) == item(tree.split, node)
    side = node * columns + axis
    return bool((on_split & shared) | (item(tree.lower, side) == item(tree.upper, side)))


@inner
def _precedes(gaps: Lanes, row: int, lists: Floats, at: int) -> int:
    held = load(lists, at)
    return below(gaps, held) | (equal(gaps, held) & below(row, load(lists, at + LEAF)))


@inner
def _insert(lists: Floats, gaps: Lanes, row: int) -> None:
    at = (len(lists) - 1) * _RANK
    ahead = _precedes(gaps, row, lists, at)
    next_gaps = choose(ahead, gaps, load(lists, at))
    next_rows = choose(ahead, row, load(lists, at + LEAF))
    while at:
        ahead = _precedes(gaps, row, lists, at - _RANK)
        held_gaps, held_rows = load(lists, at - _RANK), load(lists, at - LEAF)
        store(lists, at, choose(ahead, held_gaps, next_gaps))
        store(lists, at + LEAF, choose(ahead, held_rows, next_rows))
        next_gaps, next_rows = choose(ahead, gaps, held_gaps), choose(ahead, row, held_rows)
        at -= _RANK
    store(lists, 0, next_gaps)
    store(lists, LEAF, next_rows)
