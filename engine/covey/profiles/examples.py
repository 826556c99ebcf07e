"""The rows worth a look: typical of a cluster, on its border, or unlike any. Rows of the space."""

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.clustering import NOISE, Clustering
from covey.core.monitor import Monitor
from covey.core.sampling import compacted, members, sample_clusters, sample_rows
from covey.neighbors.nearest import nearest_among
from covey.scores.silhouette import sweep
from covey.spaces.cost import affordable
from covey.spaces.graph import GraphSpace
from covey.spaces.space import Space

_SHOWN = 5
_UNUSUAL = 20
_PAIRED_ROWS = 5_000
_LANDMARKS = 1_000
_MEASURED_NOISE = 100_000


def typical_and_borderline(
    space: Space, clustering: Clustering, clusters: int, monitor: Monitor
) -> list[tuple[Ints, Ints]]:
    """For each of the first `clusters`; no row is both. Large data is searched by a sample."""
    labels = np.where(clustering.labels < clusters, clustering.labels, NOISE)
    rows: Ints = np.arange(len(space))
    if space.graph is not None:
        remoteness, security = _by_links(space.graph, labels, isinstance(space, GraphSpace))
    else:
        rows = sample_clusters(labels, affordable(space, _PAIRED_ROWS))
        pairs = sweep(space.take(rows), compacted(labels[rows]), monitor)
        remoteness, security = pairs.within, pairs.silhouettes
        if clustering.clusters == 1:
            security = -remoteness
    if clustering.memberships is not None and clustering.clusters > 1:
        security = clustering.memberships[rows].max(axis=1)
    groups = members(labels[rows])
    groups += [rows[:0]] * (clusters - len(groups))
    central = []
    if (
        (space.features or space.sparse is not None)
        and space.traits.directional
        and not space.traits.centered
    ):
        from covey.inputs.words import typical_rows

        central = typical_rows(space, labels, _SHOWN)
    found: list[tuple[Ints, Ints]] = []
    for label, some in enumerate(groups):
        shown = min(_SHOWN, (len(some) + 1) // 2)
        typical = rows[some[np.argsort(remoteness[some], kind="stable")[:shown]]]
        if central:
            typical = central[label][: max(shown, 1)]
        if clustering.medoids is not None:
            medoid = clustering.medoids[label]
            typical = np.append(medoid, typical[typical != medoid])[: max(shown, 1)]
        doubtful = rows[some[np.argsort(security[some], kind="stable")[: 2 * _SHOWN]]]
        if isinstance(space, GraphSpace):
            doubtful = doubtful[security[doubtful] < 0]
        found.append((typical, doubtful[~np.isin(doubtful, typical)][:_SHOWN]))
    return found


def most_unusual(space: Space, clustering: Clustering, monitor: Monitor) -> Ints:
    """The noise rows that are least like any cluster, oddest first."""
    noise = np.flatnonzero(clustering.labels == NOISE)
    if not len(noise):
        return noise
    if clustering.outlier_scores is not None:
        oddness = clustering.outlier_scores[noise]
    elif clustering.core_distances is not None:
        oddness = clustering.core_distances[noise]
    else:
        noise = noise[sample_rows(len(noise), affordable(space, _MEASURED_NOISE))]
        landmarks = sample_clusters(
            np.maximum(clustering.labels, -bool(clustering.clusters)), _LANDMARKS
        )
        oddness = nearest_among(space, noise, landmarks, 2, monitor)[1].mean(axis=1)
    return noise[np.argsort(-oddness, kind="stable")[:_UNUSUAL]]


def _by_links(graph: Sparse, labels: Ints, is_network: bool) -> tuple[Floats, Floats]:
    """A node is central for its links inside its cluster, and a bridge for those that leave it.

    Among similarities, a row is secure for the share of them that stays inside.
    """
    links = graph.tocoo()
    every = np.bincount(links.row, links.data, len(labels))
    inside = np.bincount(
        links.row, links.data * (labels[links.row] == labels[links.col]), len(labels)
    )
    security = inside - every if is_network else inside / np.where(every > 0, every, 1)
    return -inside.astype(np.float64), security.astype(np.float64)
