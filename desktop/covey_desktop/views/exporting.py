"""A view's picture as an image or a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from PIL import Image
from PySide6.QtCore import (
    QBuffer,
    QCoreApplication,
    QEvent,
    QMarginsF,
    QPoint,
    QRect,
    QRectF,
    QSize,
    QSizeF,
    Qt,
)
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, QRegion
from PySide6.QtWidgets import QWidget

from covey.core.errors import CoveyError
from covey.core.files import Inputs, atomic_write
from covey.core.messages import tr
from covey_desktop.support.theme import theme
from covey_desktop.views.heat_table import HeatTable
from covey_desktop.views.legend import Legend
from covey_desktop.views.pages import Sheet
from covey_desktop.views.painting import draw_text, font
from covey_desktop.views.paper import CM_PER_INCH, FigureStyle, drawing
from covey_desktop.views.plot import Plot
from covey_desktop.views.style import paper_sheet
from covey_desktop.views.vector import Drawing
from covey_desktop.views.view import View

SUFFIXES = {".png": tr("PNG image"), ".svg": tr("SVG drawing"), ".pdf": tr("PDF")}
MOST_DOTS = 60_000_000
_USUAL_DOTS = 12_000_000


def fitting_height(view: View, style: FigureStyle) -> float:
    """The height in centimetres that suits the view at the rest of a style."""
    size = view.export_size(style.size.width())
    legends = view.exported().findChildren(Legend)
    folded = sum(each.unfolded() * style.legend - each.height() for each in legends)
    return (size.height() + folded + style.headroom) / style.pixels_per_cm


def usual_style(view: View) -> FigureStyle:
    """As wide as on the screen."""
    style = FigureStyle()
    style = replace(
        style, width=view.export_size(view.exported().width()).width() / style.pixels_per_cm
    )
    style = replace(style, height=fitting_height(view, style))
    square_inches = style.width * style.height / CM_PER_INCH**2
    return replace(style, dpi=min(style.dpi, int((_USUAL_DOTS / square_inches) ** 0.5)))


def image_of(view: View, style: FigureStyle) -> QImage:
    density = style.dpi / CM_PER_INCH / style.pixels_per_cm
    width, height = (round(side * style.dpi / CM_PER_INCH) for side in (style.width, style.height))
    if width * height > MOST_DOTS:
        raise CoveyError(
            tr("That is too many dots for one image. Lower the resolution, or save a PDF or SVG.")
        )
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with _posed(view, style) as widget, QPainter(image) as painter:
        painter.scale(density, density)
        painter.translate(0, style.headroom)
        _render(widget, painter, style)
    return image


def saver_of(view: View, style: FigureStyle, path: Path, inputs: Inputs) -> Callable[[], None]:
    """Draw the view now, and give the slower rest of saving it, which any thread may do."""
    encoders = {".png": _as_png, ".svg": _as_svg, ".pdf": _as_pdf}
    if path.suffix.lower() not in encoders:
        raise CoveyError(
            tr("A view is saved as PNG, SVG or PDF. End the file's name in .png, .svg or .pdf.")
        )
    encode = encoders[path.suffix.lower()](view, style)

    def save() -> None:
        with atomic_write(path, inputs) as scratch:
            scratch.write_bytes(encode())

    return save


def _as_png(view: View, style: FigureStyle) -> Callable[[], bytes]:
    image = image_of(view, style)

    def encode() -> bytes:
        size, dots = (image.width(), image.height()), bytes(image.constBits())
        picture = Image.frombytes("RGB", size, dots, "raw", "BGRX")
        picture.save(file := BytesIO(), "PNG", dpi=(style.dpi, style.dpi))
        return file.getvalue()

    return encode


def _as_svg(view: View, style: FigureStyle) -> Callable[[], bytes]:
    svg = Drawing(view, style, style.title or view.title)
    with _posed(view, style) as widget, QPainter(svg) as painter:
        _render(widget, painter, style)
    return svg.finished


def _as_pdf(view: View, style: FigureStyle) -> Callable[[], bytes]:
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(file)
    pdf.setTitle(style.title or view.title)
    pdf.setCreator("Covey")
    pdf.setResolution(view.logicalDpiX())  # at which fonts measure as they do on the screen
    millimeters, exactly = (
        QSizeF(style.width, style.height) * 10,
        QPageSize.SizeMatchPolicy.ExactMatch,
    )
    pdf.setPageSize(QPageSize(millimeters, QPageSize.Unit.Millimeter, "", exactly))
    pdf.setPageMargins(QMarginsF())
    scale = pdf.resolution() / CM_PER_INCH / style.pixels_per_cm
    with _posed(view, style) as widget, QPainter(pdf) as painter:
        painter.scale(scale, scale)
        painter.translate(0, style.headroom)
        _render(widget, painter, style)
    written = bytes(file.data().data())
    return lambda: written


@contextmanager
def _posed(view: View, style: FigureStyle) -> Iterator[QWidget]:
    """The view's picture on white, at its size and without controls, for as long as the block."""
    widget = view.exported()
    legends, earlier = widget.findChildren(Legend), widget.size()
    hidden = [e for e in (*view.unprinted, *(() if style.legend else legends)) if not e.isHidden()]
    sheets = [each for each in view.findChildren(Sheet) if each.content is widget]
    restyled = theme().dark or bool(style.family)
    # Left on, it would put the picture back to its size on the screen whenever a part changed.
    around = parent.layout() if (parent := widget.parentWidget()) else None
    try:
        with drawing(style):
            if around:
                around.setEnabled(False)
            for each in hidden:
                each.hide()
            for sheet in sheets:
                sheet.setWidgetResizable(False)
            _dress(view, legends, paper_sheet(theme().colors, style.family) if restyled else None)
            widget.resize(style.size - QSize(0, style.headroom))
            _settle_layouts()
            for legend in legends:  # Qt leaves its viewport behind when it grows during a resize
                legend.unfold(True)
            yield widget
    finally:
        for each in hidden:
            each.show()
        _dress(view, legends, "" if restyled else None)
        widget.resize(earlier)
        if around:
            around.setEnabled(True)
            around.invalidate()
        for sheet in sheets:
            sheet.setWidgetResizable(True)


def _dress(view: View, legends: list[Legend], sheet: str | None) -> None:
    widget = view.exported()
    if sheet is not None:
        widget.setStyleSheet(sheet)
        for each in (widget, *widget.findChildren(QWidget)):
            if isinstance(each, Plot | HeatTable):
                each.restyle()
    view.refresh()
    for legend in legends:
        legend.unfold(theme().printing)
    _settle_layouts()


def _settle_layouts() -> None:
    for _ in range(4):  # a plot makes room for names only once it knows its size
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def _render(widget: QWidget, painter: QPainter, style: FigureStyle) -> None:
    """The title goes above the origin: Qt's SVG would misplace the clips of a shifted widget."""
    painter.fillRect(QRect(QPoint(0, -style.headroom), style.size), QColor(theme().colors.surface))
    if style.title:
        painter.setFont(font(1.15, bold=True))
        draw_text(
            painter, QRectF(12, -style.headroom, widget.width() - 24, style.headroom), style.title
        )
    QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
