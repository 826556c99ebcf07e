"""The nodes of a network."""

import numpy as np

from covey.arrays import Floats, Ints, Sparse
from covey.monitor import active_monitor
from covey.notice import Notice
from covey.spaces.dense import DenseSpace
from covey.spaces.embedded import EmbeddedSpace, Embedding, Once
from covey.spaces.space import Minkowski, Rows
from covey.wording import counted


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

    def fill(self, rows: Rows, others: Rows, out: Floats) -> None:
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
    from covey.graphs.eigenmap import diffusion_map  # which itself works on spaces

    points = diffusion_map(graph, active_monitor().quiet())
    notice = Notice(
        f"This method needs coordinates, so the network was laid out in "
        f"{counted(points.shape[1], 'dimension')} by its Laplacian's eigenvectors."
    )
    return Embedding(np.ascontiguousarray(points), (notice,))
