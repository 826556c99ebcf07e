"""Working out each layout of the map."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.wording import bracketed
from covey.data.dataset import Dataset
from covey.data.table import Column
from covey.linalg.components import principal_components
from covey.plots.frame import extent
from covey.plots.layouts import LayoutChoice, MapLayout, plottable, usual_columns
from covey.plots.scatter import size_classes
from covey.plots.ticks import Scale
from covey.prepare.places import place_of
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.spaces.embedded import EmbeddedSpace

_MOST_ROWS_TO_FIT = 500_000
_MOST_LINKS = 60_000
_BLANK = (Scale(kind="blank"), Scale(kind="blank"))
_SECONDS_BETWEEN_DRAFTS = 0.06


def with_links(dataset: Dataset, prepared: Prepared) -> Prepared:
    """A network that is clustered by its adjacency rows, made fit for the network layout."""
    if prepared.space.graph is not None or dataset.matrix is None:
        return prepared
    graph = dataset.matrix[prepared.rows][:, prepared.rows]
    return replace(prepared, space=prepared.space.having(graph=graph))


def lay_out(
    prepared: Prepared,
    choice: LayoutChoice,
    monitor: Monitor,
    on_draft: Callable[[MapLayout], object] | None = None,
) -> MapLayout:
    """`on_draft` sees a slow layout as it settles."""
    if choice.kind == "places" and (place := place_of(prepared.plan)):
        return _on_earth(_by_columns(prepared, place.longitude.name, place.latitude.name))
    if choice.kind == "columns":
        layout = _by_columns(prepared, choice.x, choice.y)
        return _on_earth(layout) if _are_degrees(prepared, choice) else layout
    if choice.kind == "neighbors":
        return _by_neighbors(prepared, monitor, on_draft)
    if choice.kind == "eigenmap":
        return _by_eigenvectors(prepared, monitor)
    if choice.kind == "network":
        return _as_network(prepared, monitor)
    return _by_components(prepared, choice.kind == "scaling")


def _by_neighbors(
    prepared: Prepared, monitor: Monitor, on_draft: Callable[[MapLayout], object] | None
) -> MapLayout:
    from covey.plots.umap import neighbor_map

    shown = 0.0

    def draft(points: Floats) -> None:
        nonlocal shown
        if on_draft and time.monotonic() > shown + _SECONDS_BETWEEN_DRAFTS:
            on_draft(MapLayout(points[:, 0], points[:, 1], _BLANK, note=tr("Still settling…")))
            shown = time.monotonic()

    x, y = neighbor_map(prepared.space, monitor, draft).T
    return MapLayout(x, y, _BLANK, note=tr("Neighbours stay together; gaps and sizes mean little."))


def _by_eigenvectors(prepared: Prepared, monitor: Monitor) -> MapLayout:
    from covey.graphs.eigenmap import eigenmap

    points, whole = eigenmap(prepared.space, monitor)
    x, y = _two_columns(points).T
    if whole:
        return MapLayout(
            x, y, (Scale(tr("Eigenvector 2")), Scale(tr("Eigenvector 3"))), isotropic=False
        )
    note = tr("The graph falls into separate parts. Each is drawn by its own eigenvectors.")
    return MapLayout(x, y, _BLANK, note=note)


def _are_degrees(prepared: Prepared, choice: LayoutChoice) -> bool:
    place, pair = place_of(prepared.plan), (choice.x, choice.y)
    if prepared.space.traits.on_globe and pair == usual_columns(prepared):
        return True
    return place is not None and pair == (place.longitude.name, place.latitude.name)


def _on_earth(layout: MapLayout) -> MapLayout:
    """Places either side of the 180th meridian are drawn together."""
    place, spans = (
        layout.place,
        {west: np.ptp(extent((layout.x - west) % 360)) for west in (-180, 0)},
    )
    west = 0 if spans[0] < 0.8 * spans[-180] else -180

    def turned(longitudes: Floats) -> Floats:
        return (longitudes - west) % 360 + west

    def placed(some: Floats) -> Floats:
        assert place
        longitudes, latitudes = place(some).T
        return np.column_stack([turned(longitudes), latitudes])

    scales = replace(layout.scales[0], kind="longitude"), layout.scales[1]
    layout = replace(layout, x=turned(layout.x), scales=scales, isotropic=True, on_earth=True)
    layout.place = placed if place else None
    return layout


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
        return Scale(title, short_title=bracketed(name, share))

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
    layout = MapLayout(x, y, (x_scale, y_scale), isotropic=False, axis_columns=(x_name, y_name))
    if hidden := int(np.count_nonzero(np.isnan(x) | np.isnan(y))):
        layout.note = trn(
            "Not shown: {count} row with an empty cell here.",
            "Not shown: {count} rows with an empty cell here.",
            hidden,
        )
    units = {
        name: _along(columns[name].column, prepared.in_file_units[name])
        for name in (x_name, y_name)
        if name in prepared.in_file_units and name in columns
    }
    if x_name in units and (y_name in units or not y_name):
        across, down = units[x_name], units.get(y_name, lambda some: np.zeros(len(some)))
        layout.place = lambda some: np.column_stack([across(some), down(some)])
        layout.directions = _slopes(layout.place, prepared.space.vectors())
    return layout


def _axis_of(
    planned: PlannedColumn | None, rows: Ints, random: np.random.Generator
) -> tuple[Floats, Scale]:
    """Categories and answers are spread at random, so that rows do not hide each other."""
    spread = random.uniform(-0.3, 0.3, len(rows))
    if planned is None:
        return spread, Scale(kind="blank")
    column = planned.column
    if column.codes is not None:
        codes = column.codes[rows]
        return np.where(codes < 0, np.nan, codes + spread), Scale(
            planned.title, "names", column.levels
        )
    assert column.numbers is not None
    title = bracketed(planned.title, column.unit) if column.unit else planned.title
    return column.numbers[rows], Scale(title, "date" if column.type == "date" else "number")


def _along(column: Column, to_values: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
    """Answers stand at 0, 1, 2… along an axis, whatever their codes."""
    if not column.answers:
        return to_values
    places = np.arange(len(column.level_values))
    return lambda some: np.interp(to_values(some), column.level_values, places)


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
    degrees = np.bincount(ends[:, 0], minlength=len(x))
    sizes = size_classes(np.sqrt(degrees / max(float(np.median(degrees)), 1)))
    note += " " + tr("A larger node has more links.")
    return MapLayout(
        x, y, _BLANK, links=np.ascontiguousarray(links, np.int32), sizes=sizes, note=note
    )
