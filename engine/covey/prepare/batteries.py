"""Questions that were asked together, on one scale."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from os.path import commonprefix
from typing import NamedTuple

from covey.data.table import Column
from covey.prepare.summary import is_question
from covey.prepare.titles import as_words, tidied, wording_of

_FEWEST = 3
_STEM_WORDS = 4

_SEPARATED = re.compile(r"(.{3,}?)(?:\s+[-–—]\s+|:\s+|(?<=\?)\s+|\s*\[|\s*(?:…|\.\.\.)\s*)(?=\S)")
_NEGATION = re.compile(r"\b(not|never|no|dislike|hate|nicht|kein\w*|pas)\b|n['’]t\b")
_NAME_STEM = re.compile(r"(.+?)(?:[_.][^_.]+|r\d+|(?<=\d)[a-z]|(?<!\d)\d+)")


class Member(NamedTuple):
    heading: str
    """The battery's, unique in the table."""
    item: str
    """The column's wording less the stem; empty if the wording has no stem."""


def find_batteries(columns: Sequence[Column]) -> dict[int, Member]:
    """The columns that belong to a battery, by their index."""
    members: dict[int, Member] = {}
    headings: set[str] = set()
    for stem_of in _STEMS:
        groups = defaultdict(list)
        for index, column in enumerate(columns):
            if index not in members and (stem := stem_of(column)):
                groups[stem].append(index)
        for indices in groups.values():
            group = [columns[index] for index in indices]
            if stem_of is _worded_stem and indices[-1] - indices[0] >= len(indices):
                continue  # far apart, they only happen to begin alike
            if len(group) >= (2 if stem_of is _declared_stem else _FEWEST):
                heading, items = _parted(group)
                if heading in headings:
                    heading = f"{heading} ({group[0].name})"
                headings.add(heading)
                members.update(zip(indices, (Member(heading, item) for item in items), strict=True))
    return members


def _declared_stem(column: Column) -> str:
    return column.part_of or column.question


def _name_stem(column: Column) -> str:
    """`Q5_1`, `Q5r1`, `Q5a`, `A1`, `likes_Gym`."""
    found = " " not in column.name and is_question(column) and _NAME_STEM.fullmatch(column.name)
    return found[1] if found else ""


def _worded_stem(column: Column) -> str:
    if not is_question(column):
        return ""
    wording = wording_of(column)
    if found := _SEPARATED.match(wording):
        return found[1]
    words = wording.split()
    return " ".join(words[:_STEM_WORDS]) if len(words) > _STEM_WORDS else ""


_STEMS: tuple[Callable[[Column], str], ...] = (_declared_stem, _name_stem, _worded_stem)


def _parted(group: list[Column]) -> tuple[str, list[str]]:
    """A battery's heading, and what is left of each wording without it."""
    wordings = [wording_of(column) for column in group]
    if declared := _declared_stem(group[0]):
        items = [tidied(each.removeprefix(declared)) for each in wordings]
        return as_words(declared), items
    shared = commonprefix(wordings)  # noqa: RUF071 (texts, not paths)
    ends = [found.end() for found in _SEPARATED.finditer(f"{shared}x")]
    if ends:
        stem = shared[: ends[-1]]
    else:
        stem = shared[: shared.rfind(" ") + 1]
        stem = stem if len(stem.split()) >= _STEM_WORDS and not _NEGATION.search(stem) else ""
    if not stem:
        return f"{group[0].name} – {group[-1].name}", [""] * len(group)
    items = [each[len(stem) :] for each in wordings]
    if stem.endswith("["):
        items = [each.removesuffix("]") for each in items]
    heading = tidied(stem) if ends else f"{tidied(stem)}…"
    return heading, [tidied(each.removesuffix("?")) for each in items]
