"""A space, and labels, from whatever a program passes in."""

from typing import Any

import numpy as np

from covey.core.arrays import Floats, Mask, Sparse
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.spaces.geometry import measurable
from covey.spaces.gower import GowerSpace
from covey.spaces.metrics import ADJACENCY, PRECOMPUTED, metric_named, traits_of
from covey.spaces.pairwise import space_of_rows
from covey.spaces.space import Known, Space
from covey.spaces.variables import array_variables

LARGEST_VALUE = 1e150
"""Squares of anything larger overflow, and of anything under its reciprocal, vanish."""

_NOT_NUMBERS = tr("The data must be real numbers, in rows of equal length.")


def space_of(x: Any, metric: str = "euclidean", weights: Any = None) -> tuple[Space, Mask]:
    """The space of the rows that can be placed, and which rows those are."""
    if str(metric).strip().lower() == ADJACENCY:
        space, placed = _network_space(x)
    else:
        metric = metric_named(metric)
        space, placed = (_sparse_space if hasattr(x, "tocsr") else _dense_space)(x, metric)
    require_directions(placed, metric)
    if weights is None:
        return space, placed
    amounts = _numbers(weights).astype(np.float64)
    if amounts.shape != placed.shape or not (np.isfinite(amounts) & (amounts >= 0)).all():
        raise CoveyError(tr("Weights must be one number for each row, none of them negative."))
    space = space.having(weights=amounts[placed])
    if not amounts[placed].all():
        space = space.take(np.flatnonzero(amounts[placed]))
    return space, placed & (amounts > 0)


def require_directions(placed: Mask, metric: str) -> None:
    """Refuse a distance that leaves too few rows `measurable`."""
    if np.count_nonzero(placed) < min(2, len(placed)):
        raise CoveyError(
            tr(
                "{distance} distance compares rows by how their columns differ, and fewer than "
                "two rows have any direction. Use more columns, or Euclidean distance.",
                distance=traits_of(metric).title,
            )
        )


def known_from(labels: Any, count: int) -> Known:
    """Labels as a program gives them. A negative number, NaN, None or "" is no label."""
    given = np.asarray(labels)
    if given.shape != (count,):
        raise CoveyError(
            tr("Labels must have one entry for each of the {rows:,} rows.", rows=count)
        )
    present = np.ones(count, np.bool_)
    if given.dtype.kind in "OUS":
        given = np.asarray(labels, object)  # among text, NumPy would spell NaN out
        present = np.array([_is_label(each) for each in given], np.bool_)
        given = np.array(given[present].tolist())
    if given.dtype.kind in "if":
        present[present], given = given >= 0, given[given >= 0]
    codes = np.full(count, -1, np.int32)
    classes, codes[present] = np.unique(given, return_inverse=True)
    return Known(
        codes, tuple(f"{each:.15g}" if isinstance(each, float) else str(each) for each in classes)
    )


def _is_label(value: Any) -> bool:
    try:
        return bool(value is not None and value == value and value != "")
    except TypeError:  # pandas' NA is neither true nor false
        return False


def _network_space(x: Any) -> tuple[Space, Mask]:
    from covey.linalg.parts import undirected
    from covey.spaces.graph import GraphSpace
    from covey.spaces.sparse import canonical

    given = x if hasattr(x, "tocsr") else _numbers(x)
    _require_table(given.shape)
    if given.dtype.kind == "c":
        raise CoveyError(_NOT_NUMBERS)
    links = canonical(given)
    _require_in_range(links.data)
    if links.shape[0] != links.shape[1] or links.data.min(initial=0) < 0:
        raise CoveyError(tr("An adjacency matrix must be square, with no negative link."))
    graph = undirected(links)
    if not graph.nnz:
        raise CoveyError(tr("The adjacency matrix has no links between different nodes."))
    return GraphSpace(graph), np.ones(graph.shape[0], np.bool_)


def _sparse_space(x: Any, metric: str) -> tuple[Space, Mask]:
    from covey.spaces.sparse import SparseSpace, canonical

    _require_table(x.shape)
    if x.dtype.kind == "c":
        raise CoveyError(_NOT_NUMBERS)
    rows = canonical(x)
    _require_in_range(rows.data)
    placed = _measurable_sparse(rows, metric)
    return SparseSpace(rows if placed.all() else rows[placed], metric), placed


def _measurable_sparse(rows: Sparse, metric: str) -> Mask:
    filled, traits = np.diff(rows.indptr), traits_of(metric)
    placed: Mask = (filled > 0) | (not (traits.directional or traits.shares))
    full = np.flatnonzero(filled == rows.shape[1])
    if traits.directional and len(full):
        placed[full] = measurable(rows[full].toarray(), metric)
    return placed


def _dense_space(x: Any, metric: str) -> tuple[Space, Mask]:
    rows = _numbers(x)
    if rows.ndim == 1:
        rows = rows[:, None]
    _require_table(rows.shape)
    _require_in_range(rows)
    placed = measurable(rows, metric)
    if metric == PRECOMPUTED:
        from covey.spaces.matrix import MatrixSpace

        return MatrixSpace(rows), placed
    if traits_of(metric).skips_missing:
        ranges = np.ptp(rows, axis=0)
        cells = (rows - rows.min(axis=0)) / np.where(ranges > 0, ranges, 1)
        return GowerSpace(cells, np.zeros(len(ranges), bool), np.ones(len(ranges)), cells), placed
    rows, plain = rows if placed.all() else rows[placed], metric == "euclidean"
    variables = array_variables(rows, categories=metric == "hamming", negotiable=plain)
    return space_of_rows(rows, metric).having(rescalable=plain, variables=variables), placed


def _numbers(x: Any) -> Floats:
    try:
        values = np.asarray(x)
        if values.dtype.kind == "c":
            raise TypeError
        if hasattr(x, "filled"):  # a masked cell is missing, whatever lies beneath
            values = x.astype(np.float64).filled(np.nan)
        return values if values.dtype == np.float32 else values.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        raise CoveyError(_NOT_NUMBERS) from None


def _require_table(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or 0 in shape:
        raise CoveyError(tr("The data must be a table with at least one row and one column."))


def _require_in_range(values: Floats) -> None:
    largest = max(float(values.max(initial=0)), -float(values.min(initial=0)))
    if 0 < largest < 1 / LARGEST_VALUE:
        raise CoveyError(
            tr("The data's values are too small to measure distances by. Scale them up.")
        )
    if not largest < LARGEST_VALUE:
        raise CoveyError(
            tr(
                "The data has missing (NaN), infinite or enormous values. Fill them in or remove "
                "their rows; `covey run` deals with them in a file."
            )
        )
