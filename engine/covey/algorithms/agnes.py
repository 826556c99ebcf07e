"""Agglomerative hierarchical clustering."""

from dataclasses import dataclass
from typing import Annotated, Literal

from covey.algorithms.tree_method import TreeMethod, leaner_trees, straight_points
from covey.core.arrays import Floats
from covey.core.memory import available_memory, require_memory
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param
from covey.neighbors.spanning import spanning_tree
from covey.spaces.space import Space
from covey.trees.centroid_linkage import centroid_linkage
from covey.trees.figures import tree_figures
from covey.trees.linkage import linkage_from_edges
from covey.trees.matrix_linkage import matrix_linkage
from covey.trees.triangle import triangle_bytes
from covey.trees.ward import ward_linkage

_CAPTIONS = {
    "ward": tr("Ward (least added variance)"),
    "average": tr("Average (mean over all pairs)"),
    "complete": tr("Complete (farthest pair)"),
    "single": tr("Single (closest pair)"),
    "weighted": tr("Weighted (mean of the two branches)"),
    "centroid": tr("Centroid (between centres)"),
    "median": tr("Median (between midpoints)"),
}
_MOST_COLUMNS = {"ward": 48, "centroid": 24, "median": 24}
"""The linkages that work on centres, and up to how many columns that is the quicker way."""
_SMALL_TRIANGLE = 1 << 28
_TRIANGLE_BYTES_PER_VALUE = 128


@dataclass(frozen=True)
class Agnes(TreeMethod):
    """Merges the two closest groups until one is left.

    Kaufman and Rousseeuw (1990), Finding Groups in Data, chapter 5. Ward is R's ward.D2.
    """

    linkage: Annotated[
        Literal["ward", "average", "complete", "single", "weighted", "centroid", "median"],
        Param(
            tr("Linkage"),
            tr("How the distance between two groups is measured."),
            captions=_CAPTIONS,
        ),
    ] = "ward"

    def grow(self, space: Space, monitor: Monitor) -> Floats:
        if self.linkage == "single":
            return linkage_from_edges(*spanning_tree(space, monitor))
        points = straight_points(space) if self.linkage in _MOST_COLUMNS else None
        if points is not None and not self._triangle_pays(points):
            if self.linkage == "ward":
                return ward_linkage(points, monitor)
            return centroid_linkage(points, self.linkage == "median", monitor)
        job = trn("This linkage on {count} row", "This linkage on {count} rows", len(space))
        require_memory(triangle_bytes(len(space)), job, leaner_trees(space))
        return matrix_linkage(space, self.linkage, monitor)

    def figures(self, space: Space, linkage: Floats, monitor: Monitor) -> dict[str, float]:
        return tree_figures("Agglomerative", space, linkage, monitor)

    def notices(self, space: Space) -> tuple[Notice, ...]:
        if self.linkage not in _MOST_COLUMNS or space.traits.norm == 2:
            return ()
        text = tr(
            "This linkage treats these distances as straight lines between rows. Average linkage "
            "makes no such assumption."
        )
        return (Notice(text, code="straight-linkage"),)

    def _triangle_pays(self, points: Floats) -> bool:
        """With many columns and few rows it is quicker to measure each pair once and keep it."""
        allowed = max(_SMALL_TRIANGLE, _TRIANGLE_BYTES_PER_VALUE * points.size)
        wide = points.shape[1] > _MOST_COLUMNS[self.linkage]
        return wide and triangle_bytes(len(points)) <= min(allowed, available_memory())
