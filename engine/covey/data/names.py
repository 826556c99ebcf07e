"""Column names, and what they say about a column's type."""

import re
import unicodedata
from collections.abc import Iterable

from covey.data.cells import PADDING

_WORD = re.compile(r"[^\W\d_]+|\d+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def words_in(name: str) -> list[str]:
    return _WORD.findall(_HUMP.sub(" ", name).casefold())


def tidy_name(name: str) -> str:
    """On one line, without padding, and with accents as one character each."""
    return " ".join(unicodedata.normalize("NFC", name).strip(PADDING).split())


def distinct_names(names: Iterable[str]) -> list[str]:
    """`a, a, ""` becomes `a, a (2), Column 3`. A name that is given once never changes."""
    given = list(names)
    reserved, last_count = set(given), dict[str, int]()
    distinct = []
    for place, name in enumerate(given, 1):
        base = unique = name or f"Column {place}"
        if base in last_count or (not name and base in reserved):
            while unique in reserved:
                last_count[base] = last_count.get(base, 1) + 1
                unique = f"{base} ({last_count[base]})"
        last_count.setdefault(base, 1)
        reserved.add(unique)
        distinct.append(unique)
    return distinct
