"""A column of countries as a shaded map of the world."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import UNPLACED
from covey.data.table import Column
from covey.geography.atlas import Polylines, atlas
from covey.geography.countries import are_countries, countries_of, country_names
from covey.plots.frame import extent
from covey.prepare.prepared import PlannedColumn
from covey.runs.recipe import Run

_SAMPLED = 60
_MOST_COLUMNS_TRIED = 40
_ANTARCTIC = -60.0
_EQUAL_EARTH = (1.340264, -0.081106, 0.000893, 0.003796)


@dataclass(frozen=True, eq=False)
class WorldMap:
    rings: Polylines
    owners: Ints
    """The country of each ring."""
    countries: Ints
    """The country of each row of the space, or -1."""
    labels: Ints
    """For each country, the cluster with most of its rows; `UNPLACED` if it has none."""
    shares: Floats
    """For each country, the share of its rows in that cluster."""
    unknown: list[str]
    """The cells that name no country on the map."""
    ranges: tuple[tuple[float, float], tuple[float, float]]

    def country_at(self, x: float, y: float) -> int | None:
        boxes, ends, crossings = self.rings.boxes, np.cumsum(self.rings.lengths), Counter[int]()
        for ring in np.flatnonzero(
            ((boxes[:, :2] <= (x, y)) & (boxes[:, 2:] >= (x, y))).all(axis=1)
        ):
            points = self.rings.points[ends[ring] - self.rings.lengths[ring] : ends[ring]]
            spanning = (points[:-1, 1] > y) != (points[1:, 1] > y)
            (x0, y0), (x1, y1) = points[:-1][spanning].T, points[1:][spanning].T
            beyond = x0 + (y - y0) * (x1 - x0) / (y1 - y0) > x
            crossings[int(self.owners[ring])] += int(beyond.sum())
        return next((country for country, count in crossings.items() if count % 2), None)


def country_columns(plan: tuple[PlannedColumn, ...]) -> list[Column]:
    """Those that name countries, with three-letter codes first, as they are never in doubt."""
    worded = [each.column for each in plan if each.column.numbers is None][:_MOST_COLUMNS_TRIED]
    found = [(each, sample) for each in worded if are_countries(sample := _sample(each))]
    found.sort(key=lambda pair: {len(text) for text in pair[1] if text} != {3})
    return [column for column, _ in found]


def world_map(run: Run) -> WorldMap:
    columns, rings = country_columns(run.prepared.plan), _projected()
    cells = columns[0].series().gather(run.prepared.rows).fill_null("")
    texts = cells.unique(maintain_order=True).to_list()
    numbers = countries_of(texts)
    countries = cells.replace_strict(texts, numbers.tolist()).to_numpy()
    known, lines = countries >= 0, run.clustering.clusters + 1
    weights = run.prepared.space.weights
    totals = np.bincount(
        countries[known] * lines + run.clustering.labels[known] + 1,
        None if weights is None else weights[known],
        len(country_names()) * lines,
    ).reshape(-1, lines)
    sizes, owners = totals.sum(axis=1), atlas().owners
    labels = np.where(sizes > 0, totals.argmax(axis=1) - 1, UNPLACED)
    # Small islands far off, such as France's, do not widen the view.
    areas = np.prod(rings.boxes[:, 2:] - rings.boxes[:, :2], axis=1)
    largest = np.zeros(len(sizes))
    np.maximum.at(largest, owners, areas)
    inhabited = atlas().countries.boxes[:, 3] > _ANTARCTIC
    shown = inhabited & (areas >= 0.05 * largest[owners]) & ((sizes[owners] > 0) | ~known.any())
    unknown = columns[-1].series().gather(run.prepared.rows[~known]).unique(maintain_order=True)
    corners = rings.boxes[shown].reshape(-1, 2)
    return WorldMap(
        rings,
        np.where(inhabited, owners, -1),
        countries,
        labels,
        totals.max(axis=1) / np.where(sizes > 0, sizes, 1),
        [text for text in unknown.to_list() if text],
        (extent(corners[:, 0], 0.01), extent(corners[:, 1], 0.03)),
    )


def _sample(column: Column) -> list[str]:
    if column.levels:
        return list(column.levels[:: len(column.levels) // _SAMPLED + 1])
    return column.texts(np.arange(0, len(column), len(column) // _SAMPLED + 1))


@cache
def _projected() -> Polylines:
    """Equal Earth: Šavrič, Patterson and Jenny (2019), doi:10.1080/13658816.2018.1504949."""
    rings = atlas().countries
    longitude, latitude = np.radians(rings.points).T
    angle = np.arcsin(np.sqrt(3) / 2 * np.sin(latitude))
    terms = list(zip(_EQUAL_EARTH, (1, 3, 7, 9), strict=True))
    slope = sum(factor * power * angle ** (power - 1) for factor, power in terms)
    y = sum(factor * angle**power for factor, power in terms)
    x = 2 / np.sqrt(3) * longitude * np.cos(angle) / slope
    return Polylines.of(np.column_stack([x, y]), rings.lengths)
