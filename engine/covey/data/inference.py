"""Deciding what each column holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from covey.core.arrays import Mask
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.data.answers import labelled, ordered, several
from covey.data.answers.ticks import with_ticks
from covey.data.cells import ABSENT, EMPTY, OTHER, Cells, trimmed
from covey.data.clock import may_be_times
from covey.data.compound import key_parts
from covey.data.content import Variable
from covey.data.conventions import Conventions, conventions_of
from covey.data.dates import may_be_dates
from covey.data.names import distinct_names, tidy_name
from covey.data.number_formats import formatted
from covey.data.numerals import may_be_numbers
from covey.data.options import ReadOptions
from covey.data.overlap import overlapped
from covey.data.quantities import Quantities
from covey.data.remarks import Remarks
from covey.data.table import Column
from covey.data.wordings import as_answers, declared_category, digits_among_words, worded

_LONG_COLUMN = 100_000
_WIDEST_SURVEY = 2000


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
        partial(typist.column, variable, name, index == 0 and unnamed_first)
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
        self._shows_points = bool(options.decimal) or self.conventions.shown_marks == {"point"}
        self._quantities = Quantities(options, self.conventions, self.remarks, len(variables) == 1)

    def column(self, variable: Variable, name: str, unnamed: bool) -> Column:
        cells = variable.cells
        missing = (cells.forms == EMPTY) | (cells.forms == ABSENT)
        declared = (
            variable.missing is not None
            or variable.formats
            or variable.type
            or variable.declared_weight
        )
        plain = not (
            declared or self._options.missing or missing.all()
        ) and self._quantities.are_plain(cells)
        if variable.missing is not None:
            missing |= variable.missing
        if any(self._also_missing):
            missing |= self._declared_missing(cells)
        column = Column(
            name,
            "number" if plain else "text",
            cells,
            missing,
            cells.numbers if plain else None,
            description=variable.description,
            decimal="point" if variable.pointed else self.conventions.decimal,
            date_order=self.conventions.dates,
            question=variable.question,
            annotations=variable.annotations,
            hidden=variable.hidden,
            declared_weight=variable.declared_weight,
            settled=variable.pointed or (plain and self._shows_points),
            coding=variable.coding,
        )
        if plain:
            return self._quantities.plain(column, cells, unnamed)
        if variable.type == "category":
            return declared_category(self._with_words_kept(column, variable), variable)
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
        if may_be_times(cells, column.name) and (timed := quantities.time(column, cells, style)):
            return timed
        are_lists = several.are_code_lists(
            cells, variable.literal or self._options.separator == ","
        )
        if may_be_numbers(cells) and not are_lists:
            found = digits_among_words(column, cells) or quantities.number(column, cells, unnamed)
            if found and found.type == "number" and variable.coding and variable.coding.labels:
                return labelled.labelled_number(found, variable.coding)
            if found:
                return found
        column = worded(
            self._with_words_kept(column, variable), cells, self._also_missing, self.remarks
        )
        return as_answers(column) if column.type == "category" and not are_lists else column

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
