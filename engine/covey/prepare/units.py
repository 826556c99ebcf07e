"""Whether columns are measured in one unit, so that their geometry means something."""

from collections.abc import Sequence

import numpy as np

from covey.data.table import Column
from covey.prepare import names
from covey.prepare.summary import summary_of

# How unequal spreads may be before one column would drown the others, by strength of evidence.
_RATIO_IF_NAMED = 30.0
_RATIO_IF_ALIKE = 10.0
_WIDE = 50


def share_a_unit(columns: Sequence[Column]) -> bool:
    """Judged by their names and spreads. Columns of 0 and 1 have no unit and no say."""
    measured = [
        each for each in columns if not (summary_of(each).flag or summary_of(each).constant)
    ]
    titles = [column.name for column in measured]
    if len(measured) < 2 or names.names_map_axes(titles):
        return True
    units = {column.unit or names.unit_in(column.name) for column in measured}
    if len(units) > 1 and (len(measured) < _WIDE or "" not in units):
        return False
    spreads = [summary_of(column).deviation for column in measured]
    low, high = np.quantile(spreads, (0.05, 0.95) if len(measured) >= _WIDE else (0, 1))
    if "" not in units or names.names_plain_axes(titles):
        return bool(high <= _RATIO_IF_NAMED * low)
    alike = len(measured) >= _WIDE or names.names_a_series(titles)
    return alike and bool(high <= _RATIO_IF_ALIKE * low)


def has_flags_among(columns: Sequence[Column]) -> bool:
    """Whether some are yes/no answers, and not just the rarest of many like counts."""
    if len(columns) >= _WIDE or names.names_a_series([column.name for column in columns]):
        return False
    return any(summary_of(column).flag for column in columns)
