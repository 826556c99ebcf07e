"""The verdict, the profiles and the replay of the run on show, worked out once for every view."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from covey.core.clustering import Clustering
from covey.plots.replays.retelling import can_retell
from covey.prepare.prepared import Prepared
from covey.profiles.profiles import Profiles, profile
from covey.quality.assessment import Assessment, assess
from covey_desktop.state.history import Entry
from covey_desktop.state.iteration_history import IterationHistory
from covey_desktop.support.worker import TaskRunner

_SETTLE_MS = 150  # a line that is still being dragged makes a new run many times a second


class Findings(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.assessing, self.profiling = TaskRunner(self), TaskRunner(self)
        self._retelling = TaskRunner(self)
        self._tasks = (self.assessing, self.profiling, self._retelling)
        self._entry: Entry | None = None
        self._result: tuple[Clustering, Prepared] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._start)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or any(each.busy for each in self._tasks)

    def follow(self, entry: Entry | None) -> None:
        result = (entry.run.clustering, entry.run.prepared) if entry else None
        if entry is self._entry and result == self._result:
            return
        self._entry, self._result = entry, result
        for each in self._tasks:
            each.cancel()
        self._timer.stop()
        if entry:
            self._timer.start()

    def _start(self) -> None:
        entry = self._entry
        assert entry
        run = entry.run

        def assessed(assessment: Assessment) -> None:
            entry.assessment = assessment
            self.changed.emit()

        def profiled(profiles: Profiles) -> None:
            entry.describe(profiles)
            self.changed.emit()

        def retold(iterations: IterationHistory) -> None:
            entry.iterations = iterations
            self.changed.emit()

        if not entry.iterations and can_retell(run):
            self._retelling.start(partial(IterationHistory.retelling, run), retold)
        if entry.profiles is None:
            self.profiling.start(lambda monitor: profile(run, monitor), profiled)
        if entry.assessment is None:
            self.assessing.start(lambda monitor: assess(run, monitor), assessed)
