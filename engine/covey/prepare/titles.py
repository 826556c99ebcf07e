"""What a column is called where people read it."""

import re
from collections import Counter
from collections.abc import Sequence
from textwrap import shorten

from covey.data.table import Column
from covey.prepare import names

_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[a-z]{3})(?=\d)")
_GLUE = re.compile(r"_+|(?<=[^\W\d])\.+(?=[^\W\d])")
_UNNAMED = re.compile(r"Column \d+")
_SAYS_NOTHING = {"value", "response", "open-ended response", "answer"}
_ASKED = re.compile(
    r"\b(rank|seen|heard|aware|bought|own|used|visited|often|important|importance|satisfied|"
    r"satisfaction|expect|likely|recommend|agree|rate)\b"
)
_TRIM = " \t-–—:[…."
_SHORT = 28


def wording_of(column: Column) -> str:
    """The question as it was asked, if the file gives it; otherwise the name."""
    name, description = column.name, " ".join(column.description.split())
    if not description or description.casefold() in _SAYS_NOTHING:
        return name
    if description.startswith("(") and description.endswith(")"):  # a unit
        return f"{as_words(name)} {description}"
    spelled_out = " " in name and not _UNNAMED.fullmatch(name) and not column.question
    return (
        name if spelled_out and len(name.split()) >= len(description.split()) - 1 else description
    )


def as_words(name: str) -> str:
    """`MntMeatProducts` and `body_mass_g` as words. Codes such as `Q5_1` and `pAKT_N` stay."""
    if " " in name or not re.search(r"[a-zà-ÿ]{3}", name) or re.search(r"[^\w.]|^\d", name):
        return name[0].upper() + name[1:] if re.match(r"[a-z]{2,} ", name) else name
    words = _HUMP.sub(" ", _GLUE.sub(" ", name)).split()
    if len(words) > 2 and words[-1] in names.UNITS:
        words[-1] = f"({words[-1]})"
    text = " ".join(word.lower() if word.istitle() and len(word) > 1 else word for word in words)
    return text if words[0][1:2].isupper() else text[0].upper() + text[1:]


def tidied(text: str) -> str:
    """A piece of a wording, as it reads alone."""
    text = text.strip(_TRIM)
    return text[0].upper() + text[1:] if text[:2].islower() else text


def _gist(heading: str) -> str:
    """What a battery asks, to tell its items from the same ones in another."""
    asked = _ASKED.search(heading.casefold())
    return asked[1] if asked else shorten(heading, _SHORT, placeholder="…")


def titles_of(
    columns: Sequence[Column], items: Sequence[str], headings: Sequence[str]
) -> list[str]:
    """A different title for each column. `items` are wordings less their battery's stem."""
    titles = []
    for column, item in zip(columns, items, strict=True):
        wording = item or wording_of(column)
        titles.append(as_words(wording) if wording == column.name else tidied(wording) or wording)
    counts = Counter(titles)
    for index, column in enumerate(columns):
        if counts[titles[index]] > 1:
            short = " " not in column.name or not headings[index]
            which = column.name if short else _gist(headings[index])
            same = titles[index] == as_words(column.name)
            titles[index] = column.name if same else f"{titles[index]} ({which})"
    counts = Counter(titles)
    return [
        title if counts[title] == 1 else c.name for title, c in zip(titles, columns, strict=True)
    ]
