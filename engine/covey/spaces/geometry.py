"""Coordinates in which a distance becomes a function of the straight-line one."""

import numpy as np

from covey.core.arrays import Floats, Mask
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.spaces.metrics import traits_of

EARTH_RADIUS_KM = 6371.0088


def measurable(rows: Floats, metric: str) -> Mask:
    """Which rows the distance is defined for: under cosine, a row of zeros has no direction."""
    traits = traits_of(metric)
    if not (traits.directional or traits.centered or traits.shares):
        return np.ones(len(rows), np.bool_)
    level = rows[:, :1] if traits.centered else 0
    return np.asarray((rows != level).any(axis=1))


def embed(rows: Floats, metric: str) -> Floats:
    """The coordinates for `metric`; every row must be `measurable`."""
    traits = traits_of(metric)
    if traits.ranks:
        from scipy.stats import rankdata

        rows = rankdata(rows, axis=1)
    if traits.directional or traits.centered:
        directions: Floats = rows.astype(np.float64)
        if traits.centered:
            directions -= directions.mean(axis=1, keepdims=True)
        # By the largest value first, so that rows in exact proportion come out exactly equal.
        directions /= np.abs(directions).max(axis=1, keepdims=True)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        return directions
    if traits.whitens:
        return np.asarray((rows - rows.mean(axis=0, dtype=np.float64)) @ whitening(rows))
    if traits.on_globe:
        return on_globe(rows)
    if traits.shares:
        require_amounts(rows)
        return np.asarray(np.sqrt(rows / rows.sum(axis=1, keepdims=True, dtype=np.float64)))
    if traits.presence and traits.categorical:
        return np.asarray(rows != 0, np.float64)
    return rows


def require_amounts(values: Floats) -> None:
    if values.min(initial=0) < 0:
        raise CoveyError(
            tr("Hellinger distance is for counts and amounts, which are never negative.")
        )


def whitening(rows: Floats) -> Floats:
    """The matrix that gives centred rows unit covariance, without directions that never vary."""
    centered = rows - rows.mean(axis=0, dtype=np.float64)
    spread = np.sqrt((centered**2).sum(axis=0))
    spread[np.ptp(rows, axis=0) == 0] = np.inf
    _, lengths, axes = np.linalg.svd(centered / spread, full_matrices=False)
    real = lengths > lengths[0] * 1e-8
    if not real.any():
        return np.zeros((rows.shape[1], 1))
    matrix: Floats = axes[real].T / lengths[real] / spread[:, None] * np.sqrt(len(rows) - 1)
    return matrix


def on_globe(rows: Floats) -> Floats:
    if rows.shape[1] != 2 or (np.abs(rows) > (90, 360)).any():
        raise CoveyError(
            tr(
                "Great-circle distance needs exactly two columns, in degrees: "
                "latitude (-90 to 90), then longitude."
            )
        )
    return EARTH_RADIUS_KM * on_unit_sphere(*rows.astype(np.float64).T)


def on_unit_sphere(latitude: Floats, longitude: Floats) -> Floats:
    """Rows × (x, y, z), from degrees."""
    latitude, longitude = np.radians(latitude), np.radians(longitude)
    ring = np.cos(latitude)
    axes = (ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude))
    return np.column_stack(axes)
