"""Deciding what each column holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean
from typing import cast

import numpy as np
import polars as pl

from covey.core.arrays import Mask
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.data import identifiers
from covey.data.answers import labelled, ordered, several
from covey.data.answers.ticks import with_ticks
from covey.data.categories import in_declared_order, levels_of
from covey.data.cells import ABSENT, EMPTY, OTHER, Cells, evenly_spread, trimmed
from covey.data.clock import may_be_times
from covey.data.compound import key_parts
from covey.data.content import Variable
from covey.data.conventions import Conventions, conventions_of
from covey.data.dates import may_be_dates
from covey.data.names import distinct_names, tidy_name, words_in
from covey.data.number_formats import formatted
from covey.data.numerals import looks_like_number, may_be_numbers
from covey.data.options import ReadOptions
from covey.data.overlap import overlapped
from covey.data.quantities import ERRORS, FEW_VALUES, Quantities
from covey.data.remarks import Remarks
from covey.data.table import Column

_SAMPLE = 200
_LONG_COLUMN = 100_000
_WIDEST_SURVEY = 2000
_MOST_POINTS = 110
_MANY_VALUES = 50
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\W\d_]+")


@dataclass(frozen=True)
class Typed:
    columns: tuple[Column, ...]
    notices: tuple[Notice, ...]
    conventions: Conventions


def typed(variables: Sequence[Variable], options: ReadOptions, monitor: Monitor) -> Typed:
    """Type every column. What one column cannot settle, the others or `options` do."""
    typist = _Typist(variables, options)
    given = [tidy_name(variable.name) for variable in variables]
    names, unnamed_first = distinct_names(given), not given[0] and any(given)
    jobs = (
        partial(typist.column, replace(variable, name=name), index == 0 and unnamed_first)
        for index, (variable, name) in enumerate(zip(variables, names, strict=True))
    )
    columns: list[Column] = []
    for column in overlapped(jobs, 2 if len(variables[0].cells) >= _LONG_COLUMN else 1):
        monitor.progress(len(columns), len(variables))
        columns.append(column)
    if len(columns) <= _WIDEST_SURVEY:
        for index in range(1, len(columns)):
            if not given[index] and given[index - 1] and _are_footnote_marks(columns[index]):
                columns[index] = _as_identifier(columns[index], tr("it holds footnote marks"))
        columns = _with_parts(ordered.with_scales(with_ticks(columns)), monitor)
        typist.remarks.answers(columns)
    return Typed(tuple(columns), typist.remarks.notices(names), typist.conventions)


def _are_footnote_marks(column: Column) -> bool:
    marks = all(re.fullmatch(r"[a-z]{1,2}(, ?[a-z]{1,2})*|[*†‡]+", each) for each in column.levels)
    return marks and column.type == "category" and bool(column.missing.any())


def _as_identifier(column: Column, reason: str) -> Column:
    return replace(column, type="identifier", codes=None, levels=(), reason=reason)


def _with_parts(columns: list[Column], monitor: Monitor) -> list[Column]:
    """Each column, followed by any that its cells are made of."""
    taken, result = {column.name for column in columns}, []
    for column in columns:
        monitor.check()
        parts = key_parts(column)
        found = (
            [_as_identifier(column, tr("it joins several codes")), *parts] if parts else [column]
        )
        is_words = column.numbers is None and not (column.coding and column.coding.worded)
        if len(found) == 1 and is_words and len(columns) > 1:  # alone, they are baskets
            found = several.split_answers(column) or found
        result += [found[0], *(each for each in found[1:] if each.name not in taken)]
        taken.update(each.name for each in found)
    return result


class _Typist:
    def __init__(self, variables: Sequence[Variable], options: ReadOptions) -> None:
        self._options = options
        self._also_missing = [each.strip() for each in (options.missing or "").split(";")]
        self.remarks = Remarks()
        guessed = [each.cells for each in variables if not (each.pointed or each.type)]
        self.conventions = conventions_of(guessed, options)
        self._quantities = Quantities(options, self.conventions, self.remarks, len(variables) == 1)

    def column(self, variable: Variable, unnamed: bool) -> Column:
        cells = variable.cells
        missing = (cells.forms == EMPTY) | (cells.forms == ABSENT)
        if variable.missing is not None:
            missing |= variable.missing
        if any(self._also_missing):
            missing |= self._declared_missing(cells)
        column = Column(
            variable.name,
            "text",
            cells,
            missing,
            description=variable.description,
            decimal="point" if variable.pointed else self.conventions.decimal,
            date_order=self.conventions.dates,
            question=variable.question,
            annotations=variable.annotations,
            hidden=variable.hidden,
            declared_weight=variable.declared_weight,
            settled=variable.pointed,
            coding=variable.coding,
        )
        if variable.type == "category":
            return self._declared_category(self._with_words_kept(column, variable), variable)
        if missing.all():
            return column
        if variable.formats is None:
            return self._by_cells(column, variable, unnamed)
        look = formatted(cells, variable.formats)
        column = replace(column, cells=look.shown, unit=look.unit, number_format=look.usual.code)
        if look.are_codes:
            reason = tr("its cells are formatted as codes")
            return replace(
                column, type="identifier", numbers=np.array(cells.numbers), reason=reason
            )
        style = look.usual.code if look.usual.kind == "clock" else ""
        column = self._by_cells(column, replace(variable, cells=look.cells), unnamed, style)
        return replace(column, settled=True) if look.unit else column

    def _by_cells(
        self, column: Column, variable: Variable, unnamed: bool, style: str = ""
    ) -> Column:
        cells, quantities = variable.cells, self._quantities
        if may_be_dates(cells) and (dated := quantities.date(column, cells)):
            return dated
        if may_be_times(cells) and (timed := quantities.time(column, cells, style)):
            return timed
        are_lists = several.are_code_lists(
            cells, variable.literal or self._options.separator == ","
        )
        if may_be_numbers(cells) and not are_lists:
            found = self._digits_among_words(column, cells) or quantities.number(
                column, cells, unnamed
            )
            if found and found.type == "number" and variable.coding and variable.coding.labels:
                return labelled.labelled_number(found, variable.coding)
            if found:
                return found
        column = self._words(self._with_words_kept(column, variable), cells)
        return _as_answers(column) if column.type == "category" and not are_lists else column

    def _digits_among_words(self, column: Column, cells: Cells) -> Column | None:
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
        found = _as_answers(category, numbered=True)
        if len(found.levels) > ordered.MOST_BANDS:  # a slider
            return (
                replace(found, answers=None, codes=None, levels=(), level_values=())
                if found.answers
                else None
            )
        return found if found.answers else None

    def _declared_category(self, column: Column, variable: Variable) -> Column:
        texts = variable.cells.series()
        levels = levels_of(texts, column.missing, exact=True)
        column = replace(
            column, type="category", cells=texts, codes=levels.codes, levels=levels.names
        )
        if variable.coding and not variable.coding.is_text:
            return labelled.labelled_category(column, variable.coding)
        return _as_answers(in_declared_order(column, variable.levels))

    def _with_words_kept(self, column: Column, variable: Variable) -> Column:
        """Where the format itself says what is missing, NA and a dash are words like any other."""
        if not variable.literal:
            return column
        words = variable.cells.forms == ABSENT
        if variable.missing is not None:
            words &= ~variable.missing
        if any(self._also_missing):
            words &= ~self._declared_missing(variable.cells)
        return replace(column, missing=column.missing & ~words)

    def _declared_missing(self, cells: Cells) -> Mask:
        words = pl.Series(self._also_missing)
        found = np.isin(cells.numbers, Cells.of_texts(words).numbers)
        for rows, texts in map(cells.with_form, (OTHER, ABSENT)):
            found[rows] = (
                trimmed(texts).str.to_lowercase().is_in(words.str.to_lowercase().to_list())
            )
        return found

    def _words(self, column: Column, cells: Cells) -> Column:
        texts = cells.series()
        errors = texts.str.contains(ERRORS).fill_null(False).to_numpy()
        column = replace(column, cells=texts, missing=column.missing | errors)
        present = texts.filter(~column.missing)
        if not len(present):
            return column
        sample = present.gather(evenly_spread(len(present), _SAMPLE)).to_list()
        wordy = fmean(len(_WORD.findall(text[:200])) for text in sample) >= 3.5
        exact = len(present) < _LONG_COLUMN
        distinct = present.n_unique() if exact else cast(int, present.approx_n_unique())
        many = distinct > _MANY_VALUES
        if wordy and (many or distinct > len(present) / 2):
            return column
        if identifiers.names_an_id(column.name) or (
            many and identifiers.names_a_numbering(column.name)
        ):
            return replace(column, type="identifier", reason=identifiers.BY_NAME)
        if distinct <= max(len(present) / 2, FEW_VALUES):
            category = self._category(self._with_lookalikes_kept(column, cells, set(sample)), texts)
            if len(category.levels) < max(int(np.count_nonzero(~category.missing)), 2):
                return category
        return replace(column, type="identifier", reason=tr("nearly every row has its own value"))

    def _with_lookalikes_kept(self, column: Column, cells: Cells, values: set[str]) -> Column:
        word = _value_that_looks_missing(column.name, values)
        rows, texts = cells.with_form(ABSENT)
        rows = rows[(texts == word).to_numpy() & column.missing[rows]]
        if not len(rows) or word in self._also_missing:
            return column
        missing = column.missing.copy()
        missing[rows] = False
        self.remarks.kept_as_value(column, word, len(rows))
        return replace(column, missing=missing)

    def _category(self, column: Column, texts: pl.Series) -> Column:
        levels = levels_of(texts, column.missing)
        self.remarks.merged(column, levels.merged)
        return replace(column, type="category", codes=levels.codes, levels=levels.names)


def _as_answers(column: Column, numbered: bool = False) -> Column:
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
