"""The panels and views around one session, and the commands that act on it."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from covey.core.messages import tr
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.columns import ColumnCommands
from covey_desktop.commands.data import DataCommands
from covey_desktop.commands.exporting import Exporter
from covey_desktop.commands.methods import MethodCommands
from covey_desktop.commands.next_month import NextMonthCommands
from covey_desktop.commands.opening import Opener
from covey_desktop.commands.projects import ProjectCommands
from covey_desktop.commands.regrouping import Regrouper
from covey_desktop.commands.steps import StepCommands
from covey_desktop.commands.topics import TopicCommands
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.panels.data import DataPanel
from covey_desktop.panels.method import MethodPanel
from covey_desktop.panels.runs import RunsPanel
from covey_desktop.panels.summary import SummaryStrip
from covey_desktop.state.session import Session
from covey_desktop.support import worker
from covey_desktop.support.focus import controls_in
from covey_desktop.support.freeing import free_memory
from covey_desktop.support.plain import as_caption, named
from covey_desktop.views.scatter_view import ScatterView
from covey_desktop.views.tabs import ViewTabs
from covey_desktop.widgets.captions import count_of_clusters, size_of
from covey_desktop.widgets.parts import column, framed, rule

if TYPE_CHECKING:
    from covey_desktop.app.main_window import MainWindow

_DATA_WIDTH, _METHOD_WIDTH, _SUMMARY_HEIGHT = 276, 252, 196
_LINGER_MS = 3000


class Workspace(QSplitter):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        named(self, "workspace", tr("Workspace"))
        self._window, self._commands = window, window.commands
        self.session = Session(self)
        window.pages.addWidget(self)

    def build(self) -> Iterator[None]:
        """Pauses between the parts, so that the window stays fluid meanwhile."""
        session, window, commands = self.session, self._window, self._commands
        self.data = DataPanel(session, commands)
        yield from _placed(self.data, self)
        middle = QSplitter(Qt.Orientation.Vertical, self, handleWidth=1, childrenCollapsible=False)
        self.views = ViewTabs(session)
        yield from _placed(self.views, middle)
        self.summary = SummaryStrip(session, commands)
        yield from _placed(self.summary, middle)
        self.method, self.runs = MethodPanel(session, commands), RunsPanel(session, commands)
        side = framed(column(self.method, rule(), self.runs, gap=0, grow=self.runs))
        yield from _placed(side, self)
        self._around_views = (self.data, self.summary, side)
        self.setStretchFactor(1, 1)
        self.setSizes([_DATA_WIDTH, 1, _METHOD_WIDTH])
        middle.setStretchFactor(0, 1)
        middle.setSizes([1, _SUMMARY_HEIGHT])

        self.activity = Activity(window.banner)
        window.statusBar().addPermanentWidget(self.activity)
        self.projects = ProjectCommands(window, session, self.views, self.activity)
        self.opener = Opener(window, session, self.views, self.activity, self.projects)
        self.exporter = Exporter(window, session, self.views, self.activity)
        self.data_commands = DataCommands(window, session)
        self.step_commands = StepCommands(
            window, session, self.activity, self.data.steps, self.data.suggestion
        )
        self.topic_commands = TopicCommands(window, session, self.activity, self.step_commands)
        self.next_month = NextMonthCommands(window, session, self.activity)
        self.regrouper = Regrouper(window, session, self.summary.clusters, self.views)
        self.column_commands = ColumnCommands(window, session, self.activity)
        self.method_commands = MethodCommands(window, session, self.method)
        self.data.sheet_chosen.connect(self.opener.open_sheet)
        self._bind()
        self._follow_session()

    def wind_up(self, patience_ms: int) -> bool:
        self.session.stop()
        self.projects.wind_up()
        return worker.stop_all(patience_ms)

    def _bind(self) -> None:
        session, bind = self.session, self._commands.bind
        bind("undo", session.undo, lambda: session.undo_stack.done)
        bind("redo", session.redo, lambda: session.undo_stack.undone)
        bind("stop", self._stop, lambda: session.running or self.activity.busy)
        bind("select-none", lambda: session.select([]), lambda: len(session.selection))
        bind("next-view", partial(self._turn_view, 1), self._has_data)
        bind("previous-view", partial(self._turn_view, -1), self._has_data)
        bind("next-panel", self._next_panel, self._has_data)
        bind("enlarge", self.views.enlarge.toggle, self._has_data)
        self._commands.actions["enlarge"].setCheckable(True)
        self.views.enlarge.toggled.connect(self._enlarge)
        self.summary.verdict.replay.slider.valueChanged.connect(self._show_replay)
        self.summary.needed.connect(lambda: self.views.enlarge.setChecked(False))

    def _follow_session(self) -> None:
        session = self.session
        session.refused.connect(self._window.banner.tell)
        session.dataset_changed.connect(self._turn_page)
        session.run_changed.connect(self._clear_banner)
        session.history_changed.connect(self._name_steps)
        for signal in (session.dataset_changed, session.run_changed):
            signal.connect(self._report)
        status = self._window.statusBar()
        session.runner.stopped.connect(lambda: status.showMessage(tr("Stopped")))
        session.runner.tasks.failed.connect(lambda: status.showMessage(tr("No result")))
        for signal in (
            session.history_changed,
            session.selection_changed,
            session.preview.changed,
            self.activity.busy_changed,
        ):
            signal.connect(self._commands.refresh)

    def _has_data(self) -> bool:
        return self.session.dataset is not None

    def _turn_page(self) -> None:
        for dialog in self._window.findChildren(Dialog):
            if dialog.isModal():  # it asks about data that has just been replaced
                dialog.reject()
        self.views.enlarge.setChecked(False)
        pages, arriving = self._window.pages, not self.isVisible()
        pages.setCurrentWidget(self if self._has_data() else self._window.start_screen)
        if arriving:
            self.method.find_button.setFocus()
        else:  # free what the views held of the earlier data
            QTimer.singleShot(_LINGER_MS, self, free_memory)

    def _clear_banner(self) -> None:
        if self.session.running:
            self._window.banner.hide()

    def _report(self) -> None:
        session, parts = self.session, []
        if session.running:
            parts = [tr("Clustering…")]
        elif run := session.run:
            parts = [count_of_clusters(run), run.recipe.method.title]
        if session.dataset is not None and not session.running:
            parts.append(size_of(session.dataset))
        self._window.statusBar().showMessage("  ·  ".join(parts))

    def _name_steps(self) -> None:
        stack, actions = self.session.undo_stack, self._commands.actions
        done, undone = (
            as_caption(each[-1][0]) if each else "" for each in (stack.done, stack.undone)
        )
        actions["undo"].setText(tr("&Undo {step}", step=done) if done else tr("&Undo"))
        actions["redo"].setText(tr("&Redo {step}", step=undone) if undone else tr("&Redo"))

    def _stop(self) -> None:
        if self.session.running:
            self.session.stop()
        else:
            self.activity.stop()

    def _show_replay(self) -> None:
        if self.session.snapshot and not isinstance(self.views.current, ScatterView):
            self.views.show_view("map")

    def _turn_view(self, by: int) -> None:
        bar = self.views.bar
        bar.setCurrentIndex((bar.currentIndex() + by) % max(bar.count(), 1))

    def _enlarge(self, enlarged: bool) -> None:
        self._commands.actions["enlarge"].setChecked(enlarged)
        for panel in self._around_views:
            panel.setVisible(not enlarged)

    def _next_panel(self) -> None:
        panels = [self.data, self.views, self.summary, self.method, self.runs]
        focused = QApplication.focusWidget()
        holding = [focused is not None and each.isAncestorOf(focused) for each in panels]
        start = holding.index(True) + 1 if any(holding) else 0
        for control in (each for panel in panels[start:] + panels for each in controls_in(panel)):
            control.setFocus(Qt.FocusReason.TabFocusReason)
            return


def _placed(widget: QWidget, splitter: QSplitter) -> Iterator[None]:
    yield
    splitter.addWidget(widget)
    yield
    widget.grab()  # the first painting loads fonts and styles, and is by far the slowest
    yield
