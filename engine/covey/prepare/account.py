"""Telling the user what was done to a table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from covey.core.arrays import Ints
from covey.core.notice import Notice
from covey.core.wording import counted, listed
from covey.prepare.encoding import Encoder
from covey.prepare.prepared import PlannedColumn
from covey.prepare.projection import Projection
from covey.prepare.roles import CONSTANT, DESCRIBES, is_constant
from covey.prepare.scaling import FAR_OUT, Method
from covey.spaces.metrics import METRICS

_SCALINGS: dict[Method, str] = {
    "none": "Numbers kept their relative sizes.",
    "standard": "Numbers were standardised to mean 0 and standard deviation 1.",
    "careful": "Numbers were standardised to mean 0 and standard deviation 1, 0/1 columns aside.",
    "spread": "Numbers were divided by their standard deviation.",
    "robust": "Numbers were centred on their median and divided by their interquartile range.",
    "range": "Numbers were scaled to run from 0 to 1.",
}


def description(
    used: Sequence[PlannedColumn],
    encoder: Encoder,
    method: Method,
    steps: Sequence[Projection],
    metric: str,
    had_gaps: bool,
) -> str:
    logged = [each.name for each in used if each.log]
    pulled = [name for name, scaler in encoder.numbers.items() if scaler.pulls_in]
    weighted = [f"{each.name} {each.weight:g}" for each in used if each.weight != 1]
    sentences = [
        f"The columns used were {listed([each.name for each in used], 40)}.",
        logged and f"A shifted logarithm was taken of {listed(logged, 40)}.",
        encoder.numbers and _SCALINGS[method],
        pulled and f"Values of {listed(pulled, 40)} beyond {FAR_OUT:g} deviations were pulled in.",
        encoder.categories and "Two rows in different categories count as 1 apart in that column.",
        weighted and f"Column weights were {listed(weighted, 40)}.",
        had_gaps and f"Missing cells {_fate_of_gaps(metric)}.",
        *(step.description for step in steps),
        f"The distance was {METRICS[metric].title}.",
    ]
    return " ".join(each for each in sentences if isinstance(each, str) and each)


def nothing_to_use(plan: Sequence[PlannedColumn]) -> str:
    reasons = [f"“{each.name}” ({each.reason})" for each in plan if each.reason]
    if len(reasons) < len(plan):
        return "No column is chosen to cluster on. Choose at least one that has values."
    return f"There is no column of numbers or categories to cluster on, only {listed(reasons)}."


def column_notices(
    plan: Sequence[PlannedColumn], used: Sequence[PlannedColumn], encoder: Encoder
) -> Iterator[Notice]:
    constant = [each.name for each in plan if each.reason == CONSTANT]
    constant += [each.name for each in used if is_constant(each.column)]
    if constant:
        yield Notice(f"{_subject(constant, 'is', 'are')} constant: {CONSTANT}, so of no effect.")
    unused: dict[str, list[str]] = defaultdict(list)
    for each in plan:
        if each.role != "use" and each.reason and each.reason != CONSTANT:
            unused["a repeat" if each.reason.startswith("repeats") else each.reason].append(
                each.name
            )
    if describing := unused.pop(DESCRIBES, None):
        yield Notice(
            f"{_subject(describing, 'is', 'are')} used to describe the clusters, not to form "
            "them. Include a category to cluster on it too."
        )
    if unused:
        parts = [f"{listed(names, 4)} ({reason})" for reason, names in unused.items()]
        yield Notice(f"Not clustered on: {'; '.join(parts)}.")
    if logged := [each.name for each in used if each.log]:
        yield Notice(f"{_subject(logged, 'is', 'are')} compared by ratio, on a logarithmic scale.")
    if pulled := [name for name, scaler in encoder.numbers.items() if scaler.pulls_in]:
        yield Notice(
            f"{_subject(pulled, 'has', 'have')} a few extreme values, which were pulled in so "
            "that they do not decide the groups."
        )
    yield from _code_notices(plan, used)


def row_notices(
    used: Sequence[PlannedColumn], rows: Ints, metric: str, empty: int, gappy: int, aimless: int
) -> Iterator[Notice]:
    if empty:
        yield Notice(
            f"{counted(empty, 'row')} with no value in any chosen column "
            f"{'is' if empty == 1 else 'are'} left out, and exported with no cluster."
        )
    if gappy:
        gaps = {each.name: int(np.count_nonzero(each.column.missing[rows])) for each in used}
        where = listed([name for name, count in gaps.items() if count])
        yield Notice(
            f"Missing cells in {where} ({counted(sum(gaps.values()), 'cell')} in "
            f"{counted(gappy, 'row')}) {_fate_of_gaps(metric)}. The file's cells are unchanged."
        )
    if aimless:
        cause = "all zero" if metric == "cosine" else "the same in every column"
        yield Notice(
            f"{counted(aimless, 'row')} could not be placed: a row that is {cause} has no "
            f"direction under {metric} distance."
        )


def _code_notices(plan: Sequence[PlannedColumn], used: Sequence[PlannedColumn]) -> Iterator[Notice]:
    declared: dict[float, list[str]] = defaultdict(list)
    for each in plan:
        for code in each.missing_codes:
            declared[code].append(each.name)
    for code, names in declared.items():
        yield Notice(f"{code:.10g} is taken as a code for a missing value in {listed(names)}.")
    for each in [each for each in used if each.suspected_code is not None][:5]:
        yield Notice(
            f"{each.suspected_code:.10g} in {each.name} may be a code for a missing value. "
            "It counts as a number unless you declare it missing.",
            "missing-code",
            each.name,
            each.suspected_code,
        )


def _fate_of_gaps(metric: str) -> str:
    fates = {"gower": "were skipped in comparing rows", "jaccard": "were counted as no"}
    return fates.get(metric, "were estimated from the most similar rows")


def _subject(names: Sequence[str], singular: str, plural: str) -> str:
    return f"{listed(names)} {singular if len(names) == 1 else plural}"
