"""OPTICS's walk through the rows, without measuring every pair.

Each step takes the least max(core distance of p, distance from p to q) from a visited p to an
unvisited q. If that is below q's core distance, p is among q's nearest; if not, it is the
shortest mutual link across the divide, and so in the spanning tree. The walk therefore needs only
the lists of neighbours, read both ways, and that tree.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import stopped
from covey.kernels.lean import inner, lean
from covey.neighbors.spanning import MutualTree

_UNSEEN, _VISITED = -1, -2


class Walk(NamedTuple):
    ordering: Ints
    reachability: Floats
    predecessors: Ints
    """Both in row order; the first row is infinitely far from row -1."""


class _Links(NamedTuple):
    starts: Ints
    rows: Ints
    lengths: Floats


def walk(tree: MutualTree, monitor: Monitor) -> Walk:
    """Start at the first row and go on to the easiest to reach; ties go to the earlier row."""
    count = len(tree.core_distances)
    starts = np.zeros(count + 2, np.int64)
    _gather_links(tree, _Links(starts, np.empty(0, np.int32), np.empty(0)), False)
    np.cumsum(starts, out=starts)
    links = _Links(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1]))
    monitor.check()
    _gather_links(tree, links, True)
    found = Walk(np.empty(count, np.int32), np.full(count, np.inf), np.full(count, -1, np.int32))
    queue, places = np.zeros(count, np.int32), np.full(count, _UNSEEN, np.int32)
    _walk(tree, links, found, queue, places, monitor.flag)
    monitor.check()
    return found


@lean
def _gather_links(tree: MutualTree, links: _Links, filling: bool) -> None:
    """Count, or with `filling` store, the links of each row that its own list may lack."""
    for row in range(len(tree.neighbors)):
        for rank in range(tree.neighbors.shape[1]):
            other, length = tree.neighbors[row, rank], tree.distances[row, rank]
            if length >= tree.core_distances[other]:
                _add_link(links, other, row, length, filling)
    for edge in range(len(tree.pairs)):
        _add_link(links, tree.pairs[edge, 0], tree.pairs[edge, 1], tree.lengths[edge], filling)
        _add_link(links, tree.pairs[edge, 1], tree.pairs[edge, 0], tree.lengths[edge], filling)


@inner
def _add_link(links: _Links, row: int, other: int, length: float, filling: bool) -> None:
    # Counts sit one place further on than the cursors, which so end as each row's start.
    if filling:
        links.rows[links.starts[row + 1]], links.lengths[links.starts[row + 1]] = other, length
    links.starts[row + (1 if filling else 2)] += 1


@lean
def _walk(
    tree: MutualTree, links: _Links, found: Walk, queue: Ints, places: Ints, flag: Array
) -> None:
    """`queue` is a heap of rows by reachability, and `places` says where each row is in it."""
    size, reach, width = 1, found.reachability, tree.neighbors.shape[1]
    for step in range(len(places)):
        if stopped(flag):
            return
        row = found.ordering[step] = queue[0]
        size -= 1
        _sink(queue, places, reach, size, queue[size])
        places[row] = _VISITED
        for link in range(links.starts[row] - width, links.starts[row + 1]):
            rank = link - links.starts[row] + width
            other = tree.neighbors[row, rank] if rank < width else links.rows[link]
            length = tree.core_distances[row] if rank < width else links.lengths[link]
            if places[other] != _VISITED and length < reach[other]:
                reach[other], found.predecessors[other] = length, row
                if places[other] == _UNSEEN:
                    places[other] = size
                    size += 1
                _rise(queue, places, reach, other)


@inner
def _sooner(reach: Floats, row: int, other: int) -> bool:
    return bool((reach[row] < reach[other]) | ((reach[row] == reach[other]) & (row < other)))


@inner
def _rise(queue: Ints, places: Ints, reach: Floats, row: int) -> None:
    place = np.int64(places[row])
    while place and _sooner(reach, row, queue[(place - 1) // 2]):
        queue[place] = queue[(place - 1) // 2]
        places[queue[place]], place = place, (place - 1) // 2
    queue[place], places[row] = row, place


@inner
def _sink(queue: Ints, places: Ints, reach: Floats, size: int, row: int) -> None:
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += _sooner(reach, queue[min(child + 1, size - 1)], queue[child])
        if not _sooner(reach, queue[child], row):
            break
        queue[place] = queue[child]
        places[queue[place]], place = place, child
    queue[place], places[row] = row, place
