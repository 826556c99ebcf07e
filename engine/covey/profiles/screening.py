"""Which of a very wide table's columns are worth a closer look."""

from collections.abc import Sequence

import numpy as np

from covey.prepare.prepared import PlannedColumn
from covey.profiles.membership import Membership

_MOST_COLUMNS = 3000
_KEPT = 1000
_CELLS_AT_A_TIME = 1 << 20


def screened(plan: Sequence[PlannedColumn], groups: Membership) -> Sequence[PlannedColumn]:
    """Among thousands of number columns, only those in which some cluster stands out most."""
    numbers = [each for each in plan if each.column.type == "number"]
    dropped = _dull([each for each in numbers if each.role == "use"], groups)
    dropped |= _dull([each for each in numbers if each.role == "ignore"], groups)
    return [each for each in plan if each not in dropped]


def _dull(numbers: list[PlannedColumn], groups: Membership) -> set[PlannedColumn]:
    if len(numbers) <= _MOST_COLUMNS:
        return set()
    rows, labels = groups.rows[groups.sample], groups.labels[groups.sample]
    members = (labels[:, None] == np.arange(groups.clusters)).astype(np.float64)
    members /= np.sqrt(np.maximum(members.sum(axis=0), 1))
    step, parts = max(_CELLS_AT_A_TIME // len(numbers[0].column), 1), []
    for start in range(0, len(numbers), step):
        values = np.array([each.column.numbers for each in numbers[start : start + step]])[:, rows]
        present = ~np.isnan(values)
        values[~present] = 0
        values -= values.sum(axis=1, keepdims=True) / np.maximum(present.sum(1, keepdims=True), 1)
        values *= present
        spreads = np.einsum("ij,ij->i", values, values)
        parts.append((values @ members) ** 2 / np.where(spreads > 0, spreads, 1)[:, None])
    # Each cluster's part of the variation that lies between clusters.
    shares = np.concatenate(parts)
    overall = np.argsort(-shares.sum(axis=1))[:_KEPT]
    own = np.argsort(-shares, axis=0)[: _KEPT // max(groups.clusters, 10)]
    return set(numbers).difference(numbers[at] for at in np.union1d(overall, own))
