"""Lloyd's k-means on sparse rows. Bounds would save little among thousands of columns."""

from collections.abc import Iterator

import numpy as np

from covey.centers.rows import Rows
from covey.centers.sparse_rows import SparseRows, add_products, with_spare_lines
from covey.centers.steps import Step
from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, kernel
from covey.kernels.simd import LANES
from covey.spaces.sparse_tiles import Lines

_WORK_PER_CHUNK = 1 << 22
_TILE = 64


def sparse_lloyd_steps(rows: Rows, start: Floats, monitor: Monitor) -> Iterator[Step]:
    """Keeps each cluster's sum, columns × clusters, and updates it from the rows that move."""
    assert isinstance(rows, SparseRows)
    k, lines = len(start), rows.lines
    sums, scales = with_spare_lines(start.T), np.ones(k)
    lengths = np.einsum("ij,ij->i", start, start)
    before, labels = np.full((2, rows.count), -1, np.int32)
    whole = float(rows.weights @ rows.squared_lengths)
    chunk = int(_WORK_PER_CHUNK / ((rows.cells / rows.count + 8) * (k + 4))) + 1
    while True:
        in_chunks(_assign, rows.count, lines, sums, scales, lengths, labels, chunk=chunk)
        if not np.bincount(labels, minlength=k).all():
            rows.fill_empty(labels, np.ascontiguousarray((sums[:-LANES] * scales).T))
        monitor.check()
        if before[0] < 0:
            sums[:] = 0
        moved, squares = _move_rows(lines, rows.weights, before, labels, sums)
        masses = np.bincount(labels, rows.weights, k)
        scales = 1 / (np.maximum(np.sqrt(squares), 1e-150) if rows.spherical else masses)
        lengths = np.ones(k) if rows.spherical else squares * scales**2
        objective = whole + float(masses @ lengths - 2 * scales @ squares)
        yield Step(labels, (sums[:-LANES] * scales).T, max(objective, 0.0), moved)


@kernel
def _assign(
    start: int, stop: int, lines: Lines, sums: Floats, scales: Floats, lengths: Floats, labels: Ints
) -> None:
    products = np.empty((_TILE, len(scales)))
    for first in range(start, stop, _TILE):
        products[:] = 0.0
        add_products(lines, first, sums, products[: stop - first])
        for row in range(min(_TILE, stop - first)):
            best, least = 0, np.inf
            for label in range(len(scales)):
                cost = lengths[label] - 2 * scales[label] * products[row, label]
                best, least = label if cost < least else best, min(cost, least)
            labels[first + row] = best


@kernel
def _move_rows(
    lines: Lines, weights: Floats, before: Ints, labels: Ints, sums: Floats
) -> tuple[int, Floats]:
    """Gives how many rows moved, and the squared length of each cluster's sum."""
    starts, indices, values = lines
    moved, squares = 0, np.zeros(sums.shape[1])
    for row in range(len(labels)):
        old, new, weight = before[row], np.uint32(labels[row]), weights[row]
        if old == labels[row]:
            continue
        moved, before[row] = moved + 1, labels[row]
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            sums[np.uint32(indices[entry]), new] += weight * values[entry]
            if old >= 0:
                sums[np.uint32(indices[entry]), np.uint32(old)] -= weight * values[entry]
    for column in range(len(sums)):
        for label in range(len(squares)):
            squares[label] += sums[column, label] ** 2
    return moved, squares
