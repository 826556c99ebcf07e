"""DBSCAN."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.core.arrays import Ints
from covey.core.clustering import NOISE, Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param
from covey.density.common import MIN_SAMPLES, join_cores, left_automatic, notices_for
from covey.density.radius import LISTED, Labelled, label_directly, label_from_tree
from covey.density.suggesting import suggested_min_samples, suggested_radius
from covey.neighbors.spanning import MutualTree, mutual_tree
from covey.neighbors.walking import tree_geometry
from covey.spaces.space import Space

_REMEDY = tr("Raise the radius, or ask for fewer neighbours.")


@dataclass(frozen=True)
class DBSCAN(Algorithm):
    """Chains together the rows that have enough others near them; the rest are noise.

    Ester, Kriegel, Sander and Xu (1996), "A density-based algorithm for discovering clusters in
    large spatial databases with noise", KDD-96.
    """

    adjustable: ClassVar[frozenset[str]] = frozenset({"eps"})

    eps: Annotated[
        float | None,
        Param(
            tr("Radius"),
            tr("How close two rows must be to count as neighbours. You can drag it afterwards."),
            above=0,
        ),
    ] = None
    min_samples: Annotated[int | None, MIN_SAMPLES] = None

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        geometry, rank = tree_geometry(space), self._neighbors(space)
        if rank > len(space):
            labels = np.full(len(space), NOISE, np.int32)
            nothing = Labelled(labels, labels != NOISE, np.ones(len(labels)))
            return self._result(space, nothing, self.eps or 1.0)
        # One radius is several times quicker than all; someone watching will want to drag it.
        if self.eps and geometry and not monitor.watched:
            found = label_directly(space, geometry, self.eps, rank, monitor)
            return self._result(space, found, self.eps)
        return self._cut(space, mutual_tree(space, rank, monitor, min(rank, LISTED)), monitor)

    def adjust(self, space: Space, earlier: Clustering, monitor: Monitor) -> Clustering:
        if earlier.details:
            return self._cut(space, MutualTree(**earlier.details), monitor)
        if (rank := self._neighbors(space)) > len(space):
            return self.run(space, monitor)
        return self._cut(space, mutual_tree(space, rank, monitor, min(rank, LISTED)), monitor)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        """A later row joins its nearest core row within the radius."""
        return join_cores(space, clustering, self.eps or clustering.chosen["eps"])

    def _neighbors(self, space: Space) -> int:
        return self.min_samples or suggested_min_samples(space)

    def _cut(self, space: Space, tree: MutualTree, monitor: Monitor) -> Clustering:
        eps = self.eps or suggested_radius(tree)
        return self._result(space, label_from_tree(space, tree, eps, monitor), eps, tree)

    def _result(
        self, space: Space, found: Labelled, eps: float, tree: MutualTree | None = None
    ) -> Clustering:
        return Clustering(
            found.labels,
            core=found.core,
            outlier_scores=found.outlier_scores,
            core_distances=tree.core_distances if tree else None,
            chosen=left_automatic(self, eps=eps, min_samples=self._neighbors(space)),
            figures={
                "Core rows": int(found.core.sum()),
                "Border rows": int(((found.labels != NOISE) & ~found.core).sum()),
            },
            details=tree._asdict() if tree else {},
            notices=notices_for(space, found.labels, _REMEDY),
        )
