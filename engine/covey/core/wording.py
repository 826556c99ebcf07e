"""Counts, lists and numbers as they read in a sentence."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import reduce
from typing import Literal
from unicodedata import east_asian_width

from covey.core.language import ENGLISH, PSEUDO, language
from covey.core.messages import localized, tr, trc, trn

_WIDE_STOPS = tuple("。！？：；）")


def listed(names: Sequence[str], most: int = 5, last: Literal["and", "or"] = "and") -> str:
    """`a, b and c`; well past `most` names, `a, b and 7 more`."""
    shown = list(names)
    if len(names) > most + 1:
        shown[most:] = [trn("{count} more", "{count} more", len(names) - most)]
    if len(shown) < 2:
        return "".join(shown)
    first = reduce(lambda a, b: trc("list", "{first}, {next}", first=a, next=b), shown[:-1])
    if last == "or":
        return tr("{first} or {last}", first=first, last=shown[-1])
    return tr("{first} and {last}", first=first, last=shown[-1])


def paragraph(*sentences: object) -> str:
    """Those that are text, in a row. A full-width stop brings its own space."""
    said = [each for each in sentences if each and isinstance(each, str)]
    spaced = [each if each.endswith(_WIDE_STOPS) else f"{each} " for each in said[:-1]]
    return "".join(spaced + said[-1:])


def bracketed(text: str, aside: str) -> str:
    return tr("{text} ({aside})", text=text, aside=aside)


def labelled(label: str, value: str) -> str:
    return tr("{label}: {value}", label=label, value=value)


def width_of(text: str) -> int:
    """In Latin letters: a Chinese character takes the room of two."""
    if text.isascii():
        return len(text)
    return len(text) + sum(east_asian_width(letter) in "WF" for letter in text)


def number(value: float, digits: int = 3) -> str:
    """A value to about `digits` significant digits, never losing a whole-number digit."""
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return localized(f"{value:,.0f}") if abs(value) >= 10_000 else f"{value:.0f}"
    return localized(f"{value:.{digits}g}")


def moment(when: datetime) -> str:
    """A day and time, as the language writes them."""
    if language() in (ENGLISH, PSEUDO):
        return f"{when:%d %b %H:%M}"
    from babel.dates import format_datetime

    return format_datetime(when, "short", locale=language())


def spelled_settings(values: Mapping[str, object]) -> str:
    """`k=3, seed=0`, without what is unset."""
    return ", ".join(f"{name}={value}" for name, value in values.items() if value is not None)


def size_in_bytes(size: float) -> str:
    """`120 MB`, `3.2 GB`."""
    return localized(f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB")
