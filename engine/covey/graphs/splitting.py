"""A tree made by cutting a graph in two again and again.

Shi and Malik (2000), "Normalized cuts and image segmentation", doi:10.1109/34.868688.
"""

import heapq
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.monitor import Monitor
from covey.graphs.cuts import sweep
from covey.graphs.min_cut import minimum_cut
from covey.linalg.parts import separate_parts, subgraph
from covey.linalg.spectrum import laplacian_spectrum
from covey.trees.linkage import linkage_from_edges

LEAVES = 48
"""Splitting stops at this many groups, unless more clusters are asked for."""


class Splits(NamedTuple):
    leaves: Ints
    """The group in which each node ends."""
    pairs: Ints
    """For each split in order, a node on either side of it."""
    costs: Floats

    def linkage(self, places: Ints) -> Floats:
        """The tree over rows, each at its node in `places`; rows with none join node 0.

        A split that costs nothing has height 1, a typical one 1/2, and the rest of a group 0.
        """
        leaves = self.leaves[np.maximum(places, 0)]
        order = np.argsort(leaves, kind="stable")
        firsts = order[np.searchsorted(leaves[order], np.arange(len(self.costs) + 1))]
        others = np.setdiff1d(order, firsts, assume_unique=True)
        pairs = np.column_stack((firsts[leaves[others]], others))
        early = self.costs[: LEAVES - 1]
        real = early[np.isfinite(early) & (early > 0)]
        relative = self.costs / (np.median(real) if len(real) else 1.0)
        heights = np.minimum.accumulate(1 / (1 + np.minimum(relative, 1000)))
        return linkage_from_edges(
            np.concatenate((pairs, firsts[self.leaves[self.pairs[::-1]]])),
            np.append(np.zeros(len(others)), heights[::-1]),
        )


def split_recursively(
    graph: Sparse,
    weights: Floats,
    criterion: str,
    normalised: bool,
    count: int,
    report: Callable[[int, Ints], None],
    monitor: Monitor,
) -> Splits:
    """Make up to `count` groups, always by the cheapest split; `report` hears of each."""
    leaves = np.zeros(graph.shape[0], np.int32)
    waiting: list[tuple[float, int, int, Ints, Ints]] = []
    pairs = []
    costs: list[float] = []

    def plan(nodes: Ints) -> None:
        if len(nodes) > 1:
            piece = subgraph(graph, nodes)
            cost, order, size = _best_split(piece, weights[nodes], criterion, normalised, monitor)
            sides = np.split(nodes[order], [size])
            heapq.heappush(waiting, (cost, -len(nodes), int(nodes.min()), sides[0], sides[1]))

    plan(np.arange(len(leaves)))
    while waiting and len(costs) + 1 < count:
        cost, _, _, left, right = heapq.heappop(waiting)
        pairs.append((left[0], right[0]))
        costs.append(cost)
        leaves[right] = len(costs)
        report(len(costs), leaves)
        monitor.progress(np.log(len(costs) + 1), np.log(count))
        plan(left)
        plan(right)
    return Splits(leaves, np.array(pairs, np.int64).reshape(-1, 2), np.array(costs))


def _best_split(
    graph: Sparse, weights: Floats, criterion: str, normalised: bool, monitor: Monitor
) -> tuple[float, Ints, int]:
    """The cost, the nodes in order, and how many of them make the first side."""
    parts = separate_parts(graph)
    if len(parts.sizes) > 1:
        largest = parts.sizes.argmax()
        return 0.0, np.argsort(parts.labels != largest, kind="stable"), int(parts.sizes[largest])
    if criterion == "cut":
        least, side = minimum_cut(graph, monitor)
        return least, np.argsort(side, kind="stable"), int((~side).sum())
    masses = None if normalised else weights
    spectrum = laplacian_spectrum(graph, 2, monitor.quiet(), masses=masses, parts=parts)
    order = np.argsort(spectrum.vectors[:, 1], kind="stable")
    size, cost = sweep(graph, order, weights, criterion)
    return cost, order, size
