"""Cosines between rows of length 1 and the sums of groups of them."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels import in_chunks

Blocks: TypeAlias = Sequence[Any]
"""The columns of some rows, side by side in sparse or dense arrays."""

_ROWS_PER_CHUNK = 2048


def taken(blocks: Blocks, rows: Ints | slice) -> Blocks:
    return tuple(each[rows] for each in blocks)


def group_sums(blocks: Blocks, labels: Ints, count: int | None = None) -> Blocks:
    """For each block, a dense column for each group. Rows with a negative label are in none."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(labels >= 0)
    shape = (count or max(int(labels.max()) + 1, 1), len(labels))
    members = csr_array((np.ones(len(rows), np.float32), (labels[rows], rows)), shape)
    return tuple(np.ascontiguousarray(_dense(members @ each).T, np.float32) for each in blocks)


def products(blocks: Blocks, columns: Blocks) -> Floats:
    """Rows × columns."""

    def some(start: int, stop: int) -> Floats:
        pairs = zip(blocks, columns, strict=True)
        return np.asarray(sum(rows[start:stop] @ each for rows, each in pairs), np.float32)

    return np.concatenate(in_chunks(some, blocks[0].shape[0], chunk=_ROWS_PER_CHUNK))


def lengths(columns: Blocks) -> Floats:
    return np.asarray(np.sqrt(sum(np.einsum("ij,ij->j", each, each) for each in columns)) + 1e-9)


def cosines_to_own(blocks: Blocks, labels: Ints) -> Floats:
    """Each row's cosine with the sum of its group; 0 for a row in none."""
    sums = group_sums(blocks, labels)
    sizes, own = lengths(sums), np.maximum(labels, 0)

    def some(start: int, stop: int) -> Floats:
        found = products(taken(blocks, slice(start, stop)), sums)
        return np.asarray(found[np.arange(stop - start), own[start:stop]])

    found = np.concatenate(in_chunks(some, len(labels), chunk=_ROWS_PER_CHUNK))
    return np.where(labels < 0, 0, found / sizes[own])


def _dense(matrix: Any) -> Floats:
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix)
