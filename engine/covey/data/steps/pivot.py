"""From a long table, with a row for each reading, to a wide one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.memory import require_memory
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param
from covey.data import limits
from covey.data.dataset import Dataset
from covey.data.dates import written
from covey.data.names import distinct_names
from covey.data.step import ColumnParam, Step, as_items, items_in, with_table
from covey.data.steps import transactions
from covey.data.steps.keys import Keys, gathered, measure
from covey.data.steps.totals import categories_in, numbers_in
from covey.data.table import Column, Table

Combine = Literal["sum", "mean", "count", "first"]

_ROWS_TO_RECOGNISE_BY = 200_000
_HOURS = tuple(f"{hour:02}:00" for hour in range(24))
_CALENDAR = (
    tr("Day"), tr("Weekday"), tr("Monday"), tr("Tuesday"), tr("Wednesday"), tr("Thursday"),
    tr("Friday"), tr("Saturday"), tr("Sunday"),
)  # fmt: skip


@dataclass(frozen=True)
class Pivot(Step):
    name = "pivot"
    title = tr("Pivot to a wide table")
    help = tr("Make a row of each value of one column, and a column of each value of another.")
    flag, shape = "--pivot", "ROW,COLUMN,VALUE"
    options = {"--combine": "combine", "--by-hour": "by_hour"}  # noqa: RUF012
    reshapes = True

    row: Annotated[str, ColumnParam(tr("One row for each"), tr("The column of ids."))] = ""
    column: Annotated[
        str, ColumnParam(tr("One column for each"), tr("The column of times, items or questions."))
    ] = ""
    value: Annotated[str, ColumnParam(tr("Values"), tr("The column that fills the cells."))] = ""
    combine: Annotated[
        Combine | None,
        Param(
            tr("Combine by"),
            tr("What is made of several rows for one cell. A sum or count of none is 0."),
            captions={
                "sum": tr("Sum"), "mean": tr("Mean"), "count": tr("Count"), "first": tr("First"),
            },
        ),
    ] = None  # fmt: skip
    by_hour: Annotated[
        bool,
        Param(tr("Days by hours"), tr("Splits a timestamp: a row for each day, a column an hour.")),
    ] = False
    combined: Combine | None = field(default=None, compare=False)
    """What an automatic `combine` came to."""
    headings: tuple[str, ...] = field(default=(), compare=False)
    """The columns that were made. New rows get them too."""
    calendar: tuple[str, ...] = field(default=_CALENDAR, compare=False)
    """In the language of the first run, so that new rows get the same words in any other."""

    @classmethod
    def parsed(cls, text: str) -> Self:
        if len(names := items_in(text)) != 3:
            raise CoveyError(
                tr(
                    "A pivot takes three columns, for the rows, the columns and the values, like "
                    "“meter,time,kwh”; not “{text}”.",
                    text=text,
                )
            )
        return cls(names[0], names[1], names[2])

    def spelled(self) -> str:
        return as_items((self.row, self.column, self.value))

    def summary(self) -> str:
        if self.by_hour or self.row == self.column:
            return tr("{value} was laid out as days by hours.", value=self.value)
        return tr(
            "{value} was laid out with a row for each {row} and a column for each {column}.",
            value=self.value,
            row=self.row,
            column=self.column,
        )

    def fitted(self, dataset: Dataset) -> Self:
        table = dataset.table
        _, rows, places, headings = self._axes(table)
        value, across = table.column(self.value), table.column(self.column)
        if self.combine != "count" and value in (across, table.column(self.row)):
            raise CoveyError(tr("A pivot's values must come from a column of their own."))
        cells = (rows.codes.astype(np.int64) * len(headings) + places)[places >= 0]
        crowded = len(cells) > 1.2 * pl.Series(cells).n_unique()
        timed = across.type == "date" or across.clock is not None
        amount = bool(transactions.named([value], transactions.AMOUNTS + transactions.QUANTITIES))
        adds_up = (crowded and amount) if timed else amount or (crowded and not value.levels)
        usual: Combine = "sum" if adds_up else "mean"
        if value.type != "number" or (value.levels and not crowded):
            usual = "count" if crowded else "first"
        return replace(self, combined=self.combine or usual, headings=headings)

    def apply(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        table = dataset.table
        names, rows, places, found = self._axes(table)
        known = {name.casefold(): place for place, name in enumerate(self.headings)}
        if found != self.headings:
            places = np.array([*(known.get(name.casefold(), -1) for name in found), -1])[places]
        value, shape = table.column(self.value), (len(self.headings), len(rows))
        placed = (places >= 0) & (rows.codes >= 0)
        used = np.flatnonzero(placed & ~value.missing)
        if not len(used):
            raise CoveyError(tr("No row has a value for the pivot's columns."))
        if shape[0] > limits.MOST_COLUMNS or shape[0] * shape[1] > limits.MOST_CELLS:
            raise CoveyError(
                tr(
                    "That pivot would have {rows} rows and {columns} columns, which is too many. "
                    "Choose columns with fewer different values.",
                    rows=f"{shape[1]:,}",
                    columns=f"{shape[0]:,}",
                )
            )
        require_memory(40 * shape[0] * shape[1], self.title, tr("Pivot fewer rows."))
        cells = places[used].astype(np.int64) * shape[1] + rows.codes[used]
        counts = np.bincount(cells, minlength=shape[0] * shape[1])
        own = {self.row, self.column, self.value}
        kept = [c for c in table.columns if c.name not in own and c.name != names[0].name]
        names += [rows.constant(each) for each in kept if rows.is_constant(each)]
        titles = distinct_names([*self.headings, *(each.name for each in names)])
        columns = [replace(c, name=t) for c, t in zip(names, titles[shape[0] :], strict=True)]
        lines = self._lines(value, used, cells, counts, shape)
        for done, (title, line) in enumerate(zip(titles, lines, strict=False)):
            monitor.progress(done, shape[0])
            columns.append(replace(line, name=title))
        notices = self._notices(int((counts > 1).sum()), int((~placed).sum()))
        return with_table(dataset, columns, *notices)

    def _axes(self, table: Table) -> tuple[list[Column], Keys, Ints, tuple[str, ...]]:
        """The columns that name the new rows; each row's new row and new column; the headings."""
        down, across = table.column(self.row), table.column(self.column)
        if not (self.by_hour or down is across):
            rows = Keys.of(down)
            return [rows.names(down)], rows, *_in_order(across)
        if across.type != "date" or not (np.asarray(across.numbers) % 1 > 0).any():
            raise CoveyError(
                tr(
                    "Days by hours needs dates with a time of day, which “{column}” does not hold. "
                    "Choose one column for the rows and another for the columns.",
                    column=across.name,
                )
            )
        seconds = np.rint(np.nan_to_num(np.asarray(across.numbers)) * 86_400).astype(np.int64)
        days, hours = np.divmod(seconds // 3600, 24)
        rows = Keys.of_values(days, across.missing)
        rows = rows if down is across else Keys.of(down).paired(rows)
        dates = pl.Series(days[rows.firsts].astype(np.int32)).cast(pl.Date)
        texts, none = dates.cast(pl.String), np.zeros(len(rows), np.bool_)
        day = Column(self.calendar[0], "date", texts, none, days[rows.firsts].astype(np.float64))
        levels, codes = self.calendar[2:], (days[rows.firsts] + 3) % 7
        weekday = Column(
            self.calendar[1], "category", pl.Series(levels).gather(codes), none, None,
            codes.astype(np.int32), levels,
        )  # fmt: skip
        if down is across:
            names = [Column(day.name, "identifier", texts, none), weekday]
        else:
            whose = down.take(rows.firsts)
            both = Column(
                f"{down.name}, {day.name}", "identifier", whose.series() + " " + texts, none
            )
            names = [both, day, weekday]
        return names, rows, np.where(across.missing, -1, hours), _HOURS

    def _lines(
        self, value: Column, used: Ints, cells: Ints, counts: Ints, shape: tuple[int, int]
    ) -> Iterator[Column]:
        if self.combined == "first":
            firsts = np.full(len(counts), -1)
            firsts[cells[::-1]] = used[::-1]
            bare = replace(value, description="")
            return (gathered(bare, line) for line in firsts.reshape(shape))
        values: Floats = counts.astype(np.float64)
        if self.combined != "count":
            values = np.asarray(np.bincount(cells, numbers_in(value)[used], len(counts)), float)
        if self.combined == "mean":
            values /= np.where(counts > 0, counts, np.nan)
        whole = measure("", values, None if self.combined == "count" else value)
        starts = range(0, len(values), shape[1])
        return (whole.take(slice(start, start + shape[1])) for start in starts)

    def _notices(self, crowded: int, unplaced: int) -> Iterator[Notice]:
        yield Notice(self.summary(), code="pivoted")
        if crowded and self.combined != "count":
            how = {"sum": tr("sum"), "mean": tr("mean"), "first": tr("first value")}
            text = trn(
                "{count} cell had several rows, and holds their {result}.",
                "{count} cells had several rows, and hold their {result}.",
                crowded,
                result=how[self.combined or "mean"],
            )
            yield Notice(text, code="pivot-combined")
        if unplaced:
            text = trn(
                "{count} row has no place in the pivot.",
                "{count} rows have no place in the pivot.",
                unplaced,
            )
            yield Notice(text, code="rows-without-key")


def suggested_pivot(table: Table) -> Pivot | None:
    """For readings taken at regular times, at least hourly, over a week or more: days by hours."""
    values = [each for each in table.columns if each.type == "number" and not each.answers]
    values = [each for each in values if each.clock != "time-of-day"]
    for column in (each for each in table.columns if each.type == "date" and values):
        days = np.asarray(column.numbers)[:_ROWS_TO_RECOGNISE_BY]
        clocks = (each for each in table.columns if each.clock == "time-of-day")
        if clock := None if (days % 1 > 0).any() else next(clocks, None):
            days = days + np.asarray(clock.numbers)[: len(days)] / 86_400
        days = days[~np.isnan(days)]
        minutes = np.unique(np.rint(days * 1440))
        gaps = np.diff(minutes)
        if len(gaps) < 7 * 23 or not 0 < (usual := np.median(gaps)) <= 60:
            continue
        if np.mean(gaps == usual) > 0.9 and np.ptp(days) >= 6:
            names = (each for each in table.columns if each.type in ("category", "identifier"))
            whose = next(names, column) if len(days) > 1.5 * len(minutes) else column
            if clock:
                return Pivot(whose.name, clock.name, values[0].name)
            return Pivot(whose.name, column.name, values[0].name, by_hour=True)
    return None


def _in_order(column: Column) -> tuple[Ints, tuple[str, ...]]:
    """Each row's place among the column's values, which run by time, size or level."""
    if column.levels or column.numbers is None:
        column = categories_in(column)
        keys = Keys.of(column)
        ranks = np.asarray(column.codes)[keys.firsts]
        names = [column.levels[code] for code in ranks.tolist()]
    else:
        keys = Keys.of(column)
        ranks = column.numbers[keys.firsts]
        dated = column.type == "date" and len(keys) <= limits.MOST_COLUMNS
        names = list(map(written, ranks.tolist())) if dated else column.texts(keys.firsts)
        if column.clock == "time-of-day":
            names = [written(each / 86_400)[11:] or _HOURS[0] for each in ranks.tolist()]
        if dated and (ranks % 1 > 0).any():
            names = [name if " " in name else f"{name} 00:00" for name in names]
    order = np.argsort(ranks, kind="stable")
    return np.append(np.argsort(order), -1)[keys.codes], tuple(names[at].strip() for at in order)
