"""Merging all groups that are each other's nearest in one sweep of the triangle.

One merge at a time walks down columns, where every cell is a trip to memory. A sweep reads
along lines, on every thread, and closes them up in place.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels import in_chunks, kernel
from covey.kernels.lean import lean
from covey.monitor import Monitor
from covey.trees.triangle import Triangle, between, combined, survey, write_lines

_ALONE = -1
_PAIRS_PER_CHUNK = 16


class Round(NamedTuple):
    """Groups are numbered as they were before the round."""

    partners: Ints
    firsts: Ints
    """The earlier group of each pair, whose line the merged group takes over."""
    kept: Ints
    """Every group but the later one of each pair."""


def plan_round(triangle: Triangle, least: Floats) -> Round:
    """`least` is how far each group is from its nearest."""
    groups = np.arange(len(least))
    partners = np.full(len(least), _ALONE)
    _pair_up(triangle, least, partners)
    later = (partners != _ALONE) & (partners < groups)
    return Round(partners, groups[partners > groups], groups[~later])


def merge_round(old: Triangle, plan: Round, monitor: Monitor) -> tuple[Triangle, Floats]:
    """The triangle of the groups that are left, in the same cells, and their new `least`."""
    partners, firsts, kept = plan
    # In this order, the columns that a chunk reads lie side by side.
    by_partner = firsts[np.argsort(partners[firsts])]
    in_chunks(_absorb, len(firsts), old, plan, by_partner, chunk=_PAIRS_PER_CHUNK, monitor=monitor)
    new = old._replace(
        starts=old.starts[kept] + kept - np.arange(len(kept)),
        sizes=(old.sizes + np.where(partners == _ALONE, 0, old.sizes[partners]))[kept],
        bounds=np.empty(len(kept)),
        nearest=np.empty(len(kept), np.int64),
    )
    return new, write_lines(
        lambda start, stop, least: _close_up(start, stop, old, plan, new, least), len(kept), monitor
    )


@kernel
def _pair_up(triangle: Triangle, least: Floats, partners: Ints) -> None:
    for first in range(len(least) - 1):
        second = triangle.nearest[first]
        mutual = triangle.bounds[first] <= min(least[first], least[second])
        if mutual and partners[first] == partners[second] == _ALONE:
            partners[first], partners[second] = second, first


@lean
def _from_pair(old: Triangle, first: int, second: int, other: int) -> float:
    to_a, to_b, sizes = between(old, first, other), between(old, second, other), old.sizes
    gap = old.bounds[first]
    return combined(old.rule, to_a, to_b, gap, sizes[first], sizes[second], sizes[other])


@lean
def _absorb(start: int, stop: int, old: Triangle, plan: Round, firsts: Ints) -> None:
    """Put each pair's distances to the kept groups in its first's line.

    Threads cannot clash: what one pair reads of other lines involves a group that is not kept.
    """
    for band in range(0, len(plan.kept), 128):
        others = plan.kept[band : band + 128]
        for pair in range(start, stop):
            first = firsts[pair]
            second, line = plan.partners[first], old.starts[first]
            for place in range(len(others) if others[-1] > first else 0):
                if others[place] > first:
                    distance = _from_pair(old, first, second, others[place])
                    old.cells[np.uint64(line + others[place])] = distance


@lean
def _close_up(
    start: int, stop: int, old: Triangle, plan: Round, new: Triangle, least: Floats
) -> None:
    """In each line, combine the two cells of every later pair, and drop the second."""
    cells, sizes = old.cells, old.sizes
    for group in range(start, stop):
        was = plan.kept[group]
        line, partner, size = old.starts[was], plan.partners[was], new.sizes[group]
        for pair in range(len(plan.firsts) - 1, -1, -1):
            first = plan.firsts[pair]
            if first <= was:
                break
            second, gap = plan.partners[first], old.bounds[first]
            to_a, to_b = cells[line + first], cells[line + second]
            if partner != _ALONE:
                to_b = _from_pair(old, was, partner, second)
            cells[line + first] = combined(
                old.rule, to_a, to_b, gap, sizes[first], sizes[second], size
            )
        later, closed = plan.kept[group + 1 :], cells[line + was + 1 :]
        for place in range(len(later)):
            closed[place] = cells[np.uint64(line + later[place])]
        survey(new, group, least)
