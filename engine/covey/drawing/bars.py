"""One bar for each row, reduced to what a plot's width can show."""

from collections.abc import Iterator

import numpy as np

from covey.arrays import Floats, Ints


def bar_outlines(
    values: Floats, labels: Ints, shown: range, most: int
) -> Iterator[tuple[int, Floats]]:
    """Each run of bars with one label, as a closed outline standing on zero.

    Where bars outnumber `most`, each stands for several and takes the one farthest from zero,
    so that no peak is lost.
    """
    if not shown:
        return
    edges = np.linspace(shown.start, shown.stop, min(len(shown), most) + 1).astype(np.int64)
    highs = np.maximum.reduceat(values[: shown.stop], edges[:-1])
    lows = np.minimum.reduceat(values[: shown.stop], edges[:-1])
    tops = np.where(-lows > highs, lows, highs)
    owners = labels[(edges[:-1] + edges[1:]) // 2]
    steps = np.column_stack([edges.repeat(2)[1:-1], tops.repeat(2)])
    breaks = [0, *(np.flatnonzero(np.diff(owners)) + 1).tolist(), len(tops)]
    for first, last in zip(breaks, breaks[1:], strict=False):
        feet = np.array([[edges[last], 0.0], [edges[first], 0.0]])
        yield int(owners[first]), np.concatenate([steps[2 * first : 2 * last], feet])


def thinned(values: Floats, shown: range, most: int) -> Floats:
    """Up to `most` points of a sorted curve, with its first and last."""
    places = np.linspace(shown.start, shown.stop - 1, min(len(shown), most)).astype(np.int64)
    return np.column_stack([places + 0.5, values[places]])


def ceiling(values: Floats, threshold: float = 0.0) -> float:
    """The top of a plot of distances: a few far rows may run off it, the threshold never."""
    finite = values[np.isfinite(values)]
    usual = min(finite.max(), 2 * np.quantile(finite, 0.99)) if finite.size else 0.0
    return 1.08 * max(float(usual), 1.2 * threshold if np.isfinite(threshold) else 0.0) or 1.0


def grouped_falling(values: Floats, labels: Ints) -> Ints:
    """The rows of each cluster in turn, highest value first; noise is left out."""
    order = np.lexsort((-values, labels))
    kept: Ints = order[labels[order] >= 0]
    return kept
