"""Moving rows to the cluster whose members are nearest in total."""

from collections.abc import Iterator

import numpy as np

from covey.centers.pairwise import distances_from
from covey.centers.steps import Step
from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor, active_monitor
from covey.kernels import in_chunks, kernel
from covey.spaces.space import Space

_BLOCK = 1024
_LINES = 128
_PAIRS_PER_BATCH = 1 << 20
_WORTHWHILE = 1 - 1e-10


def summed_distances(
    space: Space, rows: Ints, labels: Ints, k: int, first: int = 0, monitor: Monitor | None = None
) -> Floats:
    """Clusters × the rows from `first` on: the total distance to those of `rows` in the cluster."""
    sums = np.zeros((k, len(space) - first))

    def add(start: int, stop: int) -> None:
        for at in range(0, len(rows), _LINES):
            active_monitor().check()
            lines = space.distances(rows[at : at + _LINES], slice(first + start, first + stop))
            _add_lines(lines, labels[at : at + _LINES], start, sums)

    in_chunks(add, len(space) - first, chunk=_BLOCK, monitor=monitor)
    return sums


def total_within(sums: Floats, labels: Ints) -> float:
    return max(float(sums[labels, np.arange(len(labels))].sum()) / 2, 0.0)


def transfer_steps(space: Space, labels: Ints, k: int, monitor: Monitor) -> Iterator[Step]:
    """Single moves, until none helps. A row alone in its cluster pays nothing, so it stays."""
    everyone, sizes = np.arange(len(space)), np.bincount(labels)
    sums = summed_distances(space, everyone, labels, k, monitor=monitor.part(0, 0.5))
    moved, batch = len(space), max(_PAIRS_PER_BATCH // len(space), 8)
    while True:
        yield Step(labels, None, total_within(sums, labels), moved)
        restless = np.flatnonzero(sums.min(axis=0) < sums[labels, everyone] * _WORTHWHILE)
        moved = 0
        for at in range(0, len(restless), batch):
            monitor.check()
            rows = restless[at : at + batch]
            moved += _transfer(rows, distances_from(space, rows), labels, sizes, sums)


@kernel
def _add_lines(lines: Floats, labels: Ints, first: int, sums: Floats) -> None:
    for place in range(len(lines)):
        line, target = lines[place], sums[labels[place], first:]
        for row in range(len(line)):
            target[row] += line[row]


@kernel
def _transfer(rows: Ints, lines: Floats, labels: Ints, sizes: Ints, sums: Floats) -> int:
    moved = 0
    for place in range(len(rows)):
        row = rows[place]
        own = best = int(labels[row])
        for label in range(len(sums)):
            if sums[label, row] < sums[best, row]:
                best = label
        if best != own and sizes[own] > 1 and sums[best, row] < sums[own, row] * _WORTHWHILE:
            line, leaving, joining = lines[place], sums[own], sums[best]
            for other in range(len(line)):
                leaving[other] = max(leaving[other] - line[other], 0.0)
                joining[other] += line[other]
            labels[row] = best
            sizes[own] -= 1
            sizes[best] += 1
            moved += 1
    return moved
