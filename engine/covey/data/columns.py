"""A column of a given type, and its values to and from text."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import polars as pl

from covey.core.arrays import Floats
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import number
from covey.data.answers.ordered import on_scale, scale_of, yes_no_scale
from covey.data.answers.ticks import as_ticks
from covey.data.categories import answer_in, levels_of
from covey.data.cells import OTHER, Cells
from covey.data.clock import clock_text, may_be_times, times
from covey.data.coding import Coding
from covey.data.content import Variable
from covey.data.dates import dates, dates_of_numbers, written
from covey.data.inference import typed
from covey.data.numerals import numerals
from covey.data.options import ReadOptions
from covey.data.table import Column, ShownType
from covey.data.units import LEADING_SIGNS


def column_from_cells(name: str, cells: pl.Series) -> Column:
    """A column typed as it would be if read from a file."""
    variable = Variable(name, Cells.of_texts(cells.cast(pl.String)))
    return typed([variable], ReadOptions(), Monitor()).columns[0]


def retyped(column: Column, type: ShownType) -> Column:
    """The same cells as another type. Those that cannot be of that type count as missing."""
    if type == column.shown_type:
        return column
    if type == "ordered" or type == "yes-no":
        return _as_answers(column, type)
    bare = replace(column, type=type, numbers=None, codes=None, levels=(), reason="", answers=None)
    bare = replace(bare, ticked=False, clock=None)
    if type == "category" and column.levels:
        return replace(bare, codes=column.codes, levels=column.levels)
    if type in ("number", "date"):
        numbers = _as_numbers(column) if type == "number" else _as_days(column)
        return replace(bare, numbers=numbers, missing=np.isnan(numbers))
    texts, missing = column.series(), column.missing
    if (
        column.numbers is not None and not column.answers
    ):  # words that were stray among numbers are values now
        missing = missing & (Cells.of_texts(texts).forms != OTHER)
    if type == "category":
        levels = levels_of(_one_spelling_each(column, texts), missing)
        return replace(bare, missing=missing, codes=levels.codes, levels=levels.names)
    kept = column.numbers if type == "identifier" and column.type == "number" else None
    return replace(bare, missing=missing, numbers=kept)


def in_order(column: Column, order: Sequence[str]) -> Column:
    """Ordered answers that count 1, 2, 3… along `order`. Other values count as missing."""
    column = retyped(column, "category")
    places = {level.casefold(): place for place, level in enumerate(order)}
    found = [places.get(level.casefold(), -1) for level in column.levels]
    codes = np.array([*found, -1], np.int32)[np.asarray(column.codes)]
    return column.as_answers("ordered", codes, order, range(1, len(order) + 1))


def stored_values(column: Column) -> pl.Series:
    """The cells as a statistics package held them: codes for labels, missing codes included.

    Dates are days since 1970, and times are seconds.
    """
    coding = column.coding or Coding()
    texts = column.series()
    if coding.worded:
        texts = texts.replace({word: str(code) for code, word in coding.words().items()})
    if coding.is_text:
        return texts
    if column.numbers is None or coding.worded or column.ticked:
        return texts.cast(pl.Float64, strict=False)
    values = pl.Series(column.numbers, nan_to_null=True)
    if column.type == "date" or column.clock:
        return values
    return texts.str.strip_chars("$%").cast(pl.Float64, strict=False).fill_null(values)


def parse_value(column: Column, text: str) -> float:
    """A number or date typed by the user, read as the column's cells are."""
    for level, level_value in zip(column.levels, column.level_values, strict=False):
        if level.casefold() == text.strip().casefold():
            return level_value
    typed_in = pl.Series([text], dtype=pl.String)
    if column.type == "date":
        found = dates(typed_in)
        value = found.under(found.order() or column.date_order)[0]
        if np.isnan(value):
            raise CoveyError(tr("“{text}” is not a date. Write it like 2024-12-31.", text=text))
    else:
        values = numerals(Cells.of_texts(typed_in), column.unit)
        value = values.under(values.mark() or column.decimal)[0]
        if column.clock and np.isnan(value):
            value = times(typed_in, column.name, column.number_format).seconds[0]
        if not np.isfinite(value):
            raise CoveyError(tr("“{text}” is not a number.", text=text))
    return float(value)


def format_value(column: Column, value: float) -> str:
    """A value, such as a mean, as it reads in a sentence: with its unit, or as a date."""
    if not np.isfinite(value):
        return tr("missing")
    if column.type == "date":
        spread = np.nanmax(days) - np.nanmin(days) if (days := _some_days(column)).size else np.inf
        return written(round(value * 1440) / 1440 if spread < 7 else np.floor(value))
    if column.clock:
        in_minutes = "s" not in column.number_format.lower()
        return clock_text(
            round(value / 60) * 60 if in_minutes else round(value), column.number_format
        )
    if column.unit.endswith(LEADING_SIGNS):
        return f"{'-' * bool(value < 0)}{column.unit}{number(abs(value))}"
    return f"{number(value)}{'' if column.unit in ('', '%', '‰', '°') else ' '}{column.unit}"


def nearest_level(column: Column, value: float) -> str:
    """The answer that a value, such as a mean, is closest to."""
    return column.levels[int(np.abs(np.array(column.level_values) - value).argmin())]


def _as_answers(column: Column, answers: Literal["ordered", "yes-no"]) -> Column:
    category = retyped(column, "category")
    codes, levels = np.asarray(category.codes), category.levels
    known = scale_of(levels) if answers == "ordered" else yes_no_scale(levels)
    if answers == "yes-no" and len(levels) == 1:
        return as_ticks(category, ~category.missing)
    if known:
        return on_scale(category, known, answers)
    if answers == "ordered":
        return in_order(category, levels)
    if len(levels) > 2:
        raise CoveyError(
            tr(
                "“{column}” has more than two values, so it cannot be yes or no.",
                column=column.name,
            )
        )
    if list(map(answer_in, levels)) == ["yes", "no"]:
        codes, levels = np.where(codes < 0, codes, 1 - codes), levels[::-1]
    return category.as_answers(answers, codes, levels, (0, 1)[: len(levels)])


def _some_days(column: Column) -> Floats:
    days = np.asarray(column.numbers)[:: len(column) // 1000 + 1]
    return days[~np.isnan(days)] if (days % 1 > 0).any() else days[:0]


def _as_numbers(column: Column) -> Floats:
    if column.numbers is not None:
        return column.numbers
    if column.level_values and column.codes is not None:
        return np.array([*column.level_values, np.nan])[column.codes]
    cells = Cells.of_texts(column.series())
    if may_be_times(cells, column.name):
        return np.where(column.missing, np.nan, times(column.series(), column.name).seconds)
    found = numerals(cells)
    numbers = found.under(found.mark() or column.decimal)
    if column.codes is not None and len(column.levels) == 2 and np.isnan(numbers).all():
        one = 0 if list(map(answer_in, column.levels)) == ["yes", "no"] else 1
        numbers = (column.codes == one).astype(np.float64)
    return np.where(column.missing | np.isinf(numbers), np.nan, numbers)


def _as_days(column: Column) -> Floats:
    if column.numbers is not None:
        return dates_of_numbers(column.numbers)
    found = dates(column.series())
    return np.where(column.missing, np.nan, found.under(found.order() or column.date_order))


def _one_spelling_each(column: Column, texts: pl.Series) -> pl.Series:
    """1 and 1.0 are one category of a number column; 042 and 0042 are two of an identifier."""
    if column.type != "number":
        return texts
    frame = pl.DataFrame({"text": texts, "value": pl.Series(column.numbers, nan_to_null=True)})
    first = pl.col("text").first().over("value")
    return frame.select(
        pl.when(pl.col("value").is_null()).then("text").otherwise(first)
    ).to_series()
