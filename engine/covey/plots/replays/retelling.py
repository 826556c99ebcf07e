"""Scenes for methods that report no iterations, worked out from their result.

The kernels reach the same result in another order, so these follow the textbook's.
"""

from collections.abc import Iterator

from covey.algorithms.tree_method import TreeMethod
from covey.core.monitor import Monitor
from covey.plots.replays.density import by_falling_density, in_visiting_order, spreading
from covey.plots.replays.scene import Scene
from covey.plots.replays.trees import merging, splitting
from covey.runs.recipe import Run

MOST_ROWS = 3000
"""All the distances between this many rows take 36 MB."""


def can_retell(run: Run) -> bool:
    result = run.clustering
    known = isinstance(run.recipe.algorithm, TreeMethod) or result.core_distances is not None
    return known and len(result.labels) <= MOST_ROWS and not (result.candidates or run.edits)


def retold(run: Run, monitor: Monitor) -> Iterator[Scene]:
    algorithm, result, space = run.recipe.algorithm, run.clustering, run.prepared.space
    if isinstance(algorithm, TreeMethod):
        return splitting(result) if algorithm.divides else merging(space, result, monitor)
    if result.ordering is not None:
        return in_visiting_order(result)
    if result.condensed_tree is None and result.core is not None:
        return spreading(space, result, run.settings["eps"], monitor)
    return by_falling_density(result)
