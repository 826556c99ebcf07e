"""Where each row goes on the map."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr
from covey.data.dataset import Dataset
from covey.inputs.kind import kind_of
from covey.plots.frame import extent
from covey.plots.ticks import Scale
from covey.prepare.places import place_of
from covey.prepare.prepared import PlannedColumn, Prepared

LayoutKind = Literal[
    "places", "components", "columns", "scaling", "neighbors", "eigenmap", "network"
]

LAYOUT_TITLES: dict[LayoutKind, str] = {
    "places": tr("Places"),
    "components": tr("Principal components"),
    "columns": tr("Two columns"),
    "scaling": tr("Multidimensional scaling"),
    "neighbors": tr("Neighbour map"),
    "eigenmap": tr("Laplacian eigenmap"),
    "network": tr("Network"),
}
_FEWEST_FOR_NEIGHBORS = 30
_MOST_FOR_COMPONENTS = 30
"""With more columns than this, two components show too little."""


@dataclass(frozen=True)
class LayoutChoice:
    kind: LayoutKind
    x: str = ""
    y: str = ""
    """For two columns, their names. With no `y`, rows are spread out at random."""


@dataclass(eq=False)
class MapLayout:
    """A place for each row of a space; NaN for a row that has none."""

    x: Floats
    y: Floats
    scales: tuple[Scale, Scale]
    isotropic: bool = True
    """Whether a unit should be drawn as long across as down."""
    place: Callable[[Floats], Floats] | None = None
    """From points in the space of `vectors()`, such as centres, to the map."""
    directions: Floats | None = None
    """With `place`: how fast x and y grow along each column of `vectors()`."""
    links: Ints | None = None
    sizes: Ints | None = None
    """For each row, how large to draw it: an index into `scatter.SIZES`."""
    on_earth: bool = False
    """Whether x is longitude and y latitude."""
    axis_columns: tuple[str, ...] = ()
    note: str = ""
    ranges: tuple[tuple[float, float], tuple[float, float]] = field(init=False)

    def __post_init__(self) -> None:
        self.x, self.y = (np.require(each, np.float64, ["C", "W"]) for each in (self.x, self.y))
        self.ranges = extent(self.x), extent(self.y)

    @property
    def aspect(self) -> float:
        """If isotropic: how long a unit is drawn across, for each one down."""
        return max(float(np.cos(np.radians(np.mean(self.ranges[1])))), 0.2) if self.on_earth else 1

    def points(self, rows: Ints) -> Floats:
        return np.column_stack([self.x[rows], self.y[rows]])


def plottable(prepared: Prepared) -> dict[str, PlannedColumn]:
    """The columns that can be an axis, by name."""
    return {
        each.name: each
        for each in prepared.plan
        if each.column.type in ("number", "date", "category")
    }


def layout_kinds(dataset: Dataset, prepared: Prepared) -> list[LayoutKind]:
    """The layouts that make sense for this data."""
    kinds: list[LayoutKind] = ["components", "neighbors", "columns", "eigenmap"]
    if kind_of(dataset).layout == "scaling":
        kinds[0] = "scaling"
    if place_of(prepared.plan):
        kinds.append("places")
    return [kind for kind in kinds if kind != "columns" or plottable(prepared)]


def usual_columns(prepared: Prepared) -> tuple[str, str]:
    """The first two columns that were clustered, numbers before categories."""
    columns, used = plottable(prepared), set(prepared.columns)
    names = sorted(
        columns, key=lambda name: (name not in used, columns[name].column.type == "category")
    )
    first, second, *_ = *names[: 1 if len(used) == 1 else 2], "", ""
    place = place_of(prepared.plan)
    if place and place.latitude.name in used:
        return place.longitude.name, place.latitude.name
    return (second, first) if prepared.space.traits.on_globe else (first, second)


def usual_layout(dataset: Dataset, prepared: Prepared, most_rows: int = 300_000) -> LayoutChoice:
    """The columns themselves where two of them tell all; otherwise the best flat view.

    A neighbour map is chosen for no more than `most_rows`, as it takes a while.
    """
    described_by, used = kind_of(dataset, prepared.plan).described_by, set(prepared.columns)
    place = place_of(prepared.plan)
    if place and place.latitude.name in used and len(used) <= 4:
        return LayoutChoice("places", *usual_columns(prepared))
    if described_by == "columns" and len(used) <= 2 and plottable(prepared).keys() >= used:
        return LayoutChoice("columns", *usual_columns(prepared))
    wide = described_by == "features" or (
        described_by == "columns" and len(used) > _MOST_FOR_COMPONENTS
    )
    if wide and _FEWEST_FOR_NEIGHBORS <= len(prepared.rows) <= most_rows:
        return LayoutChoice("neighbors")
    return LayoutChoice(layout_kinds(dataset, prepared)[0])


def linear_layout(dataset: Dataset, prepared: Prepared) -> LayoutChoice:
    """A layout on which any point of the space has a place, and not only the rows."""
    usual = usual_layout(dataset, prepared)
    by_columns = bool(usual.x) and {usual.x, usual.y} <= prepared.in_file_units.keys()
    return usual if by_columns else LayoutChoice("components")
