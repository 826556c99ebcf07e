"""Clustering a table's columns in place of its rows."""

from typing import NamedTuple

import numpy as np

from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.steps import Transpose
from covey.data.table import Table
from covey.prepare.settings import Preparation
from covey.prepare.shaping import with_step

_MOST_QUESTIONS = 500
_ROWS_TO_JUDGE = 5000


class Turned(NamedTuple):
    dataset: Dataset
    preparation: Preparation
    scales: int | None
    """How many groups of columns there seem to be; None if there are too few rows to tell."""


def columns_as_rows(dataset: Dataset, preparation: Preparation, monitor: Monitor) -> Turned:
    """The number columns in use become the rows, alike if they rise and fall together.

    Opposites count as alike, so a question worded the other way round stays with its scale.
    """
    turned, preparation = with_step(dataset, preparation, Transpose(), monitor)
    compared = Preparation(preparation.columns, metric="abscorrelation")
    return Turned(turned, compared, _factors(turned.table))


def _factors(turned: Table) -> int | None:
    """Components stronger than any that noise gives: Marchenko and Pastur (1967)."""
    answers = [each.numbers for each in turned.columns[:_ROWS_TO_JUDGE] if each.type == "number"]
    if not 3 <= len(turned) <= min(_MOST_QUESTIONS, len(answers)):
        return None
    values = np.ma.masked_invalid(np.array(answers))
    scores = ((values - values.mean(axis=0)) / values.std(axis=0)).filled(0)
    by_chance = np.sqrt(scores.shape).sum()
    return max(2, int(np.count_nonzero(np.linalg.svdvals(scores) > by_chance)))
