"""The lines of a text file or a sheet, before it is known which of them are the table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np
import polars as pl

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.cells import EMPTY, LONG, SHORTEST, Cells, holds_number

_BLOCK_CELLS = 100_000
_TOP_LINES, _WIDE = 8, 500


@dataclass(frozen=True, eq=False)
class Block:
    """Some lines, column after column. Held flat, a wide table costs no more than a long one."""

    cells: Cells
    height: int

    @property
    def width(self) -> int:
        return len(self.cells) // self.height


@dataclass(frozen=True, eq=False)
class CellGrid:
    columns: list[Cells]
    forms: Array
    """Columns × lines."""
    filled: Ints
    """How many cells of each line are not empty."""
    top: list[Block]
    """The first lines again, from which one is quicker to take than from each of many columns."""

    def __len__(self) -> int:
        return len(self.filled)

    def line(self, index: int) -> list[str]:
        place = index
        for block in self.top:
            if place < block.height:
                texts = block.cells.texts(np.arange(block.width) * block.height + place)
                return texts + [""] * (len(self.columns) - block.width)
            place -= block.height
        return [column.texts(np.array([index]))[0] for column in self.columns]


def grid_of(blocks: Iterable[Block], most_lines: int, monitor: Monitor) -> CellGrid:
    """Put blocks together. Memory that is set aside but never written costs nothing."""
    forms, numbers = np.zeros((0, 0), np.uint8), np.zeros((0, 0))
    kept: list[tuple[pl.Series, Ints]] = []
    filled = [np.zeros(0, np.int32)]
    height, top = 0, list[Block]()
    for block in blocks:
        width, stop = max(block.width, len(forms)), height + block.height
        limits.check_shape(stop, width)
        if width > len(forms) or stop > forms.shape[1]:
            room = most_lines if stop <= most_lines else 2 * stop
            shape = width, min(room, limits.MOST_CELLS // width)
            forms, numbers = _enlarged(forms, height, shape), _enlarged(numbers, height, shape)
        added = block.cells.forms.reshape(block.width, -1)
        forms[: block.width, height:stop] = added
        numeric = holds_number(added).any(axis=1)
        chosen = slice(block.width) if numeric.all() else np.flatnonzero(numeric)
        numbers[chosen, height:stop] = block.cells.numbers.reshape(added.shape)[chosen]
        kept.append((block.cells.kept, np.count_nonzero(added >= LONG, axis=1)))
        filled.append(np.count_nonzero(added != EMPTY, axis=0).astype(np.int32))
        top += [block] * (
            height < _TOP_LINES and (height == sum(each.height for each in top)) and width > _WIDE
        )
        height = stop
        monitor.progress(height, most_lines)
    forms, columns = forms[:, :height], []
    for own, values, texts in zip(
        forms,
        _blanked(numbers[:, :height], forms),
        _kept_by_column(kept, len(forms), height),
        strict=True,
    ):
        monitor.check()
        columns.append(Cells(own, values, texts))
    return CellGrid(columns, forms, np.concatenate(filled), top)


def blocks_of_rows(rows: Iterable[Sequence[Any]], width: int) -> Iterator[Block]:
    """Rows of floats, text, None and whatever `str` spells well, about `width` cells long."""
    unread = iter(rows)
    while some := list(islice(unread, max(_BLOCK_CELLS // max(width, 1), 1))):
        limits.check_shape(len(some), max(map(len, some)))
        values = list(chain.from_iterable(zip_longest(*some))) or [None] * len(some)
        yield Block(cells_of_values(values), len(some))


def cells_of_values(values: Sequence[Any]) -> Cells:
    texts = [None if each is None or type(each) is float else str(each) for each in values]
    cells = Cells.of_texts(pl.Series(texts, dtype=pl.String))
    stored = np.array([each if type(each) is float else np.nan for each in values], np.float64)
    present = ~np.isnan(stored)
    cells.forms[present], cells.numbers[present] = SHORTEST, stored[present]
    return cells


def _enlarged(array: Array, height: int, shape: tuple[int, int]) -> Array:
    larger = np.zeros(shape, array.dtype)
    larger[: len(array), :height] = array[:, :height]
    return larger


def _blanked(numbers: Floats, forms: Array) -> Iterator[Floats]:
    """Each column, with NaN where there is no number. Columns of words stay unwritten."""
    step, blank = (
        max(_BLOCK_CELLS // max(forms.shape[1], 1), 1),
        np.broadcast_to(np.nan, forms.shape[1]),
    )
    for first in range(0, len(forms), step):
        numeric, some = holds_number(forms[first : first + step]), numbers[first : first + step]
        used = np.asarray(numeric.any(axis=1))
        some[~numeric & used[:, None]] = np.nan
        yield from (line if has else blank for line, has in zip(some, used.tolist(), strict=True))


def _kept_by_column(
    kept: list[tuple[pl.Series, Ints]], width: int, height: int
) -> Iterator[pl.Series]:
    """Regroup each block's texts by column, several short columns at a time."""
    counts = np.zeros((len(kept), width), np.int64)
    for index, (_, count) in enumerate(kept):
        counts[index, : len(count)] = count
    starts = np.cumsum(counts, axis=1) - counts
    step = max(_BLOCK_CELLS // max(height, 1), 1)
    for first in range(0, width, step):
        some = counts[:, first : first + step]
        pieces = zip(kept, starts[:, first].tolist(), some.sum(axis=1).tolist(), strict=True)
        texts = pl.concat([part.slice(start, size) for (part, _), start, size in pieces])
        if step > 1:
            owners = np.repeat(np.tile(np.arange(some.shape[1]), len(kept)), some.ravel())
            texts = texts.gather(np.argsort(owners, kind="stable"))
        start = 0
        for size in some.sum(axis=0).tolist():
            yield texts.slice(start, size)
            start += size
