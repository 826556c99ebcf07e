"""Rows as a mixture of Gaussians: where to start, and how narrow a cluster may get."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from covey.centers.means import MeansSearch
from covey.centers.restarts import Attempt, centers_of, objective_of
from covey.centers.rows import DenseRows, Rows, as_doubles, chunk_for
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor, active_monitor
from covey.core.notice import Notice
from covey.kernels import in_chunks
from covey.mixtures.em import Mixture
from covey.mixtures.floors import SHARE_OF_VARIANCE, floors_of
from covey.mixtures.gaussian_passes import TILE, Gaussians, gather, gaussians, updated

_WORK_PER_CHUNK = 1 << 22
_START_ROWS = 3_000
_CONTEST_ROWS = 10_000
_MOST_TO_WHITEN = 60
_FIRST_TRIES = 2


class GaussianRows(Mixture[Gaussians]):
    def __init__(self, points: Floats, weights: Floats | None, k: int, form: str) -> None:
        self.k, self._form = k, form
        self._hold(DenseRows(as_doubles(points), weights, False))
        self._floors = floors_of(self._rows.points)
        columns = self._rows.columns
        triangle = columns * (columns + 1) // 2
        shapes = {"full": k * triangle, "tied": triangle, "diagonal": k * columns, "spherical": k}
        self.free_parameters = shapes[form] + k * columns + k - 1

    def sample(self, seed: int, monitor: Monitor) -> Self:
        size = max(_CONTEST_ROWS, 10 * self.k * self._lines)
        rows = MeansSearch(self.k).sample(self._rows, size, seed, monitor)
        if rows is self._rows:
            return self
        part = copy(self)
        part._hold(rows)
        return part

    def start(self, attempt: Attempt) -> Gaussians:
        """From k-means, in turn on the columns as given, whitened, and equally scaled.

        Every other start stops k-means early, which would otherwise keep giving the same one.
        """
        quiet = replace(attempt, monitor=attempt.monitor.quiet())
        search = MeansSearch(self.k, max_iter=1 if attempt.number % 2 else 30, tol=1e-4)
        pool = search.sample(self._rows, _START_ROWS, 0, quiet.monitor)
        rows = _in_view(pool, attempt.number // 2 % 3, self._floors.scales)
        tries = range(1 if attempt.number else _FIRST_TRIES)
        fits = [search.refine(rows, search.start(rows, quiet), quiet) for _ in tries]
        relocations = range(0 if attempt.number else self.k)
        labels = search.relocating(
            rows, min(fits, key=objective_of), relocations, quiet.monitor
        ).labels
        means = pool.summarise(labels, pool.at(np.zeros(self.k, np.int64))).means
        shapes = np.empty((self.k, self._lines, pool.columns))
        blank = Gaussians(np.empty(0), means, shapes, shapes, np.empty(0))
        return self._next(blank, _gathered(pool, blank, labels, np.empty((0, 0)), True)[1])

    def step(self, model: Gaussians, labels: Ints, memberships: Floats) -> tuple[float, Gaussians]:
        likelihood, moments = _gathered(self._rows, model, labels, memberships)
        return likelihood, self._next(model, moments)

    def degeneracy_penalty(self, model: Gaussians) -> float:
        """What clusters gain by being flat, when they have too few rows to be anything else."""
        flat = self._too_small(model)
        if flat.all() or not flat.any():
            return 0.0
        heights = model.log_heights - np.log(model.masses)
        gains = np.maximum(heights[flat] - np.median(heights[~flat]), 0)
        return float((model.masses[flat] * gains).sum())

    def shown(self, model: Gaussians, labels: Ints) -> dict[str, Any]:
        square = self._form in ("full", "tied")
        covariances = model.covariances if square else model.covariances[:, 0]
        return {"centers": model.means, "covariances": covariances}

    def completed(self, fit: Clustering, model: Gaussians) -> Clustering:
        fit = replace(fit, proportions=model.masses / model.masses.sum())
        if flat := int(self._too_small(model).sum()):
            advice = (
                tr("Try fewer clusters or diagonal covariances.")
                if self._lines > 1
                else tr("Try fewer clusters.")
            )
            text = trn(
                "{count} cluster has too few rows to show a shape, which flatters the likelihood "
                "and BIC. {advice}",
                "{count} clusters have too few rows to show a shape, which flatters the likelihood "
                "and BIC. {advice}",
                flat,
                advice=advice,
            )
            return fit.with_notices(Notice(text, code="flat-clusters"))
        return fit

    @cached_property
    def _lines(self) -> int:
        return self._rows.columns if self._form in ("full", "tied") else 1

    def _hold(self, rows: Rows) -> None:
        self._rows, self.weights = rows, rows.weights
        self.work = rows.count * self.k * (rows.columns * (self._lines + 2) + 20)

    def _too_small(self, model: Gaussians) -> Any:
        """Which clusters hold no more rows than their covariance has lines."""
        least = min(float(self.weights.mean()), 1.0) * (self._lines + 0.5)
        return (model.masses < least) & (self._form != "tied")

    def _next(self, model: Gaussians, moments: Floats) -> Gaussians:
        tied, round_ = self._form == "tied", self._form == "spherical"
        return updated(model, moments, self._floors, tied, round_, active_monitor().flag)


def likeliest(points: Floats, fit: Clustering) -> Ints:
    """Each row's most probable cluster under a fitted mixture."""
    assert fit.proportions is not None and fit.covariances is not None
    means = np.array(centers_of(fit), np.float64)
    covariances = np.array(fit.covariances, np.float64).reshape(len(means), -1, means.shape[1])
    model = gaussians(np.array(fit.proportions), means, covariances, active_monitor().flag)
    labels = np.zeros(len(points), np.int32)
    rows = DenseRows(as_doubles(points), None, False)
    _gathered(rows, model, labels, np.empty((0, 0)))
    return labels


def _gathered(
    rows: Rows, model: Gaussians, labels: Ints, memberships: Floats, keep_labels: bool = False
) -> tuple[float, Floats]:
    cells, flag = model.whiteners.size, active_monitor().flag
    arguments = (rows.points, rows.weights, model, labels, memberships, keep_labels, flag)
    chunks = min(rows.count * (cells + 32 * len(model.means)) / _WORK_PER_CHUNK, rows.count / TILE)
    if chunks < 2:
        return gather(0, rows.count, *arguments)
    parts = in_chunks(gather, rows.count, *arguments, chunk=chunk_for(rows.count, chunks, cells))
    return sum(part[0] for part in parts), np.sum([part[1] for part in parts], axis=0)


def _in_view(rows: Rows, view: int, scales: Floats) -> Rows:
    """The rows as they are (0), whitened (1) or with columns equally scaled (2)."""
    if view == 0:
        return rows
    points = (rows.points - rows.points.mean(axis=0)) / scales
    if view == 1 and rows.columns <= min(_MOST_TO_WHITEN, rows.count / 10):
        covariance = np.einsum("ij,ik->jk", points, points) / rows.count
        covariance += SHARE_OF_VARIANCE * np.eye(rows.columns)
        flag = active_monitor().flag
        whitener = gaussians(np.ones(1), points[:1], covariance[None], flag).whiteners[0]
        points = np.einsum("ij,kj->ik", points, whitener, order="C")
    return DenseRows(points, rows.weights, False)
