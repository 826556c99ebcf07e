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
from covey.data.names import distinct_names
from covey.data.sheet_rows import SheetRows
from covey.data.table import Column, Table
from covey.data.workbook import Sheet, write_workbook

Added = Mapping[str, Array | Sequence[str]]
"""Columns to put after the table's own. A masked or NaN entry leaves its cell empty."""

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": "\t"}
_CELLS_AT_A_TIME = 400_000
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
        file.write(_lines([pl.Series([name]) for name in table.names], separator))
        for rows in _batches(table):
            monitor.progress(rows.start, len(table))
            file.write(_lines([each.take(rows).series() for each in table.columns], separator))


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


def _batches(table: Table) -> Iterator[slice]:
    step = max(_CELLS_AT_A_TIME // len(table.columns), 200)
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
