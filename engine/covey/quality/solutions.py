"""Choosing among solutions: a run's own method with each small number of clusters."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from covey.auto.communities import MOST_SPECTRAL
from covey.core.arrays import Floats
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.quality.choosing import each_k, recipe_with_k, searches
from covey.quality.verdict import steadiness
from covey.runs.recipe import Run, run_recipe

KS = range(2, 9)


@dataclass(frozen=True, eq=False)
class Solution:
    run: Run
    """Ready to adopt. For the number of clusters on show, it is the run on show."""
    stabilities: Floats
    """For each cluster, from 0 to 1: how fully it comes back when the rows are resampled."""
    flows: Floats | None
    """Rows, or their weight, in each cluster of the solution before × each of this one."""

    @property
    def steadiness(self) -> float:
        """The stability of the average row's cluster."""
        return float(np.average(self.stabilities, weights=self.run.clustering.sizes))


def has_solutions(run: Run) -> bool:
    """A network of many communities has no meaningful division into a few."""
    is_fine = run.prepared.space.graph is not None and run.clustering.clusters > MOST_SPECTRAL
    return run.kind.lists_rows and not is_fine


def solutions(run: Run, monitor: Monitor) -> tuple[Solution, ...]:
    """From 2 to 8 clusters, without the numbers that the method cannot make of these rows."""
    monitor.stage(tr("Trying each number of clusters"))
    found: list[Solution] = []
    for other in _runs(run, monitor.quiet()):
        monitor.progress(len(found), len(KS))
        flows = _flows(found[-1].run, other) if found else None
        found.append(Solution(other, steadiness(other, monitor.quiet()), flows))
    return tuple(found)


def _runs(run: Run, monitor: Monitor) -> Iterator[Run]:
    ks = [k for k in KS if k <= run.prepared.space.distinct_rows(KS[-1])]
    searched = each_k(run, ks, monitor) if searches(run) else None
    for k in ks:
        try:
            other = next(searched, run) if searched else _with_k(run, k, monitor)
        except CoveyError:
            continue
        if k == run.clustering.clusters or other.clustering.clusters == k:
            yield run if k == run.clustering.clusters else other


def _with_k(run: Run, k: int, monitor: Monitor) -> Run:
    if k == run.clustering.clusters:
        return run
    if "k" in run.recipe.algorithm.adjustable:
        unset = dict.fromkeys(run.recipe.algorithm.instead_of_k)
        return run.adjusted(monitor, k=k, **unset)
    return run_recipe(run.dataset, recipe_with_k(run, k), monitor, run.prepared)


def _flows(before: Run, after: Run) -> Floats:
    first, second, weights = before.clustering, after.clustering, after.prepared.space.weights
    shape = first.clusters + 1, second.clusters + 1
    cells = (first.labels + 1) * shape[1] + second.labels + 1
    return (
        np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)[1:, 1:].astype(np.float64)
    )
