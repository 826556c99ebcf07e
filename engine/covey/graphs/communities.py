"""Leiden's communities in a network: at several resolutions, or in a given number."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Ints, Sparse
from covey.core.clustering import NOISE
from covey.core.monitor import active_monitor
from covey.core.sampling import compacted
from covey.graphs.cuts import modularity
from covey.graphs.leiden import community_graph, leiden
from covey.linalg.parts import degrees, totals_by

_FRAGMENT = 0.05  # of the community that the average node is in
_MOST_DOUBLINGS = 24
_PAIRS_PER_MERGE = 30  # the best pairs often share a community
_TINY = 1e-9


class Communities(NamedTuple):
    labels: Ints
    """Lone nodes, and separate parts that are far smaller than a community, are noise."""
    resolution: float

    @property
    def clusters(self) -> int:
        return int(self.labels.max()) + 1


def communities_at(graph: Sparse, resolution: float, seed: int) -> Communities:
    labels = leiden(graph, resolution, seed)
    sizes, between = np.bincount(labels), community_graph(graph, labels)
    linked = np.diff(between.indptr) > (between.diagonal() > 0)
    joined = sizes[linked | (sizes > 1)]
    kept = linked | (sizes > max(1, _FRAGMENT * (joined @ joined) / max(joined.sum(), 1)))
    return Communities(compacted(np.where(kept[labels], labels, NOISE)), resolution)


def communities_in_number(graph: Sparse, k: int, found: Communities, seed: int) -> Communities:
    """Exactly `k`, if there are that many linked nodes: `found`, or finer ones, merged."""
    for _ in range(_MOST_DOUBLINGS):
        if found.clusters >= k:
            break
        found = communities_at(graph, found.resolution * 2, seed)
    return found._replace(labels=merged_to(graph, found.labels, k))


def merged_to(graph: Sparse, labels: Ints, k: int) -> Ints:
    """Joins the pairs that cost least modularity: Clauset, Newman and Moore (2004)."""
    count = int(labels.max()) + 1
    between = community_graph(graph, np.where(labels < 0, count, labels))[:count, :count]
    while (count := between.shape[0]) > k:
        active_monitor().check()
        volumes, links = degrees(between), between.tocoo()
        once = links.row < links.col
        firsts, seconds = links.row[once], links.col[once]
        gains = links.data[once] - volumes[firsts] * volumes[seconds] / volumes.sum()
        wanted = max((count - k) // 4, 1)
        best = np.argsort(-gains, kind="stable")[: wanted * _PAIRS_PER_MERGE]
        pairs = [*zip(firsts[best], seconds[best], strict=True)] or [tuple(np.argsort(volumes)[:2])]
        targets, used = np.arange(count), set[int]()
        for first, second in pairs:
            if len(used) < 2 * wanted and used.isdisjoint((first, second)):
                targets[second] = first
                used.update((first, second))
        targets = compacted(targets)
        between, labels = community_graph(between, targets), np.append(targets, NOISE)[labels]
    return labels.astype(np.int32)


class PlantedFit(NamedTuple):
    """A planted partition with each node's own degree, fitted to some communities."""

    saving: float
    """How much shorter the communities make the network's description, in nats, less their own."""
    resolution: float
    """That at which modularity is this model's likelihood."""


def planted_fit(graph: Sparse, labels: Ints) -> PlantedFit:
    """Newman (2016), doi:10.1103/PhysRevE.94.052315; Zhang and Peixoto (2020) for the length."""
    labels = np.where(labels < 0, labels.max() + 1, labels)
    strengths = totals_by(labels, degrees(graph))
    inside = min(modularity(graph, labels, 0), 1 - _TINY)
    by_chance = float(((strengths / strengths.sum()) ** 2).sum())
    if inside <= by_chance + _TINY:
        return PlantedFit(0.0, 1.0)
    within, between = inside / by_chance, (1 - inside) / (1 - by_chance)
    likelihood = graph.nnz / 2 * (inside * np.log(within) + (1 - inside) * np.log(between))
    sizes = np.bincount(labels)[labels]
    return PlantedFit(
        float(likelihood + np.log(sizes / len(labels)).sum()),
        float((within - between) / np.log(within / between)),
    )
