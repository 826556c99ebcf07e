"""Giving a column the type that was chosen for it, in this file or in one of new rows."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.wording import listed
from covey.data.columns import in_order, retyped
from covey.data.dataset import Dataset
from covey.data.table import Column, ShownType, Table
from covey.prepare.missing_codes import without_codes
from covey.prepare.places import paired, without_nowhere
from covey.prepare.prepared import PlannedColumn
from covey.prepare.settings import ColumnChoice

_MOST_ANSWERS = 100

_retyped: WeakKeyDictionary[Column, dict[object, Column]] = WeakKeyDictionary()


def as_type(column: Column, type: ShownType, order: tuple[str, ...] = ()) -> Column:
    """`retyped`, or `in_order` if ordered answers are given an order; computed once."""
    order = order if type == "ordered" else ()
    if type == column.shown_type and not order:
        return column
    known = _retyped.setdefault(column, {})
    if (type, order) not in known:
        known[type, order] = in_order(column, order) if order else retyped(column, type)
    return known[type, order]


def answers_to_order(table: Table, columns: Sequence[PlannedColumn]) -> list[tuple[str, bool]]:
    """The values of all these columns as they now stand, each with whether it counts."""
    as_read = dict(zip(table.names, table.columns, strict=True))
    answers: dict[str, tuple[str, bool]] = {}
    for each in sorted(columns, key=lambda each: -len(each.column.levels)):
        levels = as_type(as_read[each.name], "category").levels
        for level in (*each.order, *levels)[: _MOST_ANSWERS + 1]:
            answers.setdefault(level.casefold(), (level, not each.order or level in each.order))
        if len(answers) > _MOST_ANSWERS:
            message = tr(
                "There are more than {most} different values, too many to put in order by hand.",
                most=_MOST_ANSWERS,
            )
            raise CoveyError(message)
    return list(answers.values())


def with_places(columns: Sequence[Column], periods: Sequence[float]) -> list[Column]:
    """The same columns, with 0,0 missing wherever a longitude wraps round."""
    placed = list(columns)
    for latitude, longitude in paired(columns) if any(periods) else ():
        if periods[longitude]:
            placed[latitude], placed[longitude] = without_nowhere(
                placed[latitude], placed[longitude]
            )
    return placed


def matching_columns(dataset: Dataset, choices: Sequence[ColumnChoice]) -> dict[str, Column]:
    """The dataset's columns of the same names, with the same types and missing codes."""
    by_name = {column.name: column for column in dataset.table.columns}
    columns, absent = [], []
    for choice in choices:
        try:
            found = by_name.get(choice.name) or dataset.table.column(choice.name)
        except CoveyError:
            absent.append(f"“{choice.name}”")
            continue
        # A few new rows of a count may look like yes/no answers, and the other way round.
        counted = found.type == "number" and choice.type in ("number", "ordered", "yes-no")
        same = not choice.type or (counted and not choice.order)
        column = found if same else as_type(found, choice.type or found.type, choice.order)
        if column is not found and column.missing.all() and not found.missing.all():
            raise CoveyError(
                tr(
                    "“{column}” in {file} does not hold the kind of values that it did when the "
                    "clusters were made.",
                    column=choice.name,
                    file=dataset.name,
                )
            )
        columns.append(without_codes(column, choice.missing_codes or ()))
    if absent:
        message = tr(
            "{file} lacks {columns}, which the clusters are based on.",
            file=dataset.name,
            columns=listed(absent),
        )
        raise CoveyError(message)
    columns = with_places(columns, [choice.period or 0 for choice in choices])
    return {choice.name: column for choice, column in zip(choices, columns, strict=True)}
