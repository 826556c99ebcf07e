"""What the user asked for, and what the search tells them of its proposals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.catalog import DEFAULT_METHOD
from covey.auto.families import FAMILIES, FamilyName, Proposal
from covey.core.arrays import Ints
from covey.core.clustering import Candidate, Clustering
from covey.core.errors import CoveyError
from covey.core.wording import counted
from covey.scores.agreement import adjusted_rand

_SHOWN = 8
_SAME = 0.95


@dataclass(frozen=True, eq=False)
class Finalist:
    proposal: Proposal
    merit: float
    remark: str


@dataclass(frozen=True)
class Request:
    k: int | None
    family: FamilyName | None
    seed: int

    def allows(self, proposal: Proposal) -> bool:
        return self.k in (None, proposal.k) and self.family in (None, proposal.family)

    def first_allowed(self, finalists: Sequence[Finalist]) -> Finalist:
        for finalist in finalists:
            if self.allows(finalist.proposal):
                return finalist
        method = FAMILIES[self.family].title if self.family else "any method"
        wanted = counted(self.k, "cluster") if self.k else "groups"
        raise CoveyError(
            f"Find groups cannot make {wanted} of this data by {method}. Leave those settings "
            "automatic, or choose another method."
        )

    def candidate(self, finalist: Finalist) -> Candidate:
        proposal = finalist.proposal
        settings = {"family": proposal.family, "k": proposal.k, "seed": self.seed}
        summary = f"{finalist.remark}; {_size_range(proposal.labels)}."
        return Candidate(DEFAULT_METHOD, settings, proposal.k, finalist.merit, summary)

    def result(
        self, clustering: Clustering, best: Finalist, ranked: Sequence[Finalist]
    ) -> Clustering:
        """With the runners-up: the best of those that differ from it and from each other."""
        shown = [best]
        for finalist in ranked:
            labels = finalist.proposal.labels
            if len(shown) < _SHOWN and not any(
                _alike(labels, each.proposal.labels) for each in shown
            ):
                shown.append(replace(finalist, merit=min(finalist.merit, shown[-1].merit)))
        chosen = {"family": best.proposal.family, "k": best.proposal.k}
        return replace(
            clustering,
            candidates=tuple(map(self.candidate, shown)),
            chosen={name: value for name, value in chosen.items() if getattr(self, name) is None},
        )


def title_of(candidate: Candidate) -> str:
    """`3 groups by Gaussian mixture`."""
    return (
        f"{counted(candidate.clusters, 'group')} by {FAMILIES[candidate.settings['family']].title}"
    )


def _alike(first: Ints, second: Ints) -> bool:
    return bool(first.max() == second.max()) and adjusted_rand(first, second) > _SAME


def _size_range(labels: Ints) -> str:
    shares = np.bincount(labels[labels >= 0]) / len(labels)
    least, most = (
        f"{share:.0%}" if share >= 0.01 else "under 1%" for share in np.sort(shares)[[0, -1]]
    )
    return f"each holds {least if least == most else f'{least} to {most}'} of the rows"
