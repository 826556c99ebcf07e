"""How strongly to shade each cell of the cross-tabs."""

from collections.abc import Sequence

import numpy as np

from covey.core.arrays import Floats
from covey.profiles.cross_tabs import Line

_STRONGEST = 0.7
_FULL_GAP, _FULL_DOUBLINGS = 0.5, 1.2
"""From all rows: between two shares, and between two means."""
_FAINTEST = 0.08


def shades_of(lines: Sequence[Line | None], clusters: int) -> Floats:
    """Lines × all rows and then each cluster, from -1 to 1. NaN leaves a cell plain."""
    shades = np.full((len(lines), clusters + 1), np.nan)
    for shade, line in zip(shades, lines, strict=True):
        if line and line.kind in ("share", "box"):
            shade[:] = (line.values - line.values[0]) / _FULL_GAP
        elif line and line.index is not None:
            shade[:] = np.log2(np.maximum(line.index, 1) / 100) / _FULL_DOUBLINGS
    shades[np.abs(shades) < _FAINTEST] = np.nan
    return np.asarray(np.clip(shades, -1, 1) * _STRONGEST)
