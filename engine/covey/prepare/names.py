"""What a column's name says about it."""

import re

from covey.data.names import words_in

_ANSWERS = {
    "species", "class", "label", "labels", "target", "cluster", "group", "segment", "variety",
    "cultivar", "diagnosis", "outcome", "topic", "truth", "klasse", "classe", "clase",
    "类别", "标签",
}  # fmt: skip
_CODES = _ANSWERS | {"region", "channel", "type", "category", "code", "gender", "sex"}
_YEARS = {"year", "yr", "jahr", "année", "annee", "año", "ano", "anno", "год", "年", "年份", "年度"}
_UNITS = {
    "mm", "cm", "m", "km", "in", "ft", "mi", "mg", "g", "kg", "lb", "lbs", "ml", "l", "ms", "s",
    "sec", "min", "h", "hours", "days", "usd", "eur", "gbp", "pct", "percent", "ppm", "kwh", "px",
}  # fmt: skip
LATITUDES = {"lat", "latitude"}
LONGITUDES = {"lon", "lng", "long", "longitude"}
_MAP_AXES = LATITUDES | LONGITUDES | {"easting", "northing"}
_PLAIN_AXES = {"x", "y", "z"}

_BRACKETED = re.compile(r"[(\[]([^()\[\]]+)[)\]]\s*$")


def names_an_answer(name: str) -> bool:
    """`species`, `true_label`, `cluster 2`; but not `age_group`."""
    words = [word for word in words_in(name) if not word.isdigit()]
    return bool(words) and words[-1] in _ANSWERS and set(words[:-1]) <= {"true", "known", "class"}


def names_a_code(name: str) -> bool:
    words = words_in(name)
    return names_an_answer(name) or (
        bool(words) and words[-1] in _CODES and (len(words) == 1 or words[-1] in ("code", "type"))
    )


def names_a_year(name: str) -> bool:
    return name.strip().casefold() in _YEARS


def names_map_axes(names: list[str]) -> bool:
    return all(_MAP_AXES.intersection(words_in(name)) for name in names)


def names_plain_axes(names: list[str]) -> bool:
    return len(names) <= 3 and all(_PLAIN_AXES.intersection(words_in(name)) for name in names)


def names_a_series(names: list[str]) -> bool:
    """`2019, 2020, …` or `q1, q2, …`: alike but for their numbers."""
    return len({re.sub(r"\d+", "", name).casefold() for name in names}) == 1


def unit_in(name: str) -> str:
    """The unit that ends a name, as in `mass (kg)` or `length_mm`; otherwise empty."""
    if bracketed := _BRACKETED.search(name):
        return bracketed[1].strip().casefold()
    words = words_in(name)
    return words[-1] if len(words) > 1 and words[-1] in _UNITS else ""
