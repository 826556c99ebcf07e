"""Exact nearest neighbours in any space: by k-d tree where there are points, else by tiles."""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.memory import require_memory
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.kernels.lean import lean
from covey.neighbors.kdtree import build_tree
from covey.neighbors.tile_search import nearest_in_tiles
from covey.neighbors.tree_search import nearest_in_tree
from covey.neighbors.walking import to_distances, tree_geometry
from covey.spaces.space import ALL, RowChoice, Space

_BYTES_PER_NEIGHBOR = 32


def nearest_neighbors(
    space: Space, count: int, monitor: Monitor, queries: Ints | None = None
) -> tuple[Ints, Floats]:
    """Each row's `count` nearest other rows and their distances: nearest first, ties by row.

    With `queries`, one line for each of those rows only. Fewer if there are not `count` others.
    """
    count = min(count, len(space) - 1)
    asked = np.arange(len(space)) if queries is None else np.asarray(queries, np.int64)
    require_memory(
        len(asked) * count * _BYTES_PER_NEIGHBOR,
        trn(
            "Finding {count} neighbour for each row",
            "Finding {count} neighbours for each row",
            count,
        ),
        tr("Ask for fewer neighbours."),
    )
    found, lengths = _search(space, None if queries is None else asked, count + 1, monitor)
    rows, distances = np.empty((len(asked), count), np.int32), np.empty((len(asked), count))
    _drop_selves(asked, found, lengths, rows, distances)
    return rows, distances


def kth_distances(space: Space, rank: int, monitor: Monitor, queries: Ints | None = None) -> Floats:
    """How far each row is from its `rank`-th nearest, counting itself; memory is linear."""
    if rank > len(space):
        return np.full(len(space) if queries is None else len(queries), np.inf)
    return _search(space, queries, rank, monitor, slice(rank - 1, rank))[1].ravel()


def nearest_among(
    space: Space, rows: Ints, candidates: Ints, count: int, monitor: Monitor
) -> tuple[Ints, Floats]:
    """For each of `rows`, its `count` nearest `candidates`, as indices into `candidates`.

    Nearest first, ties by index. A row that is itself a candidate finds itself.
    """
    count = min(count, len(candidates))
    if not count or not len(rows):
        return np.empty((len(rows), count), np.int32), np.empty((len(rows), count))
    if geometry := tree_geometry(space):
        tree = build_tree(geometry.points[candidates], geometry.p, monitor)
        queries = build_tree(geometry.points[rows], geometry.p, monitor)
        found, gaps = nearest_in_tree(tree, queries, count, monitor)
        return found, to_distances(geometry, gaps)
    return nearest_in_tiles(space, np.asarray(rows), np.asarray(candidates), count, monitor)


def _search(
    space: Space, rows: Ints | None, count: int, monitor: Monitor, kept: RowChoice = ALL
) -> tuple[Ints, Floats]:
    geometry = tree_geometry(space)
    if not geometry or (rows is not None and not len(rows)):
        return nearest_in_tiles(space, rows, range(len(space)), count, monitor, kept)
    tree = build_tree(geometry.points, geometry.p, monitor)
    queries = tree if rows is None else build_tree(geometry.points[rows], geometry.p, monitor)
    found, gaps = nearest_in_tree(tree, queries, count, monitor, kept)
    return found, to_distances(geometry, gaps)


@lean
def _drop_selves(asked: Ints, found: Ints, lengths: Floats, rows: Ints, distances: Floats) -> None:
    for line in range(len(asked)):
        source = 0
        for rank in range(rows.shape[1]):
            source += found[line, source] == asked[line]
            rows[line, rank], distances[line, rank] = found[line, source], lengths[line, source]
            source += 1
