"""k-medians."""

from dataclasses import dataclass
from typing import ClassVar

from covey.algorithms.base import Algorithm
from covey.centers.alternating import best_centers
from covey.centers.anchors import anchored, present_labels
from covey.centers.medians import MedianRows
from covey.centers.restarts import DEFAULT_CLUSTERS, Clusters, MaxIter, Restarts, centers_of
from covey.centers.straight import straight_line_notices
from covey.core.arrays import Ints
from covey.core.clustering import Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Seed
from covey.spaces.space import Space


@dataclass(frozen=True)
class KMedians(Algorithm):
    """The least sum of distances from rows to a centre that may lie anywhere.

    The centre is the geometric median under Euclidean distance: Cooper (1964),
    doi:10.1137/1006005. Under Manhattan it is each column's median: Bradley, Mangasarian and
    Street (1997), "Clustering via concave minimization".
    """

    takes_k: ClassVar[bool] = True
    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Sum of distances")

    k: Clusters = DEFAULT_CLUSTERS
    restarts: Restarts = None
    max_iter: MaxIter = 1000
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k)
        manhattan = space.traits.norm == 1
        rows = MedianRows(space.vectors(), manhattan)
        fit = best_centers(
            rows.weighing(space.weights), self.k, self.restarts, self.max_iter, self.seed, monitor
        )
        unheeded = () if manhattan else straight_line_notices(space, tr("k-medians"))
        return anchored(fit).with_notices(*space.vector_notices(), *unheeded)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        later = MedianRows(space.vectors()[fitted_count:], space.traits.norm == 1)
        present = present_labels(clustering)
        return present[later.nearest(centers_of(clustering)[present])[0]]
