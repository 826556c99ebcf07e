"""How far valleys, necks and gaps part the clusters of one grouping."""

import numpy as np

from covey.auto.boundaries import Boundaries, boundaries_of
from covey.auto.search_sample import FEWEST_ROWS, SearchSample
from covey.auto.valleys import valley_evidence
from covey.core.arrays import Floats, Ints
from covey.core.sampling import members
from covey.scores.spread import spread_of_points

TELLING = 5.0
"""In nats: a valley that chance seldom makes."""

_NECK_EVIDENCE = 18.0
_NARROWER, _NECK, _THIN, _BARE = 0.1, 2.0, 0.3, 0.7
_SIZEABLE = 0.2  # nats: the entropy of a 5% / 95% split
_DEEP, _EMPTY, _MOSTLY = 0.5, 0.75, 0.9
_SEVERED = 1.5


def are_separated(sample: SearchSample, labels: Ints) -> bool:
    """Whether a gap runs along nearly every boundary, and not just a dip between two peaks."""
    if labels.max() < 1:
        return False
    if not sample.has_shape:
        return spread_of_points(sample.points, labels).explained > _MOSTLY
    if _are_severed(sample, labels):
        return True
    boundaries = boundaries_of(sample, labels)
    signs, evidence = boundaries.signs, _evidence(sample, labels, boundaries)
    deep = (signs["valley"] > _DEEP) & (evidence > TELLING) & (signs["thinning"] > 0)
    deep |= (signs["valley"] > _EMPTY) & (evidence > TELLING / 2)
    necks = (signs["narrowness"] > _NECK / 2) & (signs["thinning"] > _THIN)
    return boundaries.clarity((deep | necks).astype(np.float64)).share > _MOSTLY


def valleys_between(sample: SearchSample, labels: Ints) -> float:
    """The clearest valley that parts the rows, and whatever the others add beyond chance."""
    if labels.max() < 1 or len(sample) < 6:
        return 0.0
    boundaries = boundaries_of(sample, labels)
    evidence = _evidence(sample, labels, boundaries)
    # A neck shows a gap that no straight line does, as between two rings.
    narrowness, thinning = boundaries.signs["narrowness"] / _NECK, boundaries.signs["thinning"]
    necks = np.maximum(
        np.minimum(narrowness, thinning / _THIN), np.minimum(3 * narrowness, thinning / _BARE)
    )
    sizeable = boundaries.information(necks) > _SIZEABLE
    proven = (sizeable & (necks > 1)).any() or _are_severed(sample, labels)
    parting = evidence[boundaries.information(evidence) > 0]
    best = max(parting.max() - np.log(len(parting)), _NECK_EVIDENCE * proven)
    return float(best + np.maximum(np.sort(parting)[:-1] - TELLING - 1, 0).sum())


def _are_severed(sample: SearchSample, labels: Ints) -> bool:
    """Whether sizeable clusters are farther apart than the rows within them, as spirals are.

    In one cloud of two or more dimensions, the spanning tree's longest links lead only to strays.
    """
    if sample.smooth.shape[1] < 2 or np.bincount(labels).min() < FEWEST_ROWS:
        return False
    pairs, lengths = sample.skeleton
    across = labels[pairs[:, 0]] != labels[pairs[:, 1]]
    return bool(lengths[across].min() > _SEVERED * np.quantile(lengths[~across], 0.98))


def _evidence(sample: SearchSample, labels: Ints, boundaries: Boundaries) -> Floats:
    """For a valley between each pair. A hollow shell has one on every line, but has no neck."""
    groups, found = members(labels), np.zeros(len(boundaries.pairs))
    for place in np.flatnonzero(boundaries.signs["narrowness"] > _NARROWER):
        first, second = (
            sample.smooth[groups[label]] @ boundaries.ways[place]
            for label in boundaries.pairs[place]
        )
        found[place] = valley_evidence(np.append(first, second), first.mean(), second.mean())
    return found
