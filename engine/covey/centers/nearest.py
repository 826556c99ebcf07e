"""Each row's nearest centre: screened in float32, and settled in float64 where it is close."""

import numpy as np

from covey.centers.screen import TILE, UNDERFLOW, Screen, doubt_for, make_screen, score_rows
from covey.core.arrays import Floats, Ints
from covey.kernels import in_chunks, kernel
from covey.kernels.lean import lean

_OVERFLOW = 1e30
_WORK_PER_CHUNK = 1 << 25


def nearest_center(points: Floats, centers: Floats) -> tuple[Ints, Floats]:
    """Each row's nearest centre, the first among equals, and its exact squared distance."""
    points = np.ascontiguousarray(points, np.float32 if points.dtype == np.float32 else np.float64)
    centers = np.array(centers, np.float64, order="C")
    if centers.shape[1:] != points.shape[1:] or not len(centers):
        raise ValueError("Rows and centres must have the same columns.")
    labels, squares = np.empty(len(points), np.int32), np.empty(len(points))
    chunk = max(256, _WORK_PER_CHUNK // ((points.shape[1] + 16) * (len(centers) + 16)))
    in_chunks(_nearest, len(points), points, centers, labels, squares, chunk=chunk)
    return labels, squares


@kernel(reorder=True, inline=True)
def squared_gap(points: Floats, row: int, centers: Floats, label: int) -> float:
    total = 0.0
    for column in range(points.shape[1]):
        total += (np.float64(points[row, column]) - centers[label, column]) ** 2
    return total


@lean
def assign(
    points: Floats,
    rows: Ints,
    count: int,
    centers: Floats,
    screen: Screen,
    found: Ints,
    margins: Floats,
) -> None:
    """For `rows[:count]`, the nearest centre, and at least how much farther the next one is.

    `rows`, `found` and `margins` need room for two tiles more.
    """
    scale, scores, summary = screen.scale, screen.scores, screen.summary
    k, doubt = len(centers), doubt_for(centers.shape[1])
    unscale, shrink, grow = 1 / scale, 1 / (1 + doubt), 1 / max(1 - doubt, 1e-9)
    for place in range(count, count + 2 * TILE):
        rows[place] = rows[count - 1]
    for first in range(0, count, TILE):
        score_rows(points, rows, first, screen, k)
        for lane in range(TILE):
            length = np.float64(summary[0, lane])
            error = doubt * length + UNDERFLOW
            upper = (length + summary[1, lane] + error) * grow
            lower = (length + summary[2, lane] - error) * shrink
            margin = (np.sqrt(lower) - np.sqrt(upper)) * unscale
            margins[np.uint64(first + lane)] = margin if length < _OVERFLOW else 0.0
            found[np.uint64(first + lane)] = np.int32(summary[3, lane])
        for lane in range(min(TILE, count - first)):
            if margins[first + lane] > 0:
                continue
            length = np.float64(summary[0, lane])
            error = doubt * length + UNDERFLOW
            upper = (length + summary[1, lane] + error) * grow
            best, second, winner = np.inf, np.inf, 0
            for label in range(k):
                lower = (length + scores[label, lane] - error) * shrink
                if lower > upper and length < _OVERFLOW:
                    second = min(second, lower * unscale * unscale)
                    continue
                square = squared_gap(points, rows[first + lane], centers, label)
                second = min(second, max(best, square))
                if square < best:
                    best, winner = square, label
            found[first + lane] = winner
            margins[first + lane] = np.sqrt(second) * (1 - 1e-12) - np.sqrt(best)


@kernel
def _nearest(
    start: int, stop: int, points: Floats, centers: Floats, labels: Ints, squares: Floats
) -> None:
    room = stop - start + 2 * TILE
    rows, found, margins = np.empty(room, np.int64), np.empty(room, np.int32), np.empty(room)
    for row in range(start, stop):
        rows[row - start] = row
    screen = make_screen(points, start, stop, centers)
    assign(points, rows, stop - start, centers, screen, found, margins)
    for row in range(start, stop):
        labels[row] = found[row - start]
        squares[row] = squared_gap(points, row, centers, labels[row])
