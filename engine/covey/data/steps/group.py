"""One row for each customer, say, from a row for each of their transactions."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Self

import numpy as np

from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor, active_monitor
from covey.core.notice import Notice
from covey.core.params import Param
from covey.data.columns import parse_value
from covey.data.dataset import Dataset
from covey.data.names import distinct_names
from covey.data.step import ColumnParam, Step, with_table
from covey.data.steps import transactions
from covey.data.steps.keys import Keys
from covey.data.steps.totals import Total, amount_spent, categories_in, days_in
from covey.data.steps.transactions import named
from covey.data.table import Column, ColumnType, Table

MOST_SHARES = 200
_ROWS_TO_RECOGNISE_BY = 200_000
_NUMBER: tuple[ColumnType, ...] = ("number",)


@dataclass(frozen=True)
class Group(Step):
    """A setting of None leaves the choice of columns to Covey."""

    name = "group"
    title = tr("Group rows")
    help = tr("Make one row for each value of a column, with counts, sums and recency.")
    flag, shape = "--group-by", "COLUMN"
    options = {  # noqa: RUF012
        "--rfm": "rfm", "--sum": "sums", "--mean": "means", "--distinct": "distinct",
        "--shares-by": "shares", "--shares-of": "shares_of", "--order-id": "order",
        "--recency": "date", "--as-of": "as_of", "--not-grouped": "without",
    }  # fmt: skip
    reshapes = True

    by: Annotated[str, ColumnParam(tr("One row for each"), tr("The column of ids."))] = ""
    sums: Annotated[
        tuple[str, ...] | None,
        ColumnParam(tr("Sum of"), tr("Columns to add up."), types=_NUMBER, many=True),
    ] = None
    means: Annotated[
        tuple[str, ...] | None,
        ColumnParam(tr("Mean of"), tr("Columns to average."), types=_NUMBER, many=True),
    ] = None
    distinct: Annotated[
        tuple[str, ...],
        ColumnParam(tr("Count different"), tr("Columns whose values are counted."), many=True),
    ] = ()
    shares: Annotated[
        str | None,
        ColumnParam(tr("Shares by"), tr("Gives each id's share in each category of this column.")),
    ] = None
    shares_of: Annotated[
        str | None,
        ColumnParam(
            tr("Shares of"), tr("The amount that is shared; else the rows."), types=_NUMBER
        ),
    ] = None
    order: Annotated[
        str | None, ColumnParam(tr("Order id"), tr("The column that gives the number of orders."))
    ] = None
    date: Annotated[
        str | None,
        ColumnParam(tr("Days since last"), tr("The date that gives recency."), types=("date",)),
    ] = None
    as_of: Annotated[
        str | None,
        Param(tr("As of"), tr("The day that recency counts from. Later rows are left out.")),
    ] = None
    rfm: Annotated[
        bool,
        Param(
            tr("Recency, frequency and value only"),
            tr("Just the days since the last order, the number of orders and the amount spent."),
        ),
    ] = False
    without: Annotated[
        tuple[str, ...],
        ColumnParam(tr("Leave out"), tr("Columns to take no totals of."), advanced=True, many=True),
    ] = ()
    totals: tuple[Total, ...] = field(default=(), compare=False)
    """The columns that were made, so that new rows get the same."""

    @classmethod
    def parsed(cls, text: str) -> Self:
        return cls(text)

    def spelled(self) -> str:
        return self.by

    def summary(self) -> str:
        if self.as_of:
            return tr("Rows were grouped by {key}, as of {date}.", key=self.by, date=self.as_of)
        return tr("Rows were grouped by {key}.", key=self.by)

    def fitted(self, dataset: Dataset) -> Self:
        key = dataset.table.column(self.by)
        keys = Keys.of(key)
        if len(keys) in (0, len(key)):
            raise CoveyError(
                tr("No value of “{key}” repeats, so there is nothing to group.", key=key.name)
            )
        totals = list(self._totals(dataset.table, key, keys))
        # Columns keep the names of the first run, which may have been in another language.
        earlier = {replace(each, name="", end=None): each.name for each in self.totals}
        names = [earlier.get(replace(each, name="", end=None), each.name) for each in totals]
        names = distinct_names([key.name, *names])[1:]
        totals = [replace(each, name=name) for each, name in zip(totals, names, strict=True)]
        return replace(self, by=key.name, totals=tuple(totals))

    def for_new_rows(self, dataset: Dataset) -> Self:
        """Recency counts from the later of the two files' ends."""
        names, totals = {"", *(name.casefold() for name in dataset.table.names)}, []
        for each in self.totals:
            if {each.column.casefold(), each.times.casefold()} <= names:
                if each.how == "recency":
                    ends = np.append(days_in(dataset.table.column(each.column)), each.end or np.nan)
                    each = replace(each, end=float(np.fmax.reduce(ends)))
                totals.append(each)
        return replace(self, as_of=None, totals=tuple(totals))

    def for_next_file(self, dataset: Dataset) -> Self:
        """An as-of date holds only until the data passes it."""
        dated = next((each for each in self.totals if each.how == "recency"), None)
        passed = dated and (days_in(dataset.table.column(dated.column)) > (dated.end or 0)).any()
        return replace(self, as_of=None) if passed else self

    def apply(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        table, totals, notices = dataset.table, self.totals, []
        key = table.column(self.by)
        if count := int(key.missing.sum()):
            text = trn(
                "{count} row with no {key} could not be grouped.",
                "{count} rows with no {key} could not be grouped.",
                count,
                key=key.name,
            )
            notices.append(Notice(text, code="rows-without-key"))
        if self.as_of and (dated := [each for each in totals if each.how == "recency"]):
            end = self._end(table.column(dated[0].column))
            totals = tuple(replace(each, end=end) for each in totals)
            late = days_in(table.column(dated[0].column)) > end
            key = replace(key, missing=key.missing | late)
            if count := int(late.sum()):
                text = trn(
                    "{count} row after {date} was left out.",
                    "{count} rows after {date} were left out.",
                    count,
                    date=self.as_of,
                )
                notices.append(Notice(text, code="rows-after-date"))
        keys = Keys.of(key)
        if not len(keys):
            raise CoveyError(notices[-1].text)
        columns = [replace(keys.names(key), reason=tr("it names the groups of rows"))]
        for each in totals:
            monitor.progress(len(columns), len(totals) + 1)
            columns.append(each.of(table, keys))
        text = trn(
            "{count} row was grouped by {key} into {groups}.",
            "{count} rows were grouped by {key} into {groups}.",
            int((keys.codes >= 0).sum()),
            key=key.name,
            groups=f"{len(keys):,}",
        )
        return with_table(dataset, columns, Notice(text, code="grouped"), *notices)

    def _end(self, dates: Column) -> float:
        if self.as_of:
            return float(np.floor(parse_value(replace(dates, type="date"), self.as_of)))
        return float(np.fmax.reduce(days_in(dates)))

    def _totals(self, table: Table, key: Column, keys: Keys) -> Iterator[Total]:
        others, constant = [each for each in table.columns if each is not key], []
        for each in others:
            active_monitor().check()
            constant += [each] if keys.is_constant(each) else []
        free = [each for each in others if each.name not in self.without]
        order = transactions.order_column(others, keys) if self.order is None else None
        order = table.column(self.order) if self.order else order
        numbers = [each for each in free if each.type == "number" and each is not order]
        varying = [each for each in numbers if each not in constant]
        # An id's age is not added up, but the one price that each always pays is.
        if not named(varying, transactions.AMOUNTS):
            paid = named(numbers, transactions.AMOUNTS)
            varying = [each for each in numbers if each in varying or each in paid]
        dates = [each for each in free if each.type == "date"]
        dates = sorted(dates, key=lambda each: each in constant)[: 1 if self.rfm else None]
        dates = dates if self.date is None else [table.column(self.date)] if self.date else []
        if not dates and (self.as_of or self.rfm):
            raise CoveyError(tr("Recency needs a column of dates, and this table has none."))

        if not (self.rfm and order):
            yield Total(tr("Number of rows"), "rows")
        if order:
            yield Total(tr("Number of orders"), "distinct", order.name)
        for each in dates:
            own = tr("Days since last {column}", column=each.name)
            name = tr("Days since last order") if self.rfm else own
            yield Total(name, "recency", each.name, end=self._end(each))
        if self.rfm and self.sums is None:
            yield amount_spent(varying)
        usual = [] if self.rfm or self.sums or self.means else varying
        sums, means = (
            usual if names is None else [table.column(name) for name in names]
            for names in (self.sums, self.means)
        )
        for each in others:
            if each in sums and (self.sums or not each.answers):
                yield Total(tr("Sum of {column}", column=each.name), "sum", each.name)
            if each in means:
                yield Total(tr("Mean of {column}", column=each.name), "mean", each.name)
        for each in map(table.column, self.distinct):
            yield Total(tr("Number of different {column}", column=each.name), "distinct", each.name)
        if self.shares:
            yield from self._shares(categories_in(table.column(self.shares)))
        measured = {*sums, *means, order}
        yield from (Total(c.name, "constant", c.name) for c in constant if c not in measured)

    def _shares(self, column: Column) -> Iterator[Total]:
        if len(column.levels) > MOST_SHARES:
            raise CoveyError(
                tr(
                    "“{column}” has more than {most} values, too many to give the share of each.",
                    column=column.name,
                    most=MOST_SHARES,
                )
            )
        for level in column.levels:
            name = tr("Share of {category}", category=level)
            yield Total(name, "share", column.name, level, self.shares_of or "")


def suggested_grouping(table: Table) -> Group | None:
    """For a table of transactions: one row for each customer, with recency, frequency and value."""
    numbers = [each for each in table.columns if each.type == "number"]
    priced = named(numbers, (*transactions.AMOUNTS, *transactions.PRICES))
    if not priced or all(each.type != "date" for each in table.columns):
        return None
    ids = [each for each in table.columns if each.type != "date" and not each.answers]
    customers = named(ids, transactions.CUSTOMERS)
    for column in sorted(customers, key=lambda each: each.type != "identifier"):
        some = column.take(slice(0, _ROWS_TO_RECOGNISE_BY))
        counts = Keys.of(some).count()
        whole = some.numbers is None or not (some.numbers % 1 > 0).any()
        is_id = column.type == "identifier" or transactions.names_only(
            column, transactions.CUSTOMERS
        )
        if whole and is_id and len(counts) >= 5 and counts.mean() >= 1.1:
            return Group(column.name, rfm=True)
    return None
