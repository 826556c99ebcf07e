"""Searching tiles of distances for each component's shortest way out."""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_chunks
from covey.kernels.lean import lean
from covey.neighbors.boruvka import Forest, find_shortest
from covey.neighbors.tile_search import TILE_ROWS, tiles_from
from covey.spaces.space import Space


def search_tiles(space: Space, forest: Forest, monitor: Monitor, resting: int) -> None:
    """Search the likeliest rows first, in growing batches: what they find excuses the others."""

    def search(start: int, stop: int, batch: Ints) -> None:
        rows = batch[start:stop]
        for left, tile in tiles_from(space, rows, range(len(space)), monitor):
            _keep_nearest_exit(tile, rows, left, forest)

    waiting = np.flatnonzero(forest.component != resting)
    waiting = waiting[np.argsort(forest.floor[waiting], kind="stable")]
    size = 2 * TILE_ROWS
    while len(
        waiting := waiting[forest.floor[waiting] < forest.shortest[forest.component[waiting]]]
    ):
        batch, waiting = waiting[:size], waiting[size:]
        in_chunks(search, len(batch), batch, chunk=TILE_ROWS, monitor=monitor)
        forest.floor[batch] = forest.length[batch]
        find_shortest(forest)
        size += size // 2


@lean
def _keep_nearest_exit(tile: Floats, rows: Ints, left: int, forest: Forest) -> None:
    components, cores = forest.component[left:], forest.core[left:]
    for index in range(len(rows)):
        row, line = rows[index], tile[index]
        own, least = forest.component[row], forest.length[row]
        for other in range(len(line)):
            if (line[other] < least) & (components[other] != own):
                length = max(line[other], cores[other], forest.core[row])
                if length < least:
                    forest.partner[row], least = left + other, length
        forest.length[row] = least
