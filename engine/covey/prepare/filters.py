"""Which rows take part."""

import operator

import numpy as np

from covey.core.arrays import Ints, Mask
from covey.core.errors import CoveyError
from covey.data.columns import parse_value
from covey.data.table import Column, Table
from covey.prepare.prepared import PlannedColumn
from covey.prepare.settings import Preparation, RowFilter

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def kept_rows(plan: tuple[PlannedColumn, ...], preparation: Preparation) -> Ints:
    """The rows that meet every filter and were not left out by hand."""
    table = Table(tuple(each.column for each in plan))
    kept = np.ones(len(table), np.bool_)
    for condition in preparation.filters:
        kept &= _meets(table.column(condition.column), condition)
    kept[np.array(preparation.left_out, np.int64)] = False
    return np.flatnonzero(kept)


def _meets(column: Column, condition: RowFilter) -> Mask:
    comparison = condition.comparison
    if comparison in ("missing", "present"):
        return np.asarray(column.missing == (comparison == "missing"))
    measured = column.type in ("number", "date")
    if comparison in _ORDERINGS:
        if column.numbers is None:
            raise CoveyError(
                f"“{column.name}” holds neither numbers nor dates, so it cannot be filtered "
                f"with {comparison}. Use =, != or contains."
            )
        value = parse_value(column, condition.value)
        return np.asarray(_ORDERINGS[comparison](column.numbers, value))
    if measured and comparison != "contains":
        same = np.asarray(column.numbers == parse_value(column, condition.value))
    else:
        wanted = condition.value.strip().lower()
        cells = column.series().fill_null("").str.strip_chars().str.to_lowercase()
        found = (
            cells.str.contains(wanted, literal=True)
            if comparison == "contains"
            else cells == wanted
        )
        same = found.to_numpy()
    return ~same if comparison == "!=" else same
