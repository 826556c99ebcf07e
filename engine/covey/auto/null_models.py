"""Whether rows are clumpier than structureless data of the same spread.

There is more than one way to have no groups, so the rows must beat each kind of reference: one
cloud with their skew and correlations (after Helgeson, Vock and Bair, 2021,
doi:10.1111/biom.13376), the same along their principal axes, and one with their heavy tails.
"""

from collections.abc import Callable

import numpy as np

from covey.auto.search_sample import SearchSample, local_dimension
from covey.core.arrays import Floats, Ints, Mask
from covey.core.blas import serial_blas
from covey.core.monitor import active_monitor
from covey.core.sampling import sample_rows
from covey.kernels import in_parallel, kernel
from covey.linalg.components import leading_components
from covey.neighbors.nearest import nearest_neighbors
from covey.spaces.dense import DenseSpace

_ROWS = 1_000
_AXES = 20
_MOST_COLUMNS = 200
_DRAWS = 3
_NEIGHBORS = 10
_STANDARD_ERRORS = 3.0
_BLUR = 0.35  # an indicator's share of its height; the rows of a category then have a spread

Reference = Callable[[np.random.Generator], Floats]


def cluster_tendency(survey: SearchSample, seed: int) -> float:
    """The log of how much denser rows' surroundings are than in the best reference, at least."""
    if len(survey) < _NEIGHBORS:
        return 0.0
    survey = survey.take(sample_rows(len(survey), _ROWS, seed))
    numbers, coarse = survey.numbers, survey.coarse
    if numbers.shape[1] > min(_MOST_COLUMNS, len(survey) // 2):
        numbers = leading_components(numbers, min(_AXES, len(survey) // 2))
        coarse = np.zeros(numbers.shape[1], np.bool_)
    with serial_blas():
        references: list[Reference] = [lambda _: numbers]
        if numbers.size:
            axes = leading_components(numbers, _MOST_COLUMNS)
            references = [_skewed_like(numbers, coarse), _skewed_like(axes), _tailed_like(axes)]

        def lengths(draw: int) -> Floats:
            random = np.random.default_rng([seed, draw])
            if draw < _DRAWS:
                return _neighbor_lengths(numbers, survey.indicators, random)
            shuffled = tuple(random.permutation(block) for block in survey.indicators)
            return _neighbor_lengths(references[draw // _DRAWS - 1](random), shuffled, random)

        drawn = np.array(in_parallel(lengths, range(_DRAWS * (1 + len(references)))))
    width = numbers.shape[1] + sum(block.shape[1] for block in survey.indicators)
    sparseness = local_dimension(drawn[0], min(width, _AXES)) * np.log(drawn.mean(axis=2))
    own, *others = sparseness.reshape(-1, _DRAWS * len(survey))
    error = min(each.std() for each in others) / np.sqrt(len(survey))
    return float(min(each.mean() for each in others) - own.mean() - _STANDARD_ERRORS * error)


def _neighbor_lengths(
    numbers: Floats, indicators: tuple[Floats, ...], random: np.random.Generator
) -> Floats:
    blurred = [
        each + _BLUR * np.ptp(each) * random.uniform(-1, 1, each.shape) for each in indicators
    ]
    points = np.hstack((numbers, *blurred))
    if points.shape[1] > _AXES:
        points = leading_components(points, _AXES)
    count = min(_NEIGHBORS, max(len(points) // 4, 2))
    found = nearest_neighbors(DenseSpace(points), count, active_monitor().quiet())[1]
    return np.asarray(np.maximum(found, 1e-9 * found.max() + 1e-300))


def _skewed_like(numbers: Floats, coarse: Mask | None = None) -> Reference:
    """A Gaussian copula over the columns' own values, with their valleys filled in.

    A coarse column keeps its valleys: that few people tick 4 on a scale makes no groups.
    """
    values = np.sort(numbers, axis=0)
    for column in range(values.shape[1]) if coarse is None else np.flatnonzero(~coarse):
        values[:, column] = _one_peaked(values[:, column])
    normal = np.sort(np.random.default_rng(0).normal(size=(16, len(numbers)))).mean(axis=0)
    scores = normal[_ranks(numbers)] - normal.mean()

    def draw(random: np.random.Generator) -> Floats:
        return np.take_along_axis(values, _ranks(_with_covariance_of(scores, random)), axis=0)

    return draw


def _tailed_like(axes: Floats) -> Reference:
    """An elliptical cloud whose rows are as far out as these are."""
    spreads = np.maximum(axes.std(axis=0), 1e-300)
    radii = _one_peaked(np.sort(np.linalg.norm(axes / spreads, axis=1)))[:, None]

    def draw(random: np.random.Generator) -> Floats:
        ways = _with_covariance_of(axes / spreads, random)
        cloud = ways * radii / np.linalg.norm(ways, axis=1, keepdims=True)
        return np.asarray(cloud * spreads / np.sqrt((cloud**2).mean()))

    # On a line, or round a hollow, keeping the radii would keep the groups.
    width = axes.shape[1]
    hollow = width < 2 or (radii**4).mean() < (1 + 2 / width) * (radii**2).mean() ** 2
    return (lambda random: _with_covariance_of(axes, random)) if hollow else draw


def _with_covariance_of(centered: Floats, random: np.random.Generator) -> Floats:
    """Normal rows with exactly that covariance, so that chance adds no shape of its own."""
    noise = random.normal(size=centered.shape)
    return np.asarray(np.linalg.qr(noise - noise.mean(axis=0))[0] @ np.linalg.qr(centered, "r"))


def _ranks(columns: Floats) -> Ints:
    return np.argsort(np.argsort(columns, axis=0), axis=0)


def _one_peaked(ordered: Floats) -> Floats:
    """Rising values whose steps shrink up to the densest place and grow after it."""
    steps, window = np.diff(ordered), max(len(ordered) // 8, 1)
    peak = int((ordered[window:] - ordered[:-window]).argmin()) + window // 2
    falling, rising = steps[:peak][::-1].copy(), steps[peak:].copy()
    for side in (falling, rising):
        _pool_adjacent_violators(side, np.empty(len(side)), np.empty(len(side), np.int64))
    values = np.cumsum(np.concatenate(([0.0], falling[::-1], rising)))
    return np.asarray(ordered[0] + values * (ordered.std() / (values.std() or 1.0)))


@kernel
def _pool_adjacent_violators(values: Floats, means: Floats, sizes: Ints) -> None:
    """Make `values` rise, by averaging stretches of them."""
    pools = 0
    for value in values:
        size = 1
        while pools and means[pools - 1] > value:
            pools -= 1
            value = (value * size + means[pools] * sizes[pools]) / (size + sizes[pools])
            size += sizes[pools]
        means[pools], sizes[pools] = value, size
        pools += 1
    place = 0
    for pool in range(pools):
        for _ in range(sizes[pool]):
            values[place] = means[pool]
            place += 1
