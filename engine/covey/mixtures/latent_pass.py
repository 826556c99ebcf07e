"""One expectation step of a latent class model, in a single pass over tiles of rows.

A row's missing numbers are integrated out, as in Ghahramani and Jordan (1994), "Supervised
learning from incomplete data via an EM approach".
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels import kernel
from covey.kernels.lean import lean
from covey.kernels.simd import LANES, item, load, plus, store, times
from covey.mixtures.em import normalise
from covey.mixtures.gaussian_passes import LOG_TAU, TILE, Gaussians, add_tile, room_for, score_tile


class Cases(NamedTuple):
    numbers: Floats
    patterns: Ints
    """Rows × bundles of answers: each row's line in the table of log-probabilities."""
    weights: Floats


class _Gaps(NamedTuple):
    """Scratch arrays for a row with missing numbers."""

    missing: Ints
    offsets: Floats
    spread: Floats
    """The covariance of the missing numbers, given the others."""


@kernel
def expect(
    start: int,
    stop: int,
    cases: Cases,
    table: Floats,
    model: Gaussians,
    precisions: Floats,
    labels: Ints,
    memberships: Floats,
) -> tuple[float, Floats, Floats]:
    """The log-likelihood, the expected counts in the shape of `table`, and the numbers' moments.

    `table` has a line for each pattern of answers, padded to whole lanes of classes.
    """
    numbers, patterns, weights = cases
    k, lines, columns = model.whiteners.shape
    counts, moments = np.zeros_like(table), np.zeros((k, lines + 2, columns))
    tile, scores, room = np.zeros((columns, TILE)), np.zeros((k, TILE)), room_for(columns)
    by_row, whole = np.zeros((TILE, table.shape[1])), np.empty(TILE)
    gaps = _Gaps(np.empty(columns, np.int64), np.empty(columns), np.empty((lines, columns)))
    gapped, likelihood = np.empty(TILE, np.int64), 0.0
    for first in range(start, stop, TILE):
        count, holes = min(TILE, stop - first), 0
        for row in range(count if columns else 0):
            complete = True
            for column in range(columns):
                value = numbers[np.uint64(first + row), column]
                complete &= value == value
                tile[column, row] = value if value == value else model.means[0, column]
            whole[row], gapped[holes] = weights[first + row] if complete else 0.0, row
            holes += not complete
        for label in range(k):
            if columns:
                score_tile(tile, count, model, label, room.offsets, scores)
            else:
                scores[label] = model.log_heights[label]
            for row in gapped[:holes]:
                cells = numbers[first + row]
                scores[label, row] = _fill(cells, model, precisions, label, gaps)[0]
        _add_patterns(patterns[first : first + count], table, by_row, scores)
        likelihood += normalise(scores, first, count, weights, labels)
        _count_patterns(patterns[first : first + count], weights[first:], scores, by_row, counts)
        for row in range(count if len(memberships) else 0):
            for label in range(k):
                memberships[first + row, label] = scores[label, row]
        for label in range(k if columns else 0):
            add_tile(tile, scores[label, :count], whole, model.means[label], room, moments[label])
            for row in gapped[:holes]:
                absent = _fill(numbers[first + row], model, precisions, label, gaps)[1]
                _add_filled(gaps, absent, scores[label, row] * weights[first + row], moments[label])
    return likelihood, counts, moments


@lean
def _add_patterns(patterns: Ints, table: Floats, by_row: Floats, scores: Floats) -> None:
    (count, bundles), width = patterns.shape, table.shape[1]
    for block in range(0, width, LANES):
        for row in range(count):
            sums = load(table, item(patterns, row * bundles) * width + block)
            for bundle in range(1, bundles):
                line = item(patterns, row * bundles + bundle)
                sums = plus(sums, load(table, line * width + block))
            store(by_row, row * width + block, sums)
    for label in range(len(scores)):
        for row in range(count):
            scores[label, row] += by_row[row, label]


@lean
def _count_patterns(
    patterns: Ints, weights: Floats, scores: Floats, by_row: Floats, counts: Floats
) -> None:
    (count, bundles), width = patterns.shape, counts.shape[1]
    for label in range(len(scores)):
        for row in range(count):
            by_row[row, label] = scores[label, row]
    for block in range(0, width, LANES):
        for row in range(count):
            shares = times(load(by_row, row * width + block), weights[row])
            for bundle in range(bundles):
                at = item(patterns, row * bundles + bundle) * width + block
                store(counts, at, plus(load(counts, at), shares))


@kernel(reorder=True)
def _fill(
    cells: Floats, model: Gaussians, precisions: Floats, label: int, gaps: _Gaps
) -> tuple[float, int]:
    """Put the row's expected offsets from the class's mean, and their spread, in `gaps`.

    Gives the log-density of the numbers that are there, and how many are not.
    """
    missing, offsets, spread = gaps
    precision, absent = precisions[label], 0
    for column in range(len(cells)):
        known = cells[column] == cells[column]
        offsets[column] = cells[column] - model.means[label, column] if known else 0.0
        missing[absent] = column
        absent += not known
    density = model.log_heights[label] + absent * LOG_TAU / 2
    if len(precision) == 1:
        for column in range(len(cells)):
            density -= offsets[column] ** 2 * precision[0, column] / 2
        for place in range(absent):
            spread[0, place] = 1 / precision[0, missing[place]]
            density += np.log(spread[0, place]) / 2
        return density, absent
    for one in range(absent):
        for other in range(absent):
            spread[one, other] = precision[missing[one], missing[other]]
    density -= _invert(spread, absent) / 2
    pulls = np.zeros(len(cells))
    for one in range(len(cells)):
        for other in range(len(cells)):
            pulls[one] += precision[one, other] * offsets[other]
        density -= pulls[one] * offsets[one] / 2
    for one in range(absent):
        for other in range(absent):
            offsets[missing[one]] -= spread[one, other] * pulls[missing[other]]
        density -= pulls[missing[one]] * offsets[missing[one]] / 2
    return density, absent


@lean
def _invert(square: Floats, size: int) -> float:
    """Gauss-Jordan in place, on a positive definite corner. Gives its log-determinant."""
    log_determinant = 0.0
    for pivot in range(size):
        value = max(square[pivot, pivot], 1e-300)
        log_determinant += np.log(value)
        square[pivot, pivot] = 1.0
        for column in range(size):
            square[pivot, column] /= value
        for line in range(size):
            if line != pivot:
                factor, square[line, pivot] = square[line, pivot], 0.0
                for column in range(size):
                    square[line, column] -= factor * square[pivot, column]
    return log_determinant


@lean
def _add_filled(gaps: _Gaps, absent: int, amount: float, moments: Floats) -> None:
    missing, offsets, spread = gaps
    lines = len(moments) - 2
    moments[lines + 1, 0] += amount
    for column in range(len(offsets)):
        moments[lines, column] += amount * offsets[column]
        moments[min(column, lines - 1), column] += amount * offsets[column] ** 2
        for earlier in range(column if lines > 1 else 0):
            moments[column, earlier] += amount * offsets[column] * offsets[earlier]
    for one in range(absent):
        if lines == 1:
            moments[0, missing[one]] += amount * spread[0, one]
        for other in range(one + 1 if lines > 1 else 0):
            moments[missing[one], missing[other]] += amount * spread[one, other]
