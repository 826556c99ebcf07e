"""The most useful way to divide rows that have no groups: sizeable, steady, unlike segments."""

import numpy as np

from covey.auto.families import Proposal, propose, subsample_stability
from covey.auto.search_sample import FEWEST_ROWS, SearchSample
from covey.core.arrays import Floats
from covey.core.sampling import compacted
from covey.scores.spread import Spread, spread_of_points

_USEFUL = range(3, 9)
_RESAMPLED_ROWS = 600
_SIZEABLE, _DOMINANT = 0.06, 0.6
_LONE_ROW = 0.1
_COST_OF_MORE = 0.12
_SECOND_DIRECTION = 0.2  # its variance between segments, against the first direction's
_ONE_DIRECTION = 0.3


def segmentations(sample: SearchSample, asked: set[int], seed: int) -> list[tuple[Proposal, float]]:
    """Each with its usefulness, from 0 to 1. A number that was only `asked` for gets none."""
    ks = _segment_ks(sample)
    proposals = propose("segments", sample, sorted({*ks, *asked}), seed)
    spreads = [spread_of_points(sample.points, each.labels, sample.weights) for each in proposals]
    most = max((s.explained for s in spreads if len(s.sizes) in ks), default=1.0) or 1.0
    return [
        (each, _usefulness(sample, each, spread, most, seed) if each.k in ks else 0.0)
        for each, spread in zip(proposals, spreads, strict=True)
    ]


def _segment_ks(sample: SearchSample) -> list[int]:
    """Two segments can differ in only one direction, so they are for hardly any rows."""
    if len(sample) < FEWEST_ROWS or sample.distinct < _USEFUL.start:
        most = min(max(len(sample) // 3, 2), _USEFUL[-1], sample.distinct)
        return list(range(min(2, most), most + 1))
    return [k for k in _USEFUL if k <= min(sample.distinct, len(sample) // 8)]


def _usefulness(
    sample: SearchSample, proposal: Proposal, spread: Spread, most: float, seed: int
) -> float:
    if proposal.k < 2:
        return 0.0
    rows = np.arange(min(len(sample), _RESAMPLED_ROWS))
    labels = compacted(proposal.labels[rows])
    steady = subsample_stability(sample.take(rows), labels, labels.max() + 1, ["segments"], seed)
    shares = spread.sizes / spread.sizes.sum()
    evenness = min(shares.min() / _SIZEABLE, 1) * min((1 - shares.max()) / (1 - _DOMINANT), 1)
    if np.bincount(proposal.labels).min() == 1:
        evenness *= _LONE_ROW
    detail = np.sqrt(min(spread.explained / most, 1)) * (2 / proposal.k) ** _COST_OF_MORE
    variety = min(second_direction(spread.means, shares) / _SECOND_DIRECTION, 1)
    return float(
        detail * steady.mean() * evenness * np.interp(variety, (0, 1), (_ONE_DIRECTION, 1))
    )


def second_direction(means: Floats, shares: Floats) -> float:
    """How much the means vary in their second direction, as a share of their first."""
    offsets = (means - shares @ means) * np.sqrt(shares)[:, None]
    lengths = np.append(np.linalg.svd(offsets, compute_uv=False), 0)
    return float((lengths[1] / (lengths[0] or 1.0)) ** 2)
