"""Graphs that link each row to the rows like it.

The kinds are those of von Luxburg (2007), "A tutorial on spectral clustering"; links fade by the
local scaling of Zelnik-Manor and Perona (2004), "Self-tuning spectral clustering".
"""

from typing import Any, Literal, NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.linalg.parts import undirected
from covey.neighbors.nearest import nearest_neighbors
from covey.spaces.space import Space

GraphKind = Literal["nearest", "mutual", "threshold", "gaussian", "given"]

_NEIGHBORS = 10
_SCALING_RANK = 7
_MOST_FOR_ALL_PAIRS = 1000
_GAUSSIAN_REACH = 100
_COVERED_BY_THRESHOLD = 0.95
_FAINTEST = 1e-8


class Linked(NamedTuple):
    """A graph with one node for each different row."""

    graph: Sparse
    rows: Ints
    """The first row of each node."""
    nodes: Ints
    """The node of each row."""
    weights: Floats
    """How many rows each node stands for."""
    chosen: dict[str, Any]


def link_rows(
    space: Space,
    monitor: Monitor,
    kind: GraphKind | None = None,
    neighbors: int | None = None,
    threshold: float | None = None,
) -> Linked:
    """Equal rows share a node: enough of them would otherwise link only to each other."""
    everyone = np.arange(len(space))
    if kind == "given" or (kind is None and space.graph is not None):
        weights = np.ones(len(space)) if space.weights is None else space.weights
        return Linked(_given(space), everyone, everyone, weights, {})

    def usual(size: int) -> int:
        if kind == "gaussian":
            return size if size <= _MOST_FOR_ALL_PAIRS else max(_GAUSSIAN_REACH, neighbors or 0)
        return neighbors or min(max(int(size**0.5), 2), _NEIGHBORS)

    found, distances = nearest_neighbors(space, usual(len(space)), monitor)
    rows, nodes = _different(found, distances)
    weights = np.bincount(nodes, space.weights).astype(np.float64)
    if len(rows) < 2:
        return Linked(_links(rows[:0], rows[:0], np.empty(0), 1), rows, nodes, weights, {})
    if len(rows) < len(space):
        space, count = space.take(rows), min(usual(len(rows)), found.shape[1], len(rows) - 1)
        found, distances = found[rows, :count], distances[rows, :count]
        stale = np.flatnonzero((rows[nodes[found]] != found).any(axis=1))
        found = nodes[found]
        if len(stale):
            found[stale], distances[stale] = nearest_neighbors(space, count, monitor, stale)

    chosen: dict[str, Any] = {} if kind else {"graph": "nearest"}
    if kind == "threshold":
        if threshold is None:
            farthest = np.quantile(distances[:, -1], _COVERED_BY_THRESHOLD)
            threshold = chosen["threshold"] = float(farthest)
        links = _within(space, threshold, found.shape[1], monitor)
    else:
        rank = (neighbors or _SCALING_RANK) if kind == "gaussian" else found.shape[1]
        rank = min(rank, max(len(rows) // 3, 1), found.shape[1])
        links = _fading(space, found, distances, rank)
        if neighbors is None:
            chosen["neighbors"] = rank if kind == "gaussian" else found.shape[1]
    if kind == "mutual":
        links = links.minimum(links.T)
    if (weights != 1).any():
        links.data *= np.repeat(weights, np.diff(links.indptr))
    monitor.check()
    links.data /= 2
    return Linked(links + links.T, rows, nodes, weights, chosen)


def _given(space: Space) -> Sparse:
    from scipy.sparse import csr_array

    if space.graph is not None:
        return space.graph
    square = csr_array(space.vectors() if space.sparse is None else space.sparse)
    if square.shape[0] != square.shape[1] or square.min() < 0:
        raise CoveyError(
            tr(
                "To be used as the graph, the data must be a square matrix of similarities, none "
                "of them negative. Choose the nearest-neighbour graph instead."
            )
        )
    return undirected(square)


def _different(found: Ints, distances: Floats) -> tuple[Ints, Ints]:
    everyone = np.arange(len(found), dtype=np.int32)
    if not found.size or distances[:, 0].all():
        return everyone, everyone
    firsts = np.where(distances[:, 0] == 0, np.minimum(found[:, 0], everyone), everyone)
    while (firsts[firsts] != firsts).any():  # where cells are missing, zeros can form chains
        firsts = firsts[firsts]
    is_first = firsts == everyone
    return everyone[is_first], (np.cumsum(is_first, dtype=np.int32) - 1)[firsts]


def shares_features(space: Space) -> bool:
    """Whether one less the distance says how much two rows have in common."""
    return (space.sparse is not None or space.features is not None) and (
        space.traits.directional or (space.traits.presence and space.traits.categorical)
    )


def _fading(space: Space, found: Ints, distances: Floats, rank: int) -> Sparse:
    from scipy.sparse import csr_array

    if shares_features(space):
        weights = 1 - distances  # rows with nothing in common are not linked at all
        weights[weights < _FAINTEST] = 0
    else:
        scales = np.maximum(distances[:, rank - 1], np.finfo(float).tiny)
        weights = distances / scales[:, None]
        weights *= distances / scales.take(found)
        np.exp(np.negative(weights, out=weights), out=weights)
        np.maximum(weights, _FAINTEST, out=weights)
    kind: type = np.int32 if found.size < 2**31 else np.int64
    starts: Ints = np.arange(0, found.size + 1, found.shape[1]).astype(kind)
    return csr_array((weights.ravel(), found.ravel(), starts), shape=(len(found), len(found)))


def _within(space: Space, threshold: float, count: int, monitor: Monitor) -> Sparse:
    """Links of weight 1, found by asking for ever more neighbours until one lies too far."""
    asking, starts, ends = np.arange(len(space)), [], []
    while len(asking):
        count *= 4
        found, distances = nearest_neighbors(space, count, monitor, asking)
        near = distances <= threshold
        more = near[:, -1] & (count < len(space) - 1)
        near[more] = False
        starts.append(np.repeat(asking, near.sum(axis=1)))
        ends.append(found[near])
        asking = asking[more]
    origins = np.concatenate(starts)
    return _links(origins, np.concatenate(ends), np.ones(len(origins)), len(space))


def _links(starts: Ints, ends: Ints, weights: Floats, size: int) -> Sparse:
    from scipy.sparse import csr_array

    return csr_array((weights, (starts, ends)), shape=(size, size))
