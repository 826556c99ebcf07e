"""Ruling out most swaps of a medoid in float32, where the distance is a straight line."""

import numpy as np

from covey.centers.screen import TILE, UNDERFLOW, Screen, doubt_for, make_screen, score_rows
from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import active_monitor
from covey.core.sampling import members
from covey.kernels import in_chunks, kernel, stopped
from covey.kernels.lean import lean
from covey.kernels.simd import (
    add_product,
    larger,
    load,
    minus,
    plus,
    root,
    singles,
    smaller,
    store,
    total,
)
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Space

_FEWEST_ROWS = 800
_RUN = 32 * TILE  # rows summed in float32
_SUMMING_ERROR = 2e-5  # of such a sum, at most
_WORK_PER_CHUNK = 1 << 24


def screens(space: Space) -> bool:
    """Whether `least_changes` applies to the space, and would pay."""
    straight = space.traits.norm == 2 or space.traits.directional
    return isinstance(space, DenseSpace) and straight and len(space) >= _FEWEST_ROWS


def by_cluster(labels: Ints, k: int) -> tuple[Ints, Ints]:
    """The rows, cluster after cluster and then two spare tiles; and where each cluster starts."""
    order = np.concatenate([*members(labels), np.zeros(2 * TILE, np.int64)])
    return order, np.append(0, np.cumsum(np.bincount(labels, minlength=k)))


def least_changes(
    space: Space, clusters: tuple[Ints, Ints], gaps: Floats, candidates: Ints
) -> Floats:
    """Candidates × medoids: no more than what the swap would add to the total distance.

    `gaps` holds each row's distances to its nearest and second nearest medoid.
    """
    assert isinstance(space, DenseSpace)
    points, halved = space.points, space.traits.directional
    centers = np.asarray(points[candidates], np.float64)
    chunk = max(_WORK_PER_CHUNK // (len(centers) * (points.shape[1] // 4 + 16)), _RUN)
    arguments = (points, *clusters, gaps, centers, halved, active_monitor().flag)
    bounds: Floats = np.sum(in_chunks(_bounds, len(points), *arguments, chunk=chunk), axis=0)
    bounds[~np.isfinite(bounds)] = -np.inf  # beyond float32: nothing is ruled out
    return bounds


@kernel
def _bounds(
    start: int,
    stop: int,
    points: Floats,
    order: Ints,
    starts: Ints,
    gaps: Floats,
    centers: Floats,
    halved: bool,
    flag: Array,
) -> Floats:
    count, k = len(centers), len(starts) - 1
    screen = make_screen(points, 0, len(points), centers)
    unit = 2 * screen.scale**2 if halved else screen.scale
    bounds, shared = np.zeros((count, k)), np.zeros(count)
    reaches, sums = np.zeros((2, TILE), np.float32), np.zeros((2 * count, TILE), np.float32)
    for label in range(k):
        end = min(starts[label + 1], stop)
        for run in range(max(starts[label], start), end, _RUN):
            if stopped(flag):
                break
            paid = 0.0
            for first in range(run, min(run + _RUN, end), TILE):
                for lane in range(TILE):
                    row, factor = order[first + lane], unit if first + lane < end else 0.0
                    reaches[0, lane] = gaps[0, row] * factor
                    reaches[1, lane] = gaps[1, row] * factor if factor else 0.0
                    paid += gaps[0, row] * factor
                score_rows(points, order, first, screen, 0)
                _add_tile(screen, reaches, halved, sums)
            for candidate in range(count):
                at = 2 * candidate * TILE
                gain, loss = total(load(sums, at)), total(load(sums, at + TILE))
                shared[candidate] += (gain - _SUMMING_ERROR * paid - UNDERFLOW) / unit
                bounds[candidate, label] += loss * (1 - _SUMMING_ERROR) / unit
                store(sums, at, singles(0.0))
                store(sums, at + TILE, singles(0.0))
    for candidate in range(count):
        for label in range(k):
            bounds[candidate, label] += shared[candidate]
    return bounds


@lean
def _add_tile(screen: Screen, reaches: Floats, halved: bool, sums: Floats) -> None:
    """For each candidate, what the rows gain, and what they lose if their medoid goes."""
    doubt = 2 * doubt_for(len(screen.tile))
    length = add_product(-UNDERFLOW, load(screen.summary, 0), (1 - doubt) ** 2)
    nearest, second, shrink = load(reaches, 0), load(reaches, TILE), max(1 - doubt, 0.0)
    for candidate in range(len(sums) // 2):
        gap = larger(add_product(length, load(screen.scores, candidate * TILE), shrink), 0.0)
        if not halved:
            gap = root(gap)
        change, at = minus(smaller(gap, second), nearest), 2 * candidate * TILE
        store(sums, at, plus(smaller(0.0, change), load(sums, at)))
        store(sums, at + TILE, plus(larger(change, 0.0), load(sums, at + TILE)))
