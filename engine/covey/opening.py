"""Opening any file."""

from pathlib import Path

from covey.data.options import ReadOptions
from covey.data.reading import TABLE_SUFFIXES, read_table
from covey.dataset import Dataset
from covey.monitor import Monitor

OPEN_SUFFIXES = tuple(TABLE_SUFFIXES)


def open_dataset(source: Path | bytes, options: ReadOptions, monitor: Monitor) -> Dataset:
    return read_table(source, options, monitor)
