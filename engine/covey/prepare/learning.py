"""Learning a distance from rows whose class is known."""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr

_LEAST_WITHIN_SHARE = 1e-3  # a column that never varies within a class must not weigh infinitely


def column_weights(features: Floats, classes: Ints) -> Floats:
    """A factor for each column that makes its spread the root of its Fisher score."""
    between, within = _spreads(features, classes)
    total = (between**2).sum(axis=0) + (within**2).sum(axis=0)
    total[total == 0] = np.inf
    explained = (between**2).sum(axis=0) / total
    return np.asarray(np.sqrt(explained / np.maximum(1 - explained, _LEAST_WITHIN_SHARE) / total))


def discriminants(features: Floats, classes: Ints) -> Floats:
    """Columns × directions along which classes differ, with unit spread within classes.

    Fisher (1936), doi:10.1111/j.1469-1809.1936.tb02137.x. The spread within classes is shrunk
    towards its diagonal, the more so the fewer labelled rows there are to a column.
    """
    between, within = _spreads(features, classes)
    spread = np.sqrt((within**2).sum(axis=0) + _LEAST_WITHIN_SHARE * (between**2).sum(axis=0))
    spread[spread == 0] = np.inf
    rows, columns = within.shape
    shrinkage = max(_LEAST_WITHIN_SHARE, (columns / (rows + columns)) ** 2)
    _, lengths, axes = np.linalg.svd(within / spread, full_matrices=False)
    factors = ((1 - shrinkage) * lengths**2 + shrinkage) ** -0.5 - shrinkage**-0.5

    def whitened(points: Floats) -> Floats:  # never forms a columns × columns matrix
        return np.asarray(points * shrinkage**-0.5 + (points @ axes.T * factors) @ axes)

    directions = np.linalg.svd(whitened(between / spread), full_matrices=False)[2]
    return np.asarray((whitened(directions[: len(between) - 1]) / spread).T)


def _spreads(features: Floats, classes: Ints) -> tuple[Floats, Floats]:
    """Two matrices whose Gram matrices are the covariances between and within classes."""
    labelled = features[classes >= 0]
    _, members, sizes = np.unique(classes[classes >= 0], return_inverse=True, return_counts=True)
    if len(sizes) < 2 or len(labelled) == len(sizes):
        raise CoveyError(
            tr(
                "To learn a distance, the label column needs at least two classes, "
                "and more labelled rows than classes."
            )
        )
    labelled = labelled - labelled[0]  # a constant column becomes exactly zero
    means = np.column_stack([np.bincount(members, column) / sizes for column in labelled.T])
    between = (means - labelled.mean(axis=0)) * np.sqrt(sizes / len(labelled))[:, None]
    return between, (labelled - means[members]) / np.sqrt(len(labelled))
