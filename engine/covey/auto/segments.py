"""The most useful way to divide rows that have no clear groups: a few sizeable, steady segments."""

import numpy as np

from covey.auto.boundaries import centered_silhouette
from covey.auto.families import Proposal, subsample_stability
from covey.auto.search_sample import FEWEST_ROWS, SearchSample
from covey.core.sampling import compacted, sample_rows
from covey.scores.spread import spread_of_points

_USEFUL = range(3, 9)
_TOPICS = range(3, 15)
_RESAMPLED_ROWS = 600
_SIZEABLE, _DOMINANT = 0.05, 0.6
_SIZEABLE_TOPIC = 0.02
_LONE_ROW = 0.1
_COST_OF_MORE = 0.25


def segment_ks(survey: SearchSample, topics: bool) -> list[int]:
    """Two segments say little, unless there are hardly any rows. Texts bear more than tables."""
    if len(survey) < FEWEST_ROWS or survey.distinct < _USEFUL.start:
        most = min(max(len(survey) // 3, 2), _USEFUL[-1], survey.distinct)
        return list(range(min(2, most), most + 1))
    return [
        k for k in (_TOPICS if topics else _USEFUL) if k <= min(survey.distinct, len(survey) // 8)
    ]


def usefulness(survey: SearchSample, proposal: Proposal, topics: bool, seed: int) -> float:
    """From 0 to 1: few, distinct, steady under resampling, and none tiny or overwhelming."""
    if proposal.k < 2:
        return 0.0
    spread = spread_of_points(survey.points, proposal.labels, survey.weights)
    distinctness = max(centered_silhouette(survey.points, proposal.labels, spread.means), 0)
    rows = sample_rows(len(survey), _RESAMPLED_ROWS, seed)
    labels = compacted(proposal.labels[rows])
    steadiness = subsample_stability(
        survey.take(rows), labels, labels.max() + 1, ["segments"], seed
    ).mean()
    shares = spread.sizes / spread.sizes.sum()
    evenness = min(shares.min() / (_SIZEABLE_TOPIC if topics else _SIZEABLE), 1) * min(
        (1 - shares.max()) / (1 - _DOMINANT), 1
    )
    if np.bincount(proposal.labels).min() == 1:
        evenness *= _LONE_ROW
    size = np.sqrt(spread.explained) if topics else (2 / proposal.k) ** _COST_OF_MORE
    return float(distinctness * size * np.sqrt(steadiness * evenness))
