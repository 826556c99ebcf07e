"""From the evidence to a verdict in plain words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.auto.boundaries import boundaries_of, centered_silhouette
from covey.auto.search_sample import FEWEST_ROWS, SearchSample
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Verdict
from covey.core.monitor import active_monitor
from covey.core.sampling import compacted
from covey.neighbors.nearest import nearest_among
from covey.scores.spread import spread_of_points
from covey.scores.stability import STABLE
from covey.spaces.dense import DenseSpace

HEADLINES = {"strong": "Clear groups", "weak": "Weak groups", "none": "No natural groups"}
MOSTLY_CLEAR = 0.7

_CLUMPY = 0.05
_MOST_JUDGED = 100
_FAR_APART = 0.85
_TOO_FEW = "There are too few rows to tell groups from chance."
_SEGMENTS = "Treat the clusters as segments: a useful way to divide the data, not natural groups."


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    sentence: str
    stabilities: tuple[float, ...] = ()
    """For each cluster, from 0 to 1: how fully it comes back when the rows are resampled."""

    @property
    def headline(self) -> str:
        return HEADLINES[self.verdict]


class Wording(NamedTuple):
    things: str
    alike: str
    overlapping: str
    apart: str


ROWS = Wording(
    "rows",
    "Random data of the same spread looks just like this.",
    "The data has more structure than chance gives, but some of these clusters overlap.",
    "Real gaps separate these clusters: random data of the same spread has none.",
)
LINKS = Wording(
    "links",
    "A network linked at random divides just as well.",
    "The network has more structure than chance gives, but many links cross between clusters.",
    "Far more links stay inside these clusters than in a network linked at random.",
)


class Evidence(NamedTuple):
    structured: bool
    """Whether the data differs from structureless data."""
    separated: bool
    """Whether these clusters' boundaries run through gaps."""
    scant: bool = False


def evidence_for(survey: SearchSample, labels: Ints, cluster_tendency: float) -> Evidence:
    """`labels` are those of the survey's rows."""
    clumpy, labels = cluster_tendency > _CLUMPY, _all_placed(survey, labels)
    if labels.max() < 1:
        return Evidence(clumpy, False, len(survey) < FEWEST_ROWS)
    means = spread_of_points(survey.points, labels).means
    apart = centered_silhouette(survey.points, labels, means) > _FAR_APART
    if len(survey) < FEWEST_ROWS:
        return Evidence(clumpy or (apart and 3 * len(means) <= len(survey)), False, True)
    if not survey.has_shape:
        return Evidence(clumpy, apart)
    boundaries = boundaries_of(survey, labels)
    parted = boundaries.has_gap() and not survey.coarse.all()
    return Evidence(
        clumpy or parted, apart or boundaries.clarity(gaps_only=True).share > MOSTLY_CLEAR
    )


def judgement_from(
    evidence: Evidence, stabilities: Floats, sizes: Ints, wording: Wording = ROWS
) -> Judgement:
    kept, k = tuple(stabilities.tolist()), len(sizes)
    if not evidence.structured:
        cause = _TOO_FEW if evidence.scant else wording.alike
        return Judgement("none", cause if k < 2 else f"{cause} {_SEGMENTS}", kept)
    if k < 2:
        return Judgement("weak", "The data has structure that this result does not show.", kept)
    shaky = int(np.count_nonzero(stabilities < STABLE))
    fate = f"{shaky:,} of the {k:,} clusters {'changes' if shaky == 1 else 'change'}"
    if shaky in (0, k):
        fate = f"Every cluster {'changes' if shaky else 'comes back'}"
    finding = wording.apart if evidence.separated else wording.overlapping
    if evidence.scant:
        finding = "The rows are not evenly spread, but there are very few of them."
    strong = evidence.separated and stabilities @ sizes >= STABLE * sizes.sum()
    sentence = f"{finding} {fate} when the {wording.things} are resampled."
    return Judgement("strong" if strong else "weak", sentence, kept)


def _all_placed(survey: SearchSample, labels: Ints) -> Ints:
    """Noise joins its nearest cluster: leaving it out would open gaps that are not there."""
    sizes = np.bincount(labels + 1, minlength=2)[1:]
    largest = np.argsort(-sizes, kind="stable")[:_MOST_JUDGED]
    placed = np.isin(labels, largest)
    if placed.all() or not placed.any():
        return compacted(labels)
    loose, known = np.flatnonzero(~placed), np.flatnonzero(placed)
    space = survey.shape if survey.has_shape else DenseSpace(survey.points)
    nearest = nearest_among(space, loose, known, 1, active_monitor().quiet())[0]
    labels = labels.copy()
    labels[loose] = labels[known[nearest[:, 0]]]
    return compacted(labels)
