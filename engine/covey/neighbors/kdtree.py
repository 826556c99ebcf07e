"""A k-d tree as flat arrays. Bentley (1975), doi:10.1145/361002.361007."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_parallel
from covey.kernels.lean import inner, lean
from covey.kernels.simd import LANES, aligned, item

LEAF = LANES
NO_ROW = np.iinfo(np.int32).max
_ROWS_PER_TASK = 1 << 16
_SAMPLE = 16


class KDTree(NamedTuple):
    """Points in tree order; a point's place in that order is its *position*.

    Node 0 is the root and a node's left child is the next node. Every leaf holds `LEAF` points,
    but for the last, which is padded with infinities.
    """

    blocks: Floats
    """Leaves × columns × `LEAF`: position `i` is `blocks[i // LEAF, :, i % LEAF]`."""
    order: Ints
    """The row at each position; `NO_ROW` in the padding."""
    start: Ints
    stop: Ints
    """A node holds the positions from its `start` up to its `stop`; `stop[0]` counts the rows."""
    right: Ints
    """A node's right child, or 0 for a leaf."""
    axis: Ints
    split: Floats
    """Along `axis`, the left child's points are at most this and the right child's at least."""
    lower: Floats
    upper: Floats
    """Nodes × columns: the tightest box."""
    p: float
    """The norm: 1, 2 or infinity."""

    @property
    def rows(self) -> Ints:
        """`order` without its padding."""
        return self.order[: self.stop[0]]

    def arranged(self, values: Array, padding: float) -> Array:
        """One value for each row, put in tree order and padded."""
        arranged = np.full(len(self.order), padding, values.dtype)
        values.take(self.rows, out=arranged[: self.stop[0]], mode="clip")
        return arranged

    def by_row(self, values: Array) -> Array:
        """One value for each position, put back in row order."""
        positions = np.empty(self.stop[0], np.intp)
        positions[self.rows] = np.arange(len(positions))
        return values.take(positions, axis=0)


def build_tree(points: Floats, p: float = 2.0, monitor: Monitor | None = None) -> KDTree:
    """A balanced tree over at least one finite point."""
    points = np.require(points, np.float64, ["C", "W"])
    count, columns = points.shape
    leaves = -(-count // LEAF)
    nodes = 2 * leaves - 1
    start, stop, right, axis = np.zeros((4, nodes), np.int32)
    tree = KDTree(
        aligned(leaves, columns, LEAF),
        np.arange(leaves * LEAF, dtype=np.int32),
        start,
        stop,
        right,
        axis,
        np.zeros(nodes),
        np.empty((nodes, columns)),
        np.empty((nodes, columns)),
        float(p),
    )
    tree.order[count:], stop[0] = NO_ROW, count
    keys = np.empty(count)
    quiet = monitor and monitor.quiet()
    level, above = [0], []
    while stop[level[0]] - start[level[0]] > _ROWS_PER_TASK:
        in_parallel(lambda node: _grow(tree, points, keys, node, False), level, quiet)
        above += level
        level = [child for node in level for child in (node + 1, int(right[node]))]
    in_parallel(lambda node: _grow(tree, points, keys, node, True), level, quiet)
    for node in reversed(above):
        tree.lower[node] = np.minimum(tree.lower[node + 1], tree.lower[right[node]])
        tree.upper[node] = np.maximum(tree.upper[node + 1], tree.upper[right[node]])
    return tree


def node_minima(tree: KDTree, values: Array) -> Array:
    """For each node, the least of `values`, which are in tree order."""
    least = np.empty(len(tree.start), values.dtype)
    _fill_minima(tree, values, least)
    return least


@lean
def _fill_minima(tree: KDTree, values: Array, least: Array) -> None:
    for node in range(len(least) - 1, -1, -1):
        if tree.right[node]:
            least[node] = min(least[node + 1], least[tree.right[node]])
        else:
            value = values[tree.start[node]]
            for position in range(tree.start[node], tree.stop[node]):
                value = min(value, item(values, position))
            least[node] = value


@lean
def _grow(tree: KDTree, points: Floats, keys: Floats, top: int, to_leaves: bool) -> None:
    """Split `top`; with `to_leaves`, finish everything beneath it too."""
    leaves = (tree.stop[top] - tree.start[top] + LEAF - 1) // LEAF
    end = top + (2 * leaves - 1 if to_leaves else 1)
    for node in range(top, end):
        if tree.stop[node] - tree.start[node] > LEAF:
            _split(tree, points, keys, node)
        else:
            _fill_leaf(tree, points, node)
    for node in range(end - 1, top - 1, -1):
        right = tree.right[node]
        for column in range(points.shape[1] if right and to_leaves else 0):
            tree.lower[node, column] = min(tree.lower[node + 1, column], tree.lower[right, column])
            tree.upper[node, column] = max(tree.upper[node + 1, column], tree.upper[right, column])


@inner
def _fill_leaf(tree: KDTree, points: Floats, node: int) -> None:
    start, columns = tree.start[node], points.shape[1]
    size = tree.stop[node] - start
    for column in range(columns):
        line = tree.blocks[start // LEAF, column]
        low, high = np.inf, -np.inf
        for lane in range(size):
            value = line[lane] = item(points, item(tree.order, start + lane) * columns + column)
            low, high = min(low, value), max(high, value)
        for lane in range(size, LEAF):
            line[lane] = np.inf
        tree.lower[node, column], tree.upper[node, column] = low, high


@inner
def _split(tree: KDTree, points: Floats, keys: Floats, node: int) -> None:
    start, stop, columns = tree.start[node], tree.stop[node], points.shape[1]
    rows, values = tree.order[start:stop], keys[start:stop]
    axis, widest = _widest_column(points, rows, max(len(rows) // (2 * _SAMPLE), 1))
    if widest == 0:
        axis, widest = _widest_column(points, rows, 1)
    for index in range(len(rows)):
        values[index] = item(points, rows[index] * columns + axis)
    left_leaves = (len(rows) + LEAF - 1) // LEAF // 2
    middle, right = left_leaves * LEAF, node + 2 * left_leaves
    tree.split[node] = _select(values, rows, middle)
    tree.axis[node], tree.right[node] = axis, right
    tree.start[node + 1], tree.stop[node + 1] = start, start + middle
    tree.start[right], tree.stop[right] = start + middle, stop


@inner
def _widest_column(points: Floats, rows: Ints, step: int) -> tuple[int, float]:
    axis, widest, columns = 0, 0.0, points.shape[1]
    for column in range(columns):
        low, high = np.inf, -np.inf
        for index in range(0, len(rows), step):
            value = item(points, item(rows, index) * columns + column)
            low, high = (value if value < low else low), (value if value > high else high)
        if high - low > widest:
            axis, widest = column, high - low
    return axis, widest


@inner
def _select(values: Floats, rows: Ints, middle: int) -> float:
    """Move the `middle` least values to the front, with their rows; gives a value between."""
    low, high, draw = 0, len(values), 1
    while True:
        # Pivots are drawn by a fixed generator, so that no orderly input is a worst case.
        draw = (draw * 1103515245 + 12345) & 0x7FFFFFFF
        third = (high - low) // 3
        drawn = low + (draw * third >> 31)
        a, b, c = item(values, drawn), item(values, drawn + third), item(values, drawn + 2 * third)
        pivot: float = max(min(a, b), min(max(a, b), c))
        edge = low + _partition(values[low:high], rows[low:high], pivot)
        if edge == low:
            past = np.nextafter(pivot, np.inf)
            edge += _partition(values[low:high], rows[low:high], past)
            if edge >= middle:
                return pivot
        if edge == middle:
            return pivot
        low, high = (edge, high) if edge < middle else (low, edge)


@inner
def _partition(values: Floats, rows: Ints, pivot: float) -> int:
    """Lomuto's partition, swapping always: a branch here would be guessed wrong half the time."""
    edge = np.uint64(0)
    for index in range(len(values)):
        value, row = values[index], rows[index]
        values[index], rows[index] = values[edge], rows[edge]
        values[edge], rows[edge] = value, row
        edge += np.uint64(value < pivot)
    return np.int64(edge)  # type: ignore[return-value]
