"""Expectation-maximisation.

Dempster, Laird and Rubin (1977), doi:10.1111/j.2517-6161.1977.tb01600.x.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Annotated, Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from covey.centers.restarts import Attempt, best_of, noting, objective_of, restarts_for
from covey.centers.rows import fill_empty_clusters
from covey.centers.steps import climb
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param
from covey.kernels import kernel

M = TypeVar("M")

Tolerance = Annotated[
    float,
    Param(
        tr("Tolerance"),
        tr("Stop once the log-likelihood gains less than this for each row. 0 turns it off."),
        minimum=0,
        advanced=True,
    ),
]

_CONTEST_TOLERANCE = 3e-4
_CONTEST_ITERATIONS = 60
_RESTART_BUDGET = 1e8
_WORTH_A_THREAD = 3e5
_NEGLIGIBLE = -40.0


class Mixture(ABC, Generic[M]):
    """Weighted rows and a family of distributions; an `M` holds one model's parameters."""

    k: int
    weights: Floats
    work: float
    """Multiplications in one iteration."""
    free_parameters: int

    @abstractmethod
    def start(self, attempt: Attempt) -> M: ...

    @abstractmethod
    def step(self, model: M, labels: Ints, memberships: Floats) -> tuple[float, M]:
        """The model's log-likelihood, and the next model.

        Fills `labels`, and `memberships` unless that has no rows.
        """

    @abstractmethod
    def shown(self, model: M, labels: Ints) -> dict[str, Any]:
        """The model as fields that `Snapshot` and `Clustering` share."""

    @abstractmethod
    def completed(self, fit: Clustering, model: M) -> Clustering:
        """The result with the rest of the model in it."""

    def sample(self, seed: int, monitor: Monitor) -> Self:
        """The rows on which starts compete."""
        return self

    def degeneracy_penalty(self, model: M) -> float:
        """The part of the log-likelihood that should not count towards being the best start."""
        return 0.0


class EMOptions(NamedTuple):
    restarts: int | None
    max_iter: int
    tol: float
    seed: int


def fit_mixture(mixture: Mixture[M], options: EMOptions, monitor: Monitor) -> Clustering:
    """With restarts automatic, short runs compete, on a sample if need be, and the best goes on."""
    if options.restarts:
        fit, _, model = _contest(mixture, options, monitor)
    else:
        sample = mixture.sample(options.seed, monitor)
        count = restarts_for(None, _RESTART_BUDGET / sample.work, 3, 12)
        iterations = min(options.max_iter, _CONTEST_ITERATIONS)
        brief = EMOptions(count, iterations, max(options.tol, _CONTEST_TOLERANCE), options.seed)
        _, first, last = _contest(sample, brief, monitor.quiet())
        final = Attempt(0, np.random.default_rng(options.seed), monitor)
        fit, model = _climb(mixture, first if sample is mixture else last, final, options)
        fit = noting(fit, "restarts", None, count)
    return _finished(mixture, fit, model)


def _contest(mixture: Mixture[M], options: EMOptions, monitor: Monitor) -> tuple[Clustering, M, M]:
    """The best run, with its first and last models."""
    assert options.restarts
    models: dict[int, tuple[M, M]] = {}

    def run(attempt: Attempt) -> Clustering:
        first = mixture.start(attempt)
        fit, last = _climb(mixture, first, attempt, options)
        models[attempt.number] = first, last
        return replace(fit, restart=attempt.number)

    def merit(fit: Clustering) -> float:
        return objective_of(fit) - mixture.degeneracy_penalty(models[fit.restart][1])

    spread = _WORTH_A_THREAD < mixture.work < _RESTART_BUDGET
    fit = best_of(options.restarts, run, options.seed, monitor, spread=spread, merit=merit)
    return fit, *models[fit.restart]


def _climb(
    mixture: Mixture[M], model: M, attempt: Attempt, options: EMOptions
) -> tuple[Clustering, M]:
    unwanted, least_gain = np.empty((0, mixture.k)), options.tol * mixture.weights.sum()
    return climb(
        lambda model, labels: mixture.step(model, labels, unwanted),
        model,
        len(mixture.weights),
        mixture.shown,
        (lambda before, after: abs(after - before) < least_gain) if options.tol else None,
        options.max_iter,
        attempt,
    )


def _finished(mixture: Mixture[M], fit: Clustering, model: M) -> Clustering:
    labels, k = fit.labels, mixture.k
    memberships = np.empty((len(labels), k))
    mixture.step(model, labels, memberships)
    if unclaimed := fill_empty_clusters(labels, k, lambda label: memberships[:, label]):
        text = trn(
            "{count} cluster would have been empty, and got the row that fits best. Fewer clusters "
            "may describe the data as well.",
            "{count} clusters would have been empty, and got the row that fits best. Fewer "
            "clusters may describe the data as well.",
            unclaimed,
        )
        fit = fit.with_notices(Notice(text, code="empty-clusters"))
    misfit, size = -2 * objective_of(fit), max(float(mixture.weights.sum()), 2)
    figures = {
        "BIC": misfit + mixture.free_parameters * float(np.log(size)),
        "AIC": misfit + mixture.free_parameters * 2,
    }
    fit = replace(fit, memberships=memberships, figures=figures, **mixture.shown(model, labels))
    return mixture.completed(fit, model)


@kernel(reorder=True)
def normalise(scores: Floats, first: int, count: int, weights: Floats, labels: Ints) -> float:
    """Turn log-densities, clusters × rows from `first` on, into memberships; label the rows.

    Gives their weighted log-likelihood.
    """
    tops, totals = np.empty(count), np.empty(count)
    winners = labels[first : first + count]
    for row in range(count):
        tops[row], totals[row], winners[row] = scores[0, row], 0.0, 0
    for label in range(1, len(scores)):
        line = scores[label]
        for row in range(count):
            better = line[row] > tops[row]
            winners[row] = label if better else winners[row]
            tops[row] = line[row] if better else tops[row]
    for label in range(len(scores)):
        line = scores[label]
        for row in range(count):
            line[row] = _exp(line[row] - tops[row])
            totals[row] += line[row]
    likelihood = 0.0
    for row in range(count):
        likelihood += weights[first + row] * (tops[row] + np.log(totals[row]))
    for row in range(count):
        totals[row] = 1 / totals[row]
    for label in range(len(scores)):
        line = scores[label]
        for row in range(count):
            line[row] *= totals[row]
    return likelihood


@kernel(inline=True)
def _exp(power: float) -> float:
    """For powers up to 0, to 13 digits. Unlike the library's, it vectorises."""
    small = power * (1 / 256) if power > _NEGLIGIBLE else 0.0
    value = 1.0
    for term in range(9, 0, -1):
        value = 1 + value * (small * (1 / term))
    for _ in range(8):
        value *= value
    return value if power > _NEGLIGIBLE else 0.0
