"""Which columns could hold groups: those with two peaks, and those that go with another."""

import numpy as np

from covey.auto.table_sample import MOST_EXAMINED, TableSample
from covey.auto.untying import untied
from covey.auto.valleys import valley_evidence
from covey.core.arrays import Floats, Mask
from covey.linalg.standardizing import standard_scores

_COMPARED_ROWS = 1_000
_CLEAR_VALLEY = 5.5


def peaked_features(table: TableSample, seed: int) -> Mask:
    """Those whose own values have a valley that no tie or step explains."""
    found = np.zeros(len(table.textures), np.bool_)
    if len(found) > MOST_EXAMINED:
        return found
    for place in np.flatnonzero(np.equal(table.textures, "smooth")):
        values = untied(np.sort(table.features[:, place]), "smooth", np.random.default_rng(seed))
        low, high = values[[len(values) // 50, -1 - len(values) // 50]]
        found[place] = valley_evidence(values, low, high) > _CLEAR_VALLEY + np.log(len(found)) / 2
    return found


def related_features(table: TableSample) -> Mask:
    """Features × features: whether their columns correlate more than so many do by chance."""
    features, owners = table.features[:_COMPARED_ROWS], table.owners
    rows, width = features.shape
    scores = _standard_scores(features)
    squares = np.minimum((scores.T @ scores / rows) ** 2, 1 - 1e-6)
    squares[owners[:, None] == owners] = 0
    related = squares > -np.expm1(-(2 * np.log(width) + 11) / max(rows - 2, 1))
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    if len(starts) == width:
        return np.asarray(related)
    by_column = np.logical_or.reduceat(np.logical_or.reduceat(related, starts), starts, axis=1)
    return np.asarray(by_column[owners][:, owners])


def _standard_scores(features: Floats) -> Floats:
    """Clipped, so that one far row makes no correlation."""
    return standard_scores(np.clip(standard_scores(features), -3, 3)).astype(np.float32)
