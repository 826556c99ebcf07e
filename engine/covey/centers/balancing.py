"""k-means whose clusters' loads stay within bounds."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from covey.centers.load_repair import repair_loads
from covey.centers.means import MeansSearch
from covey.centers.restarts import Attempt, best_of, centers_of, noting, objective_of, restarts_for
from covey.centers.rows import Rows, fill_empty_clusters
from covey.centers.steps import Step, settle
from covey.centers.transport import Bounds, Transport
from covey.core.arrays import Floats
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor
from covey.core.sampling import sample_rows

_CONTEST_ROWS = 1_500
_ROWS_PER_CLUSTER = 50
_GROWTH = 16  # from one sample to the next
_RESTART_BUDGET = 2e5  # rows × centres
_CONTEST_TOLERANCE = 1e-3


@dataclass(frozen=True)
class BalancedSearch:
    """A result's `details` hold its `prices`, and whether it `fits` the bounds."""

    k: int
    low: float
    high: float
    max_iter: int
    tol: float

    def best(self, rows: Rows, restarts: int | None, seed: int, monitor: Monitor) -> Clustering:
        """Starts compete on a sample. Ever larger samples then hand on centres and prices."""
        size = max(_CONTEST_ROWS, _ROWS_PER_CLUSTER * self.k)
        search, few = self._sample(rows, size, seed)
        count = restarts_for(restarts, _RESTART_BUDGET / (few.count * self.k), 4, 20)
        listener = monitor if few is rows else monitor.quiet()
        fit = best_of(
            count,
            lambda attempt: search.refine(
                few, search.start(few, attempt), np.zeros(self.k), attempt
            ),
            seed,
            listener,
            spread=few.count >= _CONTEST_ROWS,
            merit=lambda fit: -objective_of(fit) if fit.details["fits"] else -1e300,
        )
        while few is not rows:
            size *= _GROWTH
            search, few = self._sample(rows, size, seed)
            listener = monitor if few is rows else monitor.quiet()
            attempt = Attempt(0, np.random.default_rng(seed), listener)
            fit = search.refine(few, centers_of(fit), fit.details["prices"], attempt)
        return noting(fit, "restarts", restarts, count)

    def start(self, rows: Rows, attempt: Attempt) -> Floats:
        """In turn from k-means++, which suits separate groups, and from rows drawn by weight."""
        if attempt.number % 2 == 0:
            return MeansSearch(self.k).start(rows, attempt)
        chances = rows.weights / rows.weights.sum()
        return rows.at(attempt.random.choice(rows.count, self.k, replace=False, p=chances))

    def refine(self, rows: Rows, start: Floats, prices: Floats, attempt: Attempt) -> Clustering:
        transport = Transport(rows.points, rows.weights, self._bounds(rows.weights), prices)
        attempt.begin(rows.count, start)
        fit = settle(self._steps(rows, start, transport, attempt), attempt, self.max_iter, self.tol)
        loads = np.bincount(fit.labels, rows.weights, self.k)
        fits = self.low * (1 - 1e-9) <= loads.min() and loads.max() <= self.high * (1 + 1e-9)
        return replace(fit, details={"prices": transport.prices, "fits": np.array(fits)})

    def _steps(
        self, rows: Rows, centers: Floats, transport: Transport, attempt: Attempt
    ) -> Iterator[Step]:
        before, even = np.full(rows.count, -1), np.ptp(rows.weights) == 0
        while True:
            labels = transport.assign(centers).copy()
            if not even:
                flag = attempt.monitor.flag
                repair_loads(transport.costs, rows.weights, labels, self.low, self.high, flag)
            fill_empty_clusters(labels, self.k, lambda label: -transport.costs[:, label])
            summary = rows.summarise(labels, centers)
            centers = rows.centers_of(summary.means)
            moved = int(np.count_nonzero(labels != before))
            yield Step(labels, centers, rows.objective(summary, centers), moved)
            before = labels

    def _bounds(self, weights: Floats) -> Bounds:
        """Equal rows fill whole places. Unequal ones aim inside the bounds, as they overshoot."""
        heaviest = float(weights.max())
        if heaviest == weights.min():
            low, high = whole_places(self.low / heaviest, self.high / heaviest)
            return Bounds(low * heaviest, high * heaviest, heaviest / 2)
        mean, room = float(weights.sum()) / self.k, min(heaviest, (self.high - self.low) / 4)
        slack = max(float(np.quantile(weights[:: len(weights) // 10_000 + 1], 0.9)), room)
        return Bounds(min(self.low + slack, mean), max(self.high - slack, mean), slack)

    def _sample(self, rows: Rows, size: int, seed: int) -> tuple["BalancedSearch", Rows]:
        """Equal rows, drawn in proportion to their weight, with the bounds scaled to suit."""
        if rows.count < 2 * size:
            return self, rows
        if np.ptp(rows.weights):
            chances = rows.weights / rows.weights.sum()
            drawn = np.sort(np.random.default_rng(seed).choice(rows.count, size, p=chances))
        else:
            drawn = sample_rows(rows.count, size, seed)
        share = size / rows.weights.sum()
        low, high = math.floor(self.low * share), math.ceil(self.high * share)
        tol = max(self.tol, _CONTEST_TOLERANCE if size <= _CONTEST_ROWS * _GROWTH / 2 else 0)
        return replace(self, low=low, high=high, tol=tol), rows.take(drawn, np.ones(size))


def whole_places(low: float, high: float) -> tuple[int, int]:
    return max(math.ceil(low * (1 - 1e-12)), 1), math.floor(high * (1 + 1e-12))
