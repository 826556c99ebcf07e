"""How faithfully a tree's heights keep the distances. Sokal and Rohlf (1962)."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.figures import FIGURE_TITLES
from covey.core.messages import tr
from covey.core.monitor import Monitor, active_monitor
from covey.core.sampling import sample_rows
from covey.kernels import in_chunks, kernel
from covey.spaces.space import Space
from covey.trees.order import fork_positions, leaf_order

FIGURE = "Cophenetic correlation"
MOST_ROWS = 5000
"""Above this, the correlation is over the pairs in a fixed random sample of so many rows."""

_ROWS_PER_CHUNK = 64


class Cophenetic(NamedTuple):
    value: float | None
    """None if all the distances, or all the heights, are equal."""
    rows: int
    sampled: bool

    @property
    def caption(self) -> str:
        if self.sampled:
            return tr("Cophenetic correlation (sample of {rows:,} rows)", rows=self.rows)
        return FIGURE_TITLES[FIGURE]


def cophenetic_correlation(
    linkage: Floats, space: Space, monitor: Monitor | None = None, most_rows: int = MOST_ROWS
) -> Cophenetic:
    """The correlation, over pairs of rows, of their distance with the height at which they join."""
    monitor = monitor or active_monitor().quiet()
    order, sampled = leaf_order(linkage), len(space) > most_rows
    # Two leaves join at the latest of the merges that fork between them.
    forks = np.zeros(len(order), np.int64)
    forks[fork_positions(linkage)] = np.arange(len(linkage))
    if sampled:
        kept = sample_rows(len(order), most_rows)
        forks = np.maximum.reduceat(forks[: kept[-1] + 1], np.append(0, kept[:-1] + 1))
        order = order[kept]
    leaves, rows = space.take(order), len(order)
    heights = linkage[:, 2] / (linkage[:, 2].max() or 1)
    # Sums are taken about one pair's values, which keeps their digits, and zero where all agree.
    first_line = leaves.distances_from(0)
    origins = np.array([first_line[-1], heights[forks[1:].max()], 1 / (first_line.max() or 1)])

    def sums(start: int, stop: int) -> Floats:
        block = leaves.distances(slice(start, stop), slice(start, rows))
        return _sums(block, forks[start:], heights, origins)

    totals = np.sum(in_chunks(sums, rows, chunk=_ROWS_PER_CHUNK, monitor=monitor), axis=0)
    x, y, xx, yy, xy = totals / (rows * (rows - 1) / 2)
    spread = (xx - x * x) * (yy - y * y)
    value = float(np.clip((xy - x * y) / np.sqrt(spread), -1, 1)) if spread > 0 else None
    return Cophenetic(value, rows, sampled)


@kernel
def _sums(block: Floats, forks: Ints, heights: Floats, origins: Floats) -> Floats:
    x = y = xx = yy = xy = 0.0
    for row in range(len(block)):
        merge = 0
        for other in range(row + 1, block.shape[1]):
            merge = max(merge, forks[other])
            distance = (block[row, other] - origins[0]) * origins[2]
            height = heights[merge] - origins[1]
            x, y = x + distance, y + height
            xx, yy, xy = xx + distance**2, yy + height**2, xy + distance * height
    sums = np.empty(5)
    sums[0], sums[1], sums[2], sums[3], sums[4] = x, y, xx, yy, xy
    return sums
