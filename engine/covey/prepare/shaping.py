"""Adding and editing steps without losing the choices made about rows and columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.step import Step, applied, replayed
from covey.data.steps import DropRows, Group, Join, Pivot, Retype, Transpose
from covey.data.steps.recode import Meaning
from covey.data.table import Table
from covey.prepare.planning import column_with_role, plan_columns
from covey.prepare.prepared import PlannedColumn
from covey.prepare.reasons import NOT_MEASURES
from covey.prepare.settings import Preparation

Shaped = tuple[Dataset, Preparation]

_NOT_ADDED_UP = NOT_MEASURES - {"copy"}  # a line's total repeats its price and quantity


def with_step(dataset: Dataset, preparation: Preparation, step: Step, monitor: Monitor) -> Shaped:
    """One more step. The types, filters and ticks that it would outdate become steps before it."""
    before: list[Step] = []
    if not isinstance(step, Join | Retype) and dataset.matrix is None:
        with monitor.active():
            plan = plan_columns(dataset, preparation)
        read = step.spelled().casefold()
        wanted = [each for each in plan if step.reshapes or each.name.casefold() in read]
        if meanings := tuple(_meanings(dataset.table, wanted)):
            before.append(Retype(meanings))
        filters = preparation.filters if step.reshapes else ()
        if not step.keeps_rows:
            before += (
                [DropRows(tuple(sorted(preparation.left_out)))] if preparation.left_out else []
            )
            preparation = replace(preparation, left_out=())
        if step.reshapes:
            before += filters
            preparation = replace(preparation, filters=())
            step = _with_ticks(step, plan, preparation)
    shaped = replayed(dataset, (*dataset.steps, *before), monitor.part(0, 0.3))
    shaped = applied(shaped, step, monitor.part(0.3, 1))
    if step.reshapes:
        preparation = _after_reshaping(dataset, shaped, preparation)
    return shaped, preparation


def with_steps(
    dataset: Dataset, preparation: Preparation, steps: Sequence[Step], monitor: Monitor
) -> Shaped:
    """The table as read, after `steps`; with the choices that still apply."""
    shaped = replayed(dataset, steps, monitor)
    moving = [[each for each in some if not each.keeps_rows] for some in (dataset.steps, steps)]
    if moving[0] != moving[1] or len(shaped) != len(dataset):
        preparation = replace(preparation, left_out=())
    if any(each.reshapes for each in steps):
        return shaped, _after_reshaping(dataset, shaped, preparation, keep_roles=True)
    return shaped, fitting(preparation, shaped)


def fitting(preparation: Preparation, dataset: Dataset) -> Preparation:
    """Without what it says of columns that the dataset lacks."""
    names = {name.casefold(): name for name in dataset.described.names}
    names |= {name: name for name in dataset.described.names}

    def found(name: str) -> str:
        return names.get(name) or names.get(name.casefold(), "")

    return replace(
        preparation,
        columns=tuple(replace(c, name=n) for c in preparation.columns if (n := found(c.name))),
        filters=tuple(each for each in preparation.filters if found(each.column)),
    )


def _meanings(table: Table, plan: Sequence[PlannedColumn]) -> Iterator[Meaning]:
    as_read = dict(zip(table.names, table.columns, strict=True))
    for each in plan:
        column, old = each.column, as_read[each.name]
        if each.missing_codes:
            yield Meaning(each.name, column.type, tuple(map(repr, each.missing_codes)))
        elif column.answers == "ordered" and (column.levels != old.levels or not old.answers):
            yield Meaning(each.name, "ordered", column.levels)
        elif column.shown_type != old.shown_type:
            yield Meaning(each.name, column.shown_type)


def _with_ticks(step: Step, plan: tuple[PlannedColumn, ...], preparation: Preparation) -> Step:
    unticked = {each.name for each in preparation.columns if each.role not in (None, "use")}
    if isinstance(step, Group):
        numbers = [each for each in plan if each.column.type == "number"]
        unticked |= {each.name for each in numbers if each.reason in _NOT_ADDED_UP}
        return replace(step, without=tuple(sorted({*step.without, *unticked})))
    if not isinstance(step, Transpose):
        return step
    numbers = [each for each in plan if each.column.type == "number"]
    if sum(each.role == "use" for each in numbers) > 1:
        unticked |= {each.name for each in numbers if each.role != "use"}
    without = {*step.without, *(each.name for each in numbers if each.name in unticked)}
    naming = column_with_role(plan, "name") or column_with_role(plan, "label")
    names = step.names or (naming.name if naming else None)
    return replace(step, names=names, without=tuple(sorted(without)))


def _after_reshaping(
    old: Dataset, new: Dataset, preparation: Preparation, keep_roles: bool = False
) -> Preparation:
    """An id's constant columns describe the clusters; the figures made of its rows form them."""
    step = next(each for each in reversed(new.steps) if each.reshapes)
    preparation = fitting(preparation, new)
    if not keep_roles:
        kept = (replace(c, role=None) if c.role == "name" else c for c in preparation.columns)
        preparation = replace(preparation, columns=tuple(kept))
    constant: list[str] = []
    if isinstance(step, Group):
        types = {each.name: each.type for each in new.table.columns}
        constant = [each.name for each in step.totals if each.how == "constant"]
        constant = [name for name in constant if step.rfm or types[name] != "number"]
    elif isinstance(step, Pivot):
        constant = new.table.names[1 : new.table.names.index(step.headings[0])]
    if keep_roles:
        constant = [name for name in constant if name not in old.table.names]
    said = {each.name for each in preparation.columns if each.role in ("label", "weight")}
    return preparation.with_columns(*(name for name in constant if name not in said), role="ignore")
