"""A sample of a space, in the form that the search and the verdict work on."""

import numpy as np

from covey.arrays import Floats
from covey.graphs.blocks import serial_blas, signed


def leading_components(points: Floats, most: int) -> Floats:
    """Centred coordinates along the principal axes; at least one, and none that never varies."""
    centred = points - points.mean(axis=0, dtype=np.float64)
    wide = centred.shape[1] > len(centred)
    with serial_blas():
        spreads, axes = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
        kept = np.flatnonzero(spreads > max(1e-12 * spreads[-1], 0))[::-1][:most]
        if not len(kept):
            return np.zeros((len(points), 1))
        return signed(axes[:, kept] * np.sqrt(spreads[kept]) if wide else centred @ axes[:, kept])
