"""Deciding what each column holds."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
import polars as pl

from covey.arrays import Floats, Mask
from covey.data import identifiers
from covey.data.categories import levels_of
from covey.data.cells import ABSENT, EMPTY, OTHER, Cells, evenly_spread, trimmed
from covey.data.content import Variable
from covey.data.conventions import Conventions, conventions_of
from covey.data.dates import dates, dates_of_numbers, may_be_dates
from covey.data.names import distinct_names, tidy_name, words_in
from covey.data.numerals import Numerals, may_be_numbers, numerals
from covey.data.options import DecimalMark, ReadOptions
from covey.data.table import Column
from covey.monitor import Monitor
from covey.notice import Notice
from covey.wording import counted, listed, number

_SAMPLE = 200
_NOTICES_OF_A_KIND = 4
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
    columns = []
    for index, (variable, name) in enumerate(zip(variables, distinct_names(given), strict=True)):
        monitor.progress(index, len(variables))
        unnamed = index == 0 and not given[0] and any(given)
        columns.append(typist.column(replace(variable, name=name), unnamed))
    return Typed(tuple(columns), typist.notices(), typist.conventions)


class _Typist:
    def __init__(self, variables: Sequence[Variable], options: ReadOptions) -> None:
        self._options, self._alone = options, len(variables) == 1
        self._also_missing = [each.strip() for each in (options.missing or "").split(";")]
        self._remarks: defaultdict[str, list[Notice]] = defaultdict(list)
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

    def notices(self) -> tuple[Notice, ...]:
        notices = []
        for alike in self._remarks.values():
            notices += alike[:_NOTICES_OF_A_KIND]
            if more := [each.column or "" for each in alike[_NOTICES_OF_A_KIND:]]:
                text = f"{notices[-1].text} The like goes for {listed(more)}."
                notices[-1] = replace(notices[-1], text=text)
        return tuple(notices)

    def _remark(self, kind: str, column: Column, text: str) -> None:
        self._remarks[kind].append(Notice(text, column=column.name))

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
        self._remark_on_strays(column, stray, "number")
        if not found.mark():
            self._remark_on_mark(column, found)
        return self._date_if_serial(column, numbers)

    def _remark_on_mark(self, column: Column, found: Numerals) -> None:
        if self._options.decimal or found.point is found.comma:
            return
        rows = np.flatnonzero(found.differing() & ~column.missing)
        # Among comma-separated cells, 1,2 may be a list and so proves nothing about 1.250.
        proven = column.decimal == "point" or self._options.separator != ","
        if not len(rows) or (proven and self.conventions.shown_marks == {column.decimal}):
            return
        text, value = column.texts(rows[:1])[0].strip(), found.under(column.decimal)[rows[0]]
        if "." in text and column.decimal == "point" and self._options.separator != ";":
            return
        other: DecimalMark = "comma" if column.decimal == "point" else "point"
        self._remark(
            "mark",
            column,
            f"In {column.name}, “{text}” was read as {value:g} but could be "
            f"{found.under(other)[rows[0]]:g}. If so, set the decimal mark to {other}.",
        )

    def _remark_on_strays(self, column: Column, stray: Mask, noun: str) -> None:
        if len(rows := np.flatnonzero(stray)):
            text = column.texts(rows[:1])[0].strip()[:40]
            some = f"{len(rows):,} cells are not {noun}s and count" if len(rows) > 1 else ""
            self._remark(
                "stray",
                column,
                f"In {column.name}, {some or f'1 cell is not a {noun} and counts'} as missing: "
                f"“{text}” in row {rows[0] + 1:,}{', and others' if some else ''}.",
            )

    def _date_if_serial(self, column: Column, numbers: Floats) -> Column:
        low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
        serial, compact = low > 10_000 and high < 60_000, low > 1.9e7 and high < 2.1e7
        if column.unit or not (serial or compact):
            return column
        days = dates_of_numbers(numbers)
        if not np.array_equal(np.isnan(days), column.missing):
            return column
        whole = not (numbers % 1 > 0).any()
        if not _DATE_WORDS.isdisjoint(words_in(column.name)) or (
            compact and whole and len(days) > 20
        ):
            text = f"{column.name} holds dates written as numbers, such as {low:.0f}, and was read as dates."
            self._remark("serial", column, text)
            return replace(column, type="date", numbers=days)
        if whole and low > 40_000 and high < 48_000 and len(days) >= 10:
            self._remark(
                "maybe serial",
                column,
                f"{column.name} was read as numbers, but {number(low)} could be a spreadsheet's "
                "serial number for a date. If so, change the column's type to date.",
            )
        return column

    def _date(self, column: Column, cells: Cells) -> Column | None:
        found = dates(cells.series())
        order = found.order() or self.conventions.dates
        days = np.where(column.missing, np.nan, found.under(order))
        stray = np.isnan(days) & ~column.missing
        if np.count_nonzero(stray) > max(0.1 * np.count_nonzero(~column.missing), len(days) > 3):
            return None
        column = replace(
            column, type="date", missing=np.isnan(days), numbers=days, date_order=order
        )
        self._remark_on_strays(column, stray, "date")
        differing = np.flatnonzero(np.abs(found.day_first - found.month_first) > 0)
        settled = found.order() or self._options.dates or self.conventions.shown_orders == {order}
        if len(differing) and not settled:
            other = "month" if order == "day-first" else "day"
            self._remark(
                "order",
                column,
                f"In {column.name}, dates such as {column.texts(differing[:1])[0]} could have the "
                f"day or the month first. They were read {order.replace('-', ' ')}; if that is "
                f"wrong, set the dates to {other} first.",
            )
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
        distinct = present.n_unique()
        if wordy and distinct > min(_MANY_VALUES, len(present) / 2):
            return column
        numbered = identifiers.names_a_numbering(column.name) and distinct > _MANY_VALUES
        if identifiers.names_an_id(column.name) or numbered:
            return replace(column, type="identifier", reason=identifiers.BY_NAME)
        if distinct <= max(len(present) / 2, _FEW_VALUES):
            named = self._with_na_as_a_code(column, cells, sample)
            category = self._category(named, texts)
            if len(category.levels) < max(int(np.count_nonzero(~named.missing)), 2):
                return category
        return replace(column, type="identifier", reason="nearly every row has its own value")

    def _with_na_as_a_code(self, column: Column, cells: Cells, sample: list[str]) -> Column:
        """Among codes of regions or countries, NA is North America or Namibia."""
        codes = set(sample)
        regions = not codes.isdisjoint({"EU", "EMEA", "APAC", "LATAM"})
        if not (regions and all(re.fullmatch("[A-Z]{2,5}", code) for code in codes)) and not (
            {"country", "iso"} & set(words_in(column.name))
            and all(re.fullmatch("[A-Z]{2}", code) for code in codes)
        ):
            return column
        rows, texts = cells.with_form(ABSENT)
        rows = rows[(texts == "NA").to_numpy()]
        if not len(rows) or "NA" in self._also_missing:
            return column
        missing = column.missing.copy()
        missing[rows] = False
        self._remark(
            "NA",
            column,
            f"In {column.name}, “NA” was read as a code like the others, in "
            f"{counted(len(rows), 'row')}. If it means missing, declare it so.",
        )
        return replace(column, missing=missing)

    def _category(self, column: Column, texts: pl.Series) -> Column:
        levels = levels_of(texts, column.missing)
        if levels.merged:
            pairs = [f"“{spelling}” as “{name}”" for spelling, name in levels.merged]
            text = f"In {column.name}, different spellings count as one: {listed(pairs, 3)}."
            self._remark("spelling", column, text)
        return replace(column, type="category", codes=levels.codes, levels=levels.names)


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
    count, present = np.count_nonzero(wordy), numbers[~np.isnan(numbers)]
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
