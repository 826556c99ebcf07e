"""The part each column plays unless the user says otherwise."""

from collections.abc import Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from covey.core.arrays import Floats
from covey.data.table import Column
from covey.prepare import names, survey
from covey.prepare.bookkeeping import standardised_copies, why_not_a_measure
from covey.prepare.places import paired
from covey.prepare.reasons import CONSTANT, DESCRIBES
from covey.prepare.settings import Role
from covey.prepare.summary import is_sparse_count, summary_of

MOST_LEVELS = 50

_MOST_MISSING = 0.6
_ENOUGH_MEASUREMENTS = 3
_ENOUGH_YES_NO = 3
_MOST_TO_COMPARE = 20
_MANY_LEVELS = 10
_TOGETHER = 0.5

Suggestion = tuple[Role, str]
Roles = dict[Column, Suggestion]
_USE: Suggestion = ("use", "")


def suggest_roles(
    columns: Sequence[Column], batteries: Mapping[Column, str], for_text: bool
) -> list[Suggestion]:
    """Each column's role, with the reason's code if it is not used."""
    roles = {column: _by_itself(column, for_text) for column in columns}

    def leave(reasons: Mapping[Column, str]) -> list[Column]:
        roles.update({column: ("ignore", reason) for column, reason in reasons.items()})
        return [column for column in columns if roles[column] == _USE]

    kept = {each for each in survey.tool_columns(columns) if roles[each][1] != "identifier"}
    used = leave(dict.fromkeys(kept, "timing"))
    numbers = [each for each in used if each.type == "number"]
    used = leave(dict.fromkeys(standardised_copies(numbers), "copy"))
    if for_text:
        _keep_longest_texts(roles)
    else:
        used = leave(survey.fieldwork(used))
        used = leave(survey.set_aside(used, batteries))
        used = leave(dict.fromkeys(_subdivisions(used), DESCRIBES))
        describing = _outnumbered(used, batteries)
        leave(dict.fromkeys(describing, DESCRIBES))
        alone = [each for each, (_, reason) in roles.items() if reason == DESCRIBES]
        if len(alone) == 1 and alone[0] in (columns[0], columns[-1]):
            roles[alone[0]] = ("label", "answer")
    if _USE not in roles.values():
        _use_what_there_is(roles)
    for only in ("label", "weight"):
        for column in [each for each, (role, _) in roles.items() if role == only][1:]:
            roles[column] = ("ignore", roles[column][1])
    _choose_row_name(roles)
    return [roles[column] for column in columns]


def is_constant(column: Column) -> bool:
    if column.type in ("number", "date"):
        return summary_of(column).constant
    return column.type == "category" and len(column.levels) < 2


def _by_itself(column: Column, for_text: bool) -> Suggestion:
    missing = np.count_nonzero(column.missing) / max(len(column), 1)
    if missing == 1:
        return "ignore", "empty"
    if column.declared_weight:
        return "weight", "weight"
    if column.hidden:
        return "ignore", "hidden"
    if column.answers == "several":
        return "ignore", "several"
    if column.type == "identifier":
        return "ignore", "identifier"
    if is_constant(column):
        return "ignore", CONSTANT
    if column.levels and (names.names_an_answer(column.name) or column.name == "y"):
        return "label", "answer"
    if missing > _MOST_MISSING:
        return "ignore", "mostly-empty"
    if column.type == "text":
        return _USE if for_text else ("ignore", "free-text")
    if column.type == "number" and (reason := why_not_a_measure(column)):
        return "ignore", reason
    if for_text:
        return "ignore", DESCRIBES
    if column.type == "category" and len(column.levels) > MOST_LEVELS:
        return "ignore", "many-values"
    if column.type == "date" or (names.names_a_year(column.name) and _holds_years(column)):
        return "ignore", "date"
    return _USE


def _outnumbered(used: Sequence[Column], batteries: Mapping[Column, str]) -> list[Column]:
    """Categories split rows perfectly, and would hide what the measurements show."""
    categories = [each for each in used if each.type == "category"]
    answers = [each for each in used if each.answers == "yes-no"]
    measures = [each for each in used if each.type != "category" and each.answers != "yes-no"]
    if 2 * sum(map(is_sparse_count, measures)) > len(measures):
        answers = []  # the rarest of many counts
    lone = len(answers) < _ENOUGH_YES_NO and batteries.keys().isdisjoint(answers)
    splitting = categories + answers * lone
    if len(measures) == 2 and paired(measures):
        return splitting
    enough = len(measures) >= _ENOUGH_MEASUREMENTS and len(measures) > len(categories + answers)
    if enough and not _hang_together(splitting):
        return splitting
    return [each for each in categories if len(measures) > len(categories) and _is_lopsided(each)]


def _is_lopsided(category: Column) -> bool:
    """Whether nearly all rows are in one of many levels, so that it only picks out strays."""
    counts = np.bincount(np.asarray(category.codes) + 1)[1:]
    return len(counts) > 4 and bool(counts.max() >= 0.9 * counts.sum())


def _hang_together(categories: Sequence[Column]) -> bool:
    """Whether two of them go together, by Cramér's V, and so may carry groups of their own."""
    for first, second in combinations(categories[:_MOST_TO_COMPARE], 2):
        counts = _crossed(first, second)
        if counts.sum() < 5 * counts.size:
            continue
        expected = np.maximum(np.outer(counts.sum(axis=1), counts.sum(axis=0)), 1)
        if ((counts**2 / expected).sum() - 1) / (min(counts.shape) - 1) >= _TOGETHER**2:
            return True
    return False


def _subdivisions(used: Sequence[Column]) -> list[Column]:
    """Categories that only divide another finely, as states do regions."""
    categories = [each for each in used if each.type == "category"][:_MOST_TO_COMPARE]
    return [
        fine
        for fine, coarse in permutations(categories, 2)
        if len(fine) > 5 * len(fine.levels) > 5 * max(len(coarse.levels), _MANY_LEVELS)
        and np.count_nonzero(_crossed(fine, coarse)) == len(fine.levels)
    ]


def _crossed(first: Column, second: Column) -> Floats:
    """How many rows have each pair of levels, among a sample of those that have both."""
    step, width = max(1, len(first) // 20_000), len(second.levels)
    rows, columns = (np.asarray(each.codes)[::step].astype(np.int64) for each in (first, second))
    cells = (rows * width + columns)[(rows >= 0) & (columns >= 0)]
    counts = np.bincount(cells, minlength=len(first.levels) * width)
    return counts.reshape(-1, width).astype(np.float64)


def _holds_years(column: Column) -> bool:
    return column.type == "number" and summary_of(column).low > 1000


def _keep_longest_texts(roles: Roles) -> None:
    """Where a text has been typed as something else, the wordiest column is the text."""
    if _USE not in roles.values():
        wordiest = max(roles, key=lambda each: sum(map(len, each.texts(range(len(each))[:200]))))
        roles[wordiest] = _USE


def _use_what_there_is(roles: Roles) -> None:
    for reason in ("mostly-empty", "rank", "timing", "date", "free-text", "answer", "hidden"):
        if found := [column for column, (_, why) in roles.items() if why == reason]:
            roles.update(dict.fromkeys(found, _USE))
            return


def _choose_row_name(roles: Roles) -> None:
    fitting = [
        column
        for column, (_, reason) in roles.items()
        if reason in ("identifier", "many-values")
        and np.count_nonzero(column.missing) * 2 < len(column)
    ]
    if fitting:  # a name in words says more than a number
        best = min(fitting, key=lambda column: column.numbers is not None)
        roles[best] = ("name", roles[best][1])
