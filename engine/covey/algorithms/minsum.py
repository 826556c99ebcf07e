"""Min-sum clustering."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.pair_sums import summed_distances, total_within, transfer_steps
from covey.centers.pairwise import all_pairs_limit, contest_sample, nearest_rows, stored
from covey.centers.restarts import (
    DEFAULT_CLUSTERS,
    Attempt,
    Clusters,
    MaxIter,
    Restarts,
    best_of,
    noting,
    restarts_for,
)
from covey.centers.rows import fill_empty_clusters
from covey.centers.seeding import farthest_first, plus_plus
from covey.centers.steps import settle
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Seed
from covey.core.sampling import sample_rows
from covey.kernels import in_chunks
from covey.spaces.space import Space

_RESTART_BUDGET = 4e7  # in pairs of rows
_WORTH_A_THREAD = 700  # rows


@dataclass(frozen=True)
class MinSum(Algorithm):
    """The least total distance over all pairs of rows that share a cluster, by local search.

    The criterion is that of Sahni and Gonzalez (1976), doi:10.1145/321958.321975.
    """

    takes_k: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Sum over pairs")

    k: Clusters = DEFAULT_CLUSTERS
    restarts: Restarts = None
    max_iter: MaxIter = 1000
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k)
        require_memory(16 * self.k * len(space), tr("Min-sum"), tr("Ask for fewer clusters."))
        rows, sample = self._sample(space, monitor)
        few, whole = stored(sample, monitor), len(rows) == len(space)
        count = restarts_for(self.restarts, _RESTART_BUDGET / len(few) ** 2, 4, 30)

        def contest(attempt: Attempt) -> Clustering:
            seeds = plus_plus(few.distances, np.ones(len(few)), self.k, attempt)
            labels = nearest_rows(few, seeds)
            labels[seeds] = np.arange(self.k)
            return self._search(few, labels, attempt)

        listener = monitor if whole else monitor.quiet()
        fit = best_of(count, contest, self.seed, listener, spread=len(few) > _WORTH_A_THREAD)
        if not whole:
            sums = summed_distances(space, rows, fit.labels, self.k, monitor=monitor.part(0, 0.5))
            rest = monitor.part(0.5, 1)
            fit = best_of(1, lambda attempt: self._extend(space, sums, len(rows), attempt), 0, rest)
        return noting(fit, "restarts", self.restarts, count)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        """Where the row adds least to the total; a sample stands for a large table's clusters."""
        rows = sample_rows(fitted_count, all_pairs_limit(space))
        rows = np.union1d(rows, np.unique(clustering.labels, return_index=True)[1])
        labels = clustering.labels[rows].astype(np.int32)
        sums = summed_distances(space, rows, labels, clustering.clusters, fitted_count)
        sums *= (clustering.sizes / np.bincount(labels))[:, None]
        return np.asarray(sums.argmin(axis=0), np.int32)

    def _sample(self, space: Space, monitor: Monitor) -> tuple[Ints, Space]:
        """With at least `k` different rows, or the clusters would have to part equal ones."""
        rows, sample = contest_sample(space, self.k, self.seed)
        if sample.distinct_rows(self.k) == self.k:
            return rows, sample
        attempt = Attempt(0, np.random.default_rng(self.seed), monitor)
        rows = np.union1d(rows, farthest_first(space.distances, len(space), self.k, attempt))
        return rows, space.take(rows)

    def _search(self, space: Space, labels: Ints, attempt: Attempt) -> Clustering:
        steps = transfer_steps(space, labels, self.k, attempt.monitor)
        return settle(steps, attempt, self.max_iter)

    def _extend(self, space: Space, sums: Floats, sampled: int, attempt: Attempt) -> Clustering:
        """From every row's summed distances to the clusters of a sample."""
        parts = in_chunks(lambda a, b: sums[:, a:b].argmin(axis=0), len(space), chunk=1 << 14)
        labels = np.concatenate(parts).astype(np.int32)
        fill_empty_clusters(labels, self.k, lambda label: -sums[label])
        if len(space) <= all_pairs_limit(space):
            return self._search(space, labels, attempt)
        estimate = total_within(sums, labels) * len(space) / sampled
        attempt.report(1, labels, objective=estimate)
        text = tr(
            "There are too many rows to compare all pairs, so min-sum grouped {rows:,} of them and "
            "put each row where it adds least. The sum over pairs is an estimate.",
            rows=sampled,
        )
        return Clustering(labels, estimate, 1, notices=(Notice(text, code="sampled-min-sum"),))
