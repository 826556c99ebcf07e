"""Groups of any shape: every row climbs to a peak of density, and the peaks' basins are merged.

Merging by prominence follows Chazal et al. (2013), doi:10.1145/2535927; merging by the links
between basins follows Karypis, Han and Kumar (1999), doi:10.1109/2.781637.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from covey.auto.search_sample import SearchSample
from covey.core.arrays import Floats, Ints
from covey.core.monitor import active_monitor
from covey.core.sampling import compacted


class _Basins(ABC):
    """Basins, and how strongly each pair is tied. The least independent joins its closest."""

    combine: np.ufunc
    untied: float
    stride: int
    """How many neighbours a climbing row looks at."""

    def __init__(self, sample: SearchSample, reach: int) -> None:
        self.sample, self.reach, self.density = sample, reach, sample.log_density(reach)
        neighbors, lengths = sample.neighborhood
        neighbors, lengths = neighbors[:, :reach], lengths[:, :reach]
        self.basins = _climb(neighbors[:, : self.stride], self.density)
        bones, bone_lengths = sample.skeleton  # so that every basin touches another
        starts = np.append(np.arange(len(sample)).repeat(neighbors.shape[1]), bones[:, 0])
        ends, lengths = np.append(neighbors, bones[:, 1]), np.append(lengths, bone_lengths)
        across = self.basins[starts] != self.basins[ends]
        starts, ends, lengths = starts[across], ends[across], lengths[across]
        self.sizes = np.bincount(self.basins)
        self.owners = np.arange(len(self.sizes))
        ties = np.full((len(self.sizes), len(self.sizes)), self.untied)
        self.combine.at(
            ties, (self.basins[starts], self.basins[ends]), self.tie(starts, ends, lengths)
        )
        self.ties: Floats = self.combine(ties, ties.T)

    @abstractmethod
    def tie(self, starts: Ints, ends: Ints, lengths: Floats) -> Floats:
        """What each link between two rows adds to the tie between their basins."""

    @abstractmethod
    def independence(self, basin: int) -> float: ...

    def affected(self, kept: int) -> Iterable[int]:
        """The basins whose independence has changed now that `kept` has grown."""
        return (kept,)

    def groupings(self, ks: Collection[int]) -> Iterator[Ints]:
        standing = np.array([self.independence(basin) for basin in range(len(self.sizes))])
        for left in range(len(standing), max(min(ks), 2) - 1, -1):
            active_monitor().check()
            if left in ks:
                yield compacted(self.owners[self.basins])
            gone = int(standing.argmin())
            kept = int(self.ties[gone].argmax())
            joined = self.combine(self.ties[kept], self.ties[gone])
            joined[[kept, gone]] = self.untied
            self.ties[kept] = self.ties[:, kept] = joined
            self.ties[gone] = self.ties[:, gone] = self.untied
            self.sizes[kept] += self.sizes[gone]
            self.owners[self.owners == gone] = kept
            standing[gone] = np.inf
            for basin in self.affected(kept):
                standing[basin] = self.independence(basin)


class ByProminence(_Basins):
    """A basin stands alone as far as its rows rise above its highest pass."""

    combine, untied, stride = np.maximum, -np.inf, 8

    def tie(self, starts: Ints, ends: Ints, lengths: Floats) -> Floats:
        lower = np.minimum(self.density[starts], self.density[ends])
        return np.asarray(np.minimum(lower, -self.sample.dimension * np.log(lengths)))

    def independence(self, basin: int) -> float:
        rises = self.density[(self.owners == basin)[self.basins]] - self.ties[basin].max()
        excess = -np.expm1(-rises[rises > 0])
        return float(excess.sum() / np.sqrt(max(len(excess), 1)))


class ByLinks(_Basins):
    """A basin stands alone as far as it has few links to any other, for its size."""

    combine, untied, stride = np.add, 0.0, 5

    def tie(self, starts: Ints, ends: Ints, lengths: Floats) -> Floats:
        """Long links, and those through thin places, count for less."""
        radii = self.sample.neighborhood[1][:, : self.reach].mean(axis=1)
        stretch = lengths / np.minimum(radii[starts], radii[ends])
        thinness = np.median(self.density) - np.minimum(self.density[starts], self.density[ends])
        return np.asarray(np.exp(-np.clip(thinness, 0, 200) / 2) / (1 + stretch**4))

    def independence(self, basin: int) -> float:
        return float(np.sqrt(self.sizes[basin]) / (self.ties[basin].max() + 1))

    def affected(self, kept: int) -> Iterable[int]:
        return (kept, *np.flatnonzero(self.ties[kept]))


def _climb(neighbors: Ints, density: Floats) -> Ints:
    """Each row's basin, by stepping to its nearest denser neighbour until there is none."""
    rank = np.argsort(np.argsort(density, kind="stable"))
    denser, own = rank[neighbors] > rank[:, None], np.arange(len(rank))
    peaks = np.where(denser.any(axis=1), neighbors[own, denser.argmax(axis=1)], own)
    while not np.array_equal(peaks, further := peaks[peaks]):
        peaks = further
    return compacted(peaks)
