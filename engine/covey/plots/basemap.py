"""The world under a map of places: coasts, borders and towns, no finer than pixels can show."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.geography.atlas import Polylines, atlas
from covey.geography.towns import towns
from covey.plots.frame import Frame

_FINE_LAND, _REGIONS = 30.0, 9.0
"""The pixels to a degree of latitude from which each is drawn."""
_PIXELS_PER_TOWN = 9_000


class Strokes(NamedTuple):
    pixels: Floats
    joined: Mask
    """Whether each point is joined to the next."""

    def parts(self) -> list[Floats]:
        return np.split(self.pixels, np.flatnonzero(~self.joined) + 1)[:-1]


class Basemap(NamedTuple):
    land: Strokes
    borders: Strokes
    regions: Strokes
    towns: list[tuple[float, float, str]]
    """In pixels, the largest first."""


def basemap(frame: Frame) -> Basemap:
    """For a frame of longitudes across, which may run on past 180°, and latitudes."""
    world, scale = atlas(), abs(frame.y_scale)
    turns = [0, *(t for t in (-360, 360) if frame.x_left < t + 195 and t - 180 < frame.x_right)]

    def drawn(lines: Polylines, wanted: bool = True) -> Strokes:
        chosen = np.full(len(lines.lengths), wanted)
        copies = [strokes(lines, _turned(frame, turn), chosen) for turn in turns]
        return Strokes(*map(np.concatenate, zip(*copies, strict=True)))

    names, places, _ = towns()
    x = frame.across((places[:, 0] - frame.x_left) % 360 + frame.x_left)
    y = frame.down(places[:, 1])
    seen = np.flatnonzero((x < frame.right) & (y > frame.top) & (y < frame.bottom))
    seen = seen[: int(frame.width * frame.height / _PIXELS_PER_TOWN)]
    return Basemap(
        drawn(world.land if scale >= _FINE_LAND else world.countries),
        drawn(world.borders),
        drawn(world.regions, scale >= _REGIONS),
        [(float(x[each]), float(y[each]), names[each]) for each in seen],
    )


def strokes(lines: Polylines, frame: Frame, chosen: Mask) -> Strokes:
    """The `chosen` lines, without the points that would change nothing within the frame."""
    west, south, east, north = lines.boxes.T
    chosen = chosen & (east >= frame.x_left) & (west <= frame.x_right)
    chosen &= (north >= frame.y_bottom) & (south <= frame.y_top)
    pixels = frame.pixels(lines.points[np.repeat(chosen, lines.lengths)])
    owners: Ints = np.repeat(np.flatnonzero(chosen), lines.lengths[chosen])
    for axis, edge, side in (
        (0, frame.left, -1),
        (0, frame.right, 1),
        (1, frame.top, -1),
        (1, frame.bottom, 1),
    ):
        beyond = side * (pixels[:, axis] - edge) > 4
        pixels, owners = _without(beyond[:-2] & beyond[1:-1] & beyond[2:], pixels, owners)
    cells = np.floor(pixels / 1.5)
    pixels, owners = _without((cells[1:-1] == cells[:-2]).all(axis=1), pixels, owners)
    return Strokes(pixels, np.append(owners[1:] == owners[:-1], False)[: len(owners)])


def _without(needless: Mask, pixels: Floats, owners: Ints) -> tuple[Floats, Ints]:
    """`needless` is for all points but the first and last. The ends of each line stay."""
    kept = np.ones(len(pixels), bool)
    kept[1:-1] = ~(needless & (owners[:-2] == owners[2:]))
    return pixels[kept], owners[kept]


def _turned(frame: Frame, degrees: int) -> Frame:
    return replace(frame, x_left=frame.x_left - degrees, x_right=frame.x_right - degrees)
