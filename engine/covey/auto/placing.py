"""From the labels of a sample's rows to those of every row."""

from collections.abc import Callable

import numpy as np

from covey.centers.nearest import nearest_center
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor
from covey.core.sampling import compacted, members
from covey.kernels import in_chunks
from covey.mixtures.gaussian import likeliest
from covey.neighbors.nearest import nearest_among
from covey.scores.spread import spread_of_points
from covey.spaces.dense import DenseSpace

_MODELLED_COLUMNS = 30
_TREE_COLUMNS = 4
_WORK_PER_CHUNK = 1 << 26
_FAITHFUL, _FAITHFUL_TO_EACH = 0.98, 0.9


def placed(
    points: Floats,
    rows: Ints,
    labels: Ints,
    weights: Floats | None,
    compact: bool,
    monitor: Monitor,
) -> Clustering:
    """By the simplest rule that gives the sampled `rows` their `labels`: means, bells, neighbours.

    `compact` clusters were made by their means. Equal rows always get the same cluster.
    """
    known = np.ascontiguousarray(points[rows])
    means = spread_of_points(known, labels, weights).means
    centered = compact or _is_faithful(nearest_center(known, means)[0], labels)
    rule: Callable[[Floats], Ints] = lambda some: _by_neighbor(some, known, labels, monitor)  # noqa: E731
    if centered:
        rule = lambda some: _nearest(some, means, monitor)  # noqa: E731
    elif len(rows) < len(points) and points.shape[1] <= _MODELLED_COLUMNS:
        bells = _bells(known, labels)
        if _is_faithful(likeliest(known, bells), labels):
            rule = lambda some: likeliest(some, bells)  # noqa: E731
    if len(rows) < len(points):
        found = rule(points)
    else:
        firsts: dict[int, int] = {}
        keys = (hash((line + 0.0).tobytes()) for line in known)
        twins = [firsts.setdefault(key, at) for at, key in enumerate(keys)]
        found = np.empty(len(points), np.int32)
        found[rows] = labels[twins]
    used = np.bincount(found, minlength=len(means)) > 0
    return Clustering(compacted(found), centers=means[used] if centered else None)


def _is_faithful(found: Ints, labels: Ints) -> bool:
    kept = np.bincount(labels, found == labels)
    each = (kept >= _FAITHFUL_TO_EACH * np.bincount(labels)).all()
    return bool(each and kept.sum() >= _FAITHFUL * len(labels))


def _by_neighbor(points: Floats, known: Floats, labels: Ints, monitor: Monitor) -> Ints:
    if points.shape[1] > _TREE_COLUMNS:
        return labels[_nearest(points, known, monitor)]
    both, every = DenseSpace(np.vstack((points, known))), np.arange(len(points) + len(known))
    nearest = nearest_among(both, every[: len(points)], every[len(points) :], 1, monitor)[0]
    return labels[nearest[:, 0]]


def _nearest(points: Floats, centers: Floats, monitor: Monitor) -> Ints:
    parts = in_chunks(
        lambda start, stop: nearest_center(points[start:stop], centers)[0],
        len(points),
        chunk=int(np.clip(_WORK_PER_CHUNK // centers.size, 256, 1 << 16)),
        monitor=monitor,
    )
    return np.concatenate(parts)


def _bells(points: Floats, labels: Ints) -> Clustering:
    """A Gaussian for each cluster, drawn a little towards the shape that they have in common."""
    means, width = spread_of_points(points, labels).means, points.shape[1]
    offsets, sizes = points - means[labels], np.bincount(labels)
    scatters = np.array([offsets[rows].T @ offsets[rows] for rows in members(labels)])
    common = scatters.sum(axis=0) / len(points)
    common += np.diag(1e-6 * common.diagonal() + 1e-12 * common.trace() + 1e-300)
    covariances = (scatters + width * common) / (sizes + width)[:, None, None]
    shares = sizes / len(points)
    return Clustering(labels, centers=means, covariances=covariances, proportions=shares)
