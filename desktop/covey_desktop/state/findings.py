"""The verdict and the profiles of the run on show, worked out once for every view."""

from PySide6.QtCore import QObject, QTimer, Signal

from covey.core.clustering import Clustering
from covey.profiles.profiles import Profiles, profile
from covey.quality.assessment import Assessment, assess
from covey_desktop.state.history import Entry
from covey_desktop.support.worker import TaskRunner

_SETTLE_MS = 150  # a line that is still being dragged makes a new run many times a second


class Findings(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.assessing, self.profiling = TaskRunner(self), TaskRunner(self)
        self._entry: Entry | None = None
        self._clustering: Clustering | None = None
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._start)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or self.assessing.busy or self.profiling.busy

    def follow(self, entry: Entry | None) -> None:
        clustering = entry.run.clustering if entry else None
        if entry is self._entry and clustering is self._clustering:
            return
        self._entry, self._clustering = entry, clustering
        self.assessing.cancel()
        self.profiling.cancel()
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

        if entry.profiles is None:
            self.profiling.start(lambda monitor: profile(run, monitor), profiled)
        if entry.assessment is None:
            self.assessing.start(lambda monitor: assess(run, monitor), assessed)
