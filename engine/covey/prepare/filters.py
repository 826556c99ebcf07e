"""Which rows take part."""

import numpy as np

from covey.core.arrays import Ints
from covey.data.table import Table
from covey.prepare.prepared import PlannedColumn
from covey.prepare.settings import Preparation


def kept_rows(plan: tuple[PlannedColumn, ...], preparation: Preparation) -> Ints:
    """The rows that meet every filter and were not left out by hand."""
    table = Table(tuple(each.column for each in plan))
    kept = np.ones(len(table), np.bool_)
    for condition in preparation.filters:
        kept &= condition.met_by(table.column(condition.column))
    kept[np.array(preparation.left_out, np.int64)] = False
    return np.flatnonzero(kept)
