"""Which species mark each cluster of sites.

Dufrêne and Legendre (1997), "Species assemblages and indicator species".
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.monitor import active_monitor
from covey.prepare.prepared import PlannedColumn
from covey.profiles.membership import Membership

_SHUFFLES = 499
_FEWEST_SHUFFLES = 99
_CELLS_TO_SPEND = 2e8
_MOST_CELLS = 2_000_000


@dataclass(frozen=True)
class Indicator:
    title: str
    specificity: float
    """The cluster's mean abundance, as a share of all clusters' means."""
    fidelity: float
    """The share of the cluster's sites that have it."""
    chance: float
    """The p-value: how often shuffled clusters give it a value as high."""

    @property
    def value(self) -> float:
        return self.specificity * self.fidelity


def indicators_of(
    species: Sequence[PlannedColumn], membership: Membership
) -> list[tuple[Indicator, ...]]:
    """For each cluster, the species whose value is highest there, the best first."""
    clusters, some = membership.clusters, membership.sample
    some = some[membership.labels[some] < clusters]
    some = some[:: len(some) * len(species) // _MOST_CELLS + 1]
    rows, labels = membership.rows[some], membership.labels[some]
    counts = np.nan_to_num([np.asarray(each.column.numbers)[rows] for each in species]).T
    present = (counts > 0).astype(np.float64)

    def parts(labels: Ints) -> tuple[Floats, Floats]:
        members = np.arange(clusters)[:, None] == labels
        shares = members / np.maximum(members.sum(axis=1, keepdims=True), 1)
        means = shares @ counts
        return means / np.maximum(means.sum(axis=0), 1e-300), shares @ present

    specificity, fidelity = parts(labels)
    values, random = specificity * fidelity, np.random.default_rng(0)
    shuffles = int(np.clip(_CELLS_TO_SPEND / counts.size, _FEWEST_SHUFFLES, _SHUFFLES))
    as_high = np.ones(len(species))
    for _ in range(shuffles):
        active_monitor().check()
        shuffled = np.multiply(*parts(random.permutation(labels)))
        as_high += shuffled.max(axis=0) >= values.max(axis=0) - 1e-12
    found: list[list[Indicator]] = [[] for _ in range(clusters)]
    for at in np.argsort(-values.max(axis=0), kind="stable"):
        label = int(values[:, at].argmax())
        figures = specificity[label, at], fidelity[label, at], as_high[at] / (shuffles + 1)
        found[label].append(Indicator(species[at].title, *map(float, figures)))
    return list(map(tuple, found))
