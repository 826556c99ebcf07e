"""Yes and no as a tick or a blank, and as 1 and 0."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.core.arrays import Mask
from covey.data.answers.several import no_and_yes
from covey.data.answers.words import TICKS, TRUTHS, key_of
from covey.data.cells import EMPTY
from covey.data.table import Column


def with_ticks(columns: Sequence[Column]) -> list[Column]:
    """A column with one value and blanks is a tick box, if the value or its neighbours say so."""
    marks = [_only_mark(column) for column in columns]
    result = list(columns)
    for index, (column, mark) in enumerate(zip(columns, marks, strict=True)):
        if not mark:
            result[index] = _as_flag(column)
            continue
        beside = [
            columns[at] for at in (index - 1, index + 1) if 0 <= at < len(marks) and marks[at]
        ]
        if _is_tick(column, mark, beside):
            result[index] = as_ticks(column, ~column.missing)
    return result


def as_ticks(column: Column, ticked: Mask) -> Column:
    codes = ticked.astype(np.int32)
    return replace(column, ticked=True).as_answers("yes-no", codes, no_and_yes(), (0, 1))


def _is_tick(column: Column, mark: str, beside: list[Column]) -> bool:
    """Not a constant with a few gaps, nor the last column of a triangular matrix."""
    if any(
        _count(each) > 1 and not np.array_equal(each.missing, column.missing) for each in beside
    ):
        return not mark.isdigit() or mark == "1" or _count(column) > 2
    if mark.isdigit():
        return mark == "1" and 1 < _count(column) <= 0.9 * len(column)
    named = len(mark) > 1 and mark in key_of(f"{column.name} {column.description}")
    return mark in TICKS or TRUTHS.get(mark) == "yes" or named


def _count(column: Column) -> int:
    return len(column) - int(np.count_nonzero(column.missing))


def _only_mark(column: Column) -> str:
    if not column.missing.any() or column.missing.all() or column.unit or column.non_answers:
        return ""
    if column.type == "number" and not column.answers:
        numbers = np.asarray(column.numbers)
        low = np.fmin.reduce(numbers)
        alone = low == np.fmax.reduce(numbers) and low in range(1, 100)
    elif column.type in ("text", "identifier"):
        alone = _count(column) == 1
    else:
        alone = len(column.levels) == 1 and column.level_values != (0,)
    if not alone:
        return ""
    cells = column.as_cells()
    if (cells.forms[column.missing] != EMPTY).any():  # NA says that the answer is not known
        return ""
    return key_of(column.texts([int(column.missing.argmin())])[0])


def _as_flag(column: Column) -> Column:
    numbers = column.numbers
    if column.type != "number" or numbers is None or column.answers or column.unit or column.clock:
        return column
    if (numbers[:50] > 1).any() or not ((numbers == 0) | (numbers == 1) | column.missing).all():
        return column
    if not (numbers == 0).any() or not (numbers == 1).any():
        return column
    codes = np.where(column.missing, -1, numbers).astype(np.int32)
    return replace(
        column, answers="yes-no", codes=codes, levels=("0", "1"), level_values=(0.0, 1.0)
    )
