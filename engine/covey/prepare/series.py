"""Columns that follow one another: years, hours, wavelengths."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from covey.core.arrays import Floats
from covey.data.table import Column
from covey.prepare import names
from covey.prepare.prepared import PlannedColumn
from covey.prepare.summary import is_question, summary_of

_FEWEST_IF_NAMED = 3
_FEWEST_IF_NUMBERED = 8
_PAIRS_TO_JUDGE = 40
_ROWS_TO_JUDGE = 2000

_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T](\d\d?):(\d\d)(?::\d\d)?)?")
_DATE_BACKWARDS = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b")
_PERIOD = re.compile(r"((?:19|20)\d\d)[-_/. ]?(?:([QMW])|(?<=[-/]))(\d\d?)\b", re.IGNORECASE)
_QUARTER_FIRST = re.compile(r"Q([1-4])[-_/. ]?((?:19|20)\d\d)", re.IGNORECASE)
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::\d\d)?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_PARTS_OF_A_YEAR = {"q": 4, "m": 12, "w": 53}


COMPARISONS: dict[str, dict[str, Any]] = {
    "level": {"scale_rows": "none", "metric": None},
    "shape": {"scale_rows": "standard", "metric": None},
    "shifts": {"scale_rows": "standard", "metric": "dtw"},
}
"""The usual ways to compare curves, as changes to a `Preparation`."""


class Series(NamedTuple):
    columns: tuple[PlannedColumn, ...]
    """In their order."""
    positions: Floats
    labels: tuple[str, ...]
    """What to write along the axis: `1990`, `19:00`."""


class Step(NamedTuple):
    """What a column's name says of its place in a series."""

    stem: str
    position: float
    label: str
    timely: bool
    """Whether the name alone speaks of time or wavelength."""


def series_of(plan: Sequence[PlannedColumn]) -> Series | None:
    """The series among the columns in use, if they hold one."""
    steps = [(each.step, each) for each in plan if each.step and each.role == "use"]
    if len(steps) < _FEWEST_IF_NAMED:
        return None
    steps.sort(key=lambda pair: pair[0][0])
    positions, labels = zip(*(step for step, _ in steps), strict=True)
    return Series(tuple(each for _, each in steps), np.array(positions), labels)


def find_series(columns: Sequence[Column]) -> dict[int, tuple[float, str]]:
    """The position and label of each column in the longest series, by its index."""
    month_first = any(
        int(found[3]) > 12 for each in columns if (found := _DATE_BACKWARDS.search(each.name))
    )
    runs: dict[str, dict[int, Step]] = defaultdict(dict)
    for index, column in enumerate(columns):
        measured = column.type == "number" and column.answers != "ordered"
        if measured and (step := _step_in(column.name, month_first)):
            runs[step.stem][index] = step
    for run in sorted(runs.values(), key=len, reverse=True)[:3]:
        order = sorted(run, key=lambda index: run[index].position)
        if len({step.position for step in run.values()}) == len(run) and _is_series(
            [columns[index] for index in order], all(step.timely for step in run.values())
        ):
            return {index: (step.position, step.label) for index, step in run.items()}
    return {}


def _step_in(name: str, month_first: bool) -> Step | None:
    if not (number := _NUMBER.search(name)):
        return _step_in_words(name)
    if not name[number.end() :]:  # the one number ends the name, so it is no date
        return _numbered(name, number)

    def at(found: re.Match[str], position: float) -> Step:
        return Step(f"{name[: found.start()]}#{name[found.end() :]}", position, found[0], True)

    try:
        if found := _DATE.search(name):
            year, month, day, hour, minute = (int(each or 0) for each in found.groups())
            return at(found, date(year, month, day).toordinal() + (hour + minute / 60) / 24)
        if found := _DATE_BACKWARDS.search(name):
            day, month = (int(found[each]) for each in ((3, 1) if month_first else (1, 3)))
            year = int(found[4]) + 2000 * (len(found[4]) == 2)
            return at(found, date(year, month, day).toordinal())
    except ValueError:
        return None
    if found := _PERIOD.search(name):
        parts = _PARTS_OF_A_YEAR[(found[2] or "m").lower()]
        return at(found, int(found[1]) + (int(found[3]) - 1) / parts)
    if found := _QUARTER_FIRST.search(name):
        return at(found, int(found[2]) + (int(found[1]) - 1) / 4)
    if found := _CLOCK.search(name):
        return at(found, int(found[1]) + int(found[2]) / 60)._replace(stem=_CLOCK.sub("#", name))
    return _numbered(name, number)


def _numbered(name: str, number: re.Match[str]) -> Step:
    if worded := _step_in_words(name):  # Jan 2024
        year = float(number[0]) + (worded.position - 1) / 12
        return Step(_NUMBER.sub("", worded.stem), year, name, True)
    stem, position = name.replace(number[0], "#"), float(number[0])
    is_year = len(number[0]) == 4 and 1800 <= position <= 2100
    timely = is_year or not names.TIMELY.isdisjoint(names.words(stem))
    year_label = number[0] + "年" * name.startswith("年", number.end())
    return Step(stem, position, year_label if is_year else name, timely)


def _step_in_words(name: str) -> Step | None:
    words = names.words(name)
    for calendar, places in enumerate((names.MONTHS, names.WEEKDAYS)):
        for word in words:
            if word in places:
                rest = " ".join(each for each in words if each != word)
                return Step(f"#{'#' * calendar} {rest}", places[word], word.capitalize(), True)
    return None


def _is_series(columns: list[Column], timely: bool) -> bool:
    """Names may mislead: V1, V2… are a series only if neighbours are more alike than others."""
    columns = [each for each in columns if not summary_of(each).constant]
    if len(columns) < (_FEWEST_IF_NAMED if timely else _FEWEST_IF_NUMBERED):
        return False
    terse = sum(map(str.isalpha, columns[0].name)) == 1  # D1 is more often a question than a day
    if (terse or not timely) and all(map(is_question, columns[:_PAIRS_TO_JUDGE])):
        return False
    if timely:
        spreads = [summary_of(each).deviation for each in columns]
        jumps = [max(a / b, b / a) for a, b in pairwise(spreads)]
        return bool((np.median if len(columns) >= _FEWEST_IF_NUMBERED else max)(jumps) <= 3)
    if not names.UNORDERED.isdisjoint(names.words(columns[0].name)):
        return False
    # Thousands of genes are often listed with like beside like; a spectrum is far smoother.
    most = 0.7 if len(columns) < 1000 else 0.15
    near, far = _gaps(columns, 1), _gaps(columns, len(columns) // 3)
    return bool(np.quantile(near, 0.75) < most and np.median(near) < np.median(far) / 1.5)


def _gaps(columns: list[Column], lag: int) -> list[float]:
    """Mean squared differences between columns `lag` apart: 1 for unrelated ones of one level."""
    gaps, stride = [], -(-len(columns[0]) // _ROWS_TO_JUDGE)
    for at in range(0, len(columns) - lag, -(-(len(columns) - lag) // _PAIRS_TO_JUDGE)):
        pair = columns[at], columns[at + lag]
        first, second = (np.asarray(each.numbers)[::stride] for each in pair)
        spread = np.hypot(summary_of(pair[0]).deviation, summary_of(pair[1]).deviation)
        squares = ((first - second) / spread) ** 2
        squares = squares[~np.isnan(squares)]
        gaps.append(float(squares.mean()) if len(squares) else 1.0)
    return gaps
