"""Spreading out tied values, so that a column's own zeros, steps and caps leave no gaps."""

from typing import Literal

import numpy as np

from covey.core.arrays import Floats, Ints

Texture = Literal["smooth", "coarse", "lumpy"]
"""Coarse has a few even steps, as ratings do. Lumpy has heaps or uneven steps, as prices do."""

_FEW_VALUES = 11
_UNEVEN_STEP = 1.5
_HEAP, _HEAP_HEIGHT, _FEWEST_IN_HEAP = 0.04, 3, 8
_HOLE, _SIDE = 3, 0.15
_COMMON = 0.01
_NOISE_SHARE = 0.7  # of a column's own deviation; more would drown a rare answer


def texture_of(values: Floats) -> Texture:
    """From a column's own values, with NaN where missing."""
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    rows = counts.sum()
    if len(levels) < 2 or counts.max() < 3:
        return "smooth"
    steps = np.diff(levels)
    even = np.mean(np.isclose(steps, np.median(steps), rtol=1e-3, atol=0)) > 0.5
    # Runs of even steps with a wide hole between them, as night and noon leave, are a real valley.
    hole = int(steps.argmax())
    parted = 1 < hole < len(steps) - 2 and _SIDE < counts[: hole + 1].sum() / rows < 1 - _SIDE
    if even and parted and steps[hole] >= _HOLE * np.median(steps):
        return "smooth"
    if even and len(levels) <= _FEW_VALUES:
        return "coarse"
    beside = np.maximum(np.append(0, counts[:-1]), np.append(counts[1:], 0))
    heaps = counts >= np.maximum(_HEAP_HEIGHT * beside, max(_HEAP * rows, _FEWEST_IN_HEAP))
    common = counts[counts >= max(_COMMON * rows, 4)].sum() > rows / 2
    return "lumpy" if heaps.any() or (common and not even) else "smooth"


def untied(ordered: Floats, texture: Texture, random: np.random.Generator) -> Floats:
    """Rising values to stand for a column's rising values."""
    values, places, counts = np.unique(ordered, return_inverse=True, return_counts=True)
    if len(values) in (1, len(ordered)):
        return ordered
    if texture == "lumpy":
        return np.asarray(ordered.mean() + ordered.std() * normal_scores(len(ordered)))
    steps = np.diff(values)
    below, above = np.append(steps[0], steps), np.append(steps, steps[-1])
    if texture == "coarse":  # cells that were filled in lie between the steps
        usual = values[counts >= min(3, np.sort(counts)[-2])]
        below[:] = above[:] = np.quantile(np.diff(usual), 0.75)
    widest = _UNEVEN_STEP * np.minimum(below, above) * ((counts > 1) | (texture == "coarse"))
    noise = random.uniform(-np.minimum(below, widest)[places], np.minimum(above, widest)[places])
    noise *= min(0.5, _NOISE_SHARE * ordered.std() / (noise.std() or 1.0))
    return np.sort(ordered + noise)


def ranks(columns: Floats, random: np.random.Generator | None = None) -> Ints:
    """Down each column, from 0. With `random`, ties are broken by chance."""
    lines = np.ascontiguousarray(columns.T)
    order = np.argsort(lines) if random is None else np.lexsort((random.random(lines.shape), lines))
    found = np.empty_like(order)
    np.put_along_axis(found, order, np.arange(len(columns)), axis=1)
    return found.T


def normal_scores(count: int) -> Floats:
    from scipy.special import ndtri

    return np.asarray(ndtri((np.arange(count) + 0.5) / count))
