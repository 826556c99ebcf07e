"""A typing tool's rule: each answer gives each cluster points, and the most points win.

The workbook that `export.typing_workbook` writes does the same sums in formulas.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints, Mask
from covey.core.clustering import UNPLACED
from covey.data.table import Column, Table

DECIMALS = 6
"""Scores are rounded, so that Covey and a spreadsheet see the same ties."""

_BLANK, _UNKNOWN = -1, -2


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    points: tuple[tuple[float, ...], ...]
    """Answers × clusters; for a number, one line of points for each unit."""
    blank: tuple[float, ...] = ()
    """The points for no answer."""
    answers: tuple[str, ...] = ()
    """For a number, the words that some of its values go by."""
    codes: tuple[float, ...] = ()
    """The number for each of `answers`, if they have any."""
    non_answers: tuple[str, ...] = ()
    """Words and codes that count as no answer."""
    limits: tuple[float, float] | None = None
    """For a number: values beyond these count as these."""
    usual: float = 0.0
    """For a number: what no answer counts as."""
    shift: float | None = None
    """For a number: if given, the points are for the logarithm of the value plus this."""

    def scaled(self, numbers: Floats) -> Floats:
        assert self.limits
        held = np.clip(numbers, *self.limits)
        return held if self.shift is None else np.log(held + self.shift)


@dataclass(frozen=True)
class Scorecard:
    questions: tuple[Question, ...]
    base: tuple[float, ...]
    """The points that each cluster starts with."""
    accuracy: float
    """The share of held-out rows that such a rule placed in their own cluster."""
    cluster_accuracies: tuple[float, ...]
    curve: tuple[tuple[int, float], ...]
    """The accuracy with each number of questions."""

    @property
    def columns(self) -> list[str]:
        return [each.name for each in self.questions]

    def suits(self, table: Table, used: Sequence[str]) -> bool:
        """Whether the table has its questions, but not every column that formed the clusters."""
        there = {key_of(name) for name in table.names}
        return there >= {*map(key_of, self.columns)} and not there >= {*map(key_of, used)}

    def place(self, columns: Sequence[Column]) -> tuple[Ints, Mask]:
        """Labels from a column for each question, and the rows with an answer that is not listed.

        Those rows, and rows with no answer at all, are `UNPLACED`.
        """
        scores = np.tile(self.base, (len(columns[0]), 1))
        answered, unknown = np.zeros((2, len(scores)), np.bool_)
        cells = [_Cells(*pair) for pair in zip(self.questions, columns, strict=True)]
        in_words = sum(each.lead_of_words for each in cells) >= 0
        for question, column, own in zip(self.questions, columns, cells, strict=True):
            places = own.places(in_words)
            if question.limits:
                numbers = np.append(question.codes, (np.nan, np.nan))[places]
                if column.numbers is not None:
                    numbers = np.where(places == _UNKNOWN, column.numbers, numbers)
                values = question.scaled(np.nan_to_num(numbers, nan=question.usual))
                scores += np.outer(values, question.points[0])
                unknown |= np.isnan(numbers) & (places == _UNKNOWN)
            else:
                scores += np.array([*question.points, question.blank, question.blank])[places]
                unknown |= places == _UNKNOWN
            answered |= places != _BLANK
        labels = scores.round(DECIMALS).argmax(axis=1).astype(np.int32)
        return np.where(answered & ~unknown, labels, UNPLACED), unknown


class _Cells:
    """A column's cells as places among a question's answers, read as words or as codes."""

    def __init__(self, question: Question, column: Column) -> None:
        self._texts = column.series().fill_null("")
        self._distinct = self._texts.unique().to_list()
        keys = list(map(key_of, self._distinct))
        blank = dict.fromkeys(map(key_of, ("", *question.non_answers)), _BLANK)
        words = {key_of(each): place for place, each in enumerate(question.answers)}
        codes = {code: place for place, code in enumerate(question.codes)}
        if question.limits:  # a number is itself, whatever a label says
            words = {key: place for key, place in words.items() if isinstance(key, str)}
        self._as_words = np.array([(blank | words).get(key, _UNKNOWN) for key in keys], np.int64)
        self._as_codes = np.array([(blank | codes).get(key, _UNKNOWN) for key in keys], np.int64)
        self.lead_of_words = int((self._as_words >= 0).sum() - (self._as_codes >= 0).sum())

    def places(self, in_words: bool) -> Ints:
        """A label such as “9” may stand for the code 10, so the reading that fits more wins."""
        first, second = self._as_words, self._as_codes
        if self.lead_of_words < 0 or not (self.lead_of_words or in_words):
            first, second = second, first
        found = pl.Series(np.where(first == _UNKNOWN, second, first))
        return self._texts.replace_strict(self._distinct, found, return_dtype=pl.Int64).to_numpy()


def key_of(text: str) -> str | float:
    """What an answer is matched by."""
    with suppress(ValueError):
        if np.isfinite(number := float(text)):
            return number
    return " ".join(text.lower().split())
