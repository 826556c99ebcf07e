"""Merging all groups that are each other's nearest in one sweep of the triangle.

One merge at a time walks down columns, where every cell is a trip to memory. A sweep reads
along lines, on every thread, and closes them up in place.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, kernel
from covey.kernels.lean import lean
from covey.kernels.simd import item
from covey.trees.triangle import Triangle, combined, survey, write_lines

_ALONE = -1
_PAIRS_PER_CHUNK = 32
_LINES = 64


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
    places = np.searchsorted(kept, np.arange(len(partners)))
    in_chunks(
        _absorb, len(firsts), old, plan, by_partner, places, chunk=_PAIRS_PER_CHUNK, monitor=monitor
    )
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
def _absorb(start: int, stop: int, old: Triangle, plan: Round, firsts: Ints, places: Ints) -> None:
    """In each pair's first line, merge the cells of the kept groups that lie between the two.

    Their distances to the second are in their own lines, which are about to be closed up.
    """
    rule, cells, starts, sizes, gaps, _ = old
    for block in range(0, len(plan.kept), _LINES):
        for pair in range(start, stop):
            first = item(firsts, pair)
            second, line = item(plan.partners, first), item(starts, first)
            gap, size_a, size_b = item(gaps, first), item(sizes, first), item(sizes, second)
            for place in range(max(block, places[first] + 1), min(block + _LINES, places[second])):
                other = item(plan.kept, place)
                to_a, to_b = item(cells, line + other), item(cells, item(starts, other) + second)
                cells[np.uint64(line + other)] = combined(
                    rule, to_a, to_b, gap, size_a, size_b, item(sizes, other)
                )


@kernel
def _close_up(
    start: int, stop: int, old: Triangle, plan: Round, new: Triangle, least: Floats
) -> None:
    """In each line, combine the two cells of every later pair, and drop the second."""
    rule, cells, starts, sizes, gaps, _ = old
    held = np.empty(len(sizes))
    for group in range(start, stop):
        was = plan.kept[group]
        line, later = cells[starts[was] + was + 1 :], held[was + 1 :]
        for place in range(len(later)):
            later[place] = line[place]
        partner, size = plan.partners[was], new.sizes[group]
        gap, size_a, size_b = gaps[was], sizes[was], sizes[partner]
        if partner != _ALONE:
            beyond, theirs = held[partner + 1 :], cells[starts[partner] + partner + 1 :]
            their_sizes = sizes[partner + 1 :]
            for place in range(len(beyond)):
                beyond[place] = combined(
                    rule, beyond[place], theirs[place], gap, size_a, size_b, their_sizes[place]
                )
        for pair in range(len(plan.firsts) - 1, -1, -1):
            first = item(plan.firsts, pair)
            if first <= was:
                break
            second = item(plan.partners, first)
            to_a, to_b = item(held, first), item(held, second)
            if second < partner:  # not kept, so `_absorb` passed it by
                to_partner = item(cells, item(starts, second) + partner)
                to_b = combined(rule, to_b, to_partner, gap, size_a, size_b, item(sizes, second))
            held[np.uint64(first)] = combined(
                rule, to_a, to_b, item(gaps, first), item(sizes, first), item(sizes, second), size
            )
        kept = plan.kept[group + 1 :]
        for place in range(len(kept)):
            line[place] = item(held, kept[place])
        survey(new, group, least)
