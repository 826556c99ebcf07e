"""Lloyd's two steps under other costs: rows go to centres, and centres to their rows."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from covey.centers.restarts import Attempt, best_of, centers_of, noting, restarts_for
from covey.centers.rows import as_doubles, fill_empty_clusters
from covey.centers.seeding import plus_plus, weighted_sample
from covey.centers.steps import Step, settle
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor
from covey.core.sampling import sample_rows
from covey.kernels import in_chunks, kernel

SQUARED, ABSOLUTE, MISMATCH = range(3)

_WIDTH = 512
_WORK_PER_CHUNK = 1 << 23
_CONTEST_ROWS = 8_000
_RESTART_BUDGET = 2e7  # in cells × centres
_WORTH_A_THREAD = 3e5


class Costed(ABC):
    """Rows whose cost, given a centre, is a sum over columns, each with its `kind` and `weight`.

    A `MISMATCH` column holds codes, and a negative one costs nothing.
    """

    def __init__(self, points: Floats, kinds: Ints, column_weights: Floats) -> None:
        self.points = as_doubles(points)
        self.kinds, self.column_weights = kinds.astype(np.int64), column_weights
        self.weights: Floats = np.ones(len(points))

    @abstractmethod
    def recentered(self, labels: Ints, centers: Floats, exactly: bool) -> Floats:
        """Better centres for the clusters, none of which is empty; the best, if `exactly`."""

    def shown(self, centers: Floats, labels: Ints) -> Floats | None:
        """The centres in the coordinates of `Space.vectors()`."""
        return centers

    def at(self, rows: Ints) -> Floats:
        return self.points[rows]

    def costs(self, rows: Ints) -> Floats:
        """From each of these rows, as a centre, to all."""
        return np.array([self.nearest(center[None])[1] for center in self.at(rows)])

    def nearest(self, centers: Floats) -> tuple[Ints, Floats]:
        count = len(self.points)
        labels, costs = np.empty(count, np.int32), np.empty(count)
        arguments = (self.columns, self.kinds, self.column_weights, centers, labels, costs)
        in_chunks(_nearest, count, *arguments, chunk=max(_WORK_PER_CHUNK // centers.size, 64))
        return labels, costs

    @cached_property
    def columns(self) -> Floats:
        return np.array(self.points.T, order="C")

    def weighing(self, weights: Floats | None) -> Self:
        return self if weights is None else self.take(slice(None), as_doubles(weights))

    def take(self, rows: Ints | slice, weights: Floats) -> Self:
        part = copy(self)
        part.points, part.weights = self.points[rows], weights
        vars(part).pop("columns", None)
        return part


def best_centers(
    rows: Costed, k: int, restarts: int | None, max_iter: int, seed: int, monitor: Monitor
) -> Clustering:
    """With `restarts` automatic and many rows, the starts compete on a sample."""

    def seeded(among: Costed, attempt: Attempt) -> Floats:
        return among.at(plus_plus(among.costs, among.weights, k, attempt))

    def refine(among: Costed, start: Floats, attempt: Attempt) -> Clustering:
        if attempt.monitor.watched:
            attempt.begin(len(among.points), among.shown(start, among.nearest(start)[0]))
        return settle(_steps(among, start), replace(attempt, shown=among.shown), max_iter)

    pool, size = rows, max(_CONTEST_ROWS, 50 * k)
    if len(rows.points) > 3 * size:
        attempt = Attempt(0, np.random.default_rng(seed), monitor.quiet())
        few = sample_rows(len(rows.points), size, seed)
        paid = rows.nearest(seeded(rows.take(few, rows.weights[few]), attempt))[1]
        pool = rows.take(*weighted_sample(paid, rows.weights, size, attempt.random))
    field = rows if restarts else pool
    work = field.points.size * k
    count = restarts_for(restarts, _RESTART_BUDGET / work, 6, 20)
    fit = best_of(
        count,
        lambda attempt: refine(field, seeded(pool, attempt), attempt),
        seed,
        monitor if field is rows else monitor.quiet(),
        spread=_WORTH_A_THREAD < work < _RESTART_BUDGET,
    )
    if field is not rows:
        start = centers_of(fit)
        fit = best_of(1, lambda attempt: refine(rows, start, attempt), seed, monitor)
    return noting(fit, "restarts", restarts, count)


def _steps(rows: Costed, centers: Floats) -> Iterator[Step]:
    """The last step has moved no row although the centres were exact."""
    before: Ints = np.full(len(rows.points), -1, np.int32)
    exact = False
    while True:
        labels, costs = _assigned(rows, centers)
        moved = int(np.count_nonzero(labels != before))
        if moved or exact:
            yield Step(labels, centers, float((rows.weights * costs).sum()), moved)
        exact = not moved
        before, centers = labels, rows.recentered(labels, centers, exact)


def _assigned(rows: Costed, centers: Floats) -> tuple[Ints, Floats]:
    """A centre that is no row's nearest moves to the row that is worst off."""
    nearest, costs = rows.nearest(centers)
    labels = nearest.copy()
    if fill_empty_clusters(labels, len(centers), lambda _: costs):
        given = np.flatnonzero(labels != nearest)
        centers[labels[given]], costs[given] = rows.at(given), 0
    return labels, costs


@kernel
def _nearest(
    start: int,
    stop: int,
    columns: Floats,
    kinds: Ints,
    weights: Floats,
    centers: Floats,
    labels: Ints,
    costs: Floats,
) -> None:
    totals = np.empty(_WIDTH)
    for first in range(start, stop, _WIDTH):
        last = min(first + _WIDTH, stop)
        winners, least = labels[first:last], costs[first:last]
        for label in range(len(centers)):
            for row in range(len(least)):
                totals[row] = 0.0
            for column in range(len(columns)):
                line, value = columns[column, first:last], centers[label, column]
                if kinds[column] == SQUARED:
                    for row in range(len(line)):
                        totals[row] += (line[row] - value) ** 2
                elif kinds[column] == ABSOLUTE:
                    for row in range(len(line)):
                        totals[row] += abs(line[row] - value)
                else:
                    weight = weights[column]
                    for row in range(len(line)):
                        totals[row] += weight if (line[row] != value) & (line[row] >= 0) else 0.0
            for row in range(len(least)):
                nearer = (label == 0) | (totals[row] < least[row])
                winners[row] = label if nearer else winners[row]
                least[row] = totals[row] if nearer else least[row]
