"""Reading a table from a file or a paste."""

import gzip
from pathlib import Path

import polars as pl

from covey.data.columns import column_from_cells
from covey.data.options import ReadOptions
from covey.data.table import Table
from covey.dataset import Dataset
from covey.monitor import Monitor

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".gz")


def read_bytes(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    return data.decode(encoding or "utf-8-sig"), encoding or "utf-8"


def read_table(source: Path | bytes, options: ReadOptions, monitor: Monitor) -> Dataset:
    path = source if isinstance(source, Path) else None
    data = read_bytes(source) if isinstance(source, Path) else source
    separator = max(",;\t", key=lambda each: data[:1000].count(each.encode()))
    frame = pl.read_csv(data, infer_schema=False, separator=separator)
    table = Table(tuple(column_from_cells(each.name, each) for each in frame))
    reading = ReadOptions("table", None, "utf-8", separator, 1, 0, 0, "point")
    return Dataset(path.name if path else "Pasted data", "table", table, source=path, reading=reading)
