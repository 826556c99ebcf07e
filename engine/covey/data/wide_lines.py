"""Delimited lines of a table with so many columns that a call for each would take minutes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl

from covey.core.arrays import Array, Floats, Ints
from covey.data.cells import COMMA, EMPTY, LONG, POINT, SHORTEST, Cells
from covey.data.overlap import overlapped
from covey.data.table import Column
from covey.kernels import kernel

_CELLS_AT_A_TIME = 6_500_000
_LONGEST_PLAIN = 22
_MINUS, _ZERO, _DOT, _COMMA, _QUOTE, _NEWLINE = b'-0.,"\n'


def wide_lines(
    columns: Sequence[Column], separator: str, fields: Callable[[pl.Series], pl.Series]
) -> Iterator[tuple[int, Array]]:
    """Blocks of bytes, each with its first row. `fields` makes texts ready to be written."""
    cells = [c.cells if isinstance(c.cells, Cells) else _as_texts(c.cells) for c in columns]
    step = max(_CELLS_AT_A_TIME // len(cells), 1)
    starts = range(0, len(cells[0]), step)
    jobs = (partial(_block, cells, slice(at, at + step), separator, fields) for at in starts)
    return zip(starts, overlapped(jobs, 2), strict=True)


def _block(
    cells: Sequence[Cells], rows: slice, separator: str, fields: Callable[[pl.Series], pl.Series]
) -> Array:
    forms = np.array([each.forms[rows] for each in cells])
    numbers = np.array([each.numbers[rows] for each in cells])
    kept = [
        pl.Series(dtype=pl.String),
        *(each.gather(rows).kept for each in cells if len(each.kept)),
    ]
    # The cells that are not plain numbers are spelled beforehand, column by column.
    others = forms >= SHORTEST
    texts = fields(Cells(forms[others], numbers[others], pl.concat(kept)).series())
    ends = np.append(0, texts.str.len_bytes().to_numpy().cumsum()).astype(np.int64)
    spelled = np.frombuffer(texts.str.join("").cast(pl.Binary)[0], np.uint8)
    counts = others.sum(axis=1)
    out = np.empty(forms.size * _LONGEST_PLAIN + len(spelled), np.uint8)
    return out[
        : _spell(forms, numbers, spelled, ends, counts.cumsum() - counts, ord(separator), out)
    ]


def _as_texts(texts: pl.Series) -> Cells:
    forms = np.full(len(texts), LONG, np.uint8)
    return Cells(forms, np.zeros(len(texts)), texts.fill_null("").rename(""))


@kernel
def _spell(
    forms: Array, numbers: Floats, texts: Array, ends: Ints, nexts: Ints, separator: int, out: Array
) -> int:
    """`nexts` is each column's next text. Gives the number of bytes written."""
    at, digits = 0, np.empty(_LONGEST_PLAIN, np.uint8)
    for row in range(forms.shape[1]):
        for column in range(len(forms)):
            form = int(forms[column, row])
            if form >= SHORTEST:
                for place in range(ends[nexts[column]], ends[nexts[column] + 1]):
                    out[at] = texts[place]
                    at += 1
                nexts[column] += 1
            elif form != EMPTY:
                at = _spell_number(numbers[column, row], form, separator, digits, out, at)
            out[at] = separator
            at += 1
        out[at - 1] = _NEWLINE
    return at


@kernel(inline=True)
def _spell_number(
    value: float, form: int, separator: int, digits: Array, out: Array, at: int
) -> int:
    places = form - (COMMA if form > COMMA else POINT)
    scaled = abs(value) * 10**places
    whole, count = np.int64(np.rint(scaled)) if scaled < 1e15 else 0, 0
    while whole or count <= places:
        digits[count], whole, count = _ZERO + whole % 10, whole // 10, count + 1
    quoted = form > COMMA and separator == _COMMA
    out[at] = _QUOTE
    at += quoted
    out[at] = _MINUS
    at += np.signbit(value)
    for place in range(count - 1, -1, -1):
        out[at] = digits[place]
        at += 1
        if place == places > 0:
            out[at] = _COMMA if form > COMMA else _DOT
            at += 1
    out[at] = _QUOTE
    return int(at + quoted)
