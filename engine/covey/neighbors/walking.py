"""Walking a k-d tree with a leaf's worth of queries at once, one in each lane.

Kernels compare *gaps*: lengths under the tree's norm, left squared when it is Euclidean.
"""

from typing import Any

import numpy as np

from covey.core.arrays import Floats
from covey.kernels.intrinsics import keep_rolled
from covey.kernels.lean import inner
from covey.kernels.simd import (
    Lanes,
    Scratch,
    add_product,
    first_lane,
    item,
    larger,
    load,
    minus,
    plus,
    store,
    times,
)
from covey.neighbors.kdtree import LEAF, KDTree
from covey.spaces.space import Minkowski, Space

_MOST_COLUMNS = 1024  # where it can prune nothing, a tree still serves as tiles that fit the cache
_FEW_COLUMNS = 8


def tree_geometry(space: Space) -> Minkowski | None:
    """The space's points, if a tree is the way to search them."""
    geometry = space.minkowski()
    return geometry if geometry and geometry.points.shape[1] <= _MOST_COLUMNS else None


def to_distances(geometry: Minkowski, gaps: Any) -> Any:
    return geometry.to_distance(np.sqrt(gaps) if geometry.p == 2 else gaps)


def greatest_gap(geometry: Minkowski, distance: float) -> float:
    """The last gap within `distance`, to the bit: squaring a square root can fall short."""
    low, high = 0, int(np.float64(np.inf).view(np.int64))  # floats are ordered as their bits
    while high - low > 1:
        step = max((high - low) // 256, 1)
        trials = np.arange(1, (high - low - 1) // step + 1, dtype=np.int64) * step + low
        within = int(np.count_nonzero(to_distances(geometry, trials.view(np.float64)) <= distance))
        low, high = low + within * step, min(low + (within + 1) * step, high)
    return float(np.int64(low).view(np.float64))


def leaves_per_chunk(tree: KDTree) -> int:
    return int(np.clip(len(tree.blocks) // 16, 8, 512))


@inner
def point_gaps(tree: KDTree, leaf: int, blocks: Floats, block: int, lane: int) -> Lanes:
    """From one query, `blocks[block, :, lane]`, to each point of a leaf."""
    # With the norm and the width spelled out, the commonest cases compile to no loop at all.
    if tree.p == 2 and blocks.shape[1] == 2:
        return _point_gaps(2.0, 2, tree, leaf, blocks, block, lane)
    if tree.p == 2 and blocks.shape[1] == 3:
        return _point_gaps(2.0, 3, tree, leaf, blocks, block, lane)
    return _point_gaps(tree.p, blocks.shape[1], tree, leaf, blocks, block, lane)


@inner
def measure_ahead(
    tree: KDTree, leaf: int, blocks: Floats, block: int, lanes: int, square: Scratch
) -> bool:
    """If it is quicker, put `point_gaps` for each of `lanes` in that line of `square`.

    Over many columns one sum must wait for its own last step. Two need not, and fit in registers.
    """
    columns = blocks.shape[1]
    if tree.p != 2 or columns <= _FEW_COLUMNS:
        return False
    while lanes:
        a, lanes = _next_lane(lanes, 0)
        b, lanes = _next_lane(lanes, a)
        to_a = to_b = plus(0.0, 0.0)
        for column in range(columns):
            values = load(tree.blocks, (leaf * columns + column) * LEAF)
            line = (block * columns + column) * LEAF
            to_a = _with_step(2.0, columns, to_a, minus(values, item(blocks, line + a)))
            to_b = _with_step(2.0, columns, to_b, minus(values, item(blocks, line + b)))
            keep_rolled()
        store(square, a * LEAF, to_a)
        store(square, b * LEAF, to_b)
    return True


@inner
def lane_gaps(
    tree: KDTree, leaf: int, blocks: Floats, block: int, lane: int, square: Scratch, ready: bool
) -> Lanes:
    """`point_gaps`, from `square` if `measure_ahead` has made it `ready`."""
    return load(square, lane * LEAF) if ready else point_gaps(tree, leaf, blocks, block, lane)


@inner
def _next_lane(lanes: int, otherwise: int) -> tuple[int, int]:
    return first_lane(lanes) if lanes else otherwise, lanes & (lanes - 1)


@inner
def box_gaps(tree: KDTree, node: int, blocks: Floats, block: int) -> Lanes:
    """From each query of `blocks[block]` to a node's box; never more than to a point in it."""
    if tree.p == 2 and blocks.shape[1] == 2:
        return _box_gaps(2.0, 2, tree, node, blocks, block)
    if tree.p == 2 and blocks.shape[1] == 3:
        return _box_gaps(2.0, 3, tree, node, blocks, block)
    return _box_gaps(tree.p, blocks.shape[1], tree, node, blocks, block)


@inner
def _point_gaps(
    p: float, columns: int, tree: KDTree, leaf: int, blocks: Floats, block: int, lane: int
) -> Lanes:
    total = plus(0.0, 0.0)
    for column in range(columns):
        values = load(tree.blocks, (leaf * columns + column) * LEAF)
        step = minus(values, item(blocks, (block * columns + column) * LEAF + lane))
        total = _with_step(p, columns, total, step if p == 2 else larger(step, minus(0.0, step)))
    return total


@inner
def _box_gaps(p: float, columns: int, tree: KDTree, node: int, blocks: Floats, block: int) -> Lanes:
    total = plus(0.0, 0.0)
    for column in range(columns):
        values, side = load(blocks, (block * columns + column) * LEAF), node * columns + column
        outside = larger(minus(item(tree.lower, side), values), 0.0)
        total = _with_step(
            p, columns, total, larger(minus(values, item(tree.upper, side)), outside)
        )
    return total


@inner
def _with_step(p: float, columns: int, total: Lanes, step: Lanes) -> Lanes:
    if p == 2 and columns > _FEW_COLUMNS:  # quicker, but would round apart the ties of a grid
        return add_product(total, step, step)
    if p == 2:
        return plus(total, times(step, step))
    return plus(total, step) if p == 1 else larger(total, step)


@inner
def push_children(
    tree: KDTree, node: int, blocks: Floats, block: int, lanes: int, stack: Scratch, depth: int
) -> int:
    """Stack both children, the one nearer the first of `lanes` on top. Gives the new depth."""
    place = (block * blocks.shape[1] + item(tree.axis, node)) * LEAF + first_lane(lanes)
    on_left = item(blocks, place) < item(tree.split, node)
    right = item(tree.right, node)
    stack[depth], stack[depth + 1] = (
        (right if on_left else node + 1),
        (node + 1 if on_left else right),
    )
    return depth + 2
