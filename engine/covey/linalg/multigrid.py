"""Rough solutions of a graph Laplacian's equations, from ever coarser copies of the graph.

Aggregation multigrid: Vaněk, Mandel and Brezina (1996), with Braess's (1995) over-correction in
place of smoothing, so that a coarse graph never has more links than a fine one.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import kernel, stopped
from covey.linalg.parts import Links, degrees, totals_by

PANEL = 4
"""Vectors are worked on this many at a time, in arrays of nodes × `PANEL`."""

_COARSEST = 250
_STRONG = 0.3  # of a node's heaviest link
_OVERCORRECTION = 1.8
_SHIFT = 0.05  # of the largest eigenvalue sought


class Level(NamedTuple):
    """A graph whose operator is `diagonal` less its links, and whose nodes have masses."""

    links: Links
    diagonal: Floats
    masses: Floats

    def eigenpairs(self, added: Floats | float = 0.0) -> tuple[Floats, Floats]:
        """Every eigenvalue, rising, and its vector; `added` holds further links."""
        scale = self.masses**-0.5
        operator = np.diag(self.diagonal) - self.links.graph().toarray() - added
        values, vectors = np.linalg.eigh(operator * scale * scale[:, None])
        return np.maximum(values, 0), vectors * scale[:, None]


class Multigrid:
    def __init__(self, finest: Level, leak: float, parts: int, sought: int, monitor: Monitor):
        """`leak` is what the diagonal holds beyond each node's links."""
        self._monitor = monitor
        self._levels, self._groups = [finest], []
        sizes: Floats = np.ones(len(finest.masses))
        while len(sizes) > _COARSEST:
            monitor.check()
            fine = self._levels[-1]
            groups, links = _coarsened(fine.links)
            sizes, masses = totals_by(groups, sizes)[1:], totals_by(groups, fine.masses)[1:]
            self._groups.append(groups)
            self._levels.append(Level(links, degrees(links.graph()) + leak * sizes, masses))
        values, self._vectors = self._levels[-1].eigenpairs()
        # The shift stops directions that are all but free from swamping the rest.
        reach = values[: parts + sought].max(initial=0) or (finest.diagonal / finest.masses).mean()
        shift = _SHIFT * max(reach, 1e-12)
        self._inverse = (self._vectors / (values + shift)) @ self._vectors.T
        self._halves = [_halved(level.links) for level in self._levels[:-1]]
        self._diagonals = [level.diagonal + shift * level.masses for level in self._levels]

    def smoothest(self, first: int, count: int) -> Floats:
        """Up to `count` of the coarsest graph's eigenvectors, over the nodes of the finest."""
        vectors = self._vectors[:, first : first + count].T
        for groups in reversed(self._groups):
            vectors = np.pad(vectors, ((0, 0), (1, 0))).take(groups, axis=1)
        return vectors

    def relax(self, loads: Floats, panel: Floats, backward: bool, depth: int = 0) -> None:
        """One Gauss-Seidel sweep."""
        links, diagonal = self._levels[depth].links, self._diagonals[depth]
        _relax(links, diagonal, loads, panel, backward, self._monitor.flag)

    def solve(self, loads: Floats, depth: int = 0) -> Floats:
        """One V-cycle, for a panel of right-hand sides."""
        if depth == len(self._groups):
            return self._inverse @ loads
        groups, flag = self._groups[depth], self._monitor.flag
        solution, (earlier, later) = np.empty_like(loads), self._halves[depth]
        coarse = np.zeros((len(self._diagonals[depth + 1]) + 1, PANEL))
        # A sweep from zero meets only earlier nodes, and leaves unmet only the pull of later ones.
        _relax(earlier, self._diagonals[depth], loads, solution, False, flag)
        _collect_residuals(later, solution, groups, coarse, flag)
        coarse[0], coarse[1:] = 0, _OVERCORRECTION * self.solve(coarse[1:], depth + 1)
        _add_corrections(groups, coarse, solution)
        self.relax(loads, solution, True, depth)
        return solution


def _coarsened(links: Links) -> tuple[Ints, Links]:
    """Each node's group, from 1, and the graph of the groups. A node with no links is in 0."""
    groups = np.zeros(len(links.starts) - 1, np.uint32)
    count = _group(links, groups)
    members = np.argsort(groups, kind="stable").astype(np.uint32)
    starts = np.zeros(count + 1, np.uint64)
    coarse = Links(starts, np.empty_like(links.others), np.empty_like(links.weights))
    used = _contract(links, groups, members, np.full(count + 1, -1), coarse)
    return groups, Links(coarse.starts, coarse.others[:used].copy(), coarse.weights[:used].copy())


def _halved(links: Links) -> tuple[Links, Links]:
    """Each node's links to earlier nodes, and those to later ones."""
    earlier, later = (
        Links(np.zeros_like(starts), np.empty_like(others), np.empty_like(weights))
        for starts, others, weights in (links, links)
    )
    _halve(links, earlier, later)
    return earlier, later


@kernel
def _halve(links: Links, earlier: Links, later: Links) -> None:
    starts, others, weights = links
    low = high = np.uint64(0)
    for node in range(len(starts) - 1):
        for at in range(starts[node], starts[node + 1]):
            earlier.others[low] = later.others[high] = others[at]
            earlier.weights[low] = later.weights[high] = weights[at]
            low += np.uint64(others[at] < node)
            high += np.uint64(others[at] >= node)
        earlier.starts[node + 1], later.starts[node + 1] = low, high


@kernel
def _group(links: Links, groups: Ints) -> int:
    starts, others, weights = links
    count = 0
    for node in range(len(groups)):
        if groups[node] or starts[node] == starts[node + 1]:
            continue
        heaviest = starts[node]
        for at in range(starts[node], starts[node + 1]):
            if weights[at] > weights[heaviest]:
                heaviest = at
        least, strong, free = _STRONG * weights[heaviest], 0, 0
        for at in range(starts[node], starts[node + 1]):
            strong += weights[at] >= least
            free += weights[at] >= least and groups[others[at]] == 0
        if 2 * free < strong and groups[others[heaviest]]:
            groups[node] = groups[others[heaviest]]
            continue
        count += 1
        groups[node] = count
        for at in range(starts[node], starts[node + 1]):
            if weights[at] >= least and groups[others[at]] == 0:
                groups[others[at]] = count
    return count


@kernel
def _contract(links: Links, groups: Ints, members: Ints, places: Ints, out: Links) -> int:
    starts, others, weights = links
    used = first = current = 0
    for node in members:
        if groups[node] != current:
            current, first = groups[node], used
        for at in range(starts[node], starts[node + 1]):
            group = groups[others[at]]
            if group == current:
                continue
            if places[group] < first:
                places[group], out.others[used], out.weights[used] = used, group - 1, 0.0
                used += 1
            out.weights[places[group]] += weights[at]
        out.starts[current] = used
    return used


@kernel(inline=True, reorder=True)
def pull(
    starts: Ints, others: Ints, weights: Floats, node: int, panel: Floats
) -> tuple[float, float, float, float]:
    """The weighted sums of a panel over a node's neighbours."""
    a = b = c = d = 0.0
    for at in range(starts[node], starts[node + 1]):
        other, weight = others[at], weights[at]
        a += weight * panel[other, 0]
        b += weight * panel[other, 1]
        c += weight * panel[other, 2]
        d += weight * panel[other, 3]
    return a, b, c, d


@kernel
def _relax(
    links: Links, diagonal: Floats, loads: Floats, panel: Floats, backward: bool, flag: Array
) -> None:
    starts, others, weights = links
    for step in range(len(panel)):
        if stopped(flag):
            return
        node = len(panel) - 1 - step if backward else step
        sums, share = pull(starts, others, weights, node, panel), 1 / diagonal[node]
        for lane in range(PANEL):
            panel[node, lane] = (loads[node, lane] + sums[lane]) * share


@kernel
def _collect_residuals(later: Links, panel: Floats, groups: Ints, out: Floats, flag: Array) -> None:
    starts, others, weights = later
    for node in range(len(panel)):
        if stopped(flag):
            return
        sums = pull(starts, others, weights, node, panel)
        for lane in range(PANEL):
            out[groups[node], lane] += sums[lane]


@kernel
def _add_corrections(groups: Ints, coarse: Floats, panel: Floats) -> None:
    for node in range(len(panel)):
        for lane in range(PANEL):
            panel[node, lane] += coarse[groups[node], lane]
