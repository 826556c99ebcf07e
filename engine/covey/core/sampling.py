"""The same sample every time, sized so that work on all its pairs stays quick."""

import numpy as np

from covey.core.arrays import Floats, Ints

_FEWEST_OF_A_CLUSTER = 5


def sample_rows(count: int, size: int, seed: int = 0, weights: Floats | None = None) -> Ints:
    """`size` of `count` rows, rising; all of them if there are no more. Heavy rows are likelier."""
    if count <= size:
        return np.arange(count)
    random = np.random.default_rng(seed)
    if weights is None:
        return np.sort(random.choice(count, size, replace=False))
    return np.sort(np.argpartition(random.exponential(size=count) / weights, size)[:size])


def sample_clusters(labels: Ints, size: int) -> Ints:
    """About `size` clustered rows, rising, with a few of even the smallest cluster."""
    clustered = np.flatnonzero(labels >= 0)
    rows = clustered[sample_rows(len(clustered), size)]
    if len(rows) == len(clustered):
        return rows
    drawn = np.bincount(labels[rows], minlength=labels.max() + 1)
    short = clustered[(drawn < _FEWEST_OF_A_CLUSTER)[labels[clustered]]]
    short = short[np.argsort(labels[short], kind="stable")]
    place = np.arange(len(short)) - np.searchsorted(labels[short], labels[short])
    return np.union1d(rows, short[place < _FEWEST_OF_A_CLUSTER][:size])


def members(labels: Ints) -> list[Ints]:
    """The rows of each cluster, rising."""
    narrow = labels.astype(np.int16) if labels.max(initial=0) < 2**15 else labels  # radix sort
    order = np.argsort(narrow, kind="stable")
    return [*np.split(order, np.cumsum(np.bincount(labels + 1, minlength=1))[:-1])[1:]]


def compacted(labels: Ints) -> Ints:
    """The same grouping, numbered without gaps. Noise stays -1."""
    used = np.bincount(labels + 1, minlength=1) > 0
    used[0] = True
    numbered: Ints = (np.cumsum(used) - 2).astype(np.int32)[labels + 1]
    return numbered
