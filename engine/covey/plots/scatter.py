"""Any number of points as one image, with marks that shrink as they crowd."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Floats, Ints, Mask
from covey.core.palette import CLUSTER_COLORS, NOISE_COLOR
from covey.plots.frame import Frame
from covey.plots.raster import SUBPIXELS, count_inside, stamp_points, stroke_links

NO_ROWS: Mask = np.zeros(0, bool)
_MOST_POINTS = 2_000_000
"""With more than this in view, an even sample is drawn."""
SIZES = (0.6, 0.8, 1.0, 1.3, 1.7, 2.2, 2.9)
"""Times the usual radius."""
_USUAL_AREA = 300_000
_MOST_DOTS = 5_000_000
"""How many dots the marks of one image may cover, which bounds the time of a frame."""


class Marks(NamedTuple):
    radius: float
    """In pixels."""
    opacity: float


def packed(color: str) -> int:
    return 0xFF000000 | int(color[1:7], 16)


def color_table(clusters: int, colors: Sequence[str] = CLUSTER_COLORS) -> Array:
    """Packed colours, indexed by label + 2."""
    cycle = np.array([packed(each) for each in colors], np.uint32)
    greys = np.full(2, packed(NOISE_COLOR), np.uint32)
    return np.concatenate([greys, cycle[np.arange(clusters) % len(cycle)]])


def size_classes(radii: Floats) -> Ints:
    """The nearest of `SIZES` to each."""
    return np.searchsorted((np.array(SIZES[1:]) + SIZES[:-1]) / 2, radii)


def blank(frame: Frame) -> Array:
    return np.zeros((int(frame.height), int(frame.width)), np.uint32)


def marks_for(count: int, frame: Frame) -> Marks:
    """The size and opacity at which this many points in view read best."""
    crowd = np.log10(max(count, 1) * _USUAL_AREA / (frame.width * frame.height))
    radius = np.interp(crowd, (1.5, 2.5, 3.3, 4, 5, 6), (5.5, 4, 2.8, 1.9, 1.1, 0.5))
    return Marks(float(radius), float(np.interp(crowd, (2, 4, 5, 6), (0.9, 0.75, 0.55, 0.3))))


def points_image(
    x: Floats,
    y: Floats,
    labels: Ints,
    colors: Array,
    frame: Frame,
    density: float = 1.0,
    hollow: Mask = NO_ROWS,
    selected: Mask = NO_ROWS,
    sizes: Ints | None = None,
) -> Array:
    """Discs, rings for `hollow` rows and crosses for noise. Unselected rows fade."""
    raster = frame.raster(density)
    image = blank(raster)
    count = count_inside(x, y, raster.mapping, image.shape[1], image.shape[0])
    radius, opacity = marks_for(count, frame)
    on_top = np.count_nonzero(selected if len(selected) else labels >= 0) / max(len(x), 1)
    steps = int(count * (1 - on_top) / _MOST_POINTS) + 1, int(count * on_top / _MOST_POINTS) + 1
    for size, factor in enumerate((1.0,) if sizes is None else SIZES):
        rows = slice(None) if sizes is None else sizes == size
        rings, chosen = (each[rows] if len(each) else each for each in (hollow, selected))
        points = x[rows], y[rows], labels[rows]
        crowd = count * len(points[0]) // max(len(x), 1)
        sprites = _fitting_sprites(Marks(radius * factor, opacity), density, crowd)
        stamp_points(*points, rings, chosen, colors, sprites, raster.mapping, steps, image)
    return image


def _fitting_sprites(marks: Marks, density: float, count: int) -> Array:
    radius, opacity = marks
    affordable = (int(np.sqrt(_MOST_DOTS / max(count, 1))) - 1) // 2
    reach = max(min(int(np.ceil(radius * density)), affordable), 0)
    if reach == 0:  # one dot stands for a larger mark
        opacity = min(opacity * density * max(radius / 0.5, 1), 0.9)
    return _sprites(round(min(radius * density, reach + 0.1), 1), reach, round(opacity, 2))


def link_opacity(count: int) -> float:
    return float(np.interp(np.log10(max(count, 1)), (2, 3, 4, 5), (0.45, 0.24, 0.09, 0.04)))


def links_image(
    x: Floats, y: Floats, links: Ints, color: str, frame: Frame, density: float = 1.0
) -> Array:
    raster = frame.raster(density)
    image = blank(raster)
    cover = int(256 * min(link_opacity(len(links)) * density, 1))
    stroke_links(x, y, links, packed(color), cover, raster.mapping, image)
    return image


@lru_cache(32)
def _sprites(radius: float, reach: int, opacity: float) -> Array:
    """Cover, out of 256, by shape, subpixel row and column, then row and column."""
    if reach == 0:
        cover = np.array([1, 0.5, 0.8]).reshape(3, 1, 1, 1, 1)
    else:
        offsets = (
            np.arange(-reach, reach + 1) + 0.5 - (np.arange(SUBPIXELS)[:, None] + 0.5) / SUBPIXELS
        )
        down, across = offsets[:, None, :, None], offsets[None, :, None, :]
        gap = np.hypot(down, across)
        disc = np.clip(radius + 0.5 - gap, 0, 1)
        ring = disc * np.clip(gap - radius * 0.62 + 0.5, 0.12, 1)
        arms = np.abs(np.abs(down) - np.abs(across)) / np.sqrt(2)
        cross = disc * np.clip(max(radius * 0.2, 0.45) + 0.5 - arms, 0, 1)
        cover = np.stack([disc, ring, cross])
    return np.ascontiguousarray(np.rint(cover * opacity * 256), np.int32)
