"""Gaussian mixtures."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from covey.algorithms.base import Algorithm
from covey.centers.restarts import DEFAULT_CLUSTERS, Clusters, MaxIter, Restarts, noting
from covey.centers.straight import straight_line_notices
from covey.core.arrays import Ints
from covey.core.clustering import Clustering
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.mixtures.em import EMOptions, Tolerance, fit_mixture
from covey.mixtures.gaussian import GaussianRows, likeliest
from covey.spaces.space import Space

_ALWAYS_FULL = 10  # columns
_MODELS_HELD = 60
_OUTLIERS = 0.05  # a share of the rows too small to decide every cluster's shape


@dataclass(frozen=True)
class GaussianMixture(Algorithm):
    """Each cluster is a normal distribution, fitted by expectation-maximisation.

    Dempster, Laird and Rubin (1977); the covariance forms are among those of Celeux and Govaert
    (1995), doi:10.1016/0031-3203(94)00125-6.
    """

    takes_k: ClassVar[bool] = True
    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Log-likelihood")

    k: Clusters = DEFAULT_CLUSTERS
    covariance: Annotated[
        Literal["full", "tied", "diagonal", "spherical"] | None,
        Param(
            tr("Shape"),
            tr(
                "The covariance of a cluster. Automatic is full, or diagonal if the clusters have "
                "too few rows for so many columns."
            ),
            captions={
                "full": tr("Any ellipse (full)"),
                "tied": tr("One ellipse for all (tied)"),
                "diagonal": tr("Upright ellipses (diagonal)"),
                "spherical": tr("Circles (spherical)"),
            },
        ),
    ] = None
    restarts: Restarts = None
    max_iter: MaxIter = 500
    tol: Tolerance = 1e-5
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k)
        count, columns = space.vectors().shape
        roomy = columns <= max(_ALWAYS_FULL, count / self.k)
        form = self.covariance or ("full" if roomy else "diagonal")
        fit = self._fit(space, form, monitor)
        if not self.covariance and form == "full" and columns > _ALWAYS_FULL:
            shapeless = fit.sizes[fit.sizes <= 2 * columns].sum()
            if shapeless > _OUTLIERS * count:
                form = "diagonal"
                fit = self._fit(space, form, monitor.part(1, 1))
        return noting(fit, "covariance", self.covariance, form).with_notices(
            *space.vector_notices(), *straight_line_notices(space, tr("A Gaussian mixture"))
        )

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        return likeliest(space.vectors()[fitted_count:], clustering)

    def _fit(self, space: Space, form: str, monitor: Monitor) -> Clustering:
        points = space.vectors()
        count, columns = points.shape
        cells = columns * (columns if form in ("full", "tied") else 1)
        require_memory(
            8 * self.k * (2 * count + _MODELS_HELD * cells),
            tr("This Gaussian mixture"),
            tr("Ask for fewer clusters or diagonal covariances, or use k-means."),
        )
        options = EMOptions(self.restarts, self.max_iter, self.tol, self.seed)
        with monitor.active():
            return fit_mixture(GaussianRows(points, space.weights, self.k, form), options, monitor)
