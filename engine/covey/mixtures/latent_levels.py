"""Each class's chance of every level of every answer, from its expected counts.

Ordered answers follow the adjacent-category logit of Vermunt and Magidson (2002), "Latent class
cluster analysis", doi:10.1017/CBO9780511499531.004. Counts are negative binomial.
"""

import math

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels import kernel
from covey.mixtures.measurements import COUNT, NOMINAL, ORDINAL, Scheme

_PRIOR_ROWS = 0.02  # spread over a column's levels in each class, so that nothing is impossible
_LONGEST_STEP = 2.0
_ORDINAL_ROUNDS = 2
_LEAST_DISPERSION = 1e-6


def level_parameters(scheme: Scheme, k: int) -> int:
    sizes, kinds = np.diff(scheme.starts), scheme.kinds
    each = (k * (sizes - 1), sizes - 1 + k - 1, np.full(len(sizes), k + 1))
    return int(np.select([kinds == NOMINAL, kinds == ORDINAL, kinds == COUNT], each).sum())


@kernel
def fitted_levels(
    kinds: Ints, starts: Ints, levels: Floats, counts: Floats, earlier: Floats
) -> Floats:
    """Levels × classes: log-probabilities. Those of ordered answers improve on `earlier`."""
    logs = earlier.copy()
    for column in range(len(kinds)):
        first, stop = starts[column], starts[column + 1]
        if first == stop:
            continue
        cells = _smoothed(counts[first:stop])
        if kinds[column] == ORDINAL:
            _ordinal(levels[first:stop], cells, logs[first:stop])
        elif kinds[column] == COUNT:
            _negative_binomial(levels[first:stop], cells, logs[first:stop])
        else:
            for level in range(len(cells)):
                for label in range(cells.shape[1]):
                    logs[first + level, label] = np.log(cells[level, label])
            _normalise(logs[first:stop])
    return logs


@kernel
def _smoothed(counts: Floats) -> Floats:
    cells, whole = counts.copy(), counts.sum() + 1e-9
    for level in range(len(cells)):
        prior = _PRIOR_ROWS * (counts[level].sum() + 1e-9) / whole
        for label in range(cells.shape[1]):
            cells[level, label] += prior
    return cells


@kernel
def _normalise(logs: Floats) -> None:
    for label in range(logs.shape[1]):
        top, whole = -np.inf, 0.0
        for level in range(len(logs)):
            top = max(top, logs[level, label])
        for level in range(len(logs)):
            whole += np.exp(logs[level, label] - top)
        shift = top + np.log(whole)
        for level in range(len(logs)):
            logs[level, label] -= shift


@kernel
def _ordinal(levels: Floats, cells: Floats, logs: Floats) -> None:
    """Scale each level to its total, then take a Newton step in each class's slope."""
    count, k = cells.shape
    scores, masses, means = np.empty(count), np.zeros(k), np.zeros(k)
    for level in range(count):
        scores[level] = (levels[level] - levels[0]) / (levels[-1] - levels[0])
        for label in range(k):
            masses[label] += cells[level, label]
            means[label] += cells[level, label] * scores[level]
    for _ in range(_ORDINAL_ROUNDS):
        _normalise(logs)
        for level in range(count):
            seen, expected = 0.0, 1e-300
            for label in range(k):
                seen += cells[level, label]
                expected += masses[label] * np.exp(logs[level, label])
            for label in range(k):
                logs[level, label] += np.log(seen / expected)
        _normalise(logs)
        for label in range(k):
            mean = square = 0.0
            for level in range(count):
                chance = np.exp(logs[level, label])
                mean, square = mean + chance * scores[level], square + chance * scores[level] ** 2
            step = (means[label] / masses[label] - mean) / max(square - mean**2, 1e-12)
            for level in range(count):
                logs[level, label] += min(max(step, -_LONGEST_STEP), _LONGEST_STEP) * scores[level]
    _normalise(logs)


@kernel
def _negative_binomial(levels: Floats, cells: Floats, logs: Floats) -> None:
    """A mean for each class, and one dispersion for all by the method of moments."""
    count, k = cells.shape
    means, excess, scale = np.empty(k), 0.0, 1e-300
    for label in range(k):
        mass = first = second = 0.0
        for level in range(count):
            mass += cells[level, label]
            first += cells[level, label] * levels[level]
            second += cells[level, label] * levels[level] ** 2
        mean = means[label] = max(first / mass, 1e-9)
        excess += (second - mass * mean**2 - mass * mean) / (1 + mean) ** 2
        scale += mass * mean**2 / (1 + mean) ** 2
    size = 1 / max(excess / scale, _LEAST_DISPERSION)
    for level in range(count):
        value = levels[level]
        ways = math.lgamma(value + size) - math.lgamma(size) - math.lgamma(value + 1)
        for label in range(k):
            rest = value * np.log(means[label] / (means[label] + size))
            logs[level, label] = ways + rest - size * np.log1p(means[label] / size)
