"""A flow chart: how the rows of one grouping are shared out in the next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from covey.core.arrays import Floats
from covey.core.messages import tr
from covey.plots.flow import Flow, Ribbon, flow_of, spread_out
from covey_desktop.support.plain import named
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import CENTER, LEFT, RIGHT, draw_text, font, tinted
from covey_desktop.views.rows import tooltip
from covey_desktop.views.strips import ink_on

_BAR = 34
_HEADING = 24
_MARGIN = 4
_WIDEST_NAMES = 190


class Stage(NamedTuple):
    title: str
    names: Sequence[str]
    colors: Sequence[str]
    """`#rrggbb` for each group."""


class FlowChart(QWidget):
    """`with_names` labels the first and last stages. Without, each stage has an equal column."""

    chosen = Signal(int, int, int)
    """A ribbon that was clicked: its stage, its source and its target."""

    def __init__(self, name: str, title: str, with_names: bool = True) -> None:
        super().__init__()
        named(self, name, title)
        self.setMouseTracking(True)
        self.setMinimumHeight(120)
        self.flow: Flow | None = None
        self.stages: Sequence[Stage] = ()
        self._with_names = with_names
        self._pointed: list[Ribbon] = []

    def show_flow(
        self, stages: Sequence[Stage], tables: Sequence[Floats], untangle: bool = True
    ) -> None:
        """Each table counts the rows from one stage's groups, down, to the next's, across."""
        self.stages, self._pointed = stages, []
        self.flow = flow_of([np.asarray(each, np.float64) for each in tables], untangle)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(560, 280)

    def bar(self, stage: int, group: int) -> QRectF:
        assert self.flow
        height = self.flow.sizes[stage][group] * self.flow.scale * self._plot().height()
        return QRectF(self._left(stage), self._down(self.flow.tops[stage][group]), _BAR, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.flow is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for ribbon in self.flow.ribbons:
                opacity = 0.55 if ribbon in self._pointed else 0.12 if self._pointed else 0.27
                color = tinted(self.stages[ribbon.stage].colors[ribbon.source], opacity)
                painter.fillPath(self._outline(ribbon), color)
            for stage in range(len(self.stages)):
                self._paint_bars(painter, self.flow, stage)
            if self._with_names:
                for stage in (0, len(self.stages) - 1):
                    self._paint_names(painter, self.flow, stage)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointed, text = self._at(event.position())
        QToolTip.showText(event.globalPosition().toPoint(), text, self)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if len(ribbons := self._at(event.position())[0]) == 1:
            self.chosen.emit(*ribbons[0][:3])

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = []
        self.update()

    def _plot(self) -> QRectF:
        """From the left of the first stage's bars to the left of the last's."""
        area = QRectF(self.rect()).adjusted(0, _MARGIN, -_BAR, -_MARGIN)
        if not self._with_names:
            side = (self.width() / len(self.stages) - _BAR) / 2
            return area.adjusted(side, 0, -side, 0)
        side = min(_WIDEST_NAMES, self.width() * 0.3)
        return area.adjusted(side, _HEADING, -side, 0)

    def _left(self, stage: int) -> float:
        return self._plot().left() + self._plot().width() * stage / (len(self.stages) - 1)

    def _down(self, height: float) -> float:
        return self._plot().top() + height * self._plot().height()

    def _outline(self, ribbon: Ribbon) -> QPainterPath:
        left, right = self._left(ribbon.stage) + _BAR, self._left(ribbon.stage + 1)
        start, end, middle = self._down(ribbon.start), self._down(ribbon.end), (left + right) / 2
        thick = ribbon.thickness * self._plot().height()
        path = QPainterPath(QPointF(left, start))
        path.cubicTo(middle, start, middle, end, right, end)
        path.lineTo(right, end + thick)
        path.cubicTo(middle, end + thick, middle, start + thick, left, start + thick)
        path.closeSubpath()
        return path

    def _paint_bars(self, painter: QPainter, flow: Flow, stage: int) -> None:
        sizes = flow.sizes[stage]
        painter.setFont(font(0.85))
        for group in np.flatnonzero(sizes).tolist():
            area, color = self.bar(stage, group), QColor(self.stages[stage].colors[group])
            area.setHeight(max(area.height(), 1.5))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color)
            painter.drawRoundedRect(area, 2, 2)
            if area.height() >= painter.fontMetrics().ascent():
                draw_text(painter, area, f"{sizes[group] / sizes.sum():.0%}", CENTER, ink_on(color))

    def _paint_names(self, painter: QPainter, flow: Flow, stage: int) -> None:
        width, align = self._plot().left() - 10, LEFT if stage else RIGHT
        left = self._left(stage) + _BAR + 8 if stage else 2
        painter.setFont(font(0.95, bold=True))
        heading = QRectF(left - _BAR - 8 if stage else left, 0, width + _BAR + 8, _HEADING)
        draw_text(painter, heading, self.stages[stage].title, align)
        groups = [each for each in flow.order(stage).tolist() if flow.sizes[stage][each]]
        names = [self.stages[stage].names[each] for each in groups]
        metrics, flags = QFontMetrics(font(0.95)), align | Qt.TextFlag.TextWordWrap
        heights = [metrics.boundingRect(0, 0, int(width), 0, flags, n).height() + 2 for n in names]
        middles = [self.bar(stage, each).center().y() - _HEADING for each in groups]
        tops = spread_out(np.array(middles), np.array(heights), self.height() - _HEADING)
        painter.setFont(font(0.95))
        painter.setPen(theme().colors.text)
        for name, top, height in zip(names, tops.tolist(), heights, strict=True):
            if top >= 0:
                painter.drawText(QRectF(left, top + _HEADING, width, height), flags, name)

    def _at(self, at: QPointF) -> tuple[list[Ribbon], str]:
        """The ribbons to bring out for a position, and its tooltip."""
        if (flow := self.flow) is None:
            return [], ""
        for stage, sizes in enumerate(flow.sizes):
            for group in np.flatnonzero(sizes).tolist():
                if self.bar(stage, group).contains(at):
                    touching = [
                        each
                        for each in flow.ribbons
                        if (stage, group)
                        in ((each.stage, each.source), (each.stage + 1, each.target))
                    ]
                    facts = [(tr("Share"), f"{sizes[group] / sizes.sum():.1%}")]
                    return touching, tooltip(self.stages[stage].names[group], None, facts)
        for ribbon in flow.ribbons:
            if self._outline(ribbon).contains(at):
                before, after = self.stages[ribbon.stage : ribbon.stage + 2]
                share = ribbon.amount / flow.sizes[ribbon.stage][ribbon.source]
                facts = [
                    (tr("From"), before.names[ribbon.source]),
                    (tr("To"), after.names[ribbon.target]),
                    (tr("Rows"), f"{ribbon.amount:,.0f} ({share:.0%})"),
                ]
                return [ribbon], tooltip("", None, facts)
        return [], ""
