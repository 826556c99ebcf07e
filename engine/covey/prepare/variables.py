"""What a space is told about the columns that it was made from."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from covey.core.arrays import Array, Ints
from covey.data.table import Column
from covey.prepare.encoding import Encoder
from covey.prepare.prepared import PlannedColumn
from covey.prepare.roles import DESCRIBES
from covey.prepare.settings import Preparation
from covey.prepare.summary import summary_of
from covey.spaces.variables import Kind, Variable, Variables, kind_of


def table_variables(
    plan: tuple[PlannedColumn, ...],
    columns: Mapping[str, Column],
    encoder: Encoder,
    preparation: Preparation,
    rows: Ints,
) -> Variables:
    """The `columns` in use, in the order of their features, then those that only describe."""
    projected = bool(preparation.components) or preparation.learn != "none"

    def make() -> tuple[Variable, ...]:
        planned = {each.name: each for each in plan}
        pinned = {
            each.name
            for each in preparation.columns
            if each.role or each.log is not None or each.weight != 1
        }
        made, start = [], 0
        for name in (*encoder.numbers, *encoder.categories):
            column, scaler = columns[name], encoder.numbers.get(name)
            width = 1 if scaler else len(encoder.categories[name].shown)
            made.append(
                Variable(
                    name,
                    _kind(column),
                    _cells(column),
                    range(0) if projected else range(start, start + width),
                    weight=planned[name].weight,
                    logged=planned[name].log,
                    pinned=name in pinned,
                    undo=scaler.undo if scaler else None,
                )
            )
            start += width
        spare = (
            Variable(each.name, _kind(each.column), each.column.codes, used=False)
            for each in plan
            if (each.role, each.reason) == ("ignore", DESCRIBES)
            and each.column.codes is not None
            and each.name not in pinned
        )
        return (*made, *spare)

    automatic = preparation.scale == "auto" and preparation.metric is None
    return Variables(cache(make), rows, automatic and not projected)


def followed_by_new(
    old: Variables, encoder: Encoder, columns: Mapping[str, Column], rows: Ints
) -> Variables:
    """The variables in use: the old rows, then these `rows` of a new table's `columns`."""

    def longer(variable: Variable) -> Variable:
        column, category = columns[variable.name], encoder.categories.get(variable.name)
        new = category.codes(column) if category else _cells(column)
        return replace(variable, cells=np.concatenate((variable.cells[old.rows], new[rows])))

    made = cache(lambda: tuple(map(longer, old.used)))
    return Variables(made, np.arange(len(old.rows) + len(rows)))


def _cells(column: Column) -> Array:
    return np.asarray(column.codes if column.numbers is None else column.numbers)


def _kind(column: Column) -> Kind:
    if column.numbers is None:
        return "binary" if len(column.levels) == 2 else "category"
    if column.answers == "ordered":
        return "ordered"
    summary = summary_of(column)
    kind = kind_of(np.unique(summary.sketch))
    return "ordered" if kind == "binary" and summary.distinct > 2 else kind
