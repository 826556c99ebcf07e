"""From a Laplacian's eigenvectors to clusters."""

from collections.abc import Callable

import numpy as np

from covey.centers.means import MeansSearch, default_tolerance, rows_of
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor, Snapshot
from covey.linalg.parts import Parts
from covey.linalg.spectrum import Spectrum
from covey.spaces.dense import DenseSpace


def clusters_by_part(spectrum: Spectrum, parts: Parts, k: int) -> Ints:
    """How many of `k` clusters each part gets: as many as it has of the first eigenvectors."""
    vectors = spectrum.vectors[:, :k]
    shares = np.bincount(parts.labels, np.einsum("ij,ij->i", vectors, vectors) * spectrum.masses)
    counts = np.maximum(shares.astype(np.int64), 1)
    counts[np.argsort(counts - shares, kind="stable")[: k - counts.sum()]] += 1
    return counts


def means_by_part(
    points: Floats,
    weights: Floats | None,
    parts: Parts,
    counts: Ints,
    seed: int,
    as_rows: Callable[[Ints], Ints],
    monitor: Monitor,
) -> Clustering:
    """k-means within each part, so that no cluster straddles two. The largest is streamed."""
    firsts = np.cumsum(counts) - counts
    labels = firsts[parts.labels].astype(np.int32)
    iterations = restart = 0
    divided = sorted(np.flatnonzero(counts > 1), key=lambda part: parts.sizes[part])
    for part in divided:
        nodes = np.flatnonzero(parts.labels == part)

        def relay(step: Snapshot, nodes: Ints = nodes, first: int = firsts[part]) -> None:
            shown = labels.copy()
            shown[nodes] = first + step.labels
            monitor.snapshot(
                lambda: Snapshot(
                    step.iteration, as_rows(shown), step.restart, step.objective, step.moved
                )
            )

        listener = Monitor(on_snapshot=relay if monitor.watched and part == divided[-1] else None)
        listener.flag = monitor.flag
        space = DenseSpace(points[nodes]).having(
            weights=None if weights is None else weights[nodes]
        )
        space.require_distinct(int(counts[part]))
        search = MeansSearch(int(counts[part]), max_iter=1000, tol=default_tolerance(len(space)))
        fit = search.best(rows_of(space), None, seed, listener)
        labels[nodes] = firsts[part] + fit.labels
        iterations, restart = iterations + (fit.iterations or 0), fit.restart
    return Clustering(labels, iterations=iterations, restart=restart)
