"""Another way to prepare rows, as a map from the coordinates that they already have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class AddedCategory:
    """A category that was not among the coordinates."""

    name: str
    shares: Floats
    """Of the rows, for each level. A missing or unseen level is given these."""

    def indicators(self, codes: Floats) -> Floats:
        marks = codes[:, None] == np.arange(len(self.shares))
        return np.where(marks.any(axis=1, keepdims=True), marks, self.shares)


@dataclass(frozen=True, eq=False)
class Lens:
    """Picks features, bends and stretches each, and then may flatten one direction."""

    name: str
    features: Ints
    """Columns of the coordinates, which the indicators of `added` follow."""
    origins: Floats
    knees: Floats
    """Where above 0, a feature becomes its logarithm, flattened within this of its origin.
    Where below 0, it is a logarithm that is undone, and grows e-fold in this much."""
    factors: Floats
    added: tuple[AddedCategory, ...] = ()
    flattened: Floats | None = None
    """A direction; at length 1 it is removed, and at less it is only shortened."""

    def apply(self, widened: Floats) -> Floats:
        """`widened` is the coordinates with the indicators of `added` after them."""
        points = np.ascontiguousarray(widened.take(self.features, axis=1), np.float64)
        points -= self.origins
        logged = np.flatnonzero(self.knees > 0)
        points[:, logged] = np.arcsinh(points[:, logged] / self.knees[logged])
        raised = np.flatnonzero(self.knees < 0)
        points[:, raised] = np.expm1(np.minimum(points[:, raised] / -self.knees[raised], 100))
        points *= self.factors
        if self.flattened is not None:
            points -= np.outer(points @ self.flattened, self.flattened)
        return points

    def widen(self, vectors: Floats, codes: Sequence[Floats]) -> Floats:
        """`codes` has an entry for each of `added`."""
        marks = [each.indicators(cells) for each, cells in zip(self.added, codes, strict=True)]
        return np.hstack((vectors, *marks)) if marks else vectors

    def undo(self, points: Floats, place: int) -> Floats:
        """The feature behind one column of `points`, for a lens that flattens nothing."""
        values = points[..., place] / self.factors[place]
        if (knee := self.knees[place]) > 0:
            values = knee * np.sinh(values)
        elif knee < 0:
            values = -knee * np.log(np.maximum(values + 1, 1e-12))
        return np.asarray(values + self.origins[place])
