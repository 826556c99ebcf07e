"""What the user is told about how columns were read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.core.arrays import Ints, Mask
from covey.core.messages import tr, trn
from covey.core.notice import Notice
from covey.core.wording import listed, paragraph
from covey.data.dates import Dates
from covey.data.numerals import Numerals
from covey.data.table import Column

_MOST_OF_A_KIND = 4


class Remarks:
    def __init__(self) -> None:
        self._by_column: defaultdict[str, list[Notice]] = defaultdict(list)
        self._overall: list[Notice] = []

    def notices(self, names: Sequence[str]) -> tuple[Notice, ...]:
        """A few of each kind, so that a wide table does not bury the rest."""
        by_code = defaultdict(list)
        for name in names:
            for notice in self._by_column.get(name, ()):
                by_code[notice.code].append(notice)
        notices = []
        for alike in by_code.values():
            notices += alike[:_MOST_OF_A_KIND]
            if more := [each.column or "" for each in alike[_MOST_OF_A_KIND:]]:
                rest = tr("The like goes for {columns}.", columns=listed(more))
                notices[-1] = replace(notices[-1], text=paragraph(notices[-1].text, rest))
        return (*notices, *self._overall)

    def strays(self, column: Column, stray: Mask) -> None:
        if not len(rows := np.flatnonzero(stray)):
            return
        facts = {"column": column.name, "cell": _cell(column, rows[0]), "row": rows[0] + 1}
        if column.type == "date":
            text = trn(
                "In {column}, {count} cell is not a date and counts as missing: "
                "“{cell}” in row {row:,}.",
                "In {column}, {count} cells are not dates and count as missing, "
                "from “{cell}” in row {row:,}.",
                len(rows),
                **facts,
            )
        else:
            text = trn(
                "In {column}, {count} cell is not a number and counts as missing: "
                "“{cell}” in row {row:,}.",
                "In {column}, {count} cells are not numbers and count as missing, "
                "from “{cell}” in row {row:,}.",
                len(rows),
                **facts,
            )
        self._add("stray-cells", column, text)

    def open_mark(self, column: Column, found: Numerals, row: int) -> None:
        facts = {"column": column.name, "cell": _cell(column, row)}
        values = {"point": found.point[row], "comma": found.comma[row]}
        if column.decimal == "point":
            text = tr(
                "In {column}, “{cell}” was read as {point:g} but could be {comma:g}. "
                "If so, set the decimal mark to comma.",
                **facts,
                **values,
            )
        else:
            text = tr(
                "In {column}, “{cell}” was read as {comma:g} but could be {point:g}. "
                "If so, set the decimal mark to point.",
                **facts,
                **values,
            )
        self._add("open-decimal-mark", column, text)

    def open_order(self, column: Column, found: Dates) -> None:
        if not len(rows := np.flatnonzero(np.abs(found.day_first - found.month_first) > 0)):
            return
        facts = {"column": column.name, "cell": _cell(column, rows[0])}
        if column.date_order == "day-first":
            text = tr(
                "In {column}, dates such as {cell} could have the day or the month first. "
                "They were read day first; if that is wrong, set the dates to month first.",
                **facts,
            )
        else:
            text = tr(
                "In {column}, dates such as {cell} could have the day or the month first. "
                "They were read month first; if that is wrong, set the dates to day first.",
                **facts,
            )
        self._add("open-date-order", column, text)

    def serial_dates(self, column: Column, example: float) -> None:
        text = tr(
            "In {column}, numbers such as {example:.0f} were read as dates.",
            column=column.name,
            example=example,
        )
        self._add("serial-dates", column, text)

    def possible_serial_dates(self, column: Column, example: float) -> None:
        text = tr(
            "In {column}, numbers such as {example:.0f} could be a spreadsheet's way of "
            "writing dates. If so, change the column's type to date.",
            column=column.name,
            example=example,
        )
        self._add("possible-serial-dates", column, text)

    def kept_as_value(self, column: Column, word: str, count: int) -> None:
        text = trn(
            "In {column}, “{word}” was read as a value like the others, in {count} row. "
            "If it means missing, declare it so.",
            "In {column}, “{word}” was read as a value like the others, in {count} rows. "
            "If it means missing, declare it so.",
            count,
            column=column.name,
            word=word,
        )
        self._add("kept-as-value", column, text)

    def merged(self, column: Column, spellings: list[tuple[str, str]]) -> None:
        if pairs := [tr("“{spelling}” as “{name}”", spelling=a, name=b) for a, b in spellings]:
            text = tr(
                "In {column}, different spellings count as one: {pairs}.",
                column=column.name,
                pairs=listed(pairs, 3),
            )
            self._add("merged-spellings", column, text)

    def bounds(self, column: Column, rows: Ints) -> None:
        if len(rows):
            text = trn(
                "In {column}, {count} cell gives only a limit, and counts as that limit: “{cell}”.",
                "In {column}, {count} cells such as “{cell}” give only a limit, "
                "and count as that limit.",
                len(rows),
                column=column.name,
                cell=_cell(column, rows[0]),
            )
            self._add("limits", column, text)

    def answers(self, columns: Sequence[Column]) -> None:
        if declined := [column for column in columns if column.non_answers]:
            words = dict.fromkeys(f"“{word}”" for each in declined for word in each.non_answers)
            text = tr(
                "Answers of {words} count as missing, in {columns}.",
                words=listed(list(words), 3, "or"),
                columns=listed([each.name for each in declined], 3),
            )
            self._overall.append(Notice(text, code="non-answers"))
        if split := [column.name for column in columns if column.answers == "several"]:
            text = tr(
                "Cells of {columns} hold several answers, so each answer has a yes/no column.",
                columns=listed(split, 3),
            )
            self._overall.append(Notice(text, code="several-answers"))

    def _add(self, code: str, column: Column, text: str) -> None:
        self._by_column[column.name].append(Notice(text, column=column.name, code=code))


def _cell(column: Column, row: int) -> str:
    return column.texts([row])[0].strip()[:40]
