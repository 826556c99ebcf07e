"""Any column as a few classes with a colour each, for maps and for a heat map's bars."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr, trn
from covey.core.palette import CATEGORY_COLORS, RAMPS, blended
from covey.data.columns import format_value
from covey.data.table import Column
from covey.prepare.prepared import PlannedColumn, Prepared

_CLASSES = 6
_MOST_STEPS = 11
_FEW_KINDS = 12


@dataclass(frozen=True, eq=False)
class Coloring:
    title: str
    labels: Ints
    """Each row's class, or -1 where its cell is empty."""
    names: tuple[str, ...]
    colors: tuple[str, ...]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels + 1, minlength=len(self.names) + 1)[1:]

    def name_of(self, label: int) -> str:
        return tr("(empty)") if label < 0 else self.names[label]


def colorable(prepared: Prepared) -> dict[str, PlannedColumn]:
    """By name: labels first, then other categories, then the rest, each in the file's order."""
    fit = [each for each in prepared.plan if each.column.type != "text"]
    fit.sort(key=lambda each: (each.role != "label", each.column.type != "category"))
    return {each.name: each for each in fit}


def has_few_kinds(planned: PlannedColumn) -> bool:
    """Such as a tissue or a branch: worth showing beside the clusters unasked."""
    return planned.column.type == "category" and 1 < len(planned.column.levels) <= _FEW_KINDS


def coloring_of(planned: PlannedColumn, rows: Ints) -> Coloring:
    column = planned.column
    if column.codes is not None and column.type == "number":
        return _in_steps(planned.title, column.codes[rows], column.levels)
    if column.codes is not None:
        return _by_category(planned.title, column.codes[rows], column.levels)
    if column.numbers is not None:
        return _in_steps(planned.title, *_classes(column, column.numbers[rows]))
    return coloring_of_texts(planned.title, column.texts(rows))


def coloring_of_texts(title: str, texts: Sequence[str]) -> Coloring:
    levels = {text: code for code, text in enumerate(dict.fromkeys(filter(None, texts)))}
    return _by_category(title, np.array([levels.get(text, -1) for text in texts]), tuple(levels))


def _by_category(title: str, codes: Ints, levels: Sequence[str]) -> Coloring:
    """Where the colours run out, the rarest categories share one."""
    counts = np.bincount(codes + 1, minlength=len(levels) + 1)[1:]
    present = int(np.count_nonzero(counts))
    own = present if present <= len(CATEGORY_COLORS) else len(CATEGORY_COLORS) - 1
    kept = np.sort(np.argsort(-counts, kind="stable")[:own])
    numbering = np.append(np.full(len(levels), own), -1).astype(np.int32)
    numbering[kept] = np.arange(own)
    names = [levels[each] for each in kept]
    if present > own:
        names.append(trn("{count} other", "{count} others", present - own))
    return Coloring(title, numbering[codes], tuple(names), CATEGORY_COLORS[: max(len(names), 1)])


def _in_steps(title: str, codes: Ints, names: Sequence[str]) -> Coloring:
    colors = blended(RAMPS["steps"], max(len(names), 2))
    return Coloring(title, codes.astype(np.int32), tuple(names), colors)


def _classes(column: Column, values: Floats) -> tuple[Ints, list[str]]:
    """A class for each value if there are few; otherwise classes with about equally many rows."""
    present = values[~np.isnan(values)]
    starts = np.unique(present)
    names = [format_value(column, each) for each in starts[:_MOST_STEPS].tolist()]
    if len(starts) > _MOST_STEPS:
        edges = np.unique(np.quantile(present, np.linspace(0, 1, _CLASSES + 1), method="lower"))
        texts = [format_value(column, each) for each in edges.tolist()]
        names = [tr("{low} to {high}", low=low, high=high) for low, high in pairwise(texts)]
        starts = edges[:-1]
    return np.where(np.isnan(values), -1, np.searchsorted(starts, values, "right") - 1), names
