"""The lines of the list of columns, and what each says. A battery folds into one."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from covey.core.messages import tr, trn
from covey.prepare.captions import ROLE_TITLES, TYPE_TITLES
from covey.prepare.prepared import PlannedColumn
from covey.prepare.reasons import DESCRIBES
from covey.prepare.settings import ONE_TO_A_TABLE, Role
from covey_desktop.widgets.listing import Text

_MOST_LINES_UNFOLDED = 8
_MOST_IN_A_TIP = 12


class ColumnLine(NamedTuple):
    columns: tuple[PlannedColumn, ...]
    battery: str = ""
    """The heading, if the line stands for a whole battery or series."""
    nested: bool = False

    @property
    def key(self) -> tuple[str, str]:
        return self.battery, self.columns[0].name

    @property
    def can_label(self) -> bool:
        column = self.columns[0].column
        return not (self.battery or self.nested) and column.shown_type in ("category", "yes-no")


def lines_of(
    plan: Sequence[PlannedColumn], unfolded: Collection[str], sought: str
) -> list[ColumnLine]:
    """A search looks inside batteries, and a short list needs no folding."""
    if sought or len(plan) <= _MOST_LINES_UNFOLDED:
        found = (e for e in plan if sought in f"{e.name}\n{e.title}\n{e.battery}".casefold())
        return [ColumnLine((each,)) for each in found]
    batteries = defaultdict(list)
    for each in plan:
        batteries[each.battery].append(each)
    lines = []
    for each in plan:
        members = batteries[each.battery]
        if not each.battery:
            lines.append(ColumnLine((each,)))
        elif each is members[0]:
            members = sorted(members, key=lambda member: member.step or ())
            lines.append(ColumnLine(tuple(members), each.battery))
            if each.battery in unfolded:
                lines += [ColumnLine((member,), nested=True) for member in members]
    return lines


def battery_text(line: ColumnLine, used: int) -> Text:
    count = len(line.columns)
    if line.columns[0].step:
        facts = [trn("Series of {count}", "Series of {count}", count)]
    else:
        facts = [trn("{count} question", "{count} questions", count)]
    if 0 < used < count:
        facts.append(trn("{count} used", "{count} used", used))
    tips = [each.title for each in line.columns[:_MOST_IN_A_TIP]] + ["…"] * (count > _MOST_IN_A_TIP)
    return Text(line.battery, " · ".join(facts), tip="\n".join(tips), faded=not used)


def column_text(line: ColumnLine, role: Role) -> Text:
    planned = line.columns[0]
    column = planned.column
    describes = planned.reason in (DESCRIBES, "background")
    if role in ONE_TO_A_TABLE:
        facts = [ROLE_TITLES[role]]
    elif role == "ignore" and describes:
        facts = [tr("Describes only")]
    elif role == "ignore" and planned.why:
        facts = [planned.why[0].upper() + planned.why[1:]]
    else:
        facts = [TYPE_TITLES[column.shown_type]]
    if planned.log and role == "use":
        facts.append(tr("log"))
    if planned.period and role == "use":
        facts.append(tr("wraps"))
    if planned.weight != 1:
        facts.append(f"×{planned.weight:g}")
    if 0 < (missing := np.count_nonzero(column.missing) / len(column)) < 1:
        share = f"{missing:.0%}" if missing >= 0.005 else "<1%"
        facts.append(tr("{share} missing", share=share))
    tips = [
        planned.name != planned.title and tr("In the file: {name}", name=planned.name),
        column.description != planned.title and column.description,
        column.answers == "ordered" and " < ".join(column.levels[:_MOST_IN_A_TIP]),
        column.reason and tr("An identifier: {reason}.", reason=column.reason),
        describes and tr("It describes the clusters, but does not form them unless you tick it."),
        tr("Click for its title, role, type and weight."),
        line.can_label and tr("The tag makes it the label to compare the clusters with."),
    ]
    tip = "\n".join(each for each in tips if isinstance(each, str) and each)
    return Text(planned.title, " · ".join(facts), tip=tip, faded=role != "use")
