"""The minimum spanning tree of any space, in linear memory.

Borůvka's method, seeded with nearest neighbours. March, Ram and Gray (2010),
doi:10.1145/1835804.1835882.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_chunks
from covey.neighbors.boruvka import (
    CONSULTED,
    Forest,
    consult_lists,
    find_shortest,
    join,
    new_forest,
)
from covey.neighbors.boruvka_kdtree import TreeExits
from covey.neighbors.boruvka_tiles import search_tiles
from covey.neighbors.kdtree import build_tree
from covey.neighbors.tile_search import nearest_in_tiles
from covey.neighbors.tree_search import nearest_in_tree
from covey.neighbors.walking import to_distances, tree_geometry
from covey.spaces.space import Minkowski, Space

_LISTED_FROM_TREE = 7
_LISTED_FROM_TILES = 16


class MutualTree(NamedTuple):
    """The spanning tree in which no edge is shorter than the core distance of either end."""

    pairs: Ints
    lengths: Floats
    core_distances: Floats
    neighbors: Ints
    distances: Floats
    """Each row's nearest rows in order, itself among them, as far as they were asked for."""


def spanning_tree(space: Space, monitor: Monitor) -> tuple[Ints, Floats]:
    """The tree's (n - 1) × 2 rows and their lengths, shortest first."""
    return mutual_tree(space, 1, monitor)[:2]


def mutual_tree(space: Space, rank: int, monitor: Monitor, kept: int = 0) -> MutualTree:
    """The tree under core distances to each row's `rank`-th nearest, counting itself.

    It comes with each row's `kept` nearest. Neither number may be above the number of rows.
    """
    if geometry := tree_geometry(space):
        return _span_by_tree(geometry, rank, kept, monitor)
    count = len(space)
    width = min(max(_LISTED_FROM_TILES, kept), count)
    listed, distances = nearest_in_tiles(
        space, None, range(count), max(width, rank), monitor.part(0, 0.6), ranks_for(width, rank)
    )
    core = distances[:, min(rank - 1, width)].copy()
    forest = new_forest(count, core, np.maximum(core, distances[:, min(width, CONSULTED) - 1]))
    search = partial(search_tiles, space, forest, monitor.quiet())
    pairs, lengths = _grow(forest, listed, distances, search, monitor.part(0.6, 1))
    return MutualTree(pairs, lengths, core, listed[:, :kept].copy(), distances[:, :kept].copy())


def _span_by_tree(geometry: Minkowski, rank: int, kept: int, monitor: Monitor) -> MutualTree:
    tree = build_tree(geometry.points, geometry.p, monitor)
    count = len(tree.rows)
    width = min(max(_LISTED_FROM_TREE, min(rank, _LISTED_FROM_TILES), kept), count)
    by_position = tree._replace(
        order=np.where(tree.order < count, np.arange(len(tree.order), dtype=np.int32), tree.order)
    )
    listed, gaps = nearest_in_tree(
        by_position, by_position, max(width, rank), monitor.part(0, 0.6), ranks_for(width, rank)
    )
    core, floor = np.full((2, len(tree.order)), np.inf)
    core[:count] = gaps[:, min(rank - 1, width)]
    np.maximum(core[:count], gaps[:, min(width, CONSULTED) - 1], out=floor[:count])
    forest = new_forest(count, core, floor)
    search = TreeExits(tree, forest, monitor.quiet())
    pairs, lengths = _grow(forest, listed, gaps, search, monitor.part(0.6, 1))
    pairs, lengths = tree.order.take(pairs), to_distances(geometry, lengths)
    core_distances = to_distances(geometry, tree.by_row(core)) if rank > 1 else np.zeros(count)
    if not kept:
        return MutualTree(pairs, lengths, core_distances, listed[:, :0].copy(), gaps[:, :0].copy())
    neighbors = tree.by_row(tree.order[listed[:, :kept]])
    distances = to_distances(geometry, tree.by_row(gaps[:, :kept]))
    return MutualTree(pairs, lengths, core_distances, neighbors, distances)


def ranks_for(width: int, rank: int) -> Ints:
    """The nearest `width`, and after them the one that sets the core distance."""
    return np.union1d(np.arange(width), [rank - 1])


def _grow(
    forest: Forest, listed: Ints, distances: Floats, search: Callable[[int], None], monitor: Monitor
) -> tuple[Ints, Floats]:
    count = components = len(forest.partner)
    quiet = monitor.quiet()
    while components > 1:
        in_chunks(consult_lists, count, forest, listed, distances, chunk=1 << 15, monitor=quiet)
        find_shortest(forest)
        resting = int(forest.size[:components].argmax())  # the others will come to the largest
        search(resting)
        before, components = components, join(forest, components, resting)
        assert components < before, "every distance is finite"
        monitor.progress(np.log(count / components), np.log(count))
    order = np.argsort(forest.lengths)
    return forest.pairs.take(order, axis=0), forest.lengths.take(order)
