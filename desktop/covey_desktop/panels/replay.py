"""The objective's curve, which grows during a run and is the replay slider after it."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSlider, QWidget

from covey.core.messages import tr, trn
from covey.core.wording import number
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named
from covey_desktop.support.style import glyph
from covey_desktop.support.theme import theme
from covey_desktop.widgets.parts import Line, column, glyph_button, row

_REPLAY_MS = 15_000
_FRAME_MS = (60, 1200)  # a short replay leaves time to read each caption
_KNOB = 5


class CurveSlider(QSlider):
    """A slider whose track is a curve."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFixedHeight(30)
        self.curve: list[float | None] = []
        self.step = 0
        """The point of the curve at which the knob stands."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - _KNOB) / max(self.width() - 2 * _KNOB, 1)
        self.setValue(round(share * self.maximum()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.curve:
            return
        colors = theme().colors
        area = QRectF(self.rect()).adjusted(_KNOB + 1, _KNOB + 1, -_KNOB - 1, -_KNOB - 1)
        points = self._points(area)
        floor = [QPointF(points[-1].x(), self.height()), QPointF(area.left(), self.height())]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors.tint))
            painter.drawPolygon(QPolygonF([*points, *floor]))
            painter.setPen(QPen(QColor(colors.accent), 1.5))
            painter.drawPolyline(QPolygonF(points))
            painter.setBrush(QColor(colors.accent if self.hasFocus() else colors.surface))
            reached = self.step / max(len(self.curve) - 1, 1)
            painter.drawEllipse(points[round(reached * (len(points) - 1))], _KNOB, _KNOB)

    def _points(self, area: QRectF) -> list[QPointF]:
        shown = self.curve[:: math.ceil(len(self.curve) / max(area.width(), 1))]
        values = [each if each is not None and math.isfinite(each) else None for each in shown]
        known = [each for each in values if each is not None] or [0.0]
        if values[0] is None and len(known) > 1:  # the starting centres have no objective yet
            values[0] = known[0]
        low, span = min(known), max(known) - min(known)
        return [
            QPointF(
                area.left() + area.width() * index / max(len(values) - 1, 1),
                area.bottom()
                - area.height() * ((value - low) / span if value is not None and span else 0),
            )
            for index, value in enumerate(values)
        ]


class Replay(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._play = glyph_button("replay-play", "play", tr("Replay the iterations"), self._toggle)
        self.slider = named(
            CurveSlider(), "replay", tr("Iteration"), tr("Drag to replay the iterations.")
        )
        self.caption = named(Line(tone="muted"), "replay-caption", tr("Iteration on show"))
        self.setLayout(column(row(self._play, self.slider, gap=4), self.caption, gap=2))
        self._timer = QTimer(self)
        self._timer.timeout.connect(lambda: self.slider.setValue(self.slider.value() + 1))
        self.slider.valueChanged.connect(self._seek)
        session.run_changed.connect(self._pause)
        for signal in (session.labels_changed, session.run_changed, session.iterations_changed):
            signal.connect(self._show)
        self.hide()

    def _show(self) -> None:
        session, slider = self._session, self.slider
        iterations, live = session.iterations, session.running
        frames = len(iterations) if iterations else 0
        self.setVisible(frames > 1)
        if not iterations or frames <= 1:
            return
        at = frames - 1 if session.replay_index is None else session.replay_index
        slider.curve = iterations.curve()
        slider.step = len(slider.curve) - 1 if live else iterations.step_of(at)
        slider.blockSignals(True)
        slider.setRange(0, frames - 1)
        slider.setValue(at)
        slider.blockSignals(False)
        slider.update()
        for each in (slider, self._play):
            each.setEnabled(not live)
        snapshot, objective = session.snapshot, slider.curve[slider.step]
        step, steps = f"{(slider.step if live else at) + 1:,}", f"{frames:,}"
        facts = [
            tr("Step {step}", step=step)
            if live
            else tr("Step {step} of {steps}", step=step, steps=steps)
        ]
        if objective is not None and session.algorithm and not iterations.retold:
            facts.append(f"{session.algorithm.objective_name} {number(objective, 4)}")
        if snapshot and snapshot.moved is not None:
            facts.append(trn("{count} row moved", "{count} rows moved", snapshot.moved))
        self.caption.setText(" · ".join(facts))

    def _seek(self, frame: int) -> None:
        at_end = frame == self.slider.maximum()
        self._session.replay(None if at_end else frame)
        if at_end:
            self._pause()

    def _toggle(self) -> None:
        if self._timer.isActive():
            self._pause()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        shortest, longest = _FRAME_MS
        self._timer.start(min(max(_REPLAY_MS // max(self.slider.maximum(), 1), shortest), longest))
        self._play.setIcon(glyph("pause"))

    def _pause(self) -> None:
        self._timer.stop()
        self._play.setIcon(glyph("play"))
