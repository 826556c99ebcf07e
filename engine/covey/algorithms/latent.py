"""Latent class analysis."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.prototypes import cluster_means
from covey.centers.restarts import MaxIter, Restarts, noting, objective_of
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.core.sampling import sample_rows
from covey.mixtures.em import EMOptions, Tolerance, fit_mixture
from covey.mixtures.latent import LatentRows, likeliest, scheme_in
from covey.mixtures.measurements import Measurements, Scheme, measure, scheme_of
from covey.spaces.space import Space

_MOST_CORRELATED = 12  # number columns
_ROWS_PER_COLUMN = 5
_MOST_CLASSES = 20
_PATIENCE = 2  # numbers of classes tried past the best
_CHOOSING_ROWS = 10_000
_MOST_REPEATS = 100


@dataclass(frozen=True)
class LatentClass(Algorithm):
    """A mixture over categories, ordered answers, counts and numbers; missing cells stay missing.

    Goodman (1974), doi:10.1093/biomet/61.2.215; for mixed columns, Hunt and Jorgensen (1999),
    doi:10.1111/1467-842X.00071. Each covariance is shrunk toward the pooled one.
    """

    takes_k: ClassVar[bool] = True
    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Log-likelihood")

    k: Annotated[
        int | None,
        Param(tr("Clusters"), tr("How many classes. Automatic takes the lowest BIC."), minimum=1),
    ] = None
    covariance: Annotated[
        Literal["full", "diagonal"] | None,
        Param(
            tr("Numbers within a class"),
            tr("Automatic lets up to 12 number columns be correlated, if there are rows enough."),
            advanced=True,
            captions={"full": tr("May be correlated"), "diagonal": tr("Are independent")},
        ),
    ] = None
    restarts: Restarts = None
    max_iter: MaxIter = 1000
    tol: Tolerance = 1e-6
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k or 1)
        scheme = scheme_of(space)
        cells = measure(space, scheme)
        count, columns = cells.numbers.shape
        roomy = columns <= min(_MOST_CORRELATED, count / _ROWS_PER_COLUMN)
        form = self.covariance or ("full" if roomy else "diagonal")
        full, share = form == "full", 0.0 if self.k else 0.7
        with monitor.active():
            k = self.k or self._lowest_bic(space, cells, scheme, full, monitor.part(0, share))
            size = 16 * k * (count + 30 * (len(scheme.levels) + columns * (columns if full else 1)))
            require_memory(size, tr("This latent class model"), tr("Ask for fewer clusters."))
            options = EMOptions(self.restarts, self.max_iter, self.tol, self.seed)
            mixture = LatentRows(cells, scheme, space.weights, k, full)
            fit = fit_mixture(mixture, options, monitor.part(share, 1))
        fit = replace(fit, centers=cluster_means(space.vectors(), fit.labels, k, space.weights))
        fit = noting(fit, "k", self.k, k)
        return noting(fit, "covariance", self.covariance, form) if columns > 1 else fit

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        later = measure(space, scheme_in(clustering), slice(fitted_count, None))
        return likeliest(later, clustering)

    def _lowest_bic(
        self, space: Space, cells: Measurements, scheme: Scheme, full: bool, monitor: Monitor
    ) -> int:
        rows = sample_rows(len(space), _CHOOSING_ROWS, self.seed)
        few, weights = cells.take(rows), _as_evidence(space.weights, rows)
        options = EMOptions(self.restarts, self.max_iter, max(self.tol, 1e-5), self.seed)
        best, least = 1, np.inf
        for k in range(1, space.distinct_rows(_MOST_CLASSES) + 1):
            if k > best + _PATIENCE:
                break
            monitor.progress(k, k + 4)
            mixture = LatentRows(few, scheme, weights, k, full)
            likelihood = objective_of(fit_mixture(mixture, options, monitor.quiet()))
            bic = mixture.free_parameters * np.log(max(weights.sum(), 2)) - 2 * likelihood
            if bic < least:
                best, least = k, bic
        return best


def _as_evidence(weights: Floats | None, rows: Ints) -> Floats:
    """Small whole weights count repeats. Survey weights add no evidence, so they average 1."""
    if weights is None:
        return np.ones(len(rows))
    kept = weights[rows]
    repeats = (kept == kept.round()).all() and kept.mean() <= _MOST_REPEATS
    return kept if repeats else kept / kept.mean()
