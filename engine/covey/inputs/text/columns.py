"""Finding the column of texts in a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from covey.core.arrays import Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.data.columns import retyped
from covey.data.dataset import Dataset
from covey.data.table import Column, Table

_SAMPLE = 300
_MOST_CLOSED_ANSWERS = 30
_FEW_BESIDE = 4  # columns
_WORD = r"\p{Han}{1,2}|\p{L}{2,}"
_PHRASE, _SENTENCE, _PARAGRAPH = 1.5, 5, 20  # in words


def is_mainly_text(table: Table) -> bool:
    """Whether a column of prose outweighs the measurements and categories beside it."""
    numbers = sum(column.type == "number" for column in table.columns)
    categories = sum(column.type == "category" for column in table.columns)
    if numbers > 2 or numbers + categories > 8:
        return False
    words = max((_mean_words(column) for column in table.columns if _varied(column)), default=0)
    if not numbers and categories <= 1 and all(map(_is_open, table.columns)):
        return words >= _PHRASE  # there is nothing else to cluster on
    return words >= (
        _SENTENCE if numbers <= 1 and numbers + categories <= _FEW_BESIDE else _PARAGRAPH
    )


def texts_of(read: Dataset) -> Dataset:
    """`read`, with its wordiest column typed as text and no lesser one competing with it."""
    words = [_mean_words(column) for column in read.table.columns]
    if not any(words):
        raise CoveyError(tr("{file} has no column of words. Open it as a table.", file=read.name))
    wordiest = read.table.columns[words.index(max(words))]
    columns = tuple(
        retyped(column, "text") if column is wordiest and column.type != "text" else column
        for column in read.table.columns
    )
    notices = read.notices
    beside = [each.name for each in columns if each.type in ("number", "category")]
    if len(beside) > _FEW_BESIDE or sum(each.type == "number" for each in columns) > 1:
        text = tr(
            "Rows are grouped by the text in {column}. To group them by {others}, open the file "
            "as a table.",
            column=wordiest.name,
            others=listed(beside),
        )
        notices += (Notice(text, code="read-as"),)
    table = replace(read.table, columns=columns, notices=notices)
    return replace(read, kind="text", table=table, reading=replace(read.reading, kind="text"))


def texts_in(dataset: Dataset, names: Sequence[str], rows: Ints | slice = slice(None)) -> pl.Series:
    """Each row's cells in these columns, a line each."""
    cells = [dataset.table.column(name).take(rows).series().fill_null("") for name in names]
    return pl.select(pl.concat_str(cells, separator="\n")).to_series()


def _sample(column: Column) -> pl.Series:
    return column.take(np.arange(0, len(column), max(len(column) // _SAMPLE, 1))).series()


def _mean_words(column: Column) -> float:
    if column.numbers is not None or not len(column):
        return 0.0
    counts = _sample(column).str.head(2000).str.count_matches(_WORD).fill_null(0)
    return float(counts.to_numpy().mean())


def _is_open(column: Column) -> bool:
    return column.type != "category" or len(column.levels) > _MOST_CLOSED_ANSWERS


def _varied(column: Column) -> bool:
    """Not a long answer from a short list, such as a survey's."""
    return column.type != "category" or len(column.levels) > min(len(column) // 2, 12)
