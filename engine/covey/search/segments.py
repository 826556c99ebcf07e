"""The most useful way to divide rows that have no clear groups: a few sizeable, steady segments."""

import numpy as np

from covey.quality.boundaries import centred_silhouette
from covey.quality.sampling import compacted, sample_rows
from covey.quality.spread import spread_of_points
from covey.quality.stability import stabilities
from covey.quality.survey import FEWEST_ROWS, Survey
from covey.search.families import Proposal, refitter

_USEFUL = range(3, 9)
_RESAMPLED_ROWS = 1_000
_SIZEABLE, _DOMINANT = 0.05, 0.6


def segment_ks(survey: Survey) -> list[int]:
    """Two segments say little, unless there are hardly any rows."""
    if len(survey) < FEWEST_ROWS or survey.distinct < _USEFUL.start:
        most = min(max(len(survey) // 3, 2), _USEFUL[-1], survey.distinct)
        return list(range(min(2, most), most + 1))
    return [k for k in _USEFUL if k <= min(survey.distinct, len(survey) // 8)]


def usefulness(survey: Survey, proposal: Proposal, seed: int) -> float:
    """From 0 to 1: distinct, steady under resampling, and with none tiny or overwhelming."""
    if proposal.k < 2:
        return 0.0
    spread = spread_of_points(survey.points, proposal.labels, survey.weights)
    distinctness = max(centred_silhouette(survey.points, proposal.labels, spread.means), 0)
    rows = sample_rows(len(survey), _RESAMPLED_ROWS, seed)
    labels = compacted(proposal.labels[rows])
    refit = refitter("segments", survey.take(rows), proposal.k)
    steadiness = stabilities(labels, labels.max() + 1, refit, seed).mean()
    shares = spread.sizes / spread.sizes.sum()
    evenness = min(shares.min() / _SIZEABLE, 1) * min((1 - shares.max()) / (1 - _DOMINANT), 1)
    if len(survey) < FEWEST_ROWS:
        evenness = float(np.sqrt(evenness))
    return float(distinctness * np.sqrt(steadiness * evenness * np.sqrt(spread.explained)))
