"""For methods that know rows only by the distances between them."""

import numpy as np

from covey.arrays import Floats, Ints
from covey.centers.seeding import uniform_sample
from covey.kernels import in_chunks
from covey.monitor import Monitor
from covey.quality.sampling import affordable
from covey.spaces.embedded import EmbeddedSpace
from covey.spaces.matrix import MatrixSpace
from covey.spaces.space import Rows, Space

_PAIRS_PER_CHUNK = 1 << 18
_CONTEST_ROWS = 2_000
_FEWEST_CONTEST_ROWS = 40  # for each cluster
_MOST_STORED = 3_000
_ALL_PAIRS = 30_000
_ALL_PAIRS_IF_WIDE = 10_000


def all_pairs_limit(space: Space) -> int:
    """Up to how many rows a pass over all pairs takes seconds at most."""
    return max(affordable(space, _ALL_PAIRS), _ALL_PAIRS_IF_WIDE)


def contest_rows(space: Space, k: int, random: np.random.Generator) -> Ints:
    """The rows on which starts compete: all of them, if they are few."""
    return uniform_sample(len(space), max(_CONTEST_ROWS, _FEWEST_CONTEST_ROWS * k), random)


def stored(space: Space, rows: Ints, monitor: Monitor) -> Space:
    """These rows, with their distances worked out once if looking them up is cheaper."""
    part = space if len(rows) == len(space) else space.take(rows)
    costly = affordable(part, _ALL_PAIRS) < _ALL_PAIRS
    if costly and len(part) <= _MOST_STORED:
        return MatrixSpace(part.matrix(monitor.quiet()))
    return part


def distances_from(space: Space, rows: Ints, first: int = 0) -> Floats:
    """From a few rows to every row from `first` on, using every thread."""
    chunk = max(_PAIRS_PER_CHUNK // len(rows), 512)
    if len(space) - first <= chunk:
        return space.distances(rows, slice(first, None))
    out = np.empty((len(rows), len(space) - first))

    def fill(start: int, stop: int) -> None:
        out[:, start:stop] = space.distances(rows, slice(first + start, first + stop))

    in_chunks(fill, len(space) - first, chunk=chunk)
    return out


def nearest_rows(space: Space, centres: Ints, first: int = 0) -> Ints:
    """For every row from `first` on, which of `centres` is nearest."""

    def nearest(start: int, stop: int) -> Ints:
        return np.asarray(space.distances(centres, slice(first + start, first + stop)).argmin(0))

    chunk = max(_PAIRS_PER_CHUNK // len(centres), 64)
    parts = in_chunks(nearest, len(space) - first, chunk=chunk)
    return np.concatenate([np.empty(0, np.int32), *parts]).astype(np.int32)


def coordinates_of(space: Space, rows: Rows) -> Floats | None:
    """Where the rows are, unless an embedding would have to be made to say so."""
    if isinstance(space, EmbeddedSpace):
        return None
    return np.asarray(space.vectors()[rows], np.float64)
