"""Find groups."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from covey.algorithms.base import Algorithm
from covey.auto.candidates import Request
from covey.auto.families import FAMILIES, FamilyName
from covey.auto.finding import find_groups
from covey.auto.rescaling import rescaled
from covey.auto.topic_tree import TopicTree
from covey.centers.nearest import nearest_center
from covey.core.arrays import Ints
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.neighbors.voting import voted_labels
from covey.scores.spread import spread_of
from covey.spaces.space import Space
from covey.spaces.texts import are_texts


@dataclass(frozen=True)
class Auto(Algorithm):
    """Tries several methods and numbers of clusters, and judges whether the groups are real.

    It takes the finest grouping whose boundaries run through gaps in the data; failing that, a few
    sizeable segments. A network gets communities, and texts get topics.
    """

    takes_k: ClassVar[bool] = True
    uses_row_weights: ClassVar[bool] = True

    k: Annotated[
        int | None,
        Param("Clusters", "How many groups to make. Automatic finds the number.", minimum=1),
    ] = None
    family: Annotated[
        FamilyName | None,
        Param(
            "Found by",
            "Take the best grouping of this kind only. A runner-up is repeated this way.",
            advanced=True,
            captions={name: each.title for name, each in FAMILIES.items()},
        ),
    ] = None
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        request = Request(self.k, self.family, self.seed)
        if space.graph is not None:
            from covey.auto.networks import find_communities

            return find_communities(space, request, monitor)
        if are_texts(space) and self.family in (None, "topics"):
            from covey.auto.topics import find_topics

            return find_topics(space, request, monitor)
        space.require_distinct(self.k or 1)
        searched, notices = rescaled(space)
        found = find_groups(searched, request, monitor).with_notices(*notices)
        if searched is space or found.centers is None:
            return found
        return replace(found, centers=spread_of(space, found.labels, space.weights).means)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints | None:
        if TopicTree.of(clustering):
            return voted_labels(space, clustering.labels)
        if clustering.centers is None:
            return None
        return nearest_center(space.vectors()[fitted_count:], clustering.centers)[0]
