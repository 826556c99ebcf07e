"""A table's rows as the XML of a worksheet, made whole columns at a time.

xlsxwriter takes about 3 µs a cell, which is a minute for a million rows.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints
from covey.core.wording import width_of
from covey.data.cells import COMMA, LONG, OTHER, POINT, SHORTEST, Cells, trimmed
from covey.data.dates import EXCEL_EPOCH
from covey.data.number_formats import parse_format
from covey.data.overlap import overlapped
from covey.data.table import Column, Table
from covey.data.units import LEADING_SIGNS
from covey.data.workbook import MOST_CHARACTERS, refuse_long_text

_CELLS_AT_A_TIME = 150_000
_ISO_DATE = (
    r"^(19[0-9][1-9]|19[1-9]0|2[0-9]{3})-[0-9]{2}-[0-9]{2}"
    r"( [0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?)?$"
)
_CLOCK = r"^[0-9]+(:[0-9]{2}){1,2}(\.[0-9]+)?$"
_ONLY_A_NUMBER = r"^\+?[^\p{L}<>≤≥＜＞~≈+*†‡\[]*([eE][-+]?[0-9]+|[kKMB])?\)?$"
_LONGEST_ID_AS_NUMBER = 1e11  # Excel shows longer ones as 1.2E+11
_TEXT, _DAY, _MOMENT = "@", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
_DECIMALS = [f"0.{'0' * count}" for count in range(1, 14)]
_NO_TEXT = pl.Series(dtype=pl.String)
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {
    chr(code): f"_x{code:04X}_" for code in (*range(9), *range(11, 32), 0xFFFE, 0xFFFF)
}


class _Values(NamedTuple):
    numbers: Floats
    """NaN for a cell that is written as text."""
    formats: Ints
    texts: pl.Series
    """Those of the cells that have no number, in order."""


class SheetRows:
    """Numbers, dates and times are written as such where that loses nothing, the rest as text."""

    def __init__(self, table: Table) -> None:
        self._table = table
        own = dict.fromkeys(map(_format_of, table.columns))
        self.formats = list(dict.fromkeys(["", *_DECIMALS, _TEXT, _DAY, _MOMENT, *own]))
        self._places = {code: place for place, code in enumerate(self.formats)}
        self._by_form = np.zeros(256, np.int32)
        for mark in (POINT, COMMA):
            self._by_form[mark + 1 : mark + 14] = range(1, 14)

    def widths(self) -> list[float]:
        some = range(min(len(self._table), 50 if len(self._table.columns) < 500 else 2))
        shown = ((each.name, _format_of(each), *each.texts(some)) for each in self._table.columns)
        return [min(max(6, *(width_of(text[:50]) for text in texts)) + 2, 50) for texts in shown]

    def is_vast(self) -> bool:
        kept = (
            e.cells.kept if isinstance(e.cells, Cells) else e.cells for e in self._table.columns
        )
        text = sum(
            int(each.cast(pl.String).str.len_bytes().cast(pl.Int64).sum())
            for each in kept
            if len(each)
        )
        return 70 * len(self._table) * len(self._table.columns) + 7 * text > 2e9

    def xml(self, styles: Sequence[int]) -> Iterator[tuple[int, bytes]]:
        """Rows from the second on, in pieces, each after its count of rows so far."""
        step = max(_CELLS_AT_A_TIME // len(self._table.columns), 100)
        starts = pl.Series([f'<c s="{style}"' if style else "<c" for style in styles])
        jobs = (
            partial(self._piece, slice(at, at + step), starts)
            for at in range(0, len(self._table), step)
        )
        return overlapped(jobs, 2)

    def _piece(self, rows: slice, starts: pl.Series) -> tuple[int, bytes]:
        columns = [self._values(column.take(rows)) for column in self._table.columns]
        numbers = np.concatenate([each.numbers for each in columns])
        formats = np.concatenate([each.formats for each in columns])
        textual, height = np.isnan(numbers), len(columns[0].numbers)
        texts = pl.concat([_NO_TEXT, *(each.texts for each in columns if len(each.texts))])
        if len(long := np.flatnonzero((texts.str.len_chars() > MOST_CHARACTERS).fill_null(False))):
            row = rows.start + int(np.flatnonzero(textual)[long[0]]) % height
            refuse_long_text(row + 1, texts[int(long[0])])
        lines = pl.int_range(rows.start + 2, rows.start + 2 + height, eager=True).cast(pl.String)
        parts = [
            _number_cells(numbers[~textual], starts.gather(formats[~textual])),
            _text_cells(texts, starts[self._places[_TEXT]]),
            '<row r="' + lines + '">',
            pl.Series(["</row>"]),
        ]
        order = np.empty((len(columns) + 2, height), np.uint32)
        count = len(parts[0])
        order[1:-1] = np.where(
            textual, textual.cumsum() - 1 + count, (~textual).cumsum() - 1
        ).reshape(-1, height)
        order[0], order[-1] = len(numbers) + np.arange(height), len(numbers) + height
        whole = pl.concat(parts).gather(order.T.ravel()).str.join("").cast(pl.Binary).item()
        return rows.start + height, whole

    def _values(self, column: Column) -> _Values:
        cells = column.as_cells()
        # Codes that are plain whole numbers stay numbers, to match the sheet that they came from.
        plain = (cells.forms == POINT) | (cells.forms == SHORTEST)
        numbers = np.where(plain, cells.numbers, np.nan)
        formats = np.zeros(len(cells), np.int32)
        own = self._places[_format_of(column)]
        if column.type == "date" or column.clock:
            values, shape = np.asarray(column.numbers), _CLOCK if column.clock else _ISO_DATE
            exact = cells.series().str.contains(shape).fill_null(False).to_numpy() & ~np.isnan(
                values
            )
            numbers[exact] = values[exact] / 86_400 if column.clock else values[exact] - EXCEL_EPOCH
            formats[exact] = own or np.where(
                values[exact] % 1, *map(self._places.__getitem__, (_MOMENT, _DAY))
            )
        elif column.type == "number" and not column.answers:
            values = _quantities(column, cells)
            exact = ~np.isnan(values)
            numbers[exact] = values[exact]
            formats[exact] = own or (self._by_form[cells.forms] * (values == cells.numbers))[exact]
        else:
            numbers[np.abs(numbers) >= _LONGEST_ID_AS_NUMBER] = np.nan
        numbers[np.isinf(numbers)] = np.nan
        textual = np.flatnonzero(np.isnan(numbers))
        return _Values(
            numbers, formats, cells.gather(textual).series() if len(textual) else _NO_TEXT
        )


def _format_of(column: Column) -> str:
    declared = parse_format(column.number_format)
    if column.type == "date":
        return declared.code if declared.kind == "date" else ""
    if column.type != "number" or column.answers:
        return ""
    if column.clock or (
        declared.kind in ("plain", "percent") and declared.code and declared.unit == column.unit
    ):
        return declared.code
    if column.unit in ("", "%"):
        return column.unit and "0.00%"
    return (
        f'"{column.unit}"#,##0.00'
        if column.unit.endswith(LEADING_SIGNS)
        else f'General" {column.unit}"'
    )


def _quantities(column: Column, cells: Cells) -> Floats:
    """The numbers that say all that their cells do, unlike those of <0.05 and 5.1 p."""
    values = np.array(column.numbers)
    if len(cells.kept):
        values[(cells.forms > LONG) & (np.abs(values) >= 1e15)] = np.nan  # Excel keeps 15 digits
        rows, texts = cells.with_form(OTHER)
        bare = trimmed(texts.str.replace(column.unit, "", literal=True) if column.unit else texts)
        values[rows[~bare.str.contains(_ONLY_A_NUMBER).to_numpy()]] = np.nan
    if parse_format(_format_of(column)).kind == "percent":
        return pl.Series(values / 100).round_sig_figs(15).to_numpy()
    return values


def _number_cells(numbers: Floats, starts: pl.Series) -> pl.Series:
    digits = pl.col("number").cast(pl.String).str.strip_suffix(".0")
    cell = pl.concat_str("start", pl.lit("><v>"), digits, pl.lit("</v></c>"))
    return pl.DataFrame({"start": starts, "number": numbers}).select(cell).to_series()


def _text_cells(texts: pl.Series, as_text: str) -> pl.Series:
    text = pl.first()
    escaped = text.str.replace_all("_(x[0-9A-Fa-f]{4}_)", "_x005F_$1").str.replace_many(_ESCAPES)
    # The text format keeps 0042 and =1+1 as they are even when the cell is edited.
    guarded = text.str.contains("^[0-9=+@-]") & (text.str.len_bytes() < 256)
    cell = pl.concat_str(
        pl.when(guarded).then(pl.lit(as_text)).otherwise(pl.lit("<c")),
        pl.lit(' t="inlineStr"><is><t'),
        pl.when(text.str.contains(r"^\s|\s$|\n"))
        .then(pl.lit(' xml:space="preserve">'))
        .otherwise(pl.lit(">")),
        escaped,
        pl.lit("</t></is></c>"),
    )
    return (
        texts.to_frame()
        .select(pl.when(text != "").then(cell).otherwise(pl.lit("<c/>")))
        .to_series()
    )
