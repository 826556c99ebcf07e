"""The nodes of a network."""

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.messages import trn
from covey.core.monitor import active_monitor
from covey.core.notice import Notice
from covey.linalg.blocks import directions
from covey.linalg.parts import separate_parts, subgraph
from covey.linalg.spectrum import laplacian_spectrum
from covey.spaces.dense import DenseSpace
from covey.spaces.embedded import EmbeddedSpace, Embedding, Once
from covey.spaces.space import Minkowski, RowChoice

REGULARISATION = 0.25
"""Of the mean degree: enough to stop a network's loose ends from passing for groups."""

_DIMENSIONS = 24
_WALK_STEPS = 3


class GraphSpace(EmbeddedSpace):
    """Nodes are close when short random walks from them end in the same places.

    `graph` is symmetric, with positive weights and an empty diagonal.
    """

    graph: Sparse

    def __init__(self, graph: Sparse) -> None:
        self.metric = "euclidean"
        self.graph = graph
        self._embedding = Once(lambda: _embedded(graph))
        self._measure()

    def __len__(self) -> int:
        return int(self.graph.shape[0])

    def fill(self, rows: RowChoice, others: RowChoice, out: Floats) -> None:
        self._dense().fill(rows, others, out)

    def minkowski(self) -> Minkowski | None:
        return self._dense().minkowski()

    def distinct_rows(self, enough: int) -> int:
        return self._dense().distinct_rows(enough)

    def _measure(self) -> None:
        embedding = self._embedding
        self._dense = Once(lambda: DenseSpace(embedding().points))

    def _keep(self, rows: Ints) -> None:
        super()._keep(rows)
        self._measure()


def _embedded(graph: Sparse) -> Embedding:
    points = _diffusion_map(graph)
    notice = Notice(
        trn(
            "This method needs coordinates, so the network was laid out in {count} dimension "
            "by its Laplacian's eigenvectors.",
            "This method needs coordinates, so the network was laid out in {count} dimensions "
            "by its Laplacian's eigenvectors.",
            points.shape[1],
        ),
        code="network-embedded",
    )
    return Embedding(np.ascontiguousarray(points), (notice,))


def _diffusion_map(graph: Sparse) -> Floats:
    """Coifman and Lafon (2006), with each node at length 1. Those in small parts lie at zero."""
    parts = separate_parts(graph)
    largest = np.argsort(-parts.sizes, kind="stable")[:_DIMENSIONS]
    sizes = parts.sizes[largest]
    sizeable = largest[sizes >= min(max(2, 0.01 * sizes[0]), sizes[0])]
    nodes = np.flatnonzero(np.isin(parts.labels, sizeable))
    values, vectors, _, _ = laplacian_spectrum(
        subgraph(graph, nodes),
        _DIMENSIONS + len(sizeable),
        active_monitor().quiet(),
        regularisation=REGULARISATION,
        precise=0,
    )
    # Steps of a lazy walk, in which no vector changes sign.
    reach = (1 - values / 2) ** (2 * _WALK_STEPS)
    reach[: len(sizeable)] = reach[min(len(sizeable), len(reach) - 1)]
    points = np.zeros((graph.shape[0], len(values)))
    points[nodes] = directions(vectors * reach)
    return points
