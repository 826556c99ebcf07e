"""Keeping the few nearest of many: one heap to a line, farthest first, ties by name."""

from covey.core.arrays import Floats, Ints
from covey.kernels.lean import inner
from covey.kernels.simd import item


@inner
def offer(gaps: Floats, names: Ints, gap: float, name: int) -> None:
    """Keep `name` in place of the farthest, if it is nearer."""
    if gap < gaps[0] or (gap == gaps[0] and name < names[0]):
        _sink(gaps, names, len(gaps), gap, name)


@inner
def sort_heap(gaps: Floats, names: Ints) -> None:
    """Put a heap in order, nearest first."""
    for size in range(len(gaps) - 1, 0, -1):
        gap, name = gaps[size], names[size]
        gaps[size], names[size] = gaps[0], names[0]
        _sink(gaps, names, size, gap, name)


@inner
def _sink(gaps: Floats, names: Ints, size: int, gap: float, name: int) -> None:
    slot = 0
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        other = min(child + 1, size - 1)
        child += _farther(
            item(gaps, other), item(names, other), item(gaps, child), item(names, child)
        )
        if not _farther(item(gaps, child), item(names, child), gap, name):
            break
        gaps[slot], names[slot] = item(gaps, child), item(names, child)
        slot = child
    gaps[slot], names[slot] = gap, name


@inner
def _farther(gap: float, name: int, other_gap: float, other_name: int) -> bool:
    return (gap > other_gap) | ((gap == other_gap) & (name > other_name))
