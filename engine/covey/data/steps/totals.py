"""The figures that grouping works out for each id."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from covey.core.arrays import Floats
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.data.columns import retyped
from covey.data.formulas.values import quantities_in
from covey.data.steps import transactions
from covey.data.steps.keys import Keys, measure
from covey.data.table import Column, Table


@dataclass(frozen=True)
class Total:
    """One column of the grouped table."""

    name: str
    how: Literal["rows", "sum", "mean", "distinct", "share", "recency", "constant"]
    column: str = ""
    level: str = ""
    """For a share: the category whose share it is."""
    times: str = ""
    """A column that each row is multiplied by: a quantity for a sum, an amount for a share."""
    end: float | None = None
    """For recency: the day that it counts back from."""

    def of(self, table: Table, keys: Keys) -> Column:
        if self.how == "rows":
            return measure(self.name, keys.count())
        column = table.column(self.column)
        if self.how == "constant":
            return replace(keys.constant(column), name=self.name)
        if self.how == "distinct":
            return measure(self.name, keys.count(keys.paired(Keys.of(column)).firsts))
        if self.how == "recency":
            return measure(self.name, self._recency(days_in(column), keys))
        factor = numbers_in(table.column(self.times)) if self.times else None
        if self.how == "share":
            return replace(measure(self.name, self._share(column, factor, keys)), unit="%")
        values = numbers_in(column) if factor is None else numbers_in(column) * factor
        filled = keys.count(~np.isnan(values))
        sums = np.where(filled > 0, keys.sum(values), np.nan)
        return measure(self.name, sums / np.maximum(filled if self.how == "mean" else 1, 1), column)

    def _recency(self, days: Floats, keys: Keys) -> Floats:
        end = np.fmax.reduce(days) if self.end is None else self.end
        last = np.full(len(keys) + 1, np.nan)
        np.fmax.at(last, keys.codes, np.where(days > end, np.nan, days))
        return np.asarray(end - last[:-1])

    def _share(self, column: Column, amounts: Floats | None, keys: Keys) -> Floats:
        column = categories_in(column)
        exact = self.level in column.levels
        wanted = [
            each == self.level if exact else each.casefold() == self.level.casefold()
            for each in column.levels
        ]
        within = np.array([*wanted, False])[np.asarray(column.codes)]
        weights = np.ones(len(column)) if amounts is None else amounts
        whole = keys.sum(weights * ~column.missing)
        return 100 * keys.sum(weights * within) / np.where(whole > 0, whole, np.nan)


def amount_spent(numbers: list[Column]) -> Total:
    """An amount, or else price times quantity."""
    amounts, prices, quantities = (
        [each.name for each in transactions.named(numbers, words)]
        for words in (transactions.AMOUNTS, transactions.PRICES, transactions.QUANTITIES)
    )
    if prices and quantities and not amounts:
        name = tr("Sum of {column}", column=f"{quantities[0]} × {prices[0]}")
        return Total(name, "sum", prices[0], times=quantities[0])
    found = amounts or prices or [each.name for each in numbers]
    if not (amounts or prices) and len(found) != 1:
        raise CoveyError(tr("Choose the column that holds the amount spent, as the one to sum."))
    return Total(tr("Sum of {column}", column=found[0]), "sum", found[0])


def numbers_in(column: Column) -> Floats:
    if (found := quantities_in(column, "number")) is None:
        raise CoveyError(tr("“{column}” does not hold numbers.", column=column.name))
    return np.asarray(found.numbers)


def days_in(column: Column) -> Floats:
    """Whole days since 1970."""
    if (found := quantities_in(column, "date")) is None:
        raise CoveyError(tr("“{column}” does not hold dates.", column=column.name))
    return np.asarray(np.floor(np.asarray(found.numbers)))


def categories_in(column: Column) -> Column:
    return column if column.levels else retyped(column, "category")
