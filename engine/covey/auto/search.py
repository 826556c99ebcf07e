"""The search of one space: its sample, its lenses, its far rows, and the contest among the rest."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from covey.auto.contest import DRAWABLE, Contest
from covey.auto.families import FAMILIES, NATURAL, FamilyName
from covey.auto.islands import MAINLAND, is_bridged, islands_of, remote_rows, strays
from covey.auto.lenses import Lenses
from covey.auto.search_sample import SearchSample, search_sample_of
from covey.auto.table_sample import TableSample, seen_through, table_sample_of
from covey.core.arrays import Floats, Ints
from covey.core.lens import Lens
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.sampling import compacted
from covey.kernels import in_parallel
from covey.spaces.space import Space, count_distinct

_FEWEST_ON_ISLAND, _LEAST_ISLAND = 20, 0.01  # either is enough
_FOR_SHAPES: tuple[FamilyName, ...] = ("peaks", "links", "genie")


class Search:
    """`table` is the `mainland`, which the contest is about, followed by the rows of `islands`."""

    def __init__(self, space: Space, k: int | None, seed: int) -> None:
        self.space, self.seed = space, seed
        table = without_strays(table_sample_of(space, seed, k or 1), k or 1)
        self.lenses = Lenses(table, space.rescalable, seed)
        self._points: dict[str, Floats] = {}
        first = search_sample_of(table, self.lenses.first, seed)
        self.table, self.islands = self._with_islands(table, first, k)
        self.mainland = self.table.take(np.arange(len(self.table) - len(self.islands)))
        self._samples = {first.lens.name: first} if len(self.mainland) == len(table) else {}

    @property
    def island_count(self) -> int:
        return int(self.islands.max(initial=-1)) + 1

    @cached_property
    def competing(self) -> list[Lens]:
        """Islands lie apart in every column together, so then no lens may leave one out."""
        first, lenses = self.lenses.first, self.lenses.competing()
        if self.space.averaged or not self.island_count:
            return lenses[: 1 if self.space.averaged else None]
        whole = [each for each in lenses if np.array_equal(each.features, first.features)]
        return [each for each in whole if each.flattened is None]

    def sample(self, lens: Lens) -> SearchSample:
        """The mainland under that lens."""
        if lens.name not in self._samples:
            self._samples[lens.name] = search_sample_of(self.mainland, lens, self.seed)
        return self._samples[lens.name]

    def points(self, lens: Lens) -> Floats:
        """Every row of the space under that lens."""
        if lens.name == "plain":
            return self.space.vectors()
        if lens.name not in self._points:
            self._points = {lens.name: seen_through(self.space, lens)}
        return self._points[lens.name]

    def whole(self, labels: Ints) -> Ints:
        """The mainland's labels, followed by those of the islands."""
        return np.append(labels, self.islands + labels.max() + 1).astype(np.int32)

    def contest(
        self, asked: set[int], monitor: Monitor, show: Callable[[Contest], object]
    ) -> Contest:
        """In rounds, the quickest first. `show` is called after each but the last."""
        first, *others = in_parallel(self.sample, self.competing)
        contest = Contest([first, *others], asked, self.seed)
        if not first.has_shape:
            return contest
        families = NATURAL[:1] if self.space.averaged else NATURAL
        drawable = len(first.lens.features) <= DRAWABLE
        rivals = [each for each in families if drawable or each not in _FOR_SHAPES]
        rounds = {
            tr("Trying {method}", method=FAMILIES["kmeans"].title): [(first, families[0])],
            tr("Trying other methods"): [(first, each) for each in families[1:]],
            tr("Trying other preparations"): [
                (sample, each) for sample in others if sample.has_shape for each in rivals
            ],
        }
        total, done = sum(map(len, rounds.values())), 0
        for stage, heats in rounds.items():
            if heats:
                part = monitor.part(done / total, (done := done + len(heats)) / total)
                part.stage(stage)
                contest.enter(heats, part)
                if done < total:
                    show(contest)
        return contest

    def _with_islands(
        self, table: TableSample, first: SearchSample, k: int | None
    ) -> tuple[TableSample, Ints]:
        found, usual = islands_of(first), len(table)
        larger = table
        if len(self.space) > 1.5 * (usual + table.copies):
            points = self.points(first.lens)
            if len(remote := remote_rows(first, table.rows, points)):
                larger = table.with_rows(self.space, remote)
                found = islands_of(search_sample_of(larger, first.lens, self.seed))
            mainland = table.rows[found[:usual] == MAINLAND]
            for island in range(found.max() + 1):
                if is_bridged(points, larger.rows[found == island], mainland):
                    found[found == island] = MAINLAND
        inland = np.flatnonzero(found[:usual] == MAINLAND)
        least = min(_FEWEST_ON_ISLAND, _LEAST_ISLAND * len(self.space))
        found[np.bincount(found + 1)[found + 1] < least] = MAINLAND  # strays, which take no part
        found = compacted(found)
        if k and k <= found.max() + 1:
            return table, found[:0]
        apart = np.flatnonzero(found != MAINLAND)
        return larger.take(np.append(inland, apart)), found[apart]


def without_strays(table: TableSample, k: int) -> TableSample:
    kept = table.take(np.flatnonzero(~strays(table)))
    return kept if count_distinct(kept.features, least := max(k, 2)) == least else table
