"""The data as it would be clustered, kept ready before any run."""

import threading
from functools import cached_property, partial

from PySide6.QtCore import QObject, Signal

from covey.algorithms.base import Algorithm
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.inputs.kind import kind_of
from covey.inputs.pipeline import prepare
from covey.prepare.planning import plan_columns
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.prepare.settings import Preparation
from covey_desktop.support.worker import TaskRunner


def _needs(algorithm: Algorithm | None) -> tuple[bool, bool]:
    """All that preparing asks of a method."""
    if algorithm is None:
        return False, False
    return algorithm.uses_counts, algorithm.uses_known_labels


class Preparer:
    """Prepares one dataset under one set of choices, from any thread.

    Methods with the same needs share one `Prepared`, and so its memory and its map.
    """

    def __init__(self, dataset: Dataset, preparation: Preparation) -> None:
        self.dataset, self.preparation = dataset, preparation
        self._ready: dict[object, Prepared] = {}
        self._lock = threading.Lock()

    @cached_property
    def plan(self) -> tuple[PlannedColumn, ...]:
        return plan_columns(self.dataset, self.preparation)

    def first_look(self) -> Preparation | None:
        """A quicker preparation to show meanwhile, if this one is slow."""
        plan = self.plan
        return kind_of(self.dataset, plan).first_look(self.dataset, self.preparation, plan)

    def prepare(
        self, algorithm: Algorithm | None, monitor: Monitor, instead: Preparation | None = None
    ) -> Prepared:
        """With no method, for a look at the data: by `first_look`, if there is one."""
        instead = instead if algorithm else self.first_look()
        needs = (*_needs(algorithm), instead is None)
        while not self._lock.acquire(timeout=0.02):
            monitor.check()
        try:
            if needs not in self._ready:
                self._ready[needs] = prepare(
                    self.dataset, instead or self.preparation, algorithm, monitor
                )
            return self._ready[needs]
        finally:
            self._lock.release()


class Preview(QObject):
    """Plans and prepares in the background whenever the data or the choices change."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.plan: tuple[PlannedColumn, ...] = ()
        self.prepared: Prepared | None = None
        self.problem = ""
        """Why the data cannot be clustered as it stands."""
        self.tasks = TaskRunner(self)
        self.tasks.refused.connect(self._refuse)
        self.preparer: Preparer | None = None

    def follow(self, dataset: Dataset | None, preparation: Preparation) -> None:
        earlier = self.preparer
        if earlier and earlier.dataset is dataset and earlier.preparation == preparation:
            return
        if not earlier or earlier.dataset is not dataset:
            self.plan, self.prepared = (), None
        self.problem = ""
        if dataset is None:
            self.preparer = None
            self.tasks.cancel()
        else:
            self._start(Preparer(dataset, preparation))

    def start_afresh(self) -> None:
        """Prepare again, as after the sentence model has come."""
        if earlier := self.preparer:
            self._start(Preparer(earlier.dataset, earlier.preparation))

    def _start(self, preparer: Preparer) -> None:
        self.preparer = preparer
        self.tasks.start(lambda _: preparer.plan, self._planned)

    def _planned(self, plan: tuple[PlannedColumn, ...]) -> None:
        assert self.preparer
        self.plan = plan
        self.tasks.start(partial(self.preparer.prepare, None), self._prepared)
        self.changed.emit()

    def _prepared(self, prepared: Prepared) -> None:
        self.prepared = prepared
        self.changed.emit()

    def _refuse(self, message: str) -> None:
        self.prepared, self.problem = None, message
        self.changed.emit()
