"""Leiden communities, in a network or in the graph of any rows' nearest neighbours."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.core.arrays import Ints
from covey.core.clustering import NOISE, Clustering
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param, Seed
from covey.core.sampling import compacted, sample_rows
from covey.graphs.cuts import modularity
from covey.graphs.leiden import community_graph, leiden
from covey.graphs.similarity import Linked, link_rows
from covey.neighbors.voting import voted_labels
from covey.scores.catalog import exact_score
from covey.spaces.space import Space

_NEIGHBORS = 15
_RESOLUTIONS = (1.0, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.003, 0.001)
_ROWS_TO_SCORE = 1500


@dataclass(frozen=True)
class Leiden(Algorithm):
    """Finds communities: nodes that link to each other more than chance would have them.

    Traag, Waltman and van Eck (2019), doi:10.1038/s41598-019-41695-z.
    """

    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Modularity")

    resolution: Annotated[
        float | None,
        Param(
            tr("Resolution"),
            tr(
                "Higher gives more and smaller clusters. Automatic is 1 for a network, and "
                "otherwise the one whose clusters lie farthest apart."
            ),
            above=0,
        ),
    ] = None
    neighbors: Annotated[
        int | None,
        Param(
            tr("Neighbours"),
            tr("How many rows each is linked to. A network keeps its own links."),
            minimum=1,
            advanced=True,
        ),
    ] = None
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        monitor.stage(tr("Linking similar rows"))
        neighbors = self.neighbors or min(_NEIGHBORS, max(int(len(space) ** 0.5), 2))
        linked = link_rows(space, monitor.part(0, 0.7), neighbors=neighbors)
        monitor.part(0.7, 1).stage(tr("Finding communities"))
        resolution, is_network = self.resolution or 1.0, space.graph is not None
        chosen: dict[str, float] = {} if self.neighbors or is_network else {"neighbors": neighbors}
        with monitor.active():
            if self.resolution is None:
                resolution = 1.0 if is_network else self._clearest(space, linked, monitor)
                chosen["resolution"] = resolution
            labels = leiden(linked.graph, resolution, self.seed)
        objective, notices = modularity(linked.graph, labels, resolution), []
        if is_network and (alone := np.diff(linked.graph.indptr) == 0).any():
            labels = compacted(np.where(alone, NOISE, labels))
            text = trn(
                "{count} node has no link, and is in no community.",
                "{count} nodes have no link, and are in no community.",
                alone.sum(),
            )
            notices.append(Notice(text, code="isolated-nodes"))
        return Clustering(labels[linked.nodes], objective, chosen=chosen, notices=tuple(notices))

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        return voted_labels(space, clustering.labels)

    def _clearest(self, space: Space, linked: Linked, monitor: Monitor) -> float:
        """The resolution of best silhouette. Each is tried on the communities of the last."""
        rows = sample_rows(len(space), _ROWS_TO_SCORE, self.seed)
        sample, graph, labels = space.take(rows), linked.graph, linked.nodes[rows]
        silhouettes = {}
        for resolution in _RESOLUTIONS:
            merged = leiden(graph, resolution, self.seed)
            graph, labels = community_graph(graph, merged), merged[labels]
            found = compacted(labels)
            if 0 < found.max() < len(rows) - 1:
                silhouettes[resolution] = exact_score(sample, found, "silhouette", monitor.quiet())
        # Of equals the lowest, at which a fresh run is least likely to leave a cluster split.
        return max(reversed(silhouettes), key=silhouettes.__getitem__, default=1.0)
