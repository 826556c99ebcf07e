"""LVQ1: a row pulls the nearest prototype if it has the row's class, and pushes it if not."""

from collections.abc import Iterator

import numpy as np

from covey.centers.means import MeansSearch
from covey.centers.nearest import squared_gap
from covey.centers.restarts import centers_of
from covey.centers.rows import DenseRows
from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.core.sampling import members
from covey.kernels import kernel, stopped
from covey.spaces.space import count_distinct

_MOST_PROTOTYPES = 8
_STARTS = 3


def first_prototypes(
    points: Floats, classes: Ints, each: int | None, seed: int, monitor: Monitor
) -> tuple[Floats, Ints]:
    """The k-means centres of each class, and their classes."""
    found = []
    for rows in members(classes):
        wanted = each or int(np.clip(np.sqrt(len(rows)) / 2, 1, _MOST_PROTOTYPES))
        search = MeansSearch(count_distinct(points[rows], wanted), tol=1e-3)
        fit = search.best(DenseRows(points[rows], None, False), _STARTS, seed, monitor.quiet())
        found.append(centers_of(fit))
    return np.vstack(found), np.repeat(np.arange(len(found)), [len(some) for some in found])


def training_rounds(
    points: Floats,
    classes: Ints,
    prototypes: Floats,
    owners: Ints,
    orders: list[Ints],
    rate: float,
    monitor: Monitor,
) -> Iterator[Floats]:
    """The prototypes before training, and after each of `orders`. The rate falls evenly to 0."""
    left = steps = sum(map(len, orders))
    yield prototypes
    for order in orders:
        prototypes = prototypes.copy()
        _train(points, classes, order, prototypes, owners, rate / steps, left, monitor.flag)
        left -= len(order)
        yield prototypes


@kernel
def _train(
    points: Floats,
    classes: Ints,
    order: Ints,
    prototypes: Floats,
    owners: Ints,
    last_rate: float,
    left: int,
    flag: Array,
) -> None:
    for step in range(len(order)):
        if stopped(flag):
            return
        row, nearest, least = order[step], 0, np.inf
        for prototype in range(len(prototypes)):
            square = squared_gap(points, row, prototypes, prototype)
            if square < least:
                nearest, least = prototype, square
        rate = last_rate * (left - step) * (1 if owners[nearest] == classes[row] else -1)
        for column in range(points.shape[1]):
            prototypes[nearest, column] += rate * (
                points[row, column] - prototypes[nearest, column]
            )
