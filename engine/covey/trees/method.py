"""What the methods that build a tree have in common."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from covey.algorithm import Algorithm
from covey.arrays import Floats
from covey.clustering import Clustering
from covey.monitor import Monitor
from covey.notice import Notice
from covey.params import Param
from covey.spaces.space import Space
from covey.trees.cuts import cut, suggested_k


@dataclass(frozen=True)
class TreeMethod(Algorithm):
    """Builds the whole tree once; `k` only says where to cut it."""

    k: Annotated[
        int | None,
        Param("Clusters", "Where to cut the tree. You can move the cut afterwards.", minimum=1),
    ] = None

    adjustable: ClassVar[frozenset[str]] = frozenset({"k"})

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
        k = self._clusters(space, linkage)
        return Clustering(
            cut(linkage, k),
            linkage=linkage,
            chosen={} if self.k else {"k": k},
            figures=self.figures(space, linkage, monitor),
            notices=self.notices(space),
        )

    def adjust(self, space: Space, earlier: Clustering, monitor: Monitor) -> Clustering:
        if earlier.linkage is None:
            return self.run(space, monitor)
        space.require_distinct(self.k or 1)
        k = self._clusters(space, earlier.linkage)
        chosen = {name: value for name, value in earlier.chosen.items() if name != "k"}
        return replace(
            earlier, labels=cut(earlier.linkage, k), chosen=chosen if self.k else chosen | {"k": k}
        )

    def _clusters(self, space: Space, linkage: Floats) -> int:
        return self.k or space.distinct_rows(suggested_k(linkage))
