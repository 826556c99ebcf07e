"""For methods that know rows only by the distances between them."""

import numpy as np

from covey.centers.anchors import present_labels
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor
from covey.core.sampling import sample_rows
from covey.kernels import in_chunks
from covey.spaces.cost import affordable
from covey.spaces.embedded import EmbeddedSpace
from covey.spaces.matrix import MatrixSpace
from covey.spaces.space import RowChoice, Space

_PAIRS_PER_CHUNK = 1 << 18
_CONTEST_ROWS = 2_000
_FEWEST_CONTEST_ROWS = 40  # for each cluster
_MOST_STORED = 3_000
_ALL_PAIRS = 30_000
_ALL_PAIRS_IF_WIDE = 10_000


def all_pairs_limit(space: Space) -> int:
    """Up to how many rows a pass over all pairs takes seconds at most."""
    return max(affordable(space, _ALL_PAIRS), _ALL_PAIRS_IF_WIDE)


def contest_sample(space: Space, k: int, seed: int) -> tuple[Ints, Space]:
    """The rows on which starts compete, and their space: `space` itself, if it is small."""
    size = max(_CONTEST_ROWS, _FEWEST_CONTEST_ROWS * k)
    rows = sample_rows(len(space), size, seed)
    return rows, space if len(rows) == len(space) else space.take(rows)


def stored(space: Space, monitor: Monitor) -> Space:
    """The space with its distances worked out once, if looking them up is cheaper."""
    costly = affordable(space, _ALL_PAIRS) < _ALL_PAIRS
    if costly and len(space) <= _MOST_STORED:
        return MatrixSpace(space.matrix(monitor.quiet()))
    return space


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


def nearest_rows(space: Space, centers: Ints, first: int = 0) -> Ints:
    """For every row from `first` on, which of `centers` is nearest."""

    def nearest(start: int, stop: int) -> Ints:
        return np.asarray(space.distances(centers, slice(first + start, first + stop)).argmin(0))

    chunk = max(_PAIRS_PER_CHUNK // len(centers), 64)
    parts = in_chunks(nearest, len(space) - first, chunk=chunk)
    return np.concatenate([np.empty(0, np.int32), *parts]).astype(np.int32)


def placed_by_medoids(space: Space, fitted_count: int, clustering: Clustering) -> Ints:
    assert clustering.medoids is not None
    present = present_labels(clustering)
    return present[nearest_rows(space, clustering.medoids[present], fitted_count)]


def coordinates_of(space: Space, rows: RowChoice) -> Floats | None:
    """Where the rows are, unless an embedding would have to be made to say so."""
    if isinstance(space, EmbeddedSpace):
        return None
    return np.asarray(space.vectors()[rows], np.float64)
