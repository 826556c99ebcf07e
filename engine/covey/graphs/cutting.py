"""Spectral clustering of a graph, for one number of clusters or for several."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import NOISE, Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor, Snapshot
from covey.core.notice import Notice
from covey.graphs.core import Core, core_of, grouped_parts, sizeable_parts
from covey.graphs.cuts import modularity
from covey.graphs.gap import suggested_clusters
from covey.graphs.rounding import clusters_by_part, means_by_part
from covey.graphs.similarity import Linked, shares_features
from covey.graphs.splitting import LEAVES, split_recursively
from covey.linalg.blocks import directions
from covey.linalg.parts import Parts, separate_parts
from covey.linalg.spectrum import SMALL_GRAPH, Spectrum, laplacian_spectrum
from covey.spaces.graph import REGULARISATION, GraphSpace
from covey.spaces.space import Space, too_few_rows
from covey.trees.cuts import cut

_MOST_SUGGESTED = 20
_SPARE_VALUES = 4
_FEW_FEATURES = 15
_STRAYS = 5
_UNSETTLED = Notice(
    tr(
        "The eigenvectors had not quite settled, which happens when the graph has no clear cut. "
        "Treat these clusters as rough."
    ),
    code="unsettled-eigenvectors",
)


@dataclass(eq=False)
class Cutter:
    """Keeps what it finds, so that further numbers of clusters, up to `most`, cost little."""

    space: Space
    linked: Linked
    most: int | None
    laplacian: str | None
    regularisation: float | None
    criterion: str | None
    """The cut that recursive splitting makes least; None for k-means on the eigenvectors."""
    seed: int
    _cores: dict[tuple[int, ...], Core] = field(default_factory=dict)
    _spectra: dict[tuple[int, float], Spectrum] = field(default_factory=dict)

    @property
    def nodes(self) -> int:
        return len(self.linked.rows)

    def cut(self, k: int | None, monitor: Monitor) -> Clustering:
        if k and k > self.nodes:
            raise too_few_rows(k, self.nodes)
        # A tree can be cut anywhere, so what it leaves out must not depend on k.
        core = self._core(max(k or 0, LEAVES) if self.criterion else k, k or 1, monitor)
        chosen = self.linked.chosen | ({} if self.laplacian else {"laplacian": self._laplacian})
        if self.criterion or not self._is_network or self.regularisation is not None:
            fit = self._fit(core, k, 0.0 if self.criterion else self.regularisation or 0.0, monitor)
        else:
            fit, chosen["regularisation"] = self._better_fit(core, k, monitor)
        if chosen.get("laplacian") == "unnormalised" and fit.sizes.min() < _STRAYS:
            # The ratio cut's weakness: it has snipped off a few faintly linked rows.
            fit = self._normalised.cut(k, monitor)
            return replace(fit, chosen={**fit.chosen, "laplacian": "random-walk"})
        if not k:
            chosen["k"] = fit.clusters
        return replace(fit, chosen=chosen, notices=(*core.notices, *fit.notices))

    def _better_fit(self, core: Core, k: int | None, monitor: Monitor) -> tuple[Clustering, float]:
        """With or without regularisation, whichever gives the higher modularity."""
        fits = {}
        for place, amount in enumerate((0.0, REGULARISATION)):
            self._spectrum(core, amount, monitor.part(0.4 * place, 0.4 * (place + 1)))
            fits[amount] = self._fit(core, k, amount, monitor.quiet())
        best = max(fits, key=lambda amount: modularity(self.linked.graph, fits[amount].labels))
        # Whoever is watching sees only the cut that is kept.
        fit = self._fit(core, k, best, monitor.part(0.8, 1)) if monitor.watched else fits[best]
        return fit, best

    @property
    def _laplacian(self) -> str:
        if self.laplacian:
            return self.laplacian
        sparse = self.space.counts if self.space.sparse is None else self.space.sparse
        if self._is_network or (
            sparse is not None and sparse.nnz < _FEW_FEATURES * sparse.shape[0]
        ):
            return "symmetric"  # the others are caught by every little clique
        # Formulaic texts are very alike. Normalising would make their strong links cheap to cut.
        return (
            "unnormalised" if shares_features(self.space) and not self.criterion else "random-walk"
        )

    @cached_property
    def _normalised(self) -> "Cutter":
        return replace(self, laplacian="random-walk", _spectra={})

    @cached_property
    def _is_network(self) -> bool:
        return isinstance(self.space, GraphSpace) and self.linked.graph is self.space.graph

    @cached_property
    def _parts(self) -> Parts:
        return separate_parts(self.linked.graph)

    def _core(self, most: int | None, least: int, monitor: Monitor) -> Core:
        whole = (self.linked, self._parts)
        kept = sizeable_parts(*whole, most or _MOST_SUGGESTED, least, self._is_network)
        if kept not in self._cores:
            self._cores[kept] = core_of(self.space, *whole, kept, self._is_network, monitor.quiet())
        return self._cores[kept]

    def _spectrum(self, core: Core, amount: float, monitor: Monitor) -> Spectrum:
        if (id(core), amount) not in self._spectra:
            monitor.stage(tr("Finding eigenvectors"))
            used = self.most or max(_MOST_SUGGESTED, len(core.parts.sizes))
            count = used + (_SPARE_VALUES if self.most else 1)
            self._spectra[id(core), amount] = laplacian_spectrum(
                core.graph,
                max(count, _MOST_SUGGESTED + 1) if core.graph.nnz <= SMALL_GRAPH else count,
                monitor,
                masses=self.linked.weights[core.nodes]
                if self._laplacian == "unnormalised"
                else None,
                regularisation=amount,
                precise=used,
                parts=core.parts,
            )
        return self._spectra[id(core), amount]

    def _fit(self, core: Core, k: int | None, amount: float, monitor: Monitor) -> Clustering:
        spectrum = self._spectrum(core, amount, monitor.part(0, 0.3 if self.criterion else 0.8))
        k = k or max(suggested_clusters(spectrum.values), len(core.parts.sizes))
        points = self._embedding(spectrum, k)
        if self.criterion:
            fit = self._tree(core, k, self.criterion, monitor.part(0.3, 1))
        elif k <= len(core.parts.sizes):
            labels = grouped_parts(self.space, self.linked, core, k, self._is_network, monitor)
            fit = Clustering(core.row_labels(labels))
        else:
            monitor.part(0.8, 1).stage(tr("Grouping the rows"))
            weights = self.linked.weights[core.nodes]
            fit = means_by_part(
                points,
                weights if (weights != 1).any() else None,
                core.parts,
                clusters_by_part(spectrum, core.parts, k),
                self.seed,
                core.row_labels,
                monitor,
            )
            fit = replace(fit, labels=core.row_labels(fit.labels))
        return replace(
            fit,
            eigenvalues=spectrum.values,
            embedding=np.pad(points, ((0, 1), (0, 0))).take(core.places, axis=0),
            notices=() if spectrum.settled else (_UNSETTLED,),
        )

    def _embedding(self, spectrum: Spectrum, k: int) -> Floats:
        vectors = spectrum.vectors[:, :k]
        if self._laplacian != "symmetric":
            return vectors
        if self._is_network:  # as one step of a random walk does, play down the rougher vectors
            vectors = vectors * np.maximum(1 - spectrum.values[:k], 0.05)
        return directions(vectors)

    def _tree(self, core: Core, k: int, criterion: str, monitor: Monitor) -> Clustering:
        def report(splits: int, leaves: Ints) -> None:
            if splits < k:
                monitor.snapshot(lambda: Snapshot(splits, core.row_labels(leaves)))

        monitor.stage(tr("Splitting the graph"))
        weights, normalised = self.linked.weights[core.nodes], self._laplacian != "unnormalised"
        splits = split_recursively(
            core.graph, weights, criterion, normalised, max(k, LEAVES), report, monitor
        )
        linkage = splits.linkage(core.places)
        labels = cut(linkage, k)
        labels[core.places < 0] = NOISE
        return Clustering(labels, linkage=linkage)
