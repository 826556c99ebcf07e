"""Swapping medoids for other rows while that shortens the total distance.

FasterPAM: Schubert and Rousseeuw (2021), doi:10.1016/j.is.2021.101804. One pass over a row's
distances prices its swap with every medoid. Here batches of rows are priced side by side, from
distances made as they are needed, so memory grows only with the rows.
"""

from collections.abc import Iterator
from itertools import cycle

import numpy as np

from covey.centers.pairwise import coordinates_of, distances_from
from covey.centers.steps import Step
from covey.centers.swap_bounds import by_cluster, least_changes, screens
from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor, active_monitor
from covey.kernels import in_chunks, kernel
from covey.spaces.space import RowChoice, Space

_GROUP = 4  # candidates priced together in the kernel
_SLAB = 4096
_PAIRS_PER_TASK = 1 << 17
_WORTHWHILE = 1e-12


class Medoids:
    """Medoids, and for every row the nearest two of them."""

    def __init__(self, space: Space, rows: Ints) -> None:
        self.space, self.rows = space, rows.astype(np.int64)
        self.prices = np.full(len(space), np.inf)
        """About what each row's best swap would add to the total, when it was last tried."""
        self._by_cluster: tuple[Ints, Ints] | None = None
        self._ranks = np.empty((2, len(space)), np.int32)
        self._gaps = np.empty((2, len(space)))
        self._rank(np.arange(len(space)))
        self._least = float(self._gaps[0].sum())

    def step(self, before: Ints | None) -> Step:
        labels = self._ranks[0].copy()
        labels[self.rows] = np.arange(len(self.rows))  # even if at no distance from another
        moved = len(labels) if before is None else max(int((labels != before).sum()), 1)
        centers = coordinates_of(self.space, self.rows)
        return Step(labels, centers, float(self._gaps[0].sum()), moved, self.rows.copy())

    def likeliest(self, count: int) -> Ints:
        """`count` rows, the most promising first.

        Those are the few farthest from any medoid, which may be a group that was missed, and then
        each cluster's innermost in turn.
        """
        labels, gaps = self._ranks[0], self._gaps[0]
        sizes = np.bincount(labels, minlength=len(self.rows))
        order = np.argsort(gaps)
        order = order[
            np.argsort(labels[order].astype(np.min_scalar_type(len(sizes))), kind="stable")
        ]
        depth = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        depth[np.cumsum(sizes) - 1] = 0
        shallow = np.flatnonzero(depth <= count)
        return order[shallow[np.argsort(depth[shallow], kind="stable")[:count]]]

    def improve(self, candidates: Ints, most: int | None = None) -> bool:
        """Swap in candidates that help, the best for each medoid, up to `most`; say if any did."""
        if screens(self.space):
            self._by_cluster = self._by_cluster or by_cluster(self._ranks[0], len(self.rows))
            bounds = least_changes(self.space, self._by_cluster, self._gaps, candidates)
            bounds[self._gaps[0, candidates] == 0] = np.inf  # on a medoid already
            self.prices[candidates] = bounds.min(axis=1)
            if self._swap_best(candidates, bounds, most):
                return True
            candidates = candidates[bounds.min(axis=1) < 0]
        if not len(candidates):
            return False
        per_task = max(_PAIRS_PER_TASK // len(self.space) // _GROUP * _GROUP, 4 * _GROUP)
        changes = np.concatenate(
            in_chunks(lambda a, b: self._changes(candidates[a:b]), len(candidates), chunk=per_task)
        )
        self.prices[candidates] = changes.min(axis=1)
        return self._swap_best(candidates, changes, most)

    def _swap_best(self, candidates: Ints, changes: Floats, most: int | None) -> bool:
        enough = -_WORTHWHILE * self._least
        best = changes.min(axis=0)
        hopeful = np.argsort(best)[: (best < enough).sum()][:most]
        for place in dict.fromkeys(changes.argmin(axis=0)[hopeful]):
            active_monitor().check()
            line = distances_from(self.space, candidates[place : place + 1])
            now = np.zeros((1, len(self.rows)))  # an earlier swap may have changed the price
            _add_changes(line, 0, self._ranks, self._gaps, now)
            if now.min() < enough and candidates[place] not in self.rows:
                self._swap(int(now.argmin()), int(candidates[place]), line[0])
        # A float32 distance can round differently each time, so only a new low is progress.
        before, self._least = self._least, min(self._least, float(self._gaps[0].sum()))
        return self._least < before

    def _changes(self, candidates: Ints) -> Floats:
        """Candidates × medoids: what the swap would add to the total."""
        changes = np.zeros((len(candidates), len(self.rows)))
        for first in range(0, len(self.space), _SLAB):
            active_monitor().check()
            lines = self.space.distances(candidates, slice(first, first + _SLAB))
            _add_changes(lines, first, self._ranks, self._gaps, changes)
        return changes

    def _swap(self, label: int, row: int, line: Floats) -> None:
        self.rows[label], self._by_cluster = row, None
        self._rank(_replace_medoid(label, line, self._ranks, self._gaps))

    def _rank(self, rows: Ints) -> None:
        def rank(start: int, stop: int) -> None:
            some: RowChoice = (
                slice(start, stop) if len(rows) == len(self.space) else rows[start:stop]
            )
            lines = self.space.distances(self.rows, some)
            _two_nearest(lines, rows[start:stop], self._ranks, self._gaps)

        in_chunks(rank, len(rows), chunk=max(_PAIRS_PER_TASK // len(self.rows), 64))


def steepest_steps(medoids: Medoids) -> Iterator[Step]:
    """The one best swap of all, again and again, as in PAM: Kaufman and Rousseeuw (1990)."""
    yield (step := medoids.step(None))
    while medoids.improve(np.arange(len(medoids.space)), 1):
        yield (step := medoids.step(step.labels))


def swap_steps(medoids: Medoids, candidates: Ints, monitor: Monitor) -> Iterator[Step]:
    """Go round the candidates until none of them helps. A step is a batch that did.

    After a swap, the near misses are tried again at once: finding one of them on the next round
    would mean going round yet again.
    """
    size = int(np.clip(len(candidates) // 4, 32, 256))
    batches = [candidates[at : at + size] for at in range(0, len(candidates), size)]
    yield (step := medoids.step(None))
    calm = 0
    for batch in cycle(batches):
        calm += 1
        while medoids.improve(batch):
            calm = 0
            yield (step := medoids.step(step.labels))
            batch = candidates[np.argsort(medoids.prices[candidates], kind="stable")[: size // 2]]
        if calm == len(batches):
            return
        monitor.progress(calm, len(batches))


@kernel(reorder=True)
def _add_changes(lines: Floats, first: int, ranks: Ints, gaps: Floats, changes: Floats) -> None:
    """A row nearer the candidate gains whichever medoid goes; any other loses if its own does."""
    count = lines.shape[1]
    labels = ranks[0, first : first + count]
    nearest, second = gaps[0, first : first + count], gaps[1, first : first + count]
    losses, sums = np.zeros((_GROUP, count)), np.empty((changes.shape[1], _GROUP))
    for group in range(0, len(lines), _GROUP):
        members = min(_GROUP, len(lines) - group)
        for member in range(members):
            line, loss, gain = lines[group + member], losses[member], 0.0
            for row in range(count):
                change = (line[row] if line[row] < second[row] else second[row]) - nearest[row]
                loss[row] = change if change > 0 else 0.0
                gain += change if change < 0 else 0.0
            for label in range(len(sums)):
                sums[label, member] = gain
        for row in range(count):
            own = np.uint32(labels[row])
            for member in range(_GROUP):
                sums[own, member] += losses[member, row]
        for member in range(members):
            for label in range(len(sums)):
                changes[group + member, label] += sums[label, member]


@kernel(inline=True)
def _offer(label: int, gap: float, row: int, ranks: Ints, gaps: Floats) -> None:
    """Of two that are as near, the first leads, in whatever order they come."""
    if gap < gaps[0, row] or (gap == gaps[0, row] and label < ranks[0, row]):
        ranks[1, row], gaps[1, row] = ranks[0, row], gaps[0, row]
        ranks[0, row], gaps[0, row] = label, gap
    elif gap < gaps[1, row] or (gap == gaps[1, row] and label < ranks[1, row]):
        ranks[1, row], gaps[1, row] = label, gap


@kernel
def _two_nearest(lines: Floats, rows: Ints, ranks: Ints, gaps: Floats) -> None:
    for place in range(len(rows)):
        row = rows[place]
        ranks[0, row], gaps[0, row], gaps[1, row] = 0, np.inf, np.inf
        for label in range(len(lines)):
            _offer(label, lines[label, place], row, ranks, gaps)


@kernel
def _replace_medoid(label: int, line: Floats, ranks: Ints, gaps: Floats) -> Ints:
    """Update the rows for which `line` settles it, and give the others."""
    unsure, count = np.empty(len(line), np.int64), 0
    for row in range(len(line)):
        if ranks[0, row] == label and line[row] < gaps[1, row]:
            gaps[0, row] = line[row]
        elif ranks[0, row] == label or (ranks[1, row] == label and line[row] >= gaps[1, row]):
            unsure[count] = row
            count += 1
        else:
            _offer(label, line[row], row, ranks, gaps)
    return unsure[:count]
