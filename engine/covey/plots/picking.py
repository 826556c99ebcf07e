"""Which rows are under the pointer, or inside a lasso."""

import numpy as np

from covey.core.arrays import Array, Floats, Ints, Mask
from covey.kernels import kernel
from covey.plots.frame import Frame
from covey.plots.raster import Mapping

_LASSO_DENSITY = 2


def nearest_point(
    x: Floats, y: Floats, frame: Frame, across: float, down: float, reach: float = 9.0
) -> int | None:
    """The point drawn nearest to a pixel, if one is within `reach` pixels."""
    center = (float(frame.x_at(across)), float(frame.y_at(down)), *frame.mapping[2:])
    row = _nearest(x, y, center, reach * reach)
    return None if row < 0 else row


def in_view(x: Floats, y: Floats, frame: Frame) -> Ints:
    (left, right), (low, high) = (
        sorted((frame.x_left, frame.x_right)),
        sorted((frame.y_top, frame.y_bottom)),
    )
    return np.flatnonzero((x >= left) & (x <= right) & (y >= low) & (y <= high))


def lassoed(x: Floats, y: Floats, frame: Frame, outline: Floats) -> Ints:
    """The points in view inside an outline, which is given in pixels."""
    from PIL import Image, ImageDraw

    if len(outline) < 3:
        return np.zeros(0, np.int64)
    raster = frame.raster(_LASSO_DENSITY)
    stencil = Image.new("L", (int(raster.width), int(raster.height)))
    corners = (outline - (frame.left, frame.top)) * _LASSO_DENSITY
    ImageDraw.Draw(stencil).polygon(corners.ravel().tolist(), fill=1)
    inside = np.empty(len(x), np.bool_)
    _look_up(x, y, raster.mapping, np.array(stencil, np.uint8), inside)
    return np.flatnonzero(inside)


@kernel
def _look_up(x: Floats, y: Floats, mapping: Mapping, stencil: Array, inside: Mask) -> None:
    left, top, x_scale, y_scale = mapping
    height, width = stencil.shape
    for row in range(len(x)):
        across, down = (x[row] - left) * x_scale, (y[row] - top) * y_scale
        seen = 0 <= across < width and 0 <= down < height
        inside[row] = seen and stencil[int(down), int(across)] > 0


@kernel
def _nearest(x: Floats, y: Floats, center: tuple[float, float, float, float], least: float) -> int:
    best = -1
    for row in range(len(x)):
        gap = ((x[row] - center[0]) * center[2]) ** 2 + ((y[row] - center[1]) * center[3]) ** 2
        if gap <= least:
            best, least = row, gap
    return best
