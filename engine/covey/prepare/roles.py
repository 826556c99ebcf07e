"""The part each column plays unless the user says otherwise."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from covey.data.table import Column
from covey.prepare import names
from covey.prepare.settings import Role
from covey.prepare.summary import summary_of

MOST_LEVELS = 50
CONSTANT = "the same in every row"
DESCRIBES = "describes the clusters"

_MOST_MISSING = 0.6
_ENOUGH_MEASUREMENTS = 3
_MOST_COLUMNS_TO_COMPARE = 200
_TOGETHER = 0.5

Suggestion = tuple[Role, str]


def suggest_roles(columns: Sequence[Column], for_text: bool) -> list[Suggestion]:
    """Each column's role, with the reason if it is not used."""
    roles = [_by_itself(column, for_text) for column in columns]
    _drop_standardised_copies(columns, roles)
    used = [index for index, (role, _) in enumerate(roles) if role == "use"]
    categories = [index for index in used if columns[index].type == "category"]
    numbers = len(used) - len(categories)
    if for_text:
        _keep_longest_texts(columns, roles)
    elif (
        numbers >= _ENOUGH_MEASUREMENTS
        and numbers > len(categories)
        and not _hang_together([columns[index] for index in categories])
    ):
        # Categories split rows perfectly, and would hide what the measurements show.
        for index in categories:
            roles[index] = ("ignore", DESCRIBES)
        if len(categories) == 1 and categories[0] in (0, len(columns) - 1):
            roles[categories[0]] = ("label", "looks like a known answer")
    if not any(role == "use" for role, _ in roles):
        _use_what_there_is(columns, roles)
    for index in [index for index, (role, _) in enumerate(roles) if role == "label"][1:]:
        roles[index] = ("ignore", roles[index][1])
    _choose_row_name(columns, roles)
    return roles


def is_constant(column: Column) -> bool:
    if column.type in ("number", "date"):
        return summary_of(column).constant
    return column.type == "category" and len(column.levels) < 2


def _by_itself(column: Column, for_text: bool) -> Suggestion:
    missing = np.count_nonzero(column.missing) / max(len(column), 1)
    if missing == 1:
        return "ignore", "empty"
    if column.type == "identifier":
        return "ignore", "identifier"
    if is_constant(column):
        return "ignore", CONSTANT
    if column.type == "category" and (names.names_an_answer(column.name) or column.name == "y"):
        return "label", "looks like a known answer"
    if missing > _MOST_MISSING:
        return "ignore", "mostly empty"
    if column.type == "text":
        return ("use", "") if for_text else ("ignore", "free text")
    if for_text:
        return "ignore", DESCRIBES
    if column.type == "category" and len(column.levels) > MOST_LEVELS:
        return "ignore", "too many different values"
    if column.type == "date" or (names.names_a_year(column.name) and _holds_years(column)):
        return "ignore", "a date"
    return "use", ""


def _hang_together(categories: Sequence[Column]) -> bool:
    """Whether two of them go together, by Cramér's V, and so may carry groups of their own."""
    for first, second in combinations(categories[:20], 2):
        assert first.codes is not None and second.codes is not None
        step = max(1, len(first) // 20_000)
        counts = np.zeros((len(first.levels) + 1, len(second.levels) + 1))
        np.add.at(counts, (first.codes[::step], second.codes[::step]), 1)
        counts = counts[:-1, :-1]  # missing cells gathered in the last row and column
        if counts.sum() < 5 * counts.size:
            continue
        expected = np.maximum(np.outer(counts.sum(axis=1), counts.sum(axis=0)), 1)
        squared = ((counts**2 / expected).sum() - 1) / (min(counts.shape) - 1)
        if squared >= _TOGETHER**2:
            return True
    return False


def _holds_years(column: Column) -> bool:
    return column.type == "number" and summary_of(column).sketch[0] > 1000


def _drop_standardised_copies(columns: Sequence[Column], roles: list[Suggestion]) -> None:
    """Statistics packages save z-scores beside their columns, which would then count twice."""
    numbers = {
        index: column.numbers[:1000]
        for index, column in enumerate(columns)
        if roles[index][0] == "use" and column.numbers is not None
    }
    if len(numbers) > _MOST_COLUMNS_TO_COMPARE:
        return
    summaries = {index: summary_of(columns[index]) for index in numbers}
    scores = [i for i, s in summaries.items() if abs(s.mean) < 0.01 and abs(s.deviation - 1) < 0.05]
    for copy in scores:
        for index in numbers.keys() - scores:
            expected = (numbers[index] - summaries[index].mean) / summaries[index].deviation
            gaps = np.abs(expected * summaries[copy].deviation - numbers[copy])
            if np.count_nonzero(gaps < 0.01) >= 20 and not (gaps >= 0.01).any():
                roles[copy] = ("ignore", f"repeats {columns[index].name}")


def _keep_longest_texts(columns: Sequence[Column], roles: list[Suggestion]) -> None:
    """Where a text has been typed as something else, the wordiest column is the text."""
    if not any(role == "use" for role, _ in roles):
        head = range(min(len(columns[0]), 200))
        lengths = [sum(map(len, column.texts(head))) for column in columns]
        roles[int(np.argmax(lengths))] = ("use", "")


def _use_what_there_is(columns: Sequence[Column], roles: list[Suggestion]) -> None:
    for reason in ("mostly empty", "a date", "free text", "looks like a known answer"):
        found = [index for index in range(len(columns)) if roles[index][1] == reason]
        for index in found:
            roles[index] = ("use", "")
        if found:
            return


def _choose_row_name(columns: Sequence[Column], roles: list[Suggestion]) -> None:
    fitting = [
        index
        for index, column in enumerate(columns)
        if roles[index][1] in ("identifier", "too many different values")
        and np.count_nonzero(column.missing) * 2 < len(column)
    ]
    if fitting:  # a name in words says more than a number
        best = min(fitting, key=lambda index: columns[index].numbers is not None)
        roles[best] = ("name", roles[best][1])
