"""The label and row-weight columns, as a space takes them."""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.prepare.matching import as_type
from covey.prepare.planning import column_with_role
from covey.prepare.prepared import PlannedColumn
from covey.spaces.space import Known


def known_labels(plan: tuple[PlannedColumn, ...], rows: Ints) -> Known | None:
    column = column_with_role(plan, "label")
    if column is None:
        return None
    classes = as_type(column, "category")
    assert classes.codes is not None
    return Known(classes.codes[rows], classes.levels)


def row_weights(plan: tuple[PlannedColumn, ...]) -> Floats | None:
    """Every table row's weight; 0 where the cell is empty."""
    column = column_with_role(plan, "weight")
    if column is None:
        return None
    weights = as_type(column, "number").numbers
    assert weights is not None
    if (weights < 0).any() or not (weights > 0).any():
        raise CoveyError(
            tr("To weight the rows, “{column}” must hold positive numbers.", column=column.name)
        )
    return np.asarray(np.nan_to_num(weights))
