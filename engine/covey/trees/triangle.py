"""The distances between groups, each pair stored once, and how a merge changes them."""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.blas import serial_blas
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, kernel
from covey.kernels.lean import lean
from covey.kernels.simd import LANES, below, load, smaller, store
from covey.spaces.products import quickest_fill
from covey.spaces.space import Space

RULES = ("complete", "average", "weighted", "ward", "centroid", "median")
COMPLETE, AVERAGE, WEIGHTED, WARD, CENTROID, MEDIAN = range(len(RULES))
"""Up to `WARD`, a merge never brings a group nearer. From `WARD` on, distances are squared."""

_PAIRS_PER_CHUNK = 1 << 19
_WORTH_PRODUCTS, _MANY_ROWS = 64, 2000  # with less, the last digits cost little


class Triangle(NamedTuple):
    rule: int
    cells: Floats
    starts: Ints
    """The distance from group `a` to a later group `b` is at `starts[a] + b`."""
    sizes: Floats
    bounds: Floats
    """No later group is closer than this."""
    nearest: Ints


def triangle_bytes(rows: int) -> int:
    return 4 * rows * rows


def measured_triangle(space: Space, rule: int, monitor: Monitor) -> tuple[Triangle, Floats]:
    """Every row as a group of its own, and how far each is from its nearest."""
    rows = len(space)
    groups = np.arange(rows)
    starts = groups * (2 * rows - groups - 3) // 2 - 1
    cells = np.empty(rows * (rows - 1) // 2)
    triangle = Triangle(rule, cells, starts, np.ones(rows), np.empty(rows), groups)
    fill = quickest_fill(space, _WORTH_PRODUCTS) if rows >= _MANY_ROWS else space.fill

    def measure(start: int, stop: int, least: Floats) -> None:
        block = np.empty((stop - start, rows - start))
        fill(slice(start, stop), slice(start, rows), block)
        _store(triangle, start, block, least)

    with serial_blas():
        return triangle, write_lines(measure, rows, monitor)


def write_lines(write: Callable[[int, int, Floats], None], groups: int, monitor: Monitor) -> Floats:
    """Have `write(start, stop, least)` fill and `survey` every line; gives `least` over all."""
    least, lock = np.full(groups, np.inf), threading.Lock()

    def write_chunk(start: int, stop: int) -> None:
        own = np.full(groups, np.inf)
        write(start, stop, own)
        with lock:
            np.minimum(least, own, out=least)

    chunk = min(max(_PAIRS_PER_CHUNK // groups, 8), 64)
    in_chunks(write_chunk, groups, chunk=chunk, monitor=monitor)
    return least


@lean
def survey(triangle: Triangle, group: int, least: Floats) -> None:
    """Find a group's nearest later one, and lower `least` at both ends of each of its cells."""
    line, later = triangle.cells[triangle.starts[group] + group + 1 :], least[group + 1 :]
    bound, nearest, in_lanes = np.inf, 0, len(later) // LANES * LANES
    for other in range(0, in_lanes, LANES):
        distances = load(line, other)
        store(later, other, smaller(distances, load(later, other)))
        for lane in range(LANES if below(distances, bound) else 0):
            if line[other + lane] < bound:
                bound, nearest = line[other + lane], other + lane
    for other in range(in_lanes, len(later)):
        later[other] = min(later[other], line[other])
        if line[other] < bound:
            bound, nearest = line[other], other
    triangle.bounds[group], triangle.nearest[group] = bound, group + 1 + nearest
    least[group] = min(least[group], bound)


@lean
def between(triangle: Triangle, first: int, second: int) -> float:
    start = triangle.starts[np.uint64(min(first, second))]
    distance: float = triangle.cells[np.uint64(start + max(first, second))]
    return distance


@lean
def combined(
    rule: int, to_a: float, to_b: float, gap: float, size_a: float, size_b: float, size: float
) -> float:
    """How far a group of `size` is from the union of `a` and `b`, which were `gap` apart.

    Lance and Williams (1967), doi:10.1093/comjnl/9.4.373.
    """
    if rule == COMPLETE:
        return max(to_a, to_b)
    if rule == WARD:
        rise = (size_a + size) * (to_a - gap) + (size_b + size) * (to_b - gap)
        # Not even rounding may bring it nearer than both.
        return max(gap + rise / (size_a + size_b + size), min(to_a, to_b))
    share = 0.5 if rule in (WEIGHTED, MEDIAN) else size_b / (size_a + size_b)
    shortcut = share * (1 - share) * gap if rule >= CENTROID else 0.0
    return to_a + share * (to_b - to_a) - shortcut


@kernel
def _store(triangle: Triangle, start: int, block: Floats, least: Floats) -> None:
    for offset in range(len(block)):
        group, distances = start + offset, block[offset, offset + 1 :]
        line = triangle.cells[triangle.starts[group] + group + 1 :]
        for other in range(len(distances)):
            line[other] = distances[other] ** 2 if triangle.rule >= WARD else distances[other]
        survey(triangle, group, least)
