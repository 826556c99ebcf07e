"""What sets a cluster apart, as bars or a curve against everyone else."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from covey.core.messages import tr
from covey.core.wording import paragraph
from covey.plots.curves import Curves
from covey.plots.frame import Frame
from covey.profiles.highlights import Highlight
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import (
    LEFT,
    RIGHT,
    cluster_color,
    draw_text,
    draw_wrapped,
    font,
    path_through,
    pen,
    tinted,
    wrapped_height,
)

_OWN, _OTHERS, _GAP = 14, 12, 7
"""The heights of the two bars' lines, and the room after them."""


class HighlightBars(QWidget):
    def __init__(self, label: int, highlights: Sequence[Highlight]) -> None:
        super().__init__()
        self.label, self.highlights = label, highlights
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        sentences = (
            tr(
                "{column}: {value}, against {others}.",
                column=e.title,
                value=e.text,
                others=e.others_text,
            )
            for e in highlights
        )
        self.setAccessibleName(paragraph(*sentences))

    def heightForWidth(self, width: int) -> int:
        titles = sum(wrapped_height(font(0.95), width, each.title) for each in self.highlights)
        return titles + len(self.highlights) * (_OWN + _OTHERS + _GAP) - _GAP

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(200))

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, top = theme().colors, 0.0
        measure = QFontMetrics(font(0.9, bold=True)).horizontalAdvance
        texts = [text for each in self.highlights for text in (each.text, each.others_text)]
        longest = max(self.width() - max(map(measure, texts)) - 8, 20)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for each in self.highlights:
                painter.setFont(font(0.95))
                top += draw_wrapped(painter, QRectF(0, top, self.width(), 0), each.title)
                painter.setFont(font(0.9, bold=True))
                line = QRectF(0, top, each.bar * longest, _OWN)
                self._paint_bar(painter, line, 9, cluster_color(self.label), each.text, colors.text)
                painter.setFont(font(0.82))
                line = QRectF(0, top + _OWN, each.others_bar * longest, _OTHERS)
                grey = tinted(colors.noise, 0.7)
                self._paint_bar(painter, line, 5, grey, each.others_text, colors.muted)
                top += _OWN + _OTHERS + _GAP

    def _paint_bar(
        self, painter: QPainter, line: QRectF, thickness: int, color: QColor, text: str, ink: str
    ) -> None:
        bar = QRectF(0, line.center().y() - thickness / 2, max(line.width(), 2), thickness)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        painter.drawRoundedRect(bar, 2, 2)
        after = QRectF(bar.right() + 5, line.top(), self.width() - bar.right() - 5, line.height())
        draw_text(painter, after, text, LEFT, ink)


class MiniCurve(QWidget):
    """A cluster's median curve and band, over the other clusters' medians in grey."""

    def __init__(self, label: int, curves: Curves) -> None:
        super().__init__()
        self.label, self._curves = label, curves
        self.setAccessibleName(tr("Its median curve"))
        self.setFixedHeight(96)

    def paintEvent(self, event: QPaintEvent) -> None:
        curves, colors = self._curves, theme().colors
        (low, high), (first, last) = curves.heights(False), curves.positions[[0, -1]].tolist()
        frame = Frame(first, last, high, low, 1, 0, self.width() - 2, self.height() - 16)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for label in range(len(curves.bands)):
                painter.strokePath(
                    path_through(frame.pixels(curves.median(label))), pen(tinted(colors.noise, 0.7))
                )
            painter.fillPath(
                path_through(frame.pixels(curves.outline(self.label))),
                cluster_color(self.label, 0.2),
            )
            painter.strokePath(
                path_through(frame.pixels(curves.median(self.label))),
                pen(cluster_color(self.label), 2.2),
            )
            painter.setFont(font(0.82))
            below, labels = QRectF(0, frame.bottom, self.width(), 16), curves.series.labels
            draw_text(painter, below, labels[0], LEFT, colors.muted)
            draw_text(painter, below, labels[-1], RIGHT, colors.muted)
