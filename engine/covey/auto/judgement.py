"""From the evidence to a verdict in plain words."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.judgement import Judgement, Verdict
from covey.core.messages import tr, trn
from covey.scores.stability import STABLE

__all__ = ["LINKS", "Evidence", "Judgement", "judgement_from"]

_USABLE = 0.7

Wording = dict[str, str]
"""By finding, the answer to whether there are natural groups."""

# fmt: off
ROWS: Wording = {
    "gaps": tr("Real gaps separate these clusters: data like this without groups has none."),
    "overlap": tr("The data has more structure than chance gives, but some of these clusters "
                  "overlap."),
    "missed": tr("The data has structure that this result does not show."),
    "chance": tr("Data with the same columns and no groups looks just like this, so the clusters "
                 "are segments: a way to divide the rows, not a discovery."),
    "copies": tr("Many rows are repeated exactly. Counting each once, the data has no groups, so "
                 "the clusters are segments."),
    "time-order": tr("Each row follows on from the last, as in a time series. One that wanders at "
                     "random leaves clumps like these, so the clusters are segments."),
    "too-few": tr("There are too few rows to tell groups from chance."),
}
LINKS: Wording = ROWS | {
    "gaps": tr("Far more links stay inside these clusters than in a network linked at random."),
    "overlap": tr("The network has more structure than chance gives, but many links cross between "
                  "clusters."),
    "chance": tr("A network linked at random divides just as well, so the clusters are segments: "
                 "a way to divide it, not a discovery."),
}
# fmt: on


class Evidence(NamedTuple):
    structured: bool
    """Whether the data differs from structureless data."""
    separated: bool
    """Whether these clusters' boundaries run through gaps."""
    doubt: str = "chance"
    """The finding, if it is not structured."""


def judgement_from(
    evidence: Evidence, stabilities: Floats, sizes: Ints, wording: Wording = ROWS
) -> Judgement:
    several = len(sizes) > 1
    mean = float(stabilities @ sizes / sizes.sum()) if several else 0.0
    verdict: Verdict = "strong" if evidence.separated and mean >= STABLE else "weak"
    finding = "missed" if not several else "gaps" if evidence.separated else "overlap"
    if not evidence.structured:
        verdict, finding = "unknown" if evidence.doubt == "too-few" else "none", evidence.doubt
    kept = tuple(stabilities.tolist())
    if not several:
        return Judgement(verdict, wording[finding], kept, finding=finding)
    steady = mean >= (STABLE if finding == "gaps" else _USABLE)
    steadiness = _steadiness(steady, int(np.count_nonzero(stabilities < STABLE)), len(sizes))
    return Judgement(verdict, wording[finding], kept, steadiness, steady, finding)


def _steadiness(steady: bool, shaky: int, k: int) -> str:
    if not shaky:
        return tr("They are steady: every one comes back when the data is resampled.")
    if steady and shaky < k:
        return trn(
            "They are steady enough to use, though {count} of the {all} shifts when the data is "
            "resampled.",
            "They are steady enough to use, though {count} of the {all} shift when the data is "
            "resampled.",
            shaky,
            all=f"{k:,}",
        )
    if steady:
        return tr("They are steady enough to use, though their edges shift on resampling.")
    return trn(
        "They are not steady: {count} of the {all} changes when the data is resampled.",
        "They are not steady: {count} of the {all} change when the data is resampled.",
        shaky,
        all=f"{k:,}",
    )
