"""Reading a table from a file or a paste."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

import polars as pl

from covey.core.errors import CoveyError
from covey.core.files import InputFile
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.content import Content
from covey.data.dataset import Dataset
from covey.data.formats.arff import read_arff
from covey.data.formats.delimited import is_uneven, read_delimited, read_uneven, unwrapped
from covey.data.formats.matlab import MATLAB_MARK, read_matlab
from covey.data.formats.parquet import read_parquet
from covey.data.formats.records import read_records
from covey.data.formats.spreadsheets import OLD_EXCEL_MARK, read_spreadsheet
from covey.data.formats.statistics import read_statistics, statistics_format
from covey.data.formats.web_page import read_web_page
from covey.data.grid import CellGrid
from covey.data.inference import typed
from covey.data.layout import lay_out
from covey.data.options import ReadOptions
from covey.data.source import ZIP_MARK, Source, decode, read_bytes, refusing
from covey.data.table import Table

__all__ = ["TABLE_SUFFIXES", "decode", "read_bytes", "read_lines", "read_table"]

TABLE_SUFFIXES = (
    ".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".gz", ".bz2", ".xz", ".zip", ".xlsx", ".xlsm",
    ".xls", ".ods", ".parquet", ".json", ".jsonl", ".ndjson", ".sav", ".zsav", ".por", ".dta",
    ".sas7bdat", ".xpt", ".arff", ".mat",
)  # fmt: skip

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]]|\[\s*-?[\d.]+\s*,)')
_ARFF = re.compile(r"(?:\s++|%[^\n]*+)*+@relation", re.IGNORECASE)
_MARKUP = re.compile(
    r"\s*<(!doctype|html|table|head|meta|body|div|style|(\w+:)?workbook|\?xml)", re.IGNORECASE
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


def read_table(source: Path | bytes, options: ReadOptions, monitor: Monitor) -> Dataset:
    """The table in a file or in pasted text. The format is told by the content, not the name."""
    with refusing(source), monitor.active():
        monitor.stage(tr("Reading the file"))
        content = _content(Source(source, monitor), options, monitor.part(0, 0.85))
        content = unwrapped(content, options, monitor.quiet())
        reading = replace(
            options,
            kind="table",
            sheet=content.sheet,
            encoding=content.encoding,
            separator=content.separator,
        )
        variables, notices, hidden = content.data, content.notices, None
        if isinstance(variables, CellGrid):
            layout = lay_out(variables, content.looks, reading, monitor)
            variables, reading, notices = layout.variables, layout.reading, notices + layout.notices
            hidden = layout.hidden_rows
        if not variables or not len(variables[0].cells):
            raise CoveyError(tr("It has no rows."))
        found = typed(variables, reading, monitor.part(0.85, 1))
    reading = replace(reading, decimal=found.conventions.decimal, dates=found.conventions.dates)
    table = Table(found.columns, notices + found.notices, hidden)
    return replace(_dataset(source, table, reading), sheets=content.sheets)


def read_lines(
    source: Path | bytes, options: ReadOptions, monitor: Monitor, even_too: bool = False
) -> tuple[Dataset, pl.DataFrame] | None:
    """For text whose lines differ in length: a dataset with no columns, and each cell's place.

    As a table, one long line would cost a column for each of its cells, in every row.
    """
    if isinstance(source, Path) and not source.is_file():  # a pipe can be read only once
        return None
    with refusing(source), monitor.active():
        opened = Source(source, monitor)
        start = decode(opened.first_lines(), options.encoding)[0] if _is_text(opened) else ""
        other = _is_binary(start[:4000]) or any(e.match(start) for e in (_ARFF, _JSON, _MARKUP))
        if other or not start or not (even_too or is_uneven(start, options)):
            return None
        monitor.stage(tr("Reading the file"))
        pieces, encoding = opened.text(options.encoding)
        cells, separator = read_uneven(pieces, options)
    reading = replace(options, encoding=encoding, separator=separator, header=0, skip=0, footer=0)
    return _dataset(source, Table(()), reading), cells


def _dataset(source: Path | bytes, table: Table, reading: ReadOptions) -> Dataset:
    if isinstance(source, Path):
        return Dataset(
            source.name, "table", table, sources=(InputFile.of(source),), reading=reading
        )
    return Dataset(tr("Pasted data"), "table", table, reading=reading)


def _is_text(source: Source) -> bool:
    marks = (ZIP_MARK, OLD_EXCEL_MARK, b"PAR1", MATLAB_MARK)
    return not (source.start.startswith(marks) or statistics_format(source.start))


def _content(source: Source, options: ReadOptions, monitor: Monitor) -> Content:
    if source.start.startswith((ZIP_MARK, OLD_EXCEL_MARK)):
        return read_spreadsheet(source.read(), options, monitor)
    if source.start.startswith(b"PAR1") and b"\0" in source.start:
        return read_parquet(source.read(), monitor)
    if source.start.startswith(MATLAB_MARK) and b"MAT-file" in source.start[:30]:
        return read_matlab(source.read(), options)
    if package := statistics_format(source.start):
        return read_statistics(source.read(), package, options, monitor)
    size, lines = source.extent
    pieces, encoding = source.text(options.encoding)
    start = next(pieces, "")
    text = chain([start], pieces)
    if _is_binary(start[:4000]):
        raise CoveyError(
            tr(
                "It is not a table in a format that Covey knows. Save it as CSV or xlsx or, "
                "if it is text, choose its encoding."
            )
        )
    if _ARFF.match(start):
        content = read_arff("".join(text), monitor)
    elif options.separator is None and (_JSON.match(start) or _MARKUP.match(start)):
        limits.check_size(size, limits.MOST_MARKUP_BYTES)
        read = read_records if _JSON.match(start) else read_web_page
        content = read("".join(text), options, monitor)
    else:
        content = read_delimited(text, lines, options, monitor)
    return replace(content, encoding=encoding)


def _is_binary(start: str) -> bool:
    """NULs that pad a cell, as fixed-width exports leave them, do not count."""
    controls = _CONTROL.findall(re.sub(r"\0+(?=[,;\t\"|\r\n])", "", start))
    return start.startswith("%PDF") or len(controls) > max(len(start) * 0.04, 2)
