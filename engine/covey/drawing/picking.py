"""Which rows are under the pointer, or inside a lasso."""

import numpy as np

from covey.arrays import Floats, Ints
from covey.drawing.frame import Frame
from covey.kernels import kernel

_LASSO_DENSITY = 2


def nearest_point(
    x: Floats, y: Floats, frame: Frame, across: float, down: float, reach: float = 9.0
) -> int | None:
    """The point drawn nearest to a pixel, if one is within `reach` pixels."""
    centre = (float(frame.x_at(across)), float(frame.y_at(down)), *frame.mapping[2:])
    row = _nearest(x, y, centre, reach * reach)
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
    stencil = Image.new("1", (int(raster.width), int(raster.height)))
    corners = (outline - (frame.left, frame.top)) * _LASSO_DENSITY
    ImageDraw.Draw(stencil).polygon(corners.ravel().tolist(), fill=1)
    across, down = raster.across(x), raster.down(y)
    rows = np.flatnonzero(
        (across >= 0) & (across < raster.width) & (down >= 0) & (down < raster.height)
    )
    inside: Ints = rows[np.asarray(stencil)[down[rows].astype(int), across[rows].astype(int)]]
    return inside


@kernel
def _nearest(x: Floats, y: Floats, centre: tuple[float, float, float, float], least: float) -> int:
    best = -1
    for row in range(len(x)):
        gap = ((x[row] - centre[0]) * centre[2]) ** 2 + ((y[row] - centre[1]) * centre[3]) ** 2
        if gap <= least:
            best, least = row, gap
    return best
