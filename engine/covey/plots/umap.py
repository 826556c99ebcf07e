"""The neighbour map: UMAP, of McInnes, Healy and Melville (2018), arXiv:1802.03426.

In an epoch each row reads where the others stood before it and moves only itself, so the map is
the same on every run and for any number of threads.
"""

from collections.abc import Callable

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, kernel
from covey.linalg.components import principal_components
from covey.linalg.parts import Links
from covey.neighbors.descent import approximate_neighbors
from covey.neighbors.nearest import nearest_neighbors
from covey.spaces.space import Space

_FEWEST_ROWS = 5
_NEIGHBORS = 15
_NEGATIVES = 8
"""The paper has five. Eight keep more neighbours together."""
_MOST_NEGATIVES = 512
# Closeness on the map is 1 / (1 + a d^2b). This is the paper's curve for a least distance near
# 0.09, at which the power takes three square roots in place of a logarithm.
_A, _B = np.float32(1.62), np.float32(0.875)
_LONGEST_STEP = np.float32(4)
_START_WIDTH = 10.0
_MOST_EXACT_WORK = 5e9
"""Rows × rows × columns."""
_MOST_EXACT_ROWS = 15_000
_COLUMNS_FOR_A_TREE = 6
_MOST_COLUMNS = 512
_KEPT_COMPONENTS = 100
_ROWS_TO_FIT = 20_000


def neighbor_map(
    space: Space, monitor: Monitor, on_epoch: Callable[[Floats], object] = lambda _: None
) -> Floats:
    """Rows × 2. `on_epoch` sees the points as they settle, and must copy what it keeps."""
    points = _start(space.vectors())
    if len(space) < _FEWEST_ROWS or space.distinct_rows(2) < 2:
        return points.astype(np.float64)
    on_epoch(points)
    links = Links.of(_fuzzy_graph(*_neighbors(space, monitor.part(0, 0.3))))
    epochs = 500 if len(points) <= 10_000 else 300 if len(points) <= 250_000 else 100
    moved, settling = np.empty_like(points), monitor.part(0.3, 1)
    shuffled = np.resize(
        np.random.default_rng(0).permutation(len(points)), len(points) + _MOST_NEGATIVES
    )
    for epoch in range(epochs):
        settling.progress(epoch, epochs)
        crowd = np.ascontiguousarray(points.take(shuffled, axis=0).T)
        in_chunks(
            _move, len(points), links, epoch, 1 - epoch / epochs, points, crowd, moved, chunk=4096
        )
        points, moved = moved, points
        on_epoch(points)
    return points.astype(np.float64)


def _start(vectors: Floats) -> Floats:
    """Principal components keep the large-scale arrangement, which the epochs hardly change."""
    points = np.random.default_rng(0).normal(scale=1e-3, size=(len(vectors), 2))
    flat = _components(vectors, 2)
    reach = np.quantile(np.abs(flat), 0.99) or np.abs(flat).max() or 1.0
    points[:, : flat.shape[1]] += np.clip(flat / reach, -1.5, 1.5) * _START_WIDTH / 2
    return points.astype(np.float32)


def _components(vectors: Floats, count: int) -> Floats:
    return principal_components(vectors[:: len(vectors) // _ROWS_TO_FIT + 1], count).project(
        vectors
    )


def _neighbors(space: Space, monitor: Monitor) -> tuple[Ints, Floats]:
    geometry, rows = space.minkowski(), len(space)
    if geometry is None:
        exact, points = rows <= _MOST_EXACT_ROWS, space.vectors()
    else:
        points = geometry.points
        exact = points.shape[1] <= _COLUMNS_FOR_A_TREE or rows * points.size <= _MOST_EXACT_WORK
    if exact or rows <= 100 * _NEIGHBORS:
        return nearest_neighbors(space, _NEIGHBORS, monitor)
    if points.shape[1] > _MOST_COLUMNS:
        points = _components(points, _KEPT_COMPONENTS)
    return approximate_neighbors(points, _NEIGHBORS, monitor)


def _fuzzy_graph(rows: Ints, distances: Floats) -> Sparse:
    """The chance that either of two rows counts the other as a neighbour."""
    from scipy.sparse import csr_array

    size, count = rows.shape
    weights = np.empty((size, count))
    in_chunks(_memberships, size, distances, weights, chunk=1024)
    graph = csr_array((weights.ravel(), rows.ravel(), np.arange(size + 1) * count), (size, size))
    return graph + graph.T - graph.multiply(graph.T)


@kernel
def _memberships(start: int, stop: int, distances: Floats, weights: Floats) -> None:
    """They fall away from 1 at the nearest neighbour, at the rate that makes them sum to log₂ k."""
    count = distances.shape[1]
    wanted = np.log(count) / np.log(2.0)
    for row in range(start, stop):
        nearest = farthest = 0.0
        for rank in range(count):
            if np.isfinite(distances[row, rank]):
                nearest, farthest = nearest or distances[row, rank], distances[row, rank]
        low, high = 0.0, 4 * (farthest - nearest) or 1.0
        for _ in range(16):
            width, total = (low + high) / 2, 0.0
            for rank in range(count):
                weights[row, rank] = np.exp(-max(distances[row, rank] - nearest, 0.0) / width)
                total += weights[row, rank]
            low, high = (low, width) if total > wanted else (width, high)


@kernel(reorder=True, inline=True)
def _power(square: np.float32) -> np.float32:
    root = np.sqrt(square)
    fourth = np.sqrt(root)
    return np.float32(root * fourth * np.sqrt(fourth))


@kernel(reorder=True, inline=True)
def _clipped(step: np.float32) -> np.float32:
    return min(max(step, -_LONGEST_STEP), _LONGEST_STEP)


@kernel(reorder=True)
def _move(
    start: int, stop: int, links: Links, epoch: int, rate: float, points: Floats, crowd: Floats,
    out: Floats,
) -> None:  # fmt: skip
    """A link of weight w pulls in a share w of the epochs, and for each pull some rows push.

    `crowd` is x and y of the rows in shuffled order, so a stretch of it is a random sample.
    """
    starts, others, weights = links
    one, two, pace = np.float32(1), np.float32(2), np.float32(rate)
    xs, ys, due = crowd[0], crowd[1], np.empty(len(points), np.uint32)
    for row in range(start, stop):
        count = 0
        for link in range(starts[row], starts[row + 1]):  # with no branch to mispredict
            due[count] = others[link]
            count += int((epoch + 1) * weights[link]) != int(epoch * weights[link])
        x, y = points[row, 0], points[row, 1]

        mixed = np.uint64(epoch * len(points) + row + 1) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ mixed >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
        first = (mixed >> np.uint64(32)) * np.uint64(len(points)) >> np.uint64(32)
        across = up = np.float32(0)
        for other in range(first, first + np.uint64(min(count * _NEGATIVES, _MOST_NEGATIVES))):
            dx, dy = x - xs[other], y - ys[other]
            square = dx * dx + dy * dy
            push = two * _B / ((np.float32(1e-3) + square) * (one + _A * _power(square)))
            across, up = across + _clipped(push * dx), up + _clipped(push * dy)

        across, up = (pace * across / np.float32(count), pace * up / np.float32(count))
        for at in range(count):
            dx, dy = points[due[at], 0] - x, points[due[at], 1] - y
            square = dx * dx + dy * dy + np.float32(1e-12)
            power = _A * _power(square)
            pull = min(pace * two * _B * power / (square * (one + power)), one)
            pull *= two - pull  # two steps, one for each end of the link, as the other stands still
            x, y = x + pull * dx + across, y + pull * dy + up
        out[row, 0], out[row, 1] = x, y
