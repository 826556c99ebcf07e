"""The clustered heat map: its values, its colours' limits, and the order of rows and columns."""

from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from covey.algorithms.agnes import Agnes
from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.palette import RAMPS
from covey.linalg.components import principal_components
from covey.plots.coloring import Coloring, coloring_of_texts
from covey.plots.dendrogram import Dendrogram
from covey.plots.grids import HeatGrid
from covey.plots.heat import standardised
from covey.prepare.fitted import FittedTable
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.prepare.series import series_of
from covey.runs.recipe import Run
from covey.spaces.from_array import space_of
from covey.spaces.space import Space
from covey.trees.order import optimal_order

Scaling = Literal["clustered", "columns", "rows", "none"]
SCALINGS: dict[Scaling, str] = {
    "clustered": tr("As clustered"),
    "rows": tr("By row"),
    "columns": tr("By column"),
    "none": tr("None"),
}
DISTANCES = ("euclidean", "correlation", "spearman", "abscorrelation", "manhattan", "cosine")

_ROWS_TO_COMPARE_COLUMNS = 2000
_MOST_TO_ORDER = 300
_MANY_COLUMNS = 100
_VALUES_FOR_LIMITS = 200_000


class Ordering(NamedTuple):
    order: Ints
    """The row or column at each place."""
    tree: Dendrogram | None = None

    @staticmethod
    def along(tree: Dendrogram) -> "Ordering":
        return Ordering(tree.order, tree)


class TreeChoice(NamedTuple):
    linkage: str
    metric: str

    def grow(self, values: Floats, monitor: Monitor) -> Floats:
        """The linkage over the rows of `values`."""
        return self._grown(filled_space(values, self.metric), monitor)

    def ordering(self, values: Floats, monitor: Monitor) -> Ordering:
        space = filled_space(values, self.metric)
        linkage = self._grown(space, monitor)
        if len(values) <= _MOST_TO_ORDER:
            linkage = optimal_order(linkage, space, monitor)
        return Ordering.along(Dendrogram.of(linkage))

    def _grown(self, space: Space, monitor: Monitor) -> Floats:
        return Agnes(linkage=self.linkage).grow(space, monitor)  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class HeatValues:
    values: Floats
    """The space's rows by the number columns that were clustered, with NaN where missing."""
    columns: tuple[PlannedColumn, ...]
    meaning: str
    limits: tuple[float, float]
    """Those that leave few cells at full colour; either side of zero if the values are."""

    def grid(self, ramp: str, low: float | None = None, high: float | None = None) -> HeatGrid:
        low = self.limits[0] if low is None else low
        return HeatGrid(self.values, low, self.limits[1] if high is None else high, RAMPS.get(ramp))

    @property
    def is_series(self) -> bool:
        return series_of(self.columns) is not None

    @property
    def by_column(self) -> Floats:
        """Columns by an even sample of the rows."""
        return self.values[:: -(-len(self.values) // _ROWS_TO_COMPARE_COLUMNS)].T

    def annotations(self) -> list[Coloring]:
        """What the file says about its columns, such as each sample's tissue."""
        notes = [dict(each.column.annotations) for each in self.columns]
        titles = dict.fromkeys(title for each in notes for title in each)
        return [coloring_of_texts(t, [each.get(t, "") for each in notes]) for t in titles]


def number_columns(prepared: Prepared, most: int | None = None) -> tuple[PlannedColumn, ...]:
    used = set(prepared.columns)
    numbers = (e for e in prepared.plan if e.name in used and e.column.type == "number")
    return tuple(islice(numbers, most))


def usual_scaling(run: Run) -> Scaling:
    """Among many measurements, such as genes, each one's own level would hide the pattern."""
    preparation, columns = run.recipe.preparation, number_columns(run.prepared)
    is_wide = preparation.most_variable or len(columns) >= _MANY_COLUMNS
    are_alike = any(each.step or each.column.answers for each in columns[:_MANY_COLUMNS])
    return (
        "columns" if is_wide and not are_alike and preparation.scale_rows == "none" else "clustered"
    )


def heat_values(run: Run, scaling: Scaling, monitor: Monitor) -> HeatValues:
    prepared, columns = run.prepared, number_columns(run.prepared)
    size = len(prepared.rows), len(columns)
    require_memory(16 * size[0] * size[1], tr("This heat map"), tr("Use fewer columns."))
    scalers = prepared.fitted.encoder.numbers if isinstance(prepared.fitted, FittedTable) else {}
    values, rescaled = np.empty(size, np.float32), False
    # Where Find groups chose another preparation, the scalers are not the last word.
    lensed = scaling == "clustered" and prepared.plain is not None
    features = {name: place for place, name in enumerate(prepared.feature_names)}
    for place, each in enumerate(columns):
        monitor.check()
        assert each.column.numbers is not None
        numbers = own = each.column.numbers[prepared.rows]
        if lensed and each.name in features:
            numbers = np.where(np.isnan(own), own, prepared.space.vectors()[:, features[each.name]])
        elif lensed or scaling == "columns":
            numbers = standardised(own[:, None])[:, 0]
        elif scaling == "clustered" and each.name in scalers:
            numbers = scalers[each.name].apply(own)
            rescaled = rescaled or not np.array_equal(numbers, own, equal_nan=True)
        values[:, place] = numbers
    by_row = run.recipe.preparation.scale_rows if scaling == "clustered" else "none"
    if scaling == "rows" or by_row == "standard":
        values = np.ascontiguousarray(standardised(values.T).T)
    elif by_row == "center":
        values -= np.nanmean(values, axis=1, keepdims=True)
    meanings = {"rows": tr("Row z-score"), "columns": tr("Column z-score")}
    usual = tr("Scaled value") if rescaled or lensed or by_row != "none" else tr("Value")
    return HeatValues(values, columns, meanings.get(scaling, usual), _limits(values))


def by_cluster(run: Run) -> Ordering:
    """Cluster after cluster with noise last, and like rows together within each."""
    vectors, labels = run.prepared.space.vectors(), run.clustering.labels
    along = principal_components(vectors[:: len(vectors) // 20_000 + 1], 1).project(vectors)[:, 0]
    return Ordering(np.lexsort((along, np.where(labels < 0, run.clustering.clusters, labels))))


def filled_space(values: Floats, metric: str) -> Space:
    """The rows of `values`, with each missing cell at its column's mean."""
    missing = np.isnan(values)
    means = np.nansum(values, axis=0) / np.maximum((~missing).sum(axis=0), 1)
    space, placed = space_of(np.where(missing, means, values), metric)
    if not placed.all():
        raise CoveyError(
            tr("A row or column is the same throughout, so this distance cannot compare it.")
        )
    return space


def _limits(values: Floats) -> tuple[float, float]:
    sample = values[:: values.size // _VALUES_FOR_LIMITS + 1]
    sample = sample[np.isfinite(sample)]
    low, high = np.quantile(sample, (0.01, 0.99)).tolist() if len(sample) else (0.0, 0.0)
    if low == high and len(sample):
        low, high = float(sample.min()), float(sample.max())
    if low < 0 < high:
        low, high = -max(-low, high), max(-low, high)
    places = 1 - int(np.floor(np.log10(high - low or 1)))
    return round(low, places), round(high, places) if high > low else low + 1
