"""Loading the engine behind a window that is already up."""

import gc
import threading
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import chain

from PySide6 import QtCore, QtGui, QtWidgets

from covey_desktop.support.overrides import guard_overrides

_REST_MS = 2
_SLICE_SECONDS = 0.008


class Loader(QtCore.QObject):
    """Imports a module on a thread, then takes `steps` one at a time between events."""

    def __init__(self, parent: QtCore.QObject, module: str, steps: Iterator[None]) -> None:
        super().__init__(parent)
        self._steps = chain(_making_qt_classes(), _importing(module), guard_overrides(), steps)
        self._waiting: list[Callable[[], object]] | None = []
        self._timer = QtCore.QTimer(self, interval=_REST_MS, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self._timer.start()

    @property
    def done(self) -> bool:
        return self._waiting is None

    def then(self, work: Callable[[], object]) -> None:
        """Do this now if everything is loaded, and otherwise as soon as it is."""
        if self._waiting is None:
            work()
        else:
            self._waiting.append(work)

    def _advance(self) -> None:
        for _ in self._steps:
            self._timer.start()
            return
        gc.freeze()  # modules live for ever; no collection need look at them again
        waiting, self._waiting = self._waiting or [], None
        for work in waiting:
            work()


def _making_qt_classes() -> Iterator[None]:
    """PySide makes a class on its first use, which two threads must not come to at once."""
    rested = time.perf_counter()
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name, None)
            if time.perf_counter() - rested > _SLICE_SECONDS:
                yield
                rested = time.perf_counter()


def _importing(module: str) -> Iterator[None]:
    thread = threading.Thread(target=import_module, args=(module,), name="covey-loader")
    thread.start()
    while thread.is_alive():
        yield
