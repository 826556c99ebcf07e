"""A sample of rows under one preparation, in the form that the search and the verdict work on."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from covey.auto.ordering import column_order, round_off, rounded
from covey.auto.table_sample import MOST_EXAMINED, TableSample
from covey.auto.untying import Texture, ranks, untied
from covey.core.arrays import Floats, Ints, Mask
from covey.core.caching import unlocked_property
from covey.core.lens import Lens
from covey.core.monitor import active_monitor
from covey.linalg.components import leading_components
from covey.linalg.standardizing import spreads_of
from covey.neighbors.nearest import nearest_neighbors
from covey.neighbors.spanning import mutual_tree
from covey.spaces.dense import DenseSpace
from covey.spaces.space import count_distinct
from covey.trees.ward import ward_linkage

NEIGHBORS = 24
FEWEST_ROWS = 30

_POINT_AXES, _SHAPE_AXES, _FEWEST_AXES = 50, 20, 8
_FULLY_UNTIED = 10  # columns; the ties of more of them hide one another
_FEW_ROWS = 8
_SHORTEST = 1e-9


class Marginals(NamedTuple):
    """Each feature's values in rising order: as they are, and with ties spread out."""

    tied: Floats
    smooth: Floats
    textures: tuple[Texture, ...]
    owners: Ints
    """For each feature, the category that it indicates, or -1."""
    answers: Mask
    """Which features are those of categories and yes/no answers."""

    def untie(self, features: Floats, random: np.random.Generator) -> Floats:
        if not self.textures:
            return features
        return np.take_along_axis(self.smooth, ranks(features, random), axis=0)


@dataclass(frozen=True, eq=False)
class SearchSample:
    lens: Lens
    features: Floats
    """Before any direction is flattened, and in an order that does not depend on the file's."""
    marginals: Marginals
    flattened: Floats | None
    points: Floats
    """Where the rows lie, along their principal axes."""
    smooth: Floats
    """The same with ties spread out: where to look for gaps."""
    numbers: Floats
    """The same, of just the columns that are not in `codes`."""
    codes: Ints
    """Rows × categories and yes/no answers; -1 where missing."""
    weights: Floats | None

    def __len__(self) -> int:
        return len(self.points)

    def take(self, some: Ints) -> "SearchSample":
        names = ("features", "points", "smooth", "numbers", "codes", "weights")
        held = {name: getattr(self, name) for name in names}
        return replace(self, **{name: v[some] for name, v in held.items() if v is not None})

    def with_features(self, features: Floats, random: np.random.Generator) -> "SearchSample":
        """Other rows with the same columns. Only their `points` and `smooth` follow."""
        points, smooth = _axes(features, self.marginals.untie(features, random), self.flattened)
        return replace(self, features=features, points=points, smooth=smooth)

    def with_points(self, points: Floats) -> "SearchSample":
        return replace(self, points=points, smooth=np.ascontiguousarray(points[:, :_SHAPE_AXES]))

    @unlocked_property
    def distinct(self) -> int:
        """How many different rows there are."""
        return count_distinct(self.points.round(9), len(self))

    @unlocked_property
    def ward(self) -> Floats:
        return ward_linkage(self.points, active_monitor().quiet())

    @unlocked_property
    def shape(self) -> DenseSpace:
        return DenseSpace(self.smooth)

    @property
    def has_shape(self) -> bool:
        """Whether there are enough different rows to show where they thin out."""
        return len(self) > _FEW_ROWS and self.distinct > _FEW_ROWS

    @unlocked_property
    def neighborhood(self) -> tuple[Ints, Floats]:
        """Each row's nearest others in `shape`, and how far they are."""
        count = min(NEIGHBORS, max(len(self) // 3, 2))
        rows, lengths = nearest_neighbors(self.shape, count, active_monitor().quiet())
        return rows, np.maximum(lengths, _SHORTEST)

    @unlocked_property
    def skeleton(self) -> tuple[Ints, Floats]:
        """The pairs of rows and the lengths of a spanning tree that stray rows cannot bridge."""
        pairs, lengths, *_ = mutual_tree(self.shape, min(3, len(self)), active_monitor().quiet())
        return pairs, np.maximum(lengths, _SHORTEST)

    @unlocked_property
    def dimension(self) -> float:
        """In how many directions rows vary, from their neighbours. Levina and Bickel (2004)."""
        lengths = self.neighborhood[1]
        crowding = np.median(np.log(lengths[:, -1:] / lengths[:, :-1]).mean(axis=1))
        return float(np.clip(1 / max(crowding, 1e-3), 1, self.smooth.shape[1]))

    @unlocked_property
    def density(self) -> Floats:
        return self.log_density(NEIGHBORS // 2)

    def log_density(self, reach: int) -> Floats:
        """From each row's `reach` nearest, smoothed over them; up to a constant."""
        rows, lengths = (each[:, :reach] for each in self.neighborhood)
        own = -self.dimension * np.log(lengths.mean(axis=1))
        return np.asarray((own + own[rows[:, : (reach + 1) // 2]].mean(axis=1)) / 2)


def search_sample_of(table: TableSample, lens: Lens, seed: int) -> SearchSample:
    random = np.random.default_rng(seed)
    features = replace(lens, flattened=None).apply(table.features)
    features -= features[0].copy()
    features /= max(features.max(), -features.min()) or 1.0
    order, varies = column_order(round_off(features)), np.asarray(features.any(axis=0))
    order = order[varies[order]] if varies.any() else order[:1]
    features, chosen = features.take(order, axis=1), lens.features[order]
    flattened = None if lens.flattened is None else rounded(lens.flattened[order])
    owners = table.owners[chosen]
    answers = np.array([each.kind in ("category", "binary") for each in table.variables])[owners]
    if flattened is not None or len(chosen) > 4 * MOST_EXAMINED:
        answers[:] = False
    marginals = _marginals(table, features, chosen, answers, random)
    spread = marginals.untie(features, random)
    points, smooth = _axes(features, spread, flattened)
    numbers = smooth
    if answers.any():
        numbers = smooth[:, :0] if answers.all() else _principal_axes(spread[:, ~answers])
    coded = [_codes(table.values(table.variables[at])) for at in dict.fromkeys(owners[answers])]
    codes = np.array(coded, np.int32).reshape(-1, len(table)).T
    return SearchSample(
        lens, features, marginals, flattened, points, smooth, numbers, codes, table.weights
    )


def _axes(features: Floats, spread: Floats, flattened: Floats | None) -> tuple[Floats, Floats]:
    points = _principal_axes(features, flattened)
    smooth = points if spread is features else _principal_axes(spread, flattened)
    return points, np.ascontiguousarray(smooth[:, :_SHAPE_AXES])


def _principal_axes(features: Floats, flattened: Floats | None = None) -> Floats:
    """Of unit size, without the many axes of a wide table that hold only noise."""
    if flattened is not None:
        features = features - np.outer(features @ flattened, flattened)
    points = leading_components(features, _POINT_AXES)
    if points.shape[1] > _SHAPE_AXES:
        points = points[:, : max(_axes_above_noise(features, points), _FEWEST_AXES)]
    return np.ascontiguousarray(points / (np.sqrt((points**2).sum() / len(points)) or 1.0))


def _axes_above_noise(features: Floats, points: Floats) -> int:
    """Those beyond the edge of Marchenko and Pastur's law, for the variance that is left."""
    (rows, columns), variances = features.shape, points.var(axis=0)
    before = np.arange(len(variances))
    left = (spreads_of(features) ** 2).sum() - np.cumsum(variances) + variances
    noise = left / ((rows - 1 - before) * (columns - before))
    edges = noise * (np.sqrt(rows - 1 - before) + np.sqrt(columns - before)) ** 2
    return int(np.append(variances <= edges, True).argmax())


def _marginals(
    table: TableSample, features: Floats, chosen: Ints, answers: Mask, random: np.random.Generator
) -> Marginals:
    owners = np.where(table.where(category=True), table.owners, -1)[chosen]
    if len(chosen) > MOST_EXAMINED:
        return Marginals(features, features, (), owners, answers)
    tied, textures = np.sort(features, axis=0), tuple(table.textures[at] for at in chosen)
    smooth = np.column_stack([untied(*each, random) for each in zip(tied.T, textures, strict=True)])
    share = min(1.0, np.sqrt(_FULLY_UNTIED / len(np.unique(table.owners[chosen]))))
    return Marginals(tied, tied + share * (smooth - tied), textures, owners, answers)


def _codes(values: Floats) -> Ints:
    return np.where(np.isnan(values), -1, np.unique(values, return_inverse=True)[1])
