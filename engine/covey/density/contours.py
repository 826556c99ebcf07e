"""DENCLUE's density as seen on a map, for drawing its contours."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats

_CELLS = 160
_MARGIN = 3  # bandwidths, so that the outermost contour closes
_SHARES_INSIDE = (0.95, 0.8, 0.6, 0.4, 0.2)


class DensityGrid(NamedTuple):
    values: Floats
    """The density in the middle of each cell, indexed by x and then y."""
    left: float
    bottom: float
    width: float
    height: float
    levels: Floats
    """Rising densities, whose contours enclose from 95% down to 20% of the rows."""


def density_grid(x: Floats, y: Floats, bandwidths: tuple[float, float]) -> DensityGrid:
    """The Gaussian kernel density of points on a map, with a bandwidth along each axis."""
    from scipy.ndimage import gaussian_filter

    edges, spans, cells = [], [], []
    for values, bandwidth in zip((x, y), bandwidths, strict=True):
        edges.append(float(values.min()) - _MARGIN * bandwidth)
        spans.append(float(values.max()) + _MARGIN * bandwidth - edges[-1] or 1.0)
        cells.append(np.minimum((values - edges[-1]) / spans[-1] * _CELLS, _CELLS - 1).astype(int))
    flat = cells[0] * _CELLS + cells[1]
    counts = np.bincount(flat, minlength=_CELLS**2).reshape(_CELLS, _CELLS).astype(np.float64)
    widths = np.divide(bandwidths, spans) * _CELLS
    density = gaussian_filter(counts, widths, mode="constant") * 2 * np.pi * widths.prod()
    levels = np.unique(np.quantile(density.take(flat), 1 - np.array(_SHARES_INSIDE)))
    return DensityGrid(density, edges[0], edges[1], spans[0], spans[1], levels)
