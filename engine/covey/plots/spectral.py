"""Spectral clustering's stages: its graph, the matrices W and L, the eigenvectors and the cut."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor
from covey.graphs.cuts import cut_scores
from covey.graphs.similarity import link_rows
from covey.linalg.parts import degrees
from covey.linalg.spectrum import laplacian_spectrum
from covey.plots.grids import HeatGrid
from covey.runs.recipe import Run

_MOST_CELLS = 250
"""Along a matrix's side. Past that, a cell sums a block."""
_MOST_VECTORS = 6
_MOST_LINKS, _MOST_CUT_LINKS = 60_000, 2000
_MOST_PLACES = 1500


@dataclass(frozen=True, eq=False)
class SpectralStages:
    links: Ints
    cut_links: Ints
    """Pairs of rows; a sample, where there are very many."""
    link_count: int
    cut_count: int
    similarities: HeatGrid
    laplacian: HeatGrid
    cell_labels: Ints
    """The cluster at each line of the matrices."""
    vectors: Floats
    """Nodes in cluster order, or an even sample of them × the first eigenvectors."""
    vector_labels: Ints
    cuts: dict[str, float]


def spectral_stages(run: Run, monitor: Monitor) -> SpectralStages:
    picked = run.clustering.candidates[:1]
    settings = run.settings | (dict(picked[0].settings) if picked else {})
    asked = (settings.get(name) for name in ("graph", "neighbors", "threshold"))
    linked = link_rows(run.prepared.space, monitor, *asked)
    graph, labels = linked.graph, run.clustering.labels[linked.rows]
    vectors = laplacian_spectrum(
        graph,
        min(max(run.clustering.clusters, 2), _MOST_VECTORS),
        monitor,
        masses=linked.weights if settings.get("laplacian") == "unnormalised" else None,
        regularisation=settings.get("regularisation") or 0.0,
    ).vectors
    order = np.lexsort((vectors[:, -1], np.where(labels < 0, labels.max() + 1, labels)))

    side, entries = min(len(order), _MOST_CELLS), graph.tocoo()
    cells = np.argsort(order) * side // len(order)
    places = cells[entries.row] * side + cells[entries.col]
    weights = np.bincount(places, entries.data, side * side).reshape(side, side).astype(np.float64)
    laplacian = np.diag(np.bincount(cells, degrees(graph), side)) - weights
    reach = float(np.quantile(weights[weights > 0], 0.7)) if weights.any() else 1.0

    ends = np.column_stack([entries.row, entries.col])[entries.row < entries.col]
    cut = ends[labels[ends[:, 0]] != labels[ends[:, 1]]]
    shown = order[:: len(order) // _MOST_PLACES + 1]
    return SpectralStages(
        _some(linked.rows[ends], _MOST_LINKS),
        _some(linked.rows[cut], _MOST_CUT_LINKS),
        len(ends),
        len(cut),
        HeatGrid(weights, 0.0, reach),
        HeatGrid(laplacian, -reach, reach),
        labels[order[(np.arange(side) * len(order) + side - 1) // side]],
        vectors[shown],
        labels[shown],
        cut_scores(graph, labels),
    )


def _some(links: Ints, most: int) -> Ints:
    return np.ascontiguousarray(links[:: len(links) // most + 1], np.int32)
