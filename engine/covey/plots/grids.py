"""The numbers behind a heat map, and the order of its rows and columns."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.table import Column
from covey.inputs.kind import kind_of
from covey.plots.dendrogram import Dendrogram
from covey.plots.heat import reduced, standardised
from covey.prepare.prepared import Prepared
from covey.spaces.dense import DenseSpace
from covey.trees.order import leaf_order, optimal_order

MOST_NODES = 4000
"""The largest network that is shown as a matrix."""
_ROWS_TO_COMPARE_COLUMNS = 2000
_MOST_COLUMNS_TO_ORDER = 300
_DEVIATIONS = 2.5


@dataclass(frozen=True, eq=False)
class HeatGrid:
    values: Floats
    low: float
    high: float
    """The values that take the colours at either end."""

    def __post_init__(self) -> None:
        one = np.zeros(1, np.int64)
        reduced(self.values, one, one, 1, 1)  # loads the kernel on this thread

    @property
    def diverging(self) -> bool:
        return self.low < 0


@dataclass(frozen=True, eq=False)
class ColumnGrid:
    """A space's rows by the number columns that were clustered, in standard deviations."""

    grid: HeatGrid
    columns: tuple[Column, ...]
    tree: Dendrogram
    """Over the columns."""


def number_columns(prepared: Prepared) -> tuple[Column, ...]:
    used = set(prepared.columns)
    return tuple(
        each.column for each in prepared.plan if each.name in used and each.column.type == "number"
    )


def column_grid(prepared: Prepared, monitor: Monitor) -> ColumnGrid:
    """Ward's method joins the columns, which for standardised ones goes by their correlation."""
    from covey.algorithms.agnes import Agnes

    columns, rows = number_columns(prepared), prepared.rows
    require_memory(4 * len(rows) * len(columns), tr("This heat map"), tr("Use fewer columns."))
    values = np.empty((len(rows), len(columns)), np.float32)
    step = max(1, 200_000 // len(rows))
    for start in range(0, len(columns), step):
        monitor.check()
        block = [each.numbers[rows] for each in columns[start:][:step] if each.numbers is not None]
        values[:, start : start + step] = standardised(np.column_stack(block))
    sample = values[:: -(-len(rows) // _ROWS_TO_COMPARE_COLUMNS)]
    space = DenseSpace(np.nan_to_num(sample.T))
    linkage = Agnes(linkage="ward").grow(space, monitor)
    if len(columns) <= _MOST_COLUMNS_TO_ORDER:
        linkage = optimal_order(linkage, space, monitor)
    return ColumnGrid(HeatGrid(values, -_DEVIATIONS, _DEVIATIONS), columns, Dendrogram.of(linkage))


def square_grid(dataset: Dataset) -> HeatGrid:
    """A file's own distances, similarities or links."""
    matrix = dataset.matrix
    assert matrix is not None
    values = matrix if isinstance(matrix, np.ndarray) else matrix.astype(np.float32).toarray()
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    reach = max(-low, high) or 1.0
    if kind_of(dataset).cells_are_distances:  # the strong colour always means alike
        return HeatGrid(values, reach, 0.0)
    return HeatGrid(values, -reach if low < 0 else 0.0, reach)


def square_order(prepared: Prepared, clustering: Clustering | None) -> Ints:
    """The space's rows with like ones together: along the tree, or by cluster with noise last."""
    if clustering is None:
        return np.arange(len(prepared.rows))
    if clustering.linkage is not None:
        return leaf_order(clustering.linkage)
    labels = np.where(clustering.labels < 0, clustering.clusters, clustering.labels)
    return np.lexsort((prepared.space.vectors()[:, 0], labels))
