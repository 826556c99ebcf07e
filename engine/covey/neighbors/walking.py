"""Walking a k-d tree with a leaf's worth of queries at once, one in each lane.

Kernels compare *gaps*: lengths under the tree's norm, left squared when it is Euclidean.
"""

from typing import Any

import numpy as np

from covey.arrays import Floats
from covey.kernels.lanes import (
    Lanes,
    Scratch,
    first_lane,
    item,
    larger,
    load,
    minus,
    plus,
    times,
)
from covey.kernels.lean import lean
from covey.neighbors.kdtree import LEAF, KDTree
from covey.spaces.space import Minkowski, Space

FEW_COLUMNS = 48
"""Up to here a tree prunes enough to pay for its walk."""


def tree_geometry(space: Space) -> Minkowski | None:
    """The space's points, if a tree is the way to search them."""
    geometry = space.minkowski()
    return geometry if geometry and geometry.points.shape[1] <= FEW_COLUMNS else None


def to_distances(geometry: Minkowski, gaps: Any) -> Any:
    return geometry.to_distance(np.sqrt(gaps) if geometry.p == 2 else gaps)


def to_gaps(geometry: Minkowski, distances: Any) -> Any:
    lengths = geometry.from_distance(distances)
    return lengths * lengths if geometry.p == 2 else lengths


def greatest_gap(geometry: Minkowski, distance: float) -> float:
    """The last gap within `distance`, to the bit: squaring a square root can fall short."""
    low, high = 0, int(np.float64(np.inf).view(np.int64))  # floats are ordered as their bits
    while high - low > 1:
        middle = (low + high) // 2
        within = to_distances(geometry, np.int64(middle).view(np.float64)) <= distance
        low, high = (middle, high) if within else (low, middle)
    return float(np.int64(low).view(np.float64))


def leaves_per_chunk(tree: KDTree) -> int:
    return int(np.clip(len(tree.blocks) // 16, 8, 512))


@lean
def point_gaps(tree: KDTree, leaf: int, blocks: Floats, block: int, lane: int) -> Lanes:
    """From one point, `blocks[block, :, lane]`, to each point of a leaf."""
    width = blocks.shape[1] * LEAF
    first, query = leaf * width, block * width + lane
    total = plus(0.0, 0.0)
    if tree.p == 2:
        for column in range(blocks.shape[1]):
            at = column * LEAF
            step = minus(load(tree.blocks, first + at), item(blocks, query + at))
            total = plus(total, times(step, step))
        return total
    for column in range(blocks.shape[1]):
        at = column * LEAF
        step = minus(load(tree.blocks, first + at), item(blocks, query + at))
        step = larger(step, minus(0.0, step))
        total = plus(total, step) if tree.p == 1 else larger(total, step)
    return total


@lean
def box_gaps(tree: KDTree, node: int, blocks: Floats, block: int) -> Lanes:
    """From each query of `blocks[block]` to a node's box; never more than to a point in it."""
    columns = blocks.shape[1]
    total = plus(0.0, 0.0)
    for column in range(columns):
        values, side = load(blocks, (block * columns + column) * LEAF), node * columns + column
        outside = larger(minus(item(tree.lower, side), values), 0.0)
        step = larger(minus(values, item(tree.upper, side)), outside)
        if tree.p == 2:
            total = plus(total, times(step, step))
        else:
            total = plus(total, step) if tree.p == 1 else larger(total, step)
    return total


@lean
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
