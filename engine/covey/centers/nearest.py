"""Each row's nearest centre: screened in float32, and settled in float64 where it is close."""

import math
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.centers.lanes import (
    LANES,
    if_less,
    load,
    multiply_add,
    prefetch,
    splat,
    store,
    turn_block,
)
from covey.kernels import in_chunks, kernel

TILE = 2 * LANES
_GROUP = 4  # centres scored together; with two registers of rows, eight running sums
_ROUNDING = 2.0**-24
_UNDERFLOW = 1e-35
_OVERFLOW = 1e30
_WORK_PER_CHUNK = 1 << 25


class Screen(NamedTuple):
    """Centres, shifted and scaled to suit float32, and room to score one tile of rows."""

    origin: Floats
    scale: float
    factors: Floats
    """Centres × columns, times -2, then their squared lengths."""
    tile: Floats
    scores: Floats
    summary: Floats
    """For each row of the tile: squared length, best score, second best, and the best's label."""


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


@kernel
def make_screen(points: Floats, start: int, stop: int, centers: Floats) -> Screen:
    k, columns = centers.shape
    origin = np.zeros(columns, points.dtype)
    for step in range(TILE):
        for column in range(columns):
            origin[column] += points[start + (stop - start) * step // TILE, column] / TILE
    reach = 1e-300
    for label in range(k):
        for column in range(columns):
            reach = max(reach, abs(centers[label, column] - origin[column]))
    scale = math.ldexp(1.0, -math.frexp(reach)[1])
    padded = (k + _GROUP - 1) // _GROUP * _GROUP
    factors = np.zeros((padded, columns + 1), np.float32)
    for label in range(k):
        length = 0.0
        for column in range(columns):
            value = (centers[label, column] - origin[column]) * scale
            factors[label, column] = -2 * value
            length += value * value
        factors[label, columns] = length
    tile, scores = np.zeros((columns, TILE), np.float32), np.zeros((padded, TILE), np.float32)
    return Screen(origin, scale, factors, tile, scores, np.zeros((4, TILE), np.float32))


@kernel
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
    origin, scale, factors, tile, scores, summary = screen
    k, columns = centers.shape
    # A squared distance in float32 is off by under this share of itself plus the row's square.
    doubt = 5 * (columns + 8) * _ROUNDING
    unscale, shrink, grow = 1 / scale, 1 / (1 + doubt), 1 / max(1 - doubt, 1e-9)
    for place in range(count, count + 2 * TILE):
        rows[place] = rows[count - 1]
    for first in range(0, count, TILE):
        _fill_tile(points, rows, first, origin, scale, tile)
        _score_tile(tile, factors, scores)
        _summarise(tile, scores, k, summary)
        for lane in range(TILE):
            length = np.float64(summary[0, lane])
            error = doubt * length + _UNDERFLOW
            upper = (length + summary[1, lane] + error) * grow
            lower = (length + summary[2, lane] - error) * shrink
            margin = (np.sqrt(lower) - np.sqrt(upper)) * unscale
            margins[np.uint64(first + lane)] = margin if length < _OVERFLOW else 0.0
            found[np.uint64(first + lane)] = np.int32(summary[3, lane])
        for lane in range(min(TILE, count - first)):
            if margins[first + lane] > 0:
                continue
            length = np.float64(summary[0, lane])
            error = doubt * length + _UNDERFLOW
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


@kernel(inline=True)
def _fill_tile(
    points: Floats, rows: Ints, first: int, origin: Floats, scale: float, tile: Floats
) -> None:
    columns = len(origin)
    if columns < LANES:
        for lane in range(TILE):
            row = np.uint64(rows[np.uint64(first + lane)])
            prefetch(points, rows[np.uint64(first + TILE + lane)], 0)
            for column in range(columns):
                tile[column, lane] = (points[row, column] - origin[column]) * scale
        return
    for lane in range(0, TILE, LANES):
        for column in range(0, columns, LANES):
            left = min(column, columns - LANES)  # the last block overlaps the one before
            for ahead in range(LANES):
                prefetch(points, rows[np.uint64(first + TILE + lane + ahead)], left)
            turn_block(points, rows, first + lane, left, origin, scale, tile, lane)


@kernel(inline=True)
def _score_tile(tile: Floats, factors: Floats, scores: Floats) -> None:
    """Squared distances, less the rows' own squared lengths."""
    columns = np.uint64(len(tile))
    for group in range(len(factors) // _GROUP):
        a, b = np.uint64(_GROUP * group), np.uint64(_GROUP * group + 1)
        c, d = np.uint64(_GROUP * group + 2), np.uint64(_GROUP * group + 3)
        low_a = high_a = splat(factors[a, columns])
        low_b = high_b = splat(factors[b, columns])
        low_c = high_c = splat(factors[c, columns])
        low_d = high_d = splat(factors[d, columns])
        for column in range(columns):
            low, high = load(tile, column, 0), load(tile, column, LANES)
            factor = splat(factors[a, column])
            low_a, high_a = multiply_add(low, factor, low_a), multiply_add(high, factor, high_a)
            factor = splat(factors[b, column])
            low_b, high_b = multiply_add(low, factor, low_b), multiply_add(high, factor, high_b)
            factor = splat(factors[c, column])
            low_c, high_c = multiply_add(low, factor, low_c), multiply_add(high, factor, high_c)
            factor = splat(factors[d, column])
            low_d, high_d = multiply_add(low, factor, low_d), multiply_add(high, factor, high_d)
        store(scores, a, 0, low_a)
        store(scores, b, 0, low_b)
        store(scores, c, 0, low_c)
        store(scores, d, 0, low_d)
        store(scores, a, LANES, high_a)
        store(scores, b, LANES, high_b)
        store(scores, c, LANES, high_c)
        store(scores, d, LANES, high_d)


@kernel(inline=True)
def _summarise(tile: Floats, scores: Floats, k: int, summary: Floats) -> None:
    low_length = high_length = splat(0.0)
    for column in range(len(tile)):
        low, high = load(tile, column, 0), load(tile, column, LANES)
        low_length = multiply_add(low, low, low_length)
        high_length = multiply_add(high, high, high_length)
    store(summary, 0, 0, low_length)
    store(summary, 0, LANES, high_length)
    for lane in range(0, TILE, LANES):
        best = second = splat(np.inf)
        winner = number = splat(0.0)
        for label in range(k):
            score = load(scores, label, lane)
            loser = if_less(best, score, score, best)
            second = if_less(loser, second, loser, second)
            winner = if_less(score, best, number, winner)
            best = if_less(score, best, score, best)
            number = multiply_add(number, splat(1.0), splat(1.0))
        store(summary, 1, lane, best)
        store(summary, 2, lane, second)
        store(summary, 3, lane, winner)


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
