"""Straight-line distances between wide rows, by matrix products.

|a - b|² = |a|² + |b|² - 2 a·b takes half the work of subtracting, but cancels for rows that are
close. Those pairs are measured directly, so every distance keeps about eleven digits.
"""

from collections.abc import Callable

import numpy as np

from covey.core.arrays import Floats
from covey.core.blas import serial_blas
from covey.kernels import in_chunks, kernel
from covey.spaces.space import Space

Fill = Callable[[slice, slice, Floats], None]

_FEWEST_COLUMNS = 24
_CLOSE = 1e-4
_MOST_WIDE_ROWS = 1000
_FEWEST_WIDE_COLUMNS = 4000


def quickest_fill(space: Space, fewest_columns: int = _FEWEST_COLUMNS) -> Fill:
    """Like `space.fill`, for slices and float64. Call it with BLAS kept to one thread."""
    geometry = space.minkowski()
    if not geometry or geometry.p != 2 or geometry.points.shape[1] < fewest_columns:
        return space.fill
    if is_wide(geometry.points):  # the space has its distances by heart
        return space.fill
    # About values that occur, so that whole numbers stay whole and their ties stay ties.
    some = geometry.points[:: max(len(space) // 100, 1)]
    points = geometry.points - np.sort(some, axis=0)[len(some) // 2].astype(np.float64)
    norms = np.einsum("ij,ij->i", points, points)

    def fill(rows: slice, others: slice, out: Floats) -> None:
        np.matmul(points[rows], points[others].T, out=out)
        _lengths_from_products(points[rows], points[others], norms[rows], norms[others], out)
        if (distances := geometry.to_distance(out)) is not out:
            out[:] = distances

    return fill


def is_wide(points: Floats) -> bool:
    """Whether all distances at once cost little more than a few of them."""
    return len(points) <= _MOST_WIDE_ROWS and points.shape[1] >= _FEWEST_WIDE_COLUMNS


def all_lengths(points: Floats) -> Floats:
    """The distance between every two rows."""

    def part(start: int, stop: int) -> Floats:
        some = points[:, start:stop] - points[:, start:stop].mean(axis=0, dtype=np.float64)
        return np.asarray(some @ some.T)

    with serial_blas():
        products = np.sum(in_chunks(part, points.shape[1], chunk=_FEWEST_WIDE_COLUMNS), axis=0)
    norms, exact = products.diagonal().copy(), np.ascontiguousarray(points, np.float64)
    _lengths_from_products(exact, exact, norms, norms, products)
    return np.asarray(products)


@kernel(reorder=True)
def _lengths_from_products(
    origins: Floats, targets: Floats, origin_norms: Floats, target_norms: Floats, out: Floats
) -> None:
    for row in range(len(out)):
        line, norm, close = out[row], origin_norms[row], 0
        for other in range(len(line)):
            both = norm + target_norms[other]
            square = both - 2 * line[other]
            close += square < _CLOSE * both
            line[other] = -1.0 if square < _CLOSE * both else np.sqrt(square)
        for other in range(len(line) if close else 0):
            if line[other] < 0:
                square = 0.0
                for column in range(origins.shape[1]):
                    square += (origins[row, column] - targets[other, column]) ** 2
                line[other] = np.sqrt(square)
