"""Starting centres by cutting clusters across their first principal component.

Su and Dy (2007), "In search of deterministic methods for initializing k-means and Gaussian
mixture clustering", doi:10.3233/IDA-2007-11402.
"""

import numpy as np

from covey.centers.rows import DenseRows, Rows
from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor

_POWER_STEPS = 12


def principal_start(rows: Rows, k: int, monitor: Monitor) -> Floats:
    """Halve the cluster with the largest sum of squares until there are `k`."""
    labels = np.zeros(rows.count, np.int32)
    means = rows.summarise(labels, rows.at(labels[:1])).means
    for label in range(1, k):
        widest = _squares(rows, labels, means).argmax()
        members = np.flatnonzero(labels == widest)
        sides, halves = _halved(rows.take(members), means[widest], monitor)
        labels[members[sides == 1]] = label
        means = np.vstack([means, halves[1]])
        means[widest] = halves[0]
    return means


def relocated(rows: Rows, labels: Ints, centers: Floats, rank: int, monitor: Monitor) -> Floats:
    """A new start from a result: two close clusters become one, and a wide one becomes two.

    Restarts alone seldom give each of many groups its own centre. `rank` 0 splits the widest.
    """
    centers = centers.copy()
    masses = np.bincount(labels, rows.weights)
    widest = np.argsort(-_squares(rows, labels, centers), kind="stable")[rank]
    losses = DenseRows(centers, None, False).costs(np.arange(len(centers)))
    losses /= np.add.outer(1 / masses, 1 / masses)
    np.fill_diagonal(losses, np.inf)
    losses[widest] = losses[:, widest] = np.inf
    pair = list(divmod(int(losses.argmin()), len(centers)))
    centers[pair[0]] = np.average(centers[pair], axis=0, weights=masses[pair])
    members = rows.take(np.flatnonzero(labels == widest))
    centers[[widest, pair[1]]] = _halved(members, centers[widest], monitor)[1]
    return centers


def _squares(rows: Rows, labels: Ints, centers: Floats) -> Floats:
    return np.asarray(np.bincount(labels, rows.weights * rows.gaps(centers, labels)), np.float64)


def _halved(rows: Rows, mean: Floats, monitor: Monitor) -> tuple[Ints, Floats]:
    """Each row's side of the mean along the first component, and the two sides' means."""
    sides = np.zeros(rows.count, np.int32)
    axis = rows.at(rows.gaps(mean[None], sides).argmax(0, keepdims=True))[0] - mean
    scores = rows.along(axis, mean)
    for _ in range(_POWER_STEPS):
        monitor.check()
        axis = rows.combined(rows.weights * scores / (np.abs(scores).max() or 1), mean)
        scores = rows.along(axis / (np.abs(axis).max() or 1), mean)
    sides[scores > 0] = 1
    return sides, rows.summarise(sides, np.array([mean, mean])).means
