"""Dates as people write them, as days since 1970."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from covey.core.arrays import Array, Floats
from covey.core.monitor import active_monitor
from covey.data.cells import OTHER, Cells, evenly_spread, trimmed
from covey.data.options import DateOrder

EXCEL_EPOCH = -25569
"""Day 0 of a spreadsheet's serial numbers."""

_MONTH_NAMES = (
    "jan january januar jänner janv janvier ene enero gen gennaio janeiro januari",
    "feb february februar févr février febrero febbraio fev fevereiro februari",
    "mar march mär märz mrz mars marzo março mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio maio mei",
    "jun june juni juin junio giu giugno junho",
    "jul july juli juil juillet julio lug luglio julho",
    "aug august août ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember déc décembre dic diciembre dicembre dezembro",
)
_MONTHS = {name: index + 1 for index, names in enumerate(_MONTH_NAMES) for name in names.split()}
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12][0-9]{3}|[0-9]{2})"
_FULL_YEAR = r"(?P<year>[12][0-9]{3})"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?:[t ,:]+(?P<hour>[0-9]{1,2})[:.](?P<minute>[0-9]{2})"
    r"(?:[:.](?P<second>[0-9]{2}(?:\.[0-9]+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?(?:(?P<hours>[-+][0-9]{2}):?(?P<minutes>[0-9]{2})?)?)?"
)
_SHAPES = tuple(
    f"^{shape}$"
    for shape in (
        rf"{_FULL_YEAR}(?:[-/.年년]) ?(?P<month>[0-9]{{1,2}})[-/.月월] ?{_DAY}[日일.]?{_TIME}",
        rf"(?P<one>[0-9]{{1,2}})[-/.] ?(?P<other>[0-9]{{1,2}})[-/.] ?{_YEAR}{_TIME}",
        rf"{_WEEKDAY}{_DAY}\.?[-/ ]?(?:de )?{_NAME}[-/, ]*(?:de )?{_YEAR}{_TIME}",
        rf"{_WEEKDAY}{_NAME}[-/ ]{_DAY}[-/, ]+{_YEAR}{_TIME}",
        rf"{_FULL_YEAR}[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_FULL_YEAR}[-/年m](?P<month>[01][0-9]|[1-9])月?",
        rf"(?P<month>[01]?[0-9])[-/]{_FULL_YEAR}",
        rf"{_NAME}[-/ ]{_YEAR}",
    )
)
_ANY_SHAPE = re.compile("|".join(re.sub(r"\?P<\w+>", "?:", shape) for shape in _SHAPES))
_LAST_SHORT_YEAR = 49
_STEP = 50_000


@dataclass(frozen=True, eq=False)
class Dates:
    """Some cells' days under each order, with NaN where there is none."""

    day_first: Floats
    month_first: Floats

    def under(self, order: DateOrder) -> Floats:
        return self.day_first if order == "day-first" else self.month_first

    def order(self) -> DateOrder | None:
        """The order under which more cells are dates."""
        lead = np.isnan(self.month_first).sum() - np.isnan(self.day_first).sum()
        return None if lead == 0 else "day-first" if lead > 0 else "month-first"


def looks_like_date(text: str) -> bool:
    return len(text) < 60 and bool(_ANY_SHAPE.match(text.strip().lower()))


def may_be_dates(cells: Cells) -> bool:
    if not len(cells.kept):
        return False
    texts = cells.with_form(OTHER)[1]
    if len(texts) <= np.count_nonzero(~np.isnan(cells.numbers)):
        return False
    sample = texts.gather(evenly_spread(len(texts), 20))
    return sum(map(looks_like_date, sample)) * 2 > len(sample)


def dates(texts: pl.Series) -> Dates:
    days = np.full((2, len(texts)), np.nan)
    for start in range(0, len(texts), _STEP):
        active_monitor().check()
        some = texts.slice(start, _STEP).fill_null("")
        distinct = some.unique()
        places = some.replace_strict(distinct, np.arange(len(distinct))).to_numpy()
        days[:, start : start + _STEP] = _parsed(trimmed(distinct).str.to_lowercase())[:, places]
    return Dates(days[0], days[1])


def dates_of_numbers(numbers: Floats) -> Floats:
    """Days for numbers that stand for dates: 20240131, a serial number, a year or an epoch time."""
    size = float(np.nanmax(np.abs(numbers), initial=0))
    if 1e7 < size < 3e7:
        return _days(numbers // 10_000, numbers // 100 % 100, numbers % 100)
    if size > 3e7:
        return numbers / (86_400 * 1000.0 ** max((np.log10(size) - 8) // 3, 0))
    if size < 2200:
        return _days(numbers, np.ones(len(numbers)), np.ones(len(numbers)))
    return numbers + EXCEL_EPOCH


def written(days: float) -> str:
    """A date in the international order, with its time of day if it has one."""
    moment = str(np.datetime64(round(days * 86_400), "s")).replace("T", " ")
    return moment.removesuffix(":00").removesuffix(" 00:00")


def _parsed(texts: pl.Series) -> Floats:
    days = np.full((2, len(texts)), np.nan)
    rows = np.arange(len(texts))
    for shape in _SHAPES:
        if not len(rows):
            break
        fits = texts.str.contains(shape).to_numpy()
        if fits.any():
            days[:, rows[fits]] = _of_fields(
                texts.filter(fits).str.extract_groups(shape).struct.unnest()
            )
            texts, rows = texts.filter(~fits), rows[~fits]
    return days


def _of_fields(fields: pl.DataFrame) -> Floats:
    def field(name: str, default: float) -> Array:
        if name not in fields.columns:
            return np.full(fields.height, default, np.float64)
        return fields[name].cast(pl.Float64).fill_null(default).to_numpy()

    year, hour = field("year", 0), field("hour", 0)
    year = year + np.where(year > 99, 0, np.where(year > _LAST_SHORT_YEAR, 1900, 2000))
    if "half" in fields.columns:
        afternoon = (fields["half"] == "pm").fill_null(False).to_numpy()
        hour = np.where(fields["half"].is_null().to_numpy(), hour, hour % 12 + 12 * afternoon)
    zone = field("hours", 0) * 60 + np.copysign(field("minutes", 0), field("hours", 0))
    time = (hour * 3600 + (field("minute", 0) - zone) * 60 + field("second", 0)) / 86_400
    if "one" in fields.columns:
        one, other = field("one", 0), field("other", 0)
        return np.array([_days(year, other, one) + time, _days(year, one, other) + time])
    named = "name" in fields.columns
    month = fields["name"].replace_strict(_MONTHS).to_numpy() if named else field("month", 0)
    return np.asarray(_days(year, month, field("day", 1)) + time)


def _days(year: Array, month: Array, day: Array) -> Floats:
    months = np.nan_to_num((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    first, following = (
        each.astype("datetime64[D]").astype(np.int64) for each in (months, months + 1)
    )
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first) & (year > 0)
    return np.where(valid, first + day - 1, np.nan)
