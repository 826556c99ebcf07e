"""Clusters from a reachability plot: under a level line, or between steep walls.

The walls are Definition 11 of the OPTICS paper, with the predecessor correction of Schubert and
Gertz (2018), "Improving the cluster structure extracted from OPTICS plots".
"""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import NOISE
from covey.density.ordering import Walk
from covey.kernels.lean import inner, lean

_DOWN, _UP = -1, 1


def below_threshold(found: Walk, core_distances: Floats, eps: float) -> Ints:
    """DBSCAN's clusters, but for border rows that the walk met before their core rows."""
    far = found.reachability > min(eps, np.finfo(float).max)
    core = core_distances <= eps
    labels = np.empty(len(far), np.int32)
    labels[found.ordering] = np.cumsum((far & core).take(found.ordering)) - 1
    labels[far & ~core] = NOISE
    return labels


def extract_xi(found: Walk, xi: float, min_samples: int, least_size: int) -> Ints:
    """The innermost valleys of `least_size` rows whose walls fall and rise by the share `xi`."""
    count = len(found.ordering)
    plot = np.append(found.reachability.take(found.ordering), np.inf)
    steps = np.full(count + 1, -1, np.int32)
    steps[found.ordering] = np.arange(count)
    with np.errstate(all="ignore"):
        ratios = plot[:-1] / plot[1:]
    walls = (ratios <= 1 - xi).astype(np.int8) - (ratios >= 1 / (1 - xi))
    reached_from = steps[found.predecessors.take(found.ordering)]
    in_order, downs = np.full(count, NOISE, np.int32), np.empty((count, 2), np.int64)
    _label_valleys(
        plot, walls, reached_from, 1 - xi, min_samples, least_size, downs, np.empty(count), in_order
    )
    return in_order.take(steps[:count])


@lean
def _label_valleys(
    plot: Floats,
    walls: Ints,
    reached_from: Ints,
    kept: float,
    min_samples: int,
    least_size: int,
    downs: Ints,
    ridges: Floats,
    labels: Ints,
) -> None:
    """`downs` holds the falling walls still open, and `ridges` the highest point after each."""
    open_walls = clusters = start = 0
    highest, taken_to = 0.0, -1
    while start < len(walls):
        highest = max(highest, plot[start])
        if not walls[start]:
            start += 1
            continue
        end = _end_of_wall(plot, walls, start, min_samples)
        # Open walls grow lower towards the last, so those overtopped are at the end.
        while open_walls and not highest <= plot[downs[open_walls - 1, 0]] * kept:
            open_walls -= 1
        open_walls = 0 if highest == np.inf else open_walls
        for wall in range(open_walls - 1, -1, -1):
            if ridges[wall] >= highest:
                break
            ridges[wall] = highest
        if walls[start] == _DOWN:
            downs[open_walls, 0], downs[open_walls, 1], ridges[open_walls] = start, end, 0.0
            open_walls += 1
        for wall in range(open_walls - 1 if walls[start] == _UP else -1, -1, -1):
            if plot[end + 1] * kept < ridges[wall] or downs[wall, 1] <= taken_to:
                break
            first, last = _valley(
                plot, reached_from, kept, downs[wall, 0], downs[wall, 1], start, end
            )
            if first > taken_to and last >= start and last - first + 1 >= least_size:
                for step in range(first, last + 1):
                    labels[step] = clusters
                clusters, taken_to = clusters + 1, last
        start = end + 1
        highest = plot[start]


@inner
def _end_of_wall(plot: Floats, walls: Ints, start: int, min_samples: int) -> int:
    """A wall never turns back, and has at most `min_samples` gentle steps in a row."""
    end = start
    for step in range(start, len(walls)):
        if walls[step] == walls[start]:
            end = step
        elif (plot[step + 1] - plot[step]) * walls[start] < 0 or step - end > min_samples:
            break
    return end


@inner
def _valley(
    plot: Floats, reached_from: Ints, kept: float, first: int, foot: int, rise: int, last: int
) -> tuple[int, int]:
    """Trim the higher wall to the lower, then drop last rows that were reached from outside."""
    left_top, right_top = plot[first], plot[last + 1]
    if left_top * kept >= right_top:
        while first < foot and plot[first + 1] > right_top:
            first += 1
    elif right_top * kept >= left_top:
        while last > rise and plot[last - 1] > left_top:
            last -= 1
    while last >= rise and plot[first] <= plot[last] and reached_from[last] < first:
        last -= 1
    return first, last
