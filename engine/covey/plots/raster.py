"""Kernels that paint into an image of premultiplied 0xAARRGGBB dots."""

from typing import Any

import numpy as np

from covey.core.arrays import Array, Floats, Ints, Mask
from covey.kernels import kernel

Mapping = tuple[float, float, float, float]
SUBPIXELS = 4


@kernel(inline=True)
def _over(under: Any, color: Any, cover: int) -> Any:
    """`color` laid on `under`, `cover` / 256 of the way; all four channels in one product."""
    below = (under | under << 24) & 0x00FF00FF00FF00FF
    above = (color | color << 24) & 0x00FF00FF00FF00FF
    mixed = ((below * (256 - cover) + above * cover) >> 8) & 0x00FF00FF00FF00FF
    return (mixed | mixed >> 24) & 0xFFFFFFFF


@kernel
def count_inside(x: Floats, y: Floats, mapping: Mapping, width: int, height: int) -> int:
    left, top, x_scale, y_scale = mapping
    count = 0
    for row in range(len(x)):
        across, down = (x[row] - left) * x_scale, (y[row] - top) * y_scale
        count += (across >= 0) & (across < width) & (down >= 0) & (down < height)
    return count


@kernel
def stamp_points(
    x: Floats,
    y: Floats,
    labels: Ints,
    hollow: Mask,
    selected: Mask,
    colors: Array,
    sprites: Array,
    mapping: Mapping,
    steps: tuple[int, int],
    image: Array,
) -> None:
    """Sprites are a disc, a ring and a cross, at each subpixel offset. Either mask may be empty.

    Noise and unselected rows go underneath, so that they never hide the rest. `steps` says
    how many rows to move on by, underneath and on top.
    """
    left, top, x_scale, y_scale = mapping
    height, width = image.shape
    size, selecting, hollowing = sprites.shape[3], len(selected) > 0, len(hollow) > 0
    for upper in range(2):
        for row in range(0, len(x), steps[upper]):
            label = labels[row]
            if (selected[row] if selecting else label >= 0) != upper:
                continue
            across, down = (x[row] - left) * x_scale, (y[row] - top) * y_scale
            if not (0 <= across < width and 0 <= down < height):
                continue
            color = np.int64(colors[label + 2])
            fading = 40 if selecting and not upper else 256
            shape = 2 if label == -1 else (1 if hollowing and hollow[row] else 0)
            if size == 1:
                dot_y, dot_x = np.uint32(down), np.uint32(across)
                cover = sprites[shape, 0, 0, 0, 0] * fading >> 8
                image[dot_y, dot_x] = _over(np.int64(image[dot_y, dot_x]), color, cover)
                continue
            first_x, first_y = int(across) - size // 2, int(down) - size // 2
            part_x, part_y = int(across * SUBPIXELS) % SUBPIXELS, int(down * SUBPIXELS) % SUBPIXELS
            for i in range(max(0, -first_y), min(size, height - first_y)):
                for j in range(max(0, -first_x), min(size, width - first_x)):
                    cover = sprites[shape, part_y, part_x, np.uint32(i), np.uint32(j)] * fading >> 8
                    dot_y, dot_x = np.uint32(first_y + i), np.uint32(first_x + j)
                    image[dot_y, dot_x] = _over(np.int64(image[dot_y, dot_x]), color, cover)


@kernel
def stroke_links(
    x: Floats, y: Floats, links: Ints, color: int, cover: int, mapping: Mapping, image: Array
) -> None:
    """Smooth lines between pairs of points. Wu (1991), doi:10.1145/127719.122734."""
    left, top, x_scale, y_scale = mapping
    height, width = image.shape
    for link in range(len(links)):
        one, other = links[link, 0], links[link, 1]
        a0, b0 = (x[one] - left) * x_scale - 0.5, (y[one] - top) * y_scale - 0.5
        a1, b1 = (x[other] - left) * x_scale - 0.5, (y[other] - top) * y_scale - 0.5
        steep = abs(b1 - b0) > abs(a1 - a0)
        long, short = (height, width) if steep else (width, height)
        if steep:
            a0, b0, a1, b1 = b0, a0, b1, a1
        if not abs(a1 - a0) > 0:
            continue
        slope = (b1 - b0) / (a1 - a0)
        for step in range(int(max(min(a0, a1), 0.0)), int(min(max(a0, a1) + 1, long))):
            side = b0 + slope * (step - a0)
            if 0 <= side < short - 1:
                far = int((side - int(side)) * cover)
                for offset in range(2):
                    i, j = (step, int(side) + offset) if steep else (int(side) + offset, step)
                    image[i, j] = _over(
                        np.int64(image[i, j]), color, far if offset else cover - far
                    )
