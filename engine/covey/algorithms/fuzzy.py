"""Fuzzy c-means."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.anchors import anchored, present_labels
from covey.centers.fuzzy import fuzzy_fit, fuzzy_step
from covey.centers.means import MeansSearch
from covey.centers.nearest import nearest_center
from covey.centers.restarts import (
    DEFAULT_CLUSTERS,
    Attempt,
    Clusters,
    MaxIter,
    Restarts,
    best_of,
    centers_of,
    noting,
)
from covey.centers.rows import DenseRows, Rows, as_doubles, fill_empty_clusters
from covey.centers.straight import straight_line_notices
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.spaces.space import Space

_FUZZINESSES = (2.0, 1.5, 1.25, 1.1, 1.03)
_CONTEST_ROWS = 3_000
_STARTS = 5
_COINCIDENT = 1e-3  # of the rows' mean squared distance to their centre


@dataclass(frozen=True)
class Fuzzy(Algorithm):
    """Like k-means, but every row belongs to every cluster to some degree.

    Bezdek, Ehrlich and Full (1984), doi:10.1016/0098-3004(84)90020-7.
    """

    takes_k: ClassVar[bool] = True
    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Bezdek's J")

    k: Clusters = DEFAULT_CLUSTERS
    fuzziness: Annotated[
        float | None,
        Param(
            tr("Fuzziness"),
            tr(
                "Near 1 is k-means; more shares rows more evenly. Automatic is 2, or less if "
                "centres would coincide, as they do among many columns."
            ),
            above=1,
            maximum=20,
        ),
    ] = None
    restarts: Restarts = None
    max_iter: MaxIter = 1000
    tol: Annotated[
        float,
        Param(
            tr("Tolerance"),
            tr("Stop once the objective falls by less than this share. 0 turns it off."),
            minimum=0,
            advanced=True,
        ),
    ] = 1e-9
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k)
        require_memory(16 * self.k * len(space), tr("Fuzzy c-means"), tr("Ask for fewer clusters."))
        rows = DenseRows(as_doubles(space.vectors()), space.weights, space.traits.directional)
        pool = MeansSearch(self.k).sample(rows, _CONTEST_ROWS, self.seed, monitor)
        fuzziness = self.fuzziness or self._distinct_fuzziness(pool, monitor)
        if self.restarts or pool is rows:
            fit = self._best(rows, pool, fuzziness, self.restarts or _STARTS, monitor)
        else:
            start = centers_of(self._best(pool, pool, fuzziness, _STARTS, monitor.quiet()))
            attempt = Attempt(0, np.random.default_rng(self.seed), monitor)
            fit = fuzzy_fit(rows, start, fuzziness, attempt, self.max_iter, self.tol)
        memberships = np.empty((rows.count, self.k))
        fuzzy_step(rows, centers_of(fit), fuzziness, fit.labels, memberships)
        fill_empty_clusters(fit.labels, self.k, lambda label: memberships[:, label])
        fit = noting(replace(fit, memberships=memberships), "fuzziness", self.fuzziness, fuzziness)
        return noting(anchored(fit), "restarts", self.restarts, _STARTS).with_notices(
            *space.vector_notices(), *straight_line_notices(space, tr("Fuzzy c-means"))
        )

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        present, later = present_labels(clustering), space.vectors()[fitted_count:]
        return present[nearest_center(later, centers_of(clustering)[present])[0]]

    def _best(
        self, rows: Rows, pool: Rows, fuzziness: float, count: int, monitor: Monitor
    ) -> Clustering:
        def fitted(attempt: Attempt) -> Clustering:
            search, quiet = (
                MeansSearch(self.k, max_iter=3),
                replace(attempt, monitor=monitor.quiet()),
            )
            # A centre that starts on a row is held there when rows are far apart.
            start = centers_of(search.refine(pool, search.start(pool, quiet), quiet))
            return fuzzy_fit(rows, start, fuzziness, attempt, self.max_iter, self.tol)

        return best_of(count, fitted, self.seed, monitor)

    def _distinct_fuzziness(self, pool: Rows, monitor: Monitor) -> float:
        for fuzziness in _FUZZINESSES:
            centers = centers_of(self._best(pool, pool, fuzziness, 1, monitor.quiet()))
            if _least_gap(centers) > _COINCIDENT * pool.nearest(centers)[1].mean():
                break
        return fuzziness


def _least_gap(centers: Floats) -> float:
    gaps = (((centers[:at] - centers[at]) ** 2).sum(axis=1).min() for at in range(1, len(centers)))
    return float(min(gaps, default=np.inf))
