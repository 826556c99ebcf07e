"""Writing a table's rows, as typed, with results beside them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from covey.core.arrays import Array
from covey.core.errors import CoveyError
from covey.core.files import Inputs, atomic_write
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.names import distinct_names
from covey.data.sheet_rows import SheetRows
from covey.data.table import Column, Table
from covey.data.workbook import Sheet, write_workbook

Added = Mapping[str, Array | Sequence[str]]
"""Columns to put after the table's own. A masked or NaN entry leaves its cell empty."""

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": "\t"}
_CELLS_AT_A_TIME = 400_000
_MANY_COLUMNS = 200
_FORMULA = r"^(=.|[-+@][^ ]*[\w.]\(|[-+@].*\|.*!)"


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
        header = _fields(pl.Series(table.names), separator).str.join(separator)[0]
        file.write(f"{header}\n".encode())
        for start, lines in _blocks(table, separator):
            monitor.progress(start, len(table))
            file.write(lines)


def table_sheet(name: str, table: Table, added: Added) -> Sheet:
    table = _joined(table, added)
    rows = SheetRows(table)
    return Sheet(name, [table.names], len(table) + 1, widths=rows.widths(), body=rows)


def _joined(table: Table, added: Added) -> Table:
    """The added columns keep their names, and a column of the table gives way."""
    table = Table(tuple(each for each in table.columns if not each.part_of))
    taken = {name.casefold() for name in added}
    own = [f"{name} (original)" if name.casefold() in taken else name for name in table.names]
    names = distinct_names([*added, *own])[len(added) :]
    columns = [
        each if each.name == name else replace(each, name=name)
        for each, name in zip(table.columns, names, strict=True)
    ]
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


def _blocks(table: Table, separator: str) -> Iterator[tuple[int, Any]]:
    if len(table.columns) > _MANY_COLUMNS:
        from covey.data.wide_lines import wide_lines

        yield from wide_lines(table.columns, separator, partial(_fields, separator=separator))
        return
    step = _CELLS_AT_A_TIME // len(table.columns)
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        yield start, _lines([each.take(rows).series() for each in table.columns], separator)


def _guarded(cells: pl.Series) -> pl.Series:
    """A cell that Excel would run as a formula gets a space in front."""
    text = pl.first()
    guarded = pl.when(text.str.contains(_FORMULA)).then(" " + text).when(text != "").then(text)
    return cells.to_frame().select(guarded).to_series()


def _fields(cells: pl.Series, separator: str) -> pl.Series:
    texts = _guarded(cells).fill_null("")
    quoted = '"' + texts.str.replace_all('"', '""', literal=True) + '"'
    return quoted.zip_with(texts.str.contains(f'[{separator}"\r\n]'), texts)


def _lines(columns: list[pl.Series], separator: str) -> bytes:
    height, cells = len(columns[0]), _guarded(pl.concat(columns))
    frame = pl.DataFrame(
        {str(place): cells.slice(place * height, height) for place in range(len(columns))}
    )
    lone = '""' if len(columns) == 1 else ""  # or the row would be an empty line
    return frame.write_csv(include_header=False, separator=separator, null_value=lone).encode()
