"""The kinds of grouping that Find groups tries on a survey."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from covey.algorithms.gmm import GaussianMixture
from covey.algorithms.kmeans import KMeans
from covey.auto.basins import ByLinks, ByProminence
from covey.auto.search_sample import SearchSample
from covey.centers.nearest import nearest_center
from covey.centers.restarts import centers_of
from covey.core.arrays import Floats, Ints
from covey.core.monitor import active_monitor
from covey.core.sampling import compacted, sample_rows
from covey.kernels import in_parallel
from covey.mixtures.gaussian import likeliest
from covey.scores.spread import spread_of_points
from covey.scores.stability import STABLE, stabilities
from covey.spaces.dense import DenseSpace
from covey.trees.cuts import cut
from covey.trees.genie import genie_linkage

FamilyName = Literal[
    "kmeans", "mixture", "tied", "genie", "peaks", "hills", "links", "segments", "spectral",
    "leiden", "topics",
]  # fmt: skip

_EVERY_K_UP_TO = 16
_MOST_CLUSTERS = 100
_ROWS_PER_CLUSTER = 12
_MODELLED_ROWS = 1_500
_ROWS_PER_COMPONENT = 15
_GINI = 0.3
_MOST_REFITTED = 1_000
_TRIMMED_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class Proposal:
    family: FamilyName
    labels: Ints
    """For the survey's rows."""
    misfit: float = np.nan
    """Half a mixture's BIC for each row."""

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1


class Family(NamedTuple):
    title: str
    finds: str
    propose: Callable[[SearchSample, Collection[int], int], Iterator[Proposal]] | None
    """From a survey, the numbers of clusters wanted and a seed."""
    most: int = 12
    """The most clusters that it is asked for, unless the user says how many."""


def promising_ks(survey: SearchSample) -> list[int]:
    """Every small number of clusters, and the large ones at which Ward's tree takes a step."""
    most = min(_MOST_CLUSTERS, max(len(survey) // _ROWS_PER_CLUSTER, 4), survey.distinct)
    ks = set(range(1, _EVERY_K_UP_TO + 1))
    heights = survey.ward[::-1, 2][_EVERY_K_UP_TO - 1 : most]
    for step in np.argsort(heights[1:] / heights[:-1], kind="stable")[:2].tolist():
        ks.update(range(_EVERY_K_UP_TO + step, _EVERY_K_UP_TO + step + 3))
    return sorted(k for k in ks if k <= max(most, 1))


def _kmeans(survey: SearchSample, ks: Collection[int], seed: int) -> Iterator[Proposal]:
    """Started from Ward's tree, which finds many small groups better than restarts do."""
    space = DenseSpace(survey.points).having(weights=survey.weights)
    for k in ks:
        start = spread_of_points(survey.points, cut(survey.ward, k)).means
        method = KMeans(k, init=start, max_iter=30, tol=1e-4)
        yield Proposal("kmeans", method.run(space, active_monitor().quiet()).labels)


def inner_rows(survey: SearchSample) -> Ints:
    """All but the few rows farthest out, which would otherwise get segments of their own."""
    remoteness = np.linalg.norm(survey.points - np.median(survey.points, axis=0), axis=1)
    limit = np.sort(remoteness)[-1 - int(_TRIMMED_SHARE * len(survey))]
    return np.flatnonzero(remoteness <= limit)


def _segments(survey: SearchSample, ks: Collection[int], seed: int) -> Iterator[Proposal]:
    whole = DenseSpace(survey.points).having(weights=survey.weights)
    inner = whole.take(inner_rows(survey))
    for k in ks:
        space = inner if inner.distinct_rows(k) == k else whole
        fit = KMeans(k, restarts=6, tol=1e-4, seed=seed).run(space, active_monitor().quiet())
        yield Proposal("segments", compacted(nearest_center(survey.points, centers_of(fit))[0]))


def _mixtures(
    family: Literal["mixture", "tied"], survey: SearchSample, ks: Collection[int], seed: int
) -> Iterator[Proposal]:
    """On as many leading axes as there are rows to pin down."""
    count, monitor = len(survey), active_monitor().quiet()
    axes = min(8, int((count / 6) ** 0.5)) if family == "mixture" else min(12, count // 12)
    points: Floats = np.ascontiguousarray(survey.shape.points[:, : max(axes, 2)])
    weighted = DenseSpace(points)
    if survey.weights is not None:
        weighted = weighted.having(weights=survey.weights / survey.weights.mean())
    space = weighted.take(sample_rows(count, _MODELLED_ROWS, seed))

    def fitted(k: int) -> Proposal:
        form: Literal["full", "tied"] = "full" if family == "mixture" else "tied"
        fit = GaussianMixture(k, form, 3, max_iter=40, tol=1e-3, seed=seed).run(space, monitor)
        misfit = fit.figures["BIC"] / 2 / len(space)
        return Proposal(family, compacted(likeliest(points, fit)), misfit)

    yield from in_parallel(fitted, [k for k in ks if k <= len(space) // _ROWS_PER_COMPONENT])


def _genie(survey: SearchSample, ks: Collection[int], seed: int) -> Iterator[Proposal]:
    tree = genie_linkage(*survey.skeleton, _GINI, active_monitor().quiet())
    return (Proposal("genie", cut(tree, k)) for k in ks)


def _basins(
    family: FamilyName, reach: int, survey: SearchSample, ks: Collection[int], seed: int
) -> Iterator[Proposal]:
    basins = (ByLinks if family == "links" else ByProminence)(survey, reach)
    return (Proposal(family, labels) for labels in basins.groupings(ks))


_ANY_SHAPE = "groups of any shape"
# fmt: off
FAMILIES: dict[FamilyName, Family] = {
    "kmeans": Family("k-means", "compact groups", _kmeans, _MOST_CLUSTERS),
    "hills": Family("broad density peaks", _ANY_SHAPE, partial(_basins, "hills", 24),
                    _MOST_CLUSTERS),
    "peaks": Family("fine density peaks", _ANY_SHAPE, partial(_basins, "peaks", 6)),
    "links": Family("neighbour links", _ANY_SHAPE, partial(_basins, "links", 12)),
    "genie": Family("Genie", _ANY_SHAPE, _genie),
    "mixture": Family("Gaussian mixture", "bell-shaped groups", partial(_mixtures, "mixture"), 10),
    "tied": Family("tied Gaussian mixture", "bell-shaped groups of like spread",
                   partial(_mixtures, "tied"), 8),
    "segments": Family("k-means segmentation", "segments", _segments, 8),
    "spectral": Family("spectral clustering", "communities", None, 20),
    "leiden": Family("Leiden", "communities", None),
    "topics": Family("topics by Leiden", "topics", None),
}
# fmt: on
NATURAL: tuple[FamilyName, ...] = ("kmeans", "hills", "peaks", "links", "genie", "mixture", "tied")
"""The families that compete to show the data's own groups."""


def propose(
    family: FamilyName, survey: SearchSample, ks: Collection[int], seed: int
) -> list[Proposal]:
    """One proposal for each of `ks` that the family can make of these rows."""
    make, ks = FAMILIES[family].propose, [k for k in ks if k <= survey.distinct]
    usable = survey.has_shape or family in ("kmeans", "segments")
    return list(make(survey, ks, seed)) if make and ks and usable else []


def subsample_stability(
    survey: SearchSample, labels: Ints, k: int, families: Sequence[FamilyName], seed: int
) -> Floats:
    """The stability of `k` clusters, under whichever of `families` brings them back best."""

    def refit(family: FamilyName, rows: Ints, fresh: int) -> Ints:
        part = survey.take(rows)
        ks = [min(max(k, 1), part.distinct, _MOST_REFITTED)]
        return (propose(family, part, ks, fresh) or propose("kmeans", part, ks, fresh))[0].labels

    tried = []
    for family in dict.fromkeys(families):
        tried.append(stabilities(labels, k, partial(refit, family), seed))
        if (tried[-1] >= STABLE).all():
            break
    return max(tried, key=np.sum)


def witnesses(family: FamilyName, separated: bool) -> tuple[FamilyName, ...]:
    """Gaps are there whichever method chanced on them first, so a steadier one may vouch."""
    return (family, "genie", "hills") if separated else (family,)
