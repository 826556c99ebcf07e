"""What every method is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from covey.core.arrays import Ints
from covey.core.clustering import Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.spaces.space import Space


@dataclass(frozen=True)
class Algorithm(ABC):
    """A frozen dataclass of `Param`-annotated fields, with a `run`."""

    adjustable: ClassVar[frozenset[str]] = frozenset()
    """Parameters that `adjust` can change without starting again."""
    uses_row_weights: ClassVar[bool] = False
    uses_counts: ClassVar[bool] = False
    """Whether it wants the file's own counts, unscaled."""
    uses_known_labels: ClassVar[bool] = False
    """Whether it learns from `Space.known`."""
    objective_name: ClassVar[str] = tr("Objective")

    @abstractmethod
    def run(self, space: Space, monitor: Monitor) -> Clustering:
        """Cluster the space's rows, or refuse with `CoveyError`."""

    def adjust(self, space: Space, earlier: Clustering, monitor: Monitor) -> Clustering:
        """What `run` would give, from a result that differs only in `adjustable` parameters.

        `earlier` may have been renumbered. Fast enough to follow a dragged line.
        """
        return self.run(space, monitor)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints | None:
        """Labels for the rows that follow the `fitted_count` which `clustering` is about.

        None sends each to the cluster of the nearest of those.
        """
        return None
