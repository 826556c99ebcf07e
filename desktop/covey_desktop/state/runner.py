"""The run that is under way."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from covey.algorithms.base import Algorithm
from covey.core.clustering import Candidate
from covey.core.messages import tr
from covey.core.monitor import Monitor, Snapshot
from covey.plots.replays.narration import narration_of
from covey.prepare.prepared import Prepared
from covey.profiles.profiles import suggested_names
from covey.runs.carrying import carried_from
from covey.runs.recipe import Recipe, Run, run_recipe
from covey_desktop.state.history import counted_up
from covey_desktop.state.iteration_history import IterationHistory
from covey_desktop.state.preview import Preparer
from covey_desktop.support.worker import TaskRunner


class Runner(QObject):
    """Gathers all that the engine reports, and passes on only the latest at each tick."""

    changed = Signal()
    finished = Signal(object, object, str)
    """The run, its iterations and its note."""
    stopped = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running = False
        self.prepared: Prepared | None = None
        self.iterations: IterationHistory | None = None
        self.snapshot: Snapshot | None = None
        self.candidates: tuple[Candidate, ...] = ()
        self.algorithm: Algorithm | None = None
        self.first_answer: Run | None = None
        """From a quicker preparation, while the one that was asked for is made."""
        self.started_at = 0.0
        self._firsts: list[Run] = []
        self._arrived: list[Candidate] = []
        self._ready: list[Prepared] = []
        self.tasks = TaskRunner(self)
        self.tasks.ticked.connect(self._catch_up)
        self.tasks.failed.connect(self._abandon)

    def start(self, preparer: Preparer, algorithm: Algorithm, earlier: Sequence[Run]) -> None:
        """Names, colours and merges are carried over from `earlier`, the likeliest first."""
        self.drop()
        iterations, ready, firsts = IterationHistory(), self._ready, self._firsts
        recipe = Recipe(algorithm, preparer.preparation)

        def work(monitor: Monitor) -> Run:
            if quicker := preparer.first_look():
                quiet, rough = monitor.quiet(), Recipe(algorithm, quicker)
                monitor.stage(tr("Grouping the texts by their words"))
                first = run_recipe(
                    preparer.dataset, rough, quiet, preparer.prepare(algorithm, quiet, quicker)
                )
                firsts.append(counted_up(replace(first, names=suggested_names(first, quiet))))
            ready.append(preparer.prepare(algorithm, monitor))
            run = run_recipe(preparer.dataset, recipe, monitor, ready[0])
            return counted_up(carried_from(earlier, run))

        def done(run: Run) -> None:
            iterations.finish(run.clustering.restart, run.numbering, narration_of(run))
            self.finished.emit(run, None if run.edits else iterations, "")

        self.iterations, self.algorithm = iterations, algorithm
        self.tasks.start(work, done, iterations.add, self._arrived.append)
        self._begin()

    def derive(self, work: Callable[[Monitor], Run], note: str, then: Callable[[], object]) -> None:
        def done(run: Run) -> None:
            self.finished.emit(run, None, note)
            then()

        self.drop()
        self.tasks.start(lambda monitor: counted_up(work(monitor)), done)
        self._begin()

    def stop(self) -> None:
        if self.running:
            first = self.first_answer
            self._abandon()
            if first:
                self.finished.emit(replace(first, names={}), None, "")
            self.stopped.emit()

    def drop(self) -> None:
        """Forget the work under way, and leave it to the caller to say so."""
        self.running = False
        self.algorithm = self.prepared = self.iterations = self.snapshot = None
        self.candidates, self._arrived, self._ready = (), [], []
        self.first_answer, self._firsts = None, []
        self.tasks.cancel()

    def _begin(self) -> None:
        self.running, self.started_at = True, time.monotonic()
        self.changed.emit()

    def _abandon(self) -> None:
        self.drop()
        self.changed.emit()

    def _catch_up(self) -> None:
        if self._firsts:
            if self.first_answer is None:  # it stays on show until the result replaces it
                self.first_answer = first = self._firsts[0]
                self.prepared, self.snapshot = first.prepared, Snapshot(0, first.clustering.labels)
        elif self._ready and self.iterations is not None:
            self.prepared = self._ready[0]
            self.snapshot = self.iterations.newest() or self.snapshot
        if len(self._arrived) != len(self.candidates):
            self.candidates = tuple(sorted(self._arrived, key=lambda each: -each.merit))
        self.changed.emit()
