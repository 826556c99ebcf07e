"""Loading the engine behind a window that is already up."""

import gc
import threading
from collections.abc import Callable, Iterator
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

_POLL_MS = 5


class Loader(QObject):
    """Imports a module on a thread, then takes `steps` one at a time between events."""

    def __init__(self, parent: QObject, module: str, steps: Iterator[object]) -> None:
        super().__init__(parent)
        self._steps = steps
        self._waiting: list[Callable[[], object]] | None = []
        self._thread = threading.Thread(target=import_module, args=(module,), name="covey-loader")
        self._timer = QTimer(self, interval=_POLL_MS)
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
        if self._thread.ident is None:
            self._thread.start()
        if self._thread.is_alive():
            return
        self._timer.stop()  # and stays so if a step fails
        for _ in self._steps:
            self._timer.start()
            return
        gc.freeze()  # modules live for ever; no collection need look at them again
        waiting, self._waiting = self._waiting or [], None
        for work in waiting:
            work()
