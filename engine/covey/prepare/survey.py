"""In a survey, the answers form the segments. The rest describes them, or is the tool's own."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from covey.data.table import Column
from covey.prepare import names
from covey.prepare.bookkeeping import agree_throughout, averages_one
from covey.prepare.reasons import DESCRIBES
from covey.prepare.summary import is_question, is_rating, summary_of

_FEWEST_QUESTIONS = 5
_SHARE_OF_QUESTIONS = 0.8
_ROWS_TO_COMPARE = 200


def tool_columns(columns: Sequence[Column]) -> set[Column]:
    """A survey tool's timings and records. `Progress` is one only beside surer signs."""
    sure = {each for each in columns if names.names_a_tool_record(each.name)}
    likely = {each for each in columns if names.may_name_a_tool_record(each.name)}
    return sure | likely if sure or len(likely) > 2 else set()


def fieldwork(used: Sequence[Column]) -> dict[Column, str]:
    """Beside ratings, a `duration` is the interview's and a `weight` is seldom a body's."""
    others = [each for each in used if each.type == "number" and not is_rating(each)]
    scales = Counter(summary_of(each).high for each in used if is_question(each))
    if max(scales.values(), default=0) < max(3, len(used) / 3):
        return {}
    reasons = {each: "timing" for each in others if names.may_name_a_tool_record(each.name)}
    for column in others:
        summary = summary_of(column)
        bodily = 20 < summary.mean < 250 and summary.deviation < 0.35 * summary.mean
        called = names.names_a_weight(column.name) and not (bodily or summary.whole)
        if called or averages_one(column):
            reasons[column] = "weight"
    return reasons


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
        if column in background:
            reasons[column] = "background"
        elif column.type == "category":
            reasons[column] = DESCRIBES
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
