"""Rows of counts as a mixture of multinomial distributions."""

import math
from copy import copy
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple, Self

import numpy as np

from covey.centers.anchors import anchored, present_labels
from covey.centers.means import MeansSearch
from covey.centers.restarts import Attempt
from covey.centers.rows import DenseRows, Rows, chunk_for
from covey.centers.sparse_rows import SparseRows, add_products, with_spare_lines
from covey.core.arrays import Floats, Ints, Sparse
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor
from covey.core.sampling import sample_rows
from covey.kernels import in_chunks, kernel
from covey.kernels.simd import LANES
from covey.mixtures.em import Mixture, normalise
from covey.spaces.sparse import FEW_COLUMNS, row_of_entries
from covey.spaces.sparse_tiles import Lines

_TILE = 256
_WORK_PER_CHUNK = 1 << 22
_CONTEST_ROWS = 10_000
_START_ROWS = 5_000


class Multinomials(NamedTuple):
    proportions: Floats
    chances: Floats
    """Columns × clusters; each cluster's add up to 1."""


class CountRows(Mixture[Multinomials]):
    """`smoothing` is added to every cluster's count of every column."""

    def __init__(self, counts: Sparse, weights: Floats | None, k: int, smoothing: float) -> None:
        self.k, self._smoothing = k, smoothing
        self.free_parameters = k * counts.shape[1] - 1
        self._hold(SparseRows(counts, weights, False))
        self._pool, size = self._rows, max(_CONTEST_ROWS, 50 * k)
        if self._rows.count >= 3 * size:
            self._pool = self._rows.take(sample_rows(self._rows.count, size))
        self._roots = _root_shares(self._pool)

    def sample(self, seed: int, monitor: Monitor) -> Self:
        if self._pool is self._rows:
            return self
        part = copy(self)
        part._hold(self._pool)
        return part

    def start(self, attempt: Attempt) -> Multinomials:
        """From k-means under Hellinger's distance; every other start stops it early."""
        quiet = replace(attempt, monitor=attempt.monitor.quiet())
        search = MeansSearch(self.k, max_iter=2 if attempt.number % 2 else 30, tol=1e-4)
        seeds = search.start(search.sample(self._roots, _START_ROWS, 0, quiet.monitor), quiet)
        labels = search.refine(self._roots, seeds, quiet).labels
        summary = self._pool.summarise(labels, np.zeros_like(seeds))
        return self._fitted(summary.masses, summary.means.T * summary.masses)

    def step(
        self, model: Multinomials, labels: Ints, memberships: Floats
    ) -> tuple[float, Multinomials]:
        logs = with_spare_lines(np.log(model.chances)), np.log(model.proportions)
        arguments = (self._rows.lines, self.weights, *logs, labels, memberships)
        chunk = chunk_for(len(labels), self.work / _WORK_PER_CHUNK, model.chances.size * 8)
        likelihoods, masses, totals = zip(
            *in_chunks(_gather, len(labels), *arguments, chunk=chunk), strict=True
        )
        return sum(likelihoods) + self._orderings, self._fitted(
            reduce(np.add, masses), reduce(np.add, totals)
        )

    def shown(self, model: Multinomials, labels: Ints) -> dict[str, Any]:
        return {}

    def completed(self, fit: Clustering, model: Multinomials) -> Clustering:
        fit = replace(fit, proportions=model.proportions)
        return anchored(fit, distributions=model.chances.T.copy())

    def _hold(self, rows: SparseRows) -> None:
        self._rows, self.weights = rows, rows.weights
        self.work = (2 * rows.cells + 20 * rows.count) * self.k
        self._orderings = sum(
            in_chunks(_log_orderings, rows.count, rows.lines, rows.weights, chunk=16 * _TILE)
        )

    def _fitted(self, masses: Floats, totals: Floats) -> Multinomials:
        chances = np.add(totals, self._smoothing, order="C")
        chances /= chances.sum(axis=0)
        return Multinomials(np.maximum(masses / masses.sum(), 1e-100), np.maximum(chances, 1e-300))


def likeliest(counts: Sparse, fit: Clustering) -> Ints:
    """Each row's most probable cluster under a fitted mixture."""
    assert fit.proportions is not None
    present = present_labels(fit)
    scores = counts @ np.log(fit.details["distributions"].T) + np.log(fit.proportions[present])
    return np.asarray(present[scores.argmax(axis=1)])


def _root_shares(rows: SparseRows) -> Rows:
    """The square roots of each row's shares, in which an empty row counts for next to nothing."""
    roots = rows.points.copy()
    totals = roots.sum(axis=1)
    roots.data = np.sqrt(roots.data / totals[row_of_entries(roots)])
    weights = rows.weights * np.where(totals > 0, 1, 1e-6)
    if rows.columns <= FEW_COLUMNS:
        return DenseRows(roots.toarray(), weights, True)
    return SparseRows(roots, weights, True)


@kernel
def _log_orderings(start: int, stop: int, lines: Lines, weights: Floats) -> float:
    """The multinomial coefficients, which no model changes."""
    starts, _, values = lines
    whole = 0.0
    for row in range(start, stop):
        total = repeats = 0.0
        for entry in range(starts[row], starts[row + 1]):
            total += values[entry]
            repeats += 0.0 if values[entry] == 1 else math.lgamma(values[entry] + 1)
        whole += weights[row] * (math.lgamma(total + 1) - repeats)
    return whole


@kernel(reorder=True)
def _gather(
    start: int,
    stop: int,
    lines: Lines,
    weights: Floats,
    log_chances: Floats,
    log_proportions: Floats,
    labels: Ints,
    memberships: Floats,
) -> tuple[float, Floats, Floats]:
    """The rows' log-likelihood, each cluster's mass, and its expected counts."""
    starts, indices, values = lines
    k = len(log_proportions)
    masses, totals = np.zeros(k), np.zeros((len(log_chances) - LANES, k))
    by_row, scores, shares = np.empty((_TILE, k)), np.empty((k, _TILE)), np.empty(k)
    likelihood = 0.0
    for first in range(start, stop, _TILE):
        count = min(_TILE, stop - first)
        for row in range(count):
            for label in range(k):
                by_row[row, label] = log_proportions[label]
        add_products(lines, first, log_chances, by_row[:count])
        for row in range(count):
            for label in range(k):
                scores[label, row] = by_row[row, label]
        likelihood += normalise(scores, first, count, weights, labels)
        for row in range(count):
            for label in range(k):
                shares[label] = scores[label, row] * weights[first + row]
                masses[label] += shares[label]
            for label in range(k if len(memberships) else 0):
                memberships[first + row, label] = scores[label, row]
            for entry in range(starts[first + row], starts[first + row + 1]):
                column, value = np.uint32(indices[entry]), values[entry]
                for label in range(k):
                    totals[column, label] += value * shares[label]
    return likelihood, masses, totals
