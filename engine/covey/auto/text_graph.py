"""A sample of texts, each linked to those most like it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.core.arrays import Floats, Ints, Mask, Sparse
from covey.core.monitor import Monitor
from covey.core.sampling import sample_rows
from covey.neighbors.nearest import nearest_neighbors
from covey.spaces.space import Space
from covey.spaces.texts import TextSpace

_NEIGHBORS = 30
_TEXTS_PER_NEIGHBOR = 6
_MOST_COPIES = 6  # more of one text would be linked only to each other
_UNRELATED = 1e-6


@dataclass(frozen=True, eq=False)
class TextGraph:
    rows: Ints
    """Of the whole space. Non-answers are left out."""
    space: Space
    neighbors: Ints
    cosines: Floats

    @staticmethod
    def of(space: Space, most: int, seed: int, monitor: Monitor) -> "TextGraph":
        """The sample, and its order, are the same whatever the order of the rows."""
        keys = keys_in(space)
        order = np.argsort(keys, kind="stable")
        copy = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
        rows = order[(copy < _MOST_COPIES) & ~non_answers_in(space)[order]]
        rows = rows[sample_rows(len(rows), most, seed)]
        return TextGraph.among(rows, space.take(rows), monitor)

    @staticmethod
    def among(rows: Ints, space: Space, monitor: Monitor) -> "TextGraph":
        count = int(np.clip(len(space) // _TEXTS_PER_NEIGHBOR, 2, _NEIGHBORS))
        if len(space) < 2:
            return TextGraph(rows, space, *np.empty((2, len(space), 0), np.int32))
        neighbors, distances = nearest_neighbors(space, count, monitor)
        return TextGraph(rows, space, neighbors, 1 - distances)

    @cached_property
    def wide(self) -> Sparse:
        return self._linked(self.neighbors.shape[1])

    @cached_property
    def narrow(self) -> Sparse:
        return self._linked(-(-self.neighbors.shape[1] // 2))

    def _linked(self, count: int) -> Sparse:
        from scipy.sparse import csr_array

        size, weights = len(self.rows), self.cosines[:, :count].ravel()
        ends = np.repeat(np.arange(size), count), self.neighbors[:, :count].ravel()
        links = csr_array((weights * (weights > _UNRELATED), ends), (size, size))
        return links + links.T


def keys_in(space: Space) -> Ints:
    """Equal for texts that are known to be equal."""
    return space.keys if isinstance(space, TextSpace) else np.arange(len(space))


def non_answers_in(space: Space) -> Mask:
    return space.non_answers if isinstance(space, TextSpace) else np.zeros(len(space), np.bool_)
