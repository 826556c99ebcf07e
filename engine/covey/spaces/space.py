"""What a method may ask of the rows it clusters."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np

from covey.core.arrays import Floats, Ints, Sparse
from covey.core.errors import CoveyError
from covey.core.messages import trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.kernels import in_chunks
from covey.spaces.metrics import Metric, traits_of
from covey.spaces.variables import Variables

RowChoice: TypeAlias = slice | Ints
ALL = slice(None)

_PAIRS_PER_CHUNK = 1 << 19


class Mixed(NamedTuple):
    """A table's numbers and categories, kept apart."""

    numbers: Floats
    """Rows × number columns, scaled and weighted, with no gaps."""
    codes: Ints
    """Rows × category columns: each cell's level, or -1 where it is missing."""
    code_weights: Floats


class Known(NamedTuple):
    """A label column."""

    codes: Ints
    """Each row's index into `names`, or -1 where it has no label."""
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Minkowski:
    """Points whose p-norm distances rise and fall with the space's own, for trees and grids."""

    points: Floats
    p: float
    """1, 2 or infinity."""
    to_distance: Callable[[Any], Any]
    """From lengths under the norm to the space's distances."""


class Space(ABC):
    """Rows and the distance between them. Never altered once made."""

    metric: str
    weights: Floats | None = None
    """How many rows each stands for; all above zero."""
    known: Known | None = None
    mixed: Mixed | None = None
    variables: Variables | None = None
    sparse: Sparse | None = None
    """The rows themselves, if sparse: of length 1 under cosine."""
    counts: Sparse | None = None
    """The counts behind `sparse`, before any weighting."""
    features: Literal["words", "items"] | None = None
    """What the columns of `counts` are, where they have names."""
    graph: Sparse | None = None
    """Symmetric similarities that came with the data: a network or a similarity matrix."""
    rescalable: bool = False
    """Whether the columns are as a program gave them, so that `auto` may rescale them."""
    averaged: bool = False
    """Whether rows will be shown as their cluster's mean, as colours are, so must lie near it."""

    @property
    def traits(self) -> Metric:
        return traits_of(self.metric)

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def fill(self, rows: RowChoice, others: RowChoice, out: Floats) -> None:
        """Write the distances from `rows` to `others` into `out`, on this thread.

        `out` is C-contiguous, float32 or float64. Slices are the fast way to name rows.
        """

    @abstractmethod
    def vectors(self) -> Floats:
        """Dense coordinates, for methods that average rows: C-contiguous, float32 or float64.

        The rows themselves where they have coordinates, otherwise an embedding made once.
        """

    @abstractmethod
    def distinct_rows(self, enough: int) -> int:
        """How many different rows there are, counting no further than `enough`."""

    @abstractmethod
    def _keep(self, rows: Ints) -> None:
        """In a fresh copy, cut the subclass's own arrays down to `rows`."""

    def vector_notices(self) -> tuple[Notice, ...]:
        """What the user should know when a method works on `vectors()`."""
        return ()

    def minkowski(self) -> Minkowski | None:
        return None

    def count(self, rows: RowChoice) -> int:
        return len(range(len(self))[rows]) if isinstance(rows, slice) else len(rows)

    def distances(self, rows: RowChoice, others: RowChoice = ALL) -> Floats:
        """A block of distances, computed on this thread."""
        out = np.empty((self.count(rows), self.count(others)))
        self.fill(rows, others, out)
        return out

    def distances_from(self, row: int) -> Floats:
        line: Floats = self.distances(slice(row, row + 1))[0]
        return line

    def matrix(self, monitor: Monitor | None = None, dtype: type = np.float64) -> Floats:
        """Every distance, in a new array. Call `require_memory` first."""
        out: Floats = np.empty((len(self), len(self)), dtype)
        in_chunks(
            lambda start, stop: self.fill(slice(start, stop), ALL, out[start:stop]),
            len(self),
            chunk=max(8, _PAIRS_PER_CHUNK // max(len(self), 1)),
            monitor=monitor,
        )
        return out

    def take(self, rows: Ints) -> Self:
        """These rows, in this order, with the same distances between them."""
        part = copy(self)
        for name in ("weights", "sparse", "counts"):
            if (whole := getattr(self, name)) is not None:
                setattr(part, name, whole[rows])
        if self.known:
            part.known = self.known._replace(codes=self.known.codes[rows])
        if self.mixed:
            numbers, codes, code_weights = self.mixed
            part.mixed = Mixed(numbers[rows], codes[rows], code_weights)
        if self.variables:
            part.variables = self.variables.take(rows)
        if self.graph is not None:
            part.graph = self.graph[rows][:, rows]
        part._keep(rows)
        return part

    def having(self, **attributes: Any) -> Self:
        """The same rows with `weights`, `known`, `mixed` or the like attached."""
        twin = copy(self)
        vars(twin).update(attributes)
        return twin

    def require_distinct(self, k: int) -> None:
        """Refuse to make more clusters than there are different rows."""
        found = self.distinct_rows(k)
        if found < k:
            raise too_few_rows(k, found)


def too_few_rows(k: int, found: int) -> CoveyError:
    return CoveyError(
        trn(
            "{k:,} clusters cannot be made: there is only {count} different row. Ask for {count} "
            "or fewer.",
            "{k:,} clusters cannot be made: there are only {count} different rows. Ask for {count} "
            "or fewer.",
            found,
            k=k,
        )
    )


def count_distinct(points: Floats, enough: int) -> int:
    """Different rows of an array, up to `enough`. The first few nearly always settle it."""
    head = 2 * enough + 16
    while True:
        lines = np.ascontiguousarray(points[:head] + 0.0)  # adding zero turns -0.0 into 0.0
        found = len(np.unique(lines.view(f"V{lines.strides[0]}")))
        if found >= enough or head >= len(points):
            return min(found, enough)
        head *= 16
