"""Deciding what each column holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import cast

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Mask
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.data import identifiers
from covey.data.categories import levels_of
from covey.data.cells import ABSENT, EMPTY, OTHER, Cells, evenly_spread, trimmed
from covey.data.content import Variable
from covey.data.conventions import Conventions, conventions_of
from covey.data.dates import dates, dates_of_numbers, may_be_dates
from covey.data.names import distinct_names, tidy_name, words_in
from covey.data.numerals import Numerals, may_be_numbers, numerals
from covey.data.options import ReadOptions
from covey.data.overlap import overlapped
from covey.data.remarks import Remarks
from covey.data.table import Column

_SAMPLE = 200
_LONG_COLUMN = 100_000
_FEW_VALUES = 12
_MANY_VALUES = 50
_DATE_WORDS = {"date", "datum", "fecha", "dob", "birthday", "joined", "created", "updated", "日期"}
_ERRORS = r"^(#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!|WERT!|BEZUG!)|#{4,})$"
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\W\d_]+")


@dataclass(frozen=True)
class Typed:
    columns: tuple[Column, ...]
    notices: tuple[Notice, ...]
    conventions: Conventions


def typed(variables: Sequence[Variable], options: ReadOptions, monitor: Monitor) -> Typed:
    """Type every column. What one column cannot settle, the others or `options` do."""
    typist = _Typist(variables, options)
    given = [tidy_name(variable.name) for variable in variables]
    names, unnamed_first = distinct_names(given), not given[0] and any(given)
    jobs = (
        partial(typist.column, replace(variable, name=name), index == 0 and unnamed_first)
        for index, (variable, name) in enumerate(zip(variables, names, strict=True))
    )
    columns: list[Column] = []
    for column in overlapped(jobs, 2 if len(variables[0].cells) >= _LONG_COLUMN else 1):
        monitor.progress(len(columns), len(variables))
        columns.append(column)
    return Typed(tuple(columns), typist.remarks.notices(names), typist.conventions)


class _Typist:
    def __init__(self, variables: Sequence[Variable], options: ReadOptions) -> None:
        self._options, self._alone = options, len(variables) == 1
        self._also_missing = [each.strip() for each in (options.missing or "").split(";")]
        self.remarks = Remarks()
        self.conventions = conventions_of([each.cells for each in variables], options)

    def column(self, variable: Variable, unnamed: bool) -> Column:
        cells = variable.cells
        missing = (cells.forms == EMPTY) | (cells.forms == ABSENT)
        if variable.missing is not None:
            missing |= variable.missing
        if any(self._also_missing):
            missing |= self._declared_missing(cells)
        column = Column(
            variable.name,
            "text",
            cells,
            missing,
            description=variable.description,
            decimal=self.conventions.decimal,
            date_order=self.conventions.dates,
        )
        if missing.all():
            return column
        if variable.type == "category":
            return _in_order_of_codes(self._category(column, cells.series()), variable.labels)
        if may_be_dates(cells) and (dated := self._date(column, cells)):
            return dated
        if may_be_numbers(cells) and (numeric := self._number(column, cells, unnamed)):
            return numeric
        return self._words(column, cells)

    def _declared_missing(self, cells: Cells) -> Mask:
        words = pl.Series(self._also_missing)
        found = np.isin(cells.numbers, Cells.of_texts(words).numbers)
        rows, texts = cells.with_form(OTHER)
        found[rows] = trimmed(texts).str.to_lowercase().is_in(words.str.to_lowercase().to_list())
        return found

    def _number(self, column: Column, cells: Cells, unnamed: bool) -> Column | None:
        found = numerals(cells)
        mark = found.mark() or self.conventions.decimal
        numbers, missing = found.under(mark), column.missing.copy()
        if found.blank is not None:
            missing[found.blank] = True
        usable = np.isfinite(numbers)
        stray = ~usable & ~missing
        if (missing & usable).any() or np.isinf(numbers).any():
            numbers = np.where(missing | stray, np.nan, numbers)
        if stray.any() and not _are_strays(column, stray, numbers, found):
            return None
        reason = ""
        if not found.unit:
            reason = identifiers.why_identifier(column.name, cells, numbers, unnamed, self._alone)
        if reason:
            kept = None if stray.any() else numbers
            return replace(column, type="identifier", missing=missing, numbers=kept, reason=reason)
        column = replace(
            column,
            type="number",
            missing=missing | stray,
            numbers=numbers,
            unit=found.unit,
            decimal=mark,
        )
        self.remarks.strays(column, stray)
        if not (found.point is found.comma or found.mark() or self._options.decimal):
            self._doubt_mark(column, found)
        return self._date_if_serial(column, numbers)

    def _doubt_mark(self, column: Column, found: Numerals) -> None:
        rows = np.flatnonzero(found.differing() & ~column.missing)
        # Among comma-separated cells, 1,2 may be a list and so proves nothing about 1.250.
        provable = column.decimal == "point" or self._options.separator != ","
        if not len(rows) or (provable and self.conventions.shown_marks == {column.decimal}):
            return
        plain_point = column.decimal == "point" and "." in column.texts(rows[:1])[0]
        if not plain_point or self._options.separator == ";":
            self.remarks.open_mark(column, found, int(rows[0]))

    def _date_if_serial(self, column: Column, numbers: Floats) -> Column:
        low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
        serial, compact = low > 10_000 and high < 60_000, low > 1.9e7 and high < 2.1e7
        if column.unit or not (serial or compact):
            return column
        days = dates_of_numbers(numbers)
        if not np.array_equal(np.isnan(days), column.missing):
            return column
        many_whole = len(days) >= 10 and not (numbers % 1 > 0).any()
        if not _DATE_WORDS.isdisjoint(words_in(column.name)) or (compact and many_whole):
            self.remarks.serial_dates(column, low)
            return replace(column, type="date", numbers=days)
        if many_whole and low > 40_000 and high < 48_000:
            self.remarks.possible_serial_dates(column, low)
        return column

    def _date(self, column: Column, cells: Cells) -> Column | None:
        found = dates(cells.series())
        order = found.order() or self.conventions.dates
        days = np.where(column.missing, np.nan, found.under(order))
        stray = np.isnan(days) & ~column.missing
        if np.count_nonzero(stray) > max(0.2 * np.count_nonzero(~column.missing), len(days) > 3):
            return None
        column = replace(
            column, type="date", missing=np.isnan(days), numbers=days, date_order=order
        )
        self.remarks.strays(column, stray)
        if not (found.order() or self._options.dates or self.conventions.shown_orders == {order}):
            self.remarks.open_order(column, found)
        return column

    def _words(self, column: Column, cells: Cells) -> Column:
        texts = cells.series()
        errors = texts.str.contains(_ERRORS).fill_null(False).to_numpy()
        column = replace(column, cells=texts, missing=column.missing | errors)
        present = texts.filter(~column.missing)
        if not len(present):
            return column
        sample = present.gather(evenly_spread(len(present), _SAMPLE)).to_list()
        wordy = fmean(len(_WORD.findall(text[:200])) for text in sample) >= 3.5
        exact = len(present) < _LONG_COLUMN
        distinct = present.n_unique() if exact else cast(int, present.approx_n_unique())
        many = distinct > _MANY_VALUES
        if wordy and (many or distinct > len(present) / 2):
            return column
        if identifiers.names_an_id(column.name) or (
            many and identifiers.names_a_numbering(column.name)
        ):
            return replace(column, type="identifier", reason=identifiers.BY_NAME)
        if distinct <= max(len(present) / 2, _FEW_VALUES):
            category = self._category(self._with_lookalikes_kept(column, cells, set(sample)), texts)
            if len(category.levels) < max(int(np.count_nonzero(~category.missing)), 2):
                return category
        return replace(column, type="identifier", reason=tr("nearly every row has its own value"))

    def _with_lookalikes_kept(self, column: Column, cells: Cells, values: set[str]) -> Column:
        word = _value_that_looks_missing(column.name, values)
        rows, texts = cells.with_form(ABSENT)
        rows = rows[(texts == word).to_numpy()]
        if not len(rows) or word in self._also_missing:
            return column
        missing = column.missing.copy()
        missing[rows] = False
        self.remarks.kept_as_value(column, word, len(rows))
        return replace(column, missing=missing)

    def _category(self, column: Column, texts: pl.Series) -> Column:
        levels = levels_of(texts, column.missing)
        self.remarks.merged(column, levels.merged)
        return replace(column, type="category", codes=levels.codes, levels=levels.names)


def _value_that_looks_missing(name: str, values: set[str]) -> str:
    """Beside +, a dash is a minus; among codes of places, NA is North America or Namibia."""
    if "+" in values:
        return "-"
    are_codes = all(re.fullmatch("[A-Z]{2,5}", value) for value in values)
    regions = not values.isdisjoint({"EU", "EMEA", "APAC", "LATAM"})
    countries = "country" in words_in(name) and max(map(len, values)) == 2
    return "NA" if are_codes and (regions or countries) else ""


def _in_order_of_codes(column: Column, labels: Mapping[str, float]) -> Column:
    """Value labels run as their codes do: disagree, neutral, agree."""
    codes = {tidy_name(label): code for label, code in labels.items()}
    if column.codes is None or not codes.keys() >= set(column.levels):
        return column
    order = np.argsort([codes[level] for level in column.levels])
    levels = tuple(column.levels[index] for index in order)
    renumbered = np.append(np.argsort(order), -1).astype(np.int32)[column.codes]
    values = tuple(codes[level] for level in levels)
    return replace(column, codes=renumbered, levels=levels, level_values=values)


def _are_strays(column: Column, stray: Mask, numbers: Floats, found: Numerals) -> bool:
    """Whether cells that are no numbers are slips in a number column, and not values like them."""
    wordy = stray & np.isnan(found.point) & np.isnan(found.comma)
    count, present = int(np.count_nonzero(wordy)), numbers[~np.isnan(numbers)]
    if not count:
        return len(present) > 0
    rows = np.flatnonzero(wordy)
    texts = column.texts(rows[evenly_spread(count, _SAMPLE)])
    if all(re.fullmatch(rf"[-+]?(inf|infinity|∞)|{_ERRORS}", text.strip(), re.I) for text in texts):
        return len(present) > 0
    if count >= len(present):
        return False
    if count == 1 or count <= 0.05 * len(present):
        return True
    measured = len(np.unique(present)) > _FEW_VALUES or bool((present % 1 > 0).any())
    words = len(set(texts))
    if measured:
        return count <= 0.25 * len(present) or words <= 3
    return words == len(texts) and count <= 0.35 * len(present)  # 1, 2, 3 and 4+ are categories
