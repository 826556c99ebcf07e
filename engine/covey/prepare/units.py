"""Which columns are measured in one unit, so that their geometry means something."""

from collections.abc import Collection, Sequence

import numpy as np

from covey.core.arrays import Floats, Mask
from covey.data.table import Column
from covey.prepare import names
from covey.prepare.summary import is_rating, summary_of

# How unequal spreads may be before one column would drown the others, by strength of evidence.
_RATIO_IF_NAMED = 30.0
_RATIO_IF_WIDE = 10.0
_RATIO_IF_NUMBERED = 3.0
_WIDE = 50


def in_one_unit(columns: Sequence[Column], series: Collection[Column]) -> set[Column]:
    """The columns that keep their relative spreads. Yes/no columns have no unit and no say."""
    measured = [each for each in columns if is_measured(each)]
    titles = [column.name for column in measured]
    if len(measured) < 2 or names.names_map_axes(titles):
        return set(measured)
    if 2 * len(curve := {each for each in measured if each in series}) > len(measured):
        return curve
    wide = len(measured) >= _WIDE
    units = {column.unit or names.unit_in(column.name) for column in measured}
    if len(units) > 1 and not (wide and "" in units):
        return set()
    spreads = np.array([summary_of(column).deviation for column in measured])
    if wide:
        if 2 * sum(is_rating(each) and summary_of(each).low != 0 for each in measured) > len(
            spreads
        ):
            return set()
        alike = ~_standing_apart(spreads, np.array([summary_of(each).mean for each in measured]))
        low, high = np.quantile(spreads[alike], (0.05, 0.95))
        ratio = _RATIO_IF_WIDE if "" in units else _RATIO_IF_NAMED
        if high > ratio * low or _in_two_blocks(spreads[alike]):
            return set()
        return {column for column, kept in zip(measured, alike, strict=True) if kept}
    if "" in units and not names.names_plain_axes(titles):
        return set()
    numbered = "" in units and any(each[-1].isdigit() for each in titles)
    ratio = _RATIO_IF_NUMBERED if numbered else _RATIO_IF_NAMED
    return set(measured) if spreads.max() <= ratio * spreads.min() else set()


def is_measured(column: Column) -> bool:
    summary = summary_of(column)
    return not (summary.binary or summary.constant)


def has_flags_among(columns: Sequence[Column], series: Collection[Column]) -> bool:
    """Whether some are yes/no answers, and not just the rarest of many like counts."""
    if len(columns) >= _WIDE and all(summary_of(column).whole for column in columns):
        return False
    return any(summary_of(column).binary and column not in series for column in columns)


def _standing_apart(spreads: Floats, means: Floats) -> Mask:
    """Columns far wider than the run of the others: an income beside sixty measurements."""
    logs = np.log(spreads)
    usual = np.median(logs)
    beyond = logs - usual > max(np.log(2), 6 * np.median(np.abs(logs - usual)))
    levels = np.abs(means - np.median(means))
    elsewhere = levels > np.maximum(spreads, 6 * np.median(levels))
    return np.asarray(beyond & (elsewhere | (logs - usual > np.log(4))))


def _in_two_blocks(spreads: Floats) -> bool:
    """Whether the spreads jump, with a good many columns on either side."""
    tenth = len(spreads) // 10
    middle = np.sort(spreads)[tenth : len(spreads) - tenth]
    return bool((middle[1:] > 2 * middle[:-1]).any())
