"""Small helpers for painting in pixels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QGuiApplication,
    QImage,
    QPainter,
    QPdfWriter,
    QPen,
)

from covey.core.arrays import Array, Floats
from covey.core.palette import CLUSTER_COLORS, color_of
from covey.plots.frame import Frame
from covey_desktop.support.fonts import STRONG
from covey_desktop.support.theme import theme
from covey_desktop.views.paper import TEXT_SCALE, figure_style, text_pixels
from covey_desktop.views.vector import Drawing

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTER = Qt.AlignmentFlag.AlignCenter

_FARTHEST_PIXEL = 1e6  # Qt's rasteriser overflows on what a deep zoom makes of distant points


def tinted(color: str | QColor, opacity: float) -> QColor:
    tint = QColor(color)
    tint.setAlphaF(opacity)
    return tint


def cluster_color(label: int, opacity: float = 1.0, colors: Sequence[str] = ()) -> QColor:
    """In the run on show, unless another run's `colors` are given."""
    return tinted(color_of(label, colors or theme().cluster_colors), opacity)


def pen(color: str | QColor, width: float = 1.0, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(color), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


def font(scale: float = TEXT_SCALE, bold: bool = False) -> QFont:
    made = QGuiApplication.font()
    if made.pixelSize() > 0:
        made.setPixelSize(round(made.pixelSize() * scale))
    else:
        made.setPointSizeF(made.pointSizeF() * scale)
    if family := figure_style().family:
        made.setFamilies([family, *made.families()])
    made.setWeight(STRONG if bold else QFont.Weight.Normal)
    return made


def font_within(height: float) -> QFont:
    """The usual small font, or a smaller one whose lines are this far apart."""
    made = font()
    made.setPixelSize(int(max(min(height, round(text_pixels())), 5)))
    return made


def density_of(painter: QPainter) -> float:
    """The dots for each pixel at which an image looks sharp under this painter."""
    return 3.0 if is_vector(painter) else max(round(painter.deviceTransform().m11(), 2), 1.0)


def whole_dots(painter: QPainter, width: float) -> float:
    """The nearest width at which level and upright lines all come out equally thick."""
    density = density_of(painter)
    return max(int(width * density + 0.25), 1) / density


def is_vector(painter: QPainter) -> bool:
    return isinstance(painter.paintEngine().paintDevice(), Drawing | QPdfWriter)


def _image_of(dots: Array) -> QImage:
    """A view of packed, premultiplied dots, which must outlive it."""
    height, width = dots.shape
    return QImage(dots.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied)


def draw_dots(painter: QPainter, area: QRectF, dots: Array) -> None:
    if dots.size:
        device = painter.paintEngine().paintDevice()
        shown = device.stand_in(area, dots) if isinstance(device, Drawing) else _image_of(dots)
        if isinstance(device, QPdfWriter):  # a viewer would blur a small image
            least = (area.size() * 3).toSize().boundedTo(QSize(3000, 3000))
            shown = shown.scaled(least.expandedTo(shown.size()))
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.drawImage(area, shown)


def area_of(frame: Frame) -> QRectF:
    return QRectF(frame.left, frame.top, frame.width, frame.height)


def path_through(pixels: Floats, connect: str | Array = "all") -> Any:
    """A `QPainterPath` through points, or with "pairs" along separate segments."""
    x, y = np.clip(pixels.reshape(-1, 2), -_FARTHEST_PIXEL, _FARTHEST_PIXEL).T
    return pg.arrayToQPath(x, y, connect)


def draw_text(
    painter: QPainter, area: QRectF, text: str, align: Qt.AlignmentFlag = LEFT, color: str = ""
) -> None:
    """One line of plain text, cut short to fit."""
    line = " ".join(text[:300].splitlines())
    line = painter.fontMetrics().elidedText(
        line, Qt.TextElideMode.ElideRight, int(area.width()) + 1
    )
    painter.setPen(color or theme().colors.text)
    painter.drawText(area, align | Qt.TextFlag.TextDontClip, line)


def wrapped_height(lettering: QFont, width: float, text: str) -> int:
    return (
        QFontMetrics(lettering)
        .boundingRect(0, 0, int(width), 0, _wrapping(lettering, width, text), text)
        .height()
    )


def draw_wrapped(painter: QPainter, area: QRectF, text: str, color: str = "") -> int:
    """Plain text from the top of `area`, on as many lines as it takes. Gives their height."""
    height = wrapped_height(painter.font(), area.width(), text)
    painter.setPen(color or theme().colors.text)
    flags = _wrapping(painter.font(), area.width(), text) | Qt.TextFlag.TextDontClip
    painter.drawText(QRectF(area.left(), area.top(), int(area.width()), height), flags, text)
    return height


def _wrapping(lettering: QFont, width: float, text: str) -> int:
    """Between words, unless one is too long for a line."""
    words = QFontMetrics(lettering).boundingRect(
        0, 0, int(width), 0, Qt.TextFlag.TextWordWrap, text
    )
    return Qt.TextFlag.TextWordWrap if words.width() <= width else Qt.TextFlag.TextWrapAnywhere


def draw_haloed(painter: QPainter, area: QRectF, text: str, color: str = "") -> None:
    """Centred, wrapped text on a wash of the ground, to be read over dots."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tinted(theme().colors.surface, 0.72))
    painter.drawRoundedRect(area.adjusted(-2, 0, 2, 0), 3, 3)
    painter.setPen(color or theme().colors.text)
    painter.drawText(
        area.adjusted(-1, 0, 1, 0),
        CENTER | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip,
        text,
    )


def draw_swatch(
    painter: QPainter, center: QPointF, label: int, radius: float = 5, colors: Sequence[str] = ()
) -> None:
    """A dot in a cluster's colour. One from an image is ringed, in case it is the ground's."""
    color = cluster_color(label, colors=colors)
    plain = label < 0 or color.name() in CLUSTER_COLORS
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen if plain else pen(theme().colors.noise))
    painter.setBrush(color)
    painter.drawEllipse(center, radius, radius)
