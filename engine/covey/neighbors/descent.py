"""Approximate Euclidean neighbours, for many wide rows.

NN-descent of Dong, Charikar and Li (2011), doi:10.1145/1963405.1963487, started from the leaves
of random projection trees. In a round each row reads the last round's graph and writes only its
own list, so the result does not depend on the threads.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, in_parallel, kernel
from covey.kernels.lean import inner

_TREES = 6
_LEAF = 64
_MOST_ROUNDS = 8
_SETTLED = 0.01
"""The share of neighbours replaced in a round, below which the search ends."""
_SEEN = 4096


class _Lists(NamedTuple):
    """Rows × count, nearest first."""

    rows: Ints
    squares: Floats
    fresh: Mask
    """Whether it was found since the last round began."""


def approximate_neighbors(points: Floats, count: int, monitor: Monitor) -> tuple[Ints, Floats]:
    """As `nearest_neighbors`, but a few of the true neighbours are missed."""
    size, count = len(points), min(count, len(points) - 1)
    points = np.ascontiguousarray(points - points.mean(axis=0), np.float32)
    # In the order of a tree's leaves, neighbours are near each other in memory too.
    order = _leaves(points, _TREES)[0]
    points = points[order]
    found = _Lists(
        np.full((size, count), -1, np.int32),
        np.full((size, count), np.inf, np.float32),
        np.ones((size, count), np.bool_),
    )
    in_chunks(_meet_the_next, size, points, found, chunk=2048, monitor=monitor.part(0, 0.05))
    trees = in_parallel(lambda seed: _leaves(points, seed), range(_TREES), monitor.part(0.05, 0.15))
    for members, starts in trees:
        in_chunks(_meet_in_leaves, len(starts) - 1, points, members, starts, found, chunk=64)
        monitor.check()
    for done in range(_MOST_ROUNDS):
        both, fresh = _both_ways(found.rows, found.fresh)
        found.fresh[:] = False
        share = monitor.part(1 - 0.75 / 2**done, 1 - 0.375 / 2**done)
        in_chunks(_meet_their_neighbors, size, points, both, fresh, found, chunk=512, monitor=share)
        if found.fresh.mean() < _SETTLED:
            break
    back = np.argsort(order)
    return order[found.rows[back]], np.sqrt(found.squares[back], dtype=np.float64)


def _leaves(points: Floats, seed: int) -> tuple[Ints, Ints]:
    """The rows, leaf after leaf, and where each leaf starts."""
    members, starts = np.arange(len(points), dtype=np.int32), np.zeros(len(points) + 1, np.bool_)
    _divide(
        points, np.random.default_rng(seed).random(4 * len(points) // _LEAF + 7), members, starts
    )
    starts[-1] = True
    return members, np.flatnonzero(starts)


@kernel(reorder=True)
def _divide(points: Floats, draws: Floats, members: Ints, starts: Mask) -> None:
    """Split by the plane halfway between two random rows, until the parts are small."""
    stack, depth, drawn = np.empty((64, 2), np.int64), 1, 0
    stack[0, 0], stack[0, 1] = 0, len(points)
    normal = np.empty(points.shape[1], np.float32)
    while depth:
        depth -= 1
        start, stop = stack[depth, 0], stack[depth, 1]
        if stop - start <= _LEAF:
            starts[start] = True
            continue
        one = members[start + int(draws[drawn % len(draws)] * (stop - start))]
        other = members[start + int(draws[(drawn + 1) % len(draws)] * (stop - start))]
        drawn, offset = drawn + 2, np.float32(0)
        for column in range(len(normal)):
            normal[column] = points[one, column] - points[other, column]
            offset += normal[column] * (points[one, column] + points[other, column]) / np.float32(2)
        middle = start
        for at in range(start, stop):
            row, side = members[at], np.float32(0)
            for column in range(len(normal)):
                side += normal[column] * points[row, column]
            if side > offset:
                members[at], members[middle] = members[middle], row
                middle += 1
        if middle in (start, stop):  # the two rows were the same
            middle = (start + stop) // 2
        small = int(middle - start > stop - middle)  # the smaller part is next, to bound the stack
        stack[depth + 1 - small, 0], stack[depth + 1 - small, 1] = start, middle
        stack[depth + small, 0], stack[depth + small, 1] = middle, stop
        depth += 2


@kernel(reorder=True, inline=True)
def _square(points: Floats, one: int, other: int) -> float:
    total = np.float32(0)
    for column in range(points.shape[1]):
        step = points[one, column] - points[other, column]
        total += step * step
    return total  # type: ignore[return-value]


@inner
def _offer(found: _Lists, row: int, other: int, square: float) -> None:
    rows, squares, fresh = found
    place = rows.shape[1] - 1
    if square >= squares[row, place] and rows[row, place] >= 0:
        return
    for rank in range(place + 1):
        if rows[row, rank] == other:
            return
    while place and (squares[row, place - 1] > square or rows[row, place - 1] < 0):
        rows[row, place], squares[row, place] = rows[row, place - 1], squares[row, place - 1]
        fresh[row, place] = fresh[row, place - 1]
        place -= 1
    rows[row, place], squares[row, place], fresh[row, place] = other, square, True


@kernel(reorder=True)
def _meet_the_next(start: int, stop: int, points: Floats, found: _Lists) -> None:
    """Fills every list, however small a row's leaves are."""
    for row in range(start, stop):
        for step in range(found.rows.shape[1]):
            other = (row + step + 1) % len(points)
            _offer(found, row, other, _square(points, row, other))


@kernel(reorder=True)
def _meet_in_leaves(
    start: int, stop: int, points: Floats, members: Ints, starts: Ints, found: _Lists
) -> None:
    for leaf in range(start, stop):
        for i in range(starts[leaf], starts[leaf + 1]):
            for j in range(starts[leaf], i):
                square = _square(points, members[i], members[j])
                _offer(found, members[i], members[j], square)
                _offer(found, members[j], members[i], square)


@kernel
def _both_ways(rows: Ints, fresh: Mask) -> tuple[Ints, Mask]:
    """Each row's neighbours, then as many of the rows whose neighbour it is; -1 where no more."""
    size, count = rows.shape
    both, new = np.empty((size, 2 * count), np.int32), np.empty((size, 2 * count), np.bool_)
    filled = np.empty(size, np.int32)
    for row in range(size):
        filled[row] = count
        for rank in range(count):
            both[row, rank], new[row, rank] = rows[row, rank], fresh[row, rank]
            both[row, count + rank] = -1
    for rank in range(count):
        for row in range(size):
            other = rows[row, rank]
            if filled[other] < 2 * count:
                both[other, filled[other]], new[other, filled[other]] = row, fresh[row, rank]
                filled[other] += 1
    return both, new


@kernel(reorder=True)
def _meet_their_neighbors(
    start: int, stop: int, points: Floats, both: Ints, fresh: Mask, found: _Lists
) -> None:
    seen = np.zeros(_SEEN, np.int64)
    for row in range(start, stop):
        for i in range(both.shape[1]):
            near = both[row, i]
            if near < 0:
                break
            for j in range(both.shape[1]):
                other = both[near, j]
                if other < 0:
                    break
                pair = row * len(points) + other
                if (fresh[row, i] | fresh[near, j]) and seen[other & (_SEEN - 1)] != pair:
                    seen[other & (_SEEN - 1)] = pair
                    if other != row:
                        _offer(found, row, other, _square(points, row, other))
