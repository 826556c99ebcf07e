"""The cells of a file as typed, with what each column holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints, Mask
from covey.core.errors import CoveyError
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.data.cells import Cells
from covey.data.names import tidy_name
from covey.data.options import DateOrder, DecimalMark

ColumnType = Literal["number", "category", "text", "date", "identifier"]


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Other modules reach its cells through `series` and `texts` only."""

    name: str
    type: ColumnType
    cells: pl.Series | Cells
    missing: Mask
    numbers: Floats | None = None
    """For a number or a date (days since 1970), and an identifier written as a number: float64,
    with NaN where missing."""
    codes: Ints | None = None
    """For a category: each cell's index into `levels`, or -1 where missing."""
    levels: tuple[str, ...] = ()
    description: str = ""
    """A statistics package's variable label."""
    unit: str = ""
    """The percent sign, currency or unit that the cells carry."""
    reason: str = ""
    """For an identifier, why it is one: "it counts the rows"."""
    level_values: tuple[float, ...] = ()
    """For a category made of value labels: the code behind each level."""
    decimal: DecimalMark = "point"
    date_order: DateOrder = "day-first"

    def __len__(self) -> int:
        return len(self.missing)

    def series(self) -> pl.Series:
        """Every cell as typed, as text; null where empty."""
        return self.cells.series() if isinstance(self.cells, Cells) else self.cells

    def texts(self, rows: Ints | Sequence[int]) -> list[str]:
        """Some cells as typed; "" where empty."""
        wanted = np.asarray(rows, np.int64)
        if isinstance(self.cells, Cells):
            return self.cells.texts(wanted)
        return self.cells.gather(wanted).fill_null("").to_list()

    def take(self, rows: Ints | slice) -> "Column":
        return replace(
            self,
            cells=self.cells.gather(rows) if isinstance(self.cells, Cells) else self.cells[rows],
            missing=self.missing[rows],
            numbers=None if self.numbers is None else self.numbers[rows],
            codes=None if self.codes is None else self.codes[rows],
        )

    @staticmethod
    def of_numbers(name: str, numbers: Floats) -> "Column":
        """A number column. Its text is made only when asked for."""
        cells = Cells.of_numbers(numbers)
        return Column(name, "number", cells, np.isnan(cells.numbers), cells.numbers)

    @staticmethod
    def of_texts(name: str, texts: Sequence[str], type: ColumnType = "text") -> "Column":
        """A text or identifier column."""
        cells = pl.Series(texts, dtype=pl.String)
        return Column(name, type, cells, (cells.fill_null("") == "").to_numpy())


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length with different names. Never altered."""

    columns: tuple[Column, ...]
    notices: tuple[Notice, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def column(self, name: str) -> Column:
        """The column of that name; failing that, the only one that differs in case or spacing."""
        found = [each for each in self.columns if each.name == name] or [
            each for each in self.columns if _folded(each.name) == _folded(name)
        ]
        if len(found) != 1:
            raise CoveyError(
                f"There is no column called “{name}”. The columns are {listed(self.names, 30)}."
            )
        return found[0]

    def take(self, rows: Ints) -> "Table":
        return replace(self, columns=tuple(column.take(rows) for column in self.columns))


def _folded(name: str) -> str:
    return tidy_name(name).casefold()
