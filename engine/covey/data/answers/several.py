"""Cells that hold several answers, such as Films;Theatre or 1,3."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from covey.core.arrays import Ints, Mask
from covey.core.messages import tr
from covey.data.answers.words import is_no_answer, key_of
from covey.data.categories import levels_of
from covey.data.cells import ABSENT, COMMA, OTHER, POINT, Cells, evenly_spread
from covey.data.table import Column

_SEPARATORS = (";", "|", "┋", "；", "\n", "、", ",", "，", "/", "+", " ")
_ANY_SEPARATOR = "[;|┋；\n、,，/+]|[0-9] [0-9]"
_CODES = re.compile(r"[1-9][0-9]?(,[1-9][0-9]?)*")
_SAMPLE = 1000
_MOST_OPTIONS = 60
_LONGEST_CELL = 2000


def are_code_lists(cells: Cells, doubted: bool) -> bool:
    """Whether 1,2 is two codes and no decimal. `doubted` if the file has other decimal marks."""
    forms = cells.forms[:: len(cells) // _SAMPLE + 1]
    if not np.isin(forms, (COMMA + 1, COMMA + 2, OTHER)).any() or (forms == POINT + 1).any():
        return False
    some = cells.gather(evenly_spread(len(cells), _SAMPLE))
    texts = set(_sample(some.series(), some.forms != ABSENT))
    if not all(_CODES.fullmatch(text) for text in texts):
        return False
    lists = [[int(each) for each in text.split(",")] for text in texts]
    pairs = [each for each in lists if len(each) == 2]
    if any(len(each) > 2 for each in lists):
        return True
    if len(pairs) < 3 or any(first >= second for first, second in pairs):
        return False
    seconds = {second for _, second in pairs}
    shared = len(seconds & {each[0] for each in lists})
    return shared > 0 if doubted else shared * 2 > len(seconds) and len(pairs) < len(lists)


def split_answers(column: Column) -> list[Column]:
    """The column and a yes/no for each of its options; nothing unless it lists options."""
    if column.levels and not any(
        re.search(_ANY_SEPARATOR, each) for each in column.levels[:_SAMPLE]
    ):
        return []
    rows = evenly_spread(len(column), _SAMPLE)
    sample = _sample(pl.Series(column.texts(rows), dtype=pl.String), ~column.missing[rows])
    if not sample or max(map(len, sample)) > _LONGEST_CELL:
        return []
    separator = next((each for each in _SEPARATORS if _list_options(sample, each)), None)
    if separator is None:
        return []
    parent = as_several(column)
    lists, counts = _lists(parent, separator), np.bincount(np.asarray(parent.codes) + 1)[1:]
    mentions, spellings = Counter[str](), dict[str, str]()
    for options, count in zip(lists, counts.tolist(), strict=False):
        spellings = options | spellings if options.keys() - spellings.keys() else spellings
        mentions.update(dict.fromkeys(options, count))
    least = 2 if len(mentions) > 12 else 1  # what one person typed under "Other" is no option
    kept = [key for key, count in mentions.most_common(_MOST_OPTIONS) if count >= least]
    kept.sort(key=lambda key: key.zfill(3) if key.isdigit() else key)
    names = [spellings[key] for key in kept if not is_no_answer(key)]
    return [parent, *(_option(parent, lists, name) for name in names)]


def option_like(saved: Column, parent: Column) -> Column:
    """The same option's column, from a new column of several answers."""
    parent, name = as_several(parent), saved.name.removeprefix(f"{saved.part_of}: ")
    found = (_lists(parent, separator) for separator in _SEPARATORS)
    lists = max(found, key=lambda lists: sum(key_of(name) in each for each in lists))
    return replace(_option(parent, lists, name), name=saved.name, part_of=saved.part_of)


def as_several(column: Column) -> Column:
    texts = column.series()
    missing = column.missing if column.type != "number" else texts.is_null().to_numpy()
    levels = levels_of(texts, missing)
    plain = replace(column, type="category", numbers=None, reason="", level_values=(), ticked=False)
    return replace(
        plain, missing=missing, codes=levels.codes, levels=levels.names, answers="several"
    )


def no_and_yes() -> tuple[str, str]:
    return tr("No"), tr("Yes")


def _sample(texts: pl.Series, present: Mask) -> list[str]:
    return [text.strip() for text in texts.filter(present).drop_nulls() if text.strip()]


def _split(text: str, separator: str) -> dict[str, str]:
    """A cell's options by their keys. A separator inside brackets parts nothing."""
    if text.startswith("[") and text.endswith("]"):  # a list as a program prints it
        text = re.sub(r"""(^|, ?)["']|["'](?=,|$)""", r"\1", text[1:-1])
    parts = (
        re.split(rf"{re.escape(separator)}(?![^()]*\))", text)
        if "(" in text
        else text.split(separator)
    )
    return {key_of(part): part.strip() for part in parts if part.strip()}


def _lists(parent: Column, separator: str) -> list[dict[str, str]]:
    """The options in each of the column's levels."""
    if separator != "\n":
        return [_split(level, separator) for level in parent.levels]
    _, firsts = np.unique(np.asarray(parent.codes), return_index=True)  # levels are on one line
    return [_split(text, separator) for text in parent.texts(firsts[-len(parent.levels) :])]


def _list_options(sample: Sequence[str], separator: str) -> bool:
    """Options recur, in any place. The parts of "Paris, France" keep to their places."""
    if sum(separator in text for text in sample) < max(0.05 * len(sample), 2):
        return False
    has_digits = any(re.search(r"\d ?/|/ ?\d", text) for text in sample)
    only_codes = all(re.fullmatch(r"[\d ]+", text) for text in sample)
    if (separator == "/" and has_digits) or (separator == " " and not only_codes):
        return False
    places, counts = defaultdict(set), Counter[str]()
    for text in sample:
        options = _split(text, separator)
        counts.update(options.keys())
        for place, key in enumerate(options):
            places[key].add(place)
    common = [(key, count) for key, count in counts.most_common(_MOST_OPTIONS) if count > 1]
    if len(common) < 2 or sum(count for _, count in common) < 0.85 * counts.total():
        return False
    moving = sum(len(places[key]) > 1 for key, _ in common)
    return moving * 3 >= len(common) and len(set(sample)) > 2


def _option(parent: Column, lists: Sequence[dict[str, str]], name: str) -> Column:
    key, levels = key_of(name), no_and_yes()
    answers = [-1 if all(map(is_no_answer, each)) else int(key in each) for each in lists]
    codes: Ints = np.array([*answers, -1], np.int32)[np.asarray(parent.codes)]
    cells = pl.Series([*levels, None], dtype=pl.String).gather(codes)
    question = parent.description or parent.name
    column = Column(
        f"{parent.name}: {name}",
        "category",
        cells,
        codes < 0,
        description=name,
        question=question,
        part_of=parent.name,
        hidden=parent.hidden,
    )
    return column.as_answers("yes-no", codes, levels, (0, 1))
