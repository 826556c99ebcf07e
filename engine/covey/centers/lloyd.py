"""Lloyd's k-means on dense rows. Lloyd (1982), doi:10.1109/TIT.1982.1056489.

A row is looked at again only once the centres have moved far enough to use up its margin, after
Hamerly (2010), doi:10.1137/1.9781611972801.12. Means are updated from the rows that moved.
"""

from collections.abc import Iterator

import numpy as np

from covey.centers.nearest import assign
from covey.centers.packed import Packed, confirm, packed
from covey.centers.rows import Rows, Summary, add_row, chunk_for
from covey.centers.screen import TILE, make_screen
from covey.centers.steps import Step
from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_parallel, kernel, stopped

_WORK_PER_CHUNK = 1 << 24
_BATCH_CELLS = 1 << 15  # rows that move are still in the cache when they are summed
_LOST_DIGITS = 1e-6
_WORTH_PACKING, _CELLS_WORTH_PACKING = 96, 1 << 20
_SWEEPS_TO_PACK = 2.9  # in a row that looked at most rows


def lloyd_steps(rows: Rows, start: Floats, monitor: Monitor) -> Iterator[Step]:
    k, columns = start.shape
    means, centers = start.copy(), start.copy()
    labels = np.full(rows.count, -1, np.int32)
    expiry, drift = np.zeros(rows.count), np.zeros(k)
    masses, sizes = np.zeros(k), np.zeros(k, np.int64)
    work = rows.count * (columns + 8) * (k + 8)
    chunk = chunk_for(rows.count, work / _WORK_PER_CHUNK, start.size)
    chunks = range(-(-rows.count // chunk))
    totals = np.empty((len(chunks), k, columns + 2))
    arrivals = np.empty((len(chunks), k + 16), np.int64)  # padded: threads share no cache line
    fixed = (rows.points, rows.weights, labels, expiry, drift, means, centers, monitor.flag)

    packs: list[Packed | None] = [None] * len(chunks)
    looks = [0] * len(chunks)
    wide = columns >= _WORTH_PACKING and rows.cells >= _CELLS_WORTH_PACKING

    def sweep(part: int) -> int:
        first, stop = part * chunk, min((part + 1) * chunk, rows.count)
        if wide and not packs[part] and looks[part] > _SWEEPS_TO_PACK * chunk:
            packs[part] = packed(rows.points, first, stop, centers)
        if pack := packs[part]:
            confirm(first, *pack, labels, expiry, drift, centers, monitor.flag)
        moved, looked = _sweep(first, stop, *fixed, totals[part], arrivals[part])
        looks[part] = looks[part] + looked if 2 * looked > chunk else 0
        return moved

    squares = peak = 0.0
    while True:
        moved = sum(in_parallel(sweep, chunks)) if len(chunks) > 1 else sweep(0)
        monitor.check()
        change, turnover, healthy = _shift_means(totals, arrivals, means, masses, sizes)
        squares, peak = squares + change, max(peak, turnover)
        if not healthy or squares < _LOST_DIGITS * peak:
            means[:], masses[:], squares = rows.fill_empty(labels, means)
            sizes[:], peak = np.bincount(labels, minlength=k), squares
            expiry[:] = 0
        targets = rows.centers_of(means)
        _move_centers(targets, centers, drift)
        yield Step(labels, centers, rows.objective(Summary(means, masses, squares), targets), moved)


@kernel
def _sweep(
    start: int,
    stop: int,
    points: Floats,
    weights: Floats,
    labels: Ints,
    expiry: Floats,
    drift: Floats,
    means: Floats,
    centers: Floats,
    flag: Array,
    totals: Floats,
    arrivals: Ints,
) -> tuple[int, int]:
    """Reassign the rows whose cluster's `drift` has reached their `expiry`.

    Gives how many moved, and how many were looked at.
    """
    for label in range(len(totals)):
        arrivals[label] = 0
        for column in range(totals.shape[1]):
            totals[label, column] = 0.0
    screen = make_screen(points, start, stop, centers)
    batch = min(max(_BATCH_CELLS // points.shape[1], 2 * TILE), 1024) // TILE * TILE
    room = batch + 2 * TILE
    due, found, margins = np.empty(room, np.int64), np.empty(room, np.int32), np.empty(room)
    moved, looked, row, fresh = 0, 0, start, labels[start] < 0
    while row < stop and not stopped(flag):
        count = 0
        while row < stop and count < batch:
            due[np.uint64(count)] = row
            at = np.uint64(row)
            count += 1 if fresh else expiry[at] <= drift[np.uint32(labels[at])]
            row += 1
        if count == 0:
            break
        looked += count
        assign(points, due, count, centers, screen, found, margins)
        for place in range(count):
            at, new = np.uint64(due[place]), found[place]
            old = labels[at]
            expiry[at] = (drift[np.uint32(new)] + margins[place]) * (1 - 1e-12)
            if new != old:
                moved += 1
                labels[at] = new
                arrivals[new] += 1
                add_row(points, due[place], weights[at], means, new, totals)
                if old >= 0:
                    arrivals[old] -= 1
                    add_row(points, due[place], -weights[at], means, old, totals)
    return moved, looked


@kernel
def _shift_means(
    totals: Floats, arrivals: Ints, means: Floats, masses: Floats, sizes: Ints
) -> tuple[float, float, bool]:
    """Gives the change in the sum of squares, the size of its terms, and whether none emptied."""
    columns = means.shape[1]
    change, turnover, healthy = 0.0, 0.0, True
    for label in range(len(means)):
        total, before = totals[0, label], masses[label]
        sizes[label] += arrivals[0, label]
        for part in range(1, len(totals)):
            sizes[label] += arrivals[part, label]
            for column in range(columns + 2):
                total[column] += totals[part, label, column]
        masses[label] += total[columns]
        if sizes[label] == 0 or masses[label] <= _LOST_DIGITS * before:
            healthy = False
            continue
        change += total[columns + 1]
        turnover += abs(total[columns + 1])
        for column in range(columns):
            shift = total[column] / masses[label]
            means[label, column] += shift
            change -= shift * total[column]
    return change, turnover, healthy


@kernel
def _move_centers(targets: Floats, centers: Floats, drift: Floats) -> None:
    """Add to each cluster's drift its own centre's move and the longest of the others'."""
    longest, second, mover = 0.0, 0.0, 0
    for label in range(len(centers)):
        square = 0.0
        for column in range(centers.shape[1]):
            square += (targets[label, column] - centers[label, column]) ** 2
            centers[label, column] = targets[label, column]
        move = np.sqrt(square)
        drift[label] += move
        second = max(second, min(longest, move))
        if move > longest:
            longest, mover = move, label
    for label in range(len(centers)):
        drift[label] += second if label == mover else longest
