"""Plots: pyqtgraph's layout, axes and zooming, around panes that paint in pixels."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QCursor, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QToolTip

from covey.drawing.frame import Frame
from covey.drawing.ticks import Scale, Tick
from covey_desktop.plain import as_html, named
from covey_desktop.theme import theme
from covey_desktop.views.painting import area_of, font, path_through, pen, tinted

Range = tuple[float, float]
Painting = Callable[[QPainter, Frame], None]

_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_DEEPEST_ZOOM = 1e-7
_WIDEST_TICK = 130
_PANS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOMS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}


class Pane(pg.ViewBox):  # type: ignore[misc]
    """A zoomable rectangle. Positions in its signals are its own pixels."""

    clicked = Signal(QPointF, bool)
    """With whether to add to the selection."""
    traced = Signal(object, bool)
    """The pixels that a drag passed through, when `tracing`."""

    def __init__(self, painting: Painting, x: bool = True, y: bool = True) -> None:
        """`x` and `y` say which ways it zooms."""
        super().__init__(enableMenu=False, defaultPadding=0)
        self.setMouseEnabled(x, y)
        self.disableAutoRange()
        self.setMinimumSize(0, 0)
        self.painting = painting
        self.describe: Callable[[QPointF], str] = lambda _: ""
        """The tooltip for a position, as HTML."""
        self.tracing = ""
        """What dragging draws in place of moving the view: "lasso" or "band"."""
        self._trace: list[tuple[float, float]] = []
        self._whole: tuple[Range, Range] = ((0, 1), (0, 1))
        self._fitted = True
        self.sigRangeChangedManually.connect(self._leave_fit)
        self.sigResized.connect(self._keep_fit)
        # Left until painting, this would move the pane's items and so ask for a second paint.
        self.sigRangeChanged.connect(lambda: self.updateMatrix())

    @property
    def frame(self) -> Frame:
        (left, right), (bottom, top) = self.viewRange()
        across = (right, left) if self.xInverted() else (left, right)
        down = (bottom, top) if self.yInverted() else (top, bottom)
        return Frame(*across, *down, 0, 0, max(self.width(), 1), max(self.height(), 1))

    def hold(self, x: Range, y: Range, bounded: bool = False, least: float = 0) -> None:
        """Show these ranges, and come back to them on `fit`. A `bounded` view cannot leave them."""
        self._whole = x, y
        limits: dict[str, float | None] = {}
        for axis, (low, high), zooms in zip("xy", (x, y), self.mouseEnabled(), strict=True):
            span, walled = high - low, bounded and zooms
            finest = max(least, span * _DEEPEST_ZOOM, abs(low) * 1e-12) if zooms else None
            limits[f"{axis}Min"], limits[f"{axis}Max"] = (low, high) if walled else (None, None)
            limits[f"min{axis.upper()}Range"] = finest and min(finest, span)
        self.setLimits(**limits)
        self.fit()

    def fit(self) -> None:
        self._fitted = True
        self.setRange(xRange=self._whole[0], yRange=self._whole[1], padding=0)

    def zoom(self, factor: float) -> None:
        self.scaleBy([factor if zooms else 1 for zooms in self.mouseEnabled()])
        self.sigRangeChangedManually.emit(self.mouseEnabled())

    def follow(self, other: "Pane") -> None:
        """Show what another pane shows."""
        self._leave_fit()
        self.setRange(other.viewRect(), padding=0)

    def pan(self, across: float, down: float) -> None:
        """Move the view by shares of its size."""
        frame, (x, y) = self.frame, self.mouseEnabled()
        self.translateBy(
            x=x * across * (frame.x_right - frame.x_left),
            y=y * down * (frame.y_bottom - frame.y_top),
        )
        self.sigRangeChangedManually.emit(self.mouseEnabled())

    def paint(self, painter: QPainter, *_: object) -> None:
        frame = self.frame
        painter.save()
        painter.setClipRect(area_of(frame), Qt.ClipOperation.IntersectClip)
        painter.setFont(font())
        painter.save()
        self.painting(painter, frame)
        painter.restore()
        if self._trace:
            self._paint_trace(painter, frame)
        painter.restore()

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            if event.double():
                self.fit()
            else:
                self.clicked.emit(QPointF(event.pos()), bool(event.modifiers() & _ADDING))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        if axis is not None or not self.tracing or event.button() != Qt.MouseButton.LeftButton:
            moved = event.lastPos() - event.pos()
            self.pan(moved.x() / self.width(), moved.y() / self.height())
            return
        if event.isStart():
            self._trace = [event.buttonDownPos().toTuple()]
        self._trace.append(event.pos().toTuple())
        if event.isFinish():
            trace, self._trace = np.array(self._trace), []
            self.traced.emit(trace, bool(event.modifiers() & _ADDING))
        self.update()

    def _paint_trace(self, painter: QPainter, frame: Frame) -> None:
        corners = self._trace
        if self.tracing == "band":
            start, end = corners[0][0], corners[-1][0]
            corners = [(start, -2), (end, -2), (end, frame.height + 2), (start, frame.height + 2)]
        accent = theme().colors.accent
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(accent, 1.0))
        painter.setBrush(tinted(accent, 0.1))
        painter.drawPath(path_through(np.array([*corners, corners[0]], float)))

    def _leave_fit(self) -> None:
        self._fitted = False

    def _keep_fit(self) -> None:
        if self._fitted:
            self.fit()


class SidePane(Pane):
    """Shares its rows with one pane and its columns with another, and zooms with them."""

    def __init__(
        self, painting: Painting, rows: Pane | None = None, columns: Pane | None = None
    ) -> None:
        self._rows, self._columns = rows, columns
        super().__init__(painting, False, False)
        self._leaders = [each for each in (rows, columns) if each is not None]

    @property
    def frame(self) -> Frame:
        frame = super().frame
        if self._rows is not None:
            frame = replace(frame, y_top=self._rows.frame.y_top, y_bottom=self._rows.frame.y_bottom)
        if self._columns is not None:
            lead = self._columns.frame
            frame = replace(frame, x_left=lead.x_left, x_right=lead.x_right)
        return frame

    def pan(self, across: float, down: float) -> None:
        for leader in self._leaders:
            leader.pan(across, down)

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        self._leaders[-1 if event.modifiers() & _ADDING else 0].wheelEvent(event)


class Axis(pg.AxisItem):  # type: ignore[misc]
    """An axis marked by a `Scale`."""

    def __init__(self, side: str, pane: Pane) -> None:
        self.measure = Scale()
        self._upright = side in ("left", "right")
        super().__init__(side, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickTextOffset=5, tickAlpha=255, hideOverlappingLabels=16)
        self.linkToView(pane)

    def show_scale(self, scale: Scale) -> None:
        self.measure = scale
        self.restyle()

    def restyle(self) -> None:
        colors, blank = theme().colors, self.measure.kind == "blank"
        self.setTickFont(font())
        self.setPen(pen(colors.surface if blank else colors.line))
        self.setTextPen(colors.muted)
        self.label.setFont(font(0.95))
        self._write_title()
        self._make_room(0)

    def resizeEvent(self, event: object = None) -> None:
        if event is not None:
            self._write_title()
        super().resizeEvent(event)

    def _write_title(self) -> None:
        room = int(self.height() if self._upright else self.width()) + 20
        title, metrics = " ".join(self.measure.title.split()), QFontMetrics(font(0.95))
        if metrics.horizontalAdvance(title) > room:
            title = title.replace(" of the variance", "")
        title = metrics.elidedText(title, Qt.TextElideMode.ElideRight, max(room, 60))
        self.setLabel(as_html(title), color=theme().colors.muted)

    def marks(self) -> list[Tick]:
        length = self.height() if self._upright else self.width()
        gap = 42 if self._upright else 70
        if self.measure.kind == "names":
            gap = 16 if self._upright else 40
        return self.measure.ticks(self.range[0], self.range[1], max(int(length / gap), 4))

    def tickValues(self, *_: float) -> list[tuple[float, list[float]]]:
        return [(1.0, [value for value, _ in self.marks()])]

    def tickStrings(self, values: list[float], *_: float) -> list[str]:
        metrics, texts = QFontMetrics(font()), dict(self.marks())
        widest = _WIDEST_TICK
        if not self._upright and self.measure.kind == "names" and len(values) > 1:
            widest = (
                int(self.width() * (values[1] - values[0]) / (self.range[1] - self.range[0])) - 6
            )
        return [
            metrics.elidedText(texts[value], Qt.TextElideMode.ElideRight, widest)
            for value in values
        ]

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        if self._upright:
            self._make_room(self.fixedWidth or 0)

    def _make_room(self, least: float) -> None:
        """Only ever wider while zooming, so that the picture does not shake."""
        metrics = QFontMetrics(font())
        title = metrics.height() + 6 if self.measure.title else 0
        if self.measure.kind == "blank":
            (self.setWidth if self._upright else self.setHeight)(title)
        elif self._upright:
            texts = [text for _, text in self.measure.ticks(self.range[0], self.range[1], 12)]
            widest = min(max(map(metrics.horizontalAdvance, texts), default=0), _WIDEST_TICK)
            self.setWidth(max(least, title + widest + 16))
        else:
            self.setHeight(title + metrics.height() + 10)


class Plot(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """A main pane with two axes, in a grid that has room for more panes around it.

    Arrows move it, + and − zoom, 0 shows it all, and Escape sends `cleared`.
    """

    cleared = Signal()
    ROW, COLUMN = 1, 1

    def __init__(self, name: str, title: str, pane: Pane, axes: bool = True) -> None:
        super().__init__()
        named(self, name, title)
        self.pane, self.panes = pane, [pane]
        self.across, self.down = Axis("bottom", pane), Axis("left", pane)
        self.ci.setContentsMargins(10, 8, 16, 6)
        self.ci.setSpacing(0)
        self.ci.addItem(pane, self.ROW, self.COLUMN)
        if axes:
            self.ci.addItem(self.down, self.ROW, self.COLUMN - 1)
            self.ci.addItem(self.across, self.ROW + 1, self.COLUMN)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty("kind", "plot")
        self.scene().sigMouseMoved.connect(self._hover)
        theme().changed.connect(self.restyle)
        self.restyle()

    def add_pane(self, pane: Pane, row: int, column: int) -> Pane:
        self.panes.append(pane)
        self.ci.addItem(pane, row, column)
        return pane

    def show_scales(self, across: Scale, down: Scale) -> None:
        self.across.show_scale(across)
        self.down.show_scale(down)

    def restyle(self) -> None:
        self.setBackground(theme().colors.surface)
        self.show_scales(self.across.measure, self.down.measure)
        self.redraw()

    def fit(self) -> None:
        for pane in self.panes:
            pane.fit()

    def pick_in_view(self) -> None:
        """What Enter does."""

    def pointer_left(self) -> None:
        """The time to take away whatever hovering showed."""

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointer_left()

    def redraw(self) -> None:
        self.viewport().update()

    def draw_grid(self, painter: QPainter, frame: Frame, upright: bool = True) -> None:
        painter.setPen(pen(tinted(theme().colors.line, 0.45)))
        for value, _ in self.across.marks() if upright else ():
            at = round(frame.across(value))
            painter.drawLine(at, 0, at, int(frame.height))
        for value, _ in self.down.marks():
            at = round(frame.down(value))
            painter.drawLine(0, at, int(frame.width), at)

    def sizeHint(self) -> QSize:
        return QSize(400, 240)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _PANS:
            self.pane.pan(*(0.12 * way for way in _PANS[key]))
        elif key in _ZOOMS:
            self.pane.zoom(_ZOOMS[key])
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Home):
            self.fit()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.pick_in_view()
        elif key == Qt.Key.Key_Escape:
            self.cleared.emit()
        else:
            event.ignore()

    def wheelEvent(self, event: Any) -> None:
        if any(self.pane.mouseEnabled()):
            super().wheelEvent(event)
        else:  # the page around it scrolls
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))

    def _hover(self, position: QPointF) -> None:
        under = [each for each in self.panes if each.sceneBoundingRect().contains(position)]
        idle = under and not self.scene().dragButtons
        text = under[0].describe(under[0].mapFromScene(position)) if idle else ""
        if not text:
            self.pointer_left()
        QToolTip.showText(QCursor.pos(), text, self)
