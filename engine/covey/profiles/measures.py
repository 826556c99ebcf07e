"""What kind of measure a column is, and how its figures are written."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from covey.core.arrays import Ints
from covey.data.columns import format_value
from covey.data.names import words_in
from covey.data.table import Column
from covey.data.units import LEADING_SIGNS
from covey.prepare.prepared import PlannedColumn
from covey.prepare.summary import summary_of

_MOST_POINTS = 11
_RATINGS = {(1, 4), (1, 5), (1, 6), (1, 7), (1, 9), (1, 10), (1, 11), (0, 10)}
_RATINGS |= {(-2, 2), (-3, 3), (-5, 5)}
_MONEY = re.compile(
    r"\b(revenue|sales|spend|spent|spending|turnover|monetary|amount|profit|umsatz|ventas|ventes)\b"
    r"|销售额|金额|营收|消费"
)
_NOT_ADDED_UP = re.compile(
    r"\b(age|years?|rate|ratio|share|percent|pct|score|rating|index|mean|average|avg|median|per"
    r"|lat|latitude|lon|lng|longitude|temp|temperature|recency|since|tenure|price|discount|length"
    r"|width|depth|height|weight|mass|pressure|bp|bmi|ph|alter|edad)\b|年龄|率|平均"
)


@dataclass(frozen=True)
class Scale:
    """The few values that a column takes, in the file's order."""

    captions: tuple[str, ...]
    values: tuple[float, ...]
    """Empty for categories that have no codes."""
    is_rating: bool = False
    worded: bool = False
    """Whether its answers are words, so that a mean of their numbers says little."""

    def places(self, column: Column, rows: Ints) -> Ints:
        """Each row's index into `captions`, or -1."""
        if column.codes is not None:
            return column.codes[rows]
        assert column.numbers is not None
        return np.asarray(np.nan_to_num(column.numbers[rows] - self.values[0], nan=-1), np.int64)

    def listed(self, column: Column) -> list[tuple[float, str]]:
        """Each answer's code in the file, or NaN, and its spelling there."""
        if not column.levels:
            return [(value, spelled(value)) for value in self.values]
        words = column.coding.words() if column.coding else {}
        codes = {word: code for code, word in words.items() if not isinstance(code, str)}
        digits = any(each.isdecimal() for each in column.levels)
        values = self.values or [
            math.nan if digits else at + 1.0 for at in range(len(column.levels))
        ]
        pairs = zip(values, column.levels, strict=True)
        return [(codes.get(level, value), level) for value, level in pairs]


def scale_of(column: Column) -> Scale | None:
    """For categories, answers, and whole numbers with only a few steps between their ends."""
    if column.levels:
        ordered = column.answers == "ordered"
        digits = sum(bool(re.fullmatch(r"[-+]?\d+", each)) for each in column.levels)
        worded = 2 * digits < len(column.levels)
        return Scale(column.levels, column.level_values, ordered, worded)
    if column.type != "number" or column.clock or not (summary := summary_of(column)).count:
        return None
    low, high = summary.sketch[0], summary.sketch[-1]
    if not 0 < high - low < _MOST_POINTS or np.nan_to_num(np.asarray(column.numbers) % 1).any():
        return None
    labels = dict(column.coding.labels) if column.coding else {}
    values = np.arange(low, high + 1).tolist()
    captions = (f"{spelled(each)} {labels.get(each, '')}".strip() for each in values)
    rating = (low, high) in _RATINGS or (low in labels and high in labels)
    return Scale(tuple(captions), tuple(values), rating and not column.unit)


def as_labelled(column: Column) -> Column:
    """Where the codes 1 to 11 are labelled 0 to 10, a mean is of the labels."""
    pairs = zip(column.levels, column.level_values, strict=False) if column.answers else ()
    gaps = [int(level) - value for level, value in pairs if re.fullmatch(r"[-+]?\d{1,3}", level)]
    if len(gaps) < 3 or len(set(gaps)) > 1 or not gaps[0] or column.numbers is None:
        return column
    values = tuple(value + gaps[0] for value in column.level_values)
    return replace(column, numbers=column.numbers + gaps[0], level_values=values)


def ends_of(column: Column) -> tuple[str, str]:
    """The words at the low and the high end of a rating, if it has any."""
    if column.answers == "ordered":
        return column.levels[0], column.levels[-1]
    if not column.coding or column.type != "number" or not (summary := summary_of(column)).count:
        return "", ""
    missing = column.coding.missing
    labels = sorted(
        (code, label)
        for code, label in column.coding.labels
        if not isinstance(code, str)
        and label not in column.non_answers
        and not any(float(low) <= code <= float(high) for low, high in missing)
    )
    spans = labels and labels[0][0] <= summary.sketch[0] and summary.sketch[-1] <= labels[-1][0]
    return (labels[0][1], labels[-1][1]) if spans else ("", "")


def is_on_a_scale(column: Column) -> bool:
    """Whether it is a rating, or a slider with words at its ends."""
    scale = scale_of(column)
    return bool(scale and scale.is_rating) or (not column.levels and all(ends_of(column)))


def adds_up(planned: PlannedColumn) -> bool:
    """Whether a total means anything: of sales it does, of ages or ratings it does not."""
    column = planned.column
    if column.type != "number" or column.levels or planned.period or column.unit in ("%", "°"):
        return False
    if is_on_a_scale(column) or _NOT_ADDED_UP.search(_words(planned)):
        return False
    summary = summary_of(column)
    return (
        not summary.constant and summary.mean > 0 and (summary.sketch[0] >= 0 or is_money(planned))
    )


def is_money(planned: PlannedColumn) -> bool:
    return planned.column.unit.endswith(LEADING_SIGNS) or bool(_MONEY.search(_words(planned)))


def decimals_of(column: Column) -> int:
    """The same for all of a column's means: three digits, or more if they would hide its spread."""
    summary = summary_of(column)
    if summary.constant:
        return 0 if summary.whole else 2
    if summary.whole and summary.sketch[-1] - summary.sketch[0] < _MOST_POINTS:
        return 1 if summary.deviation >= 0.5 or is_on_a_scale(column) else 2
    size = max(abs(summary.mean), summary.deviation)
    return max(0, 2 - math.floor(math.log10(size)), -math.floor(math.log10(summary.deviation)))


def figure(column: Column, value: float, decimals: int) -> str:
    """A mean or a total with its unit; empty if there is none."""
    if np.isnan(value):
        return ""
    if column.type == "date" or column.clock or decimals > 8 or abs(value) >= 1e15:
        return format_value(column, float(value))
    value = round(float(value), decimals) + 0.0
    digits = (
        f"{abs(value):{',' if abs(value) >= 10_000 or not _is_year(column) else ''}.{decimals}f}"
    )
    sign, unit = "-" * (value < 0), column.unit
    if unit.endswith(LEADING_SIGNS):
        return f"{sign}{unit}{digits}"
    return f"{sign}{digits}{'' if unit in ('', '%', '‰', '°') else ' '}{unit}"


def percent(share: float) -> str:
    """Whole percentages, but only none is 0% and only all is 100%."""
    if np.isnan(share):
        return ""
    text = f"{share:z.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if 1e-9 < share < 1 - 1e-9 else text


def spelled(code: float | str) -> str:
    return code if isinstance(code, str) else f"{code:.15g}"


def _is_year(column: Column) -> bool:
    summary = summary_of(column)
    return summary.whole and summary.sketch[0] > 1500 and summary.sketch[-1] < 2200


def _words(planned: PlannedColumn) -> str:
    return " ".join(words_in(planned.title))
