"""About 7,000 towns, from Natural Earth, to name places by."""

from functools import cache
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.spaces.geometry import EARTH_RADIUS_KM, on_globe
from covey_resources import MAPS

_MOST_VOTERS = 200
_TOWN_RADIUS_KM = 8.0
_FARTHEST_KM = 300.0


class Towns(NamedTuple):
    """The largest first."""

    names: list[str]
    places: Floats
    """Longitude and latitude."""
    populations: Ints


@cache
def towns() -> Towns:
    with np.load(MAPS / "towns.npz") as stored:
        names = stored["names"].tobytes().decode().split("\n")
        return Towns(names, stored["places"].astype(np.float64), stored["populations"])


def towns_among(latitudes: Floats, longitudes: Floats) -> list[str]:
    """The towns that some places belong to, the one with most of them first; none far out at sea.

    A place belongs to the town with the greatest population over squared distance, so that a
    suburb goes by its city. Reilly (1931), "The Law of Retail Gravitation".
    """
    known = np.flatnonzero(np.isfinite(latitudes) & np.isfinite(longitudes))
    known = known[np.lexsort((latitudes[known], longitudes[known]))]
    voters = known[:: len(known) // _MOST_VOTERS + 1]
    gaps = _kilometers_to_towns(latitudes[voters], longitudes[voters])
    pulls = towns().populations / (gaps + _TOWN_RADIUS_KM) ** 2 * (gaps < _FARTHEST_KM)
    chosen, votes = np.unique(pulls.argmax(axis=1)[pulls.any(axis=1)], return_counts=True)
    return [towns().names[each] for each in chosen[np.argsort(-votes, kind="stable")]]


def _kilometers_to_towns(latitudes: Floats, longitudes: Floats) -> Floats:
    here, there = np.column_stack([latitudes, longitudes]), towns().places[:, ::-1]
    cosines = on_globe(here) @ on_globe(there).T / EARTH_RADIUS_KM**2
    return np.asarray(EARTH_RADIUS_KM * np.arccos(np.clip(cosines, -1, 1)))
