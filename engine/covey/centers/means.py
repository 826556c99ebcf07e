"""k-means from start to finish: seeding, restarts, and sampling on large data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from covey.centers.hartigan_macqueen import hartigan_wong_steps, macqueen_steps
from covey.centers.lloyd import lloyd_steps
from covey.centers.restarts import (
    Attempt,
    best_of,
    centers_of,
    noting,
    objective_of,
    restarts_for,
)
from covey.centers.rows import DenseRows, Rows
from covey.centers.seeding import farthest_first, plus_plus, weighted_sample
from covey.centers.sparse_lloyd import sparse_lloyd_steps
from covey.centers.sparse_rows import SparseRows
from covey.centers.splitting import principal_start, relocated
from covey.centers.steps import Step, settle
from covey.core.arrays import Floats
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor
from covey.core.sampling import sample_rows
from covey.spaces.space import Space
from covey.spaces.sparse import FEW_COLUMNS

_RESTART_BUDGET = 1e8  # in cells × centres
_UTMOST_BUDGET = 4e9  # past which even a handful of starts is too slow
_WORTH_A_THREAD = 1e6
_SEEDING_ROWS = 4_000
_CONTEST_ROWS = 25_000
_CONTEST_TOLERANCE = 1e-5
_RELOCATION_RANKS = 3
_MOST_RELOCATIONS = 40
_MOST_TO_RELOCATE = 1000
_CLEAR_GAIN = 1e-4


def rows_of(space: Space) -> Rows:
    """The rows as k-means sees them. Wide sparse ones stay sparse, unless they need centring."""
    spherical = space.traits.directional
    wide = space.sparse is not None and space.sparse.shape[1] > FEW_COLUMNS
    if wide and not space.traits.centered:
        return SparseRows(space.sparse, space.weights, spherical)
    return DenseRows(space.vectors(), space.weights, spherical)


def default_tolerance(count: int) -> float:
    return 0.0 if count <= 100_000 else count * 1e-12


@dataclass(frozen=True, eq=False)
class MeansSearch:
    k: int
    algorithm: str = "lloyd"
    init: str = "k-means++"
    max_iter: int = 300
    tol: float = 0.0

    def best(self, rows: Rows, restarts: int | None, seed: int, monitor: Monitor) -> Clustering:
        """With `restarts` automatic and many rows, the starts compete on a sample."""
        if self.init == "pca":
            sample = self.sample(rows, _CONTEST_ROWS, 0, monitor)
            return self.once(rows, principal_start(sample, self.k, monitor), monitor)
        if restarts is None and self.init != "farthest-first":
            sample = self.sample(rows, _CONTEST_ROWS, seed, monitor)
            if sample is not rows:
                contest = replace(self, tol=max(self.tol, _CONTEST_TOLERANCE))
                winner = contest._restarted(sample, None, seed, monitor.quiet())
                return replace(self.once(rows, centers_of(winner), monitor), chosen=winner.chosen)
        return self._restarted(rows, restarts, seed, monitor)

    def once(self, rows: Rows, start: Floats, monitor: Monitor) -> Clustering:
        return best_of(1, lambda attempt: self.refine(rows, start, attempt), 0, monitor)

    def refine(self, rows: Rows, start: Floats, attempt: Attempt) -> Clustering:
        start = rows.centers_of(start)
        steps = self._steps(rows, start, attempt.monitor)
        if isinstance(rows, SparseRows):  # their centres are too wide to keep, or to draw
            attempt = replace(attempt, shown=lambda *_: None)
        attempt.begin(rows.count, start)
        fit = settle(steps, attempt, self.max_iter, self.tol)
        labels, centers = fit.labels, centers_of(fit).copy()
        # Cut short, Lloyd's rows would otherwise be one move of the centres behind.
        behind = self.algorithm == "lloyd" and (self.tol or fit.iterations == self.max_iter)
        if behind:
            labels = next(steps).labels
        summary = rows.summarise(labels, centers)
        if not behind:
            centers = rows.centers_of(summary.means)
        objective = rows.objective(summary, centers)
        return replace(fit, labels=labels, centers=centers, objective=objective)

    def start(self, rows: Rows, attempt: Attempt) -> Floats:
        if self.init == "random":
            return rows.at(attempt.random.choice(rows.count, self.k, replace=False))
        if self.init == "farthest-first":
            return rows.at(farthest_first(rows.costs, rows.count, self.k, attempt))
        return rows.at(plus_plus(rows.costs, rows.weights, self.k, attempt))

    def sample(self, rows: Rows, size: int, seed: int, monitor: Monitor) -> Rows:
        """Weighted rows that stand for all; `rows` itself unless that is several times more."""
        size = max(size, 50 * self.k)
        if rows.count < 3 * size:
            return rows
        attempt = Attempt(0, np.random.default_rng(seed), monitor.quiet())
        few = rows.take(sample_rows(rows.count, max(1000, 10 * self.k), seed))
        rough = few.at(plus_plus(few.costs, few.weights, self.k, attempt))
        sample = rows.take(
            *weighted_sample(rows.nearest(rough)[1], rows.weights, size, attempt.random)
        )
        return sample if sample.count >= 2 * self.k else rows

    def _steps(self, rows: Rows, start: Floats, monitor: Monitor) -> Iterator[Step]:
        lloyd = sparse_lloyd_steps if isinstance(rows, SparseRows) else lloyd_steps
        by_name = {"lloyd": lloyd, "macqueen": macqueen_steps, "hartigan-wong": hartigan_wong_steps}
        return by_name[self.algorithm](rows, start, monitor)

    def _restarted(self, rows: Rows, given: int | None, seed: int, monitor: Monitor) -> Clustering:
        work = (rows.cells + 8 * rows.count) * (self.k + 8)
        utmost = int(_UTMOST_BUDGET / work)
        count = restarts_for(given, max(_RESTART_BUDGET / work, min(utmost, 6)), 1, 30)
        pool = self.sample(rows, _SEEDING_ROWS, seed, monitor) if self.init == "k-means++" else rows
        share = 1.0 if given else 0.7
        fit = best_of(
            count,
            lambda attempt: self.refine(rows, self.start(pool, attempt), attempt),
            seed,
            monitor.part(0, share),
            spread=_WORTH_A_THREAD < work < _RESTART_BUDGET,
        )
        if given is None:
            numbers = range(count, count + min(utmost, _MOST_RELOCATIONS))
            fit = self.relocating(rows, fit, numbers, monitor.part(share, 1))
        return noting(fit, "restarts", given, count)

    def relocating(
        self, rows: Rows, fit: Clustering, numbers: range, monitor: Monitor
    ) -> Clustering:
        """Start again from the best so far with one centre moved, for as long as that helps."""
        if not 2 < self.k <= _MOST_TO_RELOCATE:
            return fit
        failures, random = 0, np.random.default_rng(0)
        for turn, number in enumerate(numbers):
            if failures == _RELOCATION_RANKS or not objective_of(fit):
                break
            listener = monitor.part(1 - 0.8**turn, 1 - 0.8 ** (turn + 1))
            start = relocated(rows, fit.labels, centers_of(fit), failures, listener)
            rival = self.refine(rows, start, Attempt(number, random, listener))
            gain = 1 - objective_of(rival) / objective_of(fit)
            failures = 0 if gain > _CLEAR_GAIN else failures + 1
            if gain > 1e-12:
                fit = replace(rival, restart=number)
        return fit
