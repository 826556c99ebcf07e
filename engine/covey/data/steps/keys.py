"""The rows that share a value, and what can be said of each such set."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from covey.core.arrays import Array, Floats, Ints, Mask
from covey.data.cells import ABSENT, EMPTY, LONG, Cells, trimmed
from covey.data.table import Column

_ROWS_TO_TRY_FIRST = 20_000


@dataclass(frozen=True, eq=False)
class Keys:
    """A column's different values, in the order in which they first appear."""

    codes: Ints
    """For each row; -1 where it has no value."""
    firsts: Ints
    """The first row with each value."""

    def __len__(self) -> int:
        return len(self.firsts)

    @staticmethod
    def of(column: Column) -> "Keys":
        return Keys.of_values(_comparable(column), column.missing)

    @staticmethod
    def of_values(values: pl.Series | Array, missing: Mask) -> "Keys":
        present = np.flatnonzero(~missing).astype(np.int32)
        series = pl.Series(values)
        frame = pl.DataFrame({"key": series.filter(~missing), "row": present})
        first = frame.select(pl.col("row").min().over("key")).to_series().to_numpy()
        firsts = present[first == present]
        codes = np.full(len(missing), -1, np.int32)
        codes[firsts] = np.arange(len(firsts))
        codes[present] = codes[first]
        return Keys(codes, firsts)

    def paired(self, other: "Keys") -> "Keys":
        pairs = self.codes.astype(np.int64) * len(other) + other.codes
        return Keys.of_values(pairs, (self.codes < 0) | (other.codes < 0))

    def count(self, among: Mask | Ints | slice = slice(None)) -> Floats:
        return np.bincount(self.codes[among] + 1, minlength=len(self) + 1)[1:].astype(np.float64)

    def sum(self, values: Floats) -> Floats:
        """Of the values that are present."""
        known = np.where(np.isnan(values), 0, values)
        return np.asarray(np.bincount(self.codes + 1, known, len(self) + 1)[1:], np.float64)

    def representatives(self, column: Column) -> Ints:
        """For each key, its first row that has a value in `column`; -1 if none has."""
        rows = np.flatnonzero(~column.missing)[::-1]
        found = np.full(len(self) + 1, -1)
        found[self.codes[rows]] = rows
        return found[:-1]

    def disagreeing(self, column: Column) -> Mask:
        """The keys whose rows hold more than one value in `column`."""
        rows = np.flatnonzero(~column.missing & (self.codes >= 0))
        values, usual = _comparable(column), self.representatives(column)[self.codes[rows]]
        differs = np.asarray(values[rows] != values[usual], np.bool_)
        return self.count(rows[differs]) > 0

    def is_constant(self, column: Column) -> bool:
        start = slice(0, _ROWS_TO_TRY_FIRST)
        if replace(self, codes=self.codes[start]).disagreeing(column.take(start)).any():
            return False
        return not (column.missing.all() or self.disagreeing(column).any())

    def constant(self, column: Column) -> Column:
        """A column with each key's one value."""
        return gathered(column, self.representatives(column))

    def names(self, column: Column) -> Column:
        """The column that these keys are of, with one row for each."""
        some = column.take(self.firsts)
        texts = trimmed(some.series())
        if some.type == "category":
            texts = pl.Series(some.levels, dtype=pl.String).gather(np.asarray(some.codes))
        return Column(column.name, "identifier", texts, some.missing, description=some.description)


def gathered(column: Column, rows: Ints) -> Column:
    """These rows of the column, with an empty cell for each -1."""
    empty = rows < 0
    taken = column.take(np.maximum(rows, 0))
    if not empty.any():
        return taken
    cells = taken.cells
    if isinstance(cells, Cells):
        kept = cells.kept.filter(~empty[cells.forms >= LONG])
        forms = np.where(empty, EMPTY, cells.forms).astype(np.uint8)
        cells = Cells(forms, np.where(empty, np.nan, cells.numbers), kept)
    else:
        cells = pl.select(pl.when(pl.Series(~empty)).then(cells)).to_series()
    return replace(
        taken,
        cells=cells,
        missing=taken.missing | empty,
        numbers=None if taken.numbers is None else np.where(empty, np.nan, taken.numbers),
        codes=None if taken.codes is None else np.where(empty, np.int32(-1), taken.codes),
    )


def measure(name: str, values: Floats, like: Column | None = None) -> Column:
    """A number column without rounding dust, such as 59.699999999999996, in the unit of `like`."""
    tidy = np.where(values % 1 == 0, values, pl.Series(values).round_sig_figs(13).to_numpy())
    column = Column.of_numbers(name, tidy)
    return replace(column, unit=like.unit, clock=like.clock) if like else column


def _comparable(column: Column) -> pl.Series | Array:
    """Values that are equal just where the cells mean the same."""
    if column.codes is not None:
        return column.codes
    if column.type in ("number", "date") and column.numbers is not None:
        return column.numbers
    cells = column.cells
    if isinstance(cells, Cells) and ((cells.forms < LONG) | (cells.forms == ABSENT)).all():
        return cells.numbers
    return trimmed(column.series())
