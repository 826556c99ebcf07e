"""A chart over the number of clusters, on which any number can be chosen."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr, trn
from covey.core.wording import number
from covey.plots.frame import Frame, extent
from covey.plots.ticks import Scale
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import CENTER, LEFT, draw_text, font, path_through, pen, tinted
from covey_desktop.views.pane import Pane
from covey_desktop.views.plot import Plot
from covey_desktop.views.rows import tooltip

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


@dataclass(frozen=True, eq=False)
class Series:
    title: str
    ks: Ints
    values: Floats
    suggested: int | None
    errors: Floats | None = None
    gap: bool = False
    """Whether what suggests it is the step up to the next value."""


class KChart(Plot):
    """Left and Right go from dot to dot, and Enter chooses."""

    chosen = Signal(int)

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title, Pane(self._paint, False, False))
        self.series: Series | None = None
        self._current = 0
        self._pointed: int | None = None
        self.pane.describe = self._describe
        self.pane.clicked.connect(lambda at, _: self._choose(self._k_at(at)))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_series(
        self, series: Series, current: int, across: str = tr("Number of clusters")
    ) -> None:
        self.series, self._current = series, current
        slack = 0 if series.errors is None else np.nan_to_num(series.errors)
        low, high = extent(np.concatenate([series.values - slack, series.values + slack]), 0.08)
        self.pane.hold((series.ks[0] - 0.6, series.ks[-1] + 0.6), (low, high + 0.14 * (high - low)))
        numbers = tuple(map(str, range(int(series.ks[-1]) + 1)))
        self.show_scales(Scale(across, "names", numbers), Scale(series.title))
        self.redraw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.series and (step := _STEPS.get(Qt.Key(event.key()))):
            ks = self.series.ks
            place = int(np.searchsorted(ks, self._pointed or self._current)) + step
            self._point_at(int(ks[min(max(place, 0), len(ks) - 1)]))
        else:
            super().keyPressEvent(event)

    def pick_in_view(self) -> None:
        self._choose(self._pointed)

    def pointer_left(self) -> None:
        self._point_at(None)

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        if (series := self.series) is None:
            return
        colors = theme().colors
        self.draw_grid(painter, frame, upright=False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        width = min(frame.x_scale, 44)
        for k, wash in ((self._pointed, colors.hover), (self._current, colors.tint)):
            if k is not None:
                area = QRectF(frame.across(k) - width / 2, 0, width, frame.height)
                painter.fillRect(area, tinted(wash, 0.8))
        area = QRectF(frame.across(self._current) - 30, 2, 60, 16)
        draw_text(painter, area, tr("Now"), CENTER, colors.accent)
        points = np.column_stack([series.ks, series.values])
        pixels = frame.pixels(points[np.isfinite(series.values)])
        if series.errors is not None:
            reach = np.outer(series.errors, (0, 1))
            bars = frame.pixels(np.stack([points - reach, points + reach], axis=1))
            bars = bars[np.isfinite(bars).all(axis=(1, 2))]
            painter.strokePath(path_through(bars, "pairs"), pen(colors.muted))
        painter.strokePath(path_through(pixels), pen(colors.accent, 1.75))
        painter.setPen(pen(colors.surface, 1.5))
        painter.setBrush(colors.accent)
        for at in pixels.tolist():
            painter.drawEllipse(QPointF(*at), 4.25, 4.25)
        if series.suggested and series.suggested in series.ks:
            self._paint_suggestion(painter, frame, points[series.ks >= series.suggested][:2])

    def _paint_suggestion(self, painter: QPainter, frame: Frame, points: Floats) -> None:
        assert self.series
        (x, y), (next_x, next_y) = frame.pixels(points)[[0, -1]].tolist()
        good = theme().colors.good
        painter.setFont(font(bold=True))
        painter.setPen(pen(good, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(x, y), 8, 8)
        if self.series.gap:
            painter.fillRect(QRectF(0, next_y, frame.width, y - next_y), tinted(good, 0.1))
            left = 8 if next_x > frame.width / 2 else next_x + 14
            area = QRectF(left, (y + next_y) / 2 - 8, 260, 16)
            draw_text(
                painter, area, tr("Gap after {number}", number=self.series.suggested), LEFT, good
            )
        else:
            area = QRectF(
                min(max(x - 40, 0), frame.width - 80), y + (-26 if y > 46 else 10), 80, 16
            )
            draw_text(painter, area, tr("Best score"), CENTER, good)

    def _k_at(self, at: QPointF) -> int | None:
        if self.series is None:
            return None
        return int(self.series.ks[np.abs(self.series.ks - self.pane.frame.x_at(at.x())).argmin()])

    def _point_at(self, k: int | None) -> None:
        self._pointed = k
        self.redraw()

    def _describe(self, at: QPointF) -> str:
        self._point_at(k := self._k_at(at))
        if self.series is None or k is None:
            return ""
        value = float(self.series.values[self.series.ks == k][0])
        facts = [(self.series.title, number(value))] if np.isfinite(value) else []
        return tooltip(
            trn("Click for {count} cluster", "Click for {count} clusters", k), None, facts
        )

    def _choose(self, k: int | None) -> None:
        if k is not None and k != self._current:
            self.chosen.emit(k)
