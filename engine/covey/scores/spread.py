"""How rows spread about their cluster's mean, and the scores that follow from it.

Caliński and Harabasz (1974), doi:10.1080/03610927408827101; Davies and Bouldin (1979),
doi:10.1109/TPAMI.1979.4766909.
"""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.kernels import kernel
from covey.spaces.space import Space
from covey.spaces.sparse import row_of_entries

_CENTERS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Spread:
    """One entry for each cluster."""

    sizes: Floats
    means: Floats
    squares: Floats
    """The summed squared distance to the mean."""
    lengths: Floats
    """The summed distance to the mean."""

    @property
    def between(self) -> float:
        middle = self.sizes @ self.means / self.sizes.sum()
        return float(self.sizes @ ((self.means - middle) ** 2).sum(axis=1))

    @property
    def explained(self) -> float:
        """The share of all variance that lies between clusters."""
        return self.between / ((self.between + float(self.squares.sum())) or 1.0)

    @property
    def calinski_harabasz(self) -> float:
        within, rows, k = self.squares.sum(), self.sizes.sum(), len(self.sizes)
        return float(self.between * (rows - k) / (within * (k - 1))) if within else 1.0

    @property
    def davies_bouldin(self) -> float:
        # By way of its package, or this fails while another thread is importing that.
        from scipy.spatial import distance

        radii, total = self.lengths / self.sizes, 0.0
        for start in range(0, len(radii), _CENTERS_AT_ONCE):
            some = slice(start, start + _CENTERS_AT_ONCE)
            apart = distance.cdist(self.means[some], self.means)
            apart[apart == 0] = np.inf
            total += ((radii[some, None] + radii) / apart).max(axis=1).sum()
        return total / len(radii)


def spread_of(space: Space, labels: Ints, weights: Floats | None = None) -> Spread:
    """`labels` run from 0 without gaps; noise is left out."""
    if space.sparse is not None:
        rows = np.flatnonzero(labels >= 0)
        amounts = np.ones(len(rows)) if weights is None else weights[rows]
        return _sparse_spread(space.sparse[rows], labels[rows], amounts)
    return spread_of_points(space.vectors(), labels, weights)


def spread_of_points(points: Floats, labels: Ints, weights: Floats | None = None) -> Spread:
    k = int(labels.max()) + 1
    spread = Spread(np.zeros(k), np.zeros((k, points.shape[1])), np.zeros(k), np.zeros(k))
    amounts = np.ones(len(labels)) if weights is None else weights.astype(np.float64)
    _measure(points, labels.astype(np.int32, copy=False), amounts, *vars(spread).values())
    return spread


def _sparse_spread(rows: Sparse, labels: Ints, weights: Floats) -> Spread:
    from scipy.sparse import csr_array

    sizes = np.bincount(labels, weights).astype(np.float64)
    shares = csr_array((weights / sizes[labels], (labels, np.arange(len(labels)))))
    means = (shares @ rows).toarray()
    row_of = row_of_entries(rows)
    excess = rows.data * (rows.data - 2 * means[labels[row_of], rows.indices])
    squares = np.bincount(row_of, excess, len(labels)) + (means**2).sum(axis=1)[labels]
    squares = np.maximum(squares, 0)
    return Spread(
        sizes,
        means,
        np.bincount(labels, weights * squares).astype(np.float64),
        np.bincount(labels, weights * np.sqrt(squares)).astype(np.float64),
    )


@kernel(reorder=True)
def _measure(
    points: Floats,
    labels: Ints,
    weights: Floats,
    sizes: Floats,
    means: Floats,
    squares: Floats,
    lengths: Floats,
) -> None:
    for row in range(len(points)):
        if labels[row] >= 0:
            point, mean = points[row], means[labels[row]]
            sizes[labels[row]] += weights[row]
            step = weights[row] / sizes[labels[row]]  # a running mean is exact on equal rows
            for column in range(len(point)):
                mean[column] += step * (point[column] - mean[column])
    for row in range(len(points)):
        if labels[row] >= 0:
            point, mean, square = points[row], means[labels[row]], 0.0
            for column in range(len(point)):
                square += (point[column] - mean[column]) ** 2
            squares[labels[row]] += weights[row] * square
            lengths[labels[row]] += weights[row] * np.sqrt(square)
