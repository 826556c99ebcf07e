"""Keeping only some rows."""

import operator
import re
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self, cast

import numpy as np

from covey.core.arrays import Mask
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param
from covey.data.columns import parse_value
from covey.data.dataset import Dataset
from covey.data.step import ColumnParam, Step, as_items, items_in
from covey.data.table import Column

Comparison = Literal["=", "!=", "<", "<=", ">", ">=", "contains", "missing", "present"]

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CONDITION = re.compile(r"(.+?)\s*(<=|>=|!=|==|=|<|>|(?<=\s)contains(?=\s))\s*(.*)", re.DOTALL)
_PRESENCE = re.compile(r"(.+?)\s+(missing|present)()")


@dataclass(frozen=True)
class Filter(Step):
    """As a step it removes rows; in a preparation it leaves them in the table, unplaced."""

    name = "filter"
    title = tr("Keep rows")
    help = tr("Keep only the rows that meet a condition.")
    flag, shape = "--keep", "CONDITION"

    column: Annotated[str, ColumnParam(tr("Column"), tr("The column to test."))] = ""
    comparison: Annotated[Comparison, Param(tr("Test"), tr("How a cell is compared."))] = "="
    value: Annotated[str, Param(tr("Value"), tr("What a cell is compared with."))] = ""

    @classmethod
    def parsed(cls, text: str) -> Self:
        found = _CONDITION.fullmatch(text.strip()) or _PRESENCE.fullmatch(text.strip())
        if not found:
            raise CoveyError(
                tr(
                    "“{text}” is not a condition. Write a column, then =, !=, <, <=, >, >= or "
                    "contains and a value; or a column, then missing or present.",
                    text=text,
                )
            )
        return cls(found[1], cast(Comparison, found[2].replace("==", "=")), found[3])

    def spelled(self) -> str:
        return f"{self.column} {self.comparison} {self.value}".strip()

    def summary(self) -> str:
        return tr("Only rows with “{condition}” were kept.", condition=self.spelled())

    def apply(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        kept = self.met_by(dataset.table.column(self.column))
        if not kept.any():
            raise CoveyError(tr("No row has “{condition}”.", condition=self.spelled()))
        text = trn(
            "{count} row without “{condition}” was left out.",
            "{count} rows without “{condition}” were left out.",
            int((~kept).sum()),
            condition=self.spelled(),
        )
        return _keeping(dataset, kept, text, monitor)

    def met_by(self, column: Column) -> Mask:
        comparison = self.comparison
        if comparison in ("missing", "present"):
            return np.asarray(column.missing == (comparison == "missing"))
        if comparison in _ORDERINGS:
            if column.numbers is None:
                raise CoveyError(
                    tr(
                        "“{column}” holds neither numbers nor dates, so it cannot be filtered "
                        "with {comparison}. Use =, != or contains.",
                        column=column.name,
                        comparison=comparison,
                    )
                )
            value = parse_value(column, self.value)
            return np.asarray(_ORDERINGS[comparison](column.numbers, value))
        if column.type in ("number", "date") and comparison != "contains":
            same = np.asarray(column.numbers == parse_value(column, self.value))
        else:
            wanted = self.value.strip().lower()
            cells = column.series().fill_null("").str.strip_chars().str.to_lowercase()
            contains = comparison == "contains"
            found = cells.str.contains(wanted, literal=True) if contains else cells == wanted
            same = found.to_numpy()
        return ~same if comparison == "!=" else same


@dataclass(frozen=True)
class DropRows(Step):
    """Rows that were picked by hand. They mean nothing in another table."""

    name = "drop-rows"
    title = tr("Leave out rows")
    help = tr("Remove rows by their number, counted from 1.")
    flag, shape = "--drop-rows", "N,N"

    rows: tuple[int, ...] = ()
    among: int | None = field(default=None, compare=False)
    """How many rows the table had when they were picked."""

    @classmethod
    def parsed(cls, text: str) -> Self:
        for each in (numbers := items_in(text)):
            if not (each.isdecimal() and len(each) < 12):
                raise CoveyError(tr("There is no row {row}. Rows are counted from 1.", row=each))
        return cls(tuple(int(each) - 1 for each in numbers))

    def spelled(self) -> str:
        return as_items(row + 1 for row in self.rows)

    def summary(self) -> str:
        count = len(set(self.rows))
        return trn(
            "{count} row was left out by hand.", "{count} rows were left out by hand.", count
        )

    def fitted(self, dataset: Dataset) -> Self:
        if self.rows and self.among not in (None, len(dataset)):
            raise CoveyError(
                tr("The rows that you left out by hand have moved. Remove that step first.")
            )
        return self.checked(len(dataset))

    def checked(self, count: int) -> Self:
        for row in (each for each in self.rows if not 0 <= each < count):
            raise CoveyError(
                tr(
                    "There is no row {row}. Rows run from 1 to {last}.",
                    row=row + 1,
                    last=f"{count:,}",
                )
            )
        return replace(self, among=count)

    def for_new_rows(self, dataset: Dataset) -> Self:
        return type(self)()

    def for_next_file(self, dataset: Dataset) -> Self:
        return type(self)()

    def apply(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        kept = np.ones(len(dataset), np.bool_)
        kept[list(self.rows)] = False
        if not kept.any():
            raise CoveyError(tr("That would leave no rows."))
        return _keeping(dataset, kept, self.summary(), monitor)


def _keeping(dataset: Dataset, kept: Mask, text: str, monitor: Monitor) -> Dataset:
    if kept.all():
        return dataset
    rows, table, columns = np.flatnonzero(kept), dataset.table, list[Column]()
    for column in table.columns:
        monitor.progress(len(columns), len(table.columns))
        columns.append(column.take(rows))
    notices = (*table.notices, Notice(text, code="rows-removed"))
    table = replace(replace(table, columns=()).take(rows), columns=tuple(columns), notices=notices)
    return replace(dataset, table=table)
