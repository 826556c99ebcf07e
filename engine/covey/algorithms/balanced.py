"""Balanced clusters."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.anchors import anchored, present_labels
from covey.centers.balancing import BalancedSearch, whole_places
from covey.centers.nearest import nearest_center
from covey.centers.restarts import DEFAULT_CLUSTERS, Clusters, MaxIter, Restarts, centers_of
from covey.centers.rows import DenseRows, as_doubles
from covey.centers.straight import straight_line_notices
from covey.core.arrays import Array, Floats, Ints
from covey.core.clustering import Clustering
from covey.core.errors import CoveyError
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param, Seed
from covey.core.wording import number
from covey.spaces.space import Space

_SETTLED = 1e-4
_EXACT_ROWS = 3_000


@dataclass(frozen=True)
class Balanced(Algorithm):
    """k-means in which every cluster has about the same number of rows, or the same workload.

    Bradley, Bennett and Demiriz (2000), "Constrained k-means clustering". Row weights are the
    workload.
    """

    takes_k: ClassVar[bool] = True
    seeks_groups: ClassVar[bool] = False
    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Sum of squares")

    k: Clusters = DEFAULT_CLUSTERS
    tolerance: Annotated[
        float,
        Param(
            tr("Within"),
            tr("How far a cluster's rows, or total weight, may be from the mean."),
            minimum=0,
            maximum=100,
            share=True,
        ),
    ] = 0.05
    min_size: Annotated[
        float | None,
        Param(
            tr("Least size"),
            tr("In rows, or in total weight. Setting a size replaces the share above."),
            minimum=0,
        ),
    ] = None
    max_size: Annotated[
        float | None,
        Param(
            tr("Greatest size"),
            tr("In rows, or in total weight. Setting a size replaces the share above."),
            above=0,
        ),
    ] = None
    restarts: Restarts = None
    max_iter: MaxIter = 300
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k)
        job = tr("Balancing these clusters")
        require_memory(20 * self.k * (len(space) + self.k), job, tr("Ask for fewer clusters."))
        rows = DenseRows(as_doubles(space.vectors()), space.weights, space.traits.directional)
        low, high, notices = self._limits(rows.weights)
        tol = _SETTLED if rows.count > _EXACT_ROWS or np.ptp(rows.weights) else 0.0
        with monitor.active():
            search = BalancedSearch(self.k, low, high, self.max_iter, tol)
            fit = search.best(rows, self.restarts, self.seed, monitor)
        if not fit.details["fits"]:
            raise self._too_uneven(np.bincount(fit.labels, rows.weights))
        clustering = anchored(fit, prices=fit.details["prices"]).with_notices(
            *notices, *space.vector_notices(), *straight_line_notices(space, tr("Balancing"))
        )
        why = tr("They were drawn to share out the load, so they need not be natural groups.")
        return replace(clustering, explanation=why)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        """By the territories' own borders: a price is one more coordinate of its centre."""
        present, prices = present_labels(clustering), clustering.details["prices"]
        lifted = np.column_stack((centers_of(clustering)[present], np.sqrt(prices - prices.min())))
        later = np.pad(space.vectors()[fitted_count:], ((0, 0), (0, 1)))
        return present[nearest_center(later, lifted)[0]]

    def for_subsample(self, rows: Ints, k: int, seed: int) -> "Balanced":
        """Sizes in rows do not carry over to fewer rows, so the share stands in for them."""
        return Balanced(k, self.tolerance, restarts=self.restarts, seed=seed)

    @property
    def _sized(self) -> bool:
        return self.min_size is not None or self.max_size is not None

    def _limits(self, weights: Floats) -> tuple[float, float, tuple[Notice, ...]]:
        whole, heaviest = float(weights.sum()), float(weights.max())
        mean, even = whole / self.k, heaviest == weights.min()
        low, high = mean * (1 - self.tolerance), mean * (1 + self.tolerance)
        if self._sized:
            low, high = self.min_size or 0.0, min(self.max_size or whole, whole)
        most, least = mean, max(mean, heaviest)  # what `low` and `high` may be at their tightest
        if even:
            count = len(weights) / self.k
            most, least = math.floor(count) * heaviest, math.ceil(count) * heaviest
            low, high = (heaviest * each for each in whole_places(low / heaviest, high / heaviest))
        if low <= most and high >= least:
            return low, high, ()
        if even and not self._sized:
            text = tr(
                "The rows do not divide evenly enough for that, so the clusters differ by one row."
            )
            return most, least, (Notice(text, code="balanced-by-one-row"),)
        if not self._sized:
            raise CoveyError(
                tr(
                    "One row alone weighs {weight}, and the mean cluster {mean}. Allow a share of "
                    "at least {share:g} (tolerance), or ask for fewer clusters.",
                    weight=number(heaviest),
                    mean=number(mean),
                    share=_rounded_up(heaviest / mean - 1),
                )
            )
        if low > most:
            raise CoveyError(
                tr(
                    "{k:,} clusters cannot each have {asked}. The least size can be {possible} at "
                    "most.",
                    k=self.k,
                    asked=number(low, 6),
                    possible=number(most, 6),
                )
            )
        raise CoveyError(
            tr(
                "{k:,} clusters of at most {asked} cannot hold every row. The greatest size must "
                "be at least {possible}.",
                k=self.k,
                asked=number(high, 6),
                possible=number(least, 6),
            )
        )

    def _too_uneven(self, loads: Array) -> CoveyError:
        if self._sized:
            return CoveyError(
                tr(
                    "The rows' weights are too uneven for these sizes. The nearest found run from "
                    "{least} to {greatest}.",
                    least=number(loads.min(), 6),
                    greatest=number(loads.max(), 6),
                )
            )
        share = _rounded_up(float(np.abs(loads / loads.mean() - 1).max()))
        return CoveyError(
            tr(
                "The rows' weights are too uneven to balance so closely. The nearest share "
                "(tolerance) found is {share:g}.",
                share=share,
            )
        )


def _rounded_up(share: float) -> float:
    return math.ceil(share * 1000) / 1000
