"""Whether a sample has groups at all, against structureless rows that are otherwise like it.

Any sign is enough: valleys between clusters, clusters far tighter than chance makes them, or
classes within which the answers are independent.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from covey.auto.models import Models
from covey.auto.null_models import axes_like, columns_like, tails_like
from covey.auto.search_sample import FEWEST_ROWS, SearchSample
from covey.auto.separation import TELLING, valleys_between
from covey.auto.table_sample import TableSample
from covey.auto.time_order import file_order, memory
from covey.centers.means import MeansSearch
from covey.centers.nearest import nearest_center
from covey.centers.rows import DenseRows
from covey.core.arrays import Floats, Ints
from covey.core.caching import unlocked_property
from covey.core.monitor import active_monitor
from covey.core.sampling import compacted
from covey.kernels import in_parallel
from covey.scores.spread import spread_of_points
from covey.spaces.space import count_distinct

Doubt = Literal["chance", "copies", "time-order", "too-few"]
"""Why rows are not taken to have groups."""

_DRAWS = 3
_PROBES = (2, 3, 4, 6)
_MOST_PROBED = 12
_COMPARED_ROWS = 1_000
_MARGIN = 3.5  # nats
_BEYOND_REFERENCE = 1.5
_DEPENDENT = 0.2  # nats a row
_TIGHTER, _TIGHTER_THAN_ALL, _ERRORS = 0.12, 0.1, 3.0
_REMEMBERING, _SHORTEST_SERIES = 0.4, 80
_FEWEST_ANSWERS = 4
_UNLIKE = 0.02  # nats a row


@dataclass(frozen=True, eq=False)
class Structure:
    """`labels` are the best grouping known, numbered without gaps."""

    table: TableSample
    sample: SearchSample
    labels: Ints
    seed: int

    @unlocked_property
    def doubt(self) -> Doubt | None:
        if self.is_lumpy and not self._is_wandering():
            return None
        if self.is_lumpy:
            return "time-order"
        if self.table.copies:
            return "copies"
        return "too-few" if len(self.sample) < FEWEST_ROWS else "chance"

    @unlocked_property
    def is_lumpy(self) -> bool:
        """Whether the rows would have groups, if they are independent of each other."""
        valleys = max(self._valleys, default=0.0)
        return self._convinces(valleys) or self._is_tight() or self._has_classes()

    @unlocked_property
    def is_certain(self) -> bool:
        """Whether it has groups, and not just by a narrow lead over the valleys of its steps."""
        if self.doubt:
            return False
        lead = max(self._valleys, default=0.0) >= 2 * self._valleys_by_chance
        return lead or self._is_tight() or self._has_classes()

    @unlocked_property
    def has_kinds(self) -> bool:
        """Whether a mixture gains more here than on the references, though no gap parts it."""
        if not self.sample.has_shape or len(self.sample) < FEWEST_ROWS:
            return False
        if self.sample.codes.size:  # answers that go together give classes to describe
            models = Models(self.sample, False)
            if models.fit(self.labels).misfit < models.fit(0 * self.labels).misfit:
                return True
        own, *others = in_parallel(_mixture_gain, [self.sample, *self._references])
        error = np.sqrt(self.sample.smooth.shape[1]) / min(len(self.sample), _COMPARED_ROWS)
        return bool(own - max(others) > _UNLIKE + error)

    @unlocked_property
    def _groupings(self) -> list[Ints]:
        probes = [_k_means(self.sample.points, k) for k in _PROBES[:3]]
        return [each for each in (self.labels, *probes) if each.max() > 0]

    @unlocked_property
    def _valleys(self) -> list[float]:
        return in_parallel(lambda each: valleys_between(self.sample, each), self._groupings)

    @unlocked_property
    def _references(self) -> list[SearchSample]:
        sample = self.sample
        randoms = [np.random.default_rng([self.seed, draw]) for draw in range(_DRAWS)]
        if not sample.marginals.textures:  # too many columns to draw one by one
            drawn = map(axes_like(sample.points), randoms)
            return [sample.with_points(each) for each in drawn]
        draw = columns_like(sample)
        return in_parallel(lambda random: sample.with_features(draw(random), random), randoms)

    @unlocked_property
    def _valleys_by_chance(self) -> float:
        """What the columns' own steps give. One cloud of smooth columns gives next to nothing."""
        if set(self.sample.marginals.textures) <= {"smooth"}:
            return 0.0
        means = [spread_of_points(self.sample.features, each).means for each in self._groupings]

        def deepest(reference: SearchSample) -> float:
            alike = [compacted(nearest_center(reference.features, each)[0]) for each in means]
            return max(
                valleys_between(reference, each) for each in (*alike, _k_means(reference.points, 2))
            )

        return _BEYOND_REFERENCE * max(max(in_parallel(deepest, self._references[:2])) - 3, 0)

    def _convinces(self, valleys: float) -> bool:
        """Among more rows, a search turns up deeper valleys by chance."""
        needed = TELLING + 1 + 0.6 * np.log(len(self.sample))
        if (self.sample.marginals.owners >= 0).any():  # so it does between a category's levels
            needed *= 2
        return bool(valleys > needed and valleys > self._valleys_by_chance + _MARGIN)

    def _is_tight(self) -> bool:
        points = self.sample.points[:_COMPARED_ROWS]
        wanted = {*_PROBES, min(int(self.labels.max()) + 1, _MOST_PROBED)}
        ks = [k for k in sorted(wanted) if 2 <= k <= len(points) // 3]
        if not ks or self.sample.distinct < 2:
            return False

        def looseness(clouds: list[Floats]) -> Floats:
            found = in_parallel(lambda x: [_left_within(x, k) for k in ks], clouds)
            return np.asarray(np.mean(found, axis=0))

        own = looseness([points])
        gained = looseness([each.points[:_COMPARED_ROWS] for each in self._references]) - own
        tight = gained > _TIGHTER + _ERRORS * np.sqrt(2 / points.size)
        random = np.random.default_rng(self.seed)
        for like in (axes_like, tails_like):
            if tight.any():
                draw = like(points)
                tight &= looseness([draw(random) for _ in range(_DRAWS)]) - own > _TIGHTER_THAN_ALL
        return bool(tight.any())

    def _has_classes(self) -> bool:
        """Whether a few classes explain all that ties the answers. A scale needs ever more."""
        sample, k = self.sample, int(self.labels.max()) + 1
        if sample.codes.shape[1] < _FEWEST_ANSWERS or not sample.marginals.textures:
            return False
        if not 2 <= k <= _PROBES[-1] or sample.flattened is not None:
            return False
        (gain, own), *others = in_parallel(
            lambda s: _class_gains(s, k), [sample, *self._references]
        )
        usual = max(float(np.mean([further for _, further in others])), 0)
        error = np.sqrt(2 * usual / min(len(sample), _COMPARED_ROWS))
        return bool(gain > _DEPENDENT and own < min(usual / 2, usual - 2 * error))

    def _is_wandering(self) -> bool:
        """A series that remembers has fewer independent rows, and its valleys count for less."""
        if len(self.table) < _SHORTEST_SERIES or (order := file_order(self.table)) is None:
            return False
        memories = np.array([memory(self.sample.smooth, each, order) for each in self._groupings])
        if memories.min(initial=1) < _REMEMBERING or not len(memories):
            return False
        worth = (1 - memories) / (1 + memories)
        return not self._convinces((worth * self._valleys).max())


def _k_means(points: Floats, k: int) -> Ints:
    search = MeansSearch(count_distinct(points, k), max_iter=20, tol=1e-3)
    rows = DenseRows(np.ascontiguousarray(points), None, False)
    return search.best(rows, 3, 0, active_monitor().quiet()).labels


def _left_within(points: Floats, k: int) -> float:
    return float(np.log(1 + 1e-4 - spread_of_points(points, _k_means(points, k)).explained))


def _class_gains(sample: SearchSample, k: int) -> tuple[float, float]:
    """In nats a row: what `k` latent classes gain over one, and what one more gains over them."""
    sample = sample.take(np.arange(min(len(sample), _COMPARED_ROWS)))
    owners, features = sample.marginals.owners, sample.features
    flags = features[:, (owners < 0) & sample.marginals.answers]
    codes = [
        *(flags > (flags.min(axis=0) + flags.max(axis=0)) / 2).T,
        *(features[:, owners == each].argmax(axis=1) for each in np.unique(owners[owners >= 0])),
    ]
    answers = replace(sample, numbers=features[:, :0], codes=np.array(codes, np.int32).T)
    models, points = Models(answers, False), features[:, sample.marginals.answers]
    one, own, more = (models.fit(_k_means(points, each)).likelihood for each in (1, k, k + 1))
    return own - one, more - own


def _mixture_gain(sample: SearchSample) -> float:
    sample = sample.take(np.arange(min(len(sample), _COMPARED_ROWS)))
    models = Models(replace(sample, numbers=sample.smooth, codes=sample.codes[:, :0]), False)
    one, two = (models.fit(_k_means(sample.points, k)).misfit for k in (1, 2))
    return one - two
