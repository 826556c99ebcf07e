"""Agglomerative hierarchical clustering."""

from dataclasses import dataclass
from typing import Annotated, Literal

from covey.arrays import Floats
from covey.memory import require_memory
from covey.monitor import Monitor
from covey.params import Param
from covey.spaces.space import Space
from covey.trees.matrix_linkage import matrix_linkage, triangle_bytes
from covey.trees.method import TreeMethod


@dataclass(frozen=True)
class Agnes(TreeMethod):
    """Merges the two closest groups until one is left. Kaufman and Rousseeuw (1990), chapter 5."""

    linkage: Annotated[
        Literal["ward", "average", "complete", "weighted", "centroid", "median"],
        Param("Linkage", "How the distance between two groups is measured."),
    ] = "ward"

    def grow(self, space: Space, monitor: Monitor) -> Floats:
        require_memory(triangle_bytes(len(space)), "This tree", "k-means would fit.")
        return matrix_linkage(space, self.linkage, monitor)
