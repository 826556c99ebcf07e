"""Find groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from covey.algorithms.base import Algorithm
from covey.auto.candidates import Request
from covey.auto.families import FAMILIES, FamilyName
from covey.auto.finding import Finder
from covey.auto.lenses import LENSES, LensName
from covey.auto.topic_tree import TopicTree
from covey.centers.nearest import nearest_center
from covey.core.arrays import Ints
from covey.core.clustering import Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.neighbors.voting import voted_labels
from covey.spaces.space import Space
from covey.spaces.texts import are_texts


@dataclass(frozen=True)
class Auto(Algorithm):
    """Tries several preparations, methods and numbers of clusters, and judges the best.

    It takes the grouping with the best evidence; if the data has no groups, a few useful
    segments. A network gets communities, and texts get topics.
    """

    takes_k: ClassVar[bool] = True
    uses_row_weights: ClassVar[bool] = True

    k: Annotated[
        int | None,
        Param(
            tr("Clusters"), tr("How many groups to make. Automatic finds the number."), minimum=1
        ),
    ] = None
    family: Annotated[
        FamilyName | None,
        Param(
            tr("Found by"),
            tr("Take the best grouping of this kind only. A runner-up is repeated this way."),
            advanced=True,
            captions={name: each.title for name, each in FAMILIES.items()},
        ),
    ] = None
    seed: Seed = 0
    lens: Annotated[
        LensName | None,
        Param(
            tr("Rows compared"),
            tr("Take the best grouping under this preparation only."),
            advanced=True,
            captions={name: each.title for name, each in LENSES.items()},
        ),
    ] = None

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        request = Request(self.k, self.family, self.seed, self.lens)
        if space.graph is not None:
            from covey.auto.networks import find_communities

            return find_communities(space, request, monitor)
        space.require_distinct(self.k or 1)
        if self._wants_topics(space):
            from covey.auto.topics import find_topics

            return find_topics(space, request, monitor)
        return Finder(space, request, monitor).answer(request, monitor.part(0.85, 1))

    def each_k(self, space: Space, ks: Sequence[int], monitor: Monitor) -> Iterator[Clustering]:
        """One search of a table serves them all."""
        if space.graph is not None or self._wants_topics(space):
            yield from super().each_k(space, ks, monitor)
            return
        request = Request(None, self.family, self.seed, self.lens)
        usual = Finder(space, request, monitor)
        for k in ks:
            asked = replace(request, k=k)
            yield (usual if usual.has(asked) else Finder(space, asked, monitor)).answer(
                asked, monitor
            )

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints | None:
        if TopicTree.of(clustering):
            return voted_labels(space, clustering.labels)
        if clustering.centers is None:
            return None
        return nearest_center(space.vectors()[fitted_count:], clustering.centers)[0]

    def _wants_topics(self, space: Space) -> bool:
        return are_texts(space) and self.family in (None, "topics")
