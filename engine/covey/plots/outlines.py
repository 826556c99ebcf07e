"""Shapes laid over the map: mixtures' ellipses, covering balls and density contours."""

import numpy as np

from covey.core.arrays import Floats
from covey.plots.layouts import MapLayout
from covey.spaces.geometry import EARTH_RADIUS_KM
from covey.spaces.metrics import traits_of

_ANGLES = np.linspace(0, 2 * np.pi, 73)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_RADIUS_HOLDING_95_PERCENT = np.sqrt(-2 * np.log(0.05))
_GRID = 160
_LEVELS = (0.04, 0.12, 0.25, 0.45, 0.7, 0.9)


def ellipse(layout: MapLayout, center: Floats, covariance: Floats) -> Floats:
    """The outline on the map of the region that holds 95% of a Gaussian."""
    assert layout.place and layout.directions is not None
    lengths = np.linalg.norm(layout.directions, axis=1, keepdims=True)
    directions = layout.directions / np.where(lengths > 0, lengths, 1)
    spread = directions * covariance if covariance.ndim == 1 else directions @ covariance
    variances, axes = np.linalg.eigh(spread @ directions.T)
    kept = variances > 1e-12 * variances[-1]
    # The rim is found among the rows' own coordinates, so that a logarithmic column bends it.
    rim = _CIRCLE[:, kept] / np.sqrt(variances[kept]) @ axes[:, kept].T @ spread
    return layout.place(center + _RADIUS_HOLDING_95_PERCENT * rim)


def ball(layout: MapLayout, center: Floats, radius: float, metric: str) -> Floats | None:
    """The slice through a ball's centre in the map's plane; None if the metric gives no shape."""
    assert layout.place and layout.directions is not None
    traits = traits_of(metric)
    if traits.on_globe:
        return layout.place(_cap(center, radius))
    if not (traits.norm and traits.own_values) or len(center) < 2:
        return None
    rim = _CIRCLE @ np.linalg.qr(layout.directions.T)[0].T
    lengths = np.linalg.norm(rim, traits.norm, axis=1, keepdims=True)
    return layout.place(center + radius * rim / lengths)


def _cap(center: Floats, kilometres: float) -> Floats:
    angle = kilometres / EARTH_RADIUS_KM
    beside = np.linalg.svd(center[None])[2][1:] * np.linalg.norm(center)
    return np.asarray(np.cos(angle) * center + np.sin(angle) * _CIRCLE @ beside)


def density_contours(layout: MapLayout, bandwidth: float) -> Floats:
    """Segments × 2 ends × (x, y) along the level lines of the rows' density, seen on the map.

    A Gaussian kernel estimate, flattened, is the estimate of the flattened rows.
    """
    from scipy.ndimage import gaussian_filter

    assert layout.directions is not None
    widths = bandwidth * np.linalg.norm(layout.directions, axis=1)
    ranges = np.array(layout.ranges) + np.outer(widths, (-2, 2))
    cell = (ranges[:, 1] - ranges[:, 0]) / _GRID
    counts = np.histogram2d(layout.x, layout.y, _GRID, ranges.tolist())[0]
    density = gaussian_filter(counts, np.maximum(widths / cell, 1), mode="constant")
    segments = np.concatenate([level_lines(density, share * density.max()) for share in _LEVELS])
    return np.asarray(ranges[:, 0] + (segments + 0.5) * cell)


def level_lines(grid: Floats, level: float) -> Floats:
    """Marching squares: the segments, in grid coordinates, along which `grid` equals `level`."""
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    rows, columns = np.array(grid.shape) - 1
    values = np.stack([grid[i : i + rows, j : j + columns] for i, j in corners], axis=-1) - level
    i, j, side = np.nonzero((values[..., :-1] > 0) != (values[..., 1:] > 0))
    start, end = values[i, j, side], values[i, j, side + 1]
    along = (start / (start - end))[:, None] * (corners[side + 1] - corners[side])
    # A square is crossed on two sides or on four, so its crossings pair up in order.
    return np.asarray(np.column_stack([i, j]) + corners[side] + along).reshape(-1, 2, 2)
