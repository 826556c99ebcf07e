"""Coasts and borders, from Natural Earth. tools/make_maps.py makes the file."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from covey.core.arrays import Floats, Ints
from covey_resources import MAPS

STEPS_PER_DEGREE = 500


@dataclass(frozen=True, eq=False)
class Polylines:
    """Many lines or rings, one after another."""

    points: Floats
    """Longitude and latitude."""
    lengths: Ints
    boxes: Floats
    """For each line: west, south, east and north."""

    @staticmethod
    def of(points: Floats, lengths: Ints) -> "Polylines":
        starts = np.cumsum(lengths) - lengths
        corners = [extreme.reduceat(points, starts) for extreme in (np.minimum, np.maximum)]
        return Polylines(points, lengths, np.hstack(corners))


@dataclass(frozen=True, eq=False)
class Atlas:
    countries: Polylines
    """Rings, at 1:50 million."""
    owners: Ints
    """The country of each ring, as `covey.geography.countries` numbers them."""
    land: Polylines
    """Rings, at 1:10 million."""
    borders: Polylines
    regions: Polylines
    """The borders of states and provinces."""


@cache
def atlas() -> Atlas:
    with np.load(MAPS / "shapes.npz") as stored:

        def lines(name: str) -> Polylines:
            points = np.cumsum(stored[f"{name}_steps"], axis=1).T / STEPS_PER_DEGREE
            return Polylines.of(np.ascontiguousarray(points), stored[f"{name}_lengths"])

        owners = stored["countries_owners"]
        return Atlas(lines("countries"), owners, lines("land"), lines("borders"), lines("regions"))
