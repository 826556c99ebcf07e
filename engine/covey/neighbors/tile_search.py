"""Nearest neighbours under any distance, by measuring every pair a tile at a time."""

from collections.abc import Iterator

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_chunks
from covey.kernels.lean import lean
from covey.neighbors.heaps import offer, sort_heap
from covey.neighbors.kdtree import NO_ROW
from covey.spaces.space import ALL, RowChoice, Space

TILE_ROWS = 64
_TILE_WIDTH = 4096


def tiles_from(
    space: Space, rows: RowChoice, others: range | Ints, monitor: Monitor
) -> Iterator[tuple[int, Floats]]:
    """Distances from `rows` to `others`: where in `others` each tile starts, and the tile.

    The next tile overwrites the last.
    """
    height = space.count(rows)
    memory = np.empty(height * min(_TILE_WIDTH, len(others)))
    for left in range(0, len(others), _TILE_WIDTH):
        monitor.check()
        part = others[left : left + _TILE_WIDTH]
        tile = memory[: height * len(part)].reshape(height, len(part))
        space.fill(rows, slice(part.start, part.stop) if isinstance(part, range) else part, tile)
        yield left, tile


def nearest_in_tiles(
    space: Space,
    rows: Ints | None,
    others: range | Ints,
    count: int,
    monitor: Monitor,
    kept: RowChoice = ALL,
) -> tuple[Ints, Floats]:
    """For each of `rows`, or every row, the `kept` ranks of its `count` nearest `others`."""
    size = len(space) if rows is None else len(rows)
    shape = (size, len(np.arange(count)[kept]))
    nearest, distances = np.empty(shape, np.int32), np.empty(shape)

    def search(start: int, stop: int) -> None:
        asked = slice(start, stop) if rows is None else rows[start:stop]
        found = np.full((stop - start, count), NO_ROW, np.int32)
        lengths = np.full(found.shape, np.inf)
        for left, tile in tiles_from(space, asked, others, monitor):
            _keep_nearest(tile, left, found, lengths, left + tile.shape[1] == len(others))
        nearest[start:stop], distances[start:stop] = found[:, kept], lengths[:, kept]

    chunk = TILE_ROWS * max(_TILE_WIDTH // len(others), 1)
    in_chunks(search, size, chunk=min(chunk, 8 * TILE_ROWS), monitor=monitor)
    return nearest, distances


@lean
def _keep_nearest(tile: Floats, left: int, rows: Ints, distances: Floats, is_last: bool) -> None:
    for row in range(len(tile)):
        line, own_distances, own_rows = tile[row], distances[row], rows[row]
        bound = own_distances[0]
        for other in range(len(line)):
            if line[other] <= bound:
                offer(own_distances, own_rows, line[other], left + other)
                bound = own_distances[0]
        if is_last:
            sort_heap(own_distances, own_rows)
