"""Rows that are mostly zeros: words in documents, goods in baskets."""

from typing import NamedTuple, Self

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.linalg.components import SPARE_AXES, power_axes
from covey.spaces import sparse_tiles as tiles
from covey.spaces.dense import DenseSpace
from covey.spaces.embedded import EmbeddedSpace, Embedding, Once
from covey.spaces.geometry import require_amounts
from covey.spaces.metrics import traits_of
from covey.spaces.space import Minkowski, RowChoice
from covey.spaces.sparse_tiles import Lines

FEW_COLUMNS = 64
"""Up to this many, the columns themselves are the coordinates."""
COMPONENTS = 50

_FORMULAS = {
    "cosine": tiles.SQUARES,
    "euclidean": tiles.SQUARES,
    "correlation": tiles.SQUARES,
    "hellinger": tiles.SQUARES,
    "manhattan": tiles.MANHATTAN,
    "chebyshev": tiles.CHEBYSHEV,
    "hamming": tiles.HAMMING,
    "jaccard": tiles.JACCARD,
}
_POWER_STEPS = 4
_WALKING_COST = 40  # of one pair of rows, in entries of a whole line of distances


class _Index(NamedTuple):
    rows: Lines
    columns: Lines
    totals: Floats
    means: Floats


class SparseSpace(EmbeddedSpace):
    """Finite sparse rows. Under cosine and correlation, none may be empty."""

    sparse: Sparse

    def __init__(self, rows: Sparse, metric: str = "cosine") -> None:
        if metric not in _FORMULAS:
            raise CoveyError(
                tr(
                    "Text, items and other sparse data cannot use {distance} distance. "
                    "Choose {distances}.",
                    distance=metric,
                    distances=listed(list(_FORMULAS), 9, "or"),
                )
            )
        self.metric = metric
        sparse = _scaled_for(rows, metric)
        self._axes = Once(lambda: _singular_axes(sparse))
        self._hold(sparse)
        self._embed()

    def __len__(self) -> int:
        return int(self.sparse.shape[0])

    @property
    def narrow(self) -> bool:
        """Whether `vectors()` has the rows' own columns."""
        return bool(self.sparse.shape[1] <= FEW_COLUMNS)

    def axes(self) -> Floats | None:
        """Those along which `vectors()` gives the rows, unless it has their own columns."""
        return None if self.narrow else self._axes()

    def along(self, axes: Floats) -> Self:
        """With the axes of a larger space that these rows are a sample of."""
        part = self.having(_axes=Once(lambda: axes))
        part._embed()
        return part

    def followed_by(self, rows: Sparse, counts: Sparse) -> Self:
        """These rows and then new ones, with coordinates along the same axes."""
        from scipy.sparse import vstack

        counts = vstack([self.counts, counts], format="csr")
        joined = self.having(weights=None, known=None, counts=counts)
        joined._hold(vstack([self.sparse, _scaled_for(rows, self.metric)], format="csr"))
        joined._embed()
        return joined

    def fill(self, rows: RowChoice, others: RowChoice, out: Floats) -> None:
        if self.narrow:
            self._dense().fill(rows, others, out)
            return
        index, formula = self._index(), _FORMULAS[self.metric]
        origins = self._numbered(rows)
        sums = out if out.dtype == np.float64 else np.empty(out.shape)
        by_column = (index.rows, index.columns, index.totals, formula)
        few = not isinstance(others, slice) and len(others) * _WALKING_COST < len(self)
        if few or formula == tiles.CHEBYSHEV:
            targets = self._numbered(others)
            tiles.fill_pairs(index.rows, index.totals, formula, origins, targets, sums)
        elif isinstance(others, slice):
            tiles.fill_range(*by_column, origins, others.indices(len(self))[0], sums)
        else:
            step = max(1, (1 << 17) // len(self))
            for start in range(0, len(origins), step):
                some = origins[start : start + step]
                lines = np.empty((len(some), len(self)))
                tiles.fill_range(*by_column, some, 0, lines)
                sums[start : start + step] = lines[:, others]
        width = self.sparse.shape[1]
        if self.traits.centered:
            sums -= width * np.subtract.outer(index.means[rows], index.means[others]) ** 2
            np.maximum(sums, 0, out=sums)
        if self.traits.norm == 2:
            np.sqrt(sums, out=out)
        else:
            factor = {tiles.SQUARES: 0.5, tiles.HAMMING: 1 / width}.get(formula, 1)
            np.multiply(sums, factor, out=out)

    def minkowski(self) -> Minkowski | None:
        return self._dense().minkowski() if self.narrow else None

    def distinct_rows(self, enough: int) -> int:
        starts, columns, values = self.sparse.indptr, self.sparse.indices, self.sparse.data
        seen = set()
        for row in range(len(self)):
            span = slice(starts[row], starts[row + 1])
            seen.add((columns[span].tobytes(), values[span].tobytes()))
            if len(seen) >= enough:
                break
        return len(seen)

    def _numbered(self, rows: RowChoice) -> Ints:
        if isinstance(rows, slice):
            return np.arange(*rows.indices(len(self)), dtype=np.int64)
        return np.array(rows, np.int64)

    def _hold(self, sparse: Sparse) -> None:
        metric = self.metric
        self.sparse = sparse
        self._index = Once(lambda: _index_of(sparse, metric))
        self._dense = Once(lambda: _dense_twin(sparse, metric))

    def _embed(self) -> None:
        sparse, metric, axes, dense = self.sparse, self.metric, self._axes, self._dense
        if self.narrow:
            self._embedding = Once(lambda: Embedding(dense().points))
        else:
            self._embedding = Once(lambda: _reduced(sparse, axes(), metric))

    def _keep(self, rows: Ints) -> None:
        super()._keep(rows)
        self._hold(self.sparse)


def row_of_entries(matrix: Sparse) -> Ints:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def canonical(rows: Sparse) -> Sparse:
    """As float64, in order, without repeats or stored zeros.

    It shares the arrays of `rows` if they are so already: replace them, never write to them.
    """
    from scipy.sparse import csr_array

    tidy = csr_array(rows, dtype=np.float64)
    plain = all(each.flags.carray for each in (tidy.data, tidy.indices, tidy.indptr))
    if not (plain and tidy.has_canonical_format and tidy.data.all()):
        tidy = tidy.copy()
        tidy.sum_duplicates()
        tidy.eliminate_zeros()
    return tidy


def _scaled_for(rows: Sparse, metric: str) -> Sparse:
    scaled, formula = canonical(rows), _FORMULAS[metric]
    if formula == tiles.JACCARD:
        scaled.data = np.ones(scaled.nnz)
    if traits_of(metric).shares:
        require_amounts(scaled.data)
        scaled.data = np.sqrt(scaled.data / scaled.sum(axis=1)[row_of_entries(scaled)])
    if traits_of(metric).directional and scaled.nnz:
        owners, (count, width) = row_of_entries(scaled), scaled.shape
        # By the largest value first, so that rows in exact proportion come out exactly equal.
        scaled.data = scaled.data / abs(scaled).max(axis=1).toarray().ravel()[owners]
        squares = np.bincount(owners, scaled.data**2, count)
        if traits_of(metric).centered:
            squares -= np.bincount(owners, scaled.data, count) ** 2 / width
        scaled.data /= np.sqrt(np.where(squares > 1e-24, squares, 1))[owners]
    return scaled


def _index_of(sparse: Sparse, metric: str) -> _Index:
    rows = Lines.of(sparse)
    totals = tiles.row_totals(rows, _FORMULAS[metric])
    return _Index(rows, Lines.of(sparse.tocsc()), totals, sparse.mean(axis=1))


def _dense_twin(sparse: Sparse, metric: str) -> DenseSpace:
    points = sparse.toarray()
    if traits_of(metric).centered:
        points -= points.mean(axis=1, keepdims=True)
    return DenseSpace(points, metric, embedded=True)


def _singular_axes(sparse: Sparse) -> Floats:
    width = min(COMPONENTS + SPARE_AXES, *sparse.shape)
    start = np.random.default_rng(0).normal(size=(sparse.shape[1], width))
    axes = power_axes(sparse, start, _POWER_STEPS)
    return np.ascontiguousarray(axes[:, :COMPONENTS])


def _reduced(sparse: Sparse, axes: Floats, metric: str) -> Embedding:
    points = sparse @ axes
    kept = float((points**2).sum() / max((sparse.data**2).sum(), np.finfo(float).tiny))
    if traits_of(metric).directional:
        points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-300)
    notice = Notice(
        tr(
            "The {columns:,} columns were reduced to {kept} by truncated SVD for this method. "
            "That keeps {share:.0%} of their sum of squares.",
            columns=sparse.shape[1],
            kept=axes.shape[1],
            share=kept,
        ),
        code="sparse-reduced",
    )
    return Embedding(np.ascontiguousarray(points), (notice,))
