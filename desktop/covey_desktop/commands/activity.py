"""Reading and writing in the background, with its progress and Stop in the status bar."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.worker import TaskRunner
from covey_desktop.widgets.banner import Banner
from covey_desktop.widgets.parts import Progress, button, row

T = TypeVar("T")

_WORDS_WIDTH = 460


class Activity(QWidget):
    busy_changed = Signal()

    def __init__(self, banner: Banner) -> None:
        super().__init__()
        self._banner = banner
        self._titles: dict[TaskRunner, str] = {}
        self._writers: list[TaskRunner] = []
        self.words = named(plain_label(tone="muted"), "activity", tr("Background work"))
        self._progress = Progress("activity-progress")
        self._progress.setFixedWidth(140)
        self._stop = button("activity-stop", tr("Stop"), self.stop, "link")
        self._folder = QUrl()
        self._show_folder = button(
            "show-folder",
            tr("Show the folder"),
            lambda: QDesktopServices.openUrl(self._folder),
            "link",
        )
        parts = (self.words, self._show_folder, self._progress, self._stop)
        self.setLayout(row(*parts, gap=10, margins=(0, 0, 10, 0)))
        self.setMinimumHeight(self._stop.sizeHint().height())
        self._catch_up()

    @property
    def busy(self) -> bool:
        return any(task.busy for task in self._titles)

    @property
    def writing(self) -> bool:
        return any(task.busy for task in self._writers)

    def start(
        self,
        title: str,
        work: Callable[[Monitor], T],
        on_done: Callable[[T], object],
        on_refused: Callable[[str], object] | None = None,
    ) -> TaskRunner:
        """Each piece of work has its own runner: a second export does not end the first."""
        for finished in [task for task in self._titles if not task.busy]:
            del self._titles[finished]
            finished.deleteLater()
        task = TaskRunner(self)
        self._titles[task] = title
        task.refused.connect(on_refused or self._banner.tell)
        task.ticked.connect(self._catch_up)
        task.busy_changed.connect(self._catch_up)
        task.busy_changed.connect(self.busy_changed)
        self._banner.hide()
        task.start(work, on_done)
        return task

    def write(
        self, path: Path, work: Callable[[Monitor], None], then: Callable[[], object] | None = None
    ) -> None:
        def written(_: None) -> None:
            self.say(tr("Saved {file}", file=path.name))
            self._folder = QUrl.fromLocalFile(path.absolute().parent)
            self._show_folder.show()
            if then:
                then()

        self._writers = [task for task in self._writers if task.busy]
        self._writers.append(self.start(tr("Saving {file}", file=path.name), work, written))

    def stop(self) -> None:
        for task in list(self._titles):
            task.cancel()

    def say(self, words: str) -> None:
        self._show_folder.hide()
        metrics = self.words.fontMetrics()
        self.words.setText(metrics.elidedText(words, Qt.TextElideMode.ElideMiddle, _WORDS_WIDTH))

    def _catch_up(self) -> None:
        task = next((task for task in self._titles if task.busy), None)
        stage, share = task.progress if task else ("", 0.0)
        self.say(f"{stage or self._titles[task]}…" if task else "")
        self._progress.show_share(share)
        self._progress.setVisible(task is not None)
        self._stop.setVisible(task is not None)
