"""Mixtures of a sample's rows: Gaussian on the numbers' leading axes, times each category."""

from typing import NamedTuple

import numpy as np

from covey.auto.search_sample import SearchSample
from covey.core.arrays import Floats, Ints
from covey.mixtures.latent import LatentRows
from covey.mixtures.measurements import NOMINAL, Measurements, Scheme

_MODELLED_ROWS = 1_500
_MOST_AXES, _ROWS_PER_AXIS = 12, 8
_MOST_STEPS = 30
_FOLDS = 4
_HELD_OUT_ROWS = 1_000
_SETTLED = 1e-3  # nats a row


class Fit(NamedTuple):
    labels: Ints
    misfit: float
    """Half the BIC, for each row."""
    likelihood: float
    """Its logarithm, for each row."""


class Models:
    def __init__(self, sample: SearchSample, tied: bool) -> None:
        sizes = sample.codes.max(axis=0, initial=0) + 1
        levels = np.concatenate([np.empty(0), *map(np.arange, sizes)]).astype(np.float64)
        kinds, starts = np.full(len(sizes), NOMINAL), np.cumsum([0, *sizes])
        self._scheme = Scheme(kinds, starts, levels, np.zeros(len(sizes)))
        self._cells = Measurements(
            _modelled_axes(sample),
            np.where(sample.codes < 0, sizes, sample.codes).astype(np.int32),
            np.zeros(len(sample)),
        )
        weights = np.ones(len(sample)) if sample.weights is None else sample.weights
        self._weights, self._tied = weights / weights.mean(), tied

    def fit(self, start: Ints) -> Fit:
        """By expectation-maximisation from a grouping. The rows are in random order."""
        k, count = int(start.max()) + 1, min(len(start), _MODELLED_ROWS)
        rows, labels = self._rows(np.arange(count), k), np.empty(len(start), np.int32)
        model, before = rows.start_from(np.arange(count), start[:count]), -np.inf
        for _ in range(_MOST_STEPS):
            likelihood, model = rows.step(model, labels[:count], np.empty((0, k)))
            if likelihood - before < _SETTLED * count:
                break
            before = likelihood
        if count < len(start):
            self._rows(np.arange(len(start)), k).step(model, labels, np.empty((0, k)))
        charge = rows.free_parameters * np.log(count) / 2
        return Fit(labels, (charge - likelihood) / count, likelihood / count)

    def _rows(self, some: Ints, k: int) -> LatentRows:
        cells, weights = self._cells.take(some), self._weights[some]
        return LatentRows(cells, self._scheme, weights, k, True, self._tied)


class HeldOut:
    """How well a grouping's mixture predicts rows that it was not fitted to, in nats a row."""

    def __init__(self, sample: SearchSample) -> None:
        numbers, codes = _modelled_axes(sample)[:_HELD_OUT_ROWS], sample.codes[:_HELD_OUT_ROWS]
        count, self._axes = numbers.shape
        products = (numbers[:, :, None] * numbers[:, None, :]).reshape(count, -1)
        marks = [line[:, None] == np.arange(line.max() + 1) for line in codes.T]
        self._owners = np.repeat(np.arange(len(marks)), [each.shape[1] for each in marks])
        # Every log-density is linear in these, so a product of matrices scores all the rows.
        terms = np.hstack((np.ones((count, 1)), numbers, products, *marks))
        self._folds = [terms[fold::_FOLDS] for fold in range(_FOLDS)]
        self._count, self._levels = count, slice(1 + self._axes + self._axes**2, None)
        self._shares = (terms[:, self._levels].sum(axis=0) + 0.5) / count
        self._columns = np.equal.outer(self._owners, np.arange(len(marks))).astype(float)
        self._floor = 1e-4 * np.diag(numbers.var(axis=0) + 1e-12)

    def __call__(self, labels: Ints) -> float:
        members = np.eye(labels.max() + 1)[labels[: self._count]]
        sums = np.array([members[at::_FOLDS].T @ fold for at, fold in enumerate(self._folds)])
        total = 0.0
        for fold, slopes in zip(self._folds, self._slopes(sums.sum(axis=0) - sums), strict=True):
            scores = slopes @ fold.T
            top = scores.max(axis=0)
            total += (top + np.log(np.exp(scores - top).sum(axis=0))).sum()
        return float(total / self._count)

    def _slopes(self, sums: Floats) -> Floats:
        """Folds × clusters × terms, with covariances shrunk towards the pooled one."""
        axes, sizes = self._axes, sums[..., :1] + 1e-9
        means = sums[..., 1 : 1 + axes] / sizes
        scatters = sums[..., 1 + axes : self._levels.start].reshape(*sums.shape[:2], axes, axes)
        scatters = scatters - sizes[..., None] * means[..., None] * means[..., None, :]
        rows, prior = sizes.sum(axis=1, keepdims=True), axes + 2
        pooled = scatters.sum(axis=1, keepdims=True) / rows[..., None] + self._floor
        precisions = np.linalg.inv((scatters + prior * pooled) / (sizes[..., None] + prior))
        pulls = (precisions @ means[..., None])[..., 0]
        heights = np.linalg.slogdet(precisions)[1] - (pulls * means).sum(axis=-1)
        counts = sums[..., self._levels] + self._shares
        chances = counts / (counts @ self._columns)[..., self._owners]
        parts = (np.log(sizes / rows) + heights[..., None] / 2, pulls)
        squares = -precisions.reshape(*sums.shape[:2], -1) / 2
        return np.concatenate((*parts, squares, np.log(chances)), axis=-1)


def _modelled_axes(sample: SearchSample) -> Floats:
    axes = min(_MOST_AXES, max(len(sample) // _ROWS_PER_AXIS, 2))
    return np.ascontiguousarray(sample.numbers[:, :axes])
