"""Squared distances from tiles of rows to centres, in float32, with a known margin of error."""

import math
from typing import NamedTuple

import numpy as np

from covey.centers.simd import (
    BLOCK,
    LANES,
    if_less,
    load,
    multiply_add,
    prefetch,
    splat,
    store,
    turn_block,
)
from covey.core.arrays import Floats, Ints
from covey.kernels import kernel
from covey.kernels.lean import lean

TILE = LANES
UNDERFLOW = 1e-35
_GROUP = 5  # centres scored together: their sums fill ten of AVX2's sixteen registers
_ROUNDING = 2.0**-24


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


@lean
def doubt_for(columns: int) -> float:
    """A squared distance is off by under this share of itself plus the row's squared length."""
    return 5 * (columns + 8) * _ROUNDING


@lean
def score_rows(points: Floats, rows: Ints, first: int, screen: Screen, k: int) -> None:
    """Score and summarise the tile of `rows` from `first`, which must be followed by another."""
    _fill_tile(points, rows, first, screen.origin, screen.scale, screen.tile)
    _score_tile(screen.tile, screen.factors, screen.scores)
    _summarise(screen.tile, screen.scores, k, screen.summary)


@lean
def _fill_tile(
    points: Floats, rows: Ints, first: int, origin: Floats, scale: float, tile: Floats
) -> None:
    columns = len(origin)
    if columns < BLOCK:
        for lane in range(TILE):
            row = np.uint64(rows[np.uint64(first + lane)])
            prefetch(points, rows[np.uint64(first + TILE + lane)], 0)
            for column in range(columns):
                tile[column, lane] = (points[row, column] - origin[column]) * scale
        return
    for lane in range(0, TILE, BLOCK):
        for column in range(0, columns, BLOCK):
            left = min(column, columns - BLOCK)  # the last block overlaps the one before
            for ahead in range(BLOCK):
                prefetch(points, rows[np.uint64(first + TILE + lane + ahead)], left)
            turn_block(points, rows, first + lane, left, origin, scale, tile, lane)


@lean
def _score_tile(tile: Floats, factors: Floats, scores: Floats) -> None:
    """Squared distances, less the rows' own squared lengths."""
    columns = np.uint64(len(tile))
    for group in range(len(factors) // _GROUP):
        first = _GROUP * group
        a, b, c = factors[first], factors[first + 1], factors[first + 2]
        d, e = factors[first + 3], factors[first + 4]
        sum_a, sum_b, sum_c = splat(a[columns]), splat(b[columns]), splat(c[columns])
        sum_d, sum_e = splat(d[columns]), splat(e[columns])
        for column in range(columns):
            values = load(tile, column, 0)
            sum_a = multiply_add(values, splat(a[column]), sum_a)
            sum_b = multiply_add(values, splat(b[column]), sum_b)
            sum_c = multiply_add(values, splat(c[column]), sum_c)
            sum_d = multiply_add(values, splat(d[column]), sum_d)
            sum_e = multiply_add(values, splat(e[column]), sum_e)
        store(scores, first, 0, sum_a)
        store(scores, first + 1, 0, sum_b)
        store(scores, first + 2, 0, sum_c)
        store(scores, first + 3, 0, sum_d)
        store(scores, first + 4, 0, sum_e)


@lean
def _summarise(tile: Floats, scores: Floats, k: int, summary: Floats) -> None:
    even = odd = winner = number = splat(0.0)
    for column in range(len(tile)):
        values = load(tile, column, 0)
        even, odd = odd, multiply_add(values, values, even)  # two sums, to overlap in time
    best = second = splat(np.inf)
    for label in range(k):
        score = load(scores, label, 0)
        loser = if_less(best, score, score, best)
        second = if_less(loser, second, loser, second)
        winner = if_less(score, best, number, winner)
        best = if_less(score, best, score, best)
        number = multiply_add(number, splat(1.0), splat(1.0))
    store(summary, 0, 0, multiply_add(even, splat(1.0), odd))
    store(summary, 1, 0, best)
    store(summary, 2, 0, second)
    store(summary, 3, 0, winner)
