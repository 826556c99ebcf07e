"""What one click on a notice does to the preparation."""

from collections.abc import Sequence
from dataclasses import replace

from covey.core.messages import tr
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.data.steps import Filter
from covey.prepare.odd_rows import leaving_out
from covey.prepare.prepared import PlannedColumn
from covey.prepare.settings import Preparation


def caption_of(notice: Notice, plan: Sequence[PlannedColumn]) -> str:
    match notice.remedy:
        case "components":
            return tr("Reduce to {count:g} principal components", count=notice.value)
        case "label":
            return tr("Use it as the label")
        case "weight":
            return tr("Weight the rows by it")
        case "leave-out":
            return tr("Leave them out")
        case "filter":
            return tr("Keep only {value}", value=_level(notice, plan))
        case "topics":
            return tr("Find its topics")
        case "model":
            return tr("Get the sentence model…")
    return tr("Treat {code:.10g} as missing", code=notice.value)


def remedied(
    notice: Notice, dataset: Dataset, plan: Sequence[PlannedColumn], preparation: Preparation
) -> Preparation:
    name = notice.column or ""
    match notice.remedy:
        case "components":
            return replace(preparation, components=int(notice.value or 0))
        case "label" | "weight":
            return preparation.with_role(notice.remedy, name)
        case "leave-out":
            return leaving_out(notice.code, dataset, plan, preparation)
        case "filter":
            condition = Filter(name, "=", _level(notice, plan))
            return replace(preparation, filters=(*preparation.filters, condition))
        case "topics":
            others = [each.name for each in plan if each.role == "use"]
            return replace(preparation.with_role("ignore", *others), metric=None).with_role(
                "use", name
            )
    codes = (*(preparation.choice(name).missing_codes or ()), notice.value)
    return preparation.with_columns(name, missing_codes=codes)


def _level(notice: Notice, plan: Sequence[PlannedColumn]) -> str:
    levels = next((each.column.levels for each in plan if each.name == notice.column), ())
    return "".join(levels[int(notice.value or 0) :][:1])
