"""Divisive hierarchical clustering."""

from dataclasses import dataclass
from typing import ClassVar

from covey.algorithms.tree_method import TreeMethod, leaner_trees
from covey.core.arrays import Floats
from covey.core.memory import require_memory
from covey.core.messages import trn
from covey.core.monitor import Monitor
from covey.spaces.space import Space
from covey.trees.divisive import divisive_linkage
from covey.trees.figures import tree_figures


@dataclass(frozen=True)
class Diana(TreeMethod):
    """Splits the widest group until every row is alone.

    Kaufman and Rousseeuw (1990), Finding Groups in Data, chapter 6.
    """

    divides: ClassVar[bool] = True

    def grow(self, space: Space, monitor: Monitor) -> Floats:
        job = trn("DIANA on {count} row", "DIANA on {count} rows", len(space))
        require_memory(8 * len(space) ** 2, job, leaner_trees(space))
        return divisive_linkage(space, monitor)

    def figures(self, space: Space, linkage: Floats, monitor: Monitor) -> dict[str, float]:
        return tree_figures("Divisive", space, linkage, monitor)
