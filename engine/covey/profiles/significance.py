"""Which clusters differ from which on one line of a cross-tab.

Every test is two-sided, uses Kish's (1965) effective base, and is corrected by Bonferroni's rule
for the pairs of clusters on the line.
"""

from string import ascii_uppercase

import numpy as np
from scipy.special import ndtr, stdtr

from covey.core.arrays import Floats, Mask

LEVEL = 0.05
"""The chance of any letter on a line where the clusters do not differ."""
LETTERS = ascii_uppercase

_SMALLEST_BASE = 10
_FEWEST_EXPECTED = 3  # below this, the normal curve is no guide to a share


def effective_bases(weights: Floats, squared_weights: Floats) -> Floats:
    """From each cluster's sum of weights and sum of squared weights."""
    return np.asarray(weights**2 / np.where(squared_weights > 0, squared_weights, 1))


def higher_shares(shares: Floats, bases: Floats) -> Mask:
    """Whether each cluster's share is above each other's, by the pooled z test."""
    with np.errstate(all="ignore"):
        hits = shares * bases
        pooled = np.add.outer(hits, hits) / np.add.outer(bases, bases)
        errors = np.sqrt(pooled * (1 - pooled) * np.add.outer(1 / bases, 1 / bases))
        expected = np.minimum(pooled, 1 - pooled) * np.minimum.outer(bases, bases)
        tails = ndtr(-np.subtract.outer(shares, shares) / errors)
    return _significant(tails, bases) & (expected >= _FEWEST_EXPECTED)


def higher_means(means: Floats, variances: Floats, bases: Floats) -> Mask:
    """The same for means, by Welch's (1947) t test. `variances` are about the mean, unadjusted."""
    with np.errstate(all="ignore"):
        squares = variances / (bases - 1)
        both, parts = np.add.outer(squares, squares), squares**2 / (bases - 1)
        freedom = np.where(both > 0, both**2 / np.add.outer(parts, parts), 1)
        tails = stdtr(freedom, -np.subtract.outer(means, means) / np.sqrt(both))
    return _significant(tails, bases)


def letters_of(higher: Mask) -> tuple[str, ...]:
    return tuple("".join(LETTERS[other] for other in np.flatnonzero(line)) for line in higher)


def _significant(tails: Floats, bases: Floats) -> Mask:
    enough = bases >= _SMALLEST_BASE
    pairs = max(enough.sum() * (enough.sum() - 1) // 2, 1)
    return np.asarray((2 * tails < LEVEL / pairs) & np.outer(enough, enough))
