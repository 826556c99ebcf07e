"""The cells of a file as typed, with what each column holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints, Mask
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.data.cells import Cells
from covey.data.coding import Coding
from covey.data.names import tidy_name
from covey.data.options import DateOrder, DecimalMark

ColumnType = Literal["number", "category", "text", "date", "identifier"]
"""How a column's values are held."""
Answers = Literal["ordered", "yes-no", "several"]
ShownType = Literal["number", "ordered", "yes-no", "category", "text", "date", "identifier"]
"""The types that a user sees and chooses among."""
Clock = Literal["duration", "time-of-day"]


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
    """For a category or answers: each cell's index into `levels`, or -1 where missing."""
    levels: tuple[str, ...] = ()
    description: str = ""
    """A variable label, or the question's wording from a second header line."""
    unit: str = ""
    """The percent sign, currency or unit that the cells carry."""
    reason: str = ""
    """For an identifier, why it is one: "it counts the rows"."""
    level_values: tuple[float, ...] = ()
    """The number behind each level of answers, or of a category made of value labels."""
    decimal: DecimalMark = "point"
    date_order: DateOrder = "day-first"
    answers: Answers | None = None
    """Ordered and yes/no answers are number columns that also have `levels`, from low to high or
    no before yes. So they cluster exactly as digits do, and can be shown in their words.
    A column of several answers is a category, and is followed by a yes/no column for each."""
    non_answers: tuple[str, ...] = ()
    """Words such as "Don't know", whose cells count as missing."""
    part_of: str = ""
    """The column of several answers or codes that this one was made from. It is not in the file."""
    question: str = ""
    """The question that the file sets above this column and its neighbours."""
    annotations: tuple[tuple[str, str], ...] = ()
    """What further header lines say of the column: `(("tissue", "liver"),)`."""
    number_format: str = ""
    """The spreadsheet's format for its cells, in Excel's notation."""
    clock: Clock | None = None
    """For numbers written like 0:25:41. They are seconds."""
    hidden: bool = False
    """Whether the spreadsheet hides it."""
    declared_weight: bool = False
    """Whether the file says that it holds the rows' weights."""
    settled: bool = False
    """Whether the file or the user decided the decimal mark or date order, and not a guess."""
    ticked: bool = False
    """For yes/no answers: whether an empty cell is a no."""
    coding: Coding | None = None
    """What a statistics package's file says of it."""

    @property
    def shown_type(self) -> ShownType:
        return self.answers if self.answers in ("ordered", "yes-no") else self.type

    def __len__(self) -> int:
        return len(self.missing)

    def series(self) -> pl.Series:
        """Every cell as typed, as text; null where empty."""
        return self.cells.series() if isinstance(self.cells, Cells) else self.cells.cast(pl.String)

    def as_cells(self) -> Cells:
        return self.cells if isinstance(self.cells, Cells) else Cells.of_texts(self.cells)

    def texts(self, rows: Ints | Sequence[int]) -> list[str]:
        """Some cells as typed; "" where empty."""
        wanted = np.asarray(rows, np.int64)
        if isinstance(self.cells, Cells):
            return self.cells.texts(wanted)
        return self.cells.gather(wanted).cast(pl.String).fill_null("").to_list()

    def take(self, rows: Ints | slice) -> "Column":
        return replace(
            self,
            cells=self.cells.gather(rows) if isinstance(self.cells, Cells) else self.cells[rows],
            missing=self.missing[rows],
            numbers=None if self.numbers is None else self.numbers[rows],
            codes=None if self.codes is None else self.codes[rows],
        )

    def as_answers(
        self, answers: Answers, codes: Ints, levels: Sequence[str], values: Iterable[float]
    ) -> "Column":
        """The same cells as ordered or yes/no answers."""
        level_values = tuple(map(float, values))
        return replace(
            self,
            type="number",
            answers=answers,
            codes=codes,
            missing=codes < 0,
            numbers=np.array([*level_values, np.nan])[codes],
            levels=tuple(levels),
            level_values=level_values,
            reason="",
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
    hidden_rows: Mask | None = None
    """The rows that the spreadsheet hides, if it hides any."""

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
                tr(
                    "There is no column called “{name}”. The columns are {names}.",
                    name=name,
                    names=listed(self.names, 30),
                )
            )
        return found[0]

    def take(self, rows: Ints) -> "Table":
        hidden = None if self.hidden_rows is None else self.hidden_rows[rows]
        return Table(tuple(column.take(rows) for column in self.columns), self.notices, hidden)


def _folded(name: str) -> str:
    return tidy_name(name).casefold()
