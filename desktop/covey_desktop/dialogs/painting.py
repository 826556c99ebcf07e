"""A canvas on which to paint points to cluster."""

from collections.abc import Callable
from random import Random

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from covey.core.messages import tr, trn
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.theme import theme
from covey_desktop.widgets.form import Picker
from covey_desktop.widgets.parts import button, row

_WIDTH, _HEIGHT = 720, 420
_PIXELS_A_UNIT = 60
_PIXELS_A_DAB = 7
_MOST_POINTS = 5000
_FEWEST_POINTS = 5


class Canvas(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        named(self, "paint-canvas", tr("Canvas"))
        self.setFixedSize(_WIDTH, _HEIGHT)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.spread = 0
        """The brush's standard deviation, in pixels."""
        self._strokes: list[list[QPointF]] = []
        self._last = QPointF()
        self._random = Random(0)
        self.changed.connect(self.update)

    @property
    def points(self) -> list[QPointF]:
        return [point for stroke in self._strokes for point in stroke]

    def undo(self) -> None:
        del self._strokes[-1:]
        self.changed.emit()

    def clear(self) -> None:
        self._strokes.clear()
        self.changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._strokes.append([])
        self._dab(event.position(), 1 + self.spread)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dabs are evenly spaced, however fast the pointer moves."""
        while (
            self._strokes
            and (path := QLineF(self._last, event.position())).length() >= _PIXELS_A_DAB
        ):
            self._dab(path.pointAt(_PIXELS_A_DAB / path.length()), 2 if self.spread else 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = theme().colors
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colors.line))
            painter.setBrush(QColor(colors.surface))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors.unclustered))
            for point in self.points:
                painter.drawEllipse(point, 3, 3)

    def _dab(self, at: QPointF, count: int) -> None:
        self._last, scatter = at, self._random.gauss
        for _ in range(min(count, _MOST_POINTS - sum(map(len, self._strokes)))):
            point = QPointF(scatter(at.x(), self.spread), scatter(at.y(), self.spread))
            if QRectF(self.rect()).contains(point):
                self._strokes[-1].append(point)
        self.changed.emit()


class PaintDialog(Dialog):
    def __init__(self, parent: QWidget, take: Callable[[bytes], object]) -> None:
        """`take` is given the points as CSV."""
        words = tr("Click to drop a group of points, or drag to paint a shape.")
        super().__init__(parent, "paint", tr("Paint points"), words)
        self.canvas = Canvas()
        self._brush = Picker("paint-brush", tr("Brush"))
        brushes = {0: tr("Single points"), 7: tr("Narrow brush"), 24: tr("Wide brush")}
        self._brush.offer(brushes, 7)
        self._brush.setFixedWidth(160)
        self._count = named(plain_label(tone="muted"), "paint-count", tr("Points"))
        undo = button("paint-undo", tr("Undo the stroke"), self.canvas.undo)
        clear = button("paint-clear", tr("Clear"), self.canvas.clear)
        self._use = self.add_answers(tr("Use these points"), lambda: take(self._table()))
        self.lay_out(row(self._brush, undo, clear, None, self._count), self.canvas)
        self._brush.activated.connect(self._catch_up)
        self.canvas.changed.connect(self._catch_up)
        self._catch_up()

    def _catch_up(self) -> None:
        self.canvas.spread, count = self._brush.value, len(self.canvas.points)
        self._count.setText(trn("{count} point", "{count} points", count))
        self._use.setEnabled(count >= _FEWEST_POINTS)

    def _table(self) -> bytes:
        lines = (
            f"{each.x() / _PIXELS_A_UNIT:.4f},{(_HEIGHT - each.y()) / _PIXELS_A_UNIT:.4f}"
            for each in self.canvas.points
        )
        return "\n".join(["x,y", *lines]).encode()
