"""Following a method's iterations until they settle."""

from collections.abc import Iterable
from typing import NamedTuple

from covey.centers.restarts import Attempt, unsettled
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering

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
