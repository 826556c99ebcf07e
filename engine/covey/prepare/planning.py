"""Settling every column: the user's choices, and Covey's where there are none."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from covey.core.arrays import Ints
from covey.core.monitor import active_monitor
from covey.data.columns import retyped
from covey.data.dataset import Dataset
from covey.data.kinds import kind_entry
from covey.data.table import Column, ColumnType
from covey.prepare import names
from covey.prepare.missing_codes import settled_codes, suspected_code, without_codes
from covey.prepare.prepared import PlannedColumn
from covey.prepare.roles import DESCRIBES, MOST_LEVELS, suggest_roles
from covey.prepare.scaling import is_skewed
from covey.prepare.settings import ColumnChoice, Preparation, Role
from covey.prepare.summary import summary_of
from covey.prepare.units import share_a_unit
from covey.spaces.metrics import metric_named, traits_of

_MILD_SKEW = 1.0
_ONE_TO_A_TABLE: tuple[Role, ...] = ("label", "name", "weight")


def plan_columns(dataset: Dataset, preparation: Preparation) -> tuple[PlannedColumn, ...]:
    """Every column of the table, in order, with all decisions about it made."""
    table = dataset.described
    holds = kind_entry(dataset.kind).columns
    if holds == "pixels":
        return tuple(
            PlannedColumn(column, "ignore", "part of the image") for column in table.columns
        )
    said = {choice.name: choice for choice in preparation.columns}
    choices = [said.get(name) or ColumnChoice(name) for name in table.names]
    typed = [_typed(*pair) for pair in zip(table.columns, choices, strict=True)]
    suspects = [suspected_code(each) if each.type == "number" else None for each in typed]
    settled = settled_codes(suspects)
    plan = []
    for column, choice, suspect in zip(typed, choices, suspects, strict=True):
        codes = choice.missing_codes
        if codes is None:
            codes = (suspect,) if suspect is not None and suspect in settled else ()
        plan.append(
            PlannedColumn(
                without_codes(column, codes),
                "ignore",
                log=bool(choice.log) and column.type == "number",
                weight=choice.weight,
                missing_codes=codes,
                suspected_code=suspect if not codes and choice.missing_codes is None else None,
            )
        )
    plan = _with_roles(plan, choices, holds)
    metric = metric_named(preparation.metric or "euclidean")
    if preparation.scale == "auto" and traits_of(metric).norm:
        plan = _with_logarithms(plan, choices)
    return tuple(plan)


def column_with_role(plan: tuple[PlannedColumn, ...], role: Role) -> Column | None:
    """The label, row-name or row-weight column, if there is one."""
    return next((each.column for each in plan if each.role == role), None)


def row_names(plan: tuple[PlannedColumn, ...], rows: Ints) -> list[str]:
    """What to call these table rows: by the row-name column, or else by their number."""
    column = column_with_role(plan, "name")
    given = column.texts(rows) if column else [""] * len(rows)
    return [name or f"Row {row + 1}" for row, name in zip(rows.tolist(), given, strict=True)]


_retyped: WeakKeyDictionary[Column, dict[ColumnType, Column]] = WeakKeyDictionary()


def as_type(column: Column, type: ColumnType) -> Column:
    """`retyped`, computed once."""
    if type == column.type:
        return column
    known = _retyped.setdefault(column, {})
    if type not in known:
        known[type] = retyped(column, type)
    return known[type]


def _typed(column: Column, choice: ColumnChoice) -> Column:
    active_monitor().check()
    if choice.type:
        return as_type(column, choice.type)
    if choice.role == "label":
        return as_type(column, "category")
    if choice.role == "weight":
        return as_type(column, "number")
    if choice.role == "use" and column.type == "identifier":
        return as_type(column, "category" if column.numbers is None else "number")
    if column.type == "number" and names.names_a_code(column.name):
        summary = summary_of(column)
        if summary.whole and summary.distinct <= min(MOST_LEVELS, summary.count // 2):
            return as_type(column, "category")
    return column


def _with_roles(
    plan: list[PlannedColumn], choices: list[ColumnChoice], holds: str
) -> list[PlannedColumn]:
    suggested = suggest_roles([each.column for each in plan], for_text=holds == "texts")
    if holds == "descriptions":
        answers = [index for index, (role, _) in enumerate(suggested) if index and role == "label"]
        answers += [index for index, each in enumerate(plan) if index and each.column.levels]
        suggested = [("name", ""), *[("ignore", DESCRIBES) for _ in plan[1:]]]
        if answers:
            suggested[answers[0]] = ("label", "looks like a known answer")
    taken = {choice.role for choice in choices}.intersection(_ONE_TO_A_TABLE)
    settled = []
    for planned, choice, (role, reason) in zip(plan, choices, suggested, strict=True):
        chosen = choice.role or ("ignore" if role in taken else role)
        settled.append(replace(planned, role=chosen, reason=reason if chosen != "use" else ""))
    return settled


def _with_logarithms(plan: list[PlannedColumn], choices: list[ColumnChoice]) -> list[PlannedColumn]:
    used = {each.column for each in plan if each.role == "use" and each.column.type == "number"}
    if share_a_unit(list(used)):
        return plan
    skewed = {column for column in used if is_skewed(summary_of(column))}
    if 2 * len(skewed) > len(used):  # a table of amounts: treat its borderline columns alike
        skewed = {column for column in used if is_skewed(summary_of(column), _MILD_SKEW)}
    return [
        replace(each, log=True) if each.column in skewed and choice.log is None else each
        for each, choice in zip(plan, choices, strict=True)
    ]
