"""k-means."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.means import MeansSearch, default_tolerance, rows_of
from covey.centers.restarts import DEFAULT_CLUSTERS, Clusters, MaxIter, Restarts, centers_of
from covey.centers.rows import DenseRows
from covey.centers.straight import straight_line_notices
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.errors import CoveyError
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.spaces.from_array import LARGEST_VALUE
from covey.spaces.space import Space


@dataclass(frozen=True)
class KMeans(Algorithm):
    """The least sum of squared distances from rows to their cluster's mean.

    Lloyd (1982), Hartigan and Wong (1979) or MacQueen (1967). Under cosine and correlation it is
    spherical k-means: Dhillon and Modha (2001), doi:10.1023/A:1007612920971.
    """

    takes_k: ClassVar[bool] = True
    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Sum of squares")

    k: Clusters = DEFAULT_CLUSTERS
    algorithm: Annotated[
        Literal["lloyd", "hartigan-wong", "macqueen"],
        Param(
            tr("Algorithm"),
            tr("Lloyd is fastest. Hartigan-Wong, R's default, often ends slightly better."),
            advanced=True,
            captions={
                "lloyd": tr("Lloyd"),
                "hartigan-wong": tr("Hartigan-Wong"),
                "macqueen": tr("MacQueen"),
            },
        ),
    ] = "lloyd"
    init: Annotated[
        Literal["k-means++", "farthest-first", "random", "pca"] | Floats,
        Param(
            tr("Start"),
            tr("How the first centres are chosen. Principal components need no restarts or seed."),
            advanced=True,
            captions={
                "k-means++": tr("k-means++"),
                "farthest-first": tr("Farthest first"),
                "random": tr("Random rows"),
                "pca": tr("Principal components"),
            },
        ),
    ] = "k-means++"
    restarts: Restarts = None
    max_iter: MaxIter = 1000
    tol: Annotated[
        float | None,
        Param(
            tr("Tolerance"),
            tr(
                "Stop once the sum of squares falls by less than this share; at 0, once no row "
                "moves. Automatic is 0 up to 100,000 rows, and a millionth for each million rows "
                "beyond."
            ),
            minimum=0,
            advanced=True,
        ),
    ] = None
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        rows = rows_of(space)
        start = None if isinstance(self.init, str) else self._given_start(rows.columns)
        k = self.k if start is None else len(start)
        space.require_distinct(k)
        dense = isinstance(rows, DenseRows)
        if not dense:
            job = tr("k-means with {k:,} centres of {columns:,} columns", k=k, columns=rows.columns)
            require_memory(64 * k * rows.columns, job, tr("Ask for fewer clusters."))
        init = self.init if isinstance(self.init, str) else ""
        tol = default_tolerance(len(space)) if self.tol is None else self.tol
        search = MeansSearch(k, self.algorithm, init, self.max_iter, tol)
        if start is None:
            fit = search.best(rows, self.restarts, self.seed, monitor)
        else:
            fit = search.once(rows, start, monitor)
        return fit.with_notices(
            *(space.vector_notices() if dense else ()), *straight_line_notices(space, tr("k-means"))
        )

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        later = rows_of(space).take(np.arange(fitted_count, len(space)))
        return later.nearest(centers_of(clustering))[0]

    def _given_start(self, columns: int) -> Floats:
        """The array of centres, which also says how many there are unless `k` was set."""
        refusal = CoveyError(
            tr(
                "Start (init) must be an array of {k} × {columns} numbers.",
                k=self.k,
                columns=columns,
            )
        )
        try:
            start = np.array(self.init, np.float64, order="C")
        except (TypeError, ValueError):
            raise refusal from None
        if start.ndim == columns == 1:
            start = start[:, None]
        fits = start.shape[1:] == (columns,) and self.k in (len(start), DEFAULT_CLUSTERS)
        if not (fits and len(start) and (np.abs(start) < LARGEST_VALUE).all()):
            raise refusal
        return start
