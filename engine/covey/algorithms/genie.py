"""Genie: a tree over the minimum spanning tree that resists outliers."""

from dataclasses import dataclass
from typing import Annotated

from covey.algorithms.tree_method import TreeMethod
from covey.core.arrays import Floats
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param
from covey.neighbors.spanning import spanning_tree
from covey.spaces.space import Space
from covey.trees.genie import genie_linkage


@dataclass(frozen=True)
class Genie(TreeMethod):
    """Single linkage, but a smallest group must merge whenever sizes grow too unequal.

    Gagolewski, Bartoszuk and Cena (2016), doi:10.1016/j.ins.2016.05.003.
    """

    gini_threshold: Annotated[
        float,
        Param(
            tr("Inequality allowed"),
            tr(
                "The greatest Gini index of the groups' sizes. Lower gives groups of more equal "
                "size; 1 is single linkage."
            ),
            minimum=0,
            maximum=1,
        ),
    ] = 0.3

    def grow(self, space: Space, monitor: Monitor) -> Floats:
        return genie_linkage(*spanning_tree(space, monitor), self.gini_threshold, monitor)
