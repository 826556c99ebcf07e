"""Typing a column of numbers, dates or times."""

import re
from dataclasses import dataclass, replace

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.data import identifiers
from covey.data.cells import ABSENT, COMMA, EMPTY, POINT, Cells, evenly_spread
from covey.data.clock import times
from covey.data.conventions import Conventions
from covey.data.dates import dates, dates_of_numbers
from covey.data.names import words_in
from covey.data.numerals import Numerals, numerals, say_no_number
from covey.data.options import ReadOptions
from covey.data.remarks import Remarks
from covey.data.table import Column

ERRORS = r"^(#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!|WERT!|BEZUG!)|#{4,})$"
FEW_VALUES = 12

_SAMPLE = 200
_PLAIN = np.isin(np.arange(256), [EMPTY, ABSENT, *range(POINT, COMMA)])
_DATE_WORDS = {"date", "datum", "fecha", "dob", "birthday", "joined", "created", "updated", "日期"}


@dataclass(frozen=True)
class Quantities:
    """Each method gives None for a column whose cells turn out to be something else."""

    options: ReadOptions
    conventions: Conventions
    remarks: Remarks
    alone: bool

    def are_plain(self, cells: Cells) -> bool:
        """Whether they are all numbers or missing, and nothing casts doubt on the decimal point."""
        trusted = self.conventions.decimal == "point" and self.options.separator != ";"
        return trusted and bool(_PLAIN.take(cells.forms).all())

    def plain(self, column: Column, cells: Cells, unnamed: bool) -> Column:
        """The same as `number` for cells that `are_plain`, in a tenth of the time."""
        numbers = cells.numbers
        if reason := identifiers.why_identifier(column.name, cells, numbers, unnamed, self.alone):
            return replace(column, type="identifier", reason=reason)
        return self._date_if_serial(column, numbers) if not numbers[0] <= 10_000 else column

    def number(self, column: Column, cells: Cells, unnamed: bool) -> Column | None:
        """A column that is `settled` already has its decimal mark, and any unit."""
        found = numerals(cells, column.unit)
        shown = None if column.settled else found.mark()
        mark = shown or column.decimal
        numbers, missing = found.under(mark), column.missing.copy()
        if found.blank is not None:
            missing[found.blank] = True
        if reason := identifiers.why_lettered_codes(column.name, cells):
            return replace(column, type="identifier", missing=missing, reason=reason)
        usable = np.isfinite(numbers)
        stray = ~usable & ~missing
        if (missing & usable).any() or np.isinf(numbers).any():
            numbers = np.where(missing | stray, np.nan, numbers)
        if stray.any() and not _are_strays(column, stray, numbers, found):
            return None
        if not (found.unit or column.declared_weight):
            reason = identifiers.why_identifier(column.name, cells, numbers, unnamed, self.alone)
        if reason:
            kept = None if stray.any() else numbers
            return replace(column, type="identifier", missing=missing, numbers=kept, reason=reason)
        decided = column.settled or bool(shown or self.options.decimal)
        column = replace(
            column,
            type="number",
            missing=missing | stray,
            numbers=numbers,
            unit=found.unit,
            decimal=mark,
            settled=decided or self.conventions.shown_marks == {mark},
        )
        bounds = None if found.bounds is None else found.bounds[~column.missing[found.bounds]]
        if bounds is not None and _are_sides(column, bounds):
            return None
        self.remarks.strays(column, stray)
        if bounds is not None:
            self.remarks.bounds(column, bounds)
        if not (found.point is found.comma or decided):
            self._doubt_mark(column, found)
        return self._date_if_serial(column, numbers)

    def date(self, column: Column, cells: Cells) -> Column | None:
        found = dates(cells.series())
        order = found.order() or self.conventions.dates
        days = np.where(column.missing, np.nan, found.under(order))
        settled = bool(
            found.order() or self.options.dates or self.conventions.shown_orders == {order}
        )
        dated = self._unless_stray(
            replace(column, type="date", date_order=order, settled=settled), days
        )
        if dated and not settled:
            self.remarks.open_order(dated, found)
        return dated

    def time(self, column: Column, cells: Cells, style: str) -> Column | None:
        texts = cells.series()
        found = times(texts, column.name, style)
        seconds = np.where(column.missing, np.nan, found.seconds)
        missing, unread = column.missing.copy(), np.flatnonzero(np.isnan(seconds) & ~column.missing)
        missing[unread] = say_no_number(texts.gather(unread))
        timed = replace(column, type="number", missing=missing, unit="s", clock=found.kind)
        return self._unless_stray(replace(timed, number_format=found.style, settled=True), seconds)

    def _unless_stray(self, column: Column, values: Floats) -> Column | None:
        stray = np.isnan(values) & ~column.missing
        if np.count_nonzero(stray) > max(0.2 * np.count_nonzero(~column.missing), len(values) > 3):
            return None
        column = replace(column, missing=np.isnan(values), numbers=values)
        self.remarks.strays(column, stray)
        return column

    def _doubt_mark(self, column: Column, found: Numerals) -> None:
        rows = np.flatnonzero(found.differing() & ~column.missing)
        # Among comma-separated cells, 1,2 may be a list and so proves nothing about 1.250.
        provable = column.decimal == "point" or self.options.separator != ","
        if not len(rows) or (provable and self.conventions.shown_marks == {column.decimal}):
            return
        plain_point = column.decimal == "point" and "." in column.texts(rows[:1])[0]
        if not plain_point or self.options.separator == ";":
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


def _are_sides(column: Column, bounds: Ints) -> bool:
    """“<3” beside “>=3” are two answers, which as numbers would be one."""
    if 2 * len(bounds) <= np.count_nonzero(~column.missing):
        return False
    some = column.take(bounds)
    below, limits = some.series().str.contains("[<≤＜]").to_numpy(), np.asarray(some.numbers)
    return bool(np.isin(limits[below], limits[~below]).any())


def _are_strays(column: Column, stray: Mask, numbers: Floats, found: Numerals) -> bool:
    """Whether cells that are no numbers are slips in a number column, and not values like them."""
    wordy = stray & np.isnan(found.point) & np.isnan(found.comma)
    count, present = int(np.count_nonzero(wordy)), numbers[~np.isnan(numbers)]
    if not count:
        return len(present) > 0
    rows = np.flatnonzero(wordy)
    texts = column.texts(rows[evenly_spread(count, _SAMPLE)])
    if all(re.fullmatch(rf"[-+]?(inf|infinity|∞)|{ERRORS}", text.strip(), re.I) for text in texts):
        return len(present) > 0
    if count >= len(present):
        return False
    if count == 1 or count <= 0.05 * len(present):
        return True
    measured = len(np.unique(present)) > FEW_VALUES or bool((present % 1 > 0).any())
    words = len(set(texts))
    if measured:
        return count <= 0.25 * len(present) or words <= 3
    return words == len(texts) and count <= 0.35 * len(present)  # 1, 2, 3 and 4+ are categories
