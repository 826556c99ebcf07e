"""What sets a cluster of documents or items apart."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.spaces.space import Space
from covey.spaces.sparse import row_of_entries


class Feature(NamedTuple):
    """A word or item that marks a cluster."""

    column: int
    inside: float
    """The share of the cluster's rows that have it."""
    outside: float
    """The share of the other clusters' rows that have it."""
    strength: float
    """The correlation between having it and being in the cluster."""


def distinctive_features(space: Space, labels: Ints, count: int = 10) -> list[list[Feature]]:
    """For each cluster, the columns of `space.sparse` that mark it best, strongest first."""
    assert space.sparse is not None
    holders = _members(labels) @ (space.sparse != 0).astype(np.float64)
    sizes, totals = np.bincount(labels[labels >= 0]), holders.sum(axis=0)
    everyone, found = sizes.sum(), []
    for label, size in enumerate(sizes):
        span = slice(*holders.indptr[label : label + 2])
        columns, held = holders.indices[span], holders.data[span]
        inside, outside = held / size, (totals[columns] - held) / max(everyone - size, 1)
        overall, share = totals[columns] / everyone, size / everyone
        strengths = inside  # of a lone cluster, only what is common can be said
        if size < everyone:
            spread = np.maximum(overall * (1 - overall), 1e-12) / (share * (1 - share))
            strengths = (inside - outside) / np.sqrt(spread)
        best = np.lexsort((columns, -strengths))[:count]
        found.append(
            [
                Feature(
                    int(columns[at]), float(inside[at]), float(outside[at]), float(strengths[at])
                )
                for at in best[strengths[best] > 0]
            ]
        )
    return found


def typical_rows(space: Space, labels: Ints, count: int = 3) -> list[Ints]:
    """For each cluster, the rows that point most nearly the way of its mean; no two the same."""
    likeness = _likeness(space.sparse, labels)
    typical = []
    for label in range(labels.max() + 1):
        rows = np.flatnonzero(labels == label)
        ranked = rows[np.argsort(-likeness[rows], kind="stable")][: 20 * count]
        repeats = np.tril(space.distances(ranked, ranked) == 0, -1).any(axis=1)
        typical.append(ranked[~repeats][:count])
    return typical


def _likeness(rows: Sparse, labels: Ints) -> Floats:
    sums = _members(labels) @ rows
    sums.sort_indices()
    owners = row_of_entries(rows)
    products = rows.data * sums[np.maximum(labels, 0)[owners], rows.indices]
    lengths = np.sqrt(np.bincount(owners, rows.data**2, len(labels)))
    return np.asarray(np.bincount(owners, products, len(labels)) / np.maximum(lengths, 1e-300))


def _members(labels: Ints) -> Sparse:
    from scipy.sparse import csr_array

    rows = np.flatnonzero(labels >= 0)
    shape = (max(labels.max() + 1, 1), len(labels))
    return csr_array((np.ones(len(rows)), (labels[rows], rows)), shape=shape)
