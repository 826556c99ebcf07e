"""Where each row goes on the map."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.table import Column
from covey.inputs.kind import kind_of
from covey.linalg.components import principal_components
from covey.plots.frame import extent
from covey.plots.ticks import Scale
from covey.prepare.prepared import Prepared
from covey.spaces.embedded import EmbeddedSpace

LayoutKind = Literal["components", "columns", "scaling", "tsne", "eigenmap", "network"]

LAYOUT_TITLES: dict[LayoutKind, str] = {
    "components": tr("Principal components"),
    "columns": tr("Two columns"),
    "scaling": tr("Multidimensional scaling"),
    "tsne": "t-SNE",
    "eigenmap": tr("Laplacian eigenmap"),
    "network": tr("Network"),
}
_MOST_ROWS_TO_FIT = 500_000
_MOST_LINKS = 60_000
_BLANK = (Scale(kind="blank"), Scale(kind="blank"))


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
    note: str = ""
    ranges: tuple[tuple[float, float], tuple[float, float]] = field(init=False)

    def __post_init__(self) -> None:
        self.x, self.y = (np.require(each, np.float64, ["C", "W"]) for each in (self.x, self.y))
        self.ranges = extent(self.x), extent(self.y)

    def points(self, rows: Ints) -> Floats:
        return np.column_stack([self.x[rows], self.y[rows]])


def plottable(prepared: Prepared) -> dict[str, Column]:
    """The columns that can be an axis, by name."""
    return {
        each.name: each.column
        for each in prepared.plan
        if each.column.type in ("number", "date", "category")
    }


def layout_kinds(dataset: Dataset, prepared: Prepared) -> list[LayoutKind]:
    """The layouts that make sense for this data."""
    kinds: list[LayoutKind] = ["components", "columns", "tsne", "eigenmap"]
    if kind_of(dataset).layout == "scaling":
        kinds[0] = "scaling"
    return [kind for kind in kinds if kind != "columns" or plottable(prepared)]


def usual_columns(prepared: Prepared) -> tuple[str, str]:
    """The first two columns that were clustered, numbers before categories."""
    columns, used = plottable(prepared), set(prepared.columns)
    names = sorted(columns, key=lambda name: (name not in used, columns[name].type == "category"))
    first, second, *_ = *names[: 1 if len(used) == 1 else 2], "", ""
    return (second, first) if prepared.space.traits.on_globe else (first, second)


def usual_layout(dataset: Dataset, prepared: Prepared) -> LayoutChoice:
    """The columns themselves where two of them tell all; otherwise the best flat view."""
    few = kind_of(dataset).described_by == "columns" and len(prepared.columns) <= 2
    if few and plottable(prepared).keys() >= set(prepared.columns):
        return LayoutChoice("columns", *usual_columns(prepared))
    return LayoutChoice(layout_kinds(dataset, prepared)[0])


def linear_layout(dataset: Dataset, prepared: Prepared) -> LayoutChoice:
    """A layout on which any point of the space has a place, and not only the rows."""
    usual = usual_layout(dataset, prepared)
    by_columns = usual.kind == "columns" and {usual.x, usual.y} <= prepared.in_file_units.keys()
    return usual if by_columns else LayoutChoice("components")


def with_links(dataset: Dataset, prepared: Prepared) -> Prepared:
    """A network that is clustered by its adjacency rows, made fit for the network layout."""
    if prepared.space.graph is not None or dataset.matrix is None:
        return prepared
    graph = dataset.matrix[prepared.rows][:, prepared.rows]
    return replace(prepared, space=prepared.space.having(graph=graph))


def lay_out(prepared: Prepared, choice: LayoutChoice, monitor: Monitor) -> MapLayout:
    if choice.kind == "columns":
        return _by_columns(prepared, choice.x, choice.y)
    if choice.kind == "tsne":
        from covey.plots.tsne import tsne

        points, note = tsne(prepared.space, monitor)
        return MapLayout(points[:, 0], points[:, 1], _BLANK, note=note)
    if choice.kind == "eigenmap":
        from covey.graphs.eigenmap import eigenmap

        x, y = _two_columns(eigenmap(prepared.space, monitor)).T
        return MapLayout(
            x, y, (Scale(tr("Eigenvector 2")), Scale(tr("Eigenvector 3"))), isotropic=False
        )
    if choice.kind == "network":
        return _as_network(prepared, monitor)
    return _by_components(prepared, choice.kind == "scaling")


def _two_columns(points: Floats) -> Floats:
    return points[:, :2] if points.shape[1] >= 2 else np.pad(points, ((0, 0), (0, 1)))


def _by_components(prepared: Prepared, scaling: bool) -> MapLayout:
    space = prepared.space
    points = space.vectors()
    found = principal_components(points[:: -(-len(points) // _MOST_ROWS_TO_FIT)], 2)

    def scale(axis: int) -> Scale:
        name = (
            tr("Dimension {number}", number=axis + 1)
            if scaling
            else tr("Component {number}", number=axis + 1)
        )
        # An embedding has lost variance already, so shares of what is left would flatter the map.
        if isinstance(space, EmbeddedSpace) or axis >= len(found.shares):
            return Scale(name)
        share = "≈" * (len(points) > _MOST_ROWS_TO_FIT) + f"{found.shares[axis]:.0%}"
        title = tr("{axis} ({share} of the variance)", axis=name, share=share)
        return Scale(title, short_title=f"{name} ({share})")

    def place(some: Floats) -> Floats:
        return _two_columns(found.project(some))

    x, y = place(points).T
    scales = scale(0), scale(1)
    return MapLayout(x, y, scales, place=place, directions=_two_columns(found.axes.T).T)


def _by_columns(prepared: Prepared, x_name: str, y_name: str) -> MapLayout:
    columns, random = plottable(prepared), np.random.default_rng(0)
    (x, x_scale), (y, y_scale) = (
        _axis_of(columns.get(name), prepared.rows, random) for name in (x_name, y_name)
    )
    layout = MapLayout(x, y, (x_scale, y_scale), isotropic=False)
    if hidden := int(np.count_nonzero(np.isnan(x) | np.isnan(y))):
        layout.note = trn(
            "Not shown: {count} row with an empty cell here.",
            "Not shown: {count} rows with an empty cell here.",
            hidden,
        )
    units = prepared.in_file_units
    if x_name in units and (y_name in units or not y_name):
        across, down = units[x_name], units.get(y_name, lambda some: np.zeros(len(some)))
        layout.place = lambda some: np.column_stack([across(some), down(some)])
        layout.directions = _slopes(layout.place, prepared.space.vectors())
    return layout


def _axis_of(
    column: Column | None, rows: Ints, random: np.random.Generator
) -> tuple[Floats, Scale]:
    if column is not None and column.type != "category" and column.numbers is not None:
        title = f"{column.name} ({column.unit})" if column.unit else column.name
        return column.numbers[rows], Scale(title, "date" if column.type == "date" else "number")
    spread = random.uniform(-0.3, 0.3, len(rows))
    if column is None or column.codes is None:
        return spread, Scale(kind="blank")
    codes = column.codes[rows]
    return np.where(codes < 0, np.nan, codes + spread), Scale(column.name, "names", column.levels)


def _slopes(place: Callable[[Floats], Floats], points: Floats) -> Floats:
    sample = points[:: -(-len(points) // 1000)].astype(np.float64)
    center, steps = sample.mean(axis=0), sample.std(axis=0) * 1e-3
    steps[steps == 0] = 1e-3
    count = len(center)
    moved = [
        place(center + np.eye(min(256, count - start), count, start) * steps)
        for start in range(0, count, 256)
    ]
    return np.asarray((np.concatenate(moved) - place(center[None])).T / steps)


def _as_network(prepared: Prepared, monitor: Monitor) -> MapLayout:
    from covey.graphs.layout import network_layout

    graph = prepared.space.graph
    assert graph is not None
    x, y = network_layout(graph, monitor).T
    ends = np.column_stack(graph.nonzero())
    links = ends[ends[:, 0] < ends[:, 1]]
    note = tr("Nodes: {nodes:,}. Links: {links:,}.", nodes=len(x), links=len(links))
    if len(links) > _MOST_LINKS:
        links = links[np.random.default_rng(0).choice(len(links), _MOST_LINKS, replace=False)]
        note += " " + tr("A sample of {count:,} links is drawn.", count=_MOST_LINKS)
    return MapLayout(x, y, _BLANK, links=np.ascontiguousarray(links, np.int32), note=note)
