"""The distance that a table gets when none is chosen."""

from collections.abc import Sequence

import numpy as np

from covey.prepare.places import place_of
from covey.prepare.prepared import PlannedColumn
from covey.prepare.settings import Preparation
from covey.prepare.summary import is_sparse_count, summary_of
from covey.spaces.metrics import metric_named

_FEWEST_SPECIES = 8
_LEAST_ZEROS = 0.4
_UNEQUAL_TOTALS = 0.5
_ROWS_TO_JUDGE = 2000


def metric_for(used: Sequence[PlannedColumn], preparation: Preparation) -> str:
    if preparation.metric:
        return metric_named(preparation.metric)
    scaled = any(each.scaler or each.log for each in preparation.columns)
    scaled |= any(each.weight != 1 for each in used)
    untouched = (preparation.scale, preparation.scale_rows, preparation.learn) == (
        "auto",
        "none",
        "none",
    )
    if scaled or not untouched or preparation.components:
        return "euclidean"
    if len(used) == 2 and (place := place_of(used)) and place.longitude.period:
        return "great-circle"
    return "hellinger" if _are_abundances(used) else "euclidean"


def _are_abundances(used: Sequence[PlannedColumn]) -> bool:
    """Counts of many kinds, mostly absent, in rows that range from poor to rich.

    Two poor rows share many zeros, and a straight line would take that for likeness: Legendre
    and Gallagher (2001), doi:10.1007/s004420100716.
    """
    columns = [each.column for each in used]
    if len(columns) < _FEWEST_SPECIES or any(each.step for each in used):
        return False
    for column in columns:
        plain = column.type == "number" and column.answers != "ordered" and not column.unit
        if not (plain and summary_of(column).whole and summary_of(column).low >= 0):
            return False
    if 2 * sum(map(is_sparse_count, columns)) <= len(columns):
        return False
    stride = -(-len(columns[0]) // _ROWS_TO_JUDGE)
    counts = np.array([np.asarray(each.numbers)[::stride] for each in columns[:_ROWS_TO_JUDGE]])
    totals = np.nansum(counts, axis=0)
    return bool(
        (counts == 0).mean() >= _LEAST_ZEROS
        and (totals == 0).mean() < 0.1
        and totals.std() >= _UNEQUAL_TOTALS * totals.mean()
    )
