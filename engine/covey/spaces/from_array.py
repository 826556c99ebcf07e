"""A space from whatever a program passes in."""

from typing import Any

import numpy as np

from covey.arrays import Floats, Mask
from covey.errors import CoveyError
from covey.spaces.dense import DenseSpace
from covey.spaces.geometry import DIRECTIONAL, measurable
from covey.spaces.gower import GowerSpace
from covey.spaces.metrics import PRECOMPUTED, metric_named
from covey.spaces.space import Space

LARGEST_VALUE = 1e150
"""Squares of anything larger overflow."""


def space_of(x: Any, metric: str = "euclidean", weights: Any = None) -> tuple[Space, Mask]:
    """The space of the rows that can be placed, and which rows those are."""
    metric = metric_named(metric)
    space, placed = (_sparse_space if hasattr(x, "tocsr") else _dense_space)(x, metric)
    if weights is None:
        return space, placed
    amounts = _numbers(weights).astype(np.float64)
    if amounts.shape != placed.shape or not (np.isfinite(amounts) & (amounts >= 0)).all():
        raise CoveyError("Weights must be one number for each row, none of them negative.")
    space = space.having(weights=amounts[placed]).take(np.flatnonzero(amounts[placed]))
    return space, placed & (amounts > 0)


def _sparse_space(x: Any, metric: str) -> tuple[Space, Mask]:
    from scipy.sparse import csr_array

    from covey.spaces.sparse import SparseSpace

    rows = csr_array(x, dtype=np.float64, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if rows.ndim != 2 or 0 in rows.shape:
        raise CoveyError("The data must be a table with at least one row and one column.")
    _require_finite(rows.data)
    placed = (np.diff(rows.indptr) > 0) | (metric not in DIRECTIONAL)
    return SparseSpace(rows[placed], metric), placed


def _dense_space(x: Any, metric: str) -> tuple[Space, Mask]:
    rows = _numbers(x)
    if rows.ndim == 1:
        rows = rows[:, None]
    if rows.ndim != 2 or rows.size == 0:
        raise CoveyError("The data must be a table with at least one row and one column.")
    _require_finite(rows)
    placed = measurable(rows, metric)
    if metric == PRECOMPUTED:
        from covey.spaces.matrix import MatrixSpace

        return MatrixSpace(rows), placed
    if metric == "gower":
        ranges = np.ptp(rows, axis=0)
        cells = (rows - rows.min(axis=0)) / np.where(ranges > 0, ranges, 1)
        return GowerSpace(cells, np.zeros(len(ranges), bool), np.ones(len(ranges)), cells), placed
    space = DenseSpace(rows if placed.all() else rows[placed], metric)
    return space.having(rescalable=metric == "euclidean"), placed


def _numbers(x: Any) -> Floats:
    try:
        values = np.asarray(x)
        if values.dtype.kind == "c":
            raise TypeError
        return values if values.dtype == np.float32 else values.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        raise CoveyError("The data must be real numbers, in rows of equal length.") from None


def _require_finite(values: Floats) -> None:
    if (
        values.size
        and not -LARGEST_VALUE < float(values.min()) <= float(values.max()) < LARGEST_VALUE
    ):
        raise CoveyError(
            "The data has missing (NaN), infinite or enormous values. Fill them in or remove "
            "their rows; `covey run` deals with them in a file."
        )
