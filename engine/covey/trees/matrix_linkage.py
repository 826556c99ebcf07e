"""Agglomeration over a stored triangle of distances, for any space.

Whole rounds of merges go first, while they pay. After that the closest pair is found from lower
bounds that are put right only when they come first, as in the generic algorithm of Müllner
(2011), arXiv:1109.2378. That alone can take cubic time, so where the linkage allows, a bound
found wrong starts a nearest-neighbour chain, which is sure to end in a merge.
"""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import kernel
from covey.kernels.lean import lean
from covey.kernels.simd import item
from covey.spaces.space import Space
from covey.trees.linkage import linkage_by_length, linkage_from_edges
from covey.trees.triangle import RULES, WARD, Triangle, between, combined, measured_triangle
from covey.trees.triangle_rounds import merge_round, plan_round

_FEW_GROUPS = 200
_POOR_ROUND = 1 / 40
"""The share of groups below which a round would not pay for its sweep."""
_STEPS_PER_CALL = 1 << 20


def matrix_linkage(space: Space, linkage: str, monitor: Monitor) -> Floats:
    """The tree under any linkage but single. Check first that `triangle_bytes` are free."""
    rows, rule = len(space), RULES.index(linkage)
    triangle, least = measured_triangle(space, rule, monitor.part(0, 0.4))
    pairs, heights = np.empty((rows - 1, 2), np.int64), np.empty(rows - 1)
    merging, names, left = monitor.part(0.4, 1), np.arange(rows), rows
    while rule <= WARD and left > _FEW_GROUPS:
        plan = plan_round(triangle, least)
        if len(plan.firsts) < _POOR_ROUND * left:
            break
        made = slice(rows - left, rows - len(plan.kept))
        pairs[made] = names[np.column_stack((plan.firsts, plan.partners[plan.firsts]))]
        heights[made] = triangle.bounds[plan.firsts]
        triangle, least = merge_round(triangle, plan, monitor.quiet())
        names, left = names[plan.kept], len(plan.kept)
        merging.progress(rows**2 - left**2, rows**2)
    rest, live, chain, depth = slice(rows - left, None), np.arange(left), np.arange(left), 0
    while left > 1:
        left, depth = _merge_some(triangle, live, left, chain, depth, pairs[rest], heights[rest])
        merging.progress(rows**2 - left**2, rows**2)
    pairs[rest] = names[pairs[rest]]
    join = linkage_by_length if rule <= WARD else linkage_from_edges
    return join(pairs, np.sqrt(np.maximum(heights, 0)) if rule >= WARD else heights)


@kernel
def _merge_some(
    triangle: Triangle, live: Ints, left: int, chain: Ints, depth: int, pairs: Ints, heights: Floats
) -> tuple[int, int]:
    """Merge for a few milliseconds. Returns the new `left` and `depth`.

    The first `left` of `live` are the groups that remain, in order. Each of the first `depth`
    groups of `chain` is the nearest of the one before it.
    """
    steps = 0
    while left > 1 and steps < _STEPS_PER_CALL:
        steps += left
        if depth:
            first, before = chain[depth - 1], chain[max(depth - 2, 0)]
            second = _nearest_of_all(triangle, live[:left], first, before)
            if second != before:
                chain[depth], depth = second, depth + 1
                continue
            first, second, depth = min(first, second), max(first, second), depth - 2
        else:
            first = _least_bounded(triangle, live[:left])
            if _refresh(triangle, live[:left], first):
                chain[0], depth = first, int(triangle.rule <= WARD)
                continue
            second = triangle.nearest[first]
        merge = len(live) - left
        pairs[merge, 0], pairs[merge, 1] = first, second
        heights[merge] = between(triangle, first, second)
        later = live[_place_of(live[:left], first) : left]
        for index in range(len(later) - 1):
            later[index] = later[index + 1]
        left -= 1
        _merge(triangle, live[:left], first, second)
    return left, depth


@lean
def _place_of(live: Ints, group: int) -> int:
    low, high = 0, len(live)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if live[middle] <= group else (low, middle)
    return low


@lean
def _least_bounded(triangle: Triangle, live: Ints) -> int:
    found, least = live[0], np.inf
    for index in range(len(live) - 1):
        if item(triangle.bounds, live[index]) < least:
            found, least = live[index], item(triangle.bounds, live[index])
    return int(found)


@lean
def _refresh(triangle: Triangle, live: Ints, group: int) -> bool:
    """Make a group's bound and nearest exact. Returns whether they had to change."""
    _, cells, starts, sizes, bounds, nearest = triangle
    start, found = starts[group], nearest[group]
    if sizes[found] and cells[start + found] <= bounds[group]:
        return False
    later, least = live[_place_of(live, group) + 1 :], np.inf
    for index in range(len(later)):
        if item(cells, start + later[index]) < least:
            least, found = item(cells, start + later[index]), later[index]
    bounds[group], nearest[group] = least, found
    return True


@lean
def _nearest_of_all(triangle: Triangle, live: Ints, group: int, before: int) -> int:
    """The nearest group, earlier or later. `before` wins a tie, unless it is `group` itself."""
    found, place, bounds = before, _place_of(live, group), triangle.bounds
    least = np.inf if before == group else between(triangle, group, before)
    if place < len(live) - 1 and bounds[group] < least:
        _refresh(triangle, live, group)
        if bounds[group] < least:
            found, least = triangle.nearest[group], bounds[group]
    for index in range(place):
        other = live[index]
        # The bound spares most of these cells, each of which is a trip to memory.
        if item(bounds, other) < least and between(triangle, other, group) < least:
            found, least = other, between(triangle, other, group)
    return found


@lean
def _merge(triangle: Triangle, live: Ints, first: int, second: int) -> None:
    """The merged group takes the number of `second`; `first` has already left `live`."""
    rule, cells, starts, sizes, bounds, nearest = triangle
    gap, size_a, size_b = between(triangle, first, second), sizes[first], sizes[second]
    sizes[first], sizes[second], bounds[second] = 0, size_a + size_b, np.inf
    for index in range(len(live)):
        other = live[index]
        if other == second:
            continue
        to_a, to_b = between(triangle, first, other), between(triangle, second, other)
        distance = combined(rule, to_a, to_b, gap, size_a, size_b, item(sizes, other))
        owner, partner = min(other, second), max(other, second)
        cells[np.uint64(item(starts, owner) + partner)] = distance
        if distance < item(bounds, owner):
            bounds[owner], nearest[owner] = distance, partner
