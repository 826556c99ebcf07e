"""Progress, snapshots and cancellation, between a computation and its caller."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import Candidate
from covey.core.errors import Cancelled

T = TypeVar("T")

_SECONDS_BETWEEN_RESTS = 0.01


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A method's state after one iteration. Its arrays are copies that the receiver may keep.

    Coordinates are those of `Space.vectors()`, as in `Clustering`.
    """

    iteration: int
    labels: Ints
    restart: int = 0
    objective: float | None = None
    moved: int | None = None
    centers: Floats | None = None
    medoids: Ints | None = None
    covariances: Floats | None = None
    radii: Floats | None = None
    climbers: Floats | None = None
    """Where a sample of rows has got to on its way up the density."""


class Monitor:
    """Hears how work is going and can stop it. `Monitor()` hears nothing.

    Callbacks may be called from any of the engine's threads.
    """

    def __init__(
        self,
        on_progress: Callable[[str, float | None], None] | None = None,
        on_snapshot: Callable[[Snapshot], None] | None = None,
        on_candidate: Callable[[Candidate], None] | None = None,
    ) -> None:
        self.flag = np.zeros(1, np.uint8)
        """Set on cancelling. A long kernel polls it with `covey.kernels.stopped`."""
        self.stage_name = ""
        self._on_progress = on_progress
        self._on_snapshot = on_snapshot
        self._on_candidate = on_candidate
        self._span = (0.0, 1.0)

    @property
    def watched(self) -> bool:
        """Whether anyone receives snapshots."""
        return self._on_snapshot is not None

    def cancel(self) -> None:
        self.flag[0] = 1

    def check(self) -> None:
        """Raise `Cancelled` if asked to stop. Every other report does so too."""
        if self.flag[0]:
            raise Cancelled

    def stage(self, name: str) -> None:
        """Name the work that starts now, in the user's words."""
        self.check()
        self.stage_name = name
        if self._on_progress:
            self._on_progress(name, self._span[0] or None)

    def progress(self, done: float, total: float) -> None:
        self.check()
        if self._on_progress:
            start, width = self._span
            self._on_progress(self.stage_name, start + width * min(done / max(total, 1e-12), 1.0))

    def snapshot(self, make: Callable[[], Snapshot]) -> None:
        """Report an iteration. `make` is called at once, and only if someone is watching."""
        self.check()
        if self._on_snapshot:
            self._on_snapshot(make())

    def candidate(self, candidate: Candidate) -> None:
        self.check()
        if self._on_candidate:
            self._on_candidate(candidate)

    def part(self, start: float, stop: float) -> "Monitor":
        """A monitor whose progress fills only that share of this one's."""
        part = copy(self)
        part._span = (self._span[0] + self._span[1] * start, self._span[1] * (stop - start))
        return part

    def quiet(self) -> "Monitor":
        """A monitor that is cancelled with this one but reports nothing."""
        quiet = Monitor()
        quiet.flag = self.flag
        return quiet

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make this the monitor that hears of, and can stop, work that is handed none."""
        token = _active.set(self)
        try:
            yield
        finally:
            _active.reset(token)


_active: ContextVar[Monitor] = ContextVar("monitor")


def active_monitor() -> Monitor:
    return _active.get(None) or Monitor()


def paced(items: Iterable[T]) -> Iterator[T]:
    """For a loop of many short NumPy calls, which can be stopped and which rests now and then.

    Each call lets go of the GIL and takes it back before a waiting thread has woken, so without a
    rest the window could wait until the loop ends.
    """
    monitor, rested = active_monitor(), time.perf_counter()
    for item in items:
        if time.perf_counter() - rested > _SECONDS_BETWEEN_RESTS:
            monitor.check()
            time.sleep(_SECONDS_BETWEEN_RESTS / 50)
            rested = time.perf_counter()
        yield item
