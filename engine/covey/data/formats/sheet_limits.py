"""Refusing a workbook that is small on disk but vast in memory, before it is loaded."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import reduce

import numpy as np
import polars as pl

from covey.core.arrays import Ints
from covey.core.errors import CoveyError
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.workbook import column_letters

_CHUNK = 2_000_000
_BYTES_A_CELL = 48
_FILLED_CELL = r"""\sr=["'][A-Z]+[0-9]+["'][^>/]*>\s*<(?:\w+:)?[vif]"""
_SHARED_CELL = r"""\st=["']s["'][^>]*>\s*<(?:\w+:)?v>[0-9]+"""
_TABLE_TAG = r"<table:(?:table |table-row[ >]|(?:covered-)?table-cell[ />])[^<>]*"
_REPEATS = re.compile(r"""-repeated=["']([0-9]{1,18})""")


def check_area(rows: int, columns: int) -> None:
    """A sheet is loaded as a rectangle, so one stray cell can make it enormous."""
    if rows * columns > limits.MOST_SHEET_CELLS:
        raise CoveyError(
            tr(
                "It has cells as far as row {row:,} and column {column}, which makes more than "
                "{most:,} cells, the most that Covey opens. Delete any stray cell far from the "
                "table, or save the sheet as CSV.",
                row=rows,
                column=column_letters(min(columns, 10**9)),
                most=limits.MOST_SHEET_CELLS,
            )
        )
    require_memory(rows * columns * _BYTES_A_CELL, tr("Its sheet"), tr("Save the sheet as CSV."))


def check_archive(data: bytes, monitor: Monitor) -> bool:
    """Check a zipped workbook, and say whether it is Excel's."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        limits.check_unpacked(sum(part.file_size for part in parts), len(data))
        if any(part.flag_bits & 1 for part in parts):
            raise CoveyError(tr("It is protected by a password. Save a copy without one."))
        if "xl/workbook.bin" in archive.namelist():
            raise CoveyError(tr("It is a binary workbook (xlsb). Save it as xlsx or CSV."))
        lengths = _shared_lengths(archive, monitor)
        for index, part in enumerate(parts):
            monitor.progress(index, len(parts))
            if part.filename == "content.xml":
                _check_repeats(pieces_of(archive, part, monitor))
            elif part.filename.lower().endswith(".xml"):
                _check_part(pieces_of(archive, part, monitor), lengths)
        return "content.xml" not in archive.namelist()


def _check_part(pieces: Iterator[pl.Series], lengths: Ints) -> None:
    rows, letters, text_size = 0, "A", 0
    for piece in pieces:
        cells = piece.str.extract_all(_FILLED_CELL)[0].str.slice(4)
        if not len(cells):
            continue
        columns = cells.str.extract("^[A-Z]+", 0).unique().to_list()
        letters = max(letters, *columns, key=lambda each: (len(each), each))
        rows = max(rows, int(cells.str.extract("[0-9]{1,12}", 0).cast(pl.Int64).to_numpy().max()))
        width = reduce(lambda count, letter: count * 26 + ord(letter) - 64, letters, 0)
        check_area(rows, width)
        if lengths.max(initial=0) * limits.MOST_SHEET_CELLS > limits.MOST_BYTES * 10:
            # A long text is stored once, however many cells repeat it.
            used = piece.str.extract_all(_SHARED_CELL)[0].str.extract("[0-9]{1,9}$", 0)
            text_size += int(lengths.take(used.cast(pl.Int64).to_numpy(), mode="clip").sum())
            limits.check_size(text_size)


def _check_repeats(pieces: Iterator[pl.Series]) -> None:
    """In OpenDocument, one tag can stand for any number of rows or cells."""
    rows = columns = width = 0
    for piece in pieces:
        for tag in piece.str.extract_all(_TABLE_TAG)[0].to_list():
            count = int(found[1]) if (found := _REPEATS.search(tag)) else 1
            if tag.startswith("<table:table-row"):
                rows, columns = rows + count, 0
            elif tag.startswith("<table:table "):
                rows = columns = width = 0
            else:
                columns += count
                if "value-type" in tag:
                    width = max(width, columns)
                    if rows * width > limits.MOST_SHEET_CELLS:
                        check_area(rows, width)


def _shared_lengths(archive: zipfile.ZipFile, monitor: Monitor) -> Ints:
    """The size of each text in the workbook's table of shared texts."""
    ends, offset = [np.zeros(1, np.int64)], 0
    for part in archive.infolist():
        if part.filename.lower().endswith("sharedstrings.xml"):
            for piece in pieces_of(archive, part, monitor):
                sizes = (
                    piece.str.split("</si>")[0].str.len_bytes().to_numpy().cumsum(dtype=np.int64)
                )
                ends.append(offset + sizes[:-1])
                offset += int(sizes[-1])
    return np.diff(np.concatenate(ends)).astype(np.int64)


def pieces_of(
    archive: zipfile.ZipFile, part: zipfile.ZipInfo, monitor: Monitor
) -> Iterator[pl.Series]:
    """The part's XML, cut after closing tags so that no cell is parted from its value."""
    with archive.open(part) as stream:
        left = b""
        while chunk := stream.read(_CHUNK):
            monitor.check()
            chunk = left + chunk
            closing = chunk.rfind(b"</", 0, chunk.rfind(b">"))
            cut = chunk.find(b">", closing) + 1 if closing >= 0 else len(chunk)
            left = chunk[cut:]
            yield pl.Series([chunk[:cut].decode("latin-1")])
