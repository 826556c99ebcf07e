"""In a survey, the answers form the segments. The rest describes them, or is the tool's own."""

from collections.abc import Mapping, Sequence

import numpy as np

from covey.data.table import Column
from covey.prepare import names
from covey.prepare.bookkeeping import agree_throughout, averages_one
from covey.prepare.reasons import DESCRIBES
from covey.prepare.summary import is_rating

_FEWEST_QUESTIONS = 5
_SHARE_OF_QUESTIONS = 0.8
_ROWS_TO_COMPARE = 200


def tool_columns(columns: Sequence[Column]) -> set[Column]:
    """A survey tool's timings and records. `Progress` is one only beside surer signs."""
    sure = {each for each in columns if names.names_a_tool_record(each.name)}
    likely = {each for each in columns if names.may_name_a_tool_record(each.name)}
    return sure | likely if sure or len(likely) > 2 else set()


def set_aside(used: Sequence[Column], batteries: Mapping[Column, str]) -> dict[Column, str]:
    """If `used` are mostly a survey's questions: those that are not, each with the reason."""
    lone = [each for each in used if each not in batteries]
    background = {each for each in lone if names.names_background(each.name)}
    others = [each for each in lone if each in background or not is_rating(each)]
    questions = len(used) - len(others)
    if questions < max(_FEWEST_QUESTIONS, _SHARE_OF_QUESTIONS * (len(used) - len(background))):
        return {}
    reasons = {}
    for column in others:
        if column.type == "number" and averages_one(column):
            reasons[column] = "weight"
        elif column in background:
            reasons[column] = "background"
        elif column.type == "category":
            reasons[column] = DESCRIBES
        elif names.may_name_a_tool_record(column.name):
            reasons[column] = "timing"
        elif _sums_up_a_battery(column, batteries):
            reasons[column] = "copy"
    return reasons


def _sums_up_a_battery(column: Column, batteries: Mapping[Column, str]) -> bool:
    own = np.asarray(column.numbers)[:_ROWS_TO_COMPARE]
    for heading in set(batteries.values()):
        items = [
            each.numbers[:_ROWS_TO_COMPARE]
            for each, battery in batteries.items()
            if battery == heading and each.numbers is not None
        ]
        total = np.sum(items, axis=0)
        if any(agree_throughout(np.abs(own - total / by)) for by in (1, max(len(items), 1))):
            return True
    return False
