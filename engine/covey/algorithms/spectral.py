"""Spectral clustering."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

import numpy as np

from covey.algorithms.base import Algorithm
from covey.core.arrays import Ints
from covey.core.clustering import NOISE, Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import Param, Seed
from covey.graphs.cuts import CUT_TITLES, Cut
from covey.graphs.cutting import Cutter
from covey.graphs.similarity import GraphKind, link_rows
from covey.neighbors.voting import voted_labels
from covey.spaces.space import Space
from covey.trees.cuts import cut


@dataclass(frozen=True)
class Spectral(Algorithm):
    """Cuts a similarity graph where it is weakest, by the eigenvectors of its Laplacian.

    Shi and Malik (2000), doi:10.1109/34.868688; Ng, Jordan and Weiss (2001), "On spectral
    clustering: analysis and an algorithm".
    """

    takes_k: ClassVar[bool] = True
    uses_row_weights: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Sum of squares in the eigenvectors")
    adjustable: ClassVar[frozenset[str]] = frozenset({"k"})

    k: Annotated[
        int | None,
        Param(
            tr("Clusters"),
            tr("How many groups to make. Automatic follows the eigenvalues."),
            minimum=1,
        ),
    ] = None
    graph: Annotated[
        GraphKind | None,
        Param(
            tr("Graph"),
            tr(
                "Which rows are linked. Automatic takes the file's own links, or nearest "
                "neighbours."
            ),
            advanced=True,
            captions={
                "nearest": tr("Nearest neighbours"),
                "mutual": tr("Mutual neighbours"),
                "threshold": tr("Within a distance"),
                "gaussian": tr("Gaussian, locally scaled"),
                "given": tr("The data are the similarities"),
            },
        ),
    ] = None
    neighbors: Annotated[
        int | None,
        Param(
            tr("Neighbours"),
            tr(
                "How many rows each is linked to; in a Gaussian graph, which neighbour sets its "
                "scale."
            ),
            minimum=1,
            advanced=True,
            only_if=("graph", (None, "nearest", "mutual", "gaussian")),
        ),
    ] = None
    threshold: Annotated[
        float | None,
        Param(
            tr("Distance"),
            tr("Rows at most this far apart are linked."),
            above=0,
            advanced=True,
            only_if=("graph", ("threshold",)),
        ),
    ] = None
    laplacian: Annotated[
        Literal["symmetric", "random-walk", "unnormalised"] | None,
        Param(
            tr("Laplacian"),
            tr(
                "The normalised ones balance clusters by their links, the unnormalised by their "
                "rows."
            ),
            advanced=True,
            captions={
                "symmetric": tr("Symmetric"),
                "random-walk": tr("Random walk (normalised cut)"),
                "unnormalised": tr("Unnormalised (ratio cut)"),
            },
        ),
    ] = None
    regularisation: Annotated[
        float | None,
        Param(
            tr("Regularisation"),
            tr(
                "Faint links between all nodes, as a share of the real ones, that stop loose ends "
                "from becoming clusters. Automatic tries a network with and without them."
            ),
            minimum=0,
            maximum=100,
            advanced=True,
            only_if=("split", ("k-means",)),
        ),
    ] = None
    split: Annotated[
        Literal["k-means", "recursive"],
        Param(
            tr("Splitting"),
            tr("Make every cluster at once, or cut in two again and again, which gives a tree."),
            advanced=True,
            captions={
                "k-means": tr("k-means on the eigenvectors"),
                "recursive": tr("Recursive two-way"),
            },
        ),
    ] = "k-means"
    criterion: Annotated[
        Cut,
        Param(
            tr("Cut"),
            tr("What each two-way split makes as small as it can."),
            advanced=True,
            captions=CUT_TITLES,
            only_if=("split", ("recursive",)),
        ),
    ] = "normalised"
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        return self._cutter(space, self.k, monitor.part(0, 0.4)).cut(self.k, monitor.part(0.4, 1))

    def each_k(self, space: Space, ks: Sequence[int], monitor: Monitor) -> Iterator[Clustering]:
        """From one graph and its spectrum."""
        cutter = self._cutter(space, max(ks), monitor)
        return (cutter.cut(k, monitor) for k in ks if k <= cutter.nodes)

    def adjust(self, space: Space, earlier: Clustering, monitor: Monitor) -> Clustering:
        tree = earlier.linkage
        if tree is None or not self.k or self.k > 1 + np.count_nonzero(tree[:, 2]):
            return self.run(space, monitor)
        labels = np.where(earlier.labels == NOISE, NOISE, cut(tree, self.k)).astype(np.int32)
        chosen = {name: value for name, value in earlier.chosen.items() if name != "k"}
        return replace(earlier, labels=labels, chosen=chosen)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        return voted_labels(space, clustering.labels)

    def _cutter(self, space: Space, most: int | None, monitor: Monitor) -> Cutter:
        monitor.stage(tr("Linking similar rows"))
        linked = link_rows(space, monitor, self.graph, self.neighbors, self.threshold)
        criterion = self.criterion if self.split == "recursive" else None
        return Cutter(
            space, linked, most, self.laplacian, self.regularisation, criterion, self.seed
        )
