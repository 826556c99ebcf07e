"""Zoomable rectangles of a plot, which paint in pixels."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter

from covey.plots.frame import Frame
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import area_of, font, path_through, pen, tinted

Range = tuple[float, float]
Painting = Callable[[QPainter, Frame], None]

_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_DEEPEST_ZOOM = 1e-7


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
