"""Rows in time order are not independent: a wandering series leaves clumps that are no groups."""

import numpy as np

from covey.auto.table_sample import TableSample
from covey.core.arrays import Floats, Ints
from covey.scores.spread import spread_of_points

_SORTED = 0.9
_FEWEST_STEPS = 20
_JUMP, _LEAP = 3.0, 5.5  # usual steps: of the typical crossing, and of any one


def file_order(table: TableSample) -> Ints | None:
    """The sampled rows as the file has them; None if that is by one of the measured columns."""
    order = np.argsort(table.rows)
    if len(order) <= _FEWEST_STEPS:
        return None
    steps = np.sign(np.diff(table.features[order][:, :200], axis=0))
    rising, moving = np.abs(steps.sum(axis=0)), np.count_nonzero(steps, axis=0)
    return None if ((rising > _SORTED * moving) & (moving >= _FEWEST_STEPS)).any() else order


def memory(points: Floats, labels: Ints, order: Ints) -> float:
    """From 0 to 1: how closely each row follows the last, in the directions that part the clusters.

    It is 0 if the rows jump from one cluster to the next, as in a file sorted by group.
    """
    means = spread_of_points(points, labels).means
    points, labels = points[order], labels[order]
    parting = (means - points.mean(axis=0)).T
    steps = ((np.diff(points, axis=0) @ parting) ** 2).sum(axis=1)
    crossing = labels[1:] != labels[:-1]
    if crossing.all() or not crossing.any():
        return 0.0
    usual = steps[~crossing].mean()
    if np.median(steps[crossing]) > _JUMP**2 * usual or steps[crossing].max() > _LEAP**2 * usual:
        return 0.0
    spread = (((points - means[labels]) @ parting) ** 2).sum(axis=1).mean()
    return float(max(1 - usual / (2 * spread), 0)) if spread else 0.0
