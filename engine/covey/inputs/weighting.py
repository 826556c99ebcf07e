"""From counts of words or items to the rows that are clustered."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints, Sparse
from covey.inputs.common_words import common_words
from covey.inputs.counts import Counts, folded, summed
from covey.prepare.input_options import TextOptions
from covey.spaces.sparse import row_of_entries

_ROWS_TO_DROP_SINGLES = 100
_MOST_RARITY = 2.0


@dataclass(frozen=True, eq=False)
class Weighting:
    """The features that are kept, and how much each counts."""

    names: tuple[str, ...]
    scheme: str
    rarities: Floats
    min_rows: int

    def __post_init__(self) -> None:
        if self.rarities.shape != (len(self.names),):
            raise ValueError("each feature needs one rarity")

    def select(self, counts: Counts) -> Sparse:
        """The counts of the kept features, in their order."""
        places = {name: place for place, name in enumerate(self.names)}
        moves = np.array([places.get(name, -1) for name in counts.names], np.int32)
        matrix = counts.matrix
        columns = moves[matrix.indices]
        kept = columns >= 0
        shape = (matrix.shape[0], len(self.names))
        return summed(row_of_entries(matrix)[kept], columns[kept], matrix.data[kept], shape)

    def weigh(self, selected: Sparse) -> Sparse:
        rows = selected.copy()
        if self.scheme == "presence":
            rows.data[:] = 1
        elif self.scheme == "tfidf":
            # A word's tenth use says less than its first: Salton and Buckley (1988).
            sizes = np.abs(rows.data)
            damped = np.minimum(sizes, 1) + np.log(np.maximum(sizes, 1))
            rows.data = np.sign(rows.data) * damped * self.rarities[rows.indices]
        return rows


def words_to_ignore(options: TextOptions, are_words: bool) -> set[str]:
    marks = r"[,;，、\s]+" if are_words else r"\s*[,;，、]\s*"
    return set(folded(pl.Series(re.split(marks, options.ignore_words.strip()))))


def rarities_of(holders: Ints, rows: int) -> Floats:
    """Under a cosine a weight counts twice, hence the root.

    Without the cap, rare words would tie texts to their own story rather than to their subject.
    """
    return np.sqrt(np.minimum(np.log((rows + 1) / holders), _MOST_RARITY))


def fit_weighting(counts: Counts, options: TextOptions, are_words: bool) -> Weighting:
    rows = counts.matrix.shape[0]
    holders = np.bincount(counts.matrix.indices, minlength=len(counts.names))
    min_rows = options.min_rows or (2 if rows >= _ROWS_TO_DROP_SINGLES else 1)
    ignored = words_to_ignore(options, are_words)
    if are_words and not options.common_words:
        ignored |= common_words(dict(zip(counts.names, counts.matrix.sum(axis=0), strict=True)))
    unwanted = folded(pl.Series(counts.names, dtype=pl.String)).is_in(list(ignored)).to_numpy()
    kept = np.flatnonzero((holders >= min_rows) & ~unwanted)
    rarities = rarities_of(holders[kept], rows)
    return Weighting(tuple(counts.names[at] for at in kept), options.weighting, rarities, min_rows)
