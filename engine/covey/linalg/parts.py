"""The separate parts of a graph, and graphs cut out of a larger one."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.kernels import in_chunks, kernel

NODES_PER_CHUNK = 1 << 13


class Links(NamedTuple):
    """A graph as kernels take it. Unsigned positions spare them the check for negative ones."""

    starts: Ints
    others: Ints
    weights: Floats

    @staticmethod
    def of(graph: Sparse) -> "Links":
        return Links(
            graph.indptr.astype(np.uint64),
            graph.indices.astype(np.int32, copy=False).view(np.uint32),
            graph.data.astype(np.float64, copy=False),
        )

    def graph(self) -> Sparse:
        from scipy.sparse import csr_array

        size = len(self.starts) - 1
        starts = self.starts.astype(np.int32 if len(self.others) < 2**31 else np.int64)
        return csr_array((self.weights, self.others.view(np.int32), starts), shape=(size, size))


class Parts(NamedTuple):
    """Sets of nodes with no link between them, in order of their first node."""

    labels: Ints
    sizes: Ints
    order: Ints
    """Every node, part by part, and breadth first so that linked nodes lie close together."""

    def members(self, part: int) -> Ints:
        start = self.sizes[:part].sum()
        return self.order[start : start + self.sizes[part]]


def separate_parts(graph: Sparse) -> Parts:
    labels = np.full(graph.shape[0], -1, np.int32)
    order = np.empty(graph.shape[0], np.uint32)
    _walk(Links.of(graph), labels, order)
    return Parts(labels, np.bincount(labels), order.view(np.int32))


def subgraph(graph: Sparse, nodes: Ints) -> Sparse:
    """The links among `nodes`, which are renumbered in the order given."""
    links, picked = Links.of(graph), nodes.astype(np.uint32)
    places = np.full(graph.shape[0], -1, np.int32)
    places[nodes] = np.arange(len(nodes))
    counts = np.diff(links.starts)[nodes]
    if len(nodes) < graph.shape[0]:
        in_chunks(_count_kept, len(nodes), links, picked, places, counts, chunk=NODES_PER_CHUNK)
    starts = np.zeros(len(nodes) + 1, np.uint64)
    np.cumsum(counts, out=starts[1:])
    kept = Links(starts, np.empty(starts[-1], np.uint32), np.empty(starts[-1]))
    in_chunks(_copy_kept, len(nodes), links, picked, places, kept, chunk=NODES_PER_CHUNK)
    return kept.graph()


def degrees(graph: Sparse) -> Floats:
    """The total weight of each node's links."""
    return np.asarray(graph.sum(axis=1), np.float64)


def totals_by(groups: Ints, amounts: Floats, count: int = 0) -> Floats:
    return np.asarray(np.bincount(groups, amounts, count), np.float64)


def undirected(links: Sparse) -> Sparse:
    """Each link both ways, with the mean of its two weights, and none from a node to itself."""
    from scipy.sparse import csr_array, triu

    given = csr_array(links, dtype=np.float64)
    if given.has_canonical_format and given.data.all() and _is_undirected(Links.of(given)):
        return given
    upper = triu(links + links.T, 1, format="csr") / 2
    graph = csr_array(upper + upper.T, dtype=np.float64)
    graph.eliminate_zeros()
    return graph


@kernel
def _is_undirected(links: Links) -> bool:
    """With each node's links in order, a link's twin is the next that its other end has."""
    starts, others, weights = links
    nexts = starts[:-1].copy()
    for node in range(len(nexts)):
        for at in range(nexts[node], starts[node + 1]):
            other = others[at]
            twin = nexts[other]
            if other <= node or twin == starts[other + 1]:
                return False
            if others[twin] != node or weights[twin] != weights[at]:
                return False
            nexts[other] += np.uint64(1)
    return True


@kernel
def _walk(links: Links, labels: Ints, order: Ints) -> None:
    starts, others, _ = links
    found = visited = part = 0
    for root in range(len(labels)):
        if labels[root] >= 0:
            continue
        labels[root], order[found] = part, root
        found += 1
        while visited < found:
            node = order[visited]
            visited += 1
            for at in range(starts[node], starts[node + 1]):
                if labels[others[at]] < 0:
                    labels[others[at]], order[found] = part, others[at]
                    found += 1
        part += 1


@kernel
def _count_kept(start: int, stop: int, links: Links, nodes: Ints, places: Ints, out: Ints) -> None:
    starts, others, _ = links
    for place in range(start, stop):
        count = 0
        for at in range(starts[nodes[place]], starts[nodes[place] + 1]):
            count += places[others[at]] >= 0
        out[place] = count


@kernel
def _copy_kept(start: int, stop: int, links: Links, nodes: Ints, places: Ints, out: Links) -> None:
    starts, others, weights = links
    to = out.starts[start]
    for place in range(start, stop):
        for at in range(starts[nodes[place]], starts[nodes[place] + 1]):
            if places[others[at]] >= 0:
                out.others[to], out.weights[to] = places[others[at]], weights[at]
                to += np.uint64(1)
