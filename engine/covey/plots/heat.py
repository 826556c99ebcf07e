"""A table of numbers as coloured cells, at whatever size there is room for."""

from functools import cache

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.palette import HIGH_COLOR, LOW_COLOR, blended
from covey.kernels import kernel
from covey.plots.scatter import packed

_MOST_CELLS = 1_000_000
"""Past this many cells in view, each dot averages an even sample of its own."""
_SHADES = 255


@cache
def shades(stops: tuple[str, ...]) -> Array:
    """Packed colours from low to high."""
    return np.array([packed(each) for each in blended(stops, _SHADES)], np.uint32)


def usual_stops(ground: str, diverging: bool = True) -> tuple[str, ...]:
    """Blue through `ground` to red, or `ground` to blue."""
    return (LOW_COLOR, ground, HIGH_COLOR) if diverging else (ground, LOW_COLOR)


def colored(values: Floats, low: float, high: float, colors: Array) -> Array:
    """Each value's shade. Missing values are left clear."""
    places = np.clip((values - low) * ((_SHADES - 1) / ((high - low) or 1)), 0, _SHADES - 1) + 0.5
    places[np.isnan(places)] = _SHADES
    image: Array = np.append(colors, np.uint32(0))[places.astype(np.uint8)]
    return image


def standardised(values: Floats) -> Floats:
    """Each column in standard deviations from its mean, as float32. Missing cells stay so."""
    present = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    centered = values - np.nansum(values, axis=0) / present
    spread = np.sqrt(np.nansum(centered**2, axis=0) / present)
    return np.ascontiguousarray(centered / np.where(spread > 0, spread, 1), np.float32)


def reduced(values: Floats, rows: Ints, columns: Ints, height: int, width: int) -> Floats:
    """Means over blocks of these rows and columns, in a grid no larger than `height` × `width`."""
    out = np.empty((min(len(rows), height), min(len(columns), width)), np.float32)
    if out.size:
        per_dot = max(_MOST_CELLS // out.size, 1)
        column_depth = min(len(columns) // out.shape[1] + 1, 16, per_dot)
        row_depth = per_dot // column_depth
        rows = _sampled(rows, out.shape[0] * row_depth)
        _block_means(values, rows, _sampled(columns, out.shape[1] * column_depth), out)
    return out


def _sampled(indices: Ints, most: int) -> Ints:
    if len(indices) > most:
        indices = indices[np.arange(most) * len(indices) // most]
    return np.require(indices, np.int64, ["C", "W"])


@kernel
def _block_means(values: Floats, rows: Ints, columns: Ints, out: Floats) -> None:
    height, width = out.shape
    edges = np.empty(width + 1, np.int64)
    for j in range(width + 1):
        edges[j] = j * len(columns) // width
    for i in range(height):
        first, last = i * len(rows) // height, (i + 1) * len(rows) // height
        for j in range(width):
            total, count = 0.0, 0
            for row in range(first, last):
                for column in range(edges[j], edges[j + 1]):
                    value = values[rows[row], columns[column]]
                    if value == value:
                        total, count = total + value, count + 1
            out[i, j] = total / count if count else np.nan
