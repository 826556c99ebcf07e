"""Choosing the rows from which centres start."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from covey.centers.restarts import Attempt
from covey.core.arrays import Floats, Ints
from covey.kernels import kernel

Costs: TypeAlias = Callable[[Ints], Floats]
"""From some rows to what every row would pay for having each of them as its centre."""


def plus_plus(costs: Costs, weights: Floats, k: int, attempt: Attempt) -> Ints:
    """Greedy k-means++: the best of a few rows, drawn in proportion to what they pay so far.

    Arthur and Vassilvitskii (2007), "k-means++: the advantages of careful seeding".
    """
    draws = attempt.random.random((k, 2 + int(np.log(k))))
    chosen = np.empty(k, np.int64)
    paid, running = np.full(len(weights), np.inf), np.cumsum(weights)
    for place in range(k):
        attempt.monitor.check()
        shares = draws[place] if place else draws[0, :1]
        trials = np.minimum(running.searchsorted(shares * running[-1], "right"), len(paid) - 1)
        if not running[-1] > 0:  # every row is on a centre already
            trials = np.setdiff1d(np.arange(place + 1), chosen[:place])[:1]
        chosen[place] = trials[_take_best(costs(trials), weights, paid, running)]
    return chosen


def greedy(costs: Floats, k: int) -> Ints:
    """From all rows' costs: each time, the row that lowers the total most. PAM's BUILD."""
    weights, paid, running = np.ones(len(costs)), np.full(len(costs), np.inf), np.empty(len(costs))
    return np.array([_take_best(costs, weights, paid, running) for _ in range(k)])


def farthest_first(costs: Costs, count: int, k: int, attempt: Attempt) -> Ints:
    chosen = np.full(k, attempt.random.integers(count))
    paid = np.full(count, np.inf)
    for place in range(1, k):
        attempt.monitor.check()
        np.minimum(paid, costs(chosen[place - 1 : place])[0], out=paid)
        chosen[place] = paid.argmax()
    return chosen


def weighted_sample(
    paid: Floats, weights: Floats, size: int, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """About `size` rows, with weights that let them stand for all.

    Half are drawn by what they pay under a rough solution, so that a small, distant group is
    not missed. Bachem, Lucic and Krause (2018), doi:10.1145/3219819.3219973.
    """
    chances = weights / weights.sum()
    if (total := (weights * paid).sum()) > 0:
        chances = (chances + weights * paid / total) / 2
    chances = np.minimum(chances * size, 1)
    rows = np.flatnonzero(random.random(len(paid)) < chances)
    return rows, weights[rows] / chances[rows]


@kernel(reorder=True)
def _take_best(costs: Floats, weights: Floats, paid: Floats, running: Floats) -> int:
    best, least = 0, np.inf
    for trial in range(len(costs)):
        line, total = costs[trial], 0.0
        for row in range(len(paid)):
            total += weights[row] * (line[row] if line[row] < paid[row] else paid[row])
        if total < least:
            best, least = trial, total
    line, total = costs[best], 0.0
    for row in range(len(paid)):
        paid[row] = min(paid[row], line[row])
        total += weights[row] * paid[row]
        running[row] = total
    return best
