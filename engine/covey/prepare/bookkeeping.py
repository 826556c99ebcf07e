"""Numbers that keep a file in order and measure nothing: codes, ranks, weights, copies."""

from collections.abc import Sequence

import numpy as np

from covey.core.arrays import Floats
from covey.data.table import Column
from covey.prepare import names
from covey.prepare.summary import Summary, summary_of

_SURE_COUNT = 20
_MOST_PLACES_IN_A_QUESTION = 12
_MOST_COLUMNS_TO_COMPARE = 200
_ROWS_TO_COMPARE = 1000


def why_not_a_measure(column: Column) -> str:
    """A reason's code, or "" for a quantity. Names only tip the balance; values decide."""
    summary = summary_of(column)
    if column.answers or column.unit or column.clock:
        return ""
    if _is_survey_weight(column, summary):
        return "weight"
    if summary.distinct > _MOST_PLACES_IN_A_QUESTION and _is_called_a_rank(column, summary):
        return "rank"
    if not summary.whole or summary.low < 0 or names.names_an_axis(column.name):
        return ""
    if summary.count >= _SURE_COUNT and _is_ranking(summary):
        return "rank"
    if summary.distinct == summary.count:
        return "identifier" if _numbers_the_rows(column, summary) else ""
    return "code" if _numbers_groups_of_rows(column, summary) else ""


def averages_one(column: Column) -> bool:
    """Survey weights are scaled to a mean of exactly 1."""
    summary = summary_of(column)
    return summary.low >= 0 and not summary.whole and abs(summary.mean - 1) < 0.002


def standardised_copies(columns: Sequence[Column]) -> set[Column]:
    """Statistics packages save z-scores beside their columns, which would then count twice."""
    if len(columns) > _MOST_COLUMNS_TO_COMPARE:
        return set()
    scores = {
        each
        for each in columns
        if abs(summary_of(each).mean) < 0.01 and abs(summary_of(each).deviation - 1) < 0.05
    }
    sources = [each for each in columns if each not in scores]
    copies = {score for score in scores if any(_is_z_score(score, each) for each in sources)}
    # Where a package has added several, one more is of a column that is held as a category.
    return copies | {each for each in scores if len(copies) > 1 and each.name[0] in "zZ"}


def agree_throughout(gaps: Floats) -> bool:
    """Whether two columns are the same but for rounding, wherever both have a value."""
    return bool(np.count_nonzero(gaps < 0.01) >= _SURE_COUNT and not (gaps >= 0.01).any())


def _is_z_score(score: Column, source: Column) -> bool:
    summary, head = summary_of(source), slice(_ROWS_TO_COMPARE)
    expected = (np.asarray(source.numbers)[head] - summary.mean) / summary.deviation
    gaps = np.abs(expected * summary_of(score).deviation - np.asarray(score.numbers)[head])
    return agree_throughout(gaps)


def _is_survey_weight(column: Column, summary: Summary) -> bool:
    if summary.low < 0:
        return False
    if names.names_a_survey_weight(column.name) or names.names_a_survey_weight(column.description):
        return True
    return names.names_a_weight(column.name) and not summary.whole and abs(summary.mean - 1) < 0.08


def _is_called_a_rank(column: Column, summary: Summary) -> bool:
    called = names.names_a_rank(column.name) or names.names_a_rank(column.description)
    return called and bool((summary.sketch % 0.5 == 0).all())


def _is_ranking(summary: Summary) -> bool:
    """1 to n in any order, where ties share the better place."""
    if summary.low != 1 or summary.distinct < summary.count / 2 or summary.high > summary.count:
        return False
    if len(summary.sketch) < summary.count:
        return summary.distinct == summary.count
    values, firsts = np.unique(summary.sketch, return_index=True)
    return bool((values == firsts + 1).all())


def _numbers_the_rows(column: Column, summary: Summary) -> bool:
    if summary.count < _SURE_COUNT:
        return False
    span = summary.high - summary.low + 1
    if names.names_a_thing(column.name):
        return span <= 10 * summary.count or _same_length(summary)
    rising = bool((np.diff(np.asarray(column.numbers)[~column.missing]) > 0).all())
    return summary.low >= 1000 and span <= summary.count * (3 if rising else 1)


def _numbers_groups_of_rows(column: Column, summary: Summary) -> bool:
    """Store 1, 1, 1, 2, 2, 2…: unlike a count, no value is much commoner than another."""
    named = names.names_a_thing(column.name)
    if summary.distinct < (3 if named else _SURE_COUNT) or summary.count < 2 * summary.distinct:
        return False
    consecutive = summary.low == 1 and summary.high == summary.distinct
    if not (named or consecutive):
        return False
    values = np.asarray(column.numbers)[~column.missing]
    in_runs = np.count_nonzero(np.diff(values)) == summary.distinct - 1
    counts = np.unique(summary.sketch, return_counts=True)[1]
    if not named:
        return in_runs and bool(np.ptp(counts) <= 1)
    even = counts.max() <= 2.5 * counts.mean()
    return in_runs or (consecutive and bool(even)) or (summary.low >= 100 and _same_length(summary))


def _same_length(summary: Summary) -> bool:
    return len(f"{summary.low:.0f}") == len(f"{summary.high:.0f}")
