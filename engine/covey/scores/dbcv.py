"""Density-based clustering validation. Moulavi et al. (2014), doi:10.1137/1.9781611973440.96."""

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.core.monitor import Monitor
from covey.core.sampling import members
from covey.kernels import in_chunks
from covey.spaces.space import Space

_PAIRS_PER_CHUNK = 1 << 18


def dbcv(space: Space, labels: Ints, monitor: Monitor) -> float:
    """From -1 to 1, in linear memory. `labels` run from 0 without gaps or noise."""
    dimensions = (space.vectors() if space.sparse is None else space.sparse).shape[1]
    groups = members(labels)
    cores, inner = np.zeros(len(labels)), np.zeros(len(labels), np.bool_)
    sparseness = np.zeros(len(groups))
    for label, rows in enumerate(groups):
        cluster = space.take(rows)
        cores[rows] = _core_distances(cluster, dimensions)
        inner[rows], sparseness[label] = _thinnest_link(cluster, cores[rows], monitor)
    separation = _separations(space.take(np.flatnonzero(inner)), labels[inner], cores[inner])
    sizes, larger = np.bincount(labels), np.maximum(separation, sparseness)
    validity = (separation - sparseness) / np.where(larger > 0, larger, 1)
    return float(sizes @ np.where(sizes > 1, validity, 0) / len(labels))


def _in_blocks_of(space: Space) -> int:
    return max(4, _PAIRS_PER_CHUNK // len(space))


def _core_distances(cluster: Space, dimensions: int) -> Floats:
    def measure(start: int, stop: int) -> Floats:
        block = cluster.distances(slice(start, stop))
        block[np.arange(stop - start), np.arange(start, stop)] = 0
        block[block == 0] = np.inf
        nearest = block.min(axis=1, keepdims=True)
        nearest[np.isinf(nearest)] = 0
        # As ratios to the nearest, so that the power cannot overflow.
        density = ((nearest / block) ** dimensions).sum(axis=1) / max(len(cluster) - 1, 1)
        return np.asarray(nearest[:, 0] / np.where(density > 0, density, 1) ** (1 / dimensions))

    return np.concatenate(in_chunks(measure, len(cluster), chunk=_in_blocks_of(cluster)))


def _thinnest_link(cluster: Space, cores: Floats, monitor: Monitor) -> tuple[Mask, float]:
    """The inner rows of the cluster's spanning tree, and the longest edge between two of them."""
    count = len(cluster)
    waiting, reach = cores.copy(), np.full(count, np.inf)
    parents, lengths, row = np.zeros(count, np.int64), np.zeros(count), 0
    for _ in range(count - 1):
        monitor.check()
        waiting[row] = reach[row] = np.inf
        offered = np.maximum(np.maximum(cluster.distances_from(row), cores[row]), waiting)
        parents[offered < reach] = row
        np.minimum(reach, offered, out=reach)
        row = int(reach.argmin())
        lengths[row] = reach[row]
    inner = np.bincount(parents[1:], minlength=count) + (np.arange(count) > 0) > 1
    links = lengths[1:][inner[1:] & inner[parents[1:]]]
    return inner | ~inner.any(), float(links.max() if len(links) else lengths.max())


def _separations(space: Space, labels: Ints, cores: Floats) -> Floats:
    def measure(start: int, stop: int) -> Floats:
        block = np.maximum(space.distances(slice(start, stop)), cores)
        block[labels[start:stop, None] == labels] = np.inf
        return np.asarray(np.maximum(block.min(axis=1), cores[start:stop]))

    nearest = np.concatenate(in_chunks(measure, len(space), chunk=_in_blocks_of(space)))
    least = np.full(labels.max() + 1, np.inf)
    np.minimum.at(least, labels, nearest)
    return least
