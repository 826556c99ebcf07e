"""Recognising countries by their ISO codes, and by their names in eleven languages."""

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from covey.core.arrays import Ints
from covey_resources import MAPS

_FEWEST = 3
_LEAST_SHARE = 0.7
_FEWEST_SHORT_CODES = 10
"""Two letters may as well be states or grades, half of which are some country's code."""
_LONGEST_NAME = 70
_SHORT = {
    "saint": "st",
    "republic": "rep",
    "democratic": "dem",
    "federated": "fed",
    "islands": "is",
}
_FILLERS = {"the", "of", "and"}
# fmt: off
_STYLES = {
    "rep", "islamic", "arab", "fed", "federal", "state", "states", "sts", "plurinational",
    "bolivarian", "rb", "kingdom", "united", "fyr", "mainland",
}
# fmt: on


def country_names() -> list[str]:
    """In English, by number."""
    return _listed()[0]


def countries_of(texts: Sequence[str]) -> Ints:
    """Each text's country, or -1."""
    return np.array([_country_of(text) for text in texts], np.int64)


def are_countries(texts: Sequence[str]) -> bool:
    """Whether a sample of a column's cells names countries, with perhaps regions among them."""
    distinct = [text for text in set(texts) if text]
    found = countries_of(distinct) >= 0
    short = all(len(text) <= 2 and text.isascii() for text in distinct)
    enough = found.sum() >= (_FEWEST_SHORT_CODES if short else _FEWEST)
    return bool(enough and found.mean() >= _LEAST_SHARE)


def _country_of(text: str) -> int:
    """A style may be dropped, as from "Iran, Islamic Rep.", but not what tells two Congos apart."""
    if len(text) > _LONGEST_NAME:
        return -1
    numbers, (head, *rest) = _listed()[1], re.split("[,(]", text, maxsplit=1)
    only_a_style = _words("".join(rest)) <= _STYLES | _FILLERS
    return numbers.get(_words(text), numbers.get(_words(head), -1) if only_a_style else -1)


def _words(text: str) -> frozenset[str]:
    """In any order, so that "Korea, Republic of" is "Republic of Korea"."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(e for e in letters if not unicodedata.combining(e) and e not in ".'’")
    words = frozenset(_SHORT.get(word, word) for word in re.findall(r"\w+", plain))
    return words - _FILLERS or words  # Andorra's code is AND


@cache
def _listed() -> tuple[list[str], dict[frozenset[str], int]]:
    countries = json.loads((MAPS / "countries.json").read_text("utf-8"))
    numbers = {
        _words(spelling): number
        for number, country in enumerate(countries)
        for spelling in country["spellings"]
    }
    return [country["name"] for country in countries], numbers
