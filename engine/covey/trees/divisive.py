"""Splitting by splinter groups. Macnaughton-Smith et al. (1964), doi:10.1038/2021034a0.

Each row's total distance to its group, and its farthest member, are carried through a split,
so that shedding a few rows from a large group costs only a few passes over it.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import kernel, stopped
from covey.spaces.space import Space
from covey.trees.linkage import linkage_by_length

_STEPS_PER_CALL = 1 << 22
_SHRINKAGE = 1e-3  # a total that subtraction has cut by this much has lost too many digits


class _Groups(NamedTuple):
    distances: Floats
    members: Ints
    """Each group's rows, side by side and in order."""
    stops: Ints
    """At a group's first position, where it ends."""
    group_of: Ints
    """Each row's group, as its first position."""
    totals: Floats
    floors: Floats
    """A row whose total is under its floor is measured again."""
    reaches: Floats
    """No member of a row's group is farther from it than this."""
    farthest: Ints


def divisive_linkage(space: Space, monitor: Monitor) -> Floats:
    """The tree whose heights are the groups' diameters. It holds every distance in memory."""
    rows = len(space)
    groups = _Groups(
        distances=space.matrix(monitor.part(0, 0.4)),
        members=np.arange(rows),
        stops=np.full(rows, rows),
        group_of=np.zeros(rows, np.int64),
        totals=np.zeros(rows),
        floors=np.ones(rows),
        reaches=np.zeros(rows),
        farthest=np.zeros(rows, np.int64),
    )
    pairs, diameters = np.empty((rows - 1, 2), np.int32), np.empty(rows - 1)
    splitting, start, splits = monitor.part(0.4, 1), 0, 0
    while splits < rows - 1:
        start, splits = _split_some(groups, start, splits, pairs, diameters, monitor.flag)
        splitting.progress(splits, rows)
    return linkage_by_length(pairs[::-1], diameters[::-1])


@kernel
def _split_some(
    groups: _Groups, start: int, splits: int, pairs: Ints, diameters: Floats, flag: Array
) -> tuple[int, int]:
    """Split the leftmost group, again and again, for a while. Returns where it has got to."""
    steps = 0
    while splits < len(pairs) and steps < _STEPS_PER_CALL and not stopped(flag):
        stop = groups.stops[start]
        if stop - start == 1:
            start = stop
            continue
        members = groups.members[start:stop]
        diameters[splits] = _diameter(groups, members, flag)
        if diameters[splits] == 0:  # equal rows, which part one by one
            for place in range(1, len(members)):
                pairs[splits, 0], pairs[splits, 1] = members[place - 1], members[place]
                diameters[splits] = 0
                splits += 1
            start = stop
            continue
        splinters = _move_splinters_first(groups, members, flag)
        steps += splinters * len(members)
        groups.stops[start], groups.stops[start + splinters] = start + splinters, stop
        for row in members[splinters:]:
            groups.group_of[row] = start + splinters
        pairs[splits, 0], pairs[splits, 1] = members[0], members[splinters]
        splits += 1
    return start, splits


@kernel
def _measure(groups: _Groups, members: Ints, row: int) -> None:
    line = groups.distances[row]
    total, reach, farthest = 0.0, 0.0, row
    for other in members:
        total += line[other]
        if line[other] > reach:
            reach, farthest = line[other], other
    groups.totals[row], groups.floors[row] = total, total * _SHRINKAGE
    groups.reaches[row], groups.farthest[row] = reach, farthest


@kernel
def _diameter(groups: _Groups, members: Ints, flag: Array) -> float:
    """The greatest distance in a group. Also makes its totals accurate."""
    _, _, _, group_of, totals, floors, reaches, farthest = groups
    diameter = 0.0
    for row in members:
        if totals[row] < floors[row] and not stopped(flag):
            _measure(groups, members, row)
        if group_of[farthest[row]] == group_of[row]:
            diameter = max(diameter, reaches[row])
    while not stopped(flag):
        widest = members[0]
        for row in members:
            if reaches[row] > reaches[widest]:
                widest = row
        if reaches[widest] <= diameter:
            break
        _measure(groups, members, widest)
        diameter = max(diameter, reaches[widest])
    return diameter


@kernel
def _move_splinters_first(groups: _Groups, members: Ints, flag: Array) -> int:
    """Move rows to the splinter group while any is closer to it, on average, than to the rest."""
    size, totals = len(members), groups.totals
    to_all, to_splinters, moved = np.empty(size), np.zeros(size), np.zeros(size, np.uint8)
    mover = 0
    for place in range(size):
        to_all[place] = totals[members[place]]
        if to_all[place] > to_all[mover]:
            mover = place
    splinters = 0
    while mover >= 0 and not stopped(flag):
        line = groups.distances[members[mover]]
        moved[mover] = 1
        splinters += 1
        others = size - splinters - 1
        mover, best = -1, 0.0
        for place in range(size):
            to_splinters[place] += line[members[place]]
            # The difference of the two means, times both counts.
            gain = to_all[place] * splinters - to_splinters[place] * (size - 1)
            if gain > best and not moved[place] and others > 0:
                mover, best = place, gain
    rest, front = np.empty(size, np.int64), 0
    for place in range(size):
        row = members[place]
        if moved[place]:
            totals[row], members[front] = to_splinters[place], row
            groups.floors[row] = to_splinters[place] * _SHRINKAGE
            front += 1
        else:
            totals[row], rest[place - front] = to_all[place] - to_splinters[place], row
    for place in range(splinters, size):
        members[place] = rest[place - splinters]
    return splinters
