"""k-center."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.anchors import anchored
from covey.centers.farthest_first import cover_steps, farthest_first_steps
from covey.centers.pairwise import placed_by_medoids
from covey.centers.restarts import (
    DEFAULT_CLUSTERS,
    Attempt,
    Clusters,
    Restarts,
    best_of,
    noting,
    restarts_for,
)
from covey.centers.steps import settle
from covey.core.arrays import Ints
from covey.core.clustering import Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.spaces.space import Space

_RESTART_BUDGET = 5e5  # in rows × centres
_OVERHEAD = 2_000  # of each centre, in rows


@dataclass(frozen=True)
class KCenter(Algorithm):
    """The least distance within which every row has a centre, itself one of the rows.

    Farthest-first comes within twice the best: Gonzalez (1985), doi:10.1016/0304-3975(85)90224-5.
    For a given radius, the greedy cover of Hochbaum and Shmoys (1985), doi:10.1287/moor.10.2.180.
    """

    takes_k: ClassVar[bool] = True
    instead_of_k: ClassVar[frozenset[str]] = frozenset({"radius"})
    objective_name: ClassVar[str] = tr("Largest radius")

    k: Clusters = DEFAULT_CLUSTERS
    radius: Annotated[
        float | None,
        Param(
            tr("Radius"),
            tr(
                "If set, makes as many clusters as it takes to have every row this near a centre, "
                "in the units of the scaled data."
            ),
            minimum=0,
        ),
    ] = None
    recentre: Annotated[
        bool,
        Param(
            tr("Recentre"),
            tr("Farthest-first picks outlying rows; this moves each to its cluster's middle."),
            advanced=True,
            only_if=("radius", (None,)),
        ),
    ] = True
    restarts: Restarts = None
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        if self.radius is not None:
            return self._cover(space, min(self.radius, float(np.finfo(float).max)), monitor)
        space.require_distinct(self.k)

        def spread_out(attempt: Attempt) -> Clustering:
            first = int(attempt.random.integers(len(space)))
            return settle(farthest_first_steps(space, first, self.k, self.recentre), attempt)

        room = _RESTART_BUDGET / (len(space) + _OVERHEAD) / self.k
        count = restarts_for(self.restarts, room, 1, 20)
        fit = best_of(count, spread_out, self.seed, monitor)
        return noting(anchored(fit), "restarts", self.restarts, count)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        return placed_by_medoids(space, fitted_count, clustering)

    def _cover(self, space: Space, radius: float, monitor: Monitor) -> Clustering:
        """The first start goes through the rows in order; any others shuffle them."""

        def cover(attempt: Attempt) -> Clustering:
            arrange = attempt.random.permutation if attempt.number else np.arange
            return settle(cover_steps(space, arrange(len(space)), radius), attempt)

        fit = best_of(
            self.restarts or 1, cover, self.seed, monitor, merit=lambda fit: -fit.clusters
        )
        return noting(anchored(fit), "restarts", self.restarts, 1)
