"""A Gaussian kernel density, and the way up it. Lengths here are in bandwidths."""

import numpy as np

from covey.core.arrays import Array, Floats
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, stopped
from covey.kernels.lean import inner, lean
from covey.kernels.simd import (
    Lanes,
    add_product,
    at_most,
    choose,
    item,
    load,
    plus,
    stack_scratch,
    store,
    times,
)
from covey.neighbors.kdtree import LEAF, KDTree, build_tree
from covey.neighbors.walking import box_gaps, point_gaps

REACH = 5.0
"""A row farther off than this would add under four millionths of what a near one does."""


class DensityField:
    """The sum of a bell on each point, as high as the point's weight."""

    def __init__(self, points: Floats, weights: Floats, monitor: Monitor) -> None:
        self._monitor = monitor.quiet()
        self._tree = build_tree(points, monitor=monitor)
        self._weights = self._tree.arranged(weights, 0.0)

    def at(self, places: Floats) -> tuple[Floats, Floats]:
        """The density at each place, and the mean of the points as weighted from there."""
        queries = build_tree(places, monitor=self._monitor)
        leaves, columns = queries.blocks.shape[:2]
        densities, sums = np.zeros(leaves * LEAF), np.zeros(queries.blocks.shape)
        in_chunks(
            _add_bells,
            leaves,
            *(self._tree, self._weights, queries, densities, sums, self._monitor.flag),
            chunk=int(np.clip(leaves // 8, 2, 64)),
            monitor=self._monitor,
        )
        densities = queries.by_row(densities)
        totals = queries.by_row(sums.transpose(0, 2, 1).reshape(-1, columns))
        return densities, totals / np.maximum(densities, np.finfo(float).tiny)[:, None]


@lean
def _add_bells(
    first_block: int,
    last_block: int,
    tree: KDTree,
    weights: Floats,
    queries: KDTree,
    densities: Floats,
    sums: Floats,
    flag: Array,
) -> None:
    stack, columns = stack_scratch(), tree.blocks.shape[1]
    for block in range(first_block, last_block):
        density = plus(0.0, 0.0)
        stack[0], depth = 0, 1
        while depth and not stopped(flag):
            depth -= 1
            node = stack[depth]
            if not at_most(box_gaps(tree, node, queries.blocks, block), REACH**2):
                continue
            if item(tree.right, node):
                stack[depth], stack[depth + 1] = item(tree.right, node), node + 1
                depth += 2
                continue
            start = item(tree.start, node)
            leaf = start // LEAF
            for lane in range(item(tree.stop, node) - start):
                gaps = point_gaps(queries, block, tree.blocks, leaf, lane)
                bells = times(_bell(gaps), item(weights, start + lane))
                density = plus(density, bells)
                for column in range(columns):
                    at = (block * columns + column) * LEAF
                    value = item(tree.blocks, (leaf * columns + column) * LEAF + lane)
                    store(sums, at, add_product(load(sums, at), bells, value))
        store(densities, block * LEAF, density)


@inner
def _bell(gaps: Lanes) -> Lanes:
    """exp(-gaps / 2) to six digits: a short series for its 32nd root, squared five times."""
    power, value = times(gaps, -1 / 64), plus(1 / 5040, 0.0)
    for factorial in (720, 120, 24, 6, 2, 1, 1):
        value = add_product(1 / factorial, value, power)
    for _ in range(5):
        value = times(value, value)
    return choose(at_most(gaps, REACH**2), value, 0.0)
