"""MATLAB's .mat files: a matrix, and the vectors that describe its rows."""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.data import limits
from covey.data.cells import Cells
from covey.data.content import Content, Variable
from covey.data.formats.sheets import choose_sheet
from covey.data.options import ReadOptions

MATLAB_MARK = b"MATLAB "

_MOST_CLASSES = 1000
_HEADER, _ARRAY, _COMPRESSED = 128, 14, 15
_ELEMENTS = {*range(1, 8), 9, *range(12, 19)}
_DAMAGE = (
    ValueError,
    TypeError,
    LookupError,
    OSError,
    ArithmeticError,
    UnboundLocalError,
    zlib.error,
)


class Workspace(NamedTuple):
    matrix: Any
    """Rows × features, dense or sparse; None if the file has only vectors."""
    feature_names: list[str]
    vectors: list[Variable]
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()


def read_matlab(data: bytes, options: ReadOptions) -> Content:
    found = workspace_of(data, options)
    columns: list[Variable] = []
    if found.matrix is not None:
        limits.check_shape(*found.matrix.shape)
        dense = found.matrix if isinstance(found.matrix, np.ndarray) else found.matrix.toarray()
        lines = map(Cells.of_numbers, np.ascontiguousarray(dense.T, np.float64))
        columns = list(map(Variable, found.feature_names, lines))
    return Content(
        [*columns, *found.vectors], sheet=found.sheet, sheets=found.sheets, notices=found.notices
    )


def workspace_of(data: bytes, options: ReadOptions) -> Workspace:
    """The largest matrix, or the one named as the sheet, with a row for each label."""
    arrays = _arrays(data)
    vectors = {name: each for name, each in arrays.items() if each.ndim == 1}
    matrices = [name for name, each in arrays.items() if each.ndim == 2 and each.dtype.kind != "U"]
    if not matrices:
        rows = max(map(len, vectors.values()), default=0)
        return Workspace(
            None, [], [_variable(*each, False) for each in vectors.items() if len(each[1]) == rows]
        )
    matrices.sort(key=lambda name: -math.prod(arrays[name].shape))
    name, notices = choose_sheet(
        matrices, options.sheet, lambda name: math.prod(arrays[name].shape)
    )
    matrix = arrays[name]
    labelled = {len(each) for each in vectors.values() if _are_classes(each)}
    if matrix.shape[1] in labelled and matrix.shape[0] not in labelled:
        matrix = matrix.T
    rows, width = matrix.shape
    limits.check_shape(rows, 1)
    words = (
        each for each in vectors.values() if each.dtype.kind == "U" and len(each) == width != rows
    )
    names = next(words, None)
    if names is None:
        limits.check_shape(1, width // 100)
    return Workspace(
        matrix,
        [f"{name} {place + 1}" for place in range(width)] if names is None else names.tolist(),
        [_variable(*each, True) for each in vectors.items() if len(each[1]) == rows],
        name,
        tuple(matrices),
        notices,
    )


def holds_sparse(data: bytes, options: ReadOptions) -> bool:
    """Whether the matrix that would be read is sparse, judged without loading it."""
    listed = [each for each in _listing(data) if options.sheet in (None, each[0])]
    return bool(listed) and max(listed, key=lambda each: math.prod(each[1]))[2] == "sparse"


def _listing(data: bytes) -> list[tuple[str, tuple[int, ...], str]]:
    from scipy.io import whosmat

    if data.startswith(b"MATLAB 7.3"):
        raise CoveyError(tr("It is in MATLAB's format 7.3. Save it again with the option -v7."))
    return list(_undamaged(whosmat, data))


def _arrays(data: bytes) -> dict[str, Any]:
    from scipy.io import loadmat

    dense = sum(math.prod(shape) for _, shape, kind in _listing(data) if kind != "sparse")
    limits.check_size(dense * 8)
    limits.check_memory(dense * 24)
    return dict(_flattened(_undamaged(loadmat, data, simplify_cells=True, spmatrix=False), ""))


def _undamaged(read: Any, data: bytes, **settings: Any) -> Any:
    from scipy.io.matlab import MatReadError

    try:
        _check_tags(memoryview(data)[_HEADER:], "<" if data[126:127] == b"I" else ">", 0)
        return read(io.BytesIO(data), **settings)
    except (MatReadError, struct.error, *_DAMAGE) as error:
        raise CoveyError(tr("It is a damaged MATLAB file. Save it again.")) from error


def _check_tags(data: memoryview, order: str, depth: int) -> None:
    """SciPy crashes the process on an element of an unknown type."""
    place = 0
    while place + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, place)
        kind, size = (kind & 0xFFFF, 0) if kind >> 16 else (kind, size)  # a value inside its tag
        place += 8
        if kind not in _ELEMENTS or place + size > len(data) or depth > limits.MOST_NESTING:
            raise ValueError(kind)
        if kind == _ARRAY:
            _check_tags(data[place : place + size], order, depth + 1)
        place += size if kind == _COMPRESSED else size + -size % 8


def _flattened(values: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    """Arrays of real numbers or of texts, with a struct's fields under their paths."""
    for name, value in values.items():
        if isinstance(value, dict) and prefix.count(".") < limits.MOST_NESTING:
            yield from _flattened(value, f"{prefix}{name}.")
        elif getattr(value, "ndim", 0) and not name.startswith("__") and 0 not in value.shape:
            if (
                value.dtype.kind == "O"
                and value.ndim == 1
                and all(isinstance(e, str) for e in value)
            ):
                value = value.astype(str)
            if value.dtype.kind in "biufU":
                yield prefix + name, value


def _are_classes(vector: Any) -> bool:
    whole = vector.dtype.kind == "U" or bool((np.nan_to_num(vector.astype(float)) % 1 == 0).all())
    return whole and len(np.unique(vector)) <= min(len(vector) / 2, _MOST_CLASSES)


def _variable(name: str, vector: Any, beside_matrix: bool) -> Variable:
    is_text = vector.dtype.kind == "U"
    cells = Cells.of_texts(pl.Series(vector)) if is_text else Cells.of_numbers(vector)
    return Variable(
        name, cells, type="category" if beside_matrix and _are_classes(vector) else None
    )
