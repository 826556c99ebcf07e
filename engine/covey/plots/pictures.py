"""An image and its result, at a size for the screen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Ints, Mask
from covey.core.clustering import UNPLACED
from covey.inputs.image.painting import cluster_colors, preview_image
from covey.plots.scatter import color_table

_LONGEST = 1400
_OUTLINE = np.uint32(0xFF00E0FF)


class Painted(NamedTuple):
    dots: Array
    colors: tuple[str, ...]
    """By label."""


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array
    """Height × width × 3 bytes."""
    dots: Array
    """The same, packed."""
    stand_ins: Ints
    """Height × width: the row of the space that stands for each pixel, or -1."""

    @staticmethod
    def of(pixels: Array, stand_ins: Ints) -> "Picture":
        small = preview_image(pixels, _LONGEST)
        rows = preview_image(stand_ins.reshape(pixels.shape[:2]), _LONGEST)
        return Picture(small, _packed(small), rows)

    def painted(self, labels: Ints, way: str, selected: Mask) -> Painted:
        """Each cluster in its mean colour ("true"), in its own ("clusters"), or as "outlines" over
        the image. Unselected rows fade."""
        shown = np.append(labels, UNPLACED).astype(np.int32)[self.stand_ins]
        table = color_table(int(labels.max(initial=-1)) + 1)
        if way != "clusters":
            means = _packed(cluster_colors(self.pixels, shown))
            table[2 : 2 + len(means)] = means
        dots = _outlined(self.dots, shown) if way == "outlines" else table[shown + 2]
        if len(selected):
            dots = np.where(
                np.append(selected, False)[self.stand_ins], dots, dots >> 3 & 0x1F1F1F1F
            )
        return Painted(dots, _spelled(table[2:]))


def _spelled(packed: Array) -> tuple[str, ...]:
    return tuple(f"#{each & 0xFFFFFF:06x}" for each in packed.tolist())


def _outlined(dots: Array, labels: Ints) -> Array:
    """Lines thick enough to survive the image's being shrunk to fit a view."""
    reach = 1 + max(labels.shape) // 400
    borders = np.zeros(labels.shape, bool)
    borders[:-reach] = labels[:-reach] != labels[reach:]
    borders[:, :-reach] |= labels[:, :-reach] != labels[:, reach:]
    return np.where(borders, _OUTLINE, dots)


def _packed(pixels: Array) -> Array:
    red, green, blue = (pixels[..., channel].astype(np.uint32) for channel in range(3))
    return np.asarray(red << 16 | green << 8 | blue | np.uint32(0xFF000000))
