"""Bootstrap support: how often each branch of a tree comes back when its evidence is resampled.

Felsenstein (1985), doi:10.1111/j.1558-5646.1985.tb00420.x. It is pvclust's BP.
"""

from collections.abc import Callable

import numpy as np

from covey.algorithms.catalog import method_named
from covey.algorithms.tree_method import TreeMethod
from covey.core.arrays import Array, Floats
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.kernels import in_parallel
from covey.plots.heat_map import filled_space, heat_values, number_columns
from covey.runs.recipe import Run

MOST_LEAVES = 2000
FEWEST_COLUMNS = 4
RESAMPLES = 200

Grow = Callable[[Floats, Monitor], Floats]


def branch_support(linkage: Floats, values: Floats, grow: Grow, monitor: Monitor) -> Floats:
    """For each merge, from 0 to 1. `values` is leaves × evidence, and `grow` makes its linkage."""
    if len(values) > MOST_LEAVES:
        raise CoveyError(
            tr("Support is found for trees of up to {count:,} leaves.", count=MOST_LEAVES)
        )
    marks = np.random.default_rng(0).integers(1 << 50, size=len(values)).tolist()
    wanted, count = _branches(linkage, marks), values.shape[1]

    def found_again(seed: int) -> Array | None:
        drawn = np.random.default_rng(seed).integers(count, size=count)
        try:
            return np.isin(wanted, _branches(grow(values[:, drawn], monitor.quiet()), marks))
        except CoveyError:  # a leaf came out flat, which a correlation cannot compare
            return None

    found = [
        each for each in in_parallel(found_again, range(RESAMPLES), monitor) if each is not None
    ]
    if 2 * len(found) < RESAMPLES:
        raise CoveyError(tr("There are too few different values to resample."))
    return np.asarray(np.mean(found, axis=0))


def can_resample(run: Run) -> bool:
    """Whether the run's tree came from enough columns, all of them numbers."""
    columns = len(number_columns(run.prepared))
    return FEWEST_COLUMNS <= columns == len(run.prepared.columns) and _tree_method(run) is not None


def run_support(run: Run, linkage: Floats, monitor: Monitor) -> Floats:
    """For the run's own tree, with its branches in any order."""
    method, metric = _tree_method(run), run.prepared.space.metric
    assert method is not None

    def grow(values: Floats, quiet: Monitor) -> Floats:
        return method.grow(filled_space(values, metric), quiet)

    return branch_support(linkage, heat_values(run, "clustered", monitor).values, grow, monitor)


def _tree_method(run: Run) -> TreeMethod | None:
    method = run.recipe.algorithm
    for picked in run.clustering.candidates[:1]:
        method = method_named(picked.method).build(picked.settings)
    return method if isinstance(method, TreeMethod) else None


def _branches(linkage: Floats, marks: list[int]) -> Array:
    """The sum of its leaves' random marks stands for a branch."""
    sums = list(marks)
    for left, right in linkage[:, :2].astype(np.int64).tolist():
        sums.append(sums[left] + sums[right])
    return np.array(sums[len(marks) :], np.int64)
