"""k-means from start to finish: seeding, restarts, and sampling on large data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from covey.arrays import Floats
from covey.centers.lloyd import lloyd_steps
from covey.centers.restarts import Attempt, affordable, best_of
from covey.centers.rows import DenseRows, Rows
from covey.centers.seeding import farthest_first, plus_plus, uniform_sample, weighted_sample
from covey.centers.steps import Step, settle
from covey.clustering import Clustering
from covey.monitor import Monitor

_RESTART_BUDGET = 1e8  # in cells × centres
_WORTH_A_THREAD = 1e6
_SEEDING_ROWS = 4_000
_CONTEST_ROWS = 25_000
_CONTEST_TOLERANCE = 1e-5


@dataclass(frozen=True, eq=False)
class MeansSearch:
    k: int
    steps: Callable[[Rows, Floats, Monitor], Iterator[Step]] = lloyd_steps
    init: str = "k-means++"
    max_iter: int = 300
    tol: float = 0.0

    def best(self, rows: Rows, restarts: int | None, seed: int, monitor: Monitor) -> Clustering:
        """With `restarts` automatic and many rows, the starts compete on a sample."""
        if restarts is None and self.init != "farthest-first":
            sample = self.sample(rows, _CONTEST_ROWS, seed, monitor)
            if sample is not rows:
                contest = replace(self, tol=max(self.tol, _CONTEST_TOLERANCE))
                winner = contest._restarted(sample, None, seed, monitor.quiet())
                assert winner.centers is not None
                return replace(self.once(rows, winner.centers, monitor), chosen=winner.chosen)
        return self._restarted(rows, restarts, seed, monitor)

    def once(self, rows: Rows, start: Floats, monitor: Monitor) -> Clustering:
        return best_of(1, lambda attempt: self.refine(rows, start, attempt), 0, monitor)

    def refine(self, rows: Rows, start: Floats, attempt: Attempt) -> Clustering:
        steps = self.steps(rows, rows.centers_of(start), attempt.monitor)
        fit = settle(steps, attempt, self.max_iter, self.tol)
        summary = rows.summarise(fit.labels, start if fit.centers is None else fit.centers)
        centers = rows.centers_of(summary.means)
        return replace(fit, centers=centers, objective=rows.objective(summary))

    def start(self, rows: Rows, attempt: Attempt) -> Floats:
        if self.init == "random":
            return rows.at(attempt.random.choice(rows.count, self.k, replace=False))
        if self.init == "farthest-first":
            return rows.at(farthest_first(rows.costs, rows.count, self.k, attempt))
        return rows.at(plus_plus(rows.costs, rows.weights, self.k, attempt))

    def sample(self, rows: Rows, size: int, seed: int, monitor: Monitor) -> Rows:
        """Weighted rows that stand for all; `rows` itself unless that is several times more."""
        size = max(size, 50 * self.k)
        if rows.count < 3 * size or not isinstance(rows, DenseRows):
            return rows
        attempt = Attempt(0, np.random.default_rng(seed), monitor.quiet())
        few = rows.take(uniform_sample(rows.count, max(1000, 10 * self.k), attempt.random))
        rough = few.at(plus_plus(few.costs, few.weights, self.k, attempt))
        sample = rows.take(
            *weighted_sample(rows.nearest(rough)[1], rows.weights, size, attempt.random)
        )
        return sample if sample.count >= 2 * self.k else rows

    def _restarted(self, rows: Rows, count: int | None, seed: int, monitor: Monitor) -> Clustering:
        work = (rows.cells + 8 * rows.count) * (self.k + 8)
        automatic = {} if count else {"restarts": affordable(work, _RESTART_BUDGET, 10, 30)}
        pool = self.sample(rows, _SEEDING_ROWS, seed, monitor) if self.init == "k-means++" else rows
        fit = best_of(
            count or automatic["restarts"],
            lambda attempt: self.refine(rows, self.start(pool, attempt), attempt),
            seed,
            monitor,
            spread=_WORTH_A_THREAD < work < _RESTART_BUDGET,
        )
        return replace(fit, chosen=automatic)
