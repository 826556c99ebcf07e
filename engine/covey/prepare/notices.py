"""What the user should know of how a table was prepared."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Ints
from covey.core.messages import tr, trc, trn
from covey.core.notice import Notice
from covey.core.wording import bracketed, listed
from covey.prepare.fitted import FittedTable
from covey.prepare.prepared import PlannedColumn
from covey.prepare.reasons import CONSTANT, DESCRIBES, REASONS
from covey.prepare.roles import is_constant
from covey.prepare.settings import Preparation
from covey.spaces.metrics import Metric, traits_of

_MOST_OFFERS = 5


class Unplaced(NamedTuple):
    """How many rows got no cluster, by cause."""

    empty: int
    sparse: int
    aimless: int = 0


def column_notices(
    plan: Sequence[PlannedColumn],
    used: Sequence[PlannedColumn],
    fitted: FittedTable,
    preparation: Preparation,
) -> Iterator[Notice]:
    yield from _unused(plan, used)
    yield from _offers(plan, used)
    if logged := [each.called for each in used if each.log]:
        text = trn(
            "{columns} is compared by ratio, on a logarithmic scale.",
            "{columns} are compared by ratio, on a logarithmic scale.",
            len(logged),
            columns=listed(logged),
        )
        yield Notice(text, code="logarithm")
    if pulled := [name for name, scaler in fitted.encoder.numbers.items() if scaler.pulls_in]:
        text = trn(
            "{columns} has a few extreme values, which were pulled in so that they do not decide "
            "the groups.",
            "{columns} have a few extreme values, which were pulled in so that they do not decide "
            "the groups.",
            len(pulled),
            columns=listed(pulled),
        )
        yield Notice(text, code="pulled-in")
    if cycles := [name for name, scaler in fitted.encoder.numbers.items() if scaler.circle]:
        text = trn(
            "{columns} wraps round, so its highest values are beside its lowest.",
            "{columns} wrap round, so their highest values are beside their lowest.",
            len(cycles),
            columns=listed(cycles),
        )
        yield Notice(text, code="wraps-round")
    if traits_of(fitted.metric).shares and not preparation.metric:
        text = tr(
            "These look like counts of species or goods, so rows are compared by their make-up "
            "(Hellinger distance). What two rows both lack does not make them alike."
        )
        yield Notice(text, code="abundances")
    declared: dict[float, list[str]] = defaultdict(list)
    for each in plan:
        for code in each.missing_codes:
            declared[code].append(each.called)
    for code, names in declared.items():
        text = tr(
            "{code:.10g} is taken as a code for a missing value in {columns}.",
            code=code,
            columns=listed(names),
        )
        yield Notice(text, code="missing-code")


def row_notices(
    used: Sequence[PlannedColumn], rows: Ints, traits: Metric, unplaced: Unplaced, gappy: int
) -> Iterator[Notice]:
    if unplaced.empty and traits.on_globe:
        text = trn(
            "{count} row has no place, or only 0,0, and is exported with no cluster.",
            "{count} rows have no place, or only 0,0, and are exported with no cluster.",
            unplaced.empty,
        )
        yield Notice(text, code="no-place")
    elif unplaced.empty:
        text = trn(
            "{count} row with no value in any chosen column is left out, and exported with no "
            "cluster.",
            "{count} rows with no value in any chosen column are left out, and exported with no "
            "cluster.",
            unplaced.empty,
        )
        yield Notice(text, code="empty-rows")
    if unplaced.sparse:
        text = trn(
            "{count} row has too few of the chosen columns to go by, so it is left unplaced.",
            "{count} rows have too few of the chosen columns to go by, so they are left unplaced.",
            unplaced.sparse,
        )
        yield Notice(text, code="too-few-cells")
    if gappy:
        yield Notice(_of_gaps(used, rows, traits, gappy), code="missing-cells")
    if unplaced.aimless and traits.centered:
        text = trn(
            "{count} row could not be placed: a row that is the same in every column has no "
            "direction under {distance} distance.",
            "{count} rows could not be placed: a row that is the same in every column has no "
            "direction under {distance} distance.",
            unplaced.aimless,
            distance=traits.title,
        )
        yield Notice(text, code="flat-rows")
    elif unplaced.aimless:
        text = trn(
            "{count} row could not be placed: a row that is all zero has no direction under "
            "{distance} distance.",
            "{count} rows could not be placed: a row that is all zero has no direction under "
            "{distance} distance.",
            unplaced.aimless,
            distance=traits.title,
        )
        yield Notice(text, code="zero-rows")


def _unused(plan: Sequence[PlannedColumn], used: Sequence[PlannedColumn]) -> Iterator[Notice]:
    unused: dict[str, list[str]] = defaultdict(list)
    for each in plan:
        if each.role != "use" and each.reason and each.role != "weight":
            unused[DESCRIBES if each.reason == "background" else each.reason].append(each.called)
    if constant := unused.pop(CONSTANT, []) + [e.called for e in used if is_constant(e.column)]:
        text = trn(
            "{columns} is constant: the same in every row, so of no effect.",
            "{columns} are constant: the same in every row, so of no effect.",
            len(constant),
            columns=listed(constant),
        )
        yield Notice(text, code="constant-column")
    if describing := unused.pop(DESCRIBES, None):
        text = trn(
            "{columns} is used to describe the clusters, not to form them. Include it to cluster "
            "on it too.",
            "{columns} are used to describe the clusters, not to form them. Include any of them "
            "to cluster on it too.",
            len(describing),
            columns=listed(describing),
        )
        yield Notice(text, code="describing-columns")
    if unused:
        parts = [bracketed(listed(names, 4), REASONS[reason]) for reason, names in unused.items()]
        yield Notice(
            tr("Not clustered on: {columns}.", columns=trc("between clauses", "; ").join(parts)),
            code="unused-columns",
        )


def _offers(plan: Sequence[PlannedColumn], used: Sequence[PlannedColumn]) -> Iterator[Notice]:
    def idle(reason: str) -> list[PlannedColumn]:
        return [e for e in plan if (e.role, e.reason) == ("ignore", reason)][:_MOST_OFFERS]

    for each in idle("weight") if all(each.role != "weight" for each in plan) else ():
        text = tr(
            "{column} looks like a survey weight. Until it is made the row weight, every row "
            "counts the same.",
            column=each.called,
        )
        yield Notice(text, "weight", each.name, code="likely-weight")
    for each in idle("free-text"):
        text = tr("The texts in {column} can be grouped into topics instead.", column=each.called)
        yield Notice(text, "topics", each.name, code="text-column")
    for each in [each for each in used if each.suspected_code is not None][:_MOST_OFFERS]:
        text = tr(
            "{code:.10g} in {column} may be a code for a missing value. It counts as a number "
            "unless you declare it missing.",
            code=each.suspected_code,
            column=each.called,
        )
        yield Notice(text, "missing-code", each.name, each.suspected_code, code="suspected-code")


def _of_gaps(used: Sequence[PlannedColumn], rows: Ints, traits: Metric, gappy: int) -> str:
    gaps = {
        e.called: int(np.count_nonzero(e.column.missing[rows]))
        for e in used
        if e.column.missing.any()
    }
    where = {
        "columns": listed([name for name, count in gaps.items() if count]),
        "cells": trn("{count} cell", "{count} cells", sum(gaps.values())),
        "rows": trn("{count} row", "{count} rows", gappy),
    }
    if traits.skips_missing:
        return tr(
            "Missing cells in {columns} ({cells} in {rows}) were skipped in comparing rows.",
            **where,
        )
    if traits.presence:
        return tr("Missing cells in {columns} ({cells} in {rows}) were counted as no.", **where)
    if traits.pairwise and traits.centered:
        return tr("Missing cells in {columns} ({cells} in {rows}) took their row’s mean.", **where)
    return tr(
        "Missing cells in {columns} ({cells} in {rows}) were estimated from the most similar "
        "rows. The file's cells are unchanged.",
        **where,
    )
