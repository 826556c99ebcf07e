"""Keeping the names of rows out of a report that was not asked to give them."""

import re
from dataclasses import replace

from covey.core.notice import Notice
from covey.data.table import Column
from covey.profiles.privacy import identifies
from covey.profiles.profiles import Profiles
from covey.runs.recipe import Run

_MOST_WORDS_IN_A_NAME = 6


def naming_columns(run: Run) -> list[Column]:
    return [each.column for each in run.prepared.plan if identifies(each)]


def without_row_names(run: Run, profiles: Profiles) -> Run:
    """With a number in place of each suggested name that is a member's. Typed names stay."""
    if not profiles.named_after_rows:
        return run
    suggested = {each.name for each in profiles.clusters}
    names = {
        label: name for label, name in run.names.items() if suggested.isdisjoint(name.split(" + "))
    }
    return replace(run, names=names)


def discreet_notices(run: Run) -> list[Notice]:
    return [each for each in run.notices if not mentions_a_row(each.text, run)]


def mentions_a_row(text: str, run: Run) -> bool:
    """Whether some run of its words is a cell of a column that names rows."""
    words = list(re.finditer(r"[^\s“”\"'(),;:=]+", text))
    pieces = {
        text[first.start() : last.end()].rstrip(".")
        for at, first in enumerate(words)
        for last in words[at : at + _MOST_WORDS_IN_A_NAME]
    } | set(re.findall("“(.+?)”", text))
    # A bare number or a short word is far likelier to be a count or part of the sentence.
    quoted = {each for each in pieces if f"“{each}”" in text}
    wanted = [each for each in pieces if each in quoted or (len(each) > 2 and not _plain(each))]
    return any(column.series().is_in(wanted).any() for column in naming_columns(run))


def _plain(word: str) -> bool:
    return bool(re.fullmatch(r"[\d.,%]{1,4}|[a-z]+", word))
