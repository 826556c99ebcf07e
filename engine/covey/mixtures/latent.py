"""Rows as latent classes, within which answers are independent and numbers are Gaussian."""

from copy import copy
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, NamedTuple, Self

import numpy as np

from covey.centers.anchors import anchored, present_labels
from covey.centers.means import MeansSearch
from covey.centers.restarts import Attempt
from covey.centers.rows import DenseRows, chunk_for
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor, active_monitor
from covey.core.sampling import sample_rows
from covey.kernels import in_chunks
from covey.mixtures.bundles import Bundles
from covey.mixtures.em import Mixture
from covey.mixtures.floors import floors_of
from covey.mixtures.gaussian_passes import TILE, Gaussians, gaussians, updated
from covey.mixtures.latent_levels import fitted_levels, level_parameters
from covey.mixtures.latent_pass import Cases, expect
from covey.mixtures.measurements import NOMINAL, Measurements, Scheme

_CONTEST_ROWS = 10_000
_START_ROWS = 2_000
_START_DOUBT = 0.1  # of each starting row's membership, spread over all classes
_MOST_INDICATORS = 30
_WORK_PER_CHUNK = 1 << 21


class Classes(NamedTuple):
    numbers: Gaussians
    levels: Floats
    """Levels × classes: log-probabilities."""


class LatentRows(Mixture[Classes]):
    """With `full`, the numbers of a class may be correlated; with `tied`, alike in every class."""

    def __init__(
        self,
        cells: Measurements,
        scheme: Scheme,
        weights: Floats | None,
        k: int,
        full: bool,
        tied: bool = False,
    ) -> None:
        self.k, self._scheme, self._tied = k, scheme, tied
        self._columns = columns = cells.numbers.shape[1]
        self._lines = columns if full and columns else 1
        self._hold(cells, np.ones(len(cells.codes)) if weights is None else weights)
        if columns:
            self._floors = floors_of(_filled(cells.numbers[sample_rows(len(cells.codes), 2000)]))
        shape = columns * (self._lines + 1) // 2
        # Shrinking leaves a class only this share of its own covariance to fit.
        own = 1 - self._prior_rows / (self._prior_rows + len(self.weights) / k)
        self.free_parameters = (
            k - 1 + k * columns + round(shape * (1 + (k - 1) * own)) + level_parameters(scheme, k)
        )

    def sample(self, seed: int, monitor: Monitor) -> Self:
        size = max(_CONTEST_ROWS, 100 * self.k)
        if len(self.weights) < 3 * size:
            return self
        part, rows = copy(self), sample_rows(len(self.weights), size, seed)
        part._hold(self._cells.take(rows), self.weights[rows])
        return part

    def start(self, attempt: Attempt) -> Classes:
        """From k-means; every other start stops it early, so that the starts differ."""
        quiet = replace(attempt, monitor=attempt.monitor.quiet())
        rows, points = self._pool
        search = MeansSearch(self.k, max_iter=1 if attempt.number % 2 else 20, tol=1e-3)
        return self.start_from(
            rows, search.refine(points, search.start(points, quiet), quiet).labels
        )

    def start_from(self, rows: Ints, labels: Ints) -> Classes:
        """The model of a grouping of these rows."""
        cells, k = self._cells.take(rows), self.k
        shares = np.eye(k)[labels] * self.weights[rows, None]
        blurred = (1 - _START_DOUBT) * shares + _START_DOUBT * shares.mean(axis=1, keepdims=True)
        counts = self._bundles.counted(self._cases.patterns[rows], blurred)
        masses, numbers = shares.sum(axis=0) + 1e-9, _filled(cells.numbers)
        means = shares.T @ numbers / masses[:, None]
        moments = np.zeros((k, self._lines + 2, self._columns))
        for label in range(k if self._columns else 0):
            offsets = numbers[labels == label] - means[label]
            weighted = offsets * shares[labels == label, label, None]
            diagonal = self._lines == 1
            moments[label, :-2] = (weighted * offsets).sum(0) if diagonal else weighted.T @ offsets
            moments[label, -1, 0] = masses[label]
        shapes = np.empty((k, self._lines, self._columns))
        blank = Classes(Gaussians(masses, means, shapes, shapes, masses), np.zeros_like(counts))
        for _ in range(3):  # ordered answers are fitted by steps
            blank = blank._replace(levels=self._fitted_levels(counts, blank))
        return self._next(blank, masses, counts, moments)

    def step(self, model: Classes, labels: Ints, memberships: Floats) -> tuple[float, Classes]:
        likelihood, counts, moments = self.expected(model, labels, memberships)
        masses, counts = self._bundles.by_level(counts, self.k)
        return float(likelihood) + self._log_slope, self._next(model, masses, counts, moments)

    def expected(self, model: Classes, labels: Ints, memberships: Floats) -> list[Floats]:
        """The expectation step: the log-likelihood, the counts and the moments."""
        white = model.numbers.whiteners
        precisions = white**2 if self._lines == 1 else white.transpose(0, 2, 1) @ white
        table = self._bundles.table(model.levels)
        arguments = (self._cases, table, model.numbers, precisions, labels, memberships)
        chunks = min(self.work / _WORK_PER_CHUNK, len(labels) / TILE)
        chunk = chunk_for(len(labels), chunks, table.size * 16)
        parts = in_chunks(expect, len(labels), *arguments, chunk=chunk)
        return [reduce(np.add, each) for each in zip(*parts, strict=True)]

    def shown(self, model: Classes, labels: Ints) -> dict[str, Any]:
        return {}

    def completed(self, fit: Clustering, model: Classes) -> Clustering:
        masses, means, covariances, *_ = model.numbers
        return anchored(
            replace(fit, proportions=masses / masses.sum()),
            **self._scheme._asdict(),
            masses=masses,
            means=means,
            shapes=covariances,
            log_chances=model.levels,
        )

    @property
    def _prior_rows(self) -> float:
        return 1e100 if self._tied else self._lines + 2

    def _hold(self, cells: Measurements, weights: Floats) -> None:
        self._cells, self.weights = cells, np.ascontiguousarray(weights, np.float64)
        self._bundles = Bundles(self._scheme, len(weights))
        self._cases = Cases(cells.numbers, self._bundles.patterns(cells.codes), self.weights)
        self._log_slope = float(cells.log_slopes @ self.weights)
        each = self._columns * (self._lines + 2) + 20 + 2 * self._cases.patterns.shape[1]
        self.work = len(weights) * self.k * each
        vars(self).pop("_pool", None)

    @cached_property
    def _pool(self) -> tuple[Ints, DenseRows]:
        """A few rows, with coordinates for k-means."""
        rows = sample_rows(len(self.weights), max(_START_ROWS, 20 * self.k))
        cells, scheme = self._cells.take(rows), self._scheme
        scales, flags = [_filled(cells.numbers)], []
        for codes, column in zip(cells.codes.T, scheme.answers(), strict=True):
            size = scheme.starts[column + 1] - scheme.starts[column]
            if scheme.kinds[column] == NOMINAL:
                commonest = np.argsort(-np.bincount(codes, minlength=size)[:size], kind="stable")
                flags.append(codes[:, None] == commonest[:_MOST_INDICATORS])
            else:
                scales.append(_filled(np.where(codes < size, codes, np.nan)[:, None]))
        scaled = np.hstack(scales)
        scaled -= scaled.mean(axis=0)
        spreads = scaled.std(axis=0)
        points = np.hstack((scaled / np.where(spreads > 0, spreads, 1), *flags))
        return rows, DenseRows(np.ascontiguousarray(points), self.weights[rows], False)

    def _fitted_levels(self, counts: Floats, model: Classes) -> Floats:
        kinds, starts, levels, _ = self._scheme
        return fitted_levels(kinds, starts, levels, counts, model.levels)

    def _next(self, model: Classes, masses: Floats, counts: Floats, moments: Floats) -> Classes:
        numbers, flag = model.numbers, active_monitor().flag
        masses, shapes = np.maximum(masses, masses.sum() * 1e-100), numbers.covariances
        if self._columns:
            numbers = updated(numbers, moments, self._floors, False, False, flag)
            pooled = np.tensordot(masses / masses.sum(), numbers.covariances, 1)
            prior = self._prior_rows * min(float(self.weights.mean()), 1.0)
            shapes = numbers.covariances - pooled
            shapes = pooled + shapes * (masses / (masses + prior))[:, None, None]
        fitted = gaussians(masses, numbers.means, shapes, flag)
        return Classes(fitted, self._fitted_levels(counts, model))


def scheme_in(fit: Clustering) -> Scheme:
    return Scheme(*(np.array(fit.details[name]) for name in Scheme._fields))


def likeliest(cells: Measurements, fit: Clustering) -> Ints:
    """Each row's most probable class under a fitted model."""
    masses, means, shapes, logs = (
        np.array(fit.details[name], np.float64, order="C")
        for name in ("masses", "means", "shapes", "log_chances")
    )
    scheme, k, columns = scheme_in(fit), len(masses), cells.numbers.shape[1]
    # The kernels do not check bounds, and these arrays may come from a file.
    fitting = means.shape == (k, columns) and logs.shape == (scheme.starts[-1], k)
    if not (fitting and shapes.shape in ((k, 1, columns), (k, columns, columns))):
        raise ValueError("The model does not fit its columns.")
    labels = np.zeros(len(cells.codes), np.int32)
    if len(labels):
        model = Classes(gaussians(masses, means, shapes, active_monitor().flag), logs)
        rows = LatentRows(cells, scheme, None, k, shapes.shape[1] > 1)
        rows.expected(model, labels, np.empty((0, k)))
    return present_labels(fit)[labels]


def _filled(numbers: Floats) -> Floats:
    """With each column's mean in its gaps. Only starts are made from these."""
    known = ~np.isnan(numbers)
    means = np.where(known, numbers, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    return np.where(known, numbers, means)
