"""HDBSCAN's condensed tree, and the choice of clusters from it.

Merges at one height are a single split into several pieces. Taking them two at a time would
let the order of the rows decide. A *level* is 1 / distance.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.core.clustering import NOISE
from covey.kernels.lean import inner, lean

_ROUNDING = 1e-10


class Condensed(NamedTuple):
    """Clusters are numbered from the root, 0, each after its parent."""

    # For each cluster.
    parents: Ints
    births: Floats
    sizes: Ints
    stabilities: Floats
    # For each row: the last cluster it is in, and the level at which it leaves.
    homes: Ints
    levels: Floats

    def lines(self) -> Floats:
        """Parent, child, level and size: the rows, then the clusters, numbered after them."""
        rows = len(self.homes)
        lines = np.empty((rows + len(self.parents) - 1, 4))
        lines[:, 0] = np.concatenate((self.homes, self.parents[1:])) + rows
        lines[:, 1] = np.arange(len(lines))
        lines[rows:, 1] += 1
        lines[:rows, 2], lines[rows:, 2] = self.levels, self.births[1:]
        lines[:rows, 3], lines[rows:, 3] = 1, self.sizes[1:]
        return lines

    def deaths(self) -> Floats:
        """The level at which each cluster splits or loses its last row."""
        deaths = self.births.copy()
        np.maximum.at(deaths, self.homes, self.levels)
        np.maximum.at(deaths, self.parents[1:], self.births[1:])
        return deaths

    def outlier_scores(self) -> Floats:
        """GLOSH: how far each row's level falls short of the densest in its last cluster."""
        peaks = self.deaths()
        _raise_to_descendants(self.parents, peaks)
        return 1 - share_of(self.levels, peaks[self.homes])


def share_of(levels: Floats, peaks: Floats) -> Floats:
    shares: Floats = np.divide(levels, peaks, out=np.ones(len(levels)), where=peaks > levels)
    return shares


def condense(linkage: Floats, least_size: int) -> Condensed:
    """Keep the splits that leave two or more pieces of `least_size` rows, which is at least 2."""
    rows, heights = len(linkage) + 1, linkage[:, 2]
    # Equal rows would be infinitely dense: they count as half the data's finest step apart.
    finest = heights.min(where=heights > 0, initial=np.inf)
    levels = 1 / np.maximum(heights, finest / 2 if finest < np.inf else 1.0)
    most = 2 * (rows // least_size) + 1
    (parents, sizes), (births, stabilities) = np.zeros((2, most), np.int32), np.zeros((2, most))
    homes, leaving = np.zeros(2 * rows - 1, np.int32), np.full(2 * rows - 1, -1.0)
    whole = Condensed(parents, births, sizes, stabilities, homes, leaving)
    splits, pieces = np.zeros((2, rows - 1), np.int32)
    _count_pieces(linkage, least_size, splits, pieces)
    count = _descend(linkage, levels, least_size, splits, pieces, whole)
    return Condensed(
        parents[:count], births[:count], sizes[:count], stabilities[:count], homes[:rows],
        leaving[:rows],
    )  # fmt: skip


def select(tree: Condensed, leaves: bool, allow_root: bool) -> tuple[Ints, Ints]:
    """The most stable clusters, or the `leaves`; and each cluster's label, or `NOISE`."""
    count = len(tree.parents)
    worthy, labels = np.ones(count, np.bool_), np.empty(count, np.int32)
    _select(tree.parents, tree.stabilities, leaves, allow_root, np.zeros(count), worthy, labels)
    return np.flatnonzero(worthy), labels


@lean
def _count_pieces(linkage: Floats, least_size: int, splits: Ints, pieces: Ints) -> None:
    """Name each merge's split by its top merge, and count the split's large pieces."""
    rows = len(linkage) + 1
    splits[rows - 2] = rows - 2
    for merge in range(rows - 2, -1, -1):
        for side in range(2):
            child = int(linkage[merge, side]) - rows
            if child >= 0 and linkage[child, 2] == linkage[merge, 2]:
                splits[child] = splits[merge]
            elif child >= 0:
                splits[child] = child
                pieces[splits[merge]] += linkage[child, 3] >= least_size


@lean
def _descend(
    linkage: Floats, levels: Floats, least_size: int, splits: Ints, pieces: Ints, tree: Condensed
) -> int:
    """Fill `tree`, whose `homes` and `levels` have room for every node. Counts the clusters."""
    rows, count = len(linkage) + 1, 1
    tree.sizes[0] = rows
    for merge in range(rows - 2, -1, -1):
        home, left_at, level = tree.homes[rows + merge], tree.levels[rows + merge], levels[merge]
        for side in range(2):
            node = int(linkage[merge, side])
            tree.homes[node], tree.levels[node] = home, left_at
            if left_at >= 0 or (node >= rows and splits[node - rows] == splits[merge]):
                continue
            size = int(linkage[node - rows, 3]) if node >= rows else 1
            if size < least_size:
                tree.levels[node] = level
            elif pieces[splits[merge]] > 1:
                tree.parents[count], tree.births[count], tree.sizes[count] = home, level, size
                tree.homes[node] = count
                count += 1
            else:
                continue
            tree.stabilities[home] += size * (level - tree.births[home])
    return count


@inner
def _select(
    parents: Ints,
    stabilities: Floats,
    leaves: bool,
    allow_root: bool,
    beneath: Floats,
    worthy: Mask,
    labels: Ints,
) -> None:
    for cluster in range(len(parents) - 1, -1, -1):
        # The allowance keeps an exact tie from being settled by the order of a sum.
        worthy[cluster] &= stabilities[cluster] >= beneath[cluster] * (1 - _ROUNDING)
        if cluster:
            beneath[parents[cluster]] += max(stabilities[cluster], beneath[cluster])
            worthy[parents[cluster]] &= not leaves
    worthy[0] &= allow_root
    count = 0
    for cluster in range(len(parents)):
        above = labels[parents[cluster]] if cluster else NOISE
        worthy[cluster] &= above == NOISE
        labels[cluster] = count if worthy[cluster] else above
        count += worthy[cluster]


@lean
def _raise_to_descendants(parents: Ints, values: Floats) -> None:
    for cluster in range(len(parents) - 1, 0, -1):
        values[parents[cluster]] = max(values[parents[cluster]], values[cluster])
