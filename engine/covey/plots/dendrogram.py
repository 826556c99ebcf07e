"""A tree as line segments: only those in view, and no finer than the pixels can show."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels import kernel
from covey.plots.frame import Frame
from covey.trees.linkage import node_sizes
from covey.trees.order import first_positions, leaf_order

MIXED = -3
"""The label of a branch that holds more than one cluster."""
_FIRST, _SIZE, _CENTER, _HEIGHT = range(4)
_MOST_SEGMENTS = 30_000
_NARROWEST_BRANCH = 4.0
"""In pixels. A narrower one is drawn as a single line."""


class Segments(NamedTuple):
    ends: Floats
    """Segments × 2 ends × (height, place along the leaves)."""
    nodes: Ints
    """The branch to which each belongs."""


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """Leaf `i` from the start covers `i` to `i + 1` along the leaves."""

    linkage: Floats
    order: Ints
    """The row at each leaf."""
    nodes: Floats
    """For each of the 2n - 1 nodes: its first leaf, size, centre and height."""
    inversions: Ints
    """The nodes that are lower than one of their branches."""

    @staticmethod
    def of(linkage: Floats) -> "Dendrogram":
        linkage = np.require(linkage, np.float64, ["C", "W"])
        rows, firsts = len(linkage) + 1, first_positions(linkage)
        heights = np.concatenate([np.zeros(rows), linkage[:, 2]])
        nodes = np.column_stack([firsts, node_sizes(linkage), firsts + 0.5, heights])
        _center_merges(linkage, nodes)
        below = heights[linkage[:, :2].astype(np.int64)].max(axis=1)
        inversions = rows + np.flatnonzero(linkage[:, 2] < below * (1 - 1e-9))
        tree = Dendrogram(linkage, leaf_order(linkage), nodes, inversions)
        tree.segments(Frame(1, 0, 0, rows, 0, 0, 2, 2))  # loads the kernel on this thread
        return tree

    def __len__(self) -> int:
        return len(self.order)

    def rows_under(self, node: int) -> Ints:
        first, size = self.nodes[node, :2].astype(np.int64)
        return self.order[first : first + size]

    def forks(self, nodes: Ints) -> Floats:
        """Each node's height and its place along the leaves."""
        return self.nodes[nodes][:, [_HEIGHT, _CENTER]]

    def top_within(self, start: float, stop: float) -> float:
        """The highest merge of leaves that lie mostly in this stretch, or else of the tree."""
        first, size, _, height = self.nodes[len(self) :].T
        slack = (stop - start) / 2
        near = (first >= start - slack) & (first + size <= stop + slack)
        near &= (first < stop) & (first + size > start)
        return float(height.max(initial=0, where=near) or height.max() or 1.0)

    def segments(self, frame: Frame) -> Segments:
        """For a frame with heights across and leaves down."""
        lines = np.empty((_MOST_SEGMENTS, 5))
        window = float(frame.y_top), float(frame.y_bottom), abs(frame.x_scale), frame.y_scale
        count = _trace(self.linkage, self.nodes, window, np.zeros(int(frame.height) + 2), lines)
        return Segments(lines[:count, :4].reshape(-1, 2, 2), lines[:count, 4].astype(np.int64))

    def node_labels(self, labels: Ints) -> Ints:
        """The label that all of each node's rows have, or `MIXED`."""
        ordered = labels[self.order]
        stretch = np.concatenate([[0], np.cumsum(ordered[1:] != ordered[:-1])])
        first = self.nodes[:, _FIRST].astype(np.int64)
        last = first + self.nodes[:, _SIZE].astype(np.int64) - 1
        return np.where(stretch[first] == stretch[last], ordered[first], MIXED)


def node_near(
    segments: Segments, frame: Frame, across: float, down: float, reach: float = 7.0
) -> int | None:
    """The branch drawn nearest to a pixel, if one is within `reach` pixels."""
    pixels, at = frame.pixels(segments.ends), np.array([across, down])
    gaps = np.hypot(*(np.clip(at, pixels.min(axis=1), pixels.max(axis=1)) - at).T)
    return int(segments.nodes[gaps.argmin()]) if gaps.min(initial=np.inf) <= reach else None


@kernel
def _center_merges(linkage: Floats, nodes: Floats) -> None:
    for merge in range(len(linkage)):
        left, right = int(linkage[merge, 0]), int(linkage[merge, 1])
        nodes[len(linkage) + 1 + merge, _CENTER] = (
            nodes[left, _CENTER] + nodes[right, _CENTER]
        ) / 2


@kernel(inline=True)
def _put(lines: Floats, at: int, ends: tuple[float, float, float, float], node: int) -> int:
    lines[at, 0], lines[at, 1], lines[at, 2], lines[at, 3] = ends
    lines[at, 4] = node
    return at + 1


@kernel
def _trace(
    linkage: Floats,
    nodes: Floats,
    window: tuple[float, float, float, float],
    reach: Floats,
    lines: Floats,
) -> int:
    """Walk down from the root. Each branch on the stack hangs from the last fork that was drawn.

    `reach` is the longest bare line so far in each row of pixels, which hides shorter ones.
    """
    start, stop, height_scale, leaf_scale = window
    rows, count, depth = len(linkage) + 1, 0, 1
    stack = np.empty((rows + 1, 2), np.int32)
    stack[0, 0] = stack[0, 1] = len(nodes) - 1
    while depth and count + 2 <= len(lines):
        depth -= 1
        node, fork = stack[depth, 0], stack[depth, 1]
        first, size, center = nodes[node, _FIRST], nodes[node, _SIZE], nodes[node, _CENTER]
        fork_height, fork_center = nodes[fork, _HEIGHT], nodes[fork, _CENTER]
        bare = node < rows or size * leaf_scale < _NARROWEST_BRANCH
        height = 0.0 if bare else nodes[node, _HEIGHT]
        apart = abs(center - fork_center) * leaf_scale >= 1
        drawn = apart or abs(height - fork_height) * height_scale >= 1
        if bare and start <= center <= stop:
            line = int((center - start) * leaf_scale)
            drawn = drawn and (fork_height > reach[line] or not reach[line])
            reach[line] = max(reach[line], fork_height)
        if (
            (drawn or apart)
            and min(center, fork_center) < stop
            and max(center, fork_center) > start
        ):
            count = _put(lines, count, (fork_height, fork_center, fork_height, center), fork)
        if drawn and start <= center <= stop:
            count = _put(lines, count, (fork_height, center, height, center), node)
        if not bare and first < stop and first + size > start:
            for side in range(2):
                stack[depth, 0] = int(linkage[node - rows, side])
                stack[depth, 1] = node if drawn else fork
                depth += 1
    return count
