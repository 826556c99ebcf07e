"""The kinds of grouping that Find groups tries on a sample."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from covey.algorithms.catalog import CATALOG
from covey.algorithms.kmeans import KMeans
from covey.auto.basins import ByLinks, ByProminence
from covey.auto.models import Models
from covey.auto.neighbor_graph import communities
from covey.auto.search_sample import SearchSample
from covey.centers.nearest import nearest_center
from covey.centers.restarts import centers_of
from covey.core.arrays import Floats, Ints
from covey.core.messages import tr
from covey.core.monitor import active_monitor
from covey.core.sampling import compacted
from covey.scores.spread import spread_of_points
from covey.scores.stability import STABLE, stabilities
from covey.spaces.dense import DenseSpace
from covey.trees.cuts import cut
from covey.trees.genie import genie_linkage

FamilyName = Literal[
    "kmeans", "mixture", "tied", "latent", "genie", "peaks", "hills", "links", "segments",
    "spectral", "leiden", "topics",
]  # fmt: skip

_EVERY_K_UP_TO = 12
_MOST_CLUSTERS = 250
_ROWS_PER_CLUSTER = 6
_GINI = 0.3
_MOST_REFITTED = 1_000
_TRIMMED_SHARE = 0.02
_WHITENED_AXES = 8


@dataclass(frozen=True, eq=False)
class Proposal:
    family: FamilyName
    labels: Ints
    """For the sample's rows."""
    misfit: float = np.nan
    """Half a mixture's BIC for each row."""
    lens: str | None = None
    """The preparation under which it was found."""

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1


class Family(NamedTuple):
    method: str
    """The method of the catalog that it is, or is a variant of."""
    propose: Callable[[SearchSample, Collection[int], int], Iterator[Proposal]] | None = None
    """From a sample, the numbers of clusters wanted and a seed."""
    most: int = _EVERY_K_UP_TO
    """The most clusters that it is asked for, unless the user says how many."""
    variant: str = ""

    @property
    def title(self) -> str:
        return self.variant or CATALOG[self.method].title


def promising_ks(sample: SearchSample) -> list[int]:
    """Every small number of clusters, and the large ones at which Ward's tree takes a step."""
    most = min(_MOST_CLUSTERS, max(len(sample) // _ROWS_PER_CLUSTER, 4), sample.distinct)
    ks = set(range(1, _EVERY_K_UP_TO + 1))
    heights = np.maximum(sample.ward[::-1, 2][_EVERY_K_UP_TO - 1 : most], 1e-300)
    for step in np.argsort(heights[1:] / heights[:-1], kind="stable")[:2].tolist():
        ks.update(range(_EVERY_K_UP_TO + step, _EVERY_K_UP_TO + step + 3))
    return sorted(k for k in ks if k <= max(min(most, len(sample) - 1), 1))


_means: WeakKeyDictionary[SearchSample, dict[int, Ints]] = WeakKeyDictionary()


def _by_means(sample: SearchSample, k: int) -> Ints:
    """Started from Ward's tree, which finds many small groups better than restarts do."""
    known = _means.setdefault(sample, {})
    if k not in known:
        space = DenseSpace(sample.points).having(weights=sample.weights)
        start = spread_of_points(sample.points, cut(sample.ward, k)).means
        method = KMeans(k, init=start, max_iter=30, tol=1e-4)
        known[k] = method.run(space, active_monitor().quiet()).labels
    return known[k]


def _kmeans(sample: SearchSample, ks: Collection[int], seed: int) -> Iterator[Proposal]:
    return (Proposal("kmeans", _by_means(sample, k)) for k in ks)


def inner_rows(sample: SearchSample) -> Ints:
    """All but the few rows farthest out, which would otherwise get segments of their own."""
    remoteness = np.linalg.norm(sample.points - np.median(sample.points, axis=0), axis=1)
    limit = np.sort(remoteness)[-1 - int(_TRIMMED_SHARE * len(sample))]
    return np.flatnonzero(remoteness <= limit)


def _segments(sample: SearchSample, ks: Collection[int], seed: int) -> Iterator[Proposal]:
    whole = DenseSpace(sample.points).having(weights=sample.weights)
    inner = whole.take(inner_rows(sample))
    for k in ks:
        space = inner if inner.distinct_rows(k) == k else whole
        fit = KMeans(k, restarts=6, tol=1e-4, seed=seed).run(space, active_monitor().quiet())
        yield Proposal("segments", compacted(nearest_center(sample.points, centers_of(fit))[0]))


def _mixtures(
    family: FamilyName, sample: SearchSample, ks: Collection[int], seed: int
) -> Iterator[Proposal]:
    """The better of two starts: k-means, and k-means with every axis given the same spread."""
    if not {"mixture": not sample.codes.size, "latent": sample.codes.size}.get(
        family, sample.numbers.size
    ):
        return
    models, axes = Models(sample, family == "tied"), sample.smooth[:, :_WHITENED_AXES]
    whitened = DenseSpace(axes / np.maximum(axes.std(axis=0), 1e-300))
    for k in ks:
        starts = [_by_means(sample, k)]
        if k > 1:
            method = KMeans(k, restarts=2, max_iter=15, tol=1e-3, seed=seed)
            starts.append(method.run(whitened, active_monitor().quiet()).labels)
        fit = min(map(models.fit, starts), key=lambda each: each.misfit)
        if (labels := compacted(fit.labels)).max() + 1 == k:
            yield Proposal(family, labels, fit.misfit)


def _leiden(sample: SearchSample, ks: Collection[int], seed: int) -> Iterator[Proposal]:
    return (Proposal("leiden", labels) for labels in communities(sample, ks, seed))


def _genie(sample: SearchSample, ks: Collection[int], seed: int) -> Iterator[Proposal]:
    tree = genie_linkage(*sample.skeleton, _GINI, active_monitor().quiet())
    return (Proposal("genie", cut(tree, k)) for k in ks)


def _basins(
    family: FamilyName, reach: int, sample: SearchSample, ks: Collection[int], seed: int
) -> Iterator[Proposal]:
    basins = (ByLinks if family == "links" else ByProminence)(sample, reach)
    return (Proposal(family, labels) for labels in basins.groupings(ks))


# fmt: off
FAMILIES: dict[FamilyName, Family] = {
    "kmeans": Family("kmeans", _kmeans, _MOST_CLUSTERS),
    "leiden": Family("leiden", _leiden, _MOST_CLUSTERS, tr("communities of neighbours")),
    "mixture": Family("gmm", partial(_mixtures, "mixture"), 10),
    "tied": Family("gmm", partial(_mixtures, "tied"), 8, tr("tied Gaussian mixture")),
    "latent": Family("latent", partial(_mixtures, "latent"), 10),
    "hills": Family("denclue", partial(_basins, "hills", 24), _MOST_CLUSTERS,
                    tr("broad density peaks")),
    "peaks": Family("denclue", partial(_basins, "peaks", 6), variant=tr("fine density peaks")),
    "links": Family("denclue", partial(_basins, "links", 12), variant=tr("neighbour links")),
    "genie": Family("genie", _genie),
    "segments": Family("kmeans", _segments, 8, tr("k-means segmentation")),
    "spectral": Family("spectral", most=20),
    "topics": Family("leiden", variant=tr("topics by Leiden")),
}
# fmt: on
NATURAL: tuple[FamilyName, ...] = (
    "kmeans",
    "leiden",
    "mixture",
    "tied",
    "latent",
    "hills",
    "peaks",
    "links",
    "genie",
)  # fmt: skip
"""The families that compete to show the data's own groups."""


def propose(
    family: FamilyName, sample: SearchSample, ks: Collection[int], seed: int
) -> list[Proposal]:
    """One proposal for each of `ks` that the family can make of these rows."""
    make, ks = FAMILIES[family].propose, [k for k in ks if k <= sample.distinct]
    usable = sample.has_shape or family in ("kmeans", "segments")
    made = make(sample, ks, seed) if make and ks and usable else ()
    return [Proposal(each.family, each.labels, each.misfit, sample.lens.name) for each in made]


def subsample_stability(
    sample: SearchSample, labels: Ints, k: int, families: Sequence[FamilyName], seed: int
) -> Floats:
    """The stability of `k` clusters, under whichever of `families` brings them back best."""

    def refit(family: FamilyName, rows: Ints, fresh: int) -> Ints:
        part = sample.take(rows)
        ks = [min(max(k, 1), part.distinct, _MOST_REFITTED)]
        return (propose(family, part, ks, fresh) or propose("kmeans", part, ks, fresh))[0].labels

    tried = []
    for family in dict.fromkeys(families):
        tried.append(stabilities(labels, k, partial(refit, family), seed))
        if (tried[-1] >= STABLE).all():
            break
    return max(tried, key=np.sum)


def witnesses(family: FamilyName, separated: bool) -> tuple[FamilyName, ...]:
    """A gap does not depend on the method, so any stable method may confirm it."""
    return (family, "kmeans", "genie", "hills") if separated else (family,)
