"""A flow chart's geometry: groupings of the same rows side by side, joined by ribbons."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints

_WIDEST_GAP = 0.035
_MOST_FOR_GAPS = 0.3
_THINNEST = 0.0005
"""Of the height. A thinner ribbon could not be seen."""


class Ribbon(NamedTuple):
    stage: int
    """It runs from this stage to the next."""
    source: int
    target: int
    amount: float
    start: float
    end: float
    """Its upper edge at each side."""
    thickness: float


@dataclass(frozen=True, eq=False)
class Flow:
    """Heights run down from 0 to 1."""

    sizes: list[Floats]
    tops: list[Floats]
    """By stage, then by group."""
    scale: float
    """The height of one row."""
    ribbons: list[Ribbon]

    def order(self, stage: int) -> Ints:
        """A stage's groups from the top down."""
        return np.argsort(self.tops[stage], kind="stable")


def flow_of(tables: Sequence[Floats], untangle: bool = True) -> Flow:
    """Each table counts the rows from one stage's groups, down, to the next's, across.

    To `untangle`, each group stands at the mean height of where its rows came from.
    Sugiyama, Tagawa and Toda (1981), doi:10.1109/TSMC.1981.4308636.
    """
    sizes = [tables[0].sum(axis=1), *(table.sum(axis=0) for table in tables)]
    sizes[:-1] = [np.maximum(size, t.sum(axis=1)) for size, t in zip(sizes, tables, strict=False)]
    gaps = max(1, *(int(np.count_nonzero(size)) - 1 for size in sizes))
    gap = min(_WIDEST_GAP, _MOST_FOR_GAPS / gaps)
    scale = float((1 - gap * gaps) / (max(size.sum() for size in sizes) or 1))

    tops = [_stacked(sizes[0] * scale, np.arange(len(sizes[0])), gap)]
    for stage, table in enumerate(tables):
        order = np.arange(table.shape[1])
        if untangle:
            middles = tops[stage] + sizes[stage] * scale / 2
            order = np.argsort(middles @ table / np.maximum(table.sum(axis=0), 1e-300))
        tops.append(_stacked(sizes[stage + 1] * scale, order, gap))

    ribbons = []
    for stage, table in enumerate(tables):
        thick, (left, right) = table * scale, tops[stage : stage + 2]
        starts = left[:, None] + _before(thick.T, np.argsort(right)).T
        ends = right + _before(thick, np.argsort(left))
        ribbons += [
            Ribbon(stage, i, j, float(table[i, j]), starts[i, j], ends[i, j], thick[i, j])
            for i, j in np.argwhere(thick >= _THINNEST).tolist()
        ]
    return Flow(sizes, tops, scale, ribbons)


def spread_out(middles: Floats, heights: Floats, room: float) -> Floats:
    """The tops of labels that stand as near their rising `middles` as they can and stay apart."""
    tops = np.maximum(middles - heights / 2, 0)
    for label in range(1, len(tops)):
        tops[label] = max(tops[label], tops[label - 1] + heights[label - 1])
    for label in reversed(range(len(tops))):
        tops[label] = room = min(tops[label], room - heights[label])
    return np.asarray(tops)


def _before(heights: Floats, order: Ints) -> Floats:
    """Along the first axis: the total of all that come earlier in `order`."""
    totals = np.empty_like(heights)
    totals[order] = np.cumsum(heights[order], axis=0) - heights[order]
    return totals


def _stacked(heights: Floats, order: Ints, gap: float) -> Floats:
    spaced = heights + gap * (heights > 0)
    return np.asarray(_before(spaced, order) + (1 - spaced.sum() + gap) / 2)
