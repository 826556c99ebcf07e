"""One pass over every pair of rows, in linear memory: the silhouette and its relatives.

Rousseeuw (1987), doi:10.1016/0377-0427(87)90125-7.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.blas import serial_blas
from covey.core.monitor import Monitor, active_monitor
from covey.kernels import in_parallel, kernel, thread_count
from covey.spaces.products import Fill, quickest_fill
from covey.spaces.space import Space

_STRIPE_ROWS = 256
_TILE_WIDTH = 512


@dataclass(frozen=True, eq=False)
class Pairs:
    """For each row. Distances to the row itself count as zero."""

    labels: Ints
    within: Floats
    """The summed distance to the rows of its own cluster."""
    between: Floats
    """The mean distance to the nearest other cluster; infinite if there is none."""
    farthest: Floats
    """The greatest distance inside its own cluster, if extremes were asked for."""
    gap: float
    """The least distance between two clusters, if extremes were asked for."""

    @property
    def silhouettes(self) -> Floats:
        companions = np.bincount(self.labels)[self.labels] - 1
        own = self.within / np.maximum(companions, 1)
        with np.errstate(invalid="ignore"):
            widths = (self.between - own) / np.maximum(own, self.between)
        return np.where((companions > 0) & np.isfinite(widths), widths, 0.0)


class _Stripe(NamedTuple):
    by_cluster: Floats
    """Its rows × clusters: summed distances to its own and all later rows."""
    by_row: Floats
    """For each row from its first on: the summed distance to the stripe."""
    farthest: Floats
    gap: float


def sweep(space: Space, labels: Ints, monitor: Monitor, extremes: bool = False) -> Pairs:
    """Measure each pair once. `labels` run from 0 without gaps or noise."""
    order = np.argsort(labels, kind="stable")
    space, ordered = space.take(order), labels[order].astype(np.int32)
    sizes = np.bincount(labels)
    ends, count = np.cumsum(sizes), len(labels)
    stripes = [
        (start, min(start + _STRIPE_ROWS, end))
        for size, end in zip(sizes.tolist(), ends.tolist(), strict=True)
        for start in range(end - size, end, _STRIPE_ROWS)
    ]
    within, farthest, to_cluster = np.zeros((3, count))
    between, gap = np.full(count, np.inf), np.inf
    fill = quickest_fill(space)
    # Sparse rows are measured through an index of their columns, which wants whole lines.
    step = _TILE_WIDTH if space.sparse is None else 16 * _TILE_WIDTH
    wave = 16 * thread_count()
    for first in range(0, len(stripes), wave):
        monitor.progress(1 - (1 - stripes[first][0] / count) ** 2, 1)
        batch = stripes[first : first + wave]
        with monitor.active(), serial_blas():
            found = in_parallel(
                lambda rows: _measure(fill, step, ordered, ends, *rows, extremes), batch
            )
        for (start, stop), stripe in zip(batch, found, strict=True):
            label = ordered[start]
            end = ends[label]
            within[start:stop] += stripe.by_cluster[:, label] + to_cluster[start:stop]
            to_cluster[stop:] += stripe.by_row[stop - start :]
            later = stripe.by_cluster[:, label + 1 :] / sizes[label + 1 :]
            between[start:stop] = np.minimum(between[start:stop], later.min(1, initial=np.inf))
            if extremes:
                farthest[start:end] = np.maximum(farthest[start:end], stripe.farthest)
                gap = min(gap, stripe.gap)
            if stop == end:
                between[end:] = np.minimum(between[end:], to_cluster[end:] / sizes[label])
                to_cluster[end:] = 0
    back = np.argsort(order)
    return Pairs(labels, within[back], between[back], farthest[back], float(gap))


def _measure(
    fill: Fill, step: int, labels: Ints, ends: Ints, start: int, stop: int, extremes: bool
) -> _Stripe:
    count, height, end = len(labels), stop - start, ends[labels[start]]
    by_cluster, by_row = np.zeros((height, len(ends))), np.zeros(count - start)
    farthest, gap = np.zeros(end - start if extremes else 0), np.inf
    buffer = np.empty(height * step)
    for left in range(start, count, step):
        active_monitor().check()
        right = min(left + step, count)
        tile = buffer[: height * (right - left)].reshape(height, -1)
        fill(slice(start, stop), slice(left, right), tile)
        if left == start:
            np.fill_diagonal(tile, 0)
        _add_up(tile, left, labels[left], ends, by_cluster, by_row[left - start : right - start])
        if extremes:
            own, other = np.split(tile, [max(end - left, 0)], axis=1)
            gap = min(gap, other.min(initial=np.inf))
            if own.size:
                farthest[left - start : left - start + own.shape[1]] = own.max(axis=0)
                farthest[:height] = np.maximum(farthest[:height], own.max(axis=1))
    return _Stripe(by_cluster, by_row, farthest, gap)


@kernel(reorder=True)
def _add_up(
    tile: Floats, left: int, first_label: int, ends: Ints, by_cluster: Floats, by_row: Floats
) -> None:
    for row in range(len(tile)):
        label, start = first_label + 0, 0
        while start < tile.shape[1]:
            stop = min(ends[label] - left, tile.shape[1])
            line, totals, total = tile[row, start:stop], by_row[start:stop], 0.0
            for other in range(len(line)):
                total += line[other]
                totals[other] += line[other]
            by_cluster[row, label] += total
            label, start = label + 1, stop
