"""Rows of numbers."""

from functools import cached_property, partial

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.spaces import tiles
from covey.spaces.embedded import Once
from covey.spaces.geometry import EARTH_RADIUS_KM, embed
from covey.spaces.products import all_lengths, is_wide
from covey.spaces.space import Minkowski, RowChoice, Space, count_distinct

_FORMULAS = {
    "euclidean": tiles.EUCLIDEAN,
    "mahalanobis": tiles.EUCLIDEAN,
    "hellinger": tiles.EUCLIDEAN,
    "spearman": tiles.HALF_SQUARED,
    "cosine": tiles.HALF_SQUARED,
    "correlation": tiles.HALF_SQUARED,
    "great-circle": tiles.ARC,
    "manhattan": tiles.MANHATTAN,
    "chebyshev": tiles.CHEBYSHEV,
    "hamming": tiles.HAMMING,
    "jaccard": tiles.JACCARD,
}
_NORMS = {tiles.EUCLIDEAN: 2.0, tiles.MANHATTAN: 1.0, tiles.CHEBYSHEV: np.inf}


class DenseSpace(Space):
    """Finite numbers under a distance that has coordinates.

    `points` are the rows after `geometry.embed`; pass `embedded` if that has been done.
    """

    coordinates: Floats | None = None
    """What to average instead, where `points` holds category codes."""

    def __init__(self, rows: Floats, metric: str = "euclidean", embedded: bool = False) -> None:
        self.metric = metric
        self.points: Floats = np.ascontiguousarray(rows if embedded else embed(rows, metric))
        straight = _FORMULAS[metric] in (tiles.EUCLIDEAN, tiles.HALF_SQUARED)
        wide = straight and is_wide(self.points)
        self._lengths = Once(partial(all_lengths, self.points)) if wide else None
        self._places = np.arange(len(self.points) if wide else 0)

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def _columns(self) -> Floats:
        return np.array(self.points.T, np.float64, order="C")

    def fill(self, rows: RowChoice, others: RowChoice, out: Floats) -> None:
        if self._lengths:
            lengths = self._lengths()[np.ix_(self._places[rows], self._places[others])]
            out[:] = lengths if _FORMULAS[self.metric] == tiles.EUCLIDEAN else lengths**2 / 2
            return
        columns, start = tiles.columns_for(self._columns, others)
        origins = np.array(self.points[rows], np.float64)
        tiles.fill_tile(origins, columns, start, _FORMULAS[self.metric], out)

    def vectors(self) -> Floats:
        return self.points if self.coordinates is None else self.coordinates

    def minkowski(self) -> Minkowski | None:
        formula = _FORMULAS[self.metric]
        if formula in _NORMS:
            return Minkowski(self.points, _NORMS[formula], lambda same: same)
        if formula == tiles.HALF_SQUARED:
            return Minkowski(self.points, 2.0, lambda chord: chord**2 / 2)
        if formula == tiles.ARC:
            across = 2 * EARTH_RADIUS_KM
            return Minkowski(
                self.points,
                2.0,
                lambda chord: np.where(
                    np.isinf(chord), chord, across * np.arcsin(np.minimum(chord / across, 1))
                ),
            )
        return None

    def distinct_rows(self, enough: int) -> int:
        return count_distinct(self.points, enough)

    def _keep(self, rows: Ints) -> None:
        self.points = self.points[rows]
        self._places = self._places[rows] if self._lengths else self._places
        if self.coordinates is not None:
            self.coordinates = self.coordinates[rows]
        vars(self).pop("_columns", None)
