"""What k-means asks of its rows, and the answers for dense ones."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any, NamedTuple, Self

import numpy as np

from covey.centers.nearest import nearest_center, squared_gap
from covey.core.arrays import Floats, Ints
from covey.kernels import in_chunks, kernel
from covey.spaces.dense import DenseSpace

_WIDE = 24  # from this many columns, vector instructions pay along a row
_ALL_COSTS_AT_ONCE = 1 << 20  # below this much work, the calls would cost more
_CELLS_PER_CHUNK = 1 << 20
_MOST_CHUNKS = 32
_MOST_PARTIAL_CELLS = 1 << 24


class Summary(NamedTuple):
    """The clusters of a labelling."""

    means: Floats
    masses: Floats
    squares: float
    """The weighted sum of squared distances to the means."""


class Rows(ABC):
    """Weighted rows. When `spherical`, they and their centres have length 1."""

    def __init__(self, points: Any, weights: Floats | None, spherical: bool) -> None:
        self.points = points
        self.count, self.columns = points.shape
        self.weights: Floats = (
            np.ones(self.count) if weights is None else np.ascontiguousarray(weights, np.float64)
        )
        self.spherical = spherical

    @property
    @abstractmethod
    def cells(self) -> int:
        """How many values are stored."""

    @abstractmethod
    def at(self, rows: Ints) -> Floats:
        """These rows, as dense centres."""

    @abstractmethod
    def costs(self, rows: Ints) -> Floats:
        """Squared distances from these rows to all."""

    @abstractmethod
    def nearest(self, centers: Floats) -> tuple[Ints, Floats]:
        """Each row's nearest centre, and the squared distance to it."""

    @abstractmethod
    def gaps(self, centers: Floats, labels: Ints) -> Floats:
        """Each row's squared distance to its own centre."""

    @abstractmethod
    def summarise(self, labels: Ints, near: Floats) -> Summary:
        """`near` holds a point near each cluster's mean; an empty cluster keeps it."""

    @abstractmethod
    def along(self, axis: Floats, origin: Floats) -> Floats:
        """`(points - origin) @ axis`."""

    @abstractmethod
    def combined(self, amounts: Floats, origin: Floats) -> Floats:
        """`amounts @ (points - origin)`."""

    def take(self, rows: Ints, weights: Floats | None = None) -> Self:
        kept = self.weights[rows] if weights is None else weights
        return type(self)(self.points[rows], kept, self.spherical)

    def centers_of(self, means: Floats) -> Floats:
        if not self.spherical:
            return means
        lengths = np.sqrt(np.einsum("ij,ij->i", means, means))
        centers: Floats = means / np.where(lengths > 0, lengths, 1)[:, None]
        centers[lengths == 0, 0] = 1  # opposite rows cancel, and any direction serves as well
        return centers

    def objective(self, summary: Summary, centers: Floats) -> float:
        """The weighted sum of squared distances to `centers`."""
        if centers is summary.means:
            return summary.squares
        offsets = centers - summary.means
        return summary.squares + float(np.einsum("i,ij,ij->", summary.masses, offsets, offsets))

    def fill_empty(self, labels: Ints, near: Floats) -> Summary:
        """Summarise, after giving each empty cluster the row that is worst off."""
        while not (summary := self.summarise(labels, near)).masses.all():
            near, empty = summary.means, int(summary.masses.argmin())
            row = worst_off(self.gaps(near, labels), labels)
            labels[row], near[empty] = empty, self.at(np.array([row]))[0]
        return summary


def as_doubles(points: Floats) -> Floats:
    """The one kind of array for which most kernels here are compiled; a copy only if need be."""
    return np.require(points, np.float64, ("C", "W"))


def worst_off(costs: Floats, labels: Ints) -> int:
    """The row that pays most, among those that are not alone in their cluster."""
    return int(np.where(np.bincount(labels)[labels] > 1, costs, -np.inf).argmax())


def fill_empty_clusters(labels: Ints, k: int, claims: Callable[[int], Floats]) -> int:
    """Give each empty cluster the row on which it has the greatest claim; count them."""
    empty = np.flatnonzero(np.bincount(labels, minlength=k) == 0)
    for label in empty:
        labels[worst_off(claims(int(label)), labels)] = label
    return len(empty)


def chunk_for(count: int, chunks: float, partial_cells: int) -> int:
    """Rows to a chunk, aiming at `chunks`, when each keeps partial sums of `partial_cells`."""
    affordable = min(_MOST_CHUNKS, _MOST_PARTIAL_CELLS // partial_cells)
    return -(-count // max(int(min(chunks, affordable)), 1))


class DenseRows(Rows):
    @property
    def cells(self) -> int:
        return int(self.points.size)

    @cached_property
    def _space(self) -> DenseSpace:
        return DenseSpace(self.points)

    def at(self, rows: Ints) -> Floats:
        return np.asarray(self.points[rows], np.float64)

    def costs(self, rows: Ints) -> Floats:
        if self.count * self.cells <= _ALL_COSTS_AT_ONCE:
            return self._all_costs[rows]
        return self._costs(rows)

    @cached_property
    def _all_costs(self) -> Floats:
        return self._costs(np.arange(self.count))

    def _costs(self, rows: Ints) -> Floats:
        if self.columns < _WIDE:
            distances = self._space.distances(rows)
            return np.asarray(np.square(distances, out=distances))
        out = np.empty((len(rows), self.count))
        chunk = max(_CELLS_PER_CHUNK // self.columns // 2, 1)
        in_chunks(_fill_costs, self.count, self.points, self.at(rows), out, chunk=chunk)
        return out

    def nearest(self, centers: Floats) -> tuple[Ints, Floats]:
        return nearest_center(self.points, centers)

    def gaps(self, centers: Floats, labels: Ints) -> Floats:
        out = np.empty(self.count)
        _fill_gaps(self.points, centers, labels, out)
        return out

    def along(self, axis: Floats, origin: Floats) -> Floats:
        return np.asarray(np.einsum("ij,j->i", self.points - origin, axis))

    def combined(self, amounts: Floats, origin: Floats) -> Floats:
        return np.asarray(np.einsum("i,ij->j", amounts, self.points - origin))

    def summarise(self, labels: Ints, near: Floats) -> Summary:
        chunk = chunk_for(self.count, self.cells / _CELLS_PER_CHUNK * 2, near.size)
        # Sums are taken about `near`. If that proves far off, digits were lost: go round again.
        for _ in range(4):
            arguments = (self.points, self.weights, labels, near)
            totals = reduce(np.add, in_chunks(_sum_about, self.count, *arguments, chunk=chunk))
            masses, squares = totals[:, -2], totals[:, -1]
            shifts = totals[:, :-2] / np.where(masses > 0, masses, 1)[:, None]
            excess = masses * (shifts**2).sum(axis=1)
            near = near + shifts
            if (excess <= 1e-3 * squares).all():
                break
        return Summary(near, masses.copy(), float(np.maximum(squares - excess, 0).sum()))


@kernel
def _fill_costs(start: int, stop: int, points: Floats, centers: Floats, out: Floats) -> None:
    for row in range(start, stop):
        for label in range(len(centers)):
            out[label, row] = squared_gap(points, row, centers, label)


@kernel
def _fill_gaps(points: Floats, centers: Floats, labels: Ints, out: Floats) -> None:
    for row in range(len(points)):
        out[row] = squared_gap(points, row, centers, labels[row])


@kernel(reorder=True, inline=True)
def add_row(
    points: Floats, row: int, weight: float, about: Floats, label: int, totals: Floats
) -> None:
    """Add to a cluster's totals: its offsets from `about`, then its mass, then its squares."""
    columns, square = points.shape[1], 0.0
    at, to = np.uint64(row), np.uint64(label)
    for column in range(columns):
        offset = points[at, column] - about[to, column]
        totals[to, column] += weight * offset
        square += offset * offset
    totals[to, np.uint64(columns)] += weight
    totals[to, np.uint64(columns + 1)] += weight * square


@kernel
def _sum_about(
    start: int, stop: int, points: Floats, weights: Floats, labels: Ints, near: Floats
) -> Floats:
    totals = np.zeros((len(near), points.shape[1] + 2))
    for row in range(start, stop):
        add_row(points, row, weights[row], near, labels[row], totals)
    return totals
