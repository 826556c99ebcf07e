"""Running the engine away from the GUI thread."""

import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal
from shiboken6 import isValid

from covey.core.clustering import Candidate
from covey.core.errors import Cancelled, CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor, Snapshot

T = TypeVar("T")

_STACK_SIZE = 16 << 20  # LLVM recurses deeply, and macOS gives a thread only 512 kB
_TICK_MS = 33
_NICENESS = 4  # with every core busy, the window still comes first
_unfinished: "set[_Job]" = set()


class _Job(QThread):
    """One piece of work. It only stores what happens; its runner looks, on the GUI thread."""

    def __init__(
        self,
        runner: "TaskRunner",
        work: Callable[[Monitor], Any],
        on_done: Callable[[Any], object],
        on_snapshot: Callable[[Snapshot], None] | None,
        on_candidate: Callable[[Candidate], None] | None,
    ) -> None:
        super().__init__()
        self.runner, self.work, self.on_done = runner, work, on_done
        self.monitor = Monitor(self._note_progress, on_snapshot, on_candidate)
        self.progress: tuple[str, float | None] = ("", None)
        self.result: Any = None
        self.error: BaseException | None = None
        self.setStackSize(_STACK_SIZE)
        self.finished.connect(self._report)

    def run(self) -> None:
        try:
            if sys.platform == "linux":  # which ignores Qt's priorities, and is nice by the thread
                os.nice(_NICENESS)
            with self.monitor.active():
                self.result = self.work(self.monitor)
        except MemoryError:
            self.error = CoveyError(tr("There is not enough free memory for this."))
        except BaseException as error:  # a panic in a Rust library is no Exception
            self.error = error

    def _note_progress(self, stage: str, share: float | None) -> None:
        self.progress = (stage, share)

    def _report(self) -> None:
        self.wait()
        _unfinished.discard(self)
        try:
            if isValid(self.runner):
                self.runner._finish(self)
        finally:
            # The monitor refers back to this job; large results must not wait for a collection.
            del self.work, self.on_done, self.result, self.error, self.monitor
            self.deleteLater()


class TaskRunner(QObject):
    """Background work in which the latest request wins: `runner.start(work, on_done)`.

    A new request cancels the one under way, whose result is dropped. A `patient` runner lets that
    one finish and report first, so that a dragged line is followed while it still moves.
    """

    busy_changed = Signal()
    ticked = Signal()
    """About thirty times a second while busy: the time to look at `progress`."""
    failed = Signal()
    """The work ended in an error of any kind."""
    refused = Signal(str)
    """A `CoveyError`'s message. Any other error goes to `sys.excepthook`."""

    def __init__(self, parent: QObject, patient: bool = False) -> None:
        super().__init__(parent)
        self._patient = patient
        self._job: _Job | None = None
        self._next: _Job | None = None
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self.ticked)

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def progress(self) -> tuple[str, float | None]:
        """The stage's name, and the share done if it is known."""
        return self._job.progress if self._job else ("", None)

    def start(
        self,
        work: Callable[[Monitor], T],
        on_done: Callable[[T], object],
        on_snapshot: Callable[[Snapshot], None] | None = None,
        on_candidate: Callable[[Candidate], None] | None = None,
    ) -> None:
        """`on_done` is called on the GUI thread; the other two on the engine's threads."""
        job = _Job(self, work, on_done, on_snapshot, on_candidate)
        if self._job and self._patient:
            self._next = job
            return
        if self._job:
            self._job.monitor.cancel()
        self._switch_to(job)

    def cancel(self) -> None:
        """Returns at once. Nothing more is heard of the work."""
        self._next = None
        if self._job:
            self._job.monitor.cancel()
            self._switch_to(None)

    def _switch_to(self, job: _Job | None) -> None:
        was_busy, self._job = self.busy, job
        if job:
            _unfinished.add(job)
            job.start(QThread.Priority.LowPriority)
            self._timer.start()
        else:
            self._timer.stop()
        if was_busy != self.busy:
            self.busy_changed.emit()

    def _finish(self, job: _Job) -> None:
        if job is not self._job:
            return
        following, self._next = self._next, None
        self._switch_to(following)
        if job.monitor.flag[0] or isinstance(job.error, Cancelled):
            return
        if job.error is None:
            job.on_done(job.result)
            return
        self.failed.emit()
        if isinstance(job.error, CoveyError):
            self.refused.emit(str(job.error))
        else:
            sys.excepthook(type(job.error), job.error, job.error.__traceback__)


def any_busy() -> bool:
    """Whether any job, cancelled or not, has yet to report."""
    return bool(_unfinished)


def stop_all(patience_ms: int = 60_000) -> bool:
    """Cancel every job and wait for its thread. Says whether all of them ended."""
    for job in _unfinished:
        job.monitor.cancel()
        job.runner._next = None
    return all(job.wait(patience_ms) for job in _unfinished)
