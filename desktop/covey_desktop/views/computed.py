"""Values that a view needs, worked out off the GUI thread and only while they are wanted."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import QObject

from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey_desktop.support.worker import TaskRunner

T = TypeVar("T")
Key = tuple[object, ...]


def same(first: Key | None, second: Key) -> bool:
    """Whether two keys hold equal things. Arrays must be the very same ones."""
    if first is None or len(first) != len(second):
        return False
    return all(
        one is other or (type(one) is type(other) is not np.ndarray and one == other)
        for one, other in zip(first, second, strict=True)
    )


class Computed(Generic[T]):
    """The result of some work, kept for as long as the key it was asked for stays the same."""

    def __init__(
        self, parent: QObject, on_ready: Callable[[], None], kept: int = 1, patient: bool = False
    ) -> None:
        self.problem = ""
        """Why the work that was last asked for gave nothing."""
        self._on_ready, self._kept = on_ready, kept
        self._results: list[tuple[Key, T]] = []
        self._asked: Key | None = None
        self.tasks = TaskRunner(parent, patient)
        self.tasks.failed.connect(lambda: self._fail(tr("This view could not be drawn.")))
        self.tasks.refused.connect(self._fail)

    def get(self, key: Key, work: Callable[[Monitor], T]) -> T | None:
        """The result if it is ready. Otherwise the work starts, and `on_ready` is called later."""
        for known, result in self._results:
            if same(known, key):
                self.pause()
                return result
        if not same(self._asked, key):
            self._asked, self.problem = key, ""
            self.tasks.start(work, lambda result: self._keep(key, result))
        return None

    @property
    def latest(self) -> T | None:
        """The last result, whatever it was asked for: something to show until the next."""
        return self._results[0][1] if self._results else None

    def pause(self) -> None:
        """Drop any work under way. Asking again starts it again."""
        self._asked, self.problem = None, ""
        self.tasks.cancel()

    def _keep(self, key: Key, result: T) -> None:
        self._results = [(key, result), *self._results[: self._kept - 1]]
        self._on_ready()

    def _fail(self, problem: str) -> None:
        self.problem = problem
        self._on_ready()
