"""A table of numbers as coloured cells, at whatever size there is room for."""

import numpy as np

from covey.arrays import Array, Floats
from covey.drawing.palette import HIGH_COLOUR, LOW_COLOUR, rgb
from covey.kernels import kernel

_MOST_CELLS = 3_000_000
"""Past this many cells in view, each dot averages an even sample of its own."""
_SHADES = 255


def shades(ground: str, diverging: bool = True) -> Array:
    """Packed colours from low to high: blue through `ground` to red, or `ground` to blue."""
    stops = (LOW_COLOUR, ground, HIGH_COLOUR) if diverging else (ground, LOW_COLOUR)
    channels = np.array([rgb(stop) for stop in stops]).T
    places = np.linspace(0, len(stops) - 1, _SHADES)
    red, green, blue = (
        np.interp(places, range(len(stops)), each).round().astype(np.uint32) for each in channels
    )
    packed: Array = red << 16 | green << 8 | blue | np.uint32(0xFF000000)
    return packed


def coloured(values: Floats, low: float, high: float, colours: Array) -> Array:
    """Each value's shade. Missing values are left clear."""
    places = np.clip((values - low) * ((_SHADES - 1) / ((high - low) or 1)), 0, _SHADES - 1) + 0.5
    places[np.isnan(places)] = _SHADES
    image: Array = np.append(colours, np.uint32(0))[places.astype(np.uint8)]
    return image


def standardised(values: Floats) -> Floats:
    """Each column in standard deviations from its mean, as float32. Missing cells stay so."""
    present = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    centred = values - np.nansum(values, axis=0) / present
    spread = np.sqrt(np.nansum(centred**2, axis=0) / present)
    return np.ascontiguousarray(centred / np.where(spread > 0, spread, 1), np.float32)


def reduced(values: Floats, rows: range, columns: range, height: int, width: int) -> Floats:
    """Means over blocks of a part of `values` (float32), no larger than `height` × `width`."""
    out = np.empty((min(len(rows), height), min(len(columns), width)), np.float32)
    if out.size:
        column_step = max(len(columns) // (4 * out.shape[1]), 1)
        row_step = max(len(rows) * len(columns) // column_step // _MOST_CELLS, 1)
        window = (rows.start, len(rows), row_step, columns.start, len(columns), column_step)
        _block_means(values, window, out)
    return out


@kernel
def _block_means(values: Floats, window: tuple[int, int, int, int, int, int], out: Floats) -> None:
    top, rows, row_step, left, columns, column_step = window
    height, width = out.shape
    edges = np.empty(width + 1, np.int64)
    for j in range(width + 1):
        edges[j] = left + j * columns // width
    for i in range(height):
        first, last = top + i * rows // height, top + (i + 1) * rows // height
        for j in range(width):
            total, count, row = 0.0, 0, first
            while row < last:
                column = edges[j]
                while column < edges[j + 1]:
                    value = values[row, column]
                    if value == value:
                        total, count = total + value, count + 1
                    column += column_step
                row += row_step
            out[i, j] = total / count if count else np.nan
