"""The part of a graph that is worth cutting, and the way from its nodes back to rows."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Ints, Sparse
from covey.core.clustering import NOISE
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.graphs.similarity import Linked
from covey.linalg.parts import Parts, separate_parts, subgraph
from covey.neighbors.nearest import nearest_among
from covey.spaces.matrix import MatrixSpace
from covey.spaces.space import Space
from covey.trees.cuts import cut
from covey.trees.matrix_linkage import matrix_linkage

_FRAGMENT = 0.05  # of an average cluster
_ROWS_TO_COMPARE = 2000


class Core(NamedTuple):
    """A graph without its fragments, which cost nothing to cut off and would use up clusters."""

    graph: Sparse
    parts: Parts
    nodes: Ints
    """Those of the whole graph that are here."""
    places: Ints
    """For each row, the node here whose label it takes, or -1."""
    notices: tuple[Notice, ...]

    def row_labels(self, labels: Ints) -> Ints:
        return np.append(labels, NOISE).astype(np.int32)[self.places]


def sizeable_parts(
    linked: Linked, parts: Parts, most: int, least: int, is_network: bool
) -> tuple[int, ...]:
    """The parts large enough to be one of `most` clusters, with `least` nodes or more in all."""
    weights, joined = np.bincount(parts.labels, linked.weights), parts.sizes > 1
    kept = joined & (weights >= _FRAGMENT * weights[joined].sum() / most)
    if not is_network and len(weights) <= most:
        kept = joined  # a table's rows form a part only by lying far from all the others
    ranked = np.lexsort((-weights, ~joined))
    kept[ranked[: np.searchsorted(np.cumsum(parts.sizes[ranked]), least) + 1]] = True
    return tuple(np.flatnonzero(kept).tolist())


def core_of(
    space: Space,
    linked: Linked,
    parts: Parts,
    kept: tuple[int, ...],
    is_network: bool,
    monitor: Monitor,
) -> Core:
    """A network's fragments are noise; other rows in fragments follow the nearest row."""
    inside = np.isin(parts.labels, kept)
    nodes, outside = np.flatnonzero(inside), np.flatnonzero(~inside)
    notices = []
    if (joined := int((parts.sizes > 1).sum())) > 1:
        text = (
            tr("The network has {parts:,} separate parts, with no link between them.", parts=joined)
            if is_network
            else tr(
                "The similarity graph has {parts:,} separate parts, with no link between them.",
                parts=joined,
            )
        )
        notices.append(Notice(text, code="separate-parts"))
    if not len(outside):
        return Core(linked.graph, parts, nodes, linked.nodes, tuple(notices))

    places = np.where(inside, np.cumsum(inside) - 1, -1)
    if not is_network:
        nearest, _ = nearest_among(space, linked.rows[outside], linked.rows[nodes], 1, monitor)
        places[outside] = nearest[:, 0]
    sizes = parts.sizes[parts.labels[linked.nodes[~inside[linked.nodes]]]]
    alone = int((sizes == 1).sum())
    notices += fragment_notices(alone, len(sizes) - alone, is_network)
    graph = subgraph(linked.graph, nodes)
    return Core(graph, separate_parts(graph), nodes, places[linked.nodes], tuple(notices))


def fragment_notices(alone: int, few: int, is_network: bool) -> list[Notice]:
    if is_network:
        isolated = trn(
            "Set aside as noise: {count} isolated node, with no link to another.",
            "Set aside as noise: {count} isolated nodes, with no link to another.",
            alone,
        )
        small = trn(
            "Set aside as noise: {count} node in parts too small to be a cluster.",
            "Set aside as noise: {count} nodes in parts too small to be a cluster.",
            few,
        )
    else:
        isolated = trn(
            "Placed with the nearest linked row: {count} isolated row, with no link to another.",
            "Placed with the nearest linked row: {count} isolated rows, with no link to another.",
            alone,
        )
        small = trn(
            "Placed with the nearest linked row: {count} row in parts too small to be a cluster.",
            "Placed with the nearest linked row: {count} rows in parts too small to be a cluster.",
            few,
        )
    told = (alone, Notice(isolated, code="isolated")), (few, Notice(small, code="small-parts"))
    return [notice for count, notice in told if count]


def grouped_parts(
    space: Space, linked: Linked, core: Core, k: int, is_network: bool, monitor: Monitor
) -> Ints:
    """Labels for the core's nodes that split no part, when there are at least `k` parts."""
    sizes = core.parts.sizes
    if is_network or len(sizes) == k:
        groups = np.minimum(np.argsort(np.argsort(-sizes, kind="stable")), k - 1)
        return np.asarray(groups[core.parts.labels])
    taken = np.minimum(sizes, max(_ROWS_TO_COMPARE // len(sizes), 1))
    spread = [
        core.parts.members(part)[np.linspace(0, sizes[part] - 1, count).astype(int)]
        for part, count in enumerate(taken)
    ]
    rows, firsts = linked.rows[core.nodes[np.concatenate(spread)]], np.cumsum(taken) - taken
    gaps = space.take(rows).matrix(monitor.quiet())
    gaps = np.minimum.reduceat(np.minimum.reduceat(gaps, firsts), firsts, axis=1)
    tree = matrix_linkage(MatrixSpace(gaps), "average", monitor.quiet())
    return cut(tree, k)[core.parts.labels]
