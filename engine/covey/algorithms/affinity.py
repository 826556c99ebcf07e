"""Affinity propagation."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.affinity import exemplar_rounds
from covey.centers.anchors import anchored
from covey.centers.pairwise import coordinates_of, nearest_rows, placed_by_medoids
from covey.centers.restarts import Attempt, MaxIter, noting, unsettled
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param, Seed
from covey.core.sampling import members, sample_rows
from covey.spaces.space import Space, too_few_rows

_MOST_ROWS = 5_000
_SEARCH_ROWS = 300
_SEARCH_STEPS = 8
_STEADY_ROUNDS = 15
_DAMPINGS = (0.5, 0.9)
_PATIENCE = 200  # rounds at the lower damping
_JITTER = 1e-12


@dataclass(frozen=True)
class AffinityPropagation(Algorithm):
    """Rows pass messages until some emerge as exemplars; each row joins its nearest.

    Frey and Dueck (2007), doi:10.1126/science.1136800. Similarity is minus the squared distance.
    """

    takes_k: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Sum of squares")

    k: Annotated[
        int | None,
        Param(
            tr("Clusters"), tr("How many exemplars. Automatic follows the preference."), minimum=1
        ),
    ] = None
    preference: Annotated[
        float | None,
        Param(
            tr("Preference"),
            tr(
                "Each row's similarity to itself; lower gives fewer clusters. Automatic is the "
                "median similarity."
            ),
            minimum=-1e300,
            maximum=1e300,
            advanced=True,
            only_if=("k", (None,)),
        ),
    ] = None
    damping: Annotated[
        float | None,
        Param(
            tr("Damping"),
            tr(
                "How much of each message is kept. Automatic is 0.5, or 0.9 if that does not "
                "settle."
            ),
            minimum=0.5,
            maximum=0.99,
            advanced=True,
        ),
    ] = None
    max_iter: MaxIter = 1000
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k or 1)
        rows = sample_rows(len(space), max(_MOST_ROWS, 2 * (self.k or 1)), self.seed)
        job = tr("Affinity propagation")
        require_memory(40 * len(rows) ** 2, job, tr("Use k-medoids."))
        squares = space.take(rows).matrix(monitor.quiet())
        np.square(squares, out=squares)
        if self.k:
            preference = self._preference_for(squares, self.k, monitor.quiet())
        else:
            preference = -float(np.median(squares)) if self.preference is None else self.preference

        def report(iteration: int, exemplars: Ints) -> None:
            monitor.progress(iteration, iteration + 50)
            if monitor.watched and len(exemplars) and iteration % 3 == 0:
                medoids, attempt = rows[exemplars], Attempt(0, np.random.default_rng(0), monitor)
                shown = {"medoids": medoids, "centers": coordinates_of(space, medoids)}
                attempt.report(iteration, nearest_rows(space, medoids), **shown)

        exemplars, iterations, damping, settled = self._propagate(squares, preference, report)
        medoids = rows[_refined(squares, _exactly(squares, exemplars, self.k))]
        labels = nearest_rows(space, medoids)
        labels[medoids] = np.arange(len(medoids))
        gaps = (space.distances(medoids[[at]], own) for at, own in enumerate(members(labels)))
        objective = sum(float((each**2).sum()) for each in gaps)
        notices = [] if settled else [unsettled(iterations)]
        if len(rows) < len(space):
            text = tr(
                "Messages were passed among a random {rows:,} rows. Every other row joined its "
                "nearest exemplar.",
                rows=len(rows),
            )
            notices.append(Notice(text, code="sampled-affinity"))
        centers = coordinates_of(space, medoids)
        fit = Clustering(labels, objective, iterations, centers=centers, medoids=medoids)
        fit = noting(noting(fit, "k", self.k, len(medoids)), "damping", self.damping, damping)
        fit = fit if self.k else noting(fit, "preference", self.preference, preference)
        return anchored(fit).with_notices(*notices)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        return placed_by_medoids(space, fitted_count, clustering)

    def _propagate(
        self, squares: Floats, preference: float, report: Callable[[int, Ints], None]
    ) -> tuple[Ints, int, float, bool]:
        """The exemplars, the rounds and damping that it took, and whether they had settled."""
        similarities = np.random.default_rng(self.seed).random(squares.shape)
        # Among exact ties the messages would swing for ever.
        similarities *= -_JITTER * (abs(preference) or float(squares.max()))
        similarities -= squares
        similarities[np.diag_indices(len(squares))] += preference
        dampings = (self.damping,) if self.damping else _DAMPINGS[bool(self.k) :]
        for damping in dampings:
            most = self.max_iter if damping == dampings[-1] else min(self.max_iter, _PATIENCE)
            before: Ints = np.empty(0, np.int64)
            steady = 0
            for rounds, found in enumerate(islice(exemplar_rounds(similarities, damping), most), 1):
                report(rounds, found)
                steady = steady + 1 if len(found) and np.array_equal(found, before) else 1
                if steady >= _STEADY_ROUNDS:
                    return found, rounds, damping, True
                before = found
        return found, rounds, damping, not squares.any()

    def _preference_for(self, squares: Floats, k: int, monitor: Monitor) -> float:
        """By bisection on a sample. An exemplar's worth grows with the rows that it serves."""
        rows = sample_rows(len(squares), max(_SEARCH_ROWS, 4 * k), self.seed)
        few = squares[np.ix_(rows, rows)]
        if not few.any():
            return 0.0
        low, high = float(few[few > 0].min()) / 2, float(few.sum(axis=0).min())
        for _ in range(_SEARCH_STEPS):
            middle = (low * high) ** 0.5
            found = len(self._propagate(few, -middle, lambda *_: monitor.check())[0])
            if found == k:
                break
            low, high = (middle, high) if found > k else (low, middle)
        return float(-middle * len(squares) / len(few))


def _exactly(squares: Floats, exemplars: Ints, k: int | None) -> Ints:
    """Without repeats; then the least useful go, or the most useful come, until there are `k`."""
    repeats = np.tril(squares[np.ix_(exemplars, exemplars)] == 0, -1).any(axis=1)
    kept = exemplars[~repeats] if len(exemplars) else squares.sum(axis=0).argmin(keepdims=True)
    while k and len(kept) > k:
        gaps = squares[kept]
        first, second = np.partition(gaps, 1, axis=0)[:2]
        kept = np.delete(kept, np.bincount(gaps.argmin(0), second - first, len(kept)).argmin())
    while k and len(kept) < k:
        gains = np.maximum(squares[kept].min(axis=0) - squares, 0).sum(axis=1)
        if not gains.any():
            raise too_few_rows(k, len(kept))
        kept = np.append(kept, gains.argmax())
    return np.asarray(kept)


def _refined(squares: Floats, exemplars: Ints) -> Ints:
    """Each cluster's most central row."""
    groups = members(squares[exemplars].argmin(axis=0))
    return np.array([own[squares[np.ix_(own, own)].sum(axis=0).argmin()] for own in groups])
