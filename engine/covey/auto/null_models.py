"""Structureless rows that are otherwise like a sample's.

There is more than one way to have no groups, so there are several references: one cloud with each
column's own values and their correlations (after Helgeson, Vock and Bair, 2021,
doi:10.1111/biom.13376), the same along the principal axes, and one with the rows' heavy tails.
"""

from collections.abc import Callable

import numpy as np

from covey.auto.search_sample import SearchSample
from covey.auto.untying import normal_scores, ranks
from covey.core.arrays import Floats, Ints, Mask
from covey.kernels import kernel

_TERMS = 12
_HALVINGS = 12
_CLOSEST = 0.8
_MOST_LEVELS = 50

Reference = Callable[[np.random.Generator], Floats]


def columns_like(sample: SearchSample) -> Reference:
    """Features from a Gaussian copula. Zeros, steps and caps stay; other valleys are filled."""
    features, (_, _, textures, owners, _) = sample.features, sample.marginals
    blocks: list[Ints] = [np.flatnonzero(owners == each) for each in np.unique(owners[owners >= 0])]
    blocks.sort(key=lambda block: block[0])
    blocks += list(np.flatnonzero(owners < 0)[:, None])
    scores = np.column_stack([_scale(features[:, each], sample.points[:, 0]) for each in blocks])
    blocks, scores = _with_dependents(blocks, scores)
    stepped = np.array([textures[block[0]] == "coarse" for block in blocks])
    values = np.empty_like(features)
    for block, order in zip(blocks, np.argsort(scores, axis=0, kind="stable").T, strict=True):
        values[:, block] = features[order][:, block]
        if textures[block[0]] == "smooth":
            values[:, block[0]] = _one_peaked(values[:, block[0]])
    root, units = _latent_root(scores, stepped), np.empty(len(owners), np.int64)
    for unit, block in enumerate(blocks):
        units[block] = unit

    def draw(random: np.random.Generator) -> Floats:
        latent = _white_noise(scores.shape, random) @ root
        return np.take_along_axis(values, ranks(latent)[:, units], axis=0)

    return draw


def axes_like(axes: Floats) -> Reference:
    """Independent principal axes, each with its own values and one peak."""
    values = np.column_stack([_one_peaked(each) for each in np.sort(axes, axis=0).T])
    return lambda random: np.take_along_axis(values, ranks(_white_noise(axes.shape, random)), 0)


def _scale(block: Floats, main_axis: Floats) -> Floats:
    """A category's levels may be an unknown scale: in the order of the data's main direction."""
    if block.shape[1] == 1:
        return block[:, 0]
    levels = block.argmax(axis=1)
    return np.asarray((np.bincount(levels, main_axis) / np.maximum(np.bincount(levels), 1))[levels])


def _with_dependents(blocks: list[Ints], scores: Floats) -> tuple[list[Ints], Floats]:
    """A column that another decides, as a town does its region, moves with it.

    Three or more that all decide each other are left apart: they mark groups.
    """
    codes = [np.unique(column, return_inverse=True)[1] for column in scores.T]
    sizes = np.array([each.max() + 1 for each in codes])
    stepped = np.flatnonzero(sizes <= min(_MOST_LEVELS, len(scores) / 5))
    decides = np.zeros((len(blocks), len(blocks)), np.bool_)
    levels = np.array([codes[each] for each in stepped]).T
    for unit in stepped:
        example = np.zeros(sizes[unit], np.int64)
        example[codes[unit]] = np.arange(len(scores))
        decides[unit, stepped] = (levels[example[codes[unit]]] == levels).all(axis=0)
    for unit in np.setdiff1d(np.arange(len(blocks)), stepped) if len(stepped) else ():
        changes = np.count_nonzero(np.diff(levels[np.argsort(codes[unit])], axis=0), axis=0)
        decides[unit, stepped] = changes == sizes[stepped] - 1  # bands of that number
    mutual = decides & decides.T
    decides &= ~mutual | (np.triu(mutual, 1) & (mutual.sum(axis=0) == 2))
    leaders = np.where(decides.any(axis=0), (decides * sizes[:, None]).argmax(axis=0), -1)
    while (chained := (leaders >= 0) & (leaders[leaders] >= 0)).any():
        leaders[chained] = leaders[leaders[chained]]
    kept = np.flatnonzero(leaders < 0)
    joined = ([blocks[each] for each in (unit, *np.flatnonzero(leaders == unit))] for unit in kept)
    return [np.concatenate(each) for each in joined], scores[:, kept]


def _latent_root(columns: Floats, stepped: Mask) -> Floats:
    """A root of the correlations that normal columns need, to have these once cut into steps.

    Steps weaken a correlation by a power series in it, whose terms follow from each column's
    Hermite coefficients (Lancaster, 1957). For ratings, this gives the polychoric correlation.
    """
    count, scores = len(columns), np.empty_like(columns)
    normal = normal_scores(count)
    for place, column in enumerate(columns.T):
        _, levels, sizes = np.unique(column, return_inverse=True, return_counts=True)
        scores[:, place] = (np.add.reduceat(normal, np.cumsum(sizes) - sizes) / sizes)[levels]
    scores /= np.maximum(scores.std(axis=0), 1e-12)
    seen = scores.T @ scores / count
    hermite = np.linalg.qr(np.polynomial.hermite_e.hermevander(normal, min(_TERMS, count - 1)))[0]
    terms = hermite.T @ np.sort(scores, axis=0) / np.sqrt(count)
    products, latent = terms[:, :, None] * terms[:, None, :], np.zeros_like(seen)
    for halving in range(1, _HALVINGS + 1):
        given = np.polynomial.polynomial.polyval(latent, products, tensor=False)
        latent += np.sign(seen - given) / 2**halving
    # Several answers that agree more closely than any scale's items do are groups in themselves.
    close = (np.abs(latent) > _CLOSEST) & stepped & stepped[:, None]
    close &= close.sum(axis=0) > 2
    latent[close & close.T] = _CLOSEST * np.sign(latent[close & close.T])
    np.fill_diagonal(latent, 1)
    spreads, axes = np.linalg.eigh(latent)
    return np.asarray((axes * np.sqrt(np.maximum(spreads, 0))) @ axes.T)


def _white_noise(shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    """Exactly uncorrelated where there are rows enough, so that chance adds no shape."""
    noise = random.normal(size=shape)
    return np.linalg.qr(noise - noise.mean(axis=0))[0] if shape[0] > shape[1] else noise


def tails_like(axes: Floats) -> Reference:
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
    return np.asarray(_white_noise(centered.shape, random) @ np.linalg.qr(centered, "r"))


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
