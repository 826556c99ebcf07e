"""What it costs to cut a graph into clusters."""

from typing import Literal, NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.messages import tr
from covey.kernels import kernel
from covey.linalg.parts import Links, degrees
from covey.spaces.sparse import row_of_entries

Cut = Literal["cut", "ratio", "normalised", "min-max", "conductance"]
CUT_TITLES: dict[str, str] = {
    "cut": tr("Cut"),
    "ratio": tr("Ratio cut"),
    "normalised": tr("Normalised cut"),
    "min-max": tr("Min-max cut"),
    "conductance": tr("Conductance"),
}


class _Sides(NamedTuple):
    """One line for each cluster; further axes hold other ways of cutting."""

    leaving: Floats
    sizes: Floats
    volumes: Floats


def cut_scores(graph: Sparse, labels: Ints) -> dict[str, float]:
    """Every cut in `CUT_TITLES`; lower is better. Noise and its links are left out."""
    sides = _sides(graph, labels)
    return {name: float(_cost(name, sides)) for name in CUT_TITLES}


def modularity(graph: Sparse, labels: Ints, resolution: float = 1.0) -> float:
    """Newman and Girvan (2004): the share of links within clusters, beyond chance."""
    leaving, _, volumes = _sides(graph, labels)
    total = volumes.sum()
    if not total:
        return 0.0
    return float(1 - leaving.sum() / total - resolution * ((volumes / total) ** 2).sum())


def sweep(graph: Sparse, order: Ints, sizes: Floats, name: str) -> tuple[int, float]:
    """How many nodes of `order` to put on one side for the least cut, and that cut."""
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    own, other = ranks[row_of_entries(graph)], ranks[graph.indices]
    changes = np.bincount(own, np.where(own < other, graph.data, -graph.data), len(order))
    leaving = np.maximum(np.cumsum(changes)[:-1], 0)

    def either_side(amounts: Floats) -> Floats:
        return np.stack((np.cumsum(amounts)[:-1], np.cumsum(amounts[::-1])[-2::-1]))

    volumes = either_side(degrees(graph)[order])
    costs = _cost(name, _Sides(np.stack((leaving, leaving)), either_side(sizes[order]), volumes))
    best = int(costs.argmin())
    return best + 1, float(costs[best])


def _sides(graph: Sparse, labels: Ints) -> _Sides:
    sizes = np.bincount(labels[labels >= 0], minlength=1).astype(np.float64)
    leaving, volumes = np.zeros((2, len(sizes)))
    _add_links(Links.of(graph), labels.astype(np.int32), leaving, volumes)
    return _Sides(leaving, sizes, volumes)


@kernel
def _add_links(links: Links, labels: Ints, leaving: Floats, volumes: Floats) -> None:
    for node in range(len(labels)):
        if labels[node] >= 0:
            outward = total = 0.0
            for at in range(links.starts[node], links.starts[node + 1]):
                other = labels[links.others[at]]
                weight = links.weights[at] * (other >= 0)
                total += weight
                outward += weight * (other != labels[node])
            leaving[labels[node]] += outward
            volumes[labels[node]] += total


def _cost(name: str, sides: _Sides) -> Floats:
    leaving, sizes, volumes = sides
    match name:
        case "cut":
            against = np.full_like(sizes, 2)
        case "ratio":
            against = sizes
        case "normalised":
            against = volumes
        case "min-max":
            against = np.maximum(volumes - leaving, 0)
        case _:
            against = np.minimum(volumes, volumes.sum(axis=0) - volumes)
    with np.errstate(divide="ignore"):
        shares = np.divide(leaving, against, out=np.zeros_like(sizes), where=leaving > 0)
    return np.asarray(shares.max(axis=0) if name == "conductance" else shares.sum(axis=0))
