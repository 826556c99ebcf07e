"""A latitude with a longitude."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from covey.data.table import Column
from covey.prepare import names
from covey.prepare.prepared import PlannedColumn
from covey.prepare.summary import summary_of

_EDGE = 500  # columns at either end of a very wide table, among which a place is sought


class Place(NamedTuple):
    latitude: PlannedColumn
    longitude: PlannedColumn


def place_of(plan: Sequence[PlannedColumn]) -> Place | None:
    """The first place in use, or failing that the first in the table."""
    found = [Place(plan[a], plan[b]) for a, b in paired([each.column for each in plan])]
    return min(found, key=lambda each: each.latitude.role != "use", default=None)


def paired(columns: Sequence[Column]) -> list[tuple[int, int]]:
    """Where each latitude is, and its longitude: `pickup_lat` goes with `pickup_lon`."""
    latitudes, longitudes = {}, {}
    for index, column in enumerate(columns):
        if _EDGE <= index < len(columns) - _EDGE:
            continue
        if _holds_degrees(column, names.LATITUDES, -90, 90):
            latitudes[frozenset(names.words(column.name)) - names.LATITUDES] = index
        elif is_longitude(column):
            longitudes[frozenset(names.words(column.name)) - names.LONGITUDES] = index
    return [(index, longitudes[rest]) for rest, index in latitudes.items() if rest in longitudes]


def is_longitude(column: Column) -> bool:
    return _holds_degrees(column, names.LONGITUDES, -180, 360)


def without_nowhere(latitude: Column, longitude: Column) -> tuple[Column, Column]:
    """Geocoders write 0,0 for an address that they did not find. Half a place is none either."""
    unknown = latitude.missing | longitude.missing
    nowhere = unknown | ((latitude.numbers == 0) & (longitude.numbers == 0))

    def blanked(column: Column) -> Column:
        if np.array_equal(nowhere, column.missing):
            return column
        numbers = np.where(nowhere, np.nan, np.asarray(column.numbers))
        return replace(column, numbers=numbers, missing=nowhere)

    return blanked(latitude), blanked(longitude)


def _holds_degrees(column: Column, called: frozenset[str], low: float, high: float) -> bool:
    if column.type != "number" or column.answers or called.isdisjoint(names.words(column.name)):
        return False
    summary = summary_of(column)
    return summary.count > 0 and low <= summary.low and summary.high <= high
