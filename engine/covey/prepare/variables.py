"""What a space is told about the columns that it was made from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from covey.core.arrays import Array, Ints
from covey.data.table import Column, Table
from covey.prepare.encoding import Category, Columns, Encoder
from covey.prepare.matching import as_type
from covey.prepare.prepared import PlannedColumn
from covey.prepare.reasons import DESCRIBES
from covey.prepare.settings import Preparation
from covey.prepare.summary import summary_of
from covey.spaces.variables import Kind, Variable, Variables, kind_of


@dataclass(frozen=True, eq=False)
class Facts:
    """What was judged of the columns, and holds for new rows too."""

    kinds: tuple[Kind, ...]
    """Of each number column."""
    pinned: tuple[str, ...]
    """The columns whose role, weight or logarithm the user chose."""
    describing: dict[str, tuple[str, ...]]
    """The levels of each category that Covey left to describe the clusters."""
    negotiable: bool

    @staticmethod
    def of(
        plan: Sequence[PlannedColumn], numbers: Sequence[Column], preparation: Preparation
    ) -> "Facts":
        pinned = {
            e.name for e in preparation.columns if e.role or e.log is not None or e.weight != 1
        }
        picked = any(each.role == "use" and not each.type for each in preparation.columns)
        describing = {
            each.name: each.column.levels
            for each in plan
            if each.reason == DESCRIBES
            and each.role == "ignore"
            and each.column.levels
            and not picked
        }
        automatic = (
            preparation.scale,
            preparation.metric,
            preparation.components,
            preparation.learn,
        )
        return Facts(
            tuple(map(_kind, numbers)),
            tuple(sorted(pinned)),
            {name: levels for name, levels in describing.items() if name not in pinned},
            automatic == ("auto", None, 0, "none"),
        )


def describing_cells(facts: Facts | None, table: Table) -> dict[str, Column]:
    """Those of the describing categories that a table has."""
    wanted = facts.describing if facts else {}
    return {each.name: as_type(each, "category") for each in table.columns if each.name in wanted}


def table_variables(
    facts: Facts, encoder: Encoder, projected: bool, parts: list[tuple[Columns, Ints]]
) -> Variables:
    """The columns in use, in the order of their features, then those that only describe."""

    def gathered(cells: Callable[[Columns], Array]) -> Array:
        if len(parts) == 1:
            return cells(parts[0][0])
        return np.concatenate([cells(columns)[rows] for columns, rows in parts])

    def numbers(name: str) -> Array:
        return gathered(lambda columns: np.asarray(columns[name].numbers))

    def coded(name: str, category: Category) -> Variable:
        def codes(columns: Columns) -> Array:
            if name in columns:
                return category.codes(columns[name])
            return np.full(len(next(iter(columns.values()))), -1, np.int32)

        kind: Kind = "binary" if len(category.levels) == 2 else "category"
        return Variable(name, kind, gathered(codes), weight=category.weight)

    def used() -> Iterator[tuple[Variable, int]]:
        for (name, scaler), kind in zip(encoder.numbers.items(), facts.kinds, strict=True):
            logged = scaler.log_offset is not None
            cells, undo = scaler.unrolled(numbers(name)), scaler.undo
            if scaler.circle:
                undo = replace(scaler, circle=None).undo
            yield (
                Variable(name, kind, cells, weight=scaler.weight, logged=logged, undo=undo),
                1,
            )
        for each in encoder.wrapped:
            for axis in each.apply([numbers(name) for name in each.names]).T:
                yield Variable(each.names[-1], "number", axis, pinned=True), 1
        for name, category in encoder.categories.items():
            yield coded(name, category), len(category.shown)

    def make() -> tuple[Variable, ...]:
        made, start, pinned = [], 0, set(facts.pinned)
        for each, width in used():
            features = range(0) if projected else range(start, start + width)
            made.append(replace(each, features=features, pinned=each.pinned or each.name in pinned))
            start += width
        for name, levels in facts.describing.items():
            category = Category(levels, np.arange(len(levels)), 1.0, 1.0)
            made.append(replace(coded(name, category), used=False))
        return tuple(made)

    rows = parts[0][1] if len(parts) == 1 else np.arange(sum(len(rows) for _, rows in parts))
    return Variables(cache(make), rows, facts.negotiable)


def _kind(column: Column) -> Kind:
    summary = summary_of(column)
    if column.answers == "ordered":
        return "ordered"
    if summary.distinct == 2:
        return "binary"
    if not summary.whole:
        return "number"
    kind = kind_of(np.unique(summary.sketch))
    return "ordered" if kind == "binary" else kind
