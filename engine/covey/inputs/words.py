"""What sets a cluster of documents or items apart."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Ints, Sparse
from covey.core.sampling import members
from covey.spaces.directions import cosines_to_own
from covey.spaces.space import Space
from covey.spaces.texts import blocks_of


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
    """For each cluster, the columns of `space.counts` that mark it best, strongest first."""
    counts: Sparse = space.counts
    holders = _members(labels) @ (counts != 0).astype(np.float64)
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
    likeness = cosines_to_own(blocks_of(space), labels)
    typical = []
    for rows in members(labels):
        # Copies of one text are equally typical, and may be thousands.
        ranked = rows[np.argsort(-likeness[rows], kind="stable")]
        ranked = ranked[np.diff(likeness[ranked], prepend=np.inf) < 0][: 20 * count]
        repeats = np.tril(space.distances(ranked, ranked) == 0, -1).any(axis=1)
        typical.append(ranked[~repeats][:count])
    return typical


def _members(labels: Ints) -> Sparse:
    from scipy.sparse import csr_array

    rows = np.flatnonzero(labels >= 0)
    shape = (max(labels.max() + 1, 1), len(labels))
    return csr_array((np.ones(len(rows)), (labels[rows], rows)), shape=shape)
