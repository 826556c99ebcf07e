"""After rows have been moved by hand: the others that may belong with them."""

import numpy as np

from covey.core.arrays import Ints
from covey.core.sampling import sample_rows
from covey.runs.recipe import Run

_MOST_OFFERED = 20
_MOST_COMPARED = 100


def rows_like(run: Run, moved: Ints) -> Ints:
    """Table rows that are nearer, on average, to the `moved` ones than to their own cluster."""
    space, labels = run.prepared.space, run.clustering.labels
    places = np.flatnonzero(np.isin(run.prepared.rows, moved))
    if not len(places):
        return places
    gaps = space.distances(_some(places)).mean(axis=0)
    others = np.flatnonzero(labels != labels[places[0]])
    alike = []
    for row in others[np.argsort(gaps[others], kind="stable")[:_MOST_OFFERED]]:
        own = _some(others[(labels[others] == labels[row]) & (others != row)])
        if not len(own) or gaps[row] < space.distances(np.array([row]), own).mean():
            alike.append(row)
    return np.asarray(run.prepared.rows[np.array(alike, np.int64)])


def _some(rows: Ints) -> Ints:
    return rows if len(rows) <= _MOST_COMPARED else rows[sample_rows(len(rows), _MOST_COMPARED, 0)]
