"""What the user is told about how columns were read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.core.arrays import Mask
from covey.core.notice import Notice
from covey.core.wording import counted, listed
from covey.data.dates import Dates
from covey.data.numerals import Numerals
from covey.data.options import DecimalMark
from covey.data.table import Column

_MOST_OF_A_KIND = 4


class Remarks:
    def __init__(self) -> None:
        self._by_column: defaultdict[str, list[tuple[str, Notice]]] = defaultdict(list)

    def notices(self, names: Sequence[str]) -> tuple[Notice, ...]:
        """A few of each kind, so that a wide table does not bury the rest."""
        by_kind = defaultdict(list)
        for name in names:
            for kind, notice in self._by_column.get(name, ()):
                by_kind[kind].append(notice)
        notices = []
        for alike in by_kind.values():
            notices += alike[:_MOST_OF_A_KIND]
            if more := [each.column or "" for each in alike[_MOST_OF_A_KIND:]]:
                text = f"{notices[-1].text} The like goes for {listed(more)}."
                notices[-1] = replace(notices[-1], text=text)
        return tuple(notices)

    def strays(self, column: Column, stray: Mask) -> None:
        if not len(rows := np.flatnonzero(stray)):
            return
        first = f"“{_cell(column, rows[0])}” in row {rows[0] + 1:,}"
        if len(rows) == 1:
            text = f"1 cell is not a {column.type} and counts as missing: {first}."
        else:
            text = f"{len(rows):,} cells are not {column.type}s and count as missing, from {first}."
        self._add("stray", column, text)

    def open_mark(self, column: Column, found: Numerals, row: int) -> None:
        other: DecimalMark = "comma" if column.decimal == "point" else "point"
        self._add(
            "mark",
            column,
            f"“{_cell(column, row)}” was read as {found.under(column.decimal)[row]:g} but could be "
            f"{found.under(other)[row]:g}. If so, set the decimal mark to {other}.",
        )

    def open_order(self, column: Column, found: Dates) -> None:
        if len(rows := np.flatnonzero(np.abs(found.day_first - found.month_first) > 0)):
            first, other = (
                ("day", "month") if column.date_order == "day-first" else ("month", "day")
            )
            self._add(
                "order",
                column,
                f"dates such as {_cell(column, rows[0])} could have the day or the month first. "
                f"They were read {first} first; if that is wrong, set the dates to {other} first.",
            )

    def serial_dates(self, column: Column, example: float) -> None:
        self._add("serial", column, f"numbers such as {example:.0f} were read as dates.")

    def possible_serial_dates(self, column: Column, example: float) -> None:
        self._add(
            "possible serial",
            column,
            f"numbers such as {example:.0f} could be a spreadsheet's way of writing dates. "
            "If so, change the column's type to date.",
        )

    def kept_as_value(self, column: Column, word: str, count: int) -> None:
        self._add(
            "value",
            column,
            f"“{word}” was read as a value like the others, in {counted(count, 'row')}. "
            "If it means missing, declare it so.",
        )

    def merged(self, column: Column, spellings: list[tuple[str, str]]) -> None:
        if pairs := [f"“{spelling}” as “{name}”" for spelling, name in spellings]:
            self._add("spelling", column, f"different spellings count as one: {listed(pairs, 3)}.")

    def _add(self, kind: str, column: Column, text: str) -> None:
        notice = Notice(f"In {column.name}, {text}", column=column.name)
        self._by_column[column.name].append((kind, notice))


def _cell(column: Column, row: int) -> str:
    return column.texts([row])[0].strip()[:40]
