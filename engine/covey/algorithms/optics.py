"""OPTICS."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np

from covey.algorithms.base import Algorithm
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.memory import require_memory
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.params import Param
from covey.density.common import (
    MIN_SAMPLES,
    fitting_rank,
    join_cores,
    join_members,
    left_automatic,
    notices_for,
    remoteness,
)
from covey.density.ordering import Walk, walk
from covey.density.suggesting import (
    suggested_cluster_size,
    suggested_min_samples,
    suggested_radius,
)
from covey.density.valleys import below_threshold, extract_xi
from covey.neighbors.spanning import mutual_tree
from covey.spaces.space import Space

_BYTES_PER_NEIGHBOR = 48
_USUAL_XI = 0.05


@dataclass(frozen=True)
class OPTICS(Algorithm):
    """Puts the rows in an order in which every dense group is a valley of their reachability.

    Ankerst, Breunig, Kriegel and Sander (1999), doi:10.1145/304182.304187.
    """

    adjustable: ClassVar[frozenset[str]] = frozenset(
        {"extraction", "eps", "xi", "min_cluster_size"}
    )

    min_samples: Annotated[int | None, MIN_SAMPLES] = None
    extraction: Annotated[
        Literal["threshold", "xi"] | None,
        Param(
            tr("Cut by"),
            tr(
                "A level line finds clusters of one density; steepness finds them at any. Left "
                "automatic, it is steepness only if you set one."
            ),
            captions={"threshold": tr("Threshold"), "xi": tr("Steepness")},
        ),
    ] = None
    eps: Annotated[
        float | None,
        Param(
            tr("Threshold"),
            tr("Valleys below this reachability are the clusters. You can drag it afterwards."),
            above=0,
            only_if=("extraction", (None, "threshold")),
        ),
    ] = None
    xi: Annotated[
        float | None,
        Param(
            tr("Steepness"),
            tr(
                "The share by which reachability must change from one row to the next to make the "
                "wall of a cluster."
            ),
            above=0,
            maximum=0.99,
            only_if=("extraction", (None, "xi")),
        ),
    ] = None
    min_cluster_size: Annotated[
        int | None,
        Param(
            tr("Smallest cluster"),
            tr("When cutting by steepness, smaller valleys are passed over."),
            minimum=2,
            advanced=True,
            only_if=("extraction", (None, "xi")),
        ),
    ] = None

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        rank = self._neighbors(space)
        require_memory(
            len(space) * rank * _BYTES_PER_NEIGHBOR,
            trn("OPTICS with {count} neighbour", "OPTICS with {count} neighbours", rank),
            tr("Ask for fewer neighbours, or use HDBSCAN."),
        )
        tree = mutual_tree(space, rank, monitor.part(0, 0.8), rank)
        return self._cut(space, walk(tree, monitor), tree.core_distances, suggested_radius(tree))

    def adjust(self, space: Space, earlier: Clustering, monitor: Monitor) -> Clustering:
        ordering, reachability = earlier.ordering, earlier.reachability
        if ordering is None or reachability is None or earlier.core_distances is None:
            return self.run(space, monitor)
        found = Walk(ordering, reachability, earlier.details["predecessors"])
        return self._cut(space, found, earlier.core_distances, float(earlier.details["suggested"]))

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        if clustering.core is not None:
            return join_cores(space, clustering, self.eps or clustering.chosen["eps"])
        assert clustering.core_distances is not None
        return join_members(space, clustering.labels, clustering.core_distances)

    def _neighbors(self, space: Space) -> int:
        return fitting_rank(space, self.min_samples, suggested_min_samples(space))

    def _cut(
        self, space: Space, found: Walk, core_distances: Floats, suggested: float
    ) -> Clustering:
        rank = self._neighbors(space)
        extraction = self.extraction or ("xi" if self.xi else "threshold")
        if extraction == "xi":
            xi = self.xi or _USUAL_XI
            size = self.min_cluster_size or suggested_cluster_size(len(space))
            labels, core = extract_xi(found, xi, rank, size), None
            used = {"xi": xi, "min_cluster_size": size}
        else:
            eps = self.eps or suggested
            labels, core = below_threshold(found, core_distances, eps), core_distances <= eps
            used = {"eps": eps}
        remedy = tr("Lower the steepness.") if core is None else tr("Raise the threshold.")
        return Clustering(
            labels,
            core=core,
            core_distances=core_distances,
            reachability=found.reachability,
            ordering=found.ordering,
            outlier_scores=remoteness(labels, core_distances, suggested),
            chosen=left_automatic(self, min_samples=rank, extraction=extraction, **used),
            details={"predecessors": found.predecessors, "suggested": np.array(suggested)},
            notices=notices_for(space, labels, remedy),
        )
