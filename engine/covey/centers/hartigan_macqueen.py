"""k-means that moves one row at a time, and both of its means with it.

MacQueen (1967), "Some methods for classification and analysis of multivariate observations".
Hartigan and Wong (1979), doi:10.2307/2346830.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from covey.centers.rows import Rows, as_doubles
from covey.centers.sparse_rows import SparseRows
from covey.centers.steps import Step
from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import kernel, stopped
from covey.kernels.lean import lean
from covey.spaces.sparse_tiles import Lines

_MOST_QUICK_PASSES = 50
_WORTHWHILE = 1 - 1e-13  # so that rounding cannot send a row back and forth


class _State(NamedTuple):
    """Rows are in `points` if dense, otherwise in `lines`: one compiled kernel serves both."""

    points: Floats
    lines: Lines
    squared_lengths: Floats
    weights: Floats
    spherical: bool
    labels: Ints
    sizes: Ints
    masses: Floats
    sums: Floats
    squared_sums: Floats
    flag: Array


def macqueen_steps(rows: Rows, start: Floats, monitor: Monitor) -> Iterator[Step]:
    return _steps(rows, start, monitor, _macqueen_pass)


def hartigan_wong_steps(rows: Rows, start: Floats, monitor: Monitor) -> Iterator[Step]:
    seconds = np.empty(rows.count, np.int32)
    live_until = np.full(len(start), rows.count)

    def begin(state: _State) -> None:
        _find_seconds(_with_sums(state, start, np.ones(len(start))), seconds)

    def sweep(state: _State) -> int:
        moved = _optimal_pass(state, seconds, live_until)
        return moved + _quick_passes(state, seconds, live_until) if moved else 0

    return _steps(rows, start, monitor, sweep, begin)


def _steps(
    rows: Rows,
    start: Floats,
    monitor: Monitor,
    sweep: Callable[[_State], int],
    begin: Callable[[_State], None] = lambda _: None,
) -> Iterator[Step]:
    labels = rows.nearest(start)[0]
    summary = rows.fill_empty(labels, start)
    state = _state_of(rows, labels, monitor)
    begin(state)
    moved = rows.count
    while True:
        centers = rows.centers_of(summary.means)
        yield Step(labels, centers, rows.objective(summary, centers), moved)
        moved = sweep(_with_sums(state, summary.means, summary.masses))
        monitor.check()
        summary = rows.summarise(labels, summary.means)


def _state_of(rows: Rows, labels: Ints, monitor: Monitor) -> _State:
    """Without the clusters' masses and sums, which `_with_sums` adds before each pass."""
    sparse, nothing = rows if isinstance(rows, SparseRows) else None, np.empty(0)
    no_lines = Lines(np.empty(0, np.int64), np.empty(0, np.int32), nothing)
    return _State(
        points=np.empty((0, 0)) if sparse else as_doubles(rows.points),
        lines=sparse.lines if sparse else no_lines,
        squared_lengths=sparse.squared_lengths if sparse else np.ones(rows.count),
        weights=rows.weights,
        spherical=rows.spherical,
        labels=labels,
        sizes=np.bincount(labels),
        masses=nothing,
        sums=nothing,
        squared_sums=nothing,
        flag=monitor.flag,
    )


def _with_sums(state: _State, means: Floats, masses: Floats) -> _State:
    sums = means * masses[:, None]
    return state._replace(masses=masses, sums=sums, squared_sums=(sums**2).sum(axis=1))


@kernel(reorder=True, inline=True)
def _dense_product(points: Floats, row: int, sums: Floats, label: int) -> float:
    total = 0.0
    for column in range(points.shape[1]):
        total += points[np.uint64(row), column] * sums[np.uint64(label), column]
    return total


@kernel(reorder=True, inline=True)
def _dense_square(points: Floats, row: int, sums: Floats, label: int, share: float) -> float:
    total = 0.0
    for column in range(points.shape[1]):
        total += (points[np.uint64(row), column] - sums[np.uint64(label), column] * share) ** 2
    return total


@lean
def _label(labels: Ints, row: int) -> int:
    """Widened, so that whatever takes a label is compiled only once."""
    return int(np.int64(labels[row]))


@lean
def _product(state: _State, row: int, label: int) -> float:
    """A row's inner product with a cluster's sum."""
    if len(state.points):
        return _dense_product(state.points, row, state.sums, label)
    total = 0.0
    starts, indices, values = state.lines
    for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
        total += values[entry] * state.sums[label, np.uint32(indices[entry])]
    return total


@lean
def _cost(state: _State, row: int, label: int, weight: float) -> float:
    """The objective's change for each unit of `weight` with which the row joins the cluster.

    A negative weight takes the row out. With none, this is its squared distance to the centre.
    """
    mass, squared_sum = state.masses[label], state.squared_sums[label]
    if state.spherical:
        growth = 2 * _product(state, row, label) + weight
        lengths = np.sqrt(squared_sum) + np.sqrt(max(squared_sum + weight * growth, 0.0))
        return float(max(2 - 2 * growth / max(lengths, 1e-300), 0.0))
    share = 1 / mass
    if len(state.points):
        square = _dense_square(state.points, row, state.sums, label, share)
    else:
        square = (squared_sum * share - 2 * _product(state, row, label)) * share
        square = max(square + state.squared_lengths[row], 0.0)
    return float(square * mass / max(mass + weight, 1e-15 * mass))


@lean
def _move(state: _State, row: int, target: int) -> None:
    for sign in (-1, 1):
        label = target if sign > 0 else _label(state.labels, row)
        weight = sign * state.weights[row]
        growth = 2 * _product(state, row, label) + weight * state.squared_lengths[row]
        state.squared_sums[label] = max(state.squared_sums[label] + weight * growth, 0.0)
        state.masses[label] += weight
        state.sizes[label] += sign
        if len(state.points):
            for column in range(state.points.shape[1]):
                state.sums[label, column] += weight * state.points[row, column]
        else:
            starts, indices, values = state.lines
            for entry in range(starts[row], starts[row + 1]):
                state.sums[label, indices[entry]] += weight * values[entry]
    state.labels[row] = target


@lean
def _macqueen_pass(state: _State) -> int:
    moved = 0
    for row in range(len(state.labels)):
        if stopped(state.flag):
            break
        best, least = 0, np.inf
        for label in range(len(state.sums)):
            cost = _cost(state, row, label, 0.0)
            if cost < least:
                best, least = label, cost
        if best != state.labels[row] and state.sizes[state.labels[row]] > 1:
            _move(state, row, best)
            moved += 1
    return moved


@lean
def _find_seconds(state: _State, seconds: Ints) -> None:
    for row in range(len(seconds)):
        if stopped(state.flag):
            break
        seconds[row], least = state.labels[row], np.inf
        for label in range(len(state.sums)):
            cost = _cost(state, row, label, 0.0)
            if label != state.labels[row] and cost < least:
                seconds[row], least = label, cost


@lean
def _optimal_pass(state: _State, seconds: Ints, live_until: Ints) -> int:
    """Move each row where it costs least. A cluster is live for one pass after it changes."""
    count, moved = len(seconds), 0
    for row in range(count):
        own, second, weight = (
            _label(state.labels, row),
            _label(seconds, row),
            state.weights[row],
        )
        if stopped(state.flag) or state.sizes[own] == 1 or second == own:
            continue
        best, least = second, _cost(state, row, second, weight)
        for label in range(len(live_until)):
            if label != own and label != second and row < max(live_until[own], live_until[label]):
                cost = _cost(state, row, label, weight)
                if cost < least:
                    best, least = label, cost
        seconds[row] = best
        if least < _cost(state, row, own, -weight) * _WORTHWHILE:
            _move(state, row, best)
            seconds[row] = own
            live_until[own] = live_until[best] = count + row
            moved += 1
    for label in range(len(live_until)):
        live_until[label] -= count
    return moved


@lean
def _quick_passes(state: _State, seconds: Ints, live_until: Ints) -> int:
    """Trade rows between their best two clusters only, until a whole pass changes nothing."""
    count, moved, calm = len(seconds), 0, 0
    for _ in range(_MOST_QUICK_PASSES):
        for row in range(count):
            if calm == count or stopped(state.flag):
                return moved
            calm += 1
            own, second = _label(state.labels, row), _label(seconds, row)
            weight = state.weights[row]
            if state.sizes[own] > 1 and (
                _cost(state, row, second, weight) < _cost(state, row, own, -weight) * _WORTHWHILE
            ):
                _move(state, row, second)
                seconds[row] = own
                live_until[own] = live_until[second] = count
                moved, calm = moved + 1, 0
    return moved
