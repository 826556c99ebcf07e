"""How far two groupings of the same rows agree.

Hubert and Arabie (1985), doi:10.1007/BF01908075.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import UNPLACED
from covey.core.messages import tr, trn
from covey.scores.catalog import Score, Scored

AGREEMENT = (
    Score(
        "adjusted_rand",
        tr("Adjusted Rand"),
        tr("1 when the two groupings are the same, about 0 when they agree only by chance."),
    ),
    Score(
        "nmi",
        tr("NMI"),
        tr("From 0 to 1: how much knowing a row's group in one tells you about the other."),
    ),
    Score(
        "purity",
        tr("Purity"),
        tr(
            "The share of rows that carry their cluster's commonest label. Many small clusters "
            "raise it."
        ),
    ),
    Score(
        "jaccard",
        tr("Jaccard"),
        tr(
            "Of the pairs of rows that are together in either grouping, the share together in both."
        ),
    ),
    Score(
        "fowlkes_mallows",
        tr("Fowlkes-Mallows"),
        tr("From 0 to 1: how often rows that are together in one grouping are so in the other."),
    ),
    Score(
        "accuracy",
        tr("Accuracy"),
        tr(
            "The share of rows that are right when each cluster is matched to a different label, "
            "in the best way."
        ),
    ),
)
MOST_LINES = 200


class Cells(NamedTuple):
    """The cells of a cross-table that are not empty."""

    first: Ints
    second: Ints
    counts: Ints


@dataclass(frozen=True, eq=False)
class Agreement:
    table: Ints
    """Rows of data in each of `row_names` × `column_names`."""
    row_names: tuple[str, ...]
    """The clusters in label order, then noise if there is any."""
    column_names: tuple[str, ...]
    scores: tuple[Scored, ...]
    """Over the rows that have a group in both; empty if there are none."""
    rows: int
    """How many rows those are."""

    def value(self, name: str) -> float:
        return next(each.value for each in self.scores if each.score.name == name)


def cells_of(first: Ints, second: Ints) -> Cells:
    """For labels from 0 up."""
    width = int(second.max(initial=0)) + 1
    keys = first.astype(np.int64) * width + second
    if keys.max(initial=0) > 4 * len(keys) + 4096:
        keys, counts = np.unique(keys, return_counts=True)
    else:
        counts = np.bincount(keys)
        keys = np.flatnonzero(counts)
        counts = counts[keys]
    return Cells(keys // width, keys % width, counts)


def adjusted_rand(first: Ints, second: Ints) -> float:
    """Over the rows that are noise in neither."""
    both = (first >= 0) & (second >= 0)
    return _adjusted_rand(*_pair_counts(cells_of(first[both], second[both])))


def best_overlaps(first: Ints, second: Ints, clusters: int) -> Floats:
    """For each cluster of `first`, its Jaccard overlap with the likest cluster of `second`."""
    ours, theirs, counts = cells_of(first + 1, second + 1)
    union = np.bincount(ours, counts)[ours] + np.bincount(theirs, counts)[theirs] - counts
    best = np.zeros(clusters + 1)
    np.maximum.at(best, ours, np.where(theirs > 0, counts / union, 0))
    return best[1:]


def agreement(
    labels: Ints, others: Ints, names: tuple[str, ...], other_names: tuple[str, ...]
) -> Agreement:
    """Cross two labellings. Noise is shown but not scored; `UNPLACED` rows are left out."""
    placed = (labels != UNPLACED) & (others != UNPLACED)
    labels, others = labels[placed], others[placed]
    both = (labels >= 0) & (others >= 0)
    values = _values(cells_of(labels[both], others[both])) if both.any() else ()
    (down, row_names), (across, column_names) = _lines(labels, names), _lines(others, other_names)
    shape = len(row_names), len(column_names)
    table = np.bincount(down * shape[1] + across, minlength=shape[0] * shape[1]).reshape(shape)
    scores = tuple(map(Scored, AGREEMENT, map(float, values)))
    return Agreement(table, row_names, column_names, scores, int(both.sum()))


def _lines(labels: Ints, names: tuple[str, ...]) -> tuple[Ints, tuple[str, ...]]:
    """Each row's line of the cross-table, and the lines' captions."""
    if len(names) > MOST_LINES:
        names = (
            *names[:MOST_LINES],
            trn("{count} other", "{count} others", len(names) - MOST_LINES),
        )
    lines = np.where(labels < 0, len(names), np.minimum(labels, MOST_LINES)).astype(np.int64)
    return lines, (*names, tr("Noise")) if (labels < 0).any() else names


def _pair_counts(cells: Cells) -> tuple[float, float, float, float]:
    """Pairs together in both, in the first, in the second, and all pairs."""
    counts = cells.counts.astype(np.float64)
    totals = counts, np.bincount(cells.first, counts), np.bincount(cells.second, counts)
    both, first, second = (float((each * (each - 1)).sum() / 2) for each in totals)
    return both, first, second, float(counts.sum() * (counts.sum() - 1) / 2)


def _adjusted_rand(both: float, first: float, second: float, every: float) -> float:
    if both == first == second:
        return 1.0
    chance = first * second / every
    return (both - chance) / ((first + second) / 2 - chance)


def _entropy(counts: Floats | Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def _values(cells: Cells) -> tuple[float, ...]:
    both, first, second, every = _pair_counts(cells)
    apart = sum(_entropy(np.bincount(side, cells.counts)) for side in cells[:2])
    commonest = np.zeros(cells.first.max() + 1, np.int64)
    np.maximum.at(commonest, cells.first, cells.counts)
    return (
        _adjusted_rand(both, first, second, every),
        max(2 * (apart - _entropy(cells.counts)) / apart, 0.0) if apart else 1.0,
        commonest.sum() / cells.counts.sum(),
        both / (first + second - both) if first + second else 1.0,
        both / (first * second) ** 0.5 if both else 0.0,
        _best_matched(cells) / cells.counts.sum(),
    )


def _best_matched(cells: Cells) -> float:
    """The most rows that a one-to-one matching of the two sides' groups can keep together."""
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    table = csr_array((cells.counts + 1.0, (cells.first, cells.second)))
    # A spare column for each group lets it go unmatched. Every match then scores one too many.
    table = hstack((table, eye_array(table.shape[0])), format="csr")
    matches = min_weight_full_bipartite_matching(table, maximize=True)
    return float(table[matches].sum() - table.shape[0])
