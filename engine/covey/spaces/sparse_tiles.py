"""Blocks of distances between sparse rows.

Each distance is the two rows' own totals, corrected for the columns that they share. Totals and
corrections are added up in the same order, so equal rows are at distance exactly zero.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.kernels import kernel

SQUARES, MANHATTAN, HAMMING, JACCARD, CHEBYSHEV = range(5)


class Lines(NamedTuple):
    """A compressed sparse matrix, with sorted indices, as kernels take it."""

    starts: Ints
    indices: Ints
    values: Floats

    @staticmethod
    def of(matrix: Sparse) -> "Lines":
        return Lines(
            matrix.indptr.astype(np.int64, copy=False),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float64, copy=False),
        )


@kernel(inline=True)
def _shared(a: float, b: float, formula: int) -> float:
    """Half of what a column in both rows takes off the sum of their totals."""
    if formula == SQUARES:
        return a * b
    if formula == MANHATTAN:
        return min(abs(a), abs(b)) if (a > 0) == (b > 0) else 0.0
    return 1.0 if a == b else 0.5


@kernel(inline=True)
def _combine(both: float, shared: float, formula: int) -> float:
    apart = max(both - 2 * shared, 0.0)
    return apart / max(both - shared, 1.0) if formula == JACCARD else apart


@kernel
def row_totals(rows: Lines, formula: int) -> Floats:
    totals = np.zeros(len(rows.starts) - 1)
    for row in range(len(totals)):
        for at in range(rows.starts[row], rows.starts[row + 1]):
            totals[row] += _shared(rows.values[at], rows.values[at], formula)
    return totals


@kernel(inline=True)
def _first_from(indices: Ints, low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if indices[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def fill_range(
    rows: Lines, columns: Lines, totals: Floats, formula: int, origins: Ints, first: int,
    out: Floats,
) -> None:  # fmt: skip
    """From `origins` to the rows from `first` on, visiting only those that share a column."""
    width = out.shape[1]
    for place in range(len(origins)):
        origin, line = origins[place], out[place]
        for other in range(width):
            line[other] = 0.0
        for at in range(rows.starts[origin], rows.starts[origin + 1]):
            column, value = rows.indices[at], rows.values[at]
            low, high = columns.starts[column], columns.starts[column + 1]
            if width < len(totals):
                low = _first_from(columns.indices, low, high, first)
                high = _first_from(columns.indices, low, high, first + width)
            holders, values = columns.indices[low:high], columns.values[low:high]
            for holder in range(len(holders)):
                line[np.uint64(holders[holder] - first)] += _shared(value, values[holder], formula)
        own, theirs = totals[origin], totals[first : first + width]
        for other in range(width):
            line[other] = _combine(own + theirs[other], line[other], formula)


@kernel
def fill_pairs(
    rows: Lines, totals: Floats, formula: int, origins: Ints, others: Ints, out: Floats
) -> None:
    """From `origins` to `others`, by walking along each pair of rows."""
    for place in range(len(origins)):
        origin = origins[place]
        for other_place in range(len(others)):
            other = others[other_place]
            left, left_end = rows.starts[origin], rows.starts[origin + 1]
            right, right_end = rows.starts[other], rows.starts[other + 1]
            shared = widest = 0.0
            while left < left_end or right < right_end:
                left_column = rows.indices[left] if left < left_end else 1 << 31
                right_column = rows.indices[right] if right < right_end else 1 << 31
                a = rows.values[left] if left_column <= right_column else 0.0
                b = rows.values[right] if right_column <= left_column else 0.0
                if left_column == right_column:
                    shared += _shared(a, b, formula)
                widest = max(widest, abs(a - b))
                left += left_column <= right_column
                right += right_column <= left_column
            both = totals[origin] + totals[other]
            out[place, other_place] = (
                widest if formula == CHEBYSHEV else _combine(both, shared, formula)
            )
