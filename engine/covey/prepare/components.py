"""Principal components."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats
from covey.linalg.blocks import signed

_BLOCK = 1 << 20
_MOST_FOR_EXACT = 1500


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
    else:
        centered = points - mean
        if min(rows, columns) <= _MOST_FOR_EXACT:
            _, lengths, axes = np.linalg.svd(centered, full_matrices=False)
        else:
            from sklearn.utils.extmath import randomized_svd

            _, lengths, axes = randomized_svd(centered, count, random_state=0)
        variances, total = lengths**2, np.vdot(centered, centered)
    # An axis's sign is arbitrary; fixing it keeps maps the same way round everywhere.
    axes = signed(axes[:count].T).T
    return Components(mean, axes, np.maximum(variances[:count], 0) / (total or 1.0))


def _blocks(points: Floats) -> list[slice]:
    step = max(256, _BLOCK // points.shape[1])
    return [slice(start, start + step) for start in range(0, len(points), step)]
