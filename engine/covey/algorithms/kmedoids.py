"""k-medoids."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.anchors import anchored
from covey.centers.fasterpam import Medoids, steepest_steps, swap_steps
from covey.centers.pairwise import (
    all_pairs_limit,
    contest_sample,
    coordinates_of,
    placed_by_medoids,
    stored,
)
from covey.centers.restarts import (
    DEFAULT_CLUSTERS,
    Attempt,
    Clusters,
    Restarts,
    best_of,
    noting,
    restarts_for,
)
from covey.centers.seeding import greedy, plus_plus
from covey.centers.steps import Step, settle
from covey.centers.swap_bounds import screens
from covey.core.arrays import Ints
from covey.core.clustering import Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param, Seed
from covey.spaces.space import Space

_RESTART_BUDGET = 2e7  # in pairs of rows
_CLASSIC_BUDGET = 1e7  # pairs × medoids, up to which the first start is classic PAM
_WORTH_A_THREAD = 700  # rows
_SAMPLED_ROUNDS = 3
_FEWEST_CANDIDATES = 8  # for each cluster


@dataclass(frozen=True)
class KMedoids(Algorithm):
    """The least sum of distances from rows to their cluster's medoid, which is one of the rows.

    FasterPAM: Schubert and Rousseeuw (2021), doi:10.1016/j.is.2021.101804. Large tables start from
    the medoids of a sample, as in CLARA: Kaufman and Rousseeuw (1990).
    """

    takes_k: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Sum of distances")

    k: Clusters = DEFAULT_CLUSTERS
    restarts: Restarts = None
    candidates: Annotated[
        int | None,
        Param(
            tr("Rows tried as medoids"),
            tr("Automatic tries every row, unless there are too many to compare all pairs."),
            minimum=1,
            advanced=True,
        ),
    ] = None
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k)
        rows, sample = contest_sample(space, self.k, self.seed)
        few, tried = sample if screens(sample) else stored(sample, monitor), self._tried(space)
        count = restarts_for(self.restarts, _RESTART_BUDGET / len(few) ** 2, 4, 20)

        def contest(attempt: Attempt) -> Clustering:
            if attempt.number == 0 and self.k * len(few) ** 2 <= _CLASSIC_BUDGET:
                built = greedy(few.matrix(attempt.monitor.quiet()), self.k)
                if len(set(built)) == self.k:
                    return settle(steepest_steps(_begun(few, built, attempt)), attempt)
            start = plus_plus(few.distances, np.ones(len(few)), self.k, attempt)
            candidates = attempt.random.permutation(len(few))
            return settle(
                swap_steps(_begun(few, start, attempt), candidates, attempt.monitor), attempt
            )

        def finish(attempt: Attempt) -> Clustering:
            assert fit.medoids is not None
            medoids = _begun(space, rows[fit.medoids], attempt)
            return settle(_steps_on_all(medoids, tried, attempt.monitor), attempt)

        whole = few is space
        listener = monitor if whole else monitor.quiet()
        fit = best_of(count, contest, self.seed, listener, spread=len(few) > _WORTH_A_THREAD)
        if not whole:
            fit = best_of(1, finish, self.seed, monitor)
        if len(rows) < len(space) > tried:
            text = tr(
                "k-medoids used its sampled form: it started from {sampled:,} of the {rows:,} "
                "rows, and then tried the {tried:,} most promising as medoids. Every row is with "
                "its nearest medoid, and counts in the sum of distances.",
                sampled=len(rows),
                rows=len(space),
                tried=tried,
            )
            fit = noting(fit, "candidates", self.candidates, tried)
            fit = fit.with_notices(Notice(text, code="sampled-medoids"))
        return noting(anchored(fit), "restarts", self.restarts, count)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        return placed_by_medoids(space, fitted_count, clustering)

    def _tried(self, space: Space) -> int:
        limit = all_pairs_limit(space)
        affordable = len(space) if len(space) <= limit else limit**2 // 8 // len(space)
        return min(self.candidates or max(affordable, _FEWEST_CANDIDATES * self.k), len(space))


def _begun(space: Space, rows: Ints, attempt: Attempt) -> Medoids:
    if attempt.monitor.watched:
        attempt.begin(len(space), coordinates_of(space, np.asarray(rows)), medoids=np.array(rows))
    return Medoids(space, rows)


def _steps_on_all(medoids: Medoids, tried: int, monitor: Monitor) -> Iterator[Step]:
    """Where only some rows are tried, they are chosen afresh once the medoids have moved."""
    for _ in range(1 if tried == len(medoids.space) else _SAMPLED_ROUNDS):
        before = medoids.rows.copy()
        yield from swap_steps(medoids, medoids.likeliest(tried), monitor)
        if (medoids.rows == before).all():
            return
