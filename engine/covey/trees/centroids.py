"""Groups known only by their centroids and sizes."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels.lean import lean

UNKNOWN = -1
GONE = np.inf
"""The size of a group that has joined another; no search can then choose it."""


class Groups(NamedTuple):
    """Groups, each under the number of one of its rows, and the merges that made them."""

    centroids: Floats
    sizes: Floats
    nearest: Ints
    costs: Floats
    """Of merging with the nearest."""
    parents: Ints
    pairs: Ints
    paid: Floats


def single_rows(points: Floats) -> tuple[Groups, float]:
    """Each row as a group, and the unit in which their centroids are given.

    They are moved and scaled so that averaging keeps its digits and squares stay in range.
    """
    rows, sample = len(points), points[:: len(points) // 64 + 1]
    moved = np.subtract(points, np.sort(sample, axis=0)[len(sample) // 2], dtype=np.float64)
    exponent = int(np.frexp(max(moved.max(), -moved.min()))[1])
    groups = Groups(
        centroids=np.ldexp(moved, -exponent, out=moved),
        sizes=np.ones(rows),
        nearest=np.full(rows, UNKNOWN, np.int32),
        costs=np.zeros(rows),
        parents=np.arange(rows, dtype=np.int32),
        pairs=np.empty((rows - 1, 2), np.int32),
        paid=np.empty(rows - 1),
    )
    return groups, 2.0**exponent


@lean
def merge(groups: Groups, step: int, kept: int, joined: int, cost: float) -> None:
    centroids, sizes, nearest, _, parents, pairs, paid = groups
    share = sizes[joined] / (sizes[kept] + sizes[joined])
    for column in range(centroids.shape[1]):
        centroids[kept, column] += share * (centroids[joined, column] - centroids[kept, column])
    sizes[kept], sizes[joined] = sizes[kept] + sizes[joined], GONE
    nearest[kept] = nearest[joined] = UNKNOWN
    parents[joined] = kept
    pairs[step, 0], pairs[step, 1] = kept, joined
    paid[step] = cost


@lean
def gap_between(groups: Groups, first: int, second: int) -> float:
    """Squared."""
    gap = 0.0
    for column in range(groups.centroids.shape[1]):
        gap += (groups.centroids[first, column] - groups.centroids[second, column]) ** 2
    return gap
