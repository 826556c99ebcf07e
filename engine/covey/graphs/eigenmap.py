"""The Laplacian eigenmap of Belkin and Niyogi (2003), doi:10.1162/089976603321780317."""

from functools import partial

from covey.core.arrays import Floats, Sparse
from covey.core.monitor import Monitor
from covey.graphs.packing import part_by_part
from covey.graphs.similarity import link_rows
from covey.linalg.parts import separate_parts
from covey.linalg.spectrum import laplacian_spectrum
from covey.spaces.space import Space


def eigenmap(space: Space, monitor: Monitor) -> tuple[Floats, bool]:
    """Rows × 2, with linked rows close together, and whether those are two eigenvectors.

    If the graph falls into separate parts, each has its own, and they are drawn side by side.
    """
    linked = link_rows(space, monitor.part(0, 0.5))
    pair = partial(smoothest_pair, monitor=monitor.quiet())
    whole = linked.graph.shape[0] > 2 and len(separate_parts(linked.graph).sizes) == 1
    points = pair(linked.graph) if whole else part_by_part(linked.graph, pair)
    return points[linked.nodes], whole


def smoothest_pair(graph: Sparse, monitor: Monitor, regularisation: float = 0.0) -> Floats:
    """The second and third eigenvectors of a connected graph of three nodes or more."""
    return laplacian_spectrum(graph, 3, monitor, regularisation=regularisation).vectors[:, 1:]
