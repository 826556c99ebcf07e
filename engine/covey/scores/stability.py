"""How fully each cluster comes back from resampled rows.

Hennig (2007), doi:10.1016/j.csda.2006.11.025.
"""

from collections.abc import Callable

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.sampling import sample_rows
from covey.kernels import in_parallel
from covey.scores.agreement import best_overlaps

STABLE = 0.8

_RESAMPLES = 6
_KEPT_SHARE = 0.7

Refit = Callable[[Ints, int], Ints]
"""Clusters some of the rows afresh, with a seed."""


def stabilities(labels: Ints, clusters: int, refit: Refit, seed: int) -> Floats:
    """Each cluster's mean Jaccard overlap with its best match; 0 if it was never drawn."""
    size = max(round(_KEPT_SHARE * len(labels)), min(len(labels) - 1, 2 * clusters), 2)

    def resample(number: int) -> tuple[Floats, Ints]:
        fresh = _RESAMPLES * (seed % 2**32 + 1) + number
        rows = sample_rows(len(labels), size, fresh)
        drawn = np.bincount(labels[rows] + 1, minlength=clusters + 1)[1:]
        return best_overlaps(labels[rows], refit(rows, fresh), clusters), drawn

    overlaps, drawn = map(np.array, zip(*in_parallel(resample, range(_RESAMPLES)), strict=True))
    return np.asarray(overlaps.sum(axis=0) / np.maximum(np.count_nonzero(drawn, axis=0), 1))
