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
    """ "Iran, Islamic Rep." and "Iran (Islamic Republic of)" fall back on "Iran"."""
    if len(text) > _LONGEST_NAME:
        return -1
    numbers = _listed()[1]
    return numbers.get(_key(text), numbers.get(_key(re.split("[,(]", text)[0]), -1))


def _key(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold().replace("&", " and "))
    words = re.sub(r"\bthe\b", "", re.sub(r"\bsaint\b", "st", letters))
    return "".join(filter(str.isalpha, words))


@cache
def _listed() -> tuple[list[str], dict[str, int]]:
    countries = json.loads((MAPS / "countries.json").read_text("utf-8"))
    numbers = {
        _key(spelling): number
        for number, country in enumerate(countries)
        for spelling in country["spellings"]
    }
    return [country["name"] for country in countries], numbers
