"""Searching a k-d tree for each component's shortest way out. Rows are tree positions here."""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, stopped
from covey.kernels.lean import lean
from covey.kernels.simd import (
    below,
    choose,
    equal,
    first_lane,
    item,
    lane_scratch,
    larger,
    load,
    smaller,
    square_scratch,
    stack_scratch,
    store,
)
from covey.neighbors.boruvka import NONE, Forest, find_shortest
from covey.neighbors.kdtree import LEAF, KDTree, node_minima
from covey.neighbors.walking import (
    box_gaps,
    lane_gaps,
    leaves_per_chunk,
    measure_ahead,
    push_children,
)

_REMEMBERED = 1024


class TreeExits:
    def __init__(self, tree: KDTree, forest: Forest, monitor: Monitor) -> None:
        self._tree, self._forest, self._monitor = tree, forest, monitor
        self._least_core = node_minima(tree, forest.core)
        self._owners = np.empty(len(tree.start), np.int32)

    def __call__(self, resting: int) -> None:
        _find_owners(self._tree, self._forest.component, self._owners)
        leaves, chunk = len(self._tree.blocks), leaves_per_chunk(self._tree)
        in_chunks(self._search, leaves, resting, chunk=chunk, monitor=self._monitor)
        find_shortest(self._forest)

    def _search(self, start: int, stop: int, resting: int) -> None:
        # What a chunk learns stays in it, so that threads cannot sway how ties fall.
        learned = np.full((_REMEMBERED, 2), -1.0)
        nodes = self._owners, self._least_core
        _search(start, stop, self._tree, self._forest, *nodes, resting, learned, self._monitor.flag)


@lean
def _find_owners(tree: KDTree, component: Ints, owners: Ints) -> None:
    """The component that holds all of each node, or `NONE`."""
    for node in range(len(owners) - 1, -1, -1):
        if tree.right[node]:
            same = owners[node + 1] == owners[tree.right[node]]
            owners[node] = owners[node + 1] if same else NONE
        else:
            first = component[tree.start[node]]
            filled = (1 << (tree.stop[node] - tree.start[node])) - 1
            same = equal(load(component, tree.start[node]), first) & filled == filled
            owners[node] = first if same else NONE


@lean
def _search(
    first_leaf: int,
    last_leaf: int,
    tree: KDTree,
    forest: Forest,
    owners: Ints,
    least_core: Floats,
    resting: int,
    learned: Floats,
    flag: Array,
) -> None:
    stack, square = stack_scratch(), square_scratch()
    found, bounds = lane_scratch(), lane_scratch()
    for block in range(first_leaf, last_leaf):
        first = block * LEAF
        store(bounds, 0, -1.0)
        for lane in range(min(LEAF, len(forest.partner) - first)):
            own = item(forest.component, first + lane)
            bound, slot = item(forest.shortest, own), 2 * (own & (_REMEMBERED - 1))
            bound = item(learned, slot + 1) if item(learned, slot) == own else bound
            bounds[lane] = -1.0 if own == resting else bound
        floors, components = load(forest.floor, first), load(forest.component, first)
        asking = below(floors, load(bounds, 0))
        if not asking:
            continue
        # How far off the nearest box with a stranger is: a floor that often lasts for rounds.
        clearance = choose(asking, np.inf, 0.0)
        stack[0], depth = 0, 1
        while depth and not stopped(flag):
            depth -= 1
            node = stack[depth]
            strangers = asking & ~equal(components, item(owners, node))
            if not strangers:
                continue
            reach = larger(box_gaps(tree, node, tree.blocks, block), item(least_core, node))
            lanes = strangers & below(larger(reach, floors), load(bounds, 0))
            if lanes and item(tree.right, node):
                depth = push_children(tree, node, tree.blocks, block, lanes, stack, depth)
                continue
            clearance = choose(strangers, smaller(clearance, reach), clearance)
            start = item(tree.start, node)
            ready = measure_ahead(tree, start // LEAF, tree.blocks, block, lanes, square)
            while lanes:
                lane = first_lane(lanes)
                lanes &= lanes - 1
                row = first + lane
                own = item(forest.component, row)
                lengths = lane_gaps(tree, start // LEAF, tree.blocks, block, lane, square, ready)
                lengths = larger(larger(lengths, load(forest.core, start)), item(forest.core, row))
                near = below(lengths, bounds[lane]) & ~equal(load(forest.component, start), own)
                if not near:
                    continue
                store(found, 0, lengths)
                best = first_lane(near)
                while near:
                    best = first_lane(near) if found[first_lane(near)] < found[best] else best
                    near &= near - 1
                forest.partner[row], forest.length[row] = start + best, found[best]
                slot = own & (_REMEMBERED - 1)
                learned[slot, 0], learned[slot, 1] = own, found[best]
                mates = equal(components, own) & asking
                while mates:
                    bounds[first_lane(mates)] = found[best]
                    mates &= mates - 1
        store(forest.floor, first, larger(larger(floors, clearance), load(bounds, 0)))
