"""Communities of high modularity, by the Leiden algorithm.

Traag, Waltman and van Eck (2019), "From Louvain to Leiden", doi:10.1038/s41598-019-41695-z.
Refinement takes the best merge, which is the paper's random choice as its θ goes to zero.
"""

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.monitor import active_monitor
from covey.graphs.leiden_steps import aggregated, move_nodes, refined, renumbered, strengths_of
from covey.linalg.parts import Links, totals_by

_LARGE = 400_000  # links, counted both ways
_ROUNDS, _ROUNDS_IF_LARGE = 10, 4
_SETTLED = 0.002
_NODES_TO_TRUST = 3000
_BLOCKS = 2048


def leiden(
    graph: Sparse,
    resolution: float = 1.0,
    seed: int = 0,
    start: Ints | None = None,
    rounds: int | None = None,
) -> Ints:
    """Each node's community, numbered by first node. Every community is connected.

    `graph` is symmetric, with positive weights. Each round starts from the last one's answer,
    the first from `start`. A large graph is left as it is once hardly any node would move.
    """
    links, random = Links.of(graph), np.random.default_rng(seed)
    strengths, flag = strengths_of(links), active_monitor().flag
    labels: Ints = np.arange(len(strengths), dtype=np.uint32)
    if not strengths.any():
        return labels.view(np.int32)
    if start is not None:
        labels = renumbered(start.astype(np.uint32))[0]
    scale, is_large = resolution / strengths.sum(), graph.nnz > _LARGE
    for done in range(rounds or (_ROUNDS_IF_LARGE if is_large else _ROUNDS)):
        before, labels, order = labels, labels.copy(), _shuffled(len(labels), random)
        from_scratch = not done and start is None
        move_nodes(links, strengths, labels, order, scale * _caution(labels, from_scratch), flag)
        if is_large and done and np.mean(labels != before) < _SETTLED:
            return renumbered(before)[0].view(np.int32)
        labels = _finished_round(links, strengths, labels, order, scale, from_scratch, random)
        if np.array_equal(before, labels):
            break
    return labels.view(np.int32)


def community_graph(graph: Sparse, labels: Ints) -> Sparse:
    """One node for each community. The diagonal holds the links inside it, counted both ways."""
    count = int(labels.max()) + 1
    return aggregated(Links.of(graph), labels.astype(np.uint32), count, True).graph()


def _caution(labels: Ints, from_scratch: bool) -> float:
    """A factor on the resolution while the nodes are many.

    Without it, the first community to form in a large, sparse graph swallows several others.
    """
    return max(len(labels) / _NODES_TO_TRUST, 1) if from_scratch else 1


def _finished_round(
    links: Links, strengths: Floats, labels: Ints, order: Ints, scale: float, from_scratch: bool,
    random: np.random.Generator,
) -> Ints:  # fmt: skip
    """Refine, aggregate, move nodes; and again, until each community is one node."""
    monitor = active_monitor()
    nodes: Ints = np.arange(len(labels))
    while True:
        monitor.check()
        labels = renumbered(labels)[0]
        parts, count = renumbered(refined(links, strengths, labels, order, scale))
        if count < len(labels):
            links, strengths = aggregated(links, parts, count, False), totals_by(parts, strengths)
            above = np.empty(count, np.uint32)
            above[parts] = labels
            labels, nodes = above, parts[nodes]
        elif _caution(labels, from_scratch) > 1:
            from_scratch = False
        else:  # no merge gains anything, so each node stands alone
            labels = parts
            break
        order = _shuffled(len(labels), random)
        move_nodes(
            links, strengths, labels, order, scale * _caution(labels, from_scratch), monitor.flag
        )
    return renumbered(labels[nodes])[0]


def _shuffled(count: int, random: np.random.Generator) -> Ints:
    """A large graph is shuffled in blocks, so that its links are still read in runs."""
    size = max(count // _BLOCKS, 1)
    order = np.add.outer(random.permutation(-(-count // size)) * size, np.arange(size)).ravel()
    return np.asarray(order[order < count], np.uint32)
