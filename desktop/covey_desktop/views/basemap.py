"""Painting the world under a map of places."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from covey.plots.basemap import Strokes, basemap
from covey.plots.frame import Frame
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import (
    area_of,
    density_of,
    draw_haloed,
    font,
    path_through,
    pen,
    tinted,
)


class MapColors(NamedTuple):
    sea: str
    land: str
    border: str


def map_colors() -> MapColors:
    if theme().dark:
        return MapColors("#12171f", "#25282d", "#59606b")
    return MapColors("#e3edf5", "#fbfaf7", "#b0b4bb")


def path_of(strokes: Strokes) -> Any:
    return path_through(strokes.pixels, strokes.joined.astype(np.int32))


class BasemapPainter:
    """Works out the lines only when the view changes."""

    def __init__(self) -> None:
        self._frame: Frame | None = None
        self._paths: list[Any] = []
        self.towns: list[tuple[float, float, str]] = []

    def paint_ground(self, painter: QPainter, frame: Frame) -> None:
        if frame != self._frame:
            *lines, self.towns = basemap(frame)
            self._frame, self._paths = frame, list(map(path_of, lines))
        colors, (land, borders, regions) = map_colors(), self._paths
        painter.save()
        painter.fillRect(area_of(frame), QColor(colors.sea))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(land, QColor(colors.land))
        painter.strokePath(land, hairline(tinted(colors.border, 0.55), painter))
        painter.strokePath(regions, hairline(tinted(colors.border, 0.55), painter))
        painter.strokePath(borders, hairline(QColor(colors.border), painter))
        painter.restore()

    def paint_towns(self, painter: QPainter, frame: Frame, taken: list[QRectF]) -> None:
        """Wherever nothing has been written yet."""
        painter.setFont(font(0.85))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        colors = theme().colors
        for x, y, name in self.towns:
            area = QRectF(x + 5, y - 7, painter.fontMetrics().horizontalAdvance(name), 14)
            room = area.adjusted(-16, -6, 8, 6)
            if area_of(frame).contains(area) and not any(map(room.intersects, taken)):
                taken.append(area)
                painter.setPen(pen(colors.surface))
                painter.setBrush(QColor(colors.text))
                painter.drawEllipse(QPointF(x, y), 2.4, 2.4)
                draw_haloed(painter, area, name, colors.muted)


def hairline(color: QColor, painter: QPainter) -> QPen:
    """Qt draws long lines far faster when they are no wider than a dot."""
    return pen(color, 0.6 if theme().printing else 1 / density_of(painter))
