"""How clear the boundary between each two neighbouring clusters is.

A cut through one cloud severs as many neighbours as any other cut, and runs where rows are as
dense as elsewhere. A real boundary does neither, whatever the clusters' shapes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.auto.search_sample import NEIGHBORS, SearchSample
from covey.core.arrays import Floats, Ints
from covey.core.sampling import members
from covey.kernels import kernel
from covey.scores.spread import spread_of_points

_LINK_WEIGHTS = np.exp(-np.arange(NEIGHBORS) / 6)
_FEW_LINKS = 1.5
_CROWDED = -0.4
_MIDDLE = 0.8  # in standard deviations: where a cluster's own links are counted
_BINS = 80  # along the line between two means, which lie a quarter in from each end
_PLACES = np.arange(_BINS)
_BETWEEN_MEANS = np.abs(_PLACES - _BINS / 2 + 0.5) < 18
_NARROW_BLUR, _WIDE_BLUR = (np.exp(-(((_PLACES[:, None] - _PLACES) / h) ** 2) / 2) for h in (2, 4))


class Clarity(NamedTuple):
    """Joining clusters across the least clear boundary first undoes a grouping's information."""

    clear: float
    """The information, in nats, that rests on real boundaries."""
    doubtful: float
    weakest: float
    """The chance that the least clear boundary is real."""

    @property
    def share(self) -> float:
        return self.clear / (self.clear + self.doubtful)


@dataclass(frozen=True, eq=False)
class Boundaries:
    shares: Floats
    """Of the rows, for each cluster."""
    pairs: Ints
    signs: Mapping[str, Floats]
    """By name, a value for each pair."""
    ways: Floats
    """For each pair, the direction that parts them best."""

    def chances(self, weights: Mapping[str, float], gaps_only: bool = False) -> Floats:
        """With `gaps_only`, a mere step in density, as from a cloud to its tail, does not count."""
        odds = sum(weight * self.signs[name] for name, weight in weights.items())
        chances = 1 / (1 + np.exp(-odds))
        return np.asarray(chances * (self.signs["thinning"] > _CROWDED) if gaps_only else chances)

    def clarity(self, chances: Floats) -> Clarity:
        information = self.information(chances)
        clear = float(information @ chances)
        return Clarity(clear, float(information.sum()) - clear, chances[information > 0].min())

    def information(self, strengths: Floats) -> Floats:
        """What each boundary tells once the weaker ones are gone; 0 if its sides are joined."""
        lost, owners = np.zeros(len(strengths)), np.arange(len(self.shares))
        order = np.argsort(strengths, kind="stable")
        _weigh_joins(self.pairs, order, self.shares.copy(), owners, lost)
        return lost


def boundaries_of(sample: SearchSample, labels: Ints) -> Boundaries:
    """For two or more clusters, numbered without gaps, and no noise."""
    points, neighbors = sample.shape.points, sample.neighborhood[0]
    labels, density = labels.astype(np.int64), sample.density
    groups, sizes = members(labels), np.bincount(labels)
    ends, k = np.append(0, np.cumsum(sizes)), len(sizes)
    order = np.concatenate(groups)
    means = spread_of_points(points, labels).means
    offsets = points - means[labels]
    scatters = np.array([offsets[rows].T @ offsets[rows] for rows in groups])
    levels = np.array([np.sort(density[rows])[len(rows) // 2] for rows in groups])

    links, depths = np.zeros((2, k, k))
    _count_links(neighbors, labels, density, _LINK_WEIGHTS, links, depths)
    gaps = np.full((k, k), np.inf)
    np.minimum.at(gaps, tuple(labels[sample.skeleton[0]].T), sample.skeleton[1])
    links, depths, gaps = links + links.T, depths + depths.T, np.minimum(gaps, gaps.T)
    pairs = np.ascontiguousarray(np.argwhere(np.triu((links > 0) | np.isfinite(gaps), 1)))
    both = tuple(pairs.T)

    ways, starts, spreads = _lines_between(pairs, sizes, means, scatters)
    inner, counts = np.zeros((len(pairs), 2)), np.zeros((len(pairs), 2, _BINS))
    line = (ways, starts, spreads, _LINK_WEIGHTS, np.empty(len(points)))
    _look_along(points, neighbors, labels, order, ends, pairs, *line, inner, counts)

    smaller, lower = sizes[pairs].min(axis=1), levels[pairs].min(axis=1)
    bare = np.minimum(-sample.dimension * np.log(gaps[both]), lower)
    bare = np.where(np.isfinite(bare), bare, lower - 3)
    border = (depths[both] + 0.3 * bare) / (links[both] + 0.3)
    part = smaller / sizes[pairs].sum(axis=1)
    narrowness = np.log((inner.max(axis=1) + _FEW_LINKS) / (links[both] + _FEW_LINKS))
    contrast = _softened(np.ptp(levels[pairs], axis=1))
    valley, valley_rows = _valleys(counts, smaller)
    apart = np.abs(starts[:, 1] - starts[:, 0]) / spreads.mean(axis=1)
    signs = {
        "start": np.ones(len(pairs)),
        "narrowness": narrowness,
        "valley": valley,
        "valley_rows": valley_rows,
        "thinning": _softened(lower - border),
        "contrast": contrast,
        "narrow_contrast": contrast * np.clip(narrowness, 0, 2),
        "size": np.log(smaller) - 4,
        "share": np.log(smaller / len(points)),
        "balance": -part * np.log(part) - (1 - part) * np.log1p(-part),
        "separation": np.log(np.clip(apart, 1, 12)),
        "freedom": np.log1p(points.shape[1] / smaller),
    }
    return Boundaries(sizes / len(points), pairs, signs, ways)


def centered_silhouette(points: Floats, labels: Ints, means: Floats) -> float:
    squares = (points**2).sum(axis=1)[:, None] - 2 * points @ means.T + (means**2).sum(axis=1)
    own = np.arange(len(points)), labels
    near = np.sqrt(np.maximum(squares[own], 0))
    squares[own] = np.inf
    far = np.sqrt(np.maximum(squares.min(axis=1), 1e-300))
    return float(((far - near) / np.maximum(far, near)).mean())


def _softened(values: Floats) -> Floats:
    return np.asarray(np.sign(values) * np.log1p(np.abs(values)))


def _lines_between(
    pairs: Ints, sizes: Ints, means: Floats, scatters: Floats
) -> tuple[Floats, Floats, Floats]:
    """Fisher's direction for each pair, and each side's mean and deviation along it."""
    width, rows = means.shape[1], sizes[pairs].sum(axis=1)
    pooled = scatters[pairs].sum(axis=1) / rows[:, None, None]
    ridge = (np.einsum("pii->p", pooled) / width + 1e-12) * (width / rows + 1e-3)
    apart = means[pairs[:, 1]] - means[pairs[:, 0]] + 1e-12
    ways = np.linalg.solve(pooled + ridge[:, None, None] * np.eye(width), apart[..., None])[..., 0]
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    squares = np.einsum("pi,psij,pj->ps", ways, scatters[pairs], ways) / sizes[pairs]
    return ways, np.einsum("pi,psi->ps", ways, means[pairs]), np.sqrt(np.abs(squares) + 1e-12)


def _valleys(counts: Floats, smaller: Ints) -> tuple[Floats, Floats]:
    """How deep the dip is where two clusters meet: as a share of the lower peak, and in rows."""
    misplaced = np.cumsum(counts[:, 1] - counts[:, 0], axis=1)
    meeting = misplaced <= misplaced.min(axis=1, keepdims=True) + 0.02 * smaller[:, None]
    near = (meeting @ _NARROW_BLUR > 0.3) & _BETWEEN_MEANS
    near[~near.any(axis=1), _BINS // 2] = True
    heights = counts.sum(axis=1) @ _WIDE_BLUR
    left, right = (np.maximum.accumulate(each, axis=1) for each in (heights, heights[:, ::-1]))
    peaks = np.minimum(left, right[:, ::-1])
    depth = (near * (1 - (heights + 1) / (peaks + 1))).max(axis=1)
    return depth, np.log1p(1.7 * (near * (np.sqrt(peaks) - np.sqrt(heights))).max(axis=1))


@kernel
def _weigh_joins(pairs: Ints, order: Ints, shares: Floats, owners: Ints, lost: Floats) -> None:
    """The entropy that each pair's joining loses, taken in that order."""
    for pair in order:
        first, second = pairs[pair, 0], pairs[pair, 1]
        while owners[first] != first:
            first = owners[first]
        while owners[second] != second:
            second = owners[second]
        if first != second:
            a, b = shares[first], shares[second]
            lost[pair] = a * np.log1p(b / a) + b * np.log1p(a / b)
            shares[first], owners[second] = a + b, first


@kernel
def _count_links(
    neighbors: Ints, labels: Ints, density: Floats, weights: Floats, links: Floats, depths: Floats
) -> None:
    for row in range(len(neighbors)):
        for rank in range(neighbors.shape[1]):
            other = neighbors[row, rank]
            if labels[row] != labels[other]:
                middle = (density[row] + density[other]) / 2
                links[labels[row], labels[other]] += weights[rank]
                depths[labels[row], labels[other]] += weights[rank] * middle


@kernel(reorder=True)
def _look_along(
    points: Floats,
    neighbors: Ints,
    labels: Ints,
    order: Ints,
    ends: Ints,
    pairs: Ints,
    ways: Floats,
    means: Floats,
    spreads: Floats,
    weights: Floats,
    places: Floats,
    inner: Floats,
    counts: Floats,
) -> None:
    """Count each side's rows along the line, and the links that a cut near its middle severs."""
    for pair in range(len(pairs)):
        for side in range(2):
            label = pairs[pair, side]
            rows = order[ends[label] : ends[label + 1]]
            for row in rows:
                along = 0.0
                for column in range(points.shape[1]):
                    along += points[row, column] * ways[pair, column]
                share = (along - means[pair, 0]) / (means[pair, 1] - means[pair, 0] + 1e-12)
                if -0.5 < share < 1.499:
                    counts[pair, side, int((share + 0.5) * _BINS / 2)] += 1
                score = (along - means[pair, side]) / spreads[pair, side]
                places[row] = min(max(score, -_MIDDLE), _MIDDLE) / (2 * _MIDDLE)
            severed = 0.0
            for row in rows:
                for rank in range(neighbors.shape[1]):
                    other = neighbors[row, rank]
                    if labels[other] == label:
                        severed += weights[rank] * abs(places[row] - places[other])
            inner[pair, side] = severed
