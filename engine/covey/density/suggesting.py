"""Parameters suggested from the data."""

import math

import numpy as np

from covey.core.arrays import Floats
from covey.core.monitor import Monitor
from covey.core.sampling import members
from covey.density.condensing import Condensed, condense
from covey.density.modes import cells_of
from covey.neighbors.nearest import kth_distances
from covey.neighbors.spanning import MutualTree
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Space
from covey.trees.linkage import linkage_from_edges

_USUAL = 5
_CURVE_POINTS = 20  # fewer values than this have no knee to speak of
_STEADY = 1.2
_PAST_THE_KNEE = 3.0
_WHOLE = 0.95  # of a group's rows
_ISOLATED = 1.3  # times the radius that makes a group whole, before it joins another
_AMPLE = 1.25  # times a group's usual core distance
_EVEN = 1.6  # times that distance: an evenly filled group is whole by then
_BANDWIDTH_PROBES = 1000
_LONE_ROWS = 2
_SHARE_OF_USUAL_PEAK = 0.15


def suggested_cluster_size(rows: int) -> int:
    return max(_usual_for(rows), round(math.sqrt(rows)))


def suggested_min_samples(space: Space) -> int:
    """Five, and slowly more: among many rows, chance alone makes small clumps."""
    return max(_usual_for(len(space)), round(math.log(len(space))) - 3)


def suggested_radius(tree: MutualTree) -> float:
    """The knee of the k-distance curve, moved to where the sizeable clusters hold steady.

    The knee alone breaks up the sparsest cluster, or joins those that nearly touch.
    """
    # Repeats say nothing of the scale: rounded values would each become a cluster.
    curve = np.sort(tree.core_distances[tree.core_distances > 0])
    if len(curve) < min(_CURVE_POINTS, len(tree.core_distances)):
        curve = tree.lengths[tree.lengths > 0]
        if len(curve) < _CURVE_POINTS:
            return float(curve[0]) / 2 if len(curve) else 1.0
    curve = curve[: len(curve) - len(curve) // 100]  # a wild row would drag the knee to the end
    knee = float(curve[np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve)])
    size = suggested_cluster_size(len(tree.core_distances))
    clusters = condense(linkage_from_edges(tree.pairs, tree.lengths), size)
    steady = _steadiest_range(clusters, curve[len(curve) // 2])
    radius = float(np.clip(knee * _PAST_THE_KNEE, *steady)) if steady else knee
    return _keeping_groups_whole(clusters, tree.core_distances, radius)


def suggested_bandwidth(space: DenseSpace, monitor: Monitor) -> float:
    """A share of the usual distance within which a row has √n others.

    Rules built on the overall spread, such as Scott's, blur clusters that lie far apart.
    """
    probes = np.arange(0, len(space), -(-len(space) // _BANDWIDTH_PROBES))
    rank = math.isqrt(len(space)) + 1
    while not (reach := np.median(kth_distances(space, rank, monitor, probes))):
        if 1 < len(values := _different_rows(space)) < _CURVE_POINTS:
            return _usual_step(values, monitor) / 4  # so few, so often repeated, are the groups
        rank *= 2  # most rows have that many repeats
    if reach == np.inf:
        reach = space.distances_from(0).max() / 8
    # Over one or two columns, chance raises more false peaks.
    bandwidth = float(reach) * (0.4 + 1 / space.points.shape[1] ** 2)
    return max(bandwidth, _rounding_step(space, monitor)) or 1.0


def suggested_min_density(heights: Floats, row_weight: float) -> float:
    """Above what a lone row or two can raise. `heights` holds the peak of each row."""
    return max(_LONE_ROWS * row_weight, _SHARE_OF_USUAL_PEAK * float(np.median(heights)))


def _rounding_step(space: DenseSpace, monitor: Monitor) -> float:
    """The usual distance between neighbouring values, where most rows repeat one; else 0."""
    values = _different_rows(space)
    return _usual_step(values, monitor) if _CURVE_POINTS <= len(values) <= len(space) / 2 else 0.0


def _different_rows(space: DenseSpace) -> Floats:
    return space.points[cells_of(space.points, float(np.ptp(space.points)) * 1e-9 or 1.0)[0]]


def _usual_step(values: Floats, monitor: Monitor) -> float:
    return float(np.median(kth_distances(DenseSpace(values), 2, monitor)))


def _usual_for(rows: int) -> int:
    return min(_USUAL, max(rows // 3, 2))


def _keeping_groups_whole(clusters: Condensed, core_distances: Floats, radius: float) -> float:
    """The radius, raised if that keeps more rows in isolated groups that are whole and apart.

    A very dense group sets the knee, far below what the sparser groups need.
    """
    whole, joins = _whole_radii(clusters), 1 / np.maximum(clusters.births, 1e-300)
    isolated, holds_one = joins > _ISOLATED * whole, np.zeros(len(whole), bool)
    for cluster in range(len(whole) - 1, 0, -1):
        holds_one[clusters.parents[cluster]] |= isolated[cluster] | holds_one[cluster]
    groups = np.flatnonzero((isolated & ~holds_one)[1:]) + 1
    owners = np.full(len(whole), -1)
    owners[groups] = np.arange(len(groups))
    for cluster in range(1, len(whole)):
        owners[cluster] = max(owners[cluster], owners[clusters.parents[cluster]])
    usual = np.array([np.median(core_distances[rows]) for rows in members(owners[clusters.homes])])
    # A group that the radius splits although its rows are dense enough is several that touch.
    served = (radius >= _AMPLE * usual) & (whole[groups] > _EVEN * usual)
    whole, joins, sizes = whole[groups], joins[groups], clusters.sizes[groups]
    radii = np.append(radius, np.sort(whole[whole > radius]))
    kept = (whole <= radii[:, None]) & (radii[:, None] < joins)
    kept[:, served & (whole > radius)] = (radii == radius)[:, None]
    if not (best := int((kept @ sizes).argmax())):
        return radius
    return float(min(radii[best] * 2, joins[kept[best]].min() * 0.999))


def _whole_radii(clusters: Condensed) -> Floats:
    """For each cluster, the least radius at which nearly all its rows are in one piece."""
    order = np.lexsort((clusters.levels, clusters.homes))
    own = np.bincount(clusters.homes, minlength=len(clusters.sizes))
    strays = ((1 - _WHOLE) * clusters.sizes).astype(np.int64)
    last = order[np.minimum(np.cumsum(own) - own + strays, len(order) - 1)]
    return np.asarray(1 / np.where(strays < own, clusters.levels[last], clusters.deaths()))


def _steadiest_range(clusters: Condensed, least: float) -> tuple[float, float] | None:
    """The widest range of radii above `least` in which no sizeable clusters merge.

    Width is a ratio, and counts for more the more clusters there are.
    """
    merging, forming = np.sort(1 / clusters.births[1:]), np.sort(1 / clusters.deaths())
    highs = np.unique(merging[merging > least])
    lows = np.append(least, highs)[:-1]
    middles = (lows + highs) / 2
    counts = np.searchsorted(forming, middles) - np.searchsorted(merging, middles)
    merits = np.log(highs / lows) * np.log(np.maximum(counts, 1)) * (highs > _STEADY * lows)
    if not merits.any():
        return None
    return lows[merits.argmax()] * 1.001, highs[merits.argmax()] * 0.999
