"""The process behind the window: starting Qt, its look, unexpected errors, and leaving."""

import gc
import os
import signal
import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, Qt, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from covey import __version__
from covey_desktop.app.languages import translate_qt
from covey_desktop.app.main_window import MainWindow
from covey_desktop.support.fonts import fonts_for_the_window
from covey_desktop.support.freeing import free_memory
from covey_desktop.support.libraries import advice_on_starting
from covey_desktop.support.style import apply_style
from covey_desktop.support.theme import theme
from covey_resources import ICON

_COLLECT_MS = 250
_SWITCH_SECONDS = 0.0005  # every call from Qt into Python waits this long for a busy thread
_PATIENCE_AT_EXIT_MS = 2000


class Application(QApplication):
    file_opened = Signal(Path)
    """The Finder has handed over a file."""
    fault_met = Signal(object)
    """An error that nothing caught, on any thread."""

    def __init__(self, arguments: list[str]) -> None:
        earlier = qInstallMessageHandler(_explain_failure)
        super().__init__(arguments)
        qInstallMessageHandler(earlier)
        self.setApplicationName("Covey")
        self.setApplicationVersion(__version__)
        self.setDesktopFileName("covey")
        self.setWindowIcon(QIcon(str(ICON)))
        self.setStyle("Fusion")
        translate_qt(self)
        fonts_for_the_window()
        theme().changed.connect(self._restyle)
        self._restyle()

    def take_charge(self) -> None:
        """Set the interpreter up for a window that must stay fluid beside busy threads."""
        sys.setswitchinterval(_SWITCH_SECONDS)
        sys.excepthook = self._note_fault
        gc.disable()  # a collection on another thread could destroy a widget there
        collector = QTimer(self, interval=_COLLECT_MS)
        collector.timeout.connect(lambda: gc.collect(1))
        collector.start()
        self.applicationStateChanged.connect(self._collect_unseen)
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):  # many Linux desktops log out by a signal
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self.exit(1))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)

    def _restyle(self) -> None:
        apply_style(self)

    def _collect_unseen(self, state: Qt.ApplicationState) -> None:
        """A full collection takes long enough to be felt, so it waits for the user to look away."""
        if state != Qt.ApplicationState.ApplicationActive:
            free_memory()

    def _note_fault(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        self.fault_met.emit(error)


def start_application() -> Application:
    existing = QApplication.instance()
    return existing if isinstance(existing, Application) else Application(sys.argv[:1])


def run_window(arguments: Namespace) -> int:
    application = start_application()
    application.take_charge()
    window = MainWindow()
    application.file_opened.connect(window.open_path)
    application.fault_met.connect(window.report_fault)
    application.commitDataRequest.connect(window.before_log_out, Qt.ConnectionType.DirectConnection)
    window.loader.then(lambda: _ready_kernels(window, arguments))
    if arguments.file:
        window.open_as_asked(arguments)
    window.show()
    status = application.exec()
    if not window.wind_up(_PATIENCE_AT_EXIT_MS):
        print(end="", flush=True)
        os._exit(status)  # Qt would abort over the thread that is still busy
    return status


def _ready_kernels(window: MainWindow, arguments: Namespace) -> None:
    from covey.kernels import compiler
    from covey_desktop.app.rehearsal import rehearse
    from covey_desktop.support.worker import TaskRunner

    compiler.enable()
    # The first recovery copy would otherwise import it on the window's own thread.
    TaskRunner(window).start(lambda _: import_module("covey.project"), lambda _: None)
    if not (arguments.command and arguments.file):
        rehearse(window.workspace.session)


def _explain_failure(kind: QtMsgType, context: object, message: str) -> None:
    """Qt aborts after a fatal message, so this is the last chance to say something useful."""
    if kind == QtMsgType.QtFatalMsg:
        print(advice_on_starting(), file=sys.stderr, flush=True)
        os._exit(1)
