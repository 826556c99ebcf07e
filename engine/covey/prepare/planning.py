"""Settling every column: the user's choices, and Covey's where there are none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from covey.core.arrays import Ints
from covey.core.messages import tr
from covey.core.monitor import active_monitor
from covey.data.dataset import Dataset
from covey.data.kinds import kind_entry
from covey.data.table import Column
from covey.prepare import names
from covey.prepare.batteries import Member, find_batteries
from covey.prepare.cycles import as_calendar, natural_period, places_among
from covey.prepare.distances import metric_for
from covey.prepare.matching import as_type, with_places
from covey.prepare.missing_codes import settled_codes, suspected_code, without_codes
from covey.prepare.places import paired
from covey.prepare.prepared import PlannedColumn
from covey.prepare.reasons import DESCRIBES
from covey.prepare.roles import MOST_LEVELS, Suggestion, suggest_roles
from covey.prepare.scaling import is_skewed
from covey.prepare.series import find_series
from covey.prepare.settings import ONE_TO_A_TABLE, ColumnChoice, Preparation, Role
from covey.prepare.summary import summarise_all, summary_of
from covey.prepare.titles import titles_of
from covey.prepare.units import in_one_unit
from covey.spaces.metrics import traits_of

_MILD_SKEW = 1.0
_MOST_QUESTIONS = 3000  # wider tables are of genes or pixels, whose names are best left alone


def plan_columns(dataset: Dataset, preparation: Preparation) -> tuple[PlannedColumn, ...]:
    """Every column of the table, in order, with all decisions about it made."""
    table = dataset.described
    holds = kind_entry(dataset.kind).columns
    if holds == "pixels":
        return tuple(
            PlannedColumn(each, "ignore", "pixels", title=each.name) for each in table.columns
        )
    said = {choice.name: choice for choice in preparation.columns}
    unsaid = ColumnChoice("")
    choices = [as_calendar(each, said.get(each.name, unsaid)) for each in table.columns]
    summarise_all(table.columns)
    typed = [_typed(*pair) for pair in zip(table.columns, choices, strict=True)]
    codes, suspects = _missing_codes(typed, choices)
    columns = list(map(without_codes, typed, codes))
    longitudes = {index for _, index in paired(columns)}
    periods = [_period(each, choices[at], at in longitudes) for at, each in enumerate(columns)]
    columns = with_places(columns, periods)

    steps = find_series(columns)
    worded = len(columns) <= _MOST_QUESTIONS
    members = {i: m for i, m in find_batteries(columns).items() if i not in steps} if worded else {}
    batteries = {columns[index]: member.heading for index, member in members.items()}
    roles = _roles(columns, choices, batteries, holds)
    if steps:
        heading = f"{min(steps.values())[1]} – {max(steps.values())[1]}"
        members |= dict.fromkeys(steps, Member(heading, ""))
    headings, items = (
        [members[i][part] if i in members else "" for i in range(len(columns))] for part in (0, 1)
    )
    titles = titles_of(columns, items, headings) if worded else table.names
    plan = [
        PlannedColumn(
            column,
            *roles[at],
            log=bool(choice.log) and column.type == "number",
            weight=choice.weight,
            missing_codes=codes[at],
            suspected_code=suspects[at],
            title=choice.title or (column.name if at in steps else titles[at]),
            battery=headings[at],
            period=periods[at],
            step=steps.get(at),
            order=choice.order,
        )
        for at, (column, choice) in enumerate(zip(columns, choices, strict=True))
    ]
    if preparation.most_variable:
        plan = _most_variable(plan, choices, preparation.most_variable)
    traits = traits_of(metric_for([each for each in plan if each.role == "use"], preparation))
    if preparation.scale == "auto" and traits.norm and traits.scales_columns:
        plan = _with_logarithms(plan, choices)
    return tuple(plan)


def column_with_role(plan: tuple[PlannedColumn, ...], role: Role) -> Column | None:
    """The label, row-name or row-weight column, if there is one."""
    return next((each.column for each in plan if each.role == role), None)


def row_names(plan: tuple[PlannedColumn, ...], rows: Ints) -> list[str]:
    """What to call these table rows: by the row-name column, or else by their number."""
    column = column_with_role(plan, "name")
    given = column.texts(rows) if column else [""] * len(rows)
    numbered = tr("Row {number}")
    return [
        name or numbered.format(number=row + 1)
        for row, name in zip(rows.tolist(), given, strict=True)
    ]


def _typed(column: Column, choice: ColumnChoice) -> Column:
    active_monitor().check()
    if choice.type:
        return as_type(column, choice.type, choice.order)
    if choice.role == "label":
        return as_type(column, "category")
    if choice.role == "weight":
        return as_type(column, "number")
    if choice.role == "use" and column.type == "identifier":
        return as_type(column, "category" if column.numbers is None else "number")
    if column.type == "number" and column.answers != "ordered" and summary_of(column).whole:
        summary = summary_of(column)
        few = summary.distinct <= min(MOST_LEVELS, summary.count // 2)
        if few and names.names_a_code(column.name):
            return as_type(column, "category")
    return column


def _missing_codes(
    columns: Sequence[Column], choices: Sequence[ColumnChoice]
) -> tuple[list[tuple[float, ...]], list[float | None]]:
    """For each column, the codes that count as missing, and one that is only suspected."""
    suspects = [suspected_code(each) if each.type == "number" else None for each in columns]
    settled = settled_codes(suspects)
    codes: list[tuple[float, ...]] = []
    for index, (choice, suspect) in enumerate(zip(choices, suspects, strict=True)):
        found = (suspect,) if suspect is not None and suspect in settled else ()
        codes.append(found if choice.missing_codes is None else choice.missing_codes)
        if found or choice.missing_codes is not None:
            suspects[index] = None
    return codes, suspects


def _period(column: Column, choice: ColumnChoice, has_latitude: bool) -> float:
    if choice.period is not None:
        return choice.period if column.type == "number" else 0.0
    return 0.0 if choice.type else natural_period(column, has_latitude)


def _roles(
    columns: Sequence[Column],
    choices: Sequence[ColumnChoice],
    batteries: Mapping[Column, str],
    holds: str,
) -> list[Suggestion]:
    suggested = suggest_roles(columns, batteries, for_text=holds == "texts")
    if holds == "descriptions":
        answers = [index for index, (role, _) in enumerate(suggested) if index and role == "label"]
        answers += [index for index, each in enumerate(columns) if index and each.levels]
        suggested = [("ignore", DESCRIBES) if at else ("name", "") for at in range(len(columns))]
        if answers:
            suggested[answers[0]] = ("label", "answer")
    taken = {choice.role for choice in choices}.intersection(ONE_TO_A_TABLE)
    settled: list[Suggestion] = []
    for choice, (role, reason) in zip(choices, suggested, strict=True):
        chosen = choice.role or ("ignore" if role in taken else role)
        settled.append((chosen, reason if chosen != "use" else ""))
    return settled


def _most_variable(
    plan: list[PlannedColumn], choices: Sequence[ColumnChoice], count: int
) -> list[PlannedColumn]:
    """Columns that the user ticked come first."""
    ranks = {
        index: (choices[index].role == "use", summary_of(each.column).deviation)
        for index, each in enumerate(plan)
        if each.role == "use" and each.column.type == "number"
    }
    dropped = set(sorted(ranks, key=ranks.__getitem__, reverse=True)[count:])
    return [
        replace(each, role="ignore", reason="less-variable") if index in dropped else each
        for index, each in enumerate(plan)
    ]


def _with_logarithms(plan: list[PlannedColumn], choices: list[ColumnChoice]) -> list[PlannedColumn]:
    numbers = [each for each in plan if each.role == "use" and each.column.type == "number"]
    wrapped = {each.name for group in places_among(numbers) for each in group}
    plain = [each.column for each in numbers if not each.period and each.name not in wrapped]
    alike = in_one_unit(plain, {each.column for each in numbers if each.step})
    used = [each for each in plain if each not in alike and not each.answers]
    skewed = {column for column in used if is_skewed(summary_of(column))}
    if 2 * len(skewed) > len(used):  # a table of amounts: treat its borderline columns alike
        skewed = {column for column in used if is_skewed(summary_of(column), _MILD_SKEW)}
    return [
        replace(each, log=True) if each.column in skewed and choice.log is None else each
        for each, choice in zip(plan, choices, strict=True)
    ]
