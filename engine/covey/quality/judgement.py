"""From the evidence to a verdict in plain words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.clustering import Verdict
from covey.monitor import active_monitor
from covey.neighbors.nearest import nearest_among
from covey.quality.boundaries import boundaries_of, centred_silhouette
from covey.quality.sampling import compacted
from covey.quality.spread import spread_of_points
from covey.quality.survey import FEWEST_ROWS, Survey

HEADLINES = {"strong": "Clear groups", "weak": "Weak groups", "none": "No natural groups"}

_CLUMPY = 0.05
_MOSTLY_CLEAR = 0.7
_STABLE = 0.8
_MOST_JUDGED = 100
_FAR_APART = 0.85


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    sentence: str
    stabilities: tuple[float, ...] = ()
    """For each cluster, from 0 to 1: how fully it comes back when the rows are resampled."""

    @property
    def headline(self) -> str:
        return HEADLINES[self.verdict]


class Evidence(NamedTuple):
    structured: bool
    """Whether the data differs from structureless data."""
    separated: bool
    """Whether these clusters' boundaries run through gaps."""
    scant: bool = False


def evidence_for(survey: Survey, labels: Ints, clumpiness: float) -> Evidence:
    """`labels` are those of the survey's rows."""
    clumpy, labels = clumpiness > _CLUMPY, _all_placed(survey, labels)
    if labels.max() < 1:
        return Evidence(clumpy, False, len(survey) < FEWEST_ROWS)
    means = spread_of_points(survey.points, labels).means
    apart = centred_silhouette(survey.points, labels, means) > _FAR_APART
    if len(survey) < FEWEST_ROWS:
        return Evidence(clumpy or (apart and 3 * len(means) <= len(survey)), False, True)
    if not survey.has_shape:
        return Evidence(clumpy, apart)
    boundaries = boundaries_of(survey, labels)
    parted = boundaries.has_gap() and not survey.coarse.all()
    return Evidence(clumpy or parted, apart or boundaries.clarity().share > _MOSTLY_CLEAR)


def judgement_from(evidence: Evidence, stabilities: Floats, sizes: Ints) -> Judgement:
    kept = tuple(stabilities.tolist())
    if not evidence.structured:
        cause = "Structureless data of the same spread looks just like this."
        if evidence.scant:
            cause = "There are too few rows to tell groups from chance."
        if len(sizes) < 2:
            return Judgement("none", cause, kept)
        use = (
            "Treat the clusters as segments: useful for dividing the rows, but not natural groups."
        )
        return Judgement("none", f"{cause} {use}", kept)
    if len(sizes) < 2:
        return Judgement("weak", "The data has structure that this result does not show.", kept)
    steady = float(stabilities @ sizes / sizes.sum())
    shaky = int(np.count_nonzero(stabilities < _STABLE))
    recurrence = "Every cluster comes back when the rows are resampled."
    if shaky:
        verb = "changes" if shaky == 1 else "change"
        recurrence = f"{shaky:,} of the {len(sizes):,} clusters {verb} when the rows are resampled."
    if evidence.scant:
        return Judgement(
            "weak", f"The clusters lie apart, but on very few rows. {recurrence}", kept
        )
    if not evidence.separated:
        finding = "The data has more structure than chance gives, but these clusters overlap."
        return Judgement("weak", f"{finding} {recurrence}", kept)
    finding = "Gaps part the clusters that structureless data of the same spread does not have."
    return Judgement("strong" if steady >= _STABLE else "weak", f"{finding} {recurrence}", kept)


def _all_placed(survey: Survey, labels: Ints) -> Ints:
    """Noise joins its nearest cluster: leaving it out would open gaps that are not there."""
    sizes = np.bincount(labels + 1, minlength=2)[1:]
    largest = np.argsort(-sizes, kind="stable")[:_MOST_JUDGED]
    placed = np.isin(labels, largest)
    if placed.all() or not placed.any():
        return compacted(labels)
    loose, known = np.flatnonzero(~placed), np.flatnonzero(placed)
    nearest = nearest_among(survey.shape, loose, known, 1, active_monitor().quiet())[0]
    labels = labels.copy()
    labels[loose] = labels[known[nearest[:, 0]]]
    return compacted(labels)
