"""The lowest eigenpairs of a large graph Laplacian, past those that are zero.

Knyazev (2001), "Toward the optimal preconditioned eigensolver", doi:10.1137/S1064827500366124.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.kernels import in_chunks, in_parallel, kernel
from covey.linalg.blocks import orthonormaliser
from covey.linalg.multigrid import PANEL, Level, Multigrid, pull
from covey.linalg.parts import Links

_MOST_ITERATIONS = 300
_CELLS_PER_CHUNK = 1 << 15
_NODES_PER_CHUNK = 1 << 13
_DEPENDENT = 1e-8


class Solution(NamedTuple):
    values: Floats
    vectors: Floats
    settled: bool


class Solver:
    """Works on vectors multiplied by the roots of the masses, which makes the operator symmetric.

    Each part's nodes lie together, between its `bounds`. `leak` is spread over a node's own part.
    """

    def __init__(self, level: Level, bounds: Ints, leak: float, count: int, monitor: Monitor):
        self._level, self._bounds, self._leak, self._monitor = level, bounds, leak, monitor
        self._width = width = -(-count // PANEL) * PANEL
        size = len(level.masses)
        require_memory(
            8 * width * (9 * size + 60 * width),
            tr("Finding {vectors:,} eigenvectors", vectors=count),
            tr("Ask for fewer clusters, or use k-means."),
        )
        self._roots = np.sqrt(level.masses)
        self._chunk = max(_CELLS_PER_CHUNK // width, 32 * width)
        self._grid = Multigrid(level, leak, len(bounds) - 1, width, monitor)
        # Vectors and their images; in each, the corrections, the estimates and the last steps.
        self._basis = np.zeros((2, 3 * width, size))

    def solve(self, tolerances: Floats) -> Solution:
        """One eigenpair for each tolerance, which bounds the relative error of its value."""
        width, count, panels = self._width, len(tolerances), range(0, self._width, PANEL)
        in_parallel(self._guess, panels)
        values, excess = self._improve(width), np.inf
        first = reached = 0.0
        for iteration in range(_MOST_ITERATIONS):
            errors = np.concatenate(in_parallel(self._correct, panels))[:count]
            values = self._improve(3 * width if iteration else 2 * width)
            scales = np.maximum(values[:count], max(0.01 * values[count - 1], 1e-13))
            excess = (errors / scales / tolerances).max()
            if excess <= 1:
                break
            first = first or np.log(excess)
            reached = max(reached, first - np.log(excess))
            self._monitor.progress(reached, first)
        vectors = (self._basis[0, width : width + count] / self._roots).T
        return Solution(np.maximum(values[:count], 0), vectors, bool(excess <= 1))

    def _guess(self, first: int) -> None:
        """Coarse eigenvectors, with a little noise so that no direction is missing."""
        smooth = self._grid.smoothest(len(self._bounds) - 1 + first, PANEL)
        noise = np.random.default_rng(first).random((len(self._roots), PANEL)) - 0.5
        noise *= 0.1 / np.sqrt(self._level.masses.sum())
        panel, still = noise.copy(), np.zeros_like(noise)
        panel[:, : len(smooth)] += smooth.T
        for backward in (False, True):
            self._grid.relax(still, panel, backward)
        panel += 0.02 * noise  # on a star, relaxing leaves every vector the same
        self._store(panel, first)

    def _correct(self, first: int) -> Floats:
        """Replace a panel of residuals by corrections. Gives the error that each would remove."""
        loads = np.empty((len(self._roots), PANEL))
        _as_loads(self._basis[0, first : first + PANEL], self._roots, loads)
        panel = self._grid.solve(loads)
        self._store(panel, first)
        errors: Floats = (loads.T @ panel).diagonal()
        return errors

    def _store(self, panel: Floats, first: int) -> None:
        vectors, images = self._basis[:, first : first + PANEL]
        links, diagonal, _ = self._level
        pulls = _centered(panel, self._roots, self._bounds) * self._leak
        arguments = (links, diagonal, self._roots, self._bounds, pulls, panel, vectors, images)
        in_chunks(_store_with_images, len(panel), *arguments, chunk=_NODES_PER_CHUNK)

    def _improve(self, used: int) -> Floats:
        """Rayleigh-Ritz on the first `used` vectors. Leaves residuals in the corrections' place."""
        width, basis, size = self._width, self._basis[:, :used], len(self._roots)
        shares = in_chunks(
            lambda start, stop: basis[:, :, start:stop] @ basis[0, :, start:stop].T,
            size,
            chunk=self._chunk,
        )
        overlaps, energies = np.asarray(sum(shares))
        scale = np.maximum(overlaps.diagonal(), 1e-290) ** -0.5
        axes = orthonormaliser(overlaps * scale * scale[:, None], _DEPENDENT) * scale[:, None]
        values, turns = np.linalg.eigh(axes.T @ (energies + energies.T) @ axes / 2)
        mixture = np.tile((axes @ turns[:, :width]).T, (2, 1))
        mixture[width:, width : 2 * width] = 0  # a step is what the old estimates did not supply

        def update(start: int, stop: int) -> None:
            mixed = mixture @ basis[:, :, start:stop]
            self._basis[:, width:, start:stop] = mixed
            residuals = mixed[1, :width] - values[:width, None] * mixed[0, :width]
            self._basis[0, :width, start:stop] = residuals

        in_chunks(update, size, chunk=self._chunk)
        return values[:width]


@kernel
def _as_loads(residuals: Floats, roots: Floats, loads: Floats) -> None:
    for node in range(len(roots)):
        for lane in range(PANEL):
            loads[node, lane] = residuals[lane, node] * roots[node]


@kernel
def _centered(panel: Floats, roots: Floats, bounds: Ints) -> Floats:
    """Take out a constant over each part, whose eigenvalue is zero. Gives the parts' means."""
    means = np.zeros((len(bounds) - 1, PANEL))
    for part in range(len(bounds) - 1):
        low, high = np.uint64(bounds[part]), np.uint64(bounds[part + 1])
        mass, moments, totals = 0.0, np.zeros(PANEL), np.zeros(PANEL)
        for node in range(low, high):
            mass += roots[node] ** 2
            for lane in range(PANEL):
                moments[lane] += roots[node] ** 2 * panel[node, lane]
        for lane in range(PANEL):
            moments[lane] /= mass
        for node in range(low, high):
            for lane in range(PANEL):
                panel[node, lane] -= moments[lane]
                totals[lane] += panel[node, lane]
        for lane in range(PANEL):
            means[part, lane] = totals[lane] / (high - low)
    return means


@kernel
def _store_with_images(
    start: int, stop: int, links: Links, diagonal: Floats, roots: Floats, bounds: Ints,
    pulls: Floats, panel: Floats, vectors: Floats, images: Floats,
) -> None:  # fmt: skip
    """`pulls` is what the leak adds in each part."""
    starts, others, weights = links
    for part in range(len(bounds) - 1):
        for node in range(
            np.uint64(max(bounds[part], start)), np.uint64(min(bounds[part + 1], stop))
        ):
            sums, share = pull(starts, others, weights, node, panel), 1 / roots[node]
            for lane in range(PANEL):
                own = panel[node, lane]
                vectors[lane, node] = own * roots[node]
                images[lane, node] = (diagonal[node] * own - sums[lane] - pulls[part, lane]) * share
