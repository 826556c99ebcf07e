"""k-prototypes, and k-modes."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.alternating import best_centers
from covey.centers.anchors import anchored, present_labels
from covey.centers.prototypes import MixedRows
from covey.centers.restarts import (
    DEFAULT_CLUSTERS,
    Clusters,
    MaxIter,
    Restarts,
    centers_of,
    noting,
)
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.spaces.space import Mixed, Space


@dataclass(frozen=True)
class KPrototypes(Algorithm):
    """Squared differences in the numbers, plus a cost for each category that differs.

    With no numbers it is k-modes. Huang (1998), doi:10.1023/A:1009769707641.
    """

    takes_k: ClassVar[bool] = True
    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Total cost")

    k: Clusters = DEFAULT_CLUSTERS
    gamma: Annotated[
        float | None,
        Param(
            tr("Weight of categories"),
            tr("What a differing category costs. Automatic is a typical number column's variance."),
            above=0,
            maximum=1e100,
            advanced=True,
        ),
    ] = None
    categorical: Annotated[
        Ints | None,
        Param(
            tr("Category columns"),
            tr("For an array: the positions, from 0, of the columns that hold category codes."),
            advanced=True,
        ),
    ] = None
    restarts: Restarts = None
    max_iter: MaxIter = 1000
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k)
        mixed = self._mixed(space)
        gamma = self.gamma or _typical_variance(mixed.numbers)
        rows = MixedRows(mixed, gamma, space.vectors())
        fit = best_centers(
            rows.weighing(space.weights), self.k, self.restarts, self.max_iter, self.seed, monitor
        )
        fit = anchored(fit, prototypes=centers_of(fit))
        fit = replace(fit, centers=rows.shown(centers_of(fit), fit.labels))
        return noting(fit, "gamma", self.gamma, gamma).with_notices(*space.vector_notices())

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        gamma = self.gamma or clustering.chosen["gamma"]
        rows = MixedRows(self._mixed(space), gamma, space.vectors())
        nearest = rows.nearest(np.array(clustering.details["prototypes"]))[0]
        return present_labels(clustering)[nearest[fitted_count:]]

    def _mixed(self, space: Space) -> Mixed:
        if space.mixed and self.categorical is None:
            return space.mixed
        points = space.vectors()
        is_category = np.full(points.shape[1], space.traits.categorical)
        if self.categorical is not None and np.size(self.categorical):
            try:
                is_category[np.asarray(self.categorical)] = True
            except IndexError:
                raise CoveyError(
                    tr(
                        "Category columns (categorical) must be positions from 0 to {last}.",
                        last=points.shape[1] - 1,
                    )
                ) from None
        codes = np.empty((len(points), np.count_nonzero(is_category)), np.int32)
        for place, column in enumerate(np.flatnonzero(is_category)):
            codes[:, place] = np.unique(points[:, column], return_inverse=True)[1]
        return Mixed(points[:, ~is_category], codes, np.ones(codes.shape[1]))


def _typical_variance(numbers: Floats) -> float:
    variances = (numbers - numbers[0]).var(axis=0, dtype=np.float64)
    return float(np.median(variances[variances > 0])) if variances.any() else 1.0
