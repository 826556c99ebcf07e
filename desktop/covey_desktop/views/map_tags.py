"""Clusters' names, written on a map."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from covey.core.arrays import Floats
from covey.plots.flow import spread_out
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
_WRAPPED = CENTER | Qt.TextFlag.TextWordWrap


class Tag(NamedTuple):
    label: int
    spot: Floats
    name: str
    detail: str


Placed = list[tuple[Tag, QPointF, QRectF]]
"""Each tag with its cluster's spot and its own area."""


def paint_tags(
    painter: QPainter, frame: Frame, tags: Sequence[Tag], span: tuple[float, float]
) -> list[QRectF]:
    """`span` is the range across that the dots cover. Gives the areas taken."""
    spots = [(tag, QPointF(*frame.pixels(tag.spot))) for tag in tags]
    spots = [(tag, at) for tag, at in spots if frame.holds(at.x(), at.y())]
    placed = _in_margins(spots, frame, *map(frame.across, span)) or _on_spots(spots, frame)
    colors = theme().colors
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for tag, at, area in placed:
        nearest = QPointF(
            np.clip(at.x(), area.left(), area.right()), np.clip(at.y(), area.top(), area.bottom())
        )
        painter.setPen(pen(cluster_color(tag.label), 1.25))
        painter.drawLine(at, nearest)
    for tag, _, area in placed:
        painter.setPen(pen(cluster_color(tag.label), 1.25))
        painter.setBrush(tinted(colors.surface, 0.88))
        painter.drawRoundedRect(area, 4, 4)
        painter.setFont(font(0.85))
        foot = painter.fontMetrics().height() * bool(tag.detail) + 2
        draw_text(
            painter, area.adjusted(0, area.height() - foot, 0, -2), tag.detail, CENTER, colors.muted
        )
        painter.setFont(font(0.88, bold=True))
        painter.setPen(colors.text)
        painter.drawText(area.adjusted(5, 2, -5, -foot), _WRAPPED, tag.name)
    return [area for *_, area in placed]


def _size_of(tag: Tag) -> QSizeF:
    name = QFontMetrics(font(0.88, bold=True)).boundingRect(0, 0, _WIDEST, 0, _WRAPPED, tag.name)
    small = QFontMetrics(font(0.85))
    width = max(name.width(), small.horizontalAdvance(tag.detail)) + 12
    return QSizeF(width, name.height() * bool(tag.name) + small.height() * bool(tag.detail) + 4)


def _in_margins(
    spots: list[tuple[Tag, QPointF]], frame: Frame, left: float, right: float
) -> Placed:
    """Territories' tags stand either side of the dots if they all fit there, and so hide none."""
    if not any(tag.detail for tag, _ in spots):
        return []
    placed, across = [], sorted(spots, key=lambda each: each[1].x())
    for side, half in enumerate((across[: len(across) // 2], across[len(across) // 2 :])):
        half.sort(key=lambda each: each[1].y())
        sizes = [_size_of(tag) for tag, _ in half]
        heights = np.array([each.height() + 5 for each in sizes])
        tops = spread_out(np.array([at.y() for _, at in half]), heights, frame.height)
        for (tag, at), size, top in zip(half, sizes, tops.tolist(), strict=True):
            start = right if side else left - size.width()
            start = float(np.clip(start, 2, frame.width - size.width() - 2))
            hidden = right - start if side else start + size.width() - left
            if top < 0 or hidden > size.width() / 2:
                return []
            placed.append((tag, at, QRectF(QPointF(start, top + 2), size)))
    return placed


def _on_spots(spots: list[tuple[Tag, QPointF]], frame: Frame) -> Placed:
    """The largest clusters first, for as long as there is room."""
    placed: Placed = []
    free = frame.width * frame.height * _MOST_COVERED
    for tag, at in spots:
        width, height = (size := _size_of(tag)).width(), size.height()
        for across, down in _SHIFTS:
            left = min(max(at.x() + (across - 0.5) * width, 1), frame.right - width - 1)
            area = QRectF(QPointF(left, at.y() + (down - 0.5) * height), size)
            if area_of(frame).contains(area) and not any(area.intersects(e) for *_, e in placed):
                placed.append((tag, at, area))
                free -= width * height
                break
        if free < 0:
            break
    return placed
