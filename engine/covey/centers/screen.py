"""Squared distances from tiles of rows to centres, in float32, with a known margin of error."""

import math
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels import kernel
from covey.kernels.lean import inner, lean
from covey.kernels.simd import (
    AVX512,
    LANES,
    Lanes,
    add_product,
    below,
    choose,
    item,
    larger,
    load,
    plus,
    singles,
    smaller,
    store,
)
from covey.kernels.tiles import BLOCK, prefetch, turn_block

TILE = LANES
UNDERFLOW = 1e-35
GROUP = 5  # centres scored together: their sums fill ten of AVX2's sixteen registers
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
    padded = (k + GROUP - 1) // GROUP * GROUP
    factors = np.zeros((padded, columns + 1), np.float32)
    for label in range(k):
        length = 0.0
        for column in range(columns):
            value = (centers[label, column] - origin[column]) * scale
            factors[label, column] = -2 * value
            length += value * value
        factors[label, columns] = length
    tile, scores = _lines(columns), _lines(padded)
    return Screen(origin, scale, factors, tile, scores, np.zeros((4, TILE), np.float32))


@kernel
def _lines(count: int) -> Floats:
    """Zeros, with each line on one cache line."""
    memory = np.zeros((count + 1) * TILE, np.float32)
    first = -np.int64(memory.ctypes.data) % 64 // 4
    return memory[first : first + count * TILE].reshape(count, TILE)


@lean
def doubt_for(columns: int) -> float:
    """A squared distance is off by under this share of itself plus the row's squared length."""
    return 5 * (columns + 8) * _ROUNDING


@lean
def score_rows(points: Floats, rows: Ints, first: int, screen: Screen, k: int) -> None:
    """Score and summarise the tile of `rows` from `first`, which must be followed by another."""
    fill_tile(points, rows, first, screen.origin, screen.scale, screen.tile)
    _score_tile(screen.tile, screen.factors, screen.scores)
    store(screen.summary, 0, squares_of(screen.tile))
    rank(screen.scores, k, screen.summary)


@lean
def fill_tile(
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
    columns, first = len(tile), 0
    while AVX512 and first + 2 * GROUP <= len(factors):  # five sums would leave it half idle
        low, high = _lengths(factors, first), _lengths(factors, first + GROUP)
        for column in range(columns):
            values = load(tile, column * TILE)
            low = _add_column(low, values, factors, first, column)
            high = _add_column(high, values, factors, first + GROUP, column)
        _store_group(low, scores, first)
        _store_group(high, scores, first + GROUP)
        first += 2 * GROUP
    for group in range(first, len(factors), GROUP):
        sums = _lengths(factors, group)
        for column in range(columns):
            sums = _add_column(sums, load(tile, column * TILE), factors, group, column)
        _store_group(sums, scores, group)


@inner
def _lengths(factors: Floats, first: int) -> tuple[Lanes, ...]:
    zero, one = singles(0.0), singles(1.0)
    return _add_column((zero, zero, zero, zero, zero), one, factors, first, factors.shape[1] - 1)


@inner
def _add_column(
    sums: tuple[Lanes, ...], values: Lanes, factors: Floats, first: int, column: int
) -> tuple[Lanes, ...]:
    step = factors.shape[1]
    at = first * step + column
    return (
        add_product(sums[0], values, item(factors, at)),
        add_product(sums[1], values, item(factors, at + step)),
        add_product(sums[2], values, item(factors, at + 2 * step)),
        add_product(sums[3], values, item(factors, at + 3 * step)),
        add_product(sums[4], values, item(factors, at + 4 * step)),
    )


@inner
def _store_group(sums: tuple[Lanes, ...], scores: Floats, first: int) -> None:
    store(scores, first * TILE, sums[0])
    store(scores, (first + 1) * TILE, sums[1])
    store(scores, (first + 2) * TILE, sums[2])
    store(scores, (first + 3) * TILE, sums[3])
    store(scores, (first + 4) * TILE, sums[4])


@inner
def squares_of(tile: Floats) -> Lanes:
    even = odd = singles(0.0)
    for column in range(len(tile)):
        values = load(tile, column * TILE)
        even, odd = odd, add_product(even, values, values)  # two sums, to overlap in time
    return plus(even, odd)


@lean
def rank(scores: Floats, k: int, summary: Floats) -> None:
    """Fill in the best score, the second best, and the best's label."""
    winner = number = singles(0.0)
    best = second = singles(np.inf)
    for label in range(k):
        score = load(scores, label * TILE)
        second = smaller(larger(score, best), second)
        winner = choose(below(score, best), number, winner)
        best = smaller(score, best)
        number = plus(number, 1.0)
    store(summary, TILE, best)
    store(summary, 2 * TILE, second)
    store(summary, 3 * TILE, winner)
