"""The lowest eigenvalues of a graph's Laplacian, and their vectors."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Sparse
from covey.core.blas import serial_blas
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.linalg.blocks import signed
from covey.linalg.lobpcg import Solution, Solver
from covey.linalg.multigrid import Level
from covey.linalg.parts import Links, Parts, degrees, separate_parts, subgraph

SMALL_GRAPH = 20_000
"""Up to this many stored links, spare eigenvectors and spare digits cost next to nothing."""

_MOST_FOR_DENSE = 400
_SPARE_VECTORS = 3


class Spectrum(NamedTuple):
    values: Floats
    """Rising, with one zero for each separate part."""
    vectors: Floats
    """Nodes × values, orthonormal under `masses`."""
    masses: Floats
    settled: bool


def laplacian_spectrum(
    graph: Sparse,
    count: int,
    monitor: Monitor,
    *,
    masses: Floats | None = None,
    regularisation: float = 0.0,
    precise: int | None = None,
    parts: Parts | None = None,
) -> Spectrum:
    """The first `count` solutions of L x = λ M x, where M holds `masses` or else the degrees.

    `regularisation` links each node faintly to every other in its part, by that share of the mean
    degree in all (Amini, Chen, Bickel and Levina, 2013). Vectors past the first `precise` are
    only good enough to give their values.
    """
    parts = parts or separate_parts(graph)
    size, count = graph.shape[0], min(count, graph.shape[0])
    totals = degrees(graph)
    unit = totals.mean() or 1.0
    diagonal = totals / unit + regularisation
    scale = 1.0 if masses is None else unit
    if masses is None:
        masses = np.where(diagonal > 0, diagonal, 1.0)

    zeros = min(len(parts.sizes), count)
    values, vectors, settled = np.zeros(count), np.zeros((size, count)), True
    within = np.flatnonzero(parts.labels < zeros)
    part_masses = np.bincount(parts.labels, masses)
    vectors[within, parts.labels[within]] = part_masses[parts.labels[within]] ** -0.5
    if count > zeros:
        links = Links.of(subgraph(graph, parts.order))
        np.divide(links.weights, unit, out=links.weights)
        level = Level(links, diagonal[parts.order], masses[parts.order])
        exact = (count if precise is None else precise) - zeros
        with serial_blas():
            solution = _beyond_zeros(level, parts, regularisation, count - zeros, exact, monitor)
        values[zeros:], settled = solution.values * scale, solution.settled
        vectors[parts.order, zeros:] = signed(solution.vectors)
    return Spectrum(values, vectors, masses, settled)


def _beyond_zeros(
    level: Level, parts: Parts, leak: float, count: int, precise: int, monitor: Monitor
) -> Solution:
    size, zeros = len(level.masses), len(parts.sizes)
    if size <= max(_MOST_FOR_DENSE, 6 * count + zeros):
        job = tr("Finding {vectors:,} eigenvectors", vectors=count)
        require_memory(48 * size**2, job, tr("Ask for fewer clusters."))
        labels = parts.labels[parts.order]
        # Each part's constant vector is lifted past the rest, to which it may be close.
        lift = 3 * (level.diagonal / level.masses).max() / np.bincount(labels, level.masses)[labels]
        added = leak / parts.sizes[labels] - lift * np.outer(level.masses, level.masses)
        values, vectors = level.eigenpairs(added * (labels == labels[:, None]))
        return Solution(values[:count], vectors[:, :count], True)
    small = len(level.links.others) <= SMALL_GRAPH
    tight, loose = (1e-8, 1e-4) if small else (1e-4, 3e-2)
    width = count + _SPARE_VECTORS if small else max(count, precise + _SPARE_VECTORS)
    solver = Solver(level, np.append(0, np.cumsum(parts.sizes)), leak, width, monitor)
    return solver.solve(np.where(np.arange(count) < precise, tight, loose))
