"""A first pass over wide rows, held as 16-bit integers and already turned into tiles.

Where distance bounds spare few rows, a sweep is all multiplying. This pass does that twice as fast,
confirms the labels that it can prove in spite of its rounding, and leaves the rest to the exact
one.
"""

from typing import NamedTuple

import numpy as np

from covey.centers.screen import GROUP, TILE, doubt_for, fill_tile, make_screen, rank, squares_of
from covey.core.arrays import Array, Floats, Ints
from covey.kernels import kernel, stopped
from covey.kernels.lean import inner, lean
from covey.kernels.pairs import add_pairs, as_singles, no_sums, pairs_at, store_pairs
from covey.kernels.simd import (
    AVX512,
    Lanes,
    add_product,
    aligned,
    item,
    load,
    singles,
    store,
    times,
)

_LENGTH = 32767  # of every packed row and centre, so that no sum of products overflows
_SMALLEST = 1e-20
_WORTH_A_TILE = 9


class Packed(NamedTuple):
    """The whole tiles among some rows, less `origin` and times `scale`."""

    origin: Floats
    scale: float
    cells: Array
    """Tiles × pairs of columns × the lanes' pairs."""
    lengths: Floats
    """Tiles × lanes."""


def packed(points: Floats, start: int, stop: int, centers: Floats) -> Packed:
    tiles, pairs = (stop - start) // TILE, (points.shape[1] + 1) // 2
    cells = aligned(tiles, pairs, TILE // 2).view(np.int16)
    lengths = np.empty((tiles, TILE), np.float32)
    return Packed(*_pack(points, start, stop, centers, cells, lengths), cells, lengths)


@kernel
def _pack(
    points: Floats, start: int, stop: int, centers: Floats, cells: Array, lengths: Floats
) -> tuple[Floats, float]:
    screen = make_screen(points, start, stop, centers)
    tile, factors, pairs = screen.tile, np.empty(TILE, np.float32), cells.shape[1]
    rows = np.minimum(np.arange(start, stop + TILE), stop - 1)
    for index in range(len(cells)):
        fill_tile(points, rows, index * TILE, screen.origin, screen.scale, tile)
        store(factors, 0, squares_of(tile))
        for lane in range(TILE):
            lengths[index, lane] = np.sqrt(factors[lane])
            usable = _SMALLEST < factors[lane] < 1 / _SMALLEST
            factors[lane] = _LENGTH / lengths[index, lane] if usable else 0.0
            lengths[index, lane] *= 1.0 if usable else np.nan  # which confirms nothing
        scale = load(factors, 0)
        for pair in range(pairs):
            first = times(load(tile, 2 * pair * TILE), scale)
            second = singles(0.0)
            if 2 * pair + 1 < len(tile):
                second = times(load(tile, (2 * pair + 1) * TILE), scale)
            store_pairs(cells, (index * pairs + pair) * 2 * TILE, first, second)
    return screen.origin.astype(np.float64), screen.scale


@kernel
def confirm(
    start: int,
    origin: Floats,
    scale: float,
    cells: Array,
    lengths: Floats,
    labels: Ints,
    expiry: Floats,
    drift: Floats,
    centers: Floats,
    flag: Array,
) -> None:
    """Put off the `expiry` of each row whose own centre is surely still the nearest."""
    k, columns = centers.shape
    factors, squares, reach = _packed_centers(centers, origin, scale)
    scores, summary = np.empty((len(factors), TILE), np.float32), np.empty((4, TILE), np.float32)
    # Each side of a product is off by under one step in each column.
    slack, doubt = 4.1 * np.sqrt(columns) / _LENGTH * reach, doubt_for(columns)
    for index in range(len(cells)):
        first, due = start + index * TILE, 0
        for row in range(first, first + TILE):
            due += expiry[row] <= drift[np.uint32(labels[row])]
        if due < _WORTH_A_TILE or stopped(flag):
            continue
        units = times(load(lengths, index * TILE), -2 * reach / _LENGTH**2)
        _score(cells, index, factors, squares, units, scores)
        rank(scores, k, summary)
        for lane in range(TILE):
            length, label = np.float64(lengths[index, lane]), labels[first + lane]
            error = slack * length + doubt * (length + reach) ** 2
            upper = length * length + summary[1, lane] + error
            lower = length * length + summary[2, lane] - error
            margin = (np.sqrt(lower) - np.sqrt(upper)) / scale
            if margin > 0 and summary[3, lane] == label:
                expiry[first + lane] = (drift[np.uint32(label)] + margin) * (1 - 1e-12)


@kernel(reorder=True)
def _packed_centers(centers: Floats, origin: Floats, scale: float) -> tuple[Ints, Floats, float]:
    """As pairs; their squared lengths; and the greatest length, which `_LENGTH` stands for."""
    k, columns = centers.shape
    padded = (k + GROUP - 1) // GROUP * GROUP
    shorts, squares = np.zeros((padded, (columns + 1) // 2 * 2), np.int16), np.zeros(padded)
    for label in range(k):
        square = 0.0
        for column in range(columns):
            square += ((centers[label, column] - origin[column]) * scale) ** 2
        squares[label] = square
    reach = max(np.sqrt(squares.max()), _SMALLEST)
    factor = scale * _LENGTH / reach
    for label in range(k):
        for column in range(columns):
            shorts[label, column] = np.int32((centers[label, column] - origin[column]) * factor)
    return shorts.view(np.int32), squares.astype(np.float32), reach


@lean
def _score(
    cells: Array, index: int, factors: Ints, squares: Floats, units: Lanes, scores: Floats
) -> None:
    """Squared distances, less the rows' own squared lengths."""
    pairs, first, zero = factors.shape[1], 0, no_sums()
    while AVX512 and first + 2 * GROUP <= len(factors):
        low = high = (zero, zero, zero, zero, zero)
        for pair in range(pairs):
            values = pairs_at(cells, (index * pairs + pair) * 2 * TILE)
            low = _add_pair(low, values, factors, first, pair)
            high = _add_pair(high, values, factors, first + GROUP, pair)
        _store_group(low, squares, units, scores, first)
        _store_group(high, squares, units, scores, first + GROUP)
        first += 2 * GROUP
    for group in range(first, len(factors), GROUP):
        sums = (zero, zero, zero, zero, zero)
        for pair in range(pairs):
            values = pairs_at(cells, (index * pairs + pair) * 2 * TILE)
            sums = _add_pair(sums, values, factors, group, pair)
        _store_group(sums, squares, units, scores, group)


@inner
def _add_pair(
    sums: tuple[Lanes, ...], values: Lanes, factors: Ints, first: int, pair: int
) -> tuple[Lanes, ...]:
    step = factors.shape[1]
    at = first * step + pair
    return (
        add_pairs(sums[0], values, item(factors, at)),
        add_pairs(sums[1], values, item(factors, at + step)),
        add_pairs(sums[2], values, item(factors, at + 2 * step)),
        add_pairs(sums[3], values, item(factors, at + 3 * step)),
        add_pairs(sums[4], values, item(factors, at + 4 * step)),
    )


@inner
def _store_group(
    sums: tuple[Lanes, ...], squares: Floats, units: Lanes, scores: Floats, first: int
) -> None:
    for place in range(GROUP):
        score = add_product(item(squares, first + place), as_singles(sums[place]), units)
        store(scores, (first + place) * TILE, score)
