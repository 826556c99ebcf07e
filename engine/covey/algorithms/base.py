"""What every method is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from covey.core.arrays import Ints, Mask
from covey.core.clustering import Clustering
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import settings_of
from covey.spaces.space import Space


@dataclass(frozen=True)
class Algorithm(ABC):
    """A frozen dataclass of `Param`-annotated fields, with a `run`."""

    takes_k: ClassVar[bool] = False
    """Whether its setting `k` fixes the number of clusters."""
    instead_of_k: ClassVar[frozenset[str]] = frozenset()
    """Settings that fix the number of clusters in some other way."""
    adjustable: ClassVar[frozenset[str]] = frozenset()
    """Parameters that `adjust` can change without starting again."""
    seeks_groups: ClassVar[bool] = True
    """False for a method that shares rows out, whose clusters are not judged as groups."""
    uses_row_weights: ClassVar[bool] = False
    uses_counts: ClassVar[bool] = False
    """Whether it wants the file's own counts, unscaled."""
    uses_known_labels: ClassVar[bool] = False
    """Whether it learns from `Space.known`."""
    objective_name: ClassVar[str] = tr("Objective")

    @abstractmethod
    def run(self, space: Space, monitor: Monitor) -> Clustering:
        """Cluster the space's rows, or refuse with `CoveyError`."""

    def with_k(self, k: int) -> Self:
        """The same method, making `k` clusters. Arrays such as starting centres are dropped."""
        defaults = {
            name: setting.default
            for name, setting in settings_of(type(self)).items()
            if name in self.instead_of_k or np.ndim(getattr(self, name))
        }
        return replace(self, **(defaults | {"k": k}))

    def each_k(self, space: Space, ks: Sequence[int], monitor: Monitor) -> Iterator[Clustering]:
        """The result for each of `ks` that the rows allow."""
        found = None
        for k in ks:
            if found and "k" in self.adjustable:
                found = self.with_k(k).adjust(space, found, monitor)
            else:
                found = self.with_k(k).run(space, monitor)
            yield found

    def for_subsample(self, rows: Ints, k: int, seed: int) -> Self:
        """The method as it is run again on some of the rows, where it had found `k` clusters."""
        again = self.with_k(k) if self.takes_k else self.for_rows(rows)
        seeded: dict[str, Any] = {"seed": seed} if "seed" in settings_of(type(self)) else {}
        return replace(again, **seeded)

    def for_rows(self, rows: Ints | Mask) -> Self:
        """With any setting that has an entry for each row cut down to these."""
        return self

    def label_column(self) -> str | None:
        """The column that it has been told to learn from."""
        return None

    def bandwidth_of(self, clustering: Clustering) -> float | None:
        """That of the kernel density on which the result rests, if it rests on one."""
        return None

    def adjust(self, space: Space, earlier: Clustering, monitor: Monitor) -> Clustering:
        """What `run` would give, from a result that differs only in `adjustable` parameters.

        `earlier` may have been renumbered. Fast enough to follow a dragged line.
        """
        return self.run(space, monitor)

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints | None:
        """Labels for the rows that follow the `fitted_count` which `clustering` is about.

        None sends each to the cluster of the nearest of those.
        """
        return None
