"""Trees in SciPy's layout: line `i` holds two nodes, a height and a size, and makes node `n + i`.

Nodes below `n` are rows. Lines are in merge order, which need not be the order of their heights.
"""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import active_monitor
from covey.kernels import kernel, stopped
from covey.neighbors.boruvka import root_of


def linkage_from_edges(pairs: Ints, lengths: Floats) -> Floats:
    """The tree made by joining the groups of each pair of rows, in the order given.

    The pairs must form a spanning tree.
    """
    linkage, monitor = np.empty((len(pairs), 4)), active_monitor()
    pairs, lengths = np.ascontiguousarray(pairs, np.int32), np.ascontiguousarray(lengths, float)
    _join(pairs, lengths, linkage, monitor.flag)
    monitor.check()
    return linkage


def linkage_by_length(pairs: Ints, lengths: Floats) -> Floats:
    """The same, shortest first; pairs of equal length keep their order."""
    order = np.argsort(lengths, kind="stable")
    active_monitor().check()
    return linkage_from_edges(pairs.take(order, axis=0), lengths[order])


def node_sizes(linkage: Floats) -> Ints:
    """How many rows lie under each node."""
    return np.concatenate((np.ones(len(linkage) + 1, np.int32), linkage[:, 3].astype(np.int32)))


def coefficient(linkage: Floats) -> float:
    """Kaufman and Rousseeuw's agglomerative or divisive coefficient, from 0 to 1.

    It is one less the mean height at which a row first joins others, as a share of the top.
    """
    total, top = _first_heights(linkage)
    return 1 - total / top / (len(linkage) + 1) if top > 0 else 0.0


@kernel
def _join(pairs: Ints, lengths: Floats, linkage: Floats, flag: Array) -> None:
    rows = len(pairs) + 1
    parents, nodes = np.empty(rows, np.int32), np.empty(rows, np.int32)
    sizes = np.empty(rows, np.int32)
    for row in range(rows):
        parents[row], nodes[row], sizes[row] = row, row, 1
    for merge in range(len(pairs)):
        if stopped(flag):
            return
        kept, joined = root_of(parents, pairs[merge, 0]), root_of(parents, pairs[merge, 1])
        if sizes[kept] < sizes[joined]:
            kept, joined = joined, kept
        sizes[kept] += sizes[joined]
        parents[joined] = kept
        linkage[merge, 0] = min(nodes[kept], nodes[joined])
        linkage[merge, 1] = max(nodes[kept], nodes[joined])
        linkage[merge, 2] = lengths[merge]
        linkage[merge, 3] = sizes[kept]
        nodes[kept] = rows + merge


@kernel
def _first_heights(linkage: Floats) -> tuple[float, float]:
    total = top = 0.0
    for merge in range(len(linkage)):
        rows = int(linkage[merge, 0] <= len(linkage)) + int(linkage[merge, 1] <= len(linkage))
        total += rows * linkage[merge, 2]
        top = max(top, linkage[merge, 2])
    return total, top
