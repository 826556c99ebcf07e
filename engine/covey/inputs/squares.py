"""Square and triangular matrices of distances, similarities or links."""

import re
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats
from covey.data.columns import column_from_cells, retyped
from covey.data.dataset import Dataset
from covey.data.options import Kind
from covey.data.table import Column

MOST_THINGS = 20_000

ROUNDING = 1e-6
_DASHES = r"^[-–—.xX]*$"
_FEWEST_WITHOUT_SYMMETRY = 6


class Square(NamedTuple):
    names: list[str]
    values: Floats
    """NaN where a cell is empty."""
    matched: bool
    """Whether the rows and the columns have the same names."""


def square_in(read: Dataset) -> Square | None:
    """The table as a matrix of things against themselves, if it is shaped like one."""
    columns, rows = list(read.table.columns), len(read)
    if not (2 <= rows <= MOST_THINGS and abs(len(columns) - rows) <= 2):
        return None
    headed = read.reading.header != 0
    side = [text.strip() for text in columns[0].texts(range(rows))]
    top = [column.name for column in columns[1:]]
    shared = len(set(map(_key, side)) & set(map(_key, top))) if headed else 0
    named = _numbers(columns[0]) is None or len(columns) > rows or shared >= max(rows - 1, 2)
    numbers = []
    for column in columns[named:]:
        if (cells := _numbers(column)) is None:
            return None
        numbers.append(cells)
    if not numbers:
        return None
    values = np.column_stack(numbers)
    alike = named and shared >= max(len(side), len(top), 2) - 1
    if alike and (placed := _by_name(side, top, values)):
        return placed
    top = [column.name for column in columns[named:]] if headed else []
    return _by_position(side if named else [], top, values)


def kind_of(square: Square) -> Kind | None:
    """What a matrix holds; None if it could as well be an ordinary table."""
    values, size = square.values, len(square.values)
    apart, own = ~np.eye(size, dtype=np.bool_), square.values.diagonal()
    both = mirrored(values)
    given = both[apart & ~np.isnan(both)]
    if size < 3 or not given.any():
        return None
    symmetric, hollow = is_symmetric(both), not np.nan_to_num(own).any()
    complete = len(given) == size * (size - 1)
    binary = bool(np.isin(given, (0, 1)).all())
    if not square.matched and not (complete and symmetric):
        directed = complete and hollow and binary and size >= _FEWEST_WITHOUT_SYMMETRY
        return "edges" if directed else None
    if binary and (square.matched or hollow):
        return "edges"
    if not hollow:
        greatest = (own >= np.nanmax(both, axis=1, initial=-np.inf)).all()
        covariances = square.matched and (own > 0).all()
        return "similarities" if symmetric and (greatest or covariances) else None
    if given.min() < 0:
        return "similarities" if symmetric else None
    if not complete and len(given) < 0.8 * size * (size - 1):
        return "edges"
    # Things at no distance are the same, and so have the same distances to all the others.
    filled = np.nan_to_num(both)
    first, second = (each[:1000] for each in np.nonzero((both == 0) & apart))
    unlike = np.abs(filled[first] - filled[second]).max(axis=1) > 0.05 * given.max()
    return "edges" if unlike.any() and (given == 0).mean() > 0.1 else "distances"


def _key(name: str) -> str:
    """What is left of a name that R or a spreadsheet has made fit for a heading."""
    return re.sub(r"^x(?=\d)|[\W_]", "", name.casefold()) or name


def _numbers(column: Column) -> Floats | None:
    if column.numbers is not None and column.type != "date":
        return column.numbers
    # Printed matrices have dashes on the diagonal, and stars for significance.
    cells = column.series().str.strip_chars("* ").str.replace(_DASHES, "")
    column = column_from_cells(column.name, cells)
    numbers = retyped(column, "number")
    return numbers.numbers if numbers.missing.sum() == column.missing.sum() else None


def _by_name(side: list[str], top: list[str], values: Floats) -> Square | None:
    key = _key if len(set(map(_key, side))) == len(side) else str
    rows, columns = [key(name) for name in side], [key(name) for name in top]
    names = dict(zip(columns, top, strict=True)) | dict(zip(rows, side, strict=True))
    order = list(
        dict.fromkeys(rows + columns if columns[0] in rows else columns[:1] + rows + columns)
    )
    if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
        return None
    places = {name: place for place, name in enumerate(order)}
    square = np.full((len(order), len(order)), np.nan)
    square[np.ix_([places[name] for name in rows], [places[name] for name in columns])] = values
    # Only a triangle has reason to leave a name off one side.
    if set(rows) != set(columns) and (~np.isnan(square + square.T)).sum() > len(order):
        return None
    return Square([names[name] for name in order], square, True)


def _by_position(side: list[str], top: list[str], values: Floats) -> Square | None:
    rows, columns = values.shape
    given = ~np.isnan(values)
    lower, upper = not np.triu(given, 1).any(), not np.tril(given, -1).any()
    if rows == columns + 1 and lower:
        values = np.pad(values, ((0, 0), (0, 1)), constant_values=np.nan)
    elif rows + 1 == columns and upper:
        values = np.pad(values, ((0, 1), (0, 0)), constant_values=np.nan)
    elif rows != columns:
        return None
    elif (lower or upper) and given.diagonal().all() and np.ptp(values.diagonal()):
        if len(side):  # with a name for each row, the diagonal is there
            return Square(side, values, False)
        padding = ((1, 0), (0, 1)) if lower else ((0, 1), (1, 0))
        values = np.pad(values, padding, constant_values=np.nan)
    names = next((each for each in (side, top) if len(each) == len(values)), None)
    return Square(names or [str(place + 1) for place in range(len(values))], values, False)


def mirrored(values: Floats) -> Floats:
    """With each empty cell, or a half that is all zeros, taken from across the diagonal."""
    for half in (np.tril, np.triu):
        other = half(np.ones(values.shape, np.bool_), -1 if half is np.tril else 1)
        if (values[other] == 0).all() and (values.T[other] != 0).mean() > 0.9:
            values = np.where(other, np.nan, values)
    return np.where(np.isnan(values), values.T, values)


def is_symmetric(values: Floats) -> bool:
    return not (np.abs(values - values.T) > ROUNDING * np.nanmax(np.abs(values), initial=0)).any()
