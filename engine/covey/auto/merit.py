"""Which proposal shows the data's own groups best.

The finest grouping whose boundaries are all real wins, helped by agreement between methods and by
the fit of a model. The weights come from tests/benchmarks/fit_auto.py.
"""

from dataclasses import dataclass, field

import numpy as np

from covey.auto.boundaries import Boundaries, boundaries_of
from covey.auto.families import NATURAL, FamilyName, Proposal
from covey.auto.search_sample import SearchSample
from covey.core.arrays import Floats
from covey.core.sampling import sample_rows
from covey.kernels import in_parallel
from covey.scores.agreement import adjusted_rand

CLARITY = {"clear": 7.87, "doubtful": -4.29, "weakest": 7.42}
SUPPORT = {
    "agreement": 10.23,
    "elbow": 3.9,
    "model_fit": 3.21,
    "model_step": 2.13,
    "lopsidedness": -19.45,
    "simplicity": 2.55,
    "roundness": -12.06,
}

_COMPARED_ROWS = 1_000
_EVEN_ENOUGH = 0.6
_CLOSE_FIT = 0.07  # nats a row
_SLIGHT_GAIN = 0.02
_MIDDLING, _SCALE = 8.0, 6.0


@dataclass(eq=False)
class Entry:
    proposal: Proposal
    boundaries: Boundaries
    agreements: dict[FamilyName, float] = field(default_factory=dict)
    """With the likest proposal of each family, by adjusted Rand index."""


class Contest:
    """The proposals so far. A merit can change as others arrive to agree with it."""

    def __init__(self, survey: SearchSample) -> None:
        self._survey, self._compared = survey, sample_rows(len(survey), _COMPARED_ROWS)
        self.entries: list[Entry] = []
        self._misfits: dict[FamilyName, dict[int, float]] = {}
        self._spreads = {1: 1.0}

    def enter(self, proposals: list[Proposal]) -> None:
        for each in proposals:
            if np.isfinite(each.misfit):
                self._misfits.setdefault(each.family, {}).setdefault(each.k, each.misfit)
        proposals = [each for each in proposals if each.k > 1]
        measured = in_parallel(lambda each: boundaries_of(self._survey, each.labels), proposals)
        for entry in map(Entry, proposals, measured):
            self.entries.append(entry)
            self._compare(entry)
            if entry.proposal.family == "kmeans":
                self._spreads[entry.proposal.k] = max(entry.boundaries.spread, 1e-12)

    def merit(self, entry: Entry) -> float:
        """From 0 to 1."""
        points = np.dot(entry.boundaries.clarity()[: len(CLARITY)], list(CLARITY.values()))
        points += self.support(entry) @ list(SUPPORT.values())
        return float(1 / (1 + np.exp((_MIDDLING - points) / _SCALE)))

    def support(self, entry: Entry) -> Floats:
        """The values that `SUPPORT` weighs."""
        proposal = entry.proposal
        return np.array(
            (
                sum(value**4 for value in entry.agreements.values()) / len(NATURAL),
                self._elbow(proposal.k) * entry.agreements.get("kmeans", 0) ** 2,
                *self._model_support(proposal),
                max(entry.boundaries.shares.max() - _EVEN_ENOUGH, 0),
                proposal.family == "kmeans",
                entry.boundaries.roundness,
            )
        )

    def _compare(self, entry: Entry) -> None:
        own = entry.proposal
        for other in self.entries:
            rival = other.proposal
            if abs(own.k - rival.k) <= 1 + own.k // 8:
                value = adjusted_rand(own.labels[self._compared], rival.labels[self._compared])
                for known, family in (
                    (entry.agreements, rival.family),
                    (other.agreements, own.family),
                ):
                    known[family] = max(known.get(family, 0), value)

    def _elbow(self, k: int) -> float:
        """How much more k-means gained by its k-th cluster than by the next, as a logarithm."""
        if not {k - 1, k, k + 1} <= self._spreads.keys():
            return 0.0
        before, after = -np.diff(np.log([self._spreads[each] for each in (k - 1, k, k + 1)]))
        return float(np.log(np.clip(before * (k - 0.5) / max(after * (k + 0.5), 1e-3), 0.5, 8)))

    def _model_support(self, proposal: Proposal) -> tuple[float, float]:
        """How near a mixture's BIC is to the best, and how sharply it levels off here."""
        if np.isnan(proposal.misfit):
            return 0.0, 0.0
        best = min(min(each.values()) for each in self._misfits.values())
        closeness = float(np.exp((min(best, proposal.misfit) - proposal.misfit) / _CLOSE_FIT))
        misfits, k = self._misfits[proposal.family], proposal.k
        if not min(misfits) < k < max(misfits):
            return closeness, 0.0
        fewer, same, more = (
            min(value for size, value in misfits.items() if size <= most)
            for most in (k - 1, k, k + 2)
        )
        gained = max(fewer - proposal.misfit, 0) + _SLIGHT_GAIN
        return closeness, closeness * max(float(np.log(gained / (same - more + _SLIGHT_GAIN))), 0)
