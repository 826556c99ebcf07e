"""The numbers behind a heat map, and the order of its rows and columns."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.data.dataset import Dataset
from covey.inputs.kind import kind_of
from covey.plots.heat import reduced
from covey.prepare.prepared import Prepared
from covey.trees.order import leaf_order

MOST_NODES = 4000
"""The largest network that is shown as a matrix."""


@dataclass(frozen=True, eq=False)
class HeatGrid:
    values: Floats
    low: float
    high: float
    """The values that take the colours at either end."""
    ramp: tuple[str, ...] | None = None
    """The colours from low to high, if not the usual ones."""

    def __post_init__(self) -> None:
        one = np.zeros(1, np.int64)
        reduced(self.values, one, one, 1, 1)  # loads the kernel on this thread

    @property
    def diverging(self) -> bool:
        return self.low < 0 <= self.high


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
