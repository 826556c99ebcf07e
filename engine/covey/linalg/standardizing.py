"""Each column's middle and spread, without a second copy of a wide table."""

from collections.abc import Callable

import numpy as np

from covey.core.arrays import Floats
from covey.kernels import in_chunks

_CELLS_PER_CHUNK = 1 << 18
_ROWS_FOR_MIDDLES = 500


def spreads_of(points: Floats) -> Floats:
    """Standard deviations: exactly 0 for a constant column, whatever dust its mean leaves."""
    return _by_columns(lambda some: (some - some[0]).std(axis=0), points)


def skews_of(points: Floats) -> Floats:
    def skews(some: Floats) -> Floats:
        scores = standard_scores(some)
        return np.asarray((scores * scores * scores).mean(axis=0))

    return _by_columns(skews, points)


def middles_of(points: Floats) -> Floats:
    """The medians of the first rows, which should be in no particular order."""
    return _by_columns(lambda some: np.median(some, axis=0), points[:_ROWS_FOR_MIDDLES])


def reaches_of(points: Floats, middles: Floats) -> Floats:
    """How far each row is from the middle, in the column where it is farthest."""
    chunk = max(_CELLS_PER_CHUNK // points.shape[1], 1)
    return np.concatenate(
        in_chunks(lambda a, b: np.abs(points[a:b] - middles).max(axis=1), len(points), chunk=chunk)
    )


def in_spreads(offsets: Floats, points: Floats) -> Floats:
    """Offsets in standard deviations of `points`; 0 where those never vary."""
    spreads = spreads_of(points)
    return np.divide(offsets, spreads, out=np.zeros_like(offsets), where=spreads > 0)


def standard_scores(points: Floats) -> Floats:
    return in_spreads(points - points.mean(axis=0), points)


def _by_columns(work: Callable[[Floats], Floats], points: Floats) -> Floats:
    chunk = max(_CELLS_PER_CHUNK // len(points), 64)
    return np.concatenate(
        in_chunks(lambda a, b: work(points[:, a:b]), points.shape[1], chunk=chunk)
    )
