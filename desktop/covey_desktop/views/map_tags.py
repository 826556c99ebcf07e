"""Clusters' names, written on a map."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from covey.core.arrays import Floats
from covey.plots.frame import Frame
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import (
    CENTER,
    area_of,
    cluster_color,
    draw_text,
    font,
    pen,
    tinted,
)

_WIDEST = 150
_SHIFTS = ((0, -0.75), (0, 0.75), (0.62, 0), (-0.62, 0), (0.6, -1), (-0.6, 1), (0, -1.9), (0, 1.9))
"""The places to try, in widths and heights from the cluster's spot."""
_MOST_COVERED = 0.16


class Tag(NamedTuple):
    label: int
    spot: Floats
    name: str
    detail: str


def paint_tags(painter: QPainter, frame: Frame, tags: Sequence[Tag]) -> list[QRectF]:
    """The largest clusters first, for as long as there is room. Gives the areas taken."""
    lettering, colors = font(0.88, bold=True), theme().colors
    flags, small = CENTER | Qt.TextFlag.TextWordWrap, QFontMetrics(font(0.85))
    taken: list[QRectF] = []
    free, whole = frame.width * frame.height * _MOST_COVERED, area_of(frame)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for label, spot, name, detail in tags:
        x, y = frame.pixels(spot).tolist()
        if free < 0 or not frame.holds(x, y):
            continue
        text = QFontMetrics(lettering).boundingRect(0, 0, _WIDEST, 0, flags, name)
        width = max(text.width(), small.horizontalAdvance(detail)) + 12
        height = text.height() + small.height() * bool(detail) + 4
        for across, down in _SHIFTS:
            left = min(max(x + (across - 0.5) * width, 1), whole.right() - width - 1)
            area = QRectF(left, y + (down - 0.5) * height, width, height)
            if whole.contains(area) and not any(map(area.intersects, taken)):
                break
        else:
            continue
        taken.append(area)
        free -= width * height
        painter.setPen(pen(cluster_color(label), 1.25))
        painter.setBrush(tinted(colors.surface, 0.86))
        painter.drawRoundedRect(area, 4, 4)
        painter.setFont(lettering)
        painter.setPen(colors.text)
        painter.drawText(QRectF(left + 5, area.top() + 2, width - 10, text.height()), flags, name)
        painter.setFont(font(0.85))
        draw_text(painter, area.adjusted(0, text.height() + 2, 0, -2), detail, CENTER, colors.muted)
    return taken
