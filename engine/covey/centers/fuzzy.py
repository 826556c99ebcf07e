"""Fuzzy c-means' two steps, in one pass over tiles of rows."""

from dataclasses import replace

import numpy as np

from covey.centers.restarts import Attempt
from covey.centers.rows import Rows, chunk_for
from covey.centers.steps import climb
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.kernels import in_chunks, kernel

_TILE = 256
_WORK_PER_CHUNK = 1 << 22
_TOUCHING = 1e-300


def fuzzy_fit(
    rows: Rows, centers: Floats, fuzziness: float, attempt: Attempt, max_iter: int, tol: float
) -> Clustering:
    """Iterate until Bezdek's J falls by under a share `tol`."""
    unwanted = np.empty((0, len(centers)))
    fit, centers = climb(
        lambda centers, labels: fuzzy_step(rows, centers, fuzziness, labels, unwanted),
        centers,
        rows.count,
        lambda centers, _: {"centers": centers},
        (lambda before, after: before - after <= tol * after) if tol else None,
        max_iter,
        attempt,
    )
    return replace(fit, centers=centers)


def fuzzy_step(
    rows: Rows, centers: Floats, fuzziness: float, labels: Ints, memberships: Floats
) -> tuple[float, Floats]:
    """J at these centres, and the next ones. Fills `labels`, and any rows of `memberships`."""
    work = rows.count * len(centers) * (2 * rows.columns + (8 if fuzziness == 2 else 80))
    arguments = (rows.points, rows.weights, centers, float(fuzziness), labels, memberships)
    chunk = chunk_for(rows.count, work / _WORK_PER_CHUNK, centers.size)
    parts = in_chunks(_gather, rows.count, *arguments, chunk=chunk)
    totals = np.sum([part[1] for part in parts], axis=0)
    shifts = totals[:, :-1] / np.maximum(totals[:, -1:], _TOUCHING)
    means = np.where(totals[:, -1:] > 0, rows.points[0] + shifts, centers)
    return sum(part[0] for part in parts), rows.centers_of(means)


@kernel(reorder=True)
def _gather(
    start: int,
    stop: int,
    points: Floats,
    weights: Floats,
    centers: Floats,
    fuzziness: float,
    labels: Ints,
    memberships: Floats,
) -> tuple[float, Floats]:
    """J, and for each cluster the weighted sum of offsets from the first row, then the weight."""
    k, columns = centers.shape
    totals, objective = np.zeros((k, columns + 1)), 0.0
    tile, squares, shares = np.empty((columns, _TILE)), np.empty((k, _TILE)), np.empty((k, _TILE))
    least, sums, pulls = np.empty(_TILE), np.empty(_TILE), np.empty(_TILE)
    for first in range(start, stop, _TILE):
        count = min(_TILE, stop - first)
        winners, amounts = labels[first : first + count], weights[first : first + count]
        for row in range(count):
            for column in range(columns):
                tile[column, row] = points[np.uint64(first + row), column] - points[0, column]
        for row in range(count):
            least[row], sums[row] = np.inf, 0.0
        for label in range(k):
            line = squares[label]
            for row in range(count):
                line[row] = _TOUCHING
            for column in range(columns):
                middle, values = centers[label, column] - points[0, column], tile[column]
                for row in range(count):
                    line[row] += (values[row] - middle) ** 2
            for row in range(count):
                square, best, winner = line[row], least[row], winners[row]
                winners[row] = np.int32(label) if square < best else winner
                least[row] = min(square, best)
        for label in range(k):  # as a ratio to the nearest, which cannot overflow
            line, share = squares[label], shares[label]
            for row in range(count):
                share[row] = least[row] / line[row]
            for row in range(0 if fuzziness == 2 else count):
                share[row] **= 1 / (fuzziness - 1)
            for row in range(count):
                sums[row] += share[row]
        for row in range(count):
            sums[row] = 1 / sums[row]
        for label in range(k):
            line, share, mass = squares[label], shares[label], 0.0
            for row in range(count if len(memberships) else 0):
                memberships[first + row, label] = share[row] * sums[row]
            if fuzziness == 2:
                for row in range(count):
                    pulls[row] = amounts[row] * (share[row] * sums[row]) ** 2
            else:
                for row in range(count):
                    pulls[row] = amounts[row] * (share[row] * sums[row]) ** fuzziness
            for row in range(count):
                mass += pulls[row]
                objective += pulls[row] * line[row]
            totals[label, columns] += mass
            for column in range(columns):
                values, total = tile[column], 0.0
                for row in range(count):
                    total += pulls[row] * values[row]
                totals[label, column] += total
    return objective, totals
