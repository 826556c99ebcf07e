"""What the user asked for, and what the search tells them of its proposals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from covey.algorithms.catalog import DEFAULT_METHOD
from covey.auto.families import FAMILIES, FamilyName, Proposal
from covey.auto.lenses import LENSES
from covey.core.arrays import Ints
from covey.core.clustering import Candidate, Clustering
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.wording import spelled_settings
from covey.scores.agreement import adjusted_rand

_CHOSEN = ("family", "k", "lens")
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
    lens: str | None = None

    def allows(self, proposal: Proposal) -> bool:
        return all(getattr(self, name) in (None, getattr(proposal, name)) for name in _CHOSEN)

    def first_allowed(self, finalists: Sequence[Finalist]) -> Finalist:
        for finalist in finalists:
            if self.allows(finalist.proposal):
                return finalist
        raise CoveyError(
            tr(
                "Find groups cannot group this data with {settings}. Leave those settings "
                "automatic, or choose another method.",
                settings=spelled_settings(_settings(self)),
            )
        )

    def candidate(self, finalist: Finalist) -> Candidate:
        proposal = finalist.proposal
        settings = _settings(proposal) | {"seed": self.seed}
        summary = _summary(finalist.remark, proposal.labels)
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
        chosen = _settings(best.proposal)
        return replace(
            clustering,
            candidates=tuple(map(self.candidate, shown)),
            chosen={name: value for name, value in chosen.items() if getattr(self, name) is None},
        )


def title_of(candidate: Candidate) -> str:
    """`3 groups by Gaussian mixture`."""
    k, method = candidate.clusters, FAMILIES[candidate.settings["family"]].title
    if (lens := candidate.settings.get("lens", "plain")) == "plain":
        return trn("{count} group by {method}", "{count} groups by {method}", k, method=method)
    return trn(
        "{count} group by {method}, {how}",
        "{count} groups by {method}, {how}",
        k,
        method=method,
        how=LENSES[lens].title,
    )


def _settings(holder: Request | Proposal) -> dict[str, Any]:
    return {name: value for name in _CHOSEN if (value := getattr(holder, name)) is not None}


def _alike(first: Ints, second: Ints) -> bool:
    return bool(first.max() == second.max()) and adjusted_rand(first, second) > _SAME


def _summary(remark: str, labels: Ints) -> str:
    shares = np.bincount(labels[labels >= 0]) / len(labels)
    least, most = (
        f"{share:.0%}" if share >= 0.01 else tr("under 1%") for share in np.sort(shares)[[0, -1]]
    )
    if least == most:
        return tr("{remark}; each holds {share} of the rows.", remark=remark, share=least)
    return tr(
        "{remark}; each holds {least} to {most} of the rows.", remark=remark, least=least, most=most
    )
