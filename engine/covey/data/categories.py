"""A column's different values, with spellings of the same one brought together."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from covey.core.arrays import Ints, Mask
from covey.data.answers.words import TRUTHS, key_of
from covey.data.cells import distinct_in, trimmed
from covey.data.table import Column

_MARKS = {"1": "yes", "present": "yes", "0": "no", "absent": "no"}
_MOST_TO_COMPARE = 20_000


@dataclass(frozen=True, eq=False)
class Levels:
    codes: Ints
    names: tuple[str, ...]
    merged: list[tuple[str, str]]
    """Spellings, each with the visibly different one that it was taken for."""


def levels_of(texts: pl.Series, missing: Mask, exact: bool = False) -> Levels:
    """Each level is named by its commonest spelling; they are in natural order, 2 before 10.

    With `exact`, as for declared values, different spellings stay apart.
    """
    values, cells = distinct_in(texts)
    bare = trimmed(values)
    tallies = np.bincount(cells[~missing] if missing.any() else cells, minlength=len(values))
    if len(values) > _MOST_TO_COMPARE:
        used = bare.filter(tallies > 0).drop_nulls().unique()
        if len(used) > _MOST_TO_COMPARE:
            return _as_they_are(bare, used.sort(), cells, missing)
    # Not with Polars, whose calls cost more than a short column does.
    listed, tally = bare.to_list(), Counter[str]()
    for text, count in zip(listed, tallies.tolist(), strict=True):
        if count and text is not None:
            tally[text] += count
    spellings = sorted(tally, key=lambda text: (-tally[text], text))
    counts = [tally[text] for text in spellings]
    usual = list(map(_tidied, spellings)) if exact else _usual_spellings(spellings, counts)
    names = sorted(set(usual), key=_natural_order)
    places = {name: index for index, name in enumerate(names)}
    indexes = {spelling: places[name] for spelling, name in zip(spellings, usual, strict=True)}
    codes = np.array([indexes.get(text, -1) for text in listed], np.int32)
    merged = [
        (spelling, name)
        for spelling, name in zip(spellings, usual, strict=True)
        if spelling != name and _tidied(spelling) != name
    ]
    return Levels(np.where(missing, np.int32(-1), codes[cells]), tuple(names), merged)


def _as_they_are(values: pl.Series, names: pl.Series, cells: Ints, missing: Mask) -> Levels:
    places = np.arange(len(names), dtype=np.int32)
    codes = values.replace_strict(names, places, default=-1, return_dtype=pl.Int32)
    # In parts, since Polars holds the GIL while it makes a list.
    parts = (names.slice(at, _MOST_TO_COMPARE) for at in range(0, len(names), _MOST_TO_COMPARE))
    listed = tuple(name for part in parts for name in part.to_list())
    return Levels(
        np.where(missing, np.int32(-1), codes.fill_null(-1).to_numpy()[cells]), listed, []
    )


def in_declared_order(column: Column, order: Sequence[str]) -> Column:
    """A category with its levels as they run in `order`, and any others after them."""
    places = {_tidied(level): place for place, level in enumerate(order)}
    moved = np.argsort([places.get(level, len(order)) for level in column.levels], kind="stable")
    codes = np.append(np.argsort(moved), -1).astype(np.int32)[np.asarray(column.codes)]
    return replace(column, codes=codes, levels=tuple(column.levels[index] for index in moved))


def answer_in(level: str) -> str | None:
    """`yes` or `no`, if that is what the level says."""
    key = key_of(level)
    return TRUTHS.get(key) or _MARKS.get(key)


def _usual_spellings(spellings: list[str], counts: list[int]) -> list[str]:
    keys = [key_of(spelling) for spelling in spellings]
    truths = set(keys) <= TRUTHS.keys() and not {"t", "f", "n"} <= set(keys) and "j" not in keys
    commonest: dict[str, tuple[str, int]] = {}
    usual = []
    for spelling, key, count in zip(spellings, keys, counts, strict=True):
        name, most = commonest.setdefault(TRUTHS[key] if truths else key, (spelling, count))
        # Case tells short codes apart, such as the genotypes AA, Aa and aa, unless it is a slip.
        is_code = len(key) <= 2 and count * 4 >= most and not (truths or set(keys) <= {"m", "f"})
        usual.append(_tidied(spelling if is_code and spelling.isalpha() else name))
    return usual


def _tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _natural_order(name: str) -> tuple[int, float, list[str], str]:
    if re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", name):
        return 0, float(name.replace(",", ".")), [], name
    parts = re.split(r"([0-9]+)", name.casefold())
    return 1, 0.0, [part.zfill(24) if part.isdigit() else part for part in parts], name
