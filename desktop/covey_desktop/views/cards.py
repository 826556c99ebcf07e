"""A card for each cluster: its name, what sets it apart, and rows to look at."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QEnterEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from covey.core.arrays import Ints
from covey.core.clustering import NOISE
from covey.core.messages import tr
from covey.inputs.kind import kind_of
from covey.prepare.planning import row_names
from covey.profiles.profiles import ClusterProfile, Profiles
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named
from covey_desktop.support.theme import theme
from covey_desktop.views.pages import Sheet, paragraph
from covey_desktop.views.painting import LEFT, draw_swatch, draw_text, font, pen
from covey_desktop.views.rows import documents_of, row_tooltip, to_read
from covey_desktop.widgets.controls import tool_button

_CARDS_AT_ONCE = 2
"""Built between two events, so that the window never waits."""
_CARDS_PER_PAGE = 20
_EXAMPLES = 3


class Swatch(QWidget):
    def __init__(self, label: int) -> None:
        super().__init__()
        self._label = label
        self.setFixedSize(14, 14)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_swatch(painter, QPointF(7, 7), self._label, 6)


class Link(QAbstractButton):
    """A line of text to click on, cut short where there is no room."""

    def __init__(
        self, name: str, text: str, action: Callable[[], object], tip: Callable[[], str]
    ) -> None:
        super().__init__()
        self._tip = tip
        self.words = " ".join(text[:300].split())
        named(self, name, self.words)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: action())

    def enterEvent(self, event: QEnterEvent) -> None:
        self.setToolTip(self._tip())

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.words) + 4, metrics.height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(40, 100))

    def paintEvent(self, event: QPaintEvent) -> None:
        accent = theme().colors.accent
        with QPainter(self) as painter:
            draw_text(painter, QRectF(self.rect()), self.words, LEFT, accent)
            if self.hasFocus():
                painter.setPen(pen(accent))
                painter.drawLine(self.rect().bottomLeft(), self.rect().bottomRight())


class Card(QFrame):
    def __init__(self, session: Session, run: Run, label: int, size: int, share: float) -> None:
        super().__init__()
        named(
            self,
            f"profile-{label + 1}",
            tr("Noise") if label < 0 else tr("Cluster {number}", number=label + 1),
        )
        self.setProperty("kind", "card")
        self._session, self._run, self.label = session, run, label
        self.name = named(
            QLineEdit(maxLength=120, readOnly=label < 0),
            f"profile-name-{label + 1}",
            tr("Name of cluster {number}", number=label + 1),
            tr("Type to rename. The name is used in every view and export.") * (label >= 0),
        )
        self.name.setProperty("kind", "name")
        self.name.setFont(font(1.1, bold=True))
        self.name.editingFinished.connect(self._rename)
        self.show_name(run)
        heading = QHBoxLayout()
        heading.setSpacing(4)
        heading.addWidget(Swatch(label))
        heading.addWidget(self.name, 1)
        percent = f"{share:.0%}" if share >= 0.01 else "<1%"
        count = f"{kind_of(run.dataset).count(size)} · {percent}"
        select = partial(session.select_cluster, label)
        heading.addWidget(
            tool_button(f"profile-select-{label + 1}", count, tr("Select these rows"), select)
        )
        self.lines = QVBoxLayout(self)
        self.lines.setContentsMargins(12, 6, 10, 10)
        self.lines.setSpacing(5)
        self.lines.addLayout(heading)

    def show_name(self, run: Run) -> None:
        if not (self.name.hasFocus() and self.name.isModified()):
            self.name.setText(run.name_of(self.label))
            self.name.setCursorPosition(0)

    def describe(self, profile: ClusterProfile) -> None:
        if profile.sentence:
            self.lines.insertWidget(1, paragraph(profile.sentence))
        if profile.words:
            caption = kind_of(self._run.dataset, self._run.prepared.plan).feature_title
            self._add_fact(caption, paragraph(" · ".join(profile.words)))
        if profile.rule:
            self._add_fact(tr("Rule"), paragraph(profile.rule.sentence))
        if kind_of(self._run.dataset).lists_rows:
            self.add_rows(tr("Typical"), profile.typical)
            self.add_rows(tr("Borderline"), profile.borderline)

    def add_rows(self, caption: str, rows: Ints, most: int = _EXAMPLES) -> None:
        """Documents are quoted, one to a line until clicked; other rows are named."""
        prepared, rows = self._run.prepared, rows[:most]
        if not len(rows):
            return
        documents = documents_of(prepared.plan)
        texts = documents is not None
        names: Sequence[str] = (
            documents.texts(rows) if documents is not None else row_names(prepared.plan, rows)
        )
        holder = QWidget()
        layout = QVBoxLayout(holder) if texts else QHBoxLayout(holder)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2 if texts else 12)
        for row, name in zip(rows.tolist(), names, strict=True):
            tip = partial(row_tooltip, prepared, int(np.searchsorted(prepared.rows, row)), None)
            select = partial(self._session.select, [row])
            layout.addWidget(link := Link(f"profile-row-{row + 1}", name, select, tip))
            if texts:
                layout.addWidget(whole := paragraph(to_read(name)))
                whole.hide()
                link.setCheckable(True)
                link.toggled.connect(whole.setVisible)
        if not texts:
            layout.addStretch()
        self._add_fact(caption, holder)

    def _add_fact(self, caption: str, content: QWidget) -> None:
        label, line = paragraph(caption, "muted"), QHBoxLayout()
        label.setFixedWidth(self.fontMetrics().horizontalAdvance(tr("Most unusual")) + 4)
        line.addWidget(label)
        line.addWidget(content, 1)
        self.lines.addLayout(line)

    def _rename(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            self._session.rename(self.label, self.name.text())
            if self._session.run:
                self.show_name(self._session.run)


class Cards(Sheet):
    def __init__(self, session: Session) -> None:
        super().__init__("profiles-cards", tr("The clusters"))
        self._session = session
        self.cards: list[Card] = []
        self._waiting: list[ClusterProfile] = []
        self._profiles: Profiles | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._build)

    def show_profiles(self, profiles: Profiles) -> None:
        self.start_afresh()
        self.cards, self._waiting, self._profiles = [], list(profiles.clusters), profiles
        self._build()

    def show_names(self, run: Run) -> None:
        for card in self.cards:
            card.show_name(run)

    def _build(self) -> None:
        run, profiles = self._session.run, self._profiles
        if run is None or profiles is None or profiles is not self._session.profiles:
            return
        batch, self._waiting = self._waiting[:_CARDS_AT_ONCE], self._waiting[_CARDS_AT_ONCE:]
        for profile in batch:
            card = Card(self._session, run, profile.label, profile.size, profile.share)
            card.describe(profile)
            self.cards.append(card)
            self.add(card)
        self.grow()
        if self._waiting and len(self.cards) % _CARDS_PER_PAGE:
            self._timer.start(1)
            return
        if profiles.noise and len(self.cards) <= _CARDS_PER_PAGE:
            self._add_noise(run, profiles)
        if self._waiting:
            more = tool_button(
                "profiles-more",
                tr("Show more ({count} left)", count=len(self._waiting)),
                action=self._build,
            )
            more.clicked.connect(more.hide)
            self.add(more)

    def _add_noise(self, run: Run, profiles: Profiles) -> None:
        share = run.clustering.noise / len(run.clustering.labels)
        card = Card(self._session, run, NOISE, profiles.noise, share)
        card.lines.insertWidget(1, paragraph(tr("Rows that are in no cluster.")))
        card.add_rows(tr("Most unusual"), profiles.unusual, 5)
        self.add(card)
