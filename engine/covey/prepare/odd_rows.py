"""Rows that do not belong with the rest: totals, straight-liners, those in another unit."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from covey.core.arrays import Ints, Mask
from covey.core.messages import tr, trn
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.data.dataset import Dataset
from covey.data.table import Column
from covey.prepare import names
from covey.prepare.prepared import PlannedColumn
from covey.prepare.settings import Preparation
from covey.prepare.summary import is_rating, summary_of

ODD_ROWS = ("totals", "straight-liners", "hidden-rows")
"""The kinds of row that can be left out at once. Each is its notice's code."""

_MOST_NAMED_ROWS = 200_000
_FEWEST_COUNTRIES = 25
_FEWEST_RATINGS = 6
_MOST_COLUMNS = 30
_ANOTHER_UNIT = 100

_TOTAL = (
    r"(grand |sub-?)?totals?(:| for .*| \(.*\))?|.*\b(sub)?total|(ins)?gesamt|summe|итого|всего|"
    r"[合总總小]计|合計|总和"
)
_WHOLE = rf"{_TOTAL}|all|overall|sum|average|mean|world|wld|global|monde|mundo|welt|世界|全国|全球"
_BLOC = (
    r"(eu|ea)[ -]?\d\d.*|euro ?(area|zone).*|european union.*|oecd.*|.*\b(world|countries|states|"
    r"income|dividend|situations|human development|ida|ibrd|economic co-operation)\b.*|"
    r"((east|south|central|sub-saharan|latin|north|middle east|europe)\b.* (and|&) .*|"
    r"(sub-saharan|north) (africa|america)|(south|east) asia|africa (east|west)ern.*)( \(.*\))?|"
    r"africa|asia|europe|oceania|americas"
)
_COUNTRY = r"united states.*|.*federated states.*|.*islands?|south georgia.*"


def leaving_out(
    kind: str, dataset: Dataset, plan: Sequence[PlannedColumn], preparation: Preparation
) -> Preparation:
    """`preparation`, with the rows of one of `ODD_ROWS` left out too."""
    hidden = dataset.table.hidden_rows
    finders = {"totals": totals, "straight-liners": straight_liners}
    found = finders[kind](plan) if kind in finders else hidden
    rows = () if found is None else np.flatnonzero(found).tolist()
    return replace(preparation, left_out=tuple(sorted({*preparation.left_out, *rows})))


def odd_row_notices(plan: Sequence[PlannedColumn], rows: Ints) -> Iterator[Notice]:
    if len(found := rows[totals(plan)[rows]]):
        naming = next((each.column for each in plan if each.role == "name"), plan[0].column)
        text = trn(
            "{count} row looks like a total of others: {names}.",
            "{count} rows look like totals of others: {names}.",
            len(found),
            names=listed(list(dict.fromkeys(naming.texts(found[::-1]))), 3),
        )
        yield Notice(text, "leave-out", code="totals")
    if count := int(np.count_nonzero(straight_liners(plan)[rows])):
        text = trn(
            "{count} row gives the same answer to every rating (a straight-liner).",
            "{count} rows give the same answer to every rating (straight-liners).",
            count,
        )
        yield Notice(text, "leave-out", code="straight-liners")
    yield from _mixed_units(plan, rows)


def totals(plan: Sequence[PlannedColumn]) -> Mask:
    """Rows named like a total or a bloc of countries, or that add up all the others."""
    found = np.zeros(len(plan[0].column), np.bool_)
    worded = [each.column for each in plan if each.column.type in ("identifier", "category")]
    for column in [each for each in worded if each.numbers is None][:_MOST_COLUMNS]:
        found |= _named_totals(column)
    sums = Counter[int]()
    amounts = _numbers_in_use(plan)[:_MOST_COLUMNS]
    for column in amounts if len(found) > 4 else ():
        summary = summary_of(column)
        slack = 0.005 if len(amounts) > 2 else 1e-9  # printed totals are rounded
        if (
            summary.low >= 0
            and abs(summary.mean * summary.count - 2 * summary.high) < slack * summary.high
        ):
            sums[int(np.nanargmax(np.asarray(column.numbers)))] += 1
    found[[row for row, count in sums.items() if count >= min(2, len(amounts))]] = True
    return found


def straight_liners(plan: Sequence[PlannedColumn]) -> Mask:
    """Rows that give one answer throughout the longest run of ratings on one scale."""
    scales = defaultdict(list)
    for column in _numbers_in_use(plan):
        if (
            is_rating(column)
            and summary_of(column).distinct > 3
            and (summary_of(column).low or column.answers)
        ):
            scales[summary_of(column).high].append(np.asarray(column.numbers))
    ratings = max(scales.values(), key=len, default=[])
    if len(ratings) < _FEWEST_RATINGS:
        return np.zeros(len(plan[0].column), np.bool_)
    low, high, answered = ratings[0].copy(), ratings[0].copy(), np.zeros(len(ratings[0]), np.int32)
    for values in ratings:
        np.fmin(low, values, out=low)
        np.fmax(high, values, out=high)
        answered += values == values
    return np.asarray((low == high) & (answered >= max(_FEWEST_RATINGS, len(ratings) / 2)))


def _numbers_in_use(plan: Sequence[PlannedColumn]) -> list[Column]:
    return [each.column for each in plan if each.role == "use" and each.column.type == "number"]


def _named_totals(column: Column) -> Mask:
    if column.codes is None and len(column) > _MOST_NAMED_ROWS:
        return np.zeros(len(column), np.bool_)
    cells = column.series() if column.codes is None else pl.Series(column.levels, dtype=pl.String)
    cells = cells.fill_null("").str.strip_chars().str.to_lowercase()

    def matching(pattern: str) -> Mask:
        return np.asarray(cells.str.contains(f"^({pattern})$").to_numpy())

    # Among a few answers, "All" and "World" are answers like any other.
    names_rows = column.codes is None or len(cells) >= _FEWEST_COUNTRIES
    found = matching(_WHOLE if names_rows else r"(grand )?totals?|(ins)?gesamt|[合总]计")
    if len(cells) >= _FEWEST_COUNTRIES and matching(r"world|france|germany|brazil|japan|fr").any():
        blocs = matching(_BLOC) & ~matching(_COUNTRY)
        found = found | (blocs & bool(matching(r"world|(eu|ea|euro).*").any()))
    found = found & (2 * found.sum() < len(found))
    return found if column.codes is None else np.append(found, False)[column.codes]


def _mixed_units(plan: Sequence[PlannedColumn], rows: Ints) -> Iterator[Notice]:
    """A category that says in which unit each row is, by its name or by the rows' sizes."""
    amounts = _numbers_in_use(plan)[:_MOST_COLUMNS]
    categories = [
        e.column for e in plan if e.column.type == "category" and len(e.column.levels) <= 12
    ]
    if not (amounts and categories):
        return
    rows = rows[:: -(-len(rows) // 5000)]
    sizes = np.abs([np.asarray(each.numbers)[rows] for each in amounts])
    sizes = np.nansum(sizes, axis=0) / np.maximum((sizes == sizes).sum(axis=0), 1)
    in_series = any(each.step for each in plan)
    for column in categories[:_MOST_COLUMNS]:
        named = names.names_units(column.name)
        codes = np.asarray(column.codes)[rows]
        present = np.unique(codes[codes >= 0]) if named or in_series else ()
        typical = [np.median(sizes[codes == code]) for code in present]
        if len(typical) > 1 and max(typical) > (3 if named else _ANOTHER_UNIT) * min(typical):
            text = tr(
                "The rows are in different units ({units}), so their groups only repeat {column}. "
                "Keep the rows of one unit.",
                units=listed([column.levels[code] for code in present], 3),
                column=column.name,
            )
            commonest = float(np.bincount(codes[codes >= 0]).argmax())
            yield Notice(text, "filter", column.name, commonest, code="mixed-units")
