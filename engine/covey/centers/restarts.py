"""Several starts of one method, of which the best is kept."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import NOISE, Clustering
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor, Snapshot
from covey.core.notice import Notice
from covey.core.params import Param
from covey.kernels import in_parallel

DEFAULT_CLUSTERS = 3

Clusters = Annotated[int, Param(tr("Clusters"), tr("How many groups to make."), minimum=1)]
Restarts = Annotated[
    int | None,
    Param(
        tr("Restarts"),
        tr("How many starts to try; the best is kept. Automatic tries more on small data."),
        minimum=1,
        maximum=100_000,
        advanced=True,
    ),
]
MaxIter = Annotated[
    int,
    Param(tr("Most iterations"), tr("Each start stops after this many."), minimum=1, advanced=True),
]

_TYPICAL_ITERATIONS = 15
_SAME_OBJECTIVE = 1e-12


@dataclass(frozen=True, eq=False)
class Attempt:
    """One start: its random numbers, and where its iterations are reported."""

    number: int
    random: np.random.Generator
    monitor: Monitor
    shown: Callable[[Floats, Ints], Floats | None] = lambda centers, _: centers
    """From the method's own centres, and the labels, to the centres that a snapshot has."""

    def begin(self, rows: int, centers: Floats | None, **state: Any) -> None:
        """Report where the centres start, as iteration 0, before any row has a cluster."""
        if self.monitor.watched and centers is not None:
            self.report(0, np.full(rows, NOISE, np.int32), centers=centers, **state)

    def report(self, iteration: int, labels: Ints, **state: Any) -> None:
        """Report an iteration; `state` holds further fields of `Snapshot`."""
        if self.monitor.watched:
            if state.get("centers") is not None:
                state["centers"] = self.shown(state["centers"], labels)
            kept: dict[str, Any] = {
                name: value.copy() if isinstance(value, np.ndarray) else value
                for name, value in state.items()
            }
            self.monitor.snapshot(lambda: Snapshot(iteration, labels.copy(), self.number, **kept))
        self.monitor.progress(iteration, iteration + _TYPICAL_ITERATIONS)


def objective_of(fit: Clustering) -> float:
    assert fit.objective is not None
    return fit.objective


def centers_of(fit: Clustering) -> Floats:
    assert fit.centers is not None
    return fit.centers


def best_of(
    count: int,
    run: Callable[[Attempt], Clustering],
    seed: int,
    monitor: Monitor,
    *,
    spread: bool = False,
    merit: Callable[[Clustering], float] = lambda fit: -objective_of(fit),
) -> Clustering:
    """The best of `count` runs, the earliest among equals.

    With `spread`, runs that nobody watches share the threads; pass it when one run is too short
    to use them all and too long to be mostly Python.
    """
    waiting: dict[int, tuple[float, Clustering]] = {}
    best: list[tuple[float, Clustering]] = []
    judged, lock = 0, threading.Lock()

    def attempt(number: int, listener: Monitor) -> None:
        nonlocal judged
        fit = run(Attempt(number, np.random.default_rng([seed, number]), listener))
        with lock:  # judged in order, whichever finishes first
            waiting[number] = merit(fit), fit
            while judged in waiting:
                value, fit = waiting.pop(judged)
                if not best or value > best[0][0] + _SAME_OBJECTIVE * abs(value):
                    best[:] = [(value, replace(fit, restart=judged))]
                judged += 1

    if spread and count > 1 and not monitor.watched:
        in_parallel(lambda number: attempt(number, monitor.quiet()), range(count), monitor)
    else:
        for number in range(count):
            attempt(number, monitor.part(number / count, (number + 1) / count))
    return best[0][1]


def restarts_for(given: int | None, room: float, least: int, most: int) -> int:
    """The number given; if automatic, as many as there is `room` for, within bounds."""
    return given or int(min(max(room, least), most))


def noting(fit: Clustering, name: str, given: Any, used: Any) -> Clustering:
    """Record the value that a parameter took, if it was left automatic."""
    return replace(fit, chosen={**fit.chosen, name: used}) if given is None else fit


def unsettled(iterations: int) -> Notice:
    text = trn(
        "The clusters were still changing after {count} iteration. Allow more iterations to let "
        "them settle.",
        "The clusters were still changing after {count} iterations. Allow more iterations to let "
        "them settle.",
        iterations,
    )
    return Notice(text, code="unsettled")
