"""Typing a column of words."""

import re
from collections import Counter
from dataclasses import replace
from statistics import fmean
from typing import cast

import numpy as np
import polars as pl

from covey.core.messages import tr
from covey.data import identifiers
from covey.data.answers import labelled, ordered
from covey.data.categories import in_declared_order, levels_of
from covey.data.cells import (
    ABSENT,
    OTHER,
    Cells,
    dictionary_coded,
    distinct_in,
    evenly_spread,
)
from covey.data.content import Variable
from covey.data.names import words_in
from covey.data.numerals import looks_like_number
from covey.data.quantities import ERRORS, FEW_VALUES
from covey.data.remarks import Remarks
from covey.data.table import Column

_SAMPLE = 200
_LONG_COLUMN = 100_000
_MOST_POINTS = 110
_MANY_VALUES = 50
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\W\d_]+")


def worded(column: Column, cells: Cells, also_missing: list[str], remarks: Remarks) -> Column:
    """A text, an identifier or a category."""
    texts = dictionary_coded(cells.series())
    values, places = (texts, slice(None)) if texts.dtype == pl.String else distinct_in(texts)
    errors = values.str.contains(ERRORS).fill_null(False).to_numpy()[places]
    column = replace(column, cells=texts, missing=column.missing | errors)
    present = texts.filter(~column.missing)
    if not len(present):
        return column
    sample = present.gather(evenly_spread(len(present), _SAMPLE)).to_list()
    tally = Counter(sample)
    wordy = fmean([len(_WORD.findall(text[:200])) for text in tally], tally.values()) >= 3.5
    exact = len(present) < _LONG_COLUMN or texts.dtype != pl.String
    distinct = present.n_unique() if exact else cast(int, present.approx_n_unique())
    many = distinct > _MANY_VALUES
    if wordy and (many or distinct > len(present) / 2):
        return column
    if identifiers.names_an_id(column.name) or (
        many and identifiers.names_a_numbering(column.name)
    ):
        return replace(column, type="identifier", reason=identifiers.BY_NAME)
    if distinct <= max(len(present) / 2, FEW_VALUES):
        if (word := _value_that_looks_missing(column.name, set(sample))) not in ("", *also_missing):
            column = _with_word_kept(column, cells, word, remarks)
        levels = levels_of(texts, column.missing)
        remarks.merged(column, levels.merged)
        category = replace(column, type="category", codes=levels.codes, levels=levels.names)
        if len(category.levels) < max(int(np.count_nonzero(~category.missing)), 2):
            return category
    return replace(column, type="identifier", reason=tr("nearly every row has its own value"))


def _with_word_kept(column: Column, cells: Cells, word: str, remarks: Remarks) -> Column:
    rows, texts = cells.with_form(ABSENT)
    rows = rows[(texts == word).to_numpy() & column.missing[rows]]
    if not len(rows):
        return column
    missing = column.missing.copy()
    missing[rows] = False
    remarks.kept_as_value(column, word, len(rows))
    return replace(column, missing=missing)


def digits_among_words(column: Column, cells: Cells) -> Column | None:
    """Bands such as 1, 2-4 and 5+, a scale with words at its ends, or 1 and 0 with yes."""
    if not len(cells.kept) or not len(words := cells.with_form(OTHER)[1]):
        return None
    sample = words.gather(evenly_spread(len(words), _SAMPLE)).unique()
    if len(sample) > ordered.MOST_BANDS or len(np.unique(cells.numbers[:5000])) > _MOST_POINTS:
        return None
    if all(looks_like_number(each) and not re.search("[<>+a-z]", each) for each in sample):
        return None
    levels = levels_of(cells.series(), column.missing)
    if len(levels.names) > _MOST_POINTS:
        return None
    category = replace(column, type="category", codes=levels.codes, levels=levels.names)
    found = as_answers(category, numbered=True)
    if len(found.levels) > ordered.MOST_BANDS:  # a slider
        return (
            replace(found, answers=None, codes=None, levels=(), level_values=())
            if found.answers
            else None
        )
    return found if found.answers else None


def declared_category(column: Column, variable: Variable) -> Column:
    texts = variable.cells.series()
    levels = levels_of(texts, column.missing, exact=True)
    column = replace(column, type="category", cells=texts, codes=levels.codes, levels=levels.names)
    if variable.coding and not variable.coding.is_text:
        return labelled.labelled_category(column, variable.coding)
    return as_answers(in_declared_order(column, variable.levels))


def as_answers(column: Column, numbered: bool = False) -> Column:
    """What a category's own levels show it to be. Scales of words wait for the other columns."""
    if len(column.levels) > _MOST_POINTS:
        return column
    if truths := ordered.yes_no_scale(column.levels):
        return ordered.on_scale(column, truths, "yes-no")
    is_numbered = numbered or len(column.levels) == 2 or len(column.levels) > ordered.MOST_BANDS
    if is_numbered and (scale := ordered.numbered_scale(column.levels)):
        return ordered.on_scale(column, scale)
    return ordered.without_refusals(column)


def _value_that_looks_missing(name: str, values: set[str]) -> str:
    """Beside +, a dash is a minus; among codes of places, NA is North America or Namibia."""
    if "+" in values:
        return "-"
    are_codes = all(re.fullmatch("[A-Z]{2,5}", value) for value in values)
    regions = not values.isdisjoint({"EU", "EMEA", "APAC", "LATAM"})
    countries = "country" in words_in(name) and max(map(len, values)) == 2
    return "NA" if are_codes and (regions or countries) else ""
