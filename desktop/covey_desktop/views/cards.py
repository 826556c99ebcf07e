"""A card for each cluster: its name, what sets it apart, and rows to look at."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QEnterEvent, QPainter, QPainterPath, QPaintEvent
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
from covey.plots.curves import Curves
from covey.prepare.planning import row_names
from covey.profiles.profiles import ClusterProfile, Profiles
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.theme import theme
from covey_desktop.views.highlights import HighlightBars, MiniCurve
from covey_desktop.views.pages import paragraph
from covey_desktop.views.painting import (
    LEFT,
    cluster_color,
    draw_text,
    draw_wrapped,
    font,
    pen,
    wrapped_height,
)
from covey_desktop.views.rows import documents_of, row_tooltip, to_read
from covey_desktop.widgets.controls import tool_button

_EXAMPLES = 3
_HIGHLIGHTS = 5


def _band(width: int) -> QPainterPath:
    """The top of a card, within its round corners."""
    card, band = QPainterPath(), QPainterPath()
    card.addRoundedRect(QRectF(0, 0, width, 40), 8, 8)
    band.addRect(QRectF(0, 0, width, 5))
    return card.intersected(band)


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


class NameField(QLineEdit):
    """Wraps, so that no name is cut short, except while it is being typed."""

    def __init__(self, read_only: bool) -> None:
        super().__init__(maxLength=200, readOnly=read_only)
        self.setProperty("kind", "name")
        self.setFont(font(1.08, bold=True))
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.textChanged.connect(self.updateGeometry)

    def heightForWidth(self, width: int) -> int:
        return wrapped_height(self.font(), width - 8, self.text()) + 6

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus() and not theme().printing:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            draw_wrapped(painter, QRectF(self.rect()).adjusted(4, 3, -4, 0), self.text())


class Card(QFrame):
    def __init__(self, session: Session, run: Run, label: int, size: int, share: float) -> None:
        super().__init__()
        named(self, f"profile-{label + 1}", run.name_of(label))
        self.setProperty("kind", "card")
        self._session, self._run, self.label = session, run, label
        self.names_rows = False
        self.name = named(
            NameField(label < 0),
            f"profile-name-{label + 1}",
            tr("Name of cluster {number}", number=label + 1),
            tr("Type to rename. The name is used in every view and export.") * (label >= 0),
        )
        self.name.editingFinished.connect(self._rename)
        self.show_name(run)
        self.share = plain_label(f"{share:.0%}" if share >= 0.005 else "<1%")
        self.share.setFont(font(1.6, bold=True))
        select = partial(session.select_cluster, label)
        heading = QHBoxLayout()
        heading.setContentsMargins(4, 0, 0, 0)
        heading.addWidget(self.share, 1)
        heading.addWidget(
            tool_button(
                f"profile-select-{label + 1}", run.kind.count(size), tr("Select these rows"), select
            )
        )
        self.lines = QVBoxLayout()
        self.lines.setContentsMargins(4, 4, 4, 0)
        self.lines.setSpacing(6)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(8, 9, 8, 10)
        whole.setSpacing(0)
        whole.addLayout(heading)
        whole.addWidget(self.name)
        whole.addLayout(self.lines)
        whole.addStretch(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(cluster_color(self.label))
            painter.drawPath(_band(self.width()))

    def show_name(self, run: Run) -> None:
        if not (self.name.hasFocus() and self.name.isModified()):
            self.name.setText(run.name_of(self.label))
            self.name.setCursorPosition(0)

    def describe(self, profile: ClusterProfile, detailed: bool) -> None:
        """What bars cannot say. For words and items, those and typical rows say enough at first."""
        kind = self._run.kind
        # A network's central and bridging members are listed below.
        sentence = profile.description if kind.layout == "network" else profile.sentence
        if sentence and (detailed or not profile.words):
            self.lines.addWidget(paragraph(sentence))
        if profile.words:
            self._add_fact(kind.feature_title, paragraph(" · ".join(profile.words)))
        if profile.rule and detailed:
            self._add_fact(tr("Rule"), paragraph(profile.rule.sentence))
        network = kind.layout == "network"
        if kind.lists_rows:
            self.add_rows(tr("Central") if network else tr("Typical"), profile.typical)
        if kind.lists_rows and (detailed or network):
            self.add_rows(tr("Bridging") if network else tr("Borderline"), profile.borderline)

    def add_rows(self, caption: str, rows: Ints, most: int = _EXAMPLES) -> None:
        """Documents are quoted, one to a line until clicked; other rows are named."""
        prepared, rows = self._run.prepared, rows[:most]
        if not len(rows):
            return
        self.names_rows = True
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
        fact = QVBoxLayout()
        fact.setSpacing(1)
        fact.addWidget(label := paragraph(caption, "muted"))
        fact.addWidget(content)
        label.setFont(font(0.85))
        self.lines.addLayout(fact)

    def _rename(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            self._session.rename(self.label, self.name.text())
            if self._session.run:
                self.show_name(self._session.run)


def profile_card(
    session: Session, run: Run, profile: ClusterProfile, detailed: bool, curves: Curves | None
) -> Card:
    card = Card(session, run, profile.label, profile.size, profile.share)
    if profile.stake:
        card.lines.addWidget(paragraph(profile.stake, "muted"))
    bars = list(profile.highlights[:_HIGHLIGHTS]) if run.kind.described_by == "columns" else []
    if curves and profile.label < len(curves.bands):
        card.lines.addWidget(MiniCurve(profile.label, curves))
        drawn = {each.name for each in curves.series.columns}
        bars = [each for each in bars if each.column not in drawn]
    if bars:
        card.lines.addWidget(HighlightBars(profile.label, bars))
    if detailed or not (bars or curves):
        card.describe(profile, detailed)
    return card


def noise_card(session: Session, run: Run, profiles: Profiles, detailed: bool) -> Card:
    card = Card(session, run, NOISE, profiles.noise, profiles.noise_share)
    card.lines.addWidget(paragraph(tr("Rows that are in no cluster.")))
    if detailed or run.kind.described_by == "features":
        card.add_rows(tr("Most unusual"), profiles.unusual, 5)
    return card
