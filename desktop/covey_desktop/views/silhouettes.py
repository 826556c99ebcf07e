"""The silhouette plot."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QPainter

from covey.core.arrays import Floats, Mask
from covey.core.messages import tr
from covey.core.wording import number
from covey.plots.bars import bar_outlines, stretches
from covey.plots.frame import Frame, visible
from covey.plots.scatter import NO_ROWS
from covey.plots.ticks import Scale
from covey.quality.assessment import Silhouettes
from covey_desktop.support.theme import theme
from covey_desktop.views import strips
from covey_desktop.views.painting import CENTER, cluster_color, draw_text, path_through, pen
from covey_desktop.views.pane import Pane, SidePane
from covey_desktop.views.plot import Plot


class SilhouettePlot(Plot):
    picked = Signal(object, bool)
    """Table rows, and whether to add them to the selection."""

    def __init__(
        self, name_of: Callable[[int], str], describe_row: Callable[[int, str], str]
    ) -> None:
        pane = Pane(self._paint, y=False)
        super().__init__("quality-silhouettes", tr("Silhouette plot"), pane)
        self.found: Silhouettes | None = None
        self._marked = NO_ROWS
        self._name_of, self._describe_row = name_of, describe_row
        self.ci.removeItem(self.across)
        self.add_pane(SidePane(self._paint_names, columns=pane), 2, 1).setFixedHeight(42)
        self.show_scales(Scale(kind="blank"), Scale(tr("Silhouette")))
        pane.tracing, pane.describe = "band", self._describe
        pane.traced.connect(self._pick)
        pane.clicked.connect(lambda at, adding: self._pick(np.array([at.toTuple()]), adding))
        pane.sigXRangeChanged.connect(self.redraw)

    def show_silhouettes(self, found: Silhouettes, selected: Mask) -> None:
        if found is not self.found:
            heights = min(float(found.values.min()), 0) - 0.04, 1.0
            self.pane.hold((0, len(found.values)), heights, bounded=True, least=10)
        self.found, self._marked = found, selected[found.rows]
        self.redraw()

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        if (found := self.found) is None:
            return
        self.draw_grid(painter, frame, upright=False)
        painter.save()
        strips.paint_selection(painter, strips.turned(painter, frame), self._marked, 0.22)
        painter.restore()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        shown = visible(frame.x_left, frame.x_right, len(found.values))
        for label, outline in bar_outlines(found.values, found.labels, shown, int(frame.width)):
            painter.fillPath(path_through(frame.pixels(outline)), cluster_color(label, 0.92))
        level = frame.down(found.mean)
        painter.setPen(pen(theme().colors.text, 1, dashed=True))
        painter.drawLine(QPointF(0, level), QPointF(frame.width, level))
        text = tr("Mean {value}", value=number(found.mean))
        width = painter.fontMetrics().horizontalAdvance(text) + 10
        area = QRectF(frame.width - width, max(level - 9, 0), width, 18)
        painter.fillRect(area, QColor(theme().colors.surface))
        draw_text(painter, area, text, CENTER)

    def _paint_names(self, painter: QPainter, frame: Frame) -> None:
        if (found := self.found) is None:
            return
        shown = visible(frame.x_left, frame.x_right, len(found.values))
        for start, stop, label in stretches(found.labels, shown, int(frame.width)):
            area = QRectF(frame.across(start) + 2, 4, (stop - start) * frame.x_scale - 4, 16)
            if area.width() > 28:
                draw_text(painter, area, self._name_of(label), CENTER)
                mean = f"{found.means[label]:.2f}"
                draw_text(painter, area.translated(0, 16), mean, CENTER, theme().colors.muted)

    def _place(self, across: float) -> int:
        assert self.found
        return min(max(int(self.pane.frame.x_at(across)), 0), len(self.found.values) - 1)

    def _pick(self, trace: Floats, adding: bool) -> None:
        if self.found:
            first, last = sorted(map(self._place, trace[[0, -1], 0]))
            self.picked.emit(self.found.rows[first : last + 1], adding)

    def _describe(self, at: QPointF) -> str:
        if self.found is None:
            return ""
        place = self._place(at.x())
        return self._describe_row(int(self.found.rows[place]), number(self.found.values[place], 2))
