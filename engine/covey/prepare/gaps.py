"""Estimating missing cells from the most similar rows.

A column's mean would pull a row towards the middle, often into the wrong cluster.
Troyanskaya and others (2001), doi:10.1093/bioinformatics/17.6.520.
"""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, kernel

_NEIGHBORS = 5
_MOST_DONORS = 2000
_FEWEST_DONORS = 100
_STEPS_TO_SPEND = 2e9
_CELLS_TO_KEEP = 4e6
_SCRAMBLING = 1000 * np.pi
_TIED = 1e-9


def choose_donors(features: Floats, gappy: Ints) -> Floats:
    """Evenly spaced rows to estimate from: whole ones, if there are enough of those."""
    whole = np.delete(np.arange(len(features)), gappy)
    enough = len(whole) >= min(_FEWEST_DONORS, len(features) / 2)
    pool = whole if enough else np.arange(len(features))
    affordable = _STEPS_TO_SPEND / (max(len(gappy), 1) * features.shape[1])
    if not len(gappy):  # they are kept only for new rows
        affordable = _CELLS_TO_KEEP / features.shape[1]
    count = min(len(pool), int(np.clip(affordable, _FEWEST_DONORS, _MOST_DONORS)))
    if len(gappy):  # in an order that the values give, so that the file's order decides nothing
        pool = pool[np.argsort(np.nansum(features * _SCRAMBLING % 1, axis=1)[pool], kind="stable")]
    donors = features[pool[np.linspace(0, len(pool) - 1, count).astype(np.int64)]]
    if not enough:
        present = np.maximum(np.count_nonzero(~np.isnan(features), axis=0), 1)
        donors = np.where(np.isnan(donors), np.nansum(features, axis=0) / present, donors)
    return donors


def fill_gaps(features: Floats, gappy: Ints, donors: Floats, monitor: Monitor) -> None:
    """Replace each NaN in the rows `gappy`, in place."""
    neighbors = min(_NEIGHBORS, len(donors) // 10 + 1)
    columns = np.array(donors.T, order="C")
    chunk = max(1, 4_000_000 // donors.size)
    in_chunks(_fill, len(gappy), features, gappy, columns, neighbors, chunk=chunk, monitor=monitor)


@kernel
def _fill(
    start: int, stop: int, features: Floats, gappy: Ints, donors: Floats, neighbors: int
) -> None:
    squares = np.empty(donors.shape[1])
    nearest = np.empty(neighbors, np.int64)
    for index in range(start, stop):
        row = features[gappy[index]]
        for donor in range(len(squares)):
            squares[donor] = 0.0
        for column in range(len(row)):
            value, line = row[column], donors[column]
            if value == value:
                for donor in range(len(squares)):
                    squares[donor] += (line[donor] - value) ** 2
        for rank in range(neighbors):
            best, least = 0, np.inf
            for donor in range(len(squares)):
                if squares[donor] < least:
                    best, least = donor, squares[donor] * (1 - _TIED)
            nearest[rank], squares[best] = best, np.inf
        for column in range(len(row)):
            if row[column] != row[column]:
                total = 0.0
                for rank in range(neighbors):
                    total += donors[column, nearest[rank]]
                row[column] = total / neighbors
