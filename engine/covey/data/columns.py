"""Deciding what a column holds."""

from dataclasses import replace

import numpy as np
import polars as pl

from covey.data.table import Column, ColumnType
from covey.errors import CoveyError
from covey.wording import number


def column_from_cells(name: str, cells: pl.Series) -> Column:
    cells = cells.cast(pl.String)
    missing = cells.fill_null("").is_in(["", "NA"]).to_numpy()
    column = retyped(Column(name, "text", cells, missing), "number")
    if column.missing.sum() == missing.sum():
        return column
    column = replace(column, missing=missing, numbers=None)
    return retyped(column, "category" if cells.n_unique() <= len(cells) / 2 else "text")


def retyped(column: Column, type: ColumnType) -> Column:
    cells = column.series()
    if type in ("number", "date"):
        numbers = cells.cast(pl.Float64, strict=False).to_numpy()
        return Column(column.name, type, cells, np.isnan(numbers), numbers)
    if type != "category":
        return Column(column.name, type, cells, column.missing)
    levels = sorted(cells.filter(~column.missing).unique())
    codes = cells.cast(pl.Enum(levels), strict=False).to_physical().cast(pl.Int32).fill_null(-1)
    return Column(column.name, type, cells, column.missing, None, codes.to_numpy(), tuple(levels))


def parse_value(column: Column, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise CoveyError(f"“{text}” is not a number.") from None


def format_value(column: Column, value: float) -> str:
    return number(value)
