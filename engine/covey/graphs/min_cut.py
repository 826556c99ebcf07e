"""The exact minimum cut of a connected graph.

Nagamochi, Ono and Ibaraki (1994), doi:10.1007/BF01582226.
"""

import heapq

import numpy as np

from covey.core.arrays import Floats, Ints, Mask, Sparse
from covey.core.monitor import Monitor
from covey.kernels import kernel
from covey.neighbors.boruvka import root_of
from covey.spaces.sparse import row_of_entries


def minimum_cut(graph: Sparse, monitor: Monitor) -> tuple[float, Mask]:
    """The least total weight of links whose removal parts the graph, and one of the sides."""
    from scipy.sparse import csr_array

    homes, least, side = np.arange(graph.shape[0]), np.inf, np.zeros(graph.shape[0], bool)
    merged, count = homes, len(homes)
    while count > 1:
        monitor.check()
        ends = merged[row_of_entries(graph)], merged[graph.indices]
        apart = ends[0] != ends[1]
        graph = csr_array((graph.data[apart], (ends[0][apart], ends[1][apart])), (count, count))
        degrees = np.asarray(graph.sum(axis=1), np.float64)
        if degrees.min() < least:
            least, side = float(degrees.min()), homes == degrees.argmin()
        links = graph.indptr.astype(np.int64), graph.indices.astype(np.int64)
        groups = _inseparable(*links, graph.data.astype(np.float64), least)
        names, merged = np.unique(groups, return_inverse=True)
        homes, count = merged[homes], len(names)
    return least, side


@kernel
def _inseparable(starts: Ints, ends: Ints, weights: Floats, least: float) -> Ints:
    """Groups that no cut below `least` parts, by visiting nodes in maximum-adjacency order."""
    count = len(starts) - 1
    groups, pulls = np.arange(count).astype(np.int32), np.zeros(count)
    visited, waiting, last = np.zeros(count, np.bool_), [(0.0, 0)], (0, 0)
    while waiting:
        node = heapq.heappop(waiting)[1]
        if visited[node]:
            continue
        visited[node], last = True, (last[1], node)
        for link in range(starts[node], starts[node + 1]):
            other = ends[link]
            if not visited[other]:
                pulls[other] += weights[link]
                heapq.heappush(waiting, (-pulls[other], other))
                if pulls[other] >= least:
                    groups[root_of(groups, node)] = root_of(groups, other)
    # Only the last node's own links part it from the one before. This holds despite rounding.
    groups[root_of(groups, last[0])] = root_of(groups, last[1])
    for node in range(count):
        groups[node] = root_of(groups, node)
    return groups
