"""A line that the user drags to set a parameter, and the fields that do the same by keyboard."""

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen, QValidator
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSpinBox

from covey_desktop.support.plain import named
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import CENTER, draw_text, font, pen
from covey_desktop.views.pane import Pane


class Threshold(pg.InfiniteLine):  # type: ignore[misc]
    currentPen: QPen
    dragged = Signal(float, bool)
    """The value, and whether the line has been let go."""

    def __init__(self, pane: Pane, upright: bool) -> None:
        super().__init__(angle=90 if upright else 0, movable=True)
        self._pane, self._upright, self._tag = pane, upright, ""
        self._maxMarkerSize = 6  # widens the strip in which the line can be grabbed
        self.setCursor(Qt.CursorShape.SizeHorCursor if upright else Qt.CursorShape.SizeVerCursor)
        self.sigDragged.connect(lambda: self.dragged.emit(self.value(), False))
        self.sigPositionChangeFinished.connect(lambda: self.dragged.emit(self.value(), True))
        self.sigPositionChanged.connect(lambda: pane.scene().update())
        pane.addItem(self, ignoreBounds=True)

    def show_at(self, value: float | None, tag: str) -> None:
        """With None, or while it is being dragged, the line stays where it is."""
        self._tag = tag
        self.setPen(width=1.5, style=Qt.PenStyle.DashLine)
        self.setHoverPen(width=2.5)
        if value is not None and not self.moving:
            self.setValue(value)

    def paint(self, painter: QPainter, *rest: object) -> None:
        """For print it is drawn in pixels: not all readers of SVG know a pen that never scales."""
        if not theme().printing:
            self.currentPen.setColor(theme().colors.accent)
            super().paint(painter, *rest)
            return
        frame, value = self._pane.frame, self.value()
        painter.setTransform(self._pane.itemTransform(self)[0], combine=True)
        painter.setPen(pen(theme().colors.muted, dashed=True))
        if self._upright:
            painter.drawLine(QLineF(frame.across(value), 0, frame.across(value), frame.height))
        else:
            painter.drawLine(QLineF(0, frame.down(value), frame.width, frame.down(value)))

    def paint_tag(self, painter: QPainter, foot: float = 0) -> None:
        """On a level line; or over an upright one, standing at `foot` in a pane above."""
        frame, colors = self._pane.frame, theme().colors
        if not self.isVisible() or (self._upright and self.value() > frame.x_left):
            return
        painter.setFont(font(bold=True))
        metrics = painter.fontMetrics()
        area = QRectF(0, 0, metrics.horizontalAdvance(self._tag) + 14, metrics.height() + 4)
        if self._upright:
            left = min(frame.across(self.value()) - area.width() / 2, frame.width - area.width())
            area.moveBottomLeft(QPointF(max(left, 0), foot))
        else:
            at = frame.down(self.value())
            area.moveTopLeft(QPointF(8, at - area.height() if at > area.height() else at))
        if theme().printing:
            draw_text(painter, area, self._tag, CENTER, colors.muted)
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colors.accent)
        painter.drawRoundedRect(area, 3, 3)
        draw_text(painter, area, self._tag, CENTER, colors.on_accent)


def _set_up(field: QAbstractSpinBox, name: str, title: str, width: int) -> None:
    named(field, name, title, title)
    field.setKeyboardTracking(False)
    field.setAccelerated(True)
    field.setFixedWidth(width)


class CountField(QSpinBox):
    """`valueChanged` is sent only for what the user enters."""

    def __init__(self, name: str, title: str, least: int) -> None:
        super().__init__(minimum=least)
        _set_up(self, name, title, 78)

    def show_value(self, value: int, most: int) -> None:
        self.blockSignals(True)
        self.setMaximum(most)
        self.setValue(value)
        self.blockSignals(False)


class AmountField(QDoubleSpinBox):
    """A positive number of any magnitude. The arrows change it by a twentieth."""

    def __init__(self, name: str, title: str, most: float = 1e300) -> None:
        super().__init__()
        _set_up(self, name, title, 104)
        self.setDecimals(60)
        self.setRange(1e-50, most)

    def show_value(self, value: float) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 4)

    def valueFromText(self, text: str) -> float:
        value, understood = self.locale().toDouble(text)
        unchanged = text == self.textFromValue(self.value())  # only rounded for show
        return value if understood and not unchanged else self.value()

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        value, understood = self.locale().toDouble(text)
        good = understood and self.minimum() <= value <= self.maximum()
        state = QValidator.State.Acceptable if good else QValidator.State.Intermediate
        return state, text, position

    def stepBy(self, steps: int) -> None:
        self.setValue(float(f"{self.value() * 1.05**steps:.3g}"))
