"""A plot's axis."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from covey.plots.ticks import Scale, Tick
from covey_desktop.support.plain import as_html
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import font, pen
from covey_desktop.views.pane import Pane

_WIDEST_TICK = 130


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
            title = self.measure.short_title or title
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
