"""From points on the map back to the space that is clustered."""

import numpy as np

from covey.core.arrays import Floats
from covey.plots.layouts import MapLayout


def points_under(layout: MapLayout, vectors: Floats, places: Floats) -> Floats:
    """For each place, the point drawn there that lies closest to the row drawn nearest to it."""
    assert layout.place is not None and layout.directions is not None
    drawn = np.column_stack([layout.x, layout.y])
    unit = np.ones(2) if layout.isotropic else np.ptp(layout.ranges, axis=1)
    rows = [np.nanargmin((((drawn - place) / unit) ** 2).sum(axis=1)) for place in places]
    near = vectors[rows].astype(np.float64)
    return np.asarray(near + (places - layout.place(near)) @ np.linalg.pinv(layout.directions).T)
