"""A sample of a space, in the form that the search and the verdict work on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.core.monitor import active_monitor
from covey.core.sampling import sample_rows
from covey.linalg.components import leading_components
from covey.neighbors.nearest import nearest_neighbors
from covey.neighbors.spanning import mutual_tree
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Space, count_distinct
from covey.trees.ward import ward_linkage

NEIGHBORS = 24
FEWEST_ROWS = 30
MOST_STRAYS = 5

_NARROW_ROWS = 6_000
_WIDE_ROWS = 3_000
_NARROW = 4
_POINT_COLUMNS = 50
_SHAPE_COLUMNS = 20
_MOST_CELLS = 2_000_000
_UNEVEN_STEP = 1.5
_FEW_VALUES = 11
_FEW_ROWS = 8
_FAR_BEYOND = 3
_FARTHEST = 1e3
_SHORTEST = 1e-9


@dataclass(frozen=True, eq=False)
class SearchSample:
    rows: Ints
    """The sampled rows of the space."""
    numbers: Floats
    """Their number columns, with tied values spread out."""
    coarse: Mask
    """Which of those have only a few values, as ratings and flags do."""
    indicators: tuple[Floats, ...]
    """A block of columns for each category."""
    points: Floats
    """Where the rows lie, along their principal axes."""
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, some: Ints) -> "SearchSample":
        indicators = tuple(block[some] for block in self.indicators)
        weights = None if self.weights is None else self.weights[some]
        numbers, points = self.numbers[some], self.points[some]
        return SearchSample(self.rows[some], numbers, self.coarse, indicators, points, weights)

    @cached_property
    def distinct(self) -> int:
        """How many different rows there are."""
        return count_distinct(self.points.round(9), len(self))

    @cached_property
    def ward(self) -> Floats:
        return ward_linkage(self.points, active_monitor().quiet())

    @cached_property
    def shape(self) -> DenseSpace:
        """Where to look for gaps. Those between categories or whole numbers would mean nothing."""
        return DenseSpace(_unit_sized(leading_components(self.numbers, _SHAPE_COLUMNS)))

    @property
    def has_shape(self) -> bool:
        """Whether there are numbers, and enough different rows to show where they thin out."""
        return self.numbers.size > 0 and len(self) >= FEWEST_ROWS and self.distinct > _FEW_ROWS

    @cached_property
    def neighborhood(self) -> tuple[Ints, Floats]:
        """Each row's nearest others in `shape`, and how far they are."""
        rows, lengths = nearest_neighbors(self.shape, NEIGHBORS, active_monitor().quiet())
        return rows, np.maximum(lengths, _SHORTEST)

    @cached_property
    def skeleton(self) -> tuple[Ints, Floats]:
        """The pairs of rows and the lengths of a spanning tree that stray rows cannot bridge."""
        pairs, lengths, *_ = mutual_tree(self.shape, 3, active_monitor().quiet())
        return pairs, np.maximum(lengths, _SHORTEST)

    @cached_property
    def dimension(self) -> float:
        return local_dimension(self.neighborhood[1], self.shape.points.shape[1])

    @cached_property
    def density(self) -> Floats:
        return self.log_density(NEIGHBORS // 2)

    def log_density(self, reach: int) -> Floats:
        """From each row's `reach` nearest, smoothed over them; up to a constant."""
        rows, lengths = (each[:, :reach] for each in self.neighborhood)
        own = -self.dimension * np.log(lengths.mean(axis=1))
        return np.asarray((own + own[rows[:, : (reach + 1) // 2]].mean(axis=1)) / 2)


def local_dimension(lengths: Floats, columns: int) -> float:
    """In how many directions rows vary, from their neighbours. Levina and Bickel (2004)."""
    crowding = np.median(np.log(lengths[:, -1:] / lengths[:, :-1]).mean(axis=1))
    return float(np.clip(1 / max(crowding, 1e-3), 1, columns))


def search_sample_of(space: Space, seed: int, k: int = 1) -> SearchSample:
    """With at least `k` different rows, if the space has them."""
    vectors, random = space.vectors(), np.random.default_rng(seed)
    size = _NARROW_ROWS if vectors.shape[1] <= _NARROW else _WIDE_ROWS
    size = max(min(size, _MOST_CELLS // vectors.shape[1]), 500)
    rows = sample_rows(len(space), size, seed, space.weights)
    weights = space.weights if len(rows) == len(space) else None  # a sample is drawn by weight
    rows = rows[~_strays(vectors[rows])]
    if count_distinct(vectors[rows], least := max(k, 2)) < least:
        rows = np.union1d(rows, np.unique(vectors, axis=0, return_index=True)[1][:least])
    sample = vectors[rows].astype(np.float64)
    _center_and_rein_in(sample)
    numbers = sample.shape[1] if space.mixed is None else space.mixed.numbers.shape[1]
    return SearchSample(
        rows,
        *_untied(sample[:, :numbers], random),
        _by_category(sample[:, numbers:], space.mixed.codes[rows]) if space.mixed else (),
        _unit_sized(leading_components(sample, _POINT_COLUMNS)),
        None if weights is None else weights[rows],
    )


def _strays(sample: Floats) -> Mask:
    """The handful of rows that lie far beyond all others, and would bend every method's answer."""
    if len(sample) < FEWEST_ROWS + MOST_STRAYS:
        return np.zeros(len(sample), np.bool_)
    reaches = np.abs(sample - np.median(sample, axis=0)).max(axis=1)
    limit = _FAR_BEYOND * np.sort(reaches)[-1 - MOST_STRAYS]
    return np.asarray((reaches > limit) & (limit > 0))


def _center_and_rein_in(sample: Floats) -> None:
    """A wildly far row would leave the others no digits to differ in."""
    sample -= np.median(sample, axis=0)
    reaches = np.abs(sample).max(axis=1)
    if limit := _FARTHEST * np.quantile(reaches, 0.75, method="lower"):
        far = reaches > limit
        sample[far] *= (limit * (1 + np.log(reaches[far] / limit)) / reaches[far])[:, None]
    sample /= np.abs(sample).max() or 1.0


def _unit_sized(points: Floats) -> Floats:
    return np.asarray(points / (np.sqrt((points**2).sum() / len(points)) or 1.0))


def _untied(numbers: Floats, random: np.random.Generator) -> tuple[Floats, Mask]:
    """Undo rounding: a value that recurs is spread over the step that it stands for."""
    spread = numbers[:, np.ptp(numbers, axis=0) > 0]
    levels = []
    for column in spread.T:
        values, places, counts = np.unique(column, return_inverse=True, return_counts=True)
        levels.append(len(values))
        if len(values) == len(column):
            continue
        steps = np.diff(values)
        below, above = np.append(steps[0], steps), np.append(steps, steps[-1])
        widest = _UNEVEN_STEP * np.minimum(below, above) * (counts > 1)
        low, high = np.minimum(below, widest) / 2, np.minimum(above, widest) / 2
        column += random.uniform(-low[places], high[places])
    return spread, np.array(levels) <= _FEW_VALUES


def _by_category(indicators: Floats, codes: Ints) -> tuple[Floats, ...]:
    """Each indicator goes with the first category, from the last one's on, that decides it."""
    owners, owner = [], 0
    for column in indicators.T:
        while owner < codes.shape[1] - 1 and not _decides(codes[:, owner], column):
            owner += 1
        owners.append(owner)
    return tuple(indicators[:, np.equal(owners, each)] for each in dict.fromkeys(owners))


def _decides(codes: Ints, column: Floats) -> bool:
    codes, column = codes[codes >= 0], column[codes >= 0]
    by_level = np.zeros(codes.max(initial=0) + 1)
    by_level[codes] = column
    return bool((by_level[codes] == column).all())
