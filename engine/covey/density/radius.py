"""DBSCAN's labels at one radius: found directly, or read from a spanning tree that has them all.

Both ways give the same labels. A border row joins its nearest core row; ties go to the earlier.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.core.clustering import NOISE
from covey.core.monitor import Monitor
from covey.density.common import numbered_by_first_row, remoteness
from covey.density.linking import core_groups
from covey.kernels.lean import lean
from covey.neighbors.boruvka import root_of
from covey.neighbors.kdtree import NO_ROW, build_tree
from covey.neighbors.nearest import nearest_among
from covey.neighbors.spanning import MutualTree, ranks_for
from covey.neighbors.tree_search import nearest_in_tree
from covey.neighbors.walking import greatest_gap, to_distances
from covey.spaces.space import Minkowski, Space

LISTED = 24
"""So many neighbours are kept for a row; the few border rows that need more are searched for."""


class Labelled(NamedTuple):
    labels: Ints
    core: Mask
    outlier_scores: Floats


def label_directly(
    space: Space, geometry: Minkowski, eps: float, min_samples: int, monitor: Monitor
) -> Labelled:
    tree = build_tree(geometry.points, geometry.p, monitor)
    groups = core_groups(tree, greatest_gap(geometry, eps), min_samples, monitor.part(0, 0.7))
    core = groups != NOISE
    sparse, core_distances = np.flatnonzero(~core), np.zeros(len(core))
    if len(sparse):
        queries = build_tree(geometry.points.take(sparse, axis=0), geometry.p, monitor)
        width = min(min_samples, LISTED)
        ranks = ranks_for(width, min_samples)
        neighbors, gaps = nearest_in_tree(tree, queries, min_samples, monitor.part(0.7, 1), ranks)
        distances = to_distances(geometry, gaps)
        core_distances[sparse] = distances[:, -1]
        lists = (
            np.ascontiguousarray(neighbors[:, :width]),
            np.ascontiguousarray(distances[:, :width]),
        )
        _attach_borders(space, groups, core, sparse, *lists, eps, monitor)
    return _labelled(groups, core, core_distances, eps)


def label_from_tree(space: Space, tree: MutualTree, eps: float, monitor: Monitor) -> Labelled:
    core = tree.core_distances <= eps
    groups = np.arange(len(core), dtype=np.int32)
    _join_pairs(tree.pairs[: np.searchsorted(tree.lengths, eps, "right")], groups)
    sparse = np.flatnonzero(~core)
    groups[sparse] = NOISE
    lists = tree.neighbors.take(sparse, axis=0), tree.distances.take(sparse, axis=0)
    _attach_borders(space, groups, core, sparse, *lists, eps, monitor)
    return _labelled(groups, core, tree.core_distances, eps)


@lean
def _join_pairs(pairs: Ints, groups: Ints) -> None:
    """Turn `groups`, which starts as 0, 1, 2…, into the first member of each one's group."""
    for pair in range(len(pairs)):
        one, other = root_of(groups, pairs[pair, 0]), root_of(groups, pairs[pair, 1])
        groups[max(one, other)] = min(one, other)
    for member in range(len(groups)):
        groups[member] = groups[groups[member]]


def _labelled(groups: Ints, core: Mask, core_distances: Floats, eps: float) -> Labelled:
    labels = numbered_by_first_row(groups)
    return Labelled(labels, core, remoteness(labels, core_distances, eps))


def _attach_borders(
    space: Space,
    groups: Ints,
    core: Mask,
    sparse: Ints,
    neighbors: Ints,
    distances: Floats,
    eps: float,
    monitor: Monitor,
) -> None:
    hosts, reach = np.empty(len(sparse), np.int32), np.empty(len(sparse))
    _find_listed_hosts(core, neighbors, distances, eps, hosts, reach)
    unsure = np.flatnonzero(reach >= distances[:, -1])
    if len(unsure) and len(cores := np.flatnonzero(core)):
        found, lengths = nearest_among(space, sparse[unsure], cores, 1, monitor.quiet())
        hosts[unsure] = np.where(lengths[:, 0] <= eps, cores[found[:, 0]], NO_ROW)
    borders = hosts != NO_ROW
    groups[sparse[borders]] = groups[hosts[borders]]


@lean
def _find_listed_hosts(
    core: Mask, neighbors: Ints, distances: Floats, eps: float, hosts: Ints, reach: Floats
) -> None:
    for line in range(len(hosts)):
        host, least = NO_ROW, eps
        for rank in range(neighbors.shape[1]):
            if distances[line, rank] > least:
                break
            if core[neighbors[line, rank]]:
                host, least = min(host, neighbors[line, rank]), distances[line, rank]
        hosts[line], reach[line] = host, least
