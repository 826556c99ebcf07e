"""How narrow a Gaussian may get. Unchecked, one that sits on repeated values has no limit."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats
from covey.core.sampling import sample_rows
from covey.spaces.space import count_distinct

SHARE_OF_VARIANCE = 1e-6

_ROWS = 2_000
_VARIED = 30  # different rows; with fewer, the repeats may be the groups


class Floors(NamedTuple):
    """For each column."""

    scales: Floats
    """About its deviation, but not inflated by far rows or by gaps between groups."""
    added: Floats
    """To every cluster's variance."""
    least: Floats
    """The variance below which no cluster goes."""


def floors_of(points: Floats) -> Floors:
    """A value in a column that goes in steps stands for a whole step, of variance step² / 12.

    Otherwise the likeliest clusters of a survey are just the answers to one of its questions.
    """
    ordered = np.sort(points[sample_rows(len(points), _ROWS)], axis=0)
    scales = _scales(points, ordered)
    steps = np.diff(ordered, axis=0)
    levels = np.count_nonzero(steps, axis=0) + 1
    stepped = (levels > 1) & (levels <= min(len(ordered) / 5, _VARIED))
    rounding = np.zeros(len(scales))
    if stepped.any() and count_distinct(points, _VARIED) == _VARIED:
        rounding[stepped] = np.where(steps > 0, steps, np.inf).min(axis=0)[stepped] ** 2 / 12
    # Yes/no columns are also flat in combination, which only adding to them mends.
    return Floors(scales, SHARE_OF_VARIANCE * scales**2 + rounding * (levels == 2), rounding)


def _scales(points: Floats, ordered: Floats) -> Floats:
    """From the typical gap between deciles, which is a third of a normal deviation."""
    gaps = np.diff(ordered[np.linspace(0, len(ordered) - 1, 11).astype(np.int64)], axis=0)
    gaps.sort(axis=0)
    middle = (len(gaps) + np.count_nonzero(gaps == 0, axis=0) - 1) // 2
    typical = gaps[middle, np.arange(points.shape[1])]
    scales: Floats = np.minimum(3 * typical, (ordered - ordered[0]).std(axis=0))
    if not scales.all():
        scales[scales == 0] = np.ptp(points[:, scales == 0], axis=0) / np.sqrt(len(points))
        scales[scales == 0] = scales[scales > 0].min() if scales.any() else 1.0
    return np.maximum(scales, 1e-140)
