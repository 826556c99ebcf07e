"""What the display formats of SPSS, Stata and SAS say that a stored number is."""

import re

import numpy as np
import polars as pl

from covey.core.arrays import Floats
from covey.data.cells import Cells
from covey.data.clock import SECONDS, clock_text

_DAY = 86_400
_SPSS_START, _SAS_START = -141_428, -3653  # 1582-10-14 and 1960-01-01, which Stata shares
_SPSS_DATE = re.compile(r"([AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR)\d")
_SAS_MOMENT = re.compile(r"DATETIME|DATEAMPM|MDYAMPM|NLDATM|DT[A-Z]|([EB]|IS)8601D[TNXZ]")
_SAS_DATE = re.compile(
    r"DATE|YY|MMDDYY|DDMMYY|MMYY|MONYY|WEEKDAT|WORDDAT|NLDATE|JULIAN|EURDF|([EB]|IS)8601DA"
)
_TIME = re.compile(r"[DM]?TIME|HHMM|MMSS|TOD|([EB]|IS)8601T")
_STATA_PERIODS = {"m": 1, "q": 3, "h": 6}
_FURTHEST_DAY = 2_900_000


def shown_cells(numbers: Floats, format: str, package: str) -> tuple[Cells, str]:
    """The cells, with dates and times spelled out, and their format in Excel's notation."""
    days = _days(numbers, format, package)
    if days is not None:
        return _dates(days), ""
    if format.startswith("%tcH"):
        numbers, format = numbers / 1000, "TIME"
    if _TIME.match(format):
        texts = [clock_text(each) if np.isfinite(each) else None for each in numbers.tolist()]
        style = SECONDS if format.startswith(("DTIME", "MTIME", "MMSS")) else "h:mm:ss"
        long = (np.abs(numbers - _DAY / 2) > _DAY / 2).any()
        return Cells.of_texts(pl.Series(texts, dtype=pl.String)), SECONDS if long else style
    return Cells.of_numbers(numbers), _number_format(format)


def _days(numbers: Floats, format: str, package: str) -> Floats | None:
    if package in ("sav", "por"):
        return numbers / _DAY + _SPSS_START if _SPSS_DATE.match(format) else None
    if package != "dta":
        if _SAS_MOMENT.match(format):
            return numbers / _DAY + _SAS_START
        return numbers + _SAS_START if _SAS_DATE.match(format) else None
    found = re.match("%-?(?:t([cCdwmqh])(?!H)|d)", format)
    unit = (found[1] or "d") if found else ""
    if unit in _STATA_PERIODS:
        return _first_days(numbers * _STATA_PERIODS[unit])
    if unit == "w":  # every year has 52 weeks
        return _first_days(numbers // 52 * 12) + numbers % 52 * 7
    return (numbers if unit == "d" else numbers / 1000 / _DAY) + _SAS_START if unit else None


def _first_days(months: Floats) -> Floats:
    """The first day of each month, counted from January 1960."""
    whole = np.clip(np.nan_to_num(months) - 120, -1e6, 1e6).astype(np.int64)
    days = whole.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return np.where(np.isnan(months), np.nan, days)


def _dates(days: Floats) -> Cells:
    ticks = np.where(np.abs(days) < _FURTHEST_DAY, np.rint(days * _DAY * 1000), np.nan)
    moments = pl.Series(ticks, nan_to_null=True).cast(pl.Int64).cast(pl.Datetime("ms"))
    timed = (ticks % (_DAY * 1000) > 0).any()
    return Cells.of_texts(moments.dt.to_string("%Y-%m-%d %H:%M:%S%.f" if timed else "%Y-%m-%d"))


def _number_format(format: str) -> str:
    found = re.fullmatch(r"(DOLLAR|PCT|PERCENT|N|Z|%0)(\d{0,2})\.?(\d?)[fg]?", format)
    if not found:
        return ""
    kind, width, decimals = found[1], int(found[2] or 0), int(found[3] or 0)
    digits = "0." + "0" * decimals if decimals else "0"
    codes = {"DOLLAR": f'"$"#,##{digits}', "PCT": f'{digits}"%"', "PERCENT": f"{digits}%"}
    return codes.get(kind, "" if decimals else "0" * width)
