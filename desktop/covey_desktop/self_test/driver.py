"""Working the real window from code."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Self

from PySide6.QtCore import QEventLoop, QTimer

from covey.algorithms.catalog import method_named
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.kernels import compiler
from covey.runs.recipe import Run
from covey_desktop.app.application import start_application
from covey_desktop.app.main_window import MainWindow
from covey_desktop.state.session import Session
from covey_desktop.support import worker
from covey_desktop.views.view import View
from covey_desktop.widgets.controls import Segments

_PATIENCE_SECONDS = 1800  # an old processor compiles all its kernels first
_PATIENCE_AT_EXIT_MS = 60_000
_POLL_MS = 5


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise AssertionError(complaint)


class Driver:
    """Each step returns once the window is idle, and raises whatever went wrong meanwhile."""

    def __init__(self, compile_aside: bool) -> None:
        self._faults: list[BaseException] = []
        self._application = start_application()
        self._application.take_charge()
        self._application.fault_met.connect(self._faults.append)
        self.window = MainWindow()
        self.window.resize(1280, 720)
        if compile_aside:
            compiler.enable()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.window.loader.done:
            self.window.workspace.projects.give_up()
        self.window.close()
        self.window.wind_up(_PATIENCE_AT_EXIT_MS)

    @property
    def session(self) -> Session:
        return self.window.workspace.session

    def start(self) -> None:
        self.window.show()
        self._wait(lambda: self.window.loader.done)

    def open(self, path: Path) -> None:
        self.session.load(None)  # or the window would ask whether to save
        self.window.open_path(path)
        self._expect(lambda: self.session.dataset)

    def run(self, method: str, **settings: Any) -> Run:
        before = len(self.session.history)
        self.session.start(method_named(method).build(settings))
        self._expect(lambda: len(self.session.history) > before)
        return self.session.history[-1].run

    def pages(self) -> Iterator[View]:
        """Draw each page of each view on offer in turn."""
        views = self.window.workspace.views
        for name in views.names():
            view = views.show_view(name)
            assert view
            self.draw(view)
            yield view
            for segments in view.toolbar.findChildren(Segments):
                for button in segments.buttons.values():
                    if button.isVisible() and not button.isChecked():
                        button.click()
                        self.draw(view)
                        yield view

    def draw(self, view: View) -> None:
        self.settle()
        view.grab()
        self.settle()

    def settle(self) -> None:
        for _ in range(2):  # one job's end can start the next
            self._wait(lambda: not (worker.any_busy() or self.session.findings.busy))

    def _expect(self, outcome: Callable[[], object]) -> None:
        self.settle()
        if outcome() in (None, False):
            raise CoveyError(self.window.banner.message.text() or tr("Nothing happened."))

    def _wait(self, done: Callable[[], bool]) -> None:
        deadline, loop = time.monotonic() + _PATIENCE_SECONDS, QEventLoop()
        while True:
            QTimer.singleShot(_POLL_MS, loop.quit)
            loop.exec()
            if self._faults:
                first = self._faults[0]
                self._faults.clear()
                raise first
            if done():
                return
            require(time.monotonic() < deadline, tr("The window never became idle."))
