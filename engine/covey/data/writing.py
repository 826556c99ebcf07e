"""Writing a table's rows, as typed, with results beside them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from covey.core.arrays import Array
from covey.core.errors import CoveyError
from covey.core.files import Inputs, atomic_write
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.cells import COMMA, LONG, POINT, SHORTEST, Cells
from covey.data.columns import LEADING_SIGNS
from covey.data.dates import EXCEL_EPOCH
from covey.data.names import distinct_names
from covey.data.table import Column, Table
from covey.data.workbook import Cell, Sheet, Value, write_workbook

Added = Mapping[str, Array | Sequence[str]]
"""Columns to put after the table's own. A masked or NaN entry leaves its cell empty."""

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": "\t"}
_CELLS_AT_A_TIME = 400_000
_FORMULA = r"^(=.|[-+@][^ ]*[\w.]\(|[-+@].*\|.*!)"
_ISO_DATE = r"^(19[0-9][1-9]|19[1-9]0|2[0-9]{3})-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}:[0-9]{2})?$"
_LONGEST_ID_AS_NUMBER = 1e11  # Excel shows longer ones as 1.2E+11
_PLACES = {POINT + count: f"0.{'0' * count}" for count in range(1, 14)}
_PLACES |= {form - POINT + COMMA: code for form, code in _PLACES.items()}


def write_rows(path: Path, table: Table, added: Added, source: Inputs, monitor: Monitor) -> None:
    """Every row, in order, as CSV, TSV or xlsx according to the name's ending."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        write_workbook(path, [table_sheet(tr("Rows"), table, added)], monitor, source)
        return
    if suffix not in _SEPARATORS:
        raise CoveyError(
            tr(
                "Rows can be saved as .csv, .tsv or .xlsx, and {file} is none of these.",
                file=path.name,
            )
        )
    table, separator = _joined(table, added), _SEPARATORS[suffix]
    with atomic_write(path, source) as scratch, scratch.open("wb") as file:
        file.write("\ufeff".encode())
        file.write(_lines([pl.Series([name]) for name in table.names], separator))
        for rows in _batches(table):
            monitor.progress(rows.start, len(table))
            file.write(_lines([each.take(rows).series() for each in table.columns], separator))


def table_sheet(name: str, table: Table, added: Added) -> Sheet:
    """The rows as a sheet: numbers and dates as such where that loses nothing, the rest as text."""
    table = _joined(table, added)

    def rows() -> Iterator[Sequence[Value]]:
        yield table.names
        for some in _batches(table, 16):
            yield from zip(*(_values(each.take(some)) for each in table.columns), strict=True)

    return Sheet(name, rows(), len(table) + 1)


def _joined(table: Table, added: Added) -> Table:
    """The added columns keep their names, and a column of the table gives way."""
    taken = {name.casefold() for name in added}
    own = [f"{name} (original)" if name.casefold() in taken else name for name in table.names]
    names = distinct_names([*added, *own])[len(added) :]
    columns = [replace(each, name=name) for each, name in zip(table.columns, names, strict=True)]
    for name, values in added.items():
        empty = np.flatnonzero(np.ma.getmask(values))
        if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
            numbers = np.ma.getdata(values).astype(np.float64)
            numbers[empty] = np.nan
            columns.append(Column.of_numbers(name, numbers))
        else:
            texts = np.array(np.ma.getdata(values) if len(empty) else values, object)
            texts[empty] = ""
            columns.append(Column.of_texts(name, [str(each or "") for each in texts]))
    return Table(tuple(columns))


def _batches(table: Table, parts: int = 1) -> Iterator[slice]:
    step = max(_CELLS_AT_A_TIME // parts // len(table.columns), 200)
    return (slice(start, start + step) for start in range(0, len(table), step))


def _lines(columns: list[pl.Series], separator: str) -> bytes:
    """Delimited lines. A cell that Excel would run as a formula gets a space in front."""
    height = len(columns[0])
    text = pl.first()
    guarded = pl.when(text.str.contains(_FORMULA)).then(" " + text).when(text != "").then(text)
    cells = pl.concat(columns).to_frame().select(guarded).to_series()
    frame = pl.DataFrame(
        {str(place): cells.slice(place * height, height) for place in range(len(columns))}
    )
    lone = '""' if len(columns) == 1 else ""  # or the row would be an empty line
    return frame.write_csv(include_header=False, separator=separator, null_value=lone).encode()


def _values(column: Column) -> list[Value]:
    cells = column.cells if isinstance(column.cells, Cells) else Cells.of_texts(column.series())
    numbers, forms = column.numbers, cells.forms
    if column.type == "date" and numbers is not None:
        return _dates(column.series(), numbers, cells)
    if column.type != "number" or numbers is None:
        # Codes that are plain whole numbers stay numbers, to match the sheet that they came from.
        whole = (forms == POINT) | (forms == SHORTEST)
        numbers = np.where(
            whole & (np.abs(cells.numbers) < _LONGEST_ID_AS_NUMBER), cells.numbers, np.nan
        )
    else:
        declared = np.isnan(numbers) & ((forms == POINT) | (forms == SHORTEST))
        numbers = np.where(declared, cells.numbers, numbers)
        numbers[(forms > LONG) & (np.abs(numbers) >= 1e15)] = np.nan  # Excel keeps 15 digits
    values: list[Value] = numbers.tolist()
    textual = np.flatnonzero(np.isnan(numbers))
    for row, text in zip(textual.tolist(), cells.texts(textual), strict=True):
        values[row] = text
    if column.type != "number":
        return values
    if column.unit:
        scale, code = (100, "0.00%") if column.unit == "%" else (1, _with_unit(column.unit))
        return [
            Cell(each / scale, number_format=code) if isinstance(each, float) else each
            for each in values
        ]
    for row in np.flatnonzero((numbers == cells.numbers) & np.isin(forms, list(_PLACES))).tolist():
        values[row] = Cell(float(numbers[row]), number_format=_PLACES[forms[row]])
    return values


def _with_unit(unit: str) -> str:
    return f'"{unit}"#,##0.00' if unit.endswith(LEADING_SIGNS) else f'General" {unit}"'


def _dates(texts: pl.Series, days: Array, cells: Cells) -> list[Value]:
    """Only dates in the international order become Excel's: no guess of ours replaces a cell."""
    plain = texts.str.contains(_ISO_DATE).fill_null(False).to_numpy() & ~np.isnan(days)
    values: list[Value] = texts.to_list()
    for row in np.flatnonzero(~np.isnan(cells.numbers)).tolist():
        values[row] = float(cells.numbers[row])
    for row in np.flatnonzero(plain).tolist():
        code = "yyyy-mm-dd hh:mm:ss" if days[row] % 1 else "yyyy-mm-dd"
        values[row] = Cell(float(days[row]) - EXCEL_EPOCH, number_format=code)
    return values
