"""The order of a tree's leaves from left to right. A merge's first node is on the left."""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor, active_monitor
from covey.kernels import kernel, stopped
from covey.spaces.space import Space

MOST_ROWS_TO_ORDER = 2000
"""The limit of `optimal_order`, whose time grows with the cube of the rows."""


def first_positions(linkage: Floats) -> Ints:
    """For each of the 2n - 1 nodes, the position of its leftmost leaf. The others follow it."""
    firsts = np.zeros(2 * len(linkage) + 1, np.int32)
    _pass_positions_down(linkage, firsts)
    return firsts


def leaf_order(linkage: Floats) -> Ints:
    """The rows from left to right."""
    order = np.empty(len(linkage) + 1, np.int32)
    order[first_positions(linkage)[: len(order)]] = np.arange(len(order), dtype=np.int32)
    return order


def fork_positions(linkage: Floats) -> Ints:
    """For each merge, the position at which its right branch starts."""
    return first_positions(linkage)[linkage[:, 1].astype(np.int64)]


def optimal_order(linkage: Floats, space: Space, monitor: Monitor | None = None) -> Floats:
    """The same tree with branches swapped so that neighbouring leaves are closest in total.

    Bar-Joseph, Gifford and Jaakkola (2001), doi:10.1093/bioinformatics/17.suppl_1.S22.
    """
    monitor = monitor or active_monitor()
    rows = len(space)
    if rows > MOST_ROWS_TO_ORDER:
        raise CoveyError(
            tr(
                "The best leaf order can be found for up to {most:,} rows, and there are {rows:,}.",
                most=MOST_ROWS_TO_ORDER,
                rows=rows,
            )
        )
    distances = space.take(leaf_order(linkage)).matrix(monitor.quiet())
    children = linkage[:, :2].astype(np.int32)
    spans = np.empty((2 * rows - 1, 3), np.int32)
    spans[:] = first_positions(linkage)[:, None]
    spans[rows:, 1] = fork_positions(linkage)
    spans[:rows, 2] += 1
    spans[rows:, 2] += linkage[:, 3].astype(np.int32)
    costs = np.zeros((rows, rows))
    _find_path_costs(children, spans, distances, costs, monitor.flag)
    monitor.check()
    swapped = np.zeros(rows - 1, np.bool_)
    if rows > 2:
        fork = spans[-1, 1]
        start, end = divmod(int(costs[:fork, fork:].argmin()), rows - int(fork))
        _trace_path(children, spans, distances, costs, start, end + int(fork), swapped)
    ordered = linkage.copy()
    ordered[swapped, :2] = linkage[swapped, 1::-1]
    return ordered


@kernel
def _pass_positions_down(linkage: Floats, firsts: Ints) -> None:
    rows = len(linkage) + 1
    for merge in range(rows - 2, -1, -1):
        left, right = int(linkage[merge, 0]), int(linkage[merge, 1])
        firsts[left] = firsts[rows + merge]
        firsts[right] = firsts[left] + (1 if left < rows else int(linkage[left - rows, 3]))


@kernel(inline=True)
def _far_side(spans: Ints, node: int, leaf: int) -> tuple[int, int]:
    """Where a path through `node` can end if it starts at `leaf`: in the other branch."""
    first, fork, stop = spans[node, 0], spans[node, 1], spans[node, 2]
    return (fork, stop) if leaf < fork or first == fork else (first, fork)


@kernel(inline=True)
def _lower(least: Floats, cost: float, steps: Floats) -> None:
    for index in range(len(least)):
        least[index] = min(least[index], cost + steps[index])


@kernel
def _find_path_costs(
    children: Ints, spans: Ints, distances: Floats, costs: Floats, flag: Array
) -> None:
    """The shortest path between each two leaves through all leaves of their smallest subtree."""
    entering = np.empty(len(costs))
    for merge in range(len(children)):
        left, right = children[merge, 0], children[merge, 1]
        fork, stop = spans[right, 0], spans[right, 2]
        for start in range(spans[left, 0], fork):
            if stopped(flag):
                return
            for end in range(fork, stop):
                entering[end] = costs[start, end] = np.inf
            low, high = _far_side(spans, left, start)
            for leaving in range(low, high):
                _lower(entering[fork:stop], costs[start, leaving], distances[leaving, fork:stop])
            for entry in range(fork, stop):
                low, high = _far_side(spans, right, entry)
                _lower(costs[start, low:high], entering[entry], costs[entry, low:high])
            for end in range(fork, stop):
                costs[end, start] = costs[start, end]


@kernel
def _trace_path(
    children: Ints,
    spans: Ints,
    distances: Floats,
    costs: Floats,
    start: int,
    end: int,
    swapped: Array,
) -> None:
    starts, ends = np.empty(len(spans), np.int64), np.empty(len(spans), np.int64)
    starts[-1], ends[-1] = start, end
    for merge in range(len(children) - 1, -1, -1):
        start, end = starts[len(costs) + merge], ends[len(costs) + merge]
        swapped[merge] = start > end
        before, after = children[merge, int(start > end)], children[merge, int(start < end)]
        starts[before], ends[after] = start, end
        low, high = _far_side(spans, before, start)
        first_entry, entries_stop = _far_side(spans, after, end)
        least = np.inf
        for leaving in range(low, high):
            for entry in range(first_entry, entries_stop):
                cost = costs[start, leaving] + distances[leaving, entry] + costs[end, entry]
                if cost < least:
                    least, ends[before], starts[after] = cost, leaving, entry
