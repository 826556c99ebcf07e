"""Texts: a column of them, or a folder of files."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.files import InputFile
from covey.core.monitor import Monitor
from covey.data.columns import retyped
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.reading import decode, read_bytes
from covey.data.table import Column, Table

MOST_FILES = 200_000

_SAMPLE = 300
_WORD = r"\p{Han}{1,2}|\p{L}{2,}"
_SENTENCE, _PARAGRAPH = 5, 20  # in words


def read_folder(folder: Path, options: ReadOptions, monitor: Monitor) -> Dataset:
    """One row for each .txt file, here or below. Subfolders are taken for known groups."""
    paths = []
    for path in folder.rglob("*.[tT][xX][tT]"):
        monitor.check()
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts):
            paths.append(path)
        if len(paths) > MOST_FILES:
            raise CoveyError(
                f"{folder.name} has more than {MOST_FILES:,} text files. Open a smaller folder, "
                "or put the texts in one column of a table."
            )
    if not paths:
        raise CoveyError(f"The folder {folder.name} has no .txt files. Open a file in it instead.")
    paths.sort()
    texts: list[str] = []
    for path in paths:
        monitor.progress(len(texts), len(paths))
        texts.append(decode(read_bytes(path), options.encoding)[0] if path.stat().st_size else "")
    # A name that is not valid Unicode could be neither shown nor saved.
    names = [
        path.relative_to(folder).as_posix().encode(errors="replace").decode() for path in paths
    ]
    columns = [Column.of_texts("file", names, "identifier"), Column.of_texts("text", texts)]
    groups = [name.rpartition("/")[0] for name in names]
    if len(set(groups)) > 1:
        columns.insert(1, retyped(Column.of_texts("group", groups), "category"))
    reading = ReadOptions("text", encoding=options.encoding)
    source = InputFile.of(folder, paths)
    return Dataset(source.name, "text", Table(tuple(columns)), sources=(source,), reading=reading)


def is_mainly_text(table: Table) -> bool:
    """Whether a column of prose outweighs the measurements and categories beside it."""
    numbers = sum(column.type == "number" for column in table.columns)
    categories = sum(column.type == "category" for column in table.columns)
    if numbers > 3 or numbers + categories > 8:
        return False
    words = max((_mean_words(column) for column in table.columns if _varied(column)), default=0)
    return words >= (_SENTENCE if numbers <= 1 and numbers + categories <= 4 else _PARAGRAPH)


def texts_of(read: Dataset) -> Dataset:
    """`read`, with its wordiest column typed as text and no lesser one competing with it."""
    words = [_mean_words(column) for column in read.table.columns]
    if not any(words):
        raise CoveyError(f"{read.name} has no column of words. Open it as a table.")
    wordiest = read.table.columns[words.index(max(words))]
    columns = tuple(
        retyped(column, "text") if column is wordiest and column.type != "text" else column
        for column in read.table.columns
    )
    table = replace(read.table, columns=columns)
    return replace(read, kind="text", table=table, reading=replace(read.reading, kind="text"))


def _sample(column: Column) -> pl.Series:
    return column.take(np.arange(0, len(column), max(len(column) // _SAMPLE, 1))).series()


def _mean_words(column: Column) -> float:
    if column.numbers is not None or not len(column):
        return 0.0
    counts = _sample(column).str.head(2000).str.count_matches(_WORD).fill_null(0)
    return float(counts.to_numpy().mean())


def _varied(column: Column) -> bool:
    """Not a long answer from a short list, such as a survey's."""
    return column.type != "category" or len(column.levels) > min(len(column) // 2, 12)
