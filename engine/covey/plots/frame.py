"""The link between a plot's values and its pixels."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from covey.core.arrays import Floats


@dataclass(frozen=True)
class Frame:
    """A rectangle of pixels, and the values at its four edges."""

    x_left: float
    x_right: float
    y_top: float
    y_bottom: float
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def x_scale(self) -> float:
        """Pixels for each unit across."""
        return self.width / (self.x_right - self.x_left)

    @property
    def y_scale(self) -> float:
        """Pixels for each unit down; negative where values rise upwards."""
        return self.height / (self.y_bottom - self.y_top)

    @property
    def mapping(self) -> tuple[float, float, float, float]:
        """For kernels: the values at the top left corner, then the two scales."""
        return float(self.x_left), float(self.y_top), float(self.x_scale), float(self.y_scale)

    @property
    def flipped(self) -> "Frame":
        """With across and down exchanged, at the origin."""
        values = self.y_top, self.y_bottom, self.x_left, self.x_right
        return Frame(*values, 0, 0, self.height, self.width)

    def across(self, x: Any) -> Any:
        return self.left + (x - self.x_left) * self.x_scale

    def down(self, y: Any) -> Any:
        return self.top + (y - self.y_top) * self.y_scale

    def pixels(self, points: Floats) -> Floats:
        """Where points, with x and y on their last axis, are drawn."""
        return np.stack([self.across(points[..., 0]), self.down(points[..., 1])], axis=-1)

    def x_at(self, pixel: Any) -> Any:
        return self.x_left + (pixel - self.left) / self.x_scale

    def y_at(self, pixel: Any) -> Any:
        return self.y_top + (pixel - self.top) / self.y_scale

    def holds(self, across: float, down: float) -> bool:
        return self.left <= across <= self.right and self.top <= down <= self.bottom

    def widened(self, aspect: float) -> "Frame":
        """Showing more one way, so that a unit across is `aspect` times as long as one down."""
        excess = abs(self.x_scale / self.y_scale) / aspect
        across = (self.x_right - self.x_left) * max(excess - 1, 0) / 2
        down = (self.y_bottom - self.y_top) * max(1 / excess - 1, 0) / 2
        edges = self.x_left - across, self.x_right + across, self.y_top - down, self.y_bottom + down
        return Frame(*edges, self.left, self.top, self.width, self.height)

    def raster(self, density: float) -> "Frame":
        """The same values over an image of its own, with `density` dots to a pixel."""
        width, height = (max(round(side * density), 1) for side in (self.width, self.height))
        return replace(self, left=0, top=0, width=width, height=height)


def extent(values: Floats, margin: float = 0.05) -> tuple[float, float]:
    """A range, never empty, that holds every finite value with a margin on each side."""
    finite = values[np.isfinite(values)]
    if not finite.size:
        return 0.0, 1.0
    low, high = float(finite.min()), float(finite.max())
    room = (high - low) * margin if high > low else max(abs(low) * 0.05, 0.5)
    return low - room, high + room


def visible(start: float, stop: float, count: int) -> range:
    """The items in view, where item i covers i to i + 1."""
    return range(min(max(int(start), 0), count), max(min(int(np.ceil(stop)), count), 0))
