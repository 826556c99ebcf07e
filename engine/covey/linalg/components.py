"""Principal components."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Sparse
from covey.core.blas import serial_blas
from covey.core.monitor import active_monitor
from covey.kernels import in_chunks
from covey.linalg.blocks import leading_axes, signed

SPARE_AXES = 10

_POWER_STEPS = 7
_BLOCK = 1 << 20
_MOST_FOR_EXACT = 1500
_MOST_CHUNKS = 16


@dataclass(frozen=True, eq=False)
class Components:
    mean: Floats
    axes: Floats
    """Components × columns, each of length 1."""
    shares: Floats
    """Each component's share of the total variance."""

    def project(self, points: Floats) -> Floats:
        projected = np.empty((len(points), len(self.axes)))
        for block in _blocks(points):
            projected[block] = (points[block] - self.mean) @ self.axes.T
        return projected


def principal_components(points: Floats, count: int) -> Components:
    """The first `count` components, or as many as the shape allows."""
    rows, columns = points.shape
    count = min(count, rows, columns)
    mean = points.mean(axis=0, dtype=np.float64)
    if columns <= min(rows, _MOST_FOR_EXACT):
        scatter = np.zeros((columns, columns))
        for block in _blocks(points):
            centered = points[block] - mean
            scatter += centered.T @ centered
        variances, vectors = np.linalg.eigh(scatter)
        variances, axes, total = variances[::-1], vectors.T[::-1], np.trace(scatter)
    elif rows <= _MOST_FOR_EXACT:
        products = np.sum(_by_columns(lambda some: some @ some.T, points, mean), axis=0)
        span = np.linalg.eigh(products)[1][:, : -count - 1 : -1]
        turned = np.vstack(_by_columns(lambda some: some.T @ span, points, mean))
        vectors, lengths, _ = np.linalg.svd(turned, full_matrices=False)
        variances, axes, total = lengths**2, vectors.T, np.trace(products)
    else:
        centered = points - mean
        wide = centered.T if rows >= columns else centered
        start = np.random.RandomState(0).normal(size=(len(wide), count + SPARE_AXES))
        span = power_axes(wide.T, start, _POWER_STEPS)
        span = leading_axes(centered @ span) if rows >= columns else span
        _, lengths, axes = np.linalg.svd(span.T @ centered, full_matrices=False)
        variances, total = lengths**2, np.vdot(centered, centered)
    # An axis's sign is arbitrary; fixing it keeps maps the same way round everywhere.
    axes = signed(axes[:count].T).T
    return Components(mean, axes, np.maximum(variances[:count], 0) / (total or 1.0))


def leading_components(points: Floats, most: int) -> Floats:
    """Centred coordinates along the principal axes; at least one, and none that never varies."""
    with serial_blas():
        found = principal_components(points, most)
        real = max(1, int(np.count_nonzero(found.shares > 1e-12 * found.shares[0])))
        return signed(found.project(points)[:, :real])


def power_axes(matrix: Floats | Sparse, start: Floats, steps: int) -> Floats:
    """Turns `start` towards the leading right singular vectors. Halko and others (2011)."""
    across = matrix.T if isinstance(matrix, np.ndarray) else matrix.T.tocsr()
    for _ in range(steps):
        active_monitor().check()
        start = leading_axes(across @ leading_axes(matrix @ start))
    return start


def _by_columns(work: Callable[[Floats], Floats], points: Floats, mean: Floats) -> list[Floats]:
    """On some centred columns at a time."""
    width = points.shape[1]
    chunk = max(_BLOCK // len(points), -(-width // _MOST_CHUNKS))
    with serial_blas():
        return in_chunks(lambda a, b: work(points[:, a:b] - mean[a:b]), width, chunk=chunk)


def _blocks(points: Floats) -> list[slice]:
    step = max(64, _BLOCK // points.shape[1])
    return [slice(start, start + step) for start in range(0, len(points), step)]
