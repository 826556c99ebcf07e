"""Following a method's iterations until they settle."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from covey.centers.restarts import Attempt, unsettled
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering

M = TypeVar("M")

_STRAGGLERS = 1e-3  # a share of rows whose moving is not worth a notice


class Step(NamedTuple):
    """The state after one iteration. The next one may overwrite its arrays."""

    labels: Ints
    centers: Floats | None
    objective: float
    moved: int
    medoids: Ints | None = None
    radii: Floats | None = None


def settle(
    steps: Iterable[Step], attempt: Attempt, max_iter: int | None = None, tol: float = 0.0
) -> Clustering:
    """Report steps until they end, no row moves or the objective falls by under a share `tol`."""
    before, cut_short = float("inf"), False
    for iteration, step in enumerate(steps, 1):
        if attempt.monitor.watched:
            attempt.report(iteration, **step._asdict())
        else:
            attempt.report(iteration, step.labels)
        if not step.moved or (tol and before - step.objective <= tol * step.objective):
            break
        if iteration == max_iter:
            cut_short = step.moved > _STRAGGLERS * len(step.labels)
            break
        before = step.objective
    return Clustering(
        step.labels,
        step.objective,
        iteration,
        centers=step.centers,
        medoids=step.medoids,
        radii=step.radii,
        notices=(unsettled(iteration),) if cut_short else (),
    )


def climb(
    step: Callable[[M, Ints], tuple[float, M]],
    model: M,
    rows: int,
    shown: Callable[[M, Ints], dict[str, Any]],
    settles: Callable[[float, float], bool] | None,
    max_iter: int,
    attempt: Attempt,
) -> tuple[Clustering, M]:
    """For soft clusters, which go on changing after the labels have stopped.

    `step` fills the labels, and gives the model's objective and the next model. `settles` is given
    the objective before and after; `shown` gives the model as fields of a `Snapshot`.
    """
    labels = np.zeros(rows, np.int32)
    attempt.begin(rows, **{"centers": None} | shown(model, labels))
    objective, following = step(model, labels)
    for iteration in range(1, max_iter + 1):
        model, before = following, objective
        earlier = labels.copy() if attempt.monitor.watched else None
        objective, following = step(model, labels)
        state = {}
        if earlier is not None:
            state = shown(model, labels) | {"moved": int((labels != earlier).sum())}
        attempt.report(iteration, labels, objective=objective, **state)
        if settles and settles(before, objective):
            return Clustering(labels, objective, iteration), model
    notices = (unsettled(max_iter),) if settles else ()
    return Clustering(labels, objective, max_iter, notices=notices), model
