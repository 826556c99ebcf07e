"""What the methods that build a tree have in common."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.core.arrays import Floats
from covey.core.clustering import Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param
from covey.spaces.space import Space
from covey.trees.cuts import clusters_at, cut, suggested_k


@dataclass(frozen=True)
class TreeMethod(Algorithm):
    """Builds the whole tree once; `k` or `height` only says where to cut it."""

    k: Annotated[
        int | None,
        Param(
            tr("Clusters"), tr("Where to cut the tree. You can move the cut afterwards."), minimum=1
        ),
    ] = None
    height: Annotated[
        float | None,
        Param(
            tr("Cut height"),
            tr("Cuts the tree at this height, if no number of clusters is given."),
            minimum=0,
            advanced=True,
        ),
    ] = None

    takes_k: ClassVar[bool] = True
    instead_of_k: ClassVar[frozenset[str]] = frozenset({"height"})
    adjustable: ClassVar[frozenset[str]] = frozenset({"k", "height"})

    divides: ClassVar[bool] = False
    """Whether the tree is built from the top."""

    @abstractmethod
    def grow(self, space: Space, monitor: Monitor) -> Floats:
        """The tree over every row, in SciPy's layout."""

    def figures(self, space: Space, linkage: Floats, monitor: Monitor) -> dict[str, float]:
        """Numbers that describe the whole tree."""
        return {}

    def notices(self, space: Space) -> tuple[Notice, ...]:
        return ()

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        space.require_distinct(self.k or 1)
        linkage = self.grow(space, monitor)
        whole = Clustering(
            np.zeros(len(space), np.int32),
            linkage=linkage,
            figures=self.figures(space, linkage, monitor),
            notices=self.notices(space),
        )
        return self.adjust(space, whole, monitor)

    def adjust(self, space: Space, earlier: Clustering, monitor: Monitor) -> Clustering:
        linkage = earlier.linkage
        if linkage is None:
            return self.run(space, monitor)
        if self.k is None:
            k = suggested_k(linkage) if self.height is None else clusters_at(linkage, self.height)
            return replace(earlier, labels=cut(linkage, k), chosen={"k": k})
        if self.k > 1 + np.count_nonzero(linkage[:, 2]):  # only then might equal rows be parted
            space.require_distinct(self.k)
        return replace(earlier, labels=cut(linkage, self.k), chosen={})


def straight_points(space: Space) -> Floats | None:
    """Points whose Euclidean distances are the space's own, if it has them."""
    geometry = space.minkowski() if space.traits.norm == 2 else None
    return geometry.points if geometry else None


def leaner_trees(space: Space) -> str:
    """A sentence naming the trees that need no table of all the distances."""
    if straight_points(space) is not None:
        return tr("AGNES with Ward or single linkage would fit, and so would Genie.")
    if space.minkowski():
        return tr(
            "Genie would fit, and so would AGNES with single linkage, or with Ward linkage and "
            "Euclidean distance."
        )
    return tr("Genie would fit, and so would AGNES with single linkage.")
