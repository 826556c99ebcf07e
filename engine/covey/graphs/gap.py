"""The number of clusters that a Laplacian's eigenvalues suggest."""

import numpy as np

from covey.core.arrays import Floats

_CUSHION = 0.02  # of the largest value: keeps rises among values that are all but zero small


def suggested_clusters(eigenvalues: Floats) -> int:
    """How many eigenvalues come before the steepest rise; at least two if there are two."""
    if len(eigenvalues) < 3 or eigenvalues[-1] <= 0:
        return len(eigenvalues)
    rises = np.diff(eigenvalues[1:]) / (eigenvalues[2:] + _CUSHION * eigenvalues[-1])
    return int(rises.argmax()) + 2
