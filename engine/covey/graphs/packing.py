"""Laying the separate parts of a graph side by side."""

from collections.abc import Callable

import numpy as np

from covey.core.arrays import Floats, Sparse
from covey.linalg.parts import separate_parts, subgraph

_MOST_DRAWN = 40
_MARGIN = 0.85
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def part_by_part(graph: Sparse, lay_out: Callable[[Sparse], Floats]) -> Floats:
    """Nodes × 2. `lay_out` draws the largest parts; the rest are discs. Areas follow sizes."""
    parts = separate_parts(graph)
    sizes, labels = parts.sizes, parts.labels
    ranks = np.empty(len(labels))
    ranks[parts.order] = np.arange(len(labels)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    radii = np.where(sizes[labels] > 1, np.sqrt((ranks + 0.5) / sizes[labels]), 0)
    points = radii[:, None] * np.column_stack(
        (np.cos(ranks * _GOLDEN_ANGLE), np.sin(ranks * _GOLDEN_ANGLE))
    )
    by_size = np.argsort(-sizes, kind="stable")
    for part in by_size[:_MOST_DRAWN][sizes[by_size[:_MOST_DRAWN]] > 2]:
        nodes = parts.members(part)
        drawn = lay_out(subgraph(graph, nodes))
        drawn = drawn - (drawn.min(axis=0) + drawn.max(axis=0)) / 2
        points[nodes] = drawn / (np.abs(drawn).max() or 1.0)
    sides, centers = np.sqrt(sizes), np.empty((len(sizes), 2))
    centers[by_size] = _shelved(sides[by_size])
    return np.asarray(centers[labels] + points * (_MARGIN / 2 * sides[labels])[:, None])


def _shelved(sides: Floats) -> Floats:
    """The centres of squares of falling size, stacked in columns."""
    height = max(sides[0], 0.9 * np.sqrt((sides**2).sum()))
    ends, centers = np.cumsum(sides), np.empty((len(sides), 2))
    first, left = 0, 0.0
    while first < len(sides):
        top = ends[first] - sides[first]
        stop = max(int(np.searchsorted(ends, top + height, "right")), first + 1)
        centers[first:stop, 0] = left + sides[first] / 2
        centers[first:stop, 1] = top + sides[first:stop] / 2 - ends[first:stop]
        first, left = stop, left + sides[first]
    return centers
