"""A grid of panes and axes, with its keys and tooltips."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QCursor, QFocusEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QToolTip

from covey.plots.frame import Frame
from covey.plots.ticks import Scale
from covey_desktop.support.plain import named
from covey_desktop.support.theme import theme
from covey_desktop.views.axis import Axis
from covey_desktop.views.painting import pen, tinted
from covey_desktop.views.pane import Pane

_PANS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_TABBING = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_ZOOMS = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}


class Plot(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """A main pane with two axes, in a grid that has room for more panes around it.

    Arrows move it, + and − zoom, 0 shows it all, and Escape sends `cleared`.
    """

    cleared = Signal()
    ROW, COLUMN = 1, 1

    def __init__(self, name: str, title: str, pane: Pane, axes: bool = True) -> None:
        super().__init__()
        named(self, name, title)
        self._tabbed_to = False
        self.pane, self.panes = pane, [pane]
        self.across, self.down = Axis("bottom", pane), Axis("left", pane)
        self.ci.setContentsMargins(10, 8, 16, 6)
        self.ci.setSpacing(0)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # or an SVG gets its ground as an image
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

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._tabbed_to = event.reason() in _TABBING
        self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._tabbed_to = False
        self.redraw()

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        if self._tabbed_to:
            painter.setPen(pen(theme().colors.accent))
            painter.drawRect(self.viewport().rect().adjusted(2, 2, -3, -3))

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
        # A view freezes its picture while that shows a run that is gone; a hidden one is not told.
        idle = under and self.updatesEnabled() and self.isVisible() and not self.scene().dragButtons
        text = under[0].describe(under[0].mapFromScene(position)) if idle else ""
        if not text:
            self.pointer_left()
        QToolTip.showText(QCursor.pos(), text, self)
