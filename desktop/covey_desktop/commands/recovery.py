"""Keeping a recovery copy of unsaved work up to date."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey_desktop.support.copies import Copy
from covey_desktop.support.worker import TaskRunner

if TYPE_CHECKING:
    from covey.project import Project

COPY_DELAY_MS = 3000
_CELLS_A_MS = 1000  # a large table takes longer to write, and so is written less often


class RecoveryCopies(QObject):
    """`work` gives the unsaved work, if any, with its version."""

    refused = Signal(str)

    def __init__(self, parent: QObject, work: "Callable[[], tuple[int, Project] | None]") -> None:
        super().__init__(parent)
        self._work = work
        self._copy: Copy | None = None
        self._copied: int | None = None
        self._tasks = TaskRunner(self)
        self._tasks.refused.connect(self.refused)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep)

    def begin(self, recovered: Copy | None, version: int) -> None:
        if self._copy is not recovered:
            self.drop()
        self._copy, self._copied = recovered, version

    def keep_soon(self, cells: int = 0) -> None:
        if not self._timer.isActive():
            self._timer.start(COPY_DELAY_MS + cells // _CELLS_A_MS)

    def keep(self) -> None:
        if self._tasks.busy:
            self.keep_soon()
        elif write := self._writer():
            self._tasks.start(write, partial(setattr, self, "_copied"))

    def keep_now(self) -> None:
        self._timer.stop()
        self._tasks.cancel()
        if write := self._writer():
            with suppress(CoveyError):
                self._copied = write(Monitor())

    def drop(self) -> None:
        self._tasks.cancel()
        if self._copy:
            self._copy.discard()
        self._copy = self._copied = None

    def release(self) -> None:
        if self._copy:
            self._copy.release()

    def _writer(self) -> Callable[[Monitor], int] | None:
        if not (work := self._work()) or work[0] == self._copied:
            return None
        version, project = work
        try:
            self._copy = copy = self._copy or Copy.new(project.dataset.name)
        except OSError as error:
            self.refused.emit(str(error.strerror))
            return None

        def write(monitor: Monitor) -> int:
            from covey.project import save_project

            save_project(copy.path, project, monitor)
            if copy.discarded:  # while it was being written
                copy.path.unlink(missing_ok=True)
            return version

        return write
