"""Agglomeration over a stored triangle of distances, for any space.

The update is that of Lance and Williams (1967), doi:10.1093/comjnl/9.4.373. The closest pair is
found from lower bounds that are put right only when they come first, as in the generic
algorithm of Müllner (2011), arXiv:1109.2378. That alone can take cubic time, so where the linkage
allows, a bound found wrong starts a nearest-neighbour chain, which is sure to end in a merge.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels import in_chunks, kernel
from covey.kernels.lanes import item
from covey.monitor import Monitor
from covey.spaces.space import Space
from covey.trees.linkage import linkage_by_length, linkage_from_edges

_COMPLETE, _AVERAGE, _WEIGHTED, _WARD, _CENTROID, _MEDIAN = range(6)
_RULES = ("complete", "average", "weighted", "ward", "centroid", "median")

_PAIRS_PER_CHUNK = 1 << 18
_STEPS_PER_CALL = 1 << 21


class _Triangle(NamedTuple):
    """Groups, each named after its last row."""

    cells: Floats
    """The distance from group `a` to a later group `b` is at `starts[a] + b`."""
    starts: Ints
    sizes: Floats
    live: Ints
    """The groups that remain, in order."""
    bounds: Floats
    """No later group is closer than this."""
    nearest: Ints
    chain: Ints
    """Each group here is the nearest of the one before it."""


def triangle_bytes(rows: int) -> int:
    return 4 * rows * rows


def matrix_linkage(space: Space, linkage: str, monitor: Monitor) -> Floats:
    """The tree under any linkage but single. Check first that `triangle_bytes` are free."""
    rows, rule = len(space), _RULES.index(linkage)
    groups = np.arange(rows)
    triangle = _Triangle(
        cells=np.empty(rows * (rows - 1) // 2),
        starts=groups * (2 * rows - groups - 3) // 2 - 1,
        sizes=np.ones(rows),
        live=groups,
        bounds=np.full(rows, np.inf),
        nearest=groups + 1,
        chain=np.empty(rows, np.int64),
    )

    def measure(start: int, stop: int) -> None:
        block = space.distances(slice(start, stop), slice(start, rows))
        _store(triangle, start, block, rule >= _WARD)

    chunk = max(8, _PAIRS_PER_CHUNK // rows)
    in_chunks(measure, rows, chunk=chunk, monitor=monitor.part(0, 0.4))
    pairs, heights = np.empty((rows - 1, 2), np.int32), np.empty(rows - 1)
    merging, left, depth = monitor.part(0.4, 1), rows, 0
    while left > 1:
        left, depth = _merge_some(triangle, left, depth, rule, pairs, heights)
        merging.progress(rows**2 - left**2, rows**2)
    join = linkage_by_length if rule <= _WARD else linkage_from_edges
    return join(pairs, np.sqrt(np.maximum(heights, 0)) if rule >= _WARD else heights)


@kernel
def _store(triangle: _Triangle, start: int, block: Floats, squared: bool) -> None:
    for offset in range(len(block)):
        row, line = start + offset, block[offset, offset + 1 :]
        cells = triangle.cells[triangle.starts[row] + row + 1 :]
        least, nearest = np.inf, 0
        for other in range(len(line)):
            distance = line[other] ** 2 if squared else line[other]
            cells[other] = distance
            if distance < least:
                least, nearest = distance, other
        triangle.bounds[row], triangle.nearest[row] = least, row + 1 + nearest


@kernel
def _merge_some(
    triangle: _Triangle, left: int, depth: int, rule: int, pairs: Ints, heights: Floats
) -> tuple[int, int]:
    """Merge for a few milliseconds. Returns how many groups are left, and the chain's length."""
    cells, starts, _, live, _, nearest, chain = triangle
    steps = 0
    while left > 1 and steps < _STEPS_PER_CALL:
        steps += left
        if depth:
            first, before = chain[depth - 1], chain[max(depth - 2, 0)]
            second = _nearest_of_all(triangle, left, first, before)
            if second != before:
                chain[depth], depth = second, depth + 1
                continue
            first, second, depth = min(first, second), max(first, second), depth - 2
        else:
            first = _least_bounded(triangle, left)
            if _refresh(triangle, left, first):
                chain[0], depth = first, int(rule <= _WARD)
                continue
            second = nearest[first]
        merge = len(live) - left
        pairs[merge, 0], pairs[merge, 1] = first, second
        heights[merge] = cells[starts[first] + second]
        later = live[_place_of(live, left, first) : left]
        for index in range(len(later) - 1):
            later[index] = later[index + 1]
        left -= 1
        _merge(triangle, left, rule, first, second)
    return left, depth


@kernel(inline=True)
def _place_of(live: Ints, left: int, group: int) -> int:
    low, high = 0, left
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if live[middle] <= group else (low, middle)
    return low


@kernel
def _least_bounded(triangle: _Triangle, left: int) -> int:
    found, least = triangle.live[0], np.inf
    for index in range(left - 1):
        group = triangle.live[index]
        if item(triangle.bounds, group) < least:
            found, least = group, item(triangle.bounds, group)
    return int(found)


@kernel
def _refresh(triangle: _Triangle, left: int, group: int) -> bool:
    """Make a group's bound and nearest exact. Returns whether they had to change."""
    cells, starts, sizes, live, bounds, nearest, _ = triangle
    start, found = starts[group], nearest[group]
    if sizes[found] and cells[start + found] <= bounds[group]:
        return False
    later, least = live[_place_of(live, left, group) + 1 : left], np.inf
    for index in range(len(later)):
        if item(cells, start + later[index]) < least:
            least, found = item(cells, start + later[index]), later[index]
    bounds[group], nearest[group] = least, found
    return True


@kernel
def _nearest_of_all(triangle: _Triangle, left: int, group: int, before: int) -> int:
    """The nearest group, earlier or later. `before` wins a tie, unless it is `group` itself."""
    cells, starts, _, live, bounds, nearest, _ = triangle
    found, place = before, _place_of(live, left, group)
    least = np.inf if before == group else cells[starts[min(group, before)] + max(group, before)]
    if place < left - 1 and bounds[group] < least:
        _refresh(triangle, left, group)
        if bounds[group] < least:
            found, least = nearest[group], bounds[group]
    for index in range(place):
        other = live[index]
        # The bound spares most of these cells, each of which is a trip to memory.
        if item(bounds, other) < least and item(cells, item(starts, other) + group) < least:
            found, least = other, cells[starts[other] + group]
    return found


@kernel
def _merge(triangle: _Triangle, left: int, rule: int, first: int, second: int) -> None:
    cells, starts, sizes, live, bounds, nearest, _ = triangle
    gap, size_a, size_b = cells[starts[first] + second], sizes[first], sizes[second]
    share = 0.5 if rule in (_WEIGHTED, _MEDIAN) else size_b / (size_a + size_b)
    shortcut = share * (1 - share) * gap if rule >= _CENTROID else 0.0
    sizes[first], sizes[second], bounds[second] = 0, size_a + size_b, np.inf
    for index in range(left):
        other = live[index]
        if other == second:
            continue
        owner, partner = min(other, second), max(other, second)
        cell = item(starts, owner) + partner
        to_a = item(cells, item(starts, min(other, first)) + max(other, first))
        to_b = item(cells, cell)
        if rule == _COMPLETE:
            distance = max(to_a, to_b)
        elif rule == _WARD:
            size = item(sizes, other)
            rise = (size_a + size) * (to_a - gap) + (size_b + size) * (to_b - gap)
            # A chain relies on this never being less than both, even by rounding.
            distance = max(gap + rise / (size_a + size_b + size), min(to_a, to_b))
        else:
            distance = to_a + share * (to_b - to_a) - shortcut
        cells[np.uint64(cell)] = distance
        if distance < item(bounds, owner):
            bounds[owner], nearest[owner] = distance, partner
