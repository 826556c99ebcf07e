"""The points whose bells make DENCLUE's density: the rows, or stand-ins for a great many."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.sampling import sample_rows
from covey.density.kde import REACH
from covey.density.modes import cells_of
from covey.neighbors.nearest import nearest_among
from covey.spaces.dense import DenseSpace

MOST_ROWS = 10_000
_CELL_WIDTHS = {1: 1 / 16, 2: 1 / 4, 3: 1 / 2}  # in bandwidths, by the number of columns


class Sources(NamedTuple):
    points: Floats
    weights: Floats
    stand_ins: Ints
    """The point that climbs for each row; -1 where none is within reach."""
    row_weight: float = 1.0
    """What a lone row weighs."""
    notices: tuple[Notice, ...] = ()


def sources_for(rows: Floats, seed: int, monitor: Monitor) -> Sources:
    """`rows` are in bandwidths."""
    count, columns = rows.shape
    if count <= MOST_ROWS:
        return Sources(rows, np.ones(count), np.arange(count))
    if columns in _CELL_WIDTHS:
        cells = cells_of(rows, _CELL_WIDTHS[columns])[1]
        weights = np.bincount(cells).astype(np.float64)
        means = np.column_stack([np.bincount(cells, column) / weights for column in rows.T])
        text = tr("Rows much closer together than the bandwidth climbed the density as one.")
        return Sources(means, weights, cells, notices=(Notice(text, code="pooled-density"),))
    sample = sample_rows(count, MOST_ROWS, seed)
    nearest, distances = nearest_among(DenseSpace(rows), np.arange(count), sample, 1, monitor)
    text = tr(
        "The density is that of a random {rows:,} rows. Every other row follows the nearest of "
        "those to its peak.",
        rows=MOST_ROWS,
    )
    stand_ins, weight = np.where(distances <= REACH, nearest, -1).ravel(), count / MOST_ROWS
    return Sources(
        rows[sample],
        np.full(MOST_ROWS, weight),
        stand_ins,
        weight,
        (Notice(text, code="sampled-density"),),
    )
