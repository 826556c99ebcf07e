"""Columns on one footing."""

import numpy as np

from covey.core.arrays import Floats


def standard_scores(points: Floats) -> Floats:
    """A constant column gives zeros, whatever dust its mean leaves."""
    offsets = points - points.mean(axis=0)
    spreads = offsets.std(axis=0)
    varies = (np.ptp(points, axis=0) > 0) & (spreads > 0)
    return np.divide(offsets, spreads, out=np.zeros_like(offsets), where=varies)
