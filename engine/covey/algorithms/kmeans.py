"""k-means."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np

from covey.algorithm import Algorithm
from covey.arrays import Floats
from covey.centers.means import MeansSearch
from covey.centers.restarts import CLUSTERS, DEFAULT_CLUSTERS, MaxIter, Restarts
from covey.centers.rows import DenseRows
from covey.clustering import Clustering
from covey.monitor import Monitor
from covey.params import Param, Seed
from covey.spaces.geometry import DIRECTIONAL
from covey.spaces.space import Space


@dataclass(frozen=True)
class KMeans(Algorithm):
    """The least sum of squared distances from rows to their cluster's mean."""

    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = "Sum of squares"

    k: Annotated[int, CLUSTERS] = DEFAULT_CLUSTERS
    init: Annotated[
        Literal["k-means++", "farthest-first", "random"] | Floats,
        Param("Start", "How the first centres are chosen.", advanced=True),
    ] = "k-means++"
    restarts: Restarts = None
    max_iter: MaxIter = 300
    tol: Annotated[float, Param("Tolerance", "0 turns it off.", minimum=0, advanced=True)] = 0.0
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        rows = DenseRows(space.vectors(), space.weights, space.metric in DIRECTIONAL)
        search = MeansSearch(self.k, max_iter=self.max_iter, tol=self.tol)
        if not isinstance(self.init, str):
            return search.once(rows, np.array(self.init, np.float64), monitor)
        space.require_distinct(self.k)
        search = MeansSearch(self.k, init=self.init, max_iter=self.max_iter, tol=self.tol)
        return search.best(rows, self.restarts, self.seed, monitor)
