"""DBSCAN's core rows and their groups at one radius, straight from a k-d tree.

Neighbours are counted only until there are enough, and two nodes already in one group are never
compared, so neither time nor memory grows with the radius.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Ints
from covey.core.clustering import NOISE
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, in_parallel, stopped
from covey.kernels.lean import inner, lean
from covey.kernels.simd import (
    at_most,
    first_lane,
    item,
    lane_count,
    lane_scratch,
    square_scratch,
    stack_scratch,
    store,
)
from covey.neighbors.boruvka import root_of
from covey.neighbors.kdtree import LEAF, KDTree
from covey.neighbors.walking import (
    box_gaps,
    lane_gaps,
    leaves_per_chunk,
    measure_ahead,
    point_gaps,
    push_children,
)

_MIXED, _EMPTY = -1, -2
_ROUNDING = 1 + 1e-12
_ROWS_PER_TASK = 1 << 12


class _Links(NamedTuple):
    gap: float
    cores: Ints
    """For each leaf, a bit for each of its core rows."""
    parent: Ints
    mates: Ints
    """For each position, the bits of its leaf that are known to be in its group."""
    owners: Ints
    """For each node, a position in the group of all its core rows; or `_MIXED`, or `_EMPTY`."""


def core_groups(tree: KDTree, gap: float, min_samples: int, monitor: Monitor) -> Ints:
    """For each core row, a number below the row count that names its group; else `NOISE`."""
    leaves, flag = len(tree.blocks), monitor.flag
    links = _Links(
        gap,
        np.empty(leaves, np.int64),
        np.empty(leaves * LEAF, np.int32),
        np.empty(leaves * LEAF, np.uint16),
        np.empty(len(tree.start), np.int64),
    )
    in_chunks(
        _find_cores,
        leaves,
        *(tree, links, min_samples, flag),
        chunk=leaves_per_chunk(tree),
        monitor=monitor.part(0, 0.5),
    )
    levels = [np.zeros(1, np.int64)]
    while tree.stop[levels[-1][0]] - tree.start[levels[-1][0]] > _ROWS_PER_TASK:
        levels.append(np.concatenate((levels[-1] + 1, tree.right[levels[-1]])))
    # Nodes side by side share no rows, so threads can link them without locks.
    in_parallel(
        lambda node: _link_beneath(tree, links, node, True, flag),
        levels.pop().tolist(),
        monitor.part(0.5, 1),
    )
    for level in reversed(levels):
        in_parallel(
            lambda node: _link_beneath(tree, links, node, False, flag),
            level.tolist(),
            monitor.quiet(),
        )
    groups = np.empty(len(tree.rows), np.int32)
    _name_groups(tree, links, groups)
    return groups


@lean
def _find_cores(
    first_block: int, last_block: int, tree: KDTree, links: _Links, min_samples: int, flag: Array
) -> None:
    stack, counts, blocks = stack_scratch(), lane_scratch(), tree.blocks
    for block in range(first_block, last_block):
        store(counts, 0, 0.0)
        filled = (1 << min(LEAF, tree.stop[0] - block * LEAF)) - 1
        short = filled & ~_count(tree, links.gap, block, block, filled, counts, min_samples)
        stack[0], depth = 0, 1
        while depth and short and not stopped(flag):
            depth -= 1
            node = stack[depth]
            lanes = short & at_most(box_gaps(tree, node, blocks, block), links.gap)
            leaf = item(tree.start, node) // LEAF
            if lanes and item(tree.right, node):
                depth = push_children(tree, node, blocks, block, lanes, stack, depth)
            elif leaf != block:
                short &= ~_count(tree, links.gap, leaf, block, lanes, counts, min_samples)
        links.cores[block] = filled & ~short


@inner
def _count(
    tree: KDTree, gap: float, leaf: int, block: int, lanes: int, counts: Array, enough: int
) -> int:
    """Add a leaf's near points to the `counts` of `lanes`; gives those that now have enough."""
    satisfied, square = 0, square_scratch()
    ready = measure_ahead(tree, leaf, tree.blocks, block, lanes, square)
    while lanes:
        lane = first_lane(lanes)
        lanes &= lanes - 1
        gaps = lane_gaps(tree, leaf, tree.blocks, block, lane, square, ready)
        counts[lane] += lane_count(at_most(gaps, gap))
        satisfied |= (counts[lane] >= enough) << lane
    return satisfied


@lean
def _link_beneath(tree: KDTree, links: _Links, top: int, to_leaves: bool, flag: Array) -> None:
    """Link the two halves of `top`; with `to_leaves`, everything beneath them first."""
    leaves = (tree.stop[top] - tree.start[top] + LEAF - 1) // LEAF
    for node in range(top + (2 * leaves - 2 if to_leaves else 0), top - 1, -1):
        if tree.right[node]:
            _link_halves(tree, links, node, flag)
            links.owners[node] = _MIXED
            _owner(tree, links, node)
        else:
            _link_within_leaf(tree, links, node)


@inner
def _link_within_leaf(tree: KDTree, links: _Links, node: int) -> None:
    start, owner = tree.start[node], _EMPTY
    leaf = start // LEAF
    left = item(links.cores, leaf)
    while left:
        group = waiting = left & -left
        left ^= group
        while waiting and left:
            lengths = point_gaps(tree, leaf, tree.blocks, leaf, first_lane(waiting))
            near = left & at_most(lengths, links.gap)
            group, waiting, left = group | near, (waiting & (waiting - 1)) | near, left ^ near
        root, members = start + first_lane(group), group
        while members:
            position = np.uint64(start + first_lane(members))
            links.parent[position], links.mates[position] = root, group
            members &= members - 1
        owner = root if owner == _EMPTY else _MIXED
    links.owners[node] = owner


@inner
def _link_halves(tree: KDTree, links: _Links, top: int, flag: Array) -> None:
    stack, depth = stack_scratch(), 2
    stack[0], stack[1] = top + 1, tree.right[top]
    while depth and not stopped(flag):
        depth -= 2
        small, large = stack[depth], stack[depth + 1]
        if _box_to_box(tree, small, large) > links.gap * _ROUNDING:
            continue
        one, other = _owner(tree, links, small), _owner(tree, links, large)
        if min(one, other) == _EMPTY or _MIXED != one == other:
            continue
        if _size(tree, small) > _size(tree, large):
            small, large = large, small
        if item(tree.right, large):
            stack[depth], stack[depth + 1] = small, item(tree.right, large)
            stack[depth + 2], stack[depth + 3] = small, large + 1
            depth += 4
        else:
            _link_leaves(tree, links, small, large)


@inner
def _link_leaves(tree: KDTree, links: _Links, node: int, other: int) -> None:
    block, leaf = item(tree.start, node) // LEAF, item(tree.start, other) // LEAF
    reach = box_gaps(tree, other, tree.blocks, block)
    lanes = item(links.cores, block) & at_most(reach, links.gap)
    while lanes:
        lane = first_lane(lanes)
        lanes &= lanes - 1
        lengths = point_gaps(tree, leaf, tree.blocks, block, lane)
        near = item(links.cores, leaf) & at_most(lengths, links.gap)
        if near and item(links.owners, other) >= 0:
            lanes &= ~np.int64(item(links.mates, block * LEAF + lane))
        while near:
            position = leaf * LEAF + first_lane(near)
            near &= ~np.int64(item(links.mates, position))
            one, two = root_of(links.parent, block * LEAF + lane), root_of(links.parent, position)
            links.parent[max(one, two)] = min(one, two)


@inner
def _owner(tree: KDTree, links: _Links, node: int) -> int:
    """The root of the node's one group, if later links have made it one."""
    owner, right = item(links.owners, node), item(tree.right, node)
    if owner == _MIXED and right:
        one = _root_or_mark(links, item(links.owners, node + 1))
        other = _root_or_mark(links, item(links.owners, right))
        owner = max(one, other) if min(one, other) == _EMPTY or one == other else _MIXED
    elif owner == _MIXED:
        start = item(tree.start, node)
        left = item(links.cores, start // LEAF)
        owner = root_of(links.parent, start + first_lane(left))
        while left and root_of(links.parent, start + first_lane(left)) == owner:
            left &= ~np.int64(item(links.mates, start + first_lane(left)))
        owner = _MIXED if left else owner
    else:
        owner = _root_or_mark(links, owner)
    links.owners[node] = owner
    return int(owner)


@inner
def _root_or_mark(links: _Links, owner: int) -> int:
    return root_of(links.parent, owner) if owner >= 0 else owner


@inner
def _size(tree: KDTree, node: int) -> int:
    return int(item(tree.stop, node) - item(tree.start, node))


@inner
def _box_to_box(tree: KDTree, node: int, other: int) -> float:
    total, columns = 0.0, tree.lower.shape[1]
    for column in range(columns):
        one, two = node * columns + column, other * columns + column
        above = item(tree.lower, one) - item(tree.upper, two)
        step = max(above, item(tree.lower, two) - item(tree.upper, one), 0.0)
        total = (
            total + step * step
            if tree.p == 2
            else total + step
            if tree.p == 1
            else max(total, step)
        )
    return total


@lean
def _name_groups(tree: KDTree, links: _Links, groups: Ints) -> None:
    for position in range(len(groups)):
        is_core = item(links.cores, position // LEAF) >> position % LEAF & 1
        groups[item(tree.order, position)] = root_of(links.parent, position) if is_core else NOISE
