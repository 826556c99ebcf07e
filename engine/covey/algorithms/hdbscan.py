"""HDBSCAN."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np

from covey.algorithms.base import Algorithm
from covey.core.arrays import Floats, Ints
from covey.core.clustering import NOISE, Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param
from covey.density.common import (
    MIN_SAMPLES,
    fitting_rank,
    join_members,
    left_automatic,
    notices_for,
)
from covey.density.condensing import condense, select, share_of
from covey.density.suggesting import suggested_cluster_size, suggested_min_samples
from covey.neighbors.spanning import mutual_tree
from covey.spaces.space import Space
from covey.trees.linkage import linkage_from_edges

_MOST_IMPLIED_NEIGHBORS = 100
_REMEDY = tr("Lower the smallest cluster, or allow one cluster.")


@dataclass(frozen=True)
class HDBSCAN(Algorithm):
    """DBSCAN at every radius at once, keeping the clusters that last longest.

    Campello, Moulavi, Zimek and Sander (2015), doi:10.1145/2733381.
    """

    adjustable: ClassVar[frozenset[str]] = frozenset(
        {"min_cluster_size", "selection", "allow_single_cluster"}
    )

    min_cluster_size: Annotated[
        int | None, Param(tr("Smallest cluster"), tr("Smaller groups count as noise."), minimum=2)
    ] = None
    min_samples: Annotated[int | None, MIN_SAMPLES] = None
    selection: Annotated[
        Literal["eom", "leaf"],
        Param(
            tr("Keep"),
            tr("Which clusters of the tree to keep."),
            advanced=True,
            captions={"eom": tr("The most stable"), "leaf": tr("The finest")},
        ),
    ] = "eom"
    allow_single_cluster: Annotated[
        bool,
        Param(
            tr("Allow one cluster"), tr("Whether all the rows may be one cluster."), advanced=True
        ),
    ] = False

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        tree = mutual_tree(space, self._neighbors(space), monitor)
        return self._cut(space, linkage_from_edges(tree.pairs, tree.lengths), tree.core_distances)

    def adjust(self, space: Space, earlier: Clustering, monitor: Monitor) -> Clustering:
        if earlier.core_distances is None or earlier.details["rank"] != self._neighbors(space):
            return self.run(space, monitor)
        return self._cut(space, earlier.details["merges"], earlier.core_distances)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        return join_members(space, clustering.labels, 1 / clustering.details["levels"])

    def _neighbors(self, space: Space) -> int:
        implied = self.min_cluster_size and min(self.min_cluster_size, _MOST_IMPLIED_NEIGHBORS)
        return fitting_rank(space, self.min_samples, implied or suggested_min_samples(space))

    def _cut(self, space: Space, merges: Floats, core_distances: Floats) -> Clustering:
        size = self.min_cluster_size or suggested_cluster_size(len(space))
        tree = condense(merges, size)
        allow_root = self.allow_single_cluster and size <= len(space)
        selected, cluster_labels = select(tree, self.selection == "leaf", allow_root)
        labels = cluster_labels.take(tree.homes)
        peaks = np.append(tree.deaths()[selected], np.inf)
        members = np.zeros(len(selected) + 1, np.int64)
        members[labels] = np.arange(len(labels))
        return Clustering(
            labels,
            strengths=np.where(labels == NOISE, 0.0, share_of(tree.levels, peaks.take(labels))),
            outlier_scores=tree.outlier_scores(),
            core_distances=core_distances,
            condensed_tree=tree.lines(),
            chosen=left_automatic(self, min_cluster_size=size, min_samples=self._neighbors(space)),
            details={
                "selected_nodes": selected + len(labels),
                "selected_rows": members[:-1],
                "stabilities": tree.stabilities,
                "levels": tree.levels,
                "merges": merges,
                "rank": np.array(self._neighbors(space)),
            },
            notices=notices_for(space, labels, _REMEDY),
        )
