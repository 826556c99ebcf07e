"""Any linkage under any distance, by updating a triangle of all distances.

The update is that of Lance and Williams (1967), doi:10.1093/comjnl/9.4.373. The closest pair is
found from lower bounds that are put right only when they come first, as in the generic
algorithm of Müllner (2011), arXiv:1109.2378.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels import in_chunks, kernel
from covey.monitor import Monitor
from covey.spaces.space import Space
from covey.trees.linkage import linkage_from_edges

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
    )

    def measure(start: int, stop: int) -> None:
        block = space.distances(slice(start, stop), slice(start, rows))
        _store(triangle, start, block, rule >= _WARD)

    chunk = max(8, _PAIRS_PER_CHUNK // rows)
    in_chunks(measure, rows, chunk=chunk, monitor=monitor.part(0, 0.4))
    pairs, heights = np.empty((rows - 1, 2), np.int32), np.empty(rows - 1)
    merging, left = monitor.part(0.4, 1), rows
    while left > 1:
        left = _merge_some(triangle, left, rule, pairs, heights)
        merging.progress(rows**2 - left**2, rows**2)
    if rule <= _WARD:  # these never fall, except by rounding
        heights = np.maximum.accumulate(heights)
    return linkage_from_edges(pairs, np.sqrt(heights) if rule >= _WARD else heights)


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
def _merge_some(triangle: _Triangle, left: int, rule: int, pairs: Ints, heights: Floats) -> int:
    """Merge for a few milliseconds. Returns how many groups are left."""
    cells, starts, sizes, live, bounds, nearest = triangle
    steps = 0
    while left > 1 and steps < _STEPS_PER_CALL:
        steps += left
        place, least = 0, np.inf
        for index in range(left - 1):
            if bounds[live[index]] < least:
                place, least = index, bounds[live[index]]
        first = live[place]
        second = nearest[first]
        if sizes[second] == 0 or cells[starts[first] + second] > least:
            _find_nearest(triangle, place, left)
            continue
        merge = len(live) - left
        pairs[merge, 0], pairs[merge, 1], heights[merge] = first, second, least
        left -= 1
        later = live[place:]
        for index in range(left - place):
            later[index] = later[index + 1]
        _merge(triangle, left, rule, first, second)
    return left


@kernel
def _find_nearest(triangle: _Triangle, place: int, left: int) -> None:
    cells, starts, _, live, bounds, nearest = triangle
    group, later = live[place], live[place + 1 : left]
    start, least, found = starts[group], np.inf, later[0]
    for other in later:
        if cells[start + other] < least:
            least, found = cells[start + other], other
    bounds[group], nearest[group] = least, found


@kernel
def _merge(triangle: _Triangle, left: int, rule: int, first: int, second: int) -> None:
    cells, starts, sizes, live, bounds, nearest = triangle
    gap, size_a, size_b = cells[starts[first] + second], sizes[first], sizes[second]
    share = 0.5 if rule in (_WEIGHTED, _MEDIAN) else size_b / (size_a + size_b)
    shortcut = share * (1 - share) * gap if rule >= _CENTROID else 0.0
    sizes[first], sizes[second], bounds[second] = 0, size_a + size_b, np.inf
    for index in range(left):
        other = live[index]
        if other == second:
            continue
        owner, partner = min(other, second), max(other, second)
        cell = starts[owner] + partner
        to_a, to_b = cells[starts[min(other, first)] + max(other, first)], cells[cell]
        if rule == _COMPLETE:
            distance = max(to_a, to_b)
        elif rule == _WARD:
            size = sizes[other]
            rise = (size_a + size) * (to_a - gap) + (size_b + size) * (to_b - gap)
            distance = gap + rise / (size_a + size_b + size)
        else:
            distance = to_a + share * (to_b - to_a) - shortcut
        cells[cell] = distance
        if distance < bounds[owner]:
            bounds[owner], nearest[owner] = distance, partner
