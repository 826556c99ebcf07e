"""The Laplacian eigenmap of Belkin and Niyogi (2003), doi:10.1162/089976603321780317."""

from covey.core.arrays import Floats, Sparse
from covey.core.monitor import Monitor
from covey.graphs.packing import part_by_part
from covey.graphs.similarity import link_rows
from covey.linalg.spectrum import laplacian_spectrum
from covey.spaces.space import Space


def eigenmap(space: Space, monitor: Monitor) -> Floats:
    """Rows × 2, with linked rows close together. Separate parts are drawn side by side."""
    linked = link_rows(space, monitor.part(0, 0.5))
    points = part_by_part(linked.graph, lambda part: smoothest_pair(part, monitor.quiet()))
    return points[linked.nodes]


def smoothest_pair(graph: Sparse, monitor: Monitor, regularisation: float = 0.0) -> Floats:
    """The second and third eigenvectors of a connected graph of three nodes or more."""
    return laplacian_spectrum(graph, 3, monitor, regularisation=regularisation).vectors[:, 1:]
