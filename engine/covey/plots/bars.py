"""One bar for each row, reduced to what a plot's width can show."""

from collections.abc import Iterator

import numpy as np

from covey.core.arrays import Array, Floats, Ints, Mask


def bar_outlines(
    values: Floats, labels: Ints, shown: range, most: int
) -> Iterator[tuple[int, Floats]]:
    """Each run of bars with one label, as a closed outline standing on zero.

    Where bars outnumber `most`, each stands for several and takes the one farthest from zero,
    so that no peak is lost.
    """
    if not shown:
        return
    edges = _edges(shown, most)
    highs = np.maximum.reduceat(values[: shown.stop], edges[:-1])
    lows = np.minimum.reduceat(values[: shown.stop], edges[:-1])
    tops = np.where(-lows > highs, lows, highs)
    owners = labels[(edges[:-1] + edges[1:]) // 2]
    steps = np.column_stack([edges.repeat(2)[1:-1], tops.repeat(2)])
    for first, last, label in _runs(np.arange(len(edges)), owners):
        feet = np.array([[edges[last], 0.0], [edges[first], 0.0]])
        yield label, np.concatenate([steps[2 * first : 2 * last], feet])


def thinned(values: Floats, shown: range, most: int) -> Floats:
    """Up to `most` points of a sorted curve, with its first and last."""
    places = np.linspace(shown.start, shown.stop - 1, min(len(shown), most)).astype(np.int64)
    return np.column_stack([places + 0.5, values[places]])


def ceiling(values: Floats, threshold: float = 0.0) -> float:
    """The top of a plot of distances: a few far rows may run off it, the threshold never."""
    finite = values[np.isfinite(values)]
    usual = min(finite.max(), 2 * np.quantile(finite, 0.99)) if finite.size else 0.0
    return 1.08 * max(float(usual), 1.2 * threshold if np.isfinite(threshold) else 0.0) or 1.0


def stretches(labels: Ints, shown: range, most: int) -> list[tuple[int, int, int]]:
    """The start, stop and label of each run of equal labels, looking at no more than `most`."""
    if not shown:
        return []
    edges = _edges(shown, most)
    return _runs(edges, labels[(edges[:-1] + edges[1:]) // 2])


def marked_stretches(marked: Mask, shown: range, most: int) -> list[tuple[int, int]]:
    """The start and stop of each run of marked items, widened so that not one is lost."""
    if not shown or not len(marked):
        return []
    edges = _edges(shown, most)
    runs = _runs(edges, np.logical_or.reduceat(marked[: shown.stop], edges[:-1]))
    return [(start, stop) for start, stop, held in runs if held]


def _edges(shown: range, most: int) -> Ints:
    count = max(min(len(shown), most), 1)
    return shown.start + np.arange(count + 1) * len(shown) // count


def _runs(edges: Ints, owners: Array) -> list[tuple[int, int, int]]:
    breaks = np.concatenate([[0], np.flatnonzero(owners[1:] != owners[:-1]) + 1, [len(owners)]])
    bounds = edges[breaks].tolist()
    return list(zip(bounds, bounds[1:], owners[breaks[:-1]].tolist(), strict=False))
