"""Training a self-organising map in batches. Units are numbered line by line."""

from collections.abc import Iterator

import numpy as np

from covey.centers.rows import Rows
from covey.core.arrays import Floats
from covey.linalg.components import principal_components

_FINAL_RADIUS = 0.4


def flat_start(rows: Rows, height: int, width: int) -> Floats:
    """Units spread over the plane of the first two principal components."""
    found = principal_components(rows.points, 2)
    reaches = 2 * found.project(rows.points).std(axis=0)[:, None] * found.axes
    lines, columns = np.meshgrid(
        np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij"
    )
    grid = np.column_stack((columns.ravel(), lines.ravel()))
    if len(reaches) == 1:  # one column: the units wind along it
        grid = np.linspace(-1, 1, len(grid))[:, None]
    return np.asarray(found.mean + grid @ reaches)


def training_rounds(
    rows: Rows, units: Floats, height: int, width: int, rounds: int
) -> Iterator[Floats]:
    """Each unit becomes the mean of the rows near it on the grid, as "near" narrows."""
    for radius in np.geomspace(max(height, width) / 3, _FINAL_RADIUS, rounds + 1)[1:]:
        means, masses, _ = rows.summarise(rows.nearest(units)[0], units)
        own = np.column_stack((means * masses[:, None], masses)).reshape(height, width, -1)
        blurred = _bell(width, radius) @ np.tensordot(_bell(height, radius), own, 1)
        sums = blurred.reshape(height * width, -1)
        pulled = sums[:, -1:] > 1e-12 * masses.max()
        units = np.where(pulled, sums[:, :-1] / np.where(pulled, sums[:, -1:], 1), units)
        yield units


def _bell(size: int, radius: float) -> Floats:
    steps = np.arange(size)
    return np.exp(-((steps[:, None] - steps) ** 2) / (2 * radius**2))
