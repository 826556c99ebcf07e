"""Blocks of distances between dense rows, with vector instructions running across rows."""

import numpy as np

from covey.core.arrays import Floats
from covey.kernels import kernel
from covey.spaces.geometry import EARTH_RADIUS_KM
from covey.spaces.space import RowChoice

EUCLIDEAN, HALF_SQUARED, ARC, MANHATTAN, CHEBYSHEV, HAMMING, JACCARD = range(7)

_WIDTH = 512  # running totals for this many rows stay in the fastest cache
_BLOCK_CELLS = 1 << 15  # and the cells that every origin is measured against, in the next


def columns_for(columns: Floats, others: RowChoice) -> tuple[Floats, int]:
    """A columns × rows array in which `others` lie side by side, and where they start."""
    if isinstance(others, slice):
        return columns, others.indices(columns.shape[1])[0]
    return columns.take(others, axis=1), 0


@kernel
def fill_tile(origins: Floats, columns: Floats, start: int, formula: int, out: Floats) -> None:
    """Distances from each of `origins` to the rows of `columns` from `start` on."""
    totals, present = np.empty(_WIDTH), np.empty(_WIDTH)
    step = min(max(_BLOCK_CELLS // max(len(columns), 1) // 64 * 64, 64), _WIDTH)
    for left in range(0, out.shape[1], step):
        width = min(step, out.shape[1] - left)
        for row in range(len(origins)):
            for other in range(width):
                totals[other] = 0.0
            if formula <= ARC:
                _add_squares(origins[row], columns, start + left, totals[:width])
            else:
                _add_gaps(origins[row], columns, start + left, formula, totals[:width], present)
            _finish(totals, present, formula, len(columns), out[row, left : left + width])


@kernel(inline=True)
def _add_squares(origin: Floats, columns: Floats, first: int, totals: Floats) -> None:
    last = first + len(totals)
    in_fours = len(origin) // 4 * 4
    for column in range(0, in_fours, 4):
        a, b, c, d = origin[column], origin[column + 1], origin[column + 2], origin[column + 3]
        line_a, line_b = columns[column, first:last], columns[column + 1, first:last]
        line_c, line_d = columns[column + 2, first:last], columns[column + 3, first:last]
        for other in range(len(totals)):
            totals[other] += ((line_a[other] - a) ** 2 + (line_b[other] - b) ** 2) + (
                (line_c[other] - c) ** 2 + (line_d[other] - d) ** 2
            )
    for column in range(in_fours, len(origin)):
        value, line = origin[column], columns[column, first:last]
        for other in range(len(totals)):
            totals[other] += (line[other] - value) ** 2


@kernel(inline=True)
def _add_gaps(
    origin: Floats, columns: Floats, first: int, formula: int, totals: Floats, present: Floats
) -> None:
    for other in range(len(totals)):
        present[other] = 0.0
    for column in range(len(origin)):
        value, line = origin[column], columns[column, first : first + len(totals)]
        if formula == MANHATTAN:
            for other in range(len(totals)):
                totals[other] += abs(line[other] - value)
        elif formula == CHEBYSHEV:
            for other in range(len(totals)):
                totals[other] = max(totals[other], abs(line[other] - value))
        else:
            for other in range(len(totals)):
                totals[other] += line[other] != value
                present[other] += (line[other] != 0) | (value != 0)


@kernel(inline=True)
def _finish(totals: Floats, present: Floats, formula: int, columns: int, out: Floats) -> None:
    if formula == EUCLIDEAN:
        for other in range(len(out)):
            out[other] = np.sqrt(totals[other])
    elif formula == ARC:
        across = 2 * EARTH_RADIUS_KM
        for other in range(len(out)):
            out[other] = across * np.arcsin(min(np.sqrt(totals[other]) / across, 1.0))
    elif formula == JACCARD:
        for other in range(len(out)):
            out[other] = totals[other] / max(present[other], 1.0)
    elif formula == HAMMING:
        for other in range(len(out)):
            out[other] = totals[other] / columns
    else:
        factor = 0.5 if formula == HALF_SQUARED else 1.0
        for other in range(len(out)):
            out[other] = totals[other] * factor
