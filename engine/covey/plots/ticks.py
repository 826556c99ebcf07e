"""What an axis measures, and the round values to mark along it."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

Tick = tuple[float, str]

_FARTHEST_DAY = 3_000_000
_DATE_UNITS = (("Y", 365.25), ("M", 30.44), ("D", 1.0), ("m", 1 / 1440))


@dataclass(frozen=True)
class Scale:
    title: str = ""
    kind: Literal["number", "count", "date", "longitude", "names", "blank"] = "number"
    """Dates are days since 1970. A blank scale has values that mean nothing to a reader."""
    names: tuple[str, ...] = ()
    """What stands at 0, 1, 2…"""
    short_title: str = ""
    """For where the title does not fit."""

    def ticks(self, low: float, high: float, most: int) -> list[Tick]:
        """Up to about `most` marks between two values."""
        low, high, most = min(low, high), max(low, high), max(most, 2)
        if self.kind == "blank" or not 0 < high - low < math.inf:
            return []
        if self.kind == "date" and max(-low, high) < _FARTHEST_DAY:
            return _date_ticks(low, high, most)
        step = round_step((high - low) / most)
        if self.kind in ("count", "names"):
            step = max(step, 1)
        values = _multiples(low, high, step)
        if self.kind == "names":
            return [(at, self.names[int(at)]) for at in values if 0 <= at < len(self.names)]
        if self.kind == "longitude":
            return [(at, _written(180 - (180 - at) % 360, step, 180)) for at in values]
        return [(value, _written(value, step, max(-low, high))) for value in values]


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * each for each in (1, 2, 5, 10, 20) if power * each >= least)


def _multiples(low: float, high: float, step: float) -> list[float]:
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _written(value: float, step: float, largest: float) -> str:
    last_place = math.floor(math.log10(step))
    if value == 0:
        return "0"
    if largest >= 1e13 or largest < 1e-5:
        text = f"{value:.{min(math.floor(math.log10(largest)) - last_place + 1, 16)}g}"
    else:  # years have no thousands separator
        text = f"{value:{',' if largest >= 10_000 else ''}.{max(-last_place, 0)}f}"
    return text.replace("-", "−")


def _date_ticks(low: float, high: float, most: int) -> list[Tick]:
    gap = (high - low) / max(most * 0.7, 2)
    unit, days = next((each for each in _DATE_UNITS if gap > each[1] / 2), _DATE_UNITS[-1])
    step = max(round_step(gap / days), 1)
    dates = np.array(_multiples(low / days, high / days, step), np.int64).astype(f"M8[{unit}]")
    places = dates.astype("M8[m]").astype(np.int64) / 1440
    return [
        (float(at), str(date).replace("T", " ")) for at, date in zip(places, dates, strict=True)
    ]
