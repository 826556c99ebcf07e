"""The window: the start screen at once, and the workspace as soon as the engine has loaded."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QSize
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDropEvent,
    QGuiApplication,
    QSessionManager,
)
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from covey.core.messages import tr
from covey_desktop.app.languages import offer_languages
from covey_desktop.app.loading import Loader
from covey_desktop.app.start import StartScreen
from covey_desktop.dialogs.about import AboutDialog
from covey_desktop.dialogs.fault import FaultDialog
from covey_desktop.dialogs.manual import ManualWindow
from covey_desktop.support import home
from covey_desktop.support.focus import follow_layout
from covey_desktop.support.fonts import fonts_for_missing_scripts
from covey_desktop.support.plain import as_caption, named
from covey_desktop.support.theme import theme
from covey_desktop.widgets.banner import Banner
from covey_desktop.widgets.menus import Commands
from covey_desktop.widgets.parts import column, framed

if TYPE_CHECKING:
    from covey_desktop.app.workspace import Workspace

_USUAL_SIZE = QSize(1440, 880)
_LEAST_SIZE = QSize(1000, 600)
_LOOKS = {"look-system": None, "look-light": False, "look-dark": True}


class MainWindow(QMainWindow):
    workspace: "Workspace"
    """There once `loader` is done."""

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowTitle("Covey")
        named(self, "main-window", "Covey")
        self.commands = Commands(self)
        self.banner = Banner()
        self.start_screen = StartScreen(self.commands)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.start_screen)
        self._page = framed(column(self.banner, self.pages, gap=0, grow=self.pages))
        self.setCentralWidget(self._page)
        named(self.statusBar(), "status", tr("Status")).setSizeGripEnabled(False)
        self.loader = Loader(
            self, "covey_desktop.app.workspace", chain(fonts_for_missing_scripts(), self._build())
        )
        self._fault: FaultDialog | None = None
        self._bind()
        self._offer_looks()
        offer_languages(self.commands.menus["language"], self.banner)
        self.setMinimumSize(_LEAST_SIZE)
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 30)))
        if geometry := home.settings().value("geometry"):
            self.restoreGeometry(geometry)

    def open_path(self, path: Path) -> None:
        self.start_screen.show_opening("" if self.loader.done else path.name)
        self._later(lambda workspace: workspace.opener.open(path))

    def open_as_asked(self, arguments: Namespace) -> None:
        """Do what the command line says."""
        self.start_screen.show_opening(arguments.file.name)
        self._later(lambda workspace: workspace.opener.open_as_asked(arguments))

    def show_opening(self, name: str) -> None:
        self.start_screen.show_opening(name)

    def report_fault(self, error: BaseException) -> None:
        """Log it, keep the work safe, and show one dialog however many errors follow."""
        self._fault = self._fault or FaultDialog(self)
        self._fault.report(error)
        if self.loader.done:
            self.workspace.projects.keep_copy()

    def leave(self) -> None:
        """Close, once any unsaved work has been asked about."""
        if self.loader.done:
            self.workspace.projects.settle(self._close_for_good)
        else:
            self._close_for_good()

    def before_log_out(self, manager: QSessionManager) -> None:
        """The system may end the process once this returns, whatever it is told."""
        if self.loader.done:
            self.workspace.projects.secure()
            if self.workspace.projects.unsaved and manager.allowsInteraction():
                manager.cancel()
                self.leave()

    def wind_up(self, patience_ms: int) -> bool:
        """End all background work, and say whether that succeeded."""
        return not self.loader.done or self.workspace.wind_up(patience_ms)

    def closeEvent(self, event: QCloseEvent) -> None:
        # Quit in the macOS Dock closes the window from within Qt, so any close must ask.
        if self.loader.done and self.workspace.projects.unsettled:
            event.ignore()
            self.leave()
        else:
            home.settings().setValue("geometry", self.saveGeometry())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and _can_open(event.mimeData()):
            event.acceptProposedAction()
            self.start_screen.show_hovering(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.start_screen.show_hovering(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start_screen.show_hovering(False)
        self._open_carried(event.mimeData())

    def event(self, event: QEvent) -> bool:
        # Pointing at a menu would otherwise wipe the status bar.
        return event.type() == QEvent.Type.StatusTip or super().event(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        follow_layout(self._page)
        return super().focusNextPrevChild(forwards)

    def _build(self) -> Iterator[None]:
        from covey_desktop.app.workspace import Workspace

        self.workspace = Workspace(self)
        yield from self.workspace.build()

    def _later(self, work: "Callable[[Workspace], object]") -> None:
        self.loader.then(lambda: work(self.workspace))

    def _bind(self) -> None:
        bind = self.commands.bind
        bind("open", lambda: self._later(lambda workspace: workspace.opener.ask_for_file()))
        bind("open-folder", lambda: self._later(lambda each: each.opener.ask_for_folder()))
        bind("paint", lambda: self._later(lambda each: each.opener.ask_for_points()))
        bind("paste", lambda: self._open_carried(QGuiApplication.clipboard().mimeData()))
        bind("quit", self.leave)
        bind("manual", lambda: ManualWindow(self).show())
        bind("about", lambda: AboutDialog(self).open())
        self.commands.menus["recent"].aboutToShow.connect(self._list_recent)
        self.start_screen.path_chosen.connect(self.open_path)
        self.start_screen.copy_chosen.connect(
            lambda copy: self._later(lambda workspace: workspace.opener.recover(copy))
        )

    def _offer_looks(self) -> None:
        group = QActionGroup(self)
        for name in _LOOKS:
            group.addAction(self.commands.actions[name]).setCheckable(True)
            self.commands.bind(name, partial(_choose_look, name))
        chosen = str(home.settings().value("look"))
        self.commands.actions[chosen if chosen in _LOOKS else "look-system"].setChecked(True)
        if chosen in _LOOKS:
            theme().force(_LOOKS[chosen])

    def _list_recent(self) -> None:
        menu = self.commands.menus["recent"]
        menu.clear()
        for path in home.recent_files():
            menu.addAction(as_caption(path.name), partial(self.open_path, path))
        menu.addSeparator()
        menu.addAction(tr("&Clear the list"), self._forget_recent).setEnabled(
            bool(home.recent_files())
        )

    def _forget_recent(self) -> None:
        home.forget_files()
        self.start_screen.refresh()

    def _open_carried(self, carried: QMimeData | None) -> None:
        """Open what was dropped or pasted: a file, a folder, or cells."""
        if carried is None or not _can_open(carried):
            self.banner.tell(
                tr("There is nothing to paste. Copy some cells, headings included, first.")
            )
        elif len(paths := _local_paths(carried)) > 1:
            self.banner.tell(
                tr("Covey opens one file at a time. For many texts, open their folder.")
            )
        elif paths:
            self.open_path(paths[0])
        else:
            cells = carried.text().encode(errors="replace")
            self._later(lambda workspace: workspace.opener.open(cells))

    def _close_for_good(self) -> None:
        if self.loader.done:
            self.workspace.projects.give_up()
        self.close()


def _choose_look(name: str) -> None:
    home.settings().setValue("look", name)
    theme().force(_LOOKS[name])


def _local_paths(carried: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in carried.urls() if url.isLocalFile()]


def _can_open(carried: QMimeData) -> bool:
    return bool(_local_paths(carried)) or (carried.hasText() and not carried.hasUrls())
