"""What a part of a formula comes to, and how one kind of value is taken as another."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.data.cells import Cells, trimmed
from covey.data.columns import column_from_cells, retyped
from covey.data.table import Column

Kind = Literal["number", "date", "truth", "text"]

SECONDS_IN_A_DAY = 86_400
_LAST_DAY = 2_932_896  # 31 December 9999
_FIRST_DAY = -719_162


@dataclass(frozen=True, eq=False)
class Value:
    kind: Kind
    cells: pl.Series
    """One for each row, or one for all. Dates are days since 1970; missing cells are null."""
    source: Column | None = None
    """The column, if it is just that."""

    @staticmethod
    def of(column: Column) -> "Value":
        if column.type not in ("number", "date"):
            texts = pl.when(pl.Series(~column.missing)).then(trimmed(column.series()))
            if column.codes is not None:
                levels = pl.Series([*column.levels, None], dtype=pl.String)
                return Value("text", levels.gather(column.codes), column)
            return Value("text", pl.select(texts).to_series(), column)
        numbers = pl.Series(np.asarray(column.numbers), nan_to_null=True)
        numbers = numbers / 100 if column.unit == "%" else numbers  # as in Excel
        return Value("date" if column.type == "date" else "number", numbers, column)

    @staticmethod
    def constant(value: float | bool | str | None, kind: Kind) -> "Value":
        types = {"truth": pl.Boolean, "text": pl.String}
        return Value(kind, pl.Series([value], dtype=types.get(kind, pl.Float64)))

    @property
    def expression(self) -> pl.Expr:
        return (
            pl.lit(self.cells[0], self.cells.dtype) if len(self.cells) == 1 else pl.lit(self.cells)
        )

    def taken_as(self, kind: Kind) -> "Value":
        if kind == self.kind:
            return self
        if kind == "text":
            return Value(kind, self._texts())
        if kind == "truth":
            return Value(kind, self.taken_as("number").cells != 0)
        if self.kind != "text":
            return Value(kind, self.cells.cast(pl.Float64))
        texts = self.source or self.as_column("", len(self.cells), typed=False)
        if (column := quantities_in(texts, kind)) is None:
            said = {"text": texts.name or self.cells.filter(~texts.missing)[0][:50]}
            if kind == "date":
                raise CoveyError(tr("The formula needs a date where it has “{text}”.", **said))
            raise CoveyError(tr("The formula needs a number where it has “{text}”.", **said))
        return Value(kind, Value.of(column).cells)

    def as_column(self, name: str, rows: int, typed: bool = True) -> Column:
        cells = self.cells if len(self.cells) == rows else self.cells.new_from_index(0, rows)
        whole, missing = Value(self.kind, cells), cells.is_null().to_numpy()
        if self.kind == "text":
            blank = (cells.fill_null("") == "").to_numpy()
            return column_from_cells(name, cells) if typed else Column(name, "text", cells, blank)
        if self.kind == "truth":
            codes = cells.cast(pl.Int32).fill_null(-1).to_numpy()
            bare = Column(name, "category", whole._texts(), missing)
            return bare.as_answers("yes-no", codes, ("FALSE", "TRUE"), (0, 1))
        if self.kind == "date":
            texts = whole._texts()
            numbers = np.where(texts.is_null().to_numpy(), np.nan, cells.to_numpy())
            return Column(name, "date", texts, np.isnan(numbers), numbers)
        return Column.of_numbers(name, _as_shown(cells).to_numpy() + 0.0)

    def _texts(self) -> pl.Series:
        if self.source is not None:
            return trimmed(self.source.series())
        if self.kind == "truth":
            return self.cells.cast(pl.String).str.to_uppercase()
        if self.kind == "number":
            return Cells.of_numbers(_as_shown(self.cells).to_numpy()).series()
        moments = pl.select(moment(pl.lit(self.cells))).to_series()
        if (self.cells % 1 == 0).all():
            return moments.dt.date().cast(pl.String)
        return moments.dt.to_string("%Y-%m-%d %H:%M:%S")


def quantities_in(column: Column, kind: Literal["number", "date"]) -> Column | None:
    """None if it has cells, yet none of that kind. Two words are not taken for 0 and 1."""
    if column.type == "category" and not column.level_values:
        column = replace(column, type="text", codes=None, levels=())
    found = retyped(column, kind)
    return None if found.missing.all() and not column.missing.all() else found


def computed(kind: Kind, function: Callable[..., pl.Expr], *values: Value) -> Value:
    """Each part is worked out at once, so that no formula can make the work grow out of bounds."""
    cells = pl.select(function(*(each.expression for each in values))).to_series()
    if kind in ("number", "date"):
        cells = cells.cast(pl.Float64)
        cells = pl.select(pl.when(cells.is_finite()).then(cells)).to_series()
    return Value(kind, cells.rename(""))


def moment(days: pl.Expr) -> pl.Expr:
    seconds = (
        pl.when(days.is_between(_FIRST_DAY, _LAST_DAY)).then(days) * SECONDS_IN_A_DAY
    ).round()
    return (seconds * 1000).cast(pl.Int64).cast(pl.Datetime("ms"))


def _as_shown(numbers: pl.Series) -> pl.Series:
    """To Excel's 15 digits, so that 0.1 + 0.2 is 0.3."""
    exact = (numbers % 1 == 0) | (numbers.abs() < 1e-200)
    return numbers.zip_with(exact.fill_null(True), numbers.round_sig_figs(15))
