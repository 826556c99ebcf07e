"""What every view is."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedLayout, QToolButton, QVBoxLayout, QWidget

from covey.core.arrays import Ints, Mask
from covey.core.clustering import NOISE
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.plots.scatter import NO_ROWS
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.theme import theme
from covey_desktop.support.worker import TaskRunner
from covey_desktop.views.caption import Caption
from covey_desktop.views.computed import Computed, Key, same
from covey_desktop.views.legend import Legend
from covey_desktop.views.options import NumberEntry, Tick
from covey_desktop.widgets.controls import Choice

WORKING = tr("Working it out…")
CLUSTERING = tr("Finding the clusters…")
_GRACE_MS = 250
_NONE = np.arange(0)
_SETTINGS = (Choice, Tick, NumberEntry)


class View(QWidget):
    """A row of tools above a picture. It follows the session only while it can be seen."""

    name: ClassVar[str]
    title: ClassVar[str]

    @classmethod
    def applies(cls, session: Session) -> bool:
        """Whether the session holds what this view shows."""
        raise NotImplementedError

    def refresh(self) -> str | None:
        """Catch up with the session, doing only what has changed.

        Gives the message to show in place of the picture, if there can be none.
        """
        raise NotImplementedError

    def __init__(self, session: Session) -> None:
        super().__init__()
        named(self, f"view-{self.name}", self.title)
        self.session = session
        self._seen: dict[str, Key] = {}
        self._computed: list[Computed[Any]] = []
        self._selected = NO_ROWS
        self._selecting = TaskRunner(self)
        self.ready = False
        """Whether the picture is up to date."""
        self.settled = True
        """False while it shows a draft, which is not worth saving."""
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._turn_page)

        self.unprinted: list[QWidget] = []
        """Controls within the picture, which an export leaves out."""
        self.toolbar = QWidget()
        self.tools = QHBoxLayout(self.toolbar)
        self.tools.setContentsMargins(12, 8, 12, 4)
        self.tools.setSpacing(8)
        self.picture = QWidget()
        self.body = QVBoxLayout(self.picture)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        self.message = named(
            plain_label(tone="muted", wrap=True), f"{self.name}-message", tr("Status")
        )
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(40)
        self.caption = named(Caption(), f"{self.name}-caption", tr("About this view"))
        self._pages = QStackedLayout()
        self._pages.addWidget(self.picture)
        self._pages.addWidget(self.message)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.toolbar)
        layout.addLayout(self._pages, 1)
        layout.addWidget(self.caption)

        for signal in (
            session.plan_changed,
            session.prepared_changed,
            session.run_changed,
            session.labels_changed,
            session.names_changed,
            session.selection_changed,
            session.assessment_changed,
            session.profiles_changed,
            theme().changed,
        ):
            signal.connect(self.catch_up)

    def catch_up(self) -> None:
        if not self.isVisible():
            return
        message = self.refresh() if self.session.dataset is not None else ""
        was_ready, self.ready = self.ready, message is None
        self.message.setText(message or "")
        # What is out of date stays for a moment, frozen, so that quick work does not flicker.
        self.picture.setUpdatesEnabled(self.ready)
        self.picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not self.ready)
        if was_ready and not self.ready:
            self._grace.start()
        elif self.ready or not self._grace.isActive():
            self._turn_page()

    def _turn_page(self) -> None:
        """The keyboard's focus waits on the message, and then goes back where it was."""
        self._grace.stop()
        focused = self.window().focusWidget()
        if not self.ready and focused and self.picture.isAncestorOf(focused):
            self.message.setFocus()
        self._pages.setCurrentWidget(self.picture if self.ready else self.message)
        self.caption.setVisible(self.ready and bool(self.caption.text()))
        if self.ready and focused is self.message and (earlier := self.picture.focusWidget()):
            earlier.setFocus()

    def changed(self, what: str, *key: object) -> bool:
        """Whether `key` differs from the one given for `what` last time."""
        earlier, self._seen[what] = self._seen.get(what), key
        return not same(earlier, key)

    def computed(self, kept: int = 1, patient: bool = False) -> Computed[Any]:
        """Background work that stops when the view is hidden."""
        computed: Computed[Any] = Computed(self, self.catch_up, kept, patient)
        self._computed.append(computed)
        return computed

    @property
    def selection(self) -> Ints:
        """Table rows. A figure shows no selection."""
        return _NONE if theme().printing else self.session.selection

    @property
    def selection_mask(self) -> Mask:
        return self.session.selection_mask & (not theme().printing)

    @property
    def has_cut_line(self) -> bool:
        return False

    @property
    def names_rows(self) -> bool:
        """Whether the picture may show the names of rows."""
        return False

    def selected(self) -> Mask:
        """For each row of the space on show; empty when nothing is selected."""
        session = self.session
        if self.changed("selected rows", self.selection, session.prepared):
            self._selected = NO_ROWS
            if session.prepared and len(self.selection):
                self._selected = session.selection_mask[session.prepared.rows]
        return self._selected

    def select(self, rows: Ints, adding: bool = False) -> None:
        """Select rows of the space on show."""
        prepared = self.session.prepared
        if not self.ready or prepared is None:
            return
        if (stand_ins := prepared.stand_ins) is None:
            self.select_table_rows(prepared.rows[rows], adding)
            return

        def pixels(_: Monitor) -> Ints:
            chosen = np.zeros(len(prepared.rows) + 1, bool)
            chosen[rows] = True
            return np.flatnonzero(chosen[stand_ins])

        self._selecting.start(pixels, lambda found: self.select_table_rows(found, adding))

    def select_table_rows(self, rows: Ints, adding: bool = False) -> None:
        self.session.select(np.concatenate([self.session.selection, rows]) if adding else rows)

    def show_legend(self, legend: Legend) -> None:
        run, labels = self.session.run, self.session.labels
        if self.changed("legend", run, labels):
            if run and not self.session.snapshot:
                legend.show_run(run)
            else:
                # A replay has rows not yet reached, and small groups that will not last.
                shown = np.arange(0) if labels is None else labels[labels >= NOISE]
                legend.show_labels(
                    shown[shown < run.clustering.clusters] if run else shown, self.name_of
                )

    def select_label(self, label: int, adding: bool = False) -> None:
        """Select a cluster as it is on show, which may be during a run or a replay."""
        if (labels := self.session.labels) is not None:
            self.select(np.flatnonzero(labels == label), adding)

    def clear_selection(self) -> None:
        self.session.select([])

    def exported(self) -> QWidget:
        """What a saved picture shows."""
        return self.picture

    def export_size(self, width: int) -> QSize:
        """The size that suits a figure this many pixels wide."""
        page = self.exported()
        in_proportion = page.height() * width // max(page.width(), 1)
        return QSize(
            width, page.heightForWidth(width) if page.hasHeightForWidth() else in_proportion
        )

    def setting(self, name: str) -> Any:
        """A parameter's value in the run on show, whoever chose it; None if it has no such one."""
        return self.session.run.settings.get(name) if self.session.run else None

    def name_of(self, label: int) -> str:
        run = self.session.listed_run
        if run and label < run.clustering.clusters:
            return run.name_of(label)
        return tr("Noise") if label < 0 else tr("Cluster {number}", number=label + 1)

    def state(self) -> dict[str, Any]:
        """What the user has set, by the controls' names."""
        state = {each.objectName(): each.wish for each in self._settings()}
        for each in self.toolbar.findChildren(QToolButton):
            state[each.objectName()] = each.isChecked() or None
        return {name: value for name, value in state.items() if value is not None}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Take up what `state` gave. Anything that does not fit is passed over."""
        for control in self._settings():
            wish = state.get(control.objectName())
            control.wish = wish if isinstance(wish, str | int) else None
            if isinstance(control, Choice):
                control.setCurrentIndex(control.values.index(wish) if wish in control.values else 0)
        for each in self.toolbar.findChildren(QToolButton):
            if state.get(each.objectName()) is True:
                each.setChecked(True)
        self._seen.clear()
        self.catch_up()

    def _settings(self) -> list[Any]:
        return [each for kind in _SETTINGS for each in self.toolbar.findChildren(kind)]

    def on_change(self, *signals: Any) -> None:
        """Catch up whenever one of these signals, from the view's own controls, is sent."""
        for signal in signals:
            signal.connect(self.catch_up)

    def showEvent(self, event: QShowEvent) -> None:
        self.ready = False
        self.catch_up()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._selecting.cancel()
            for each in self._computed:
                each.pause()
