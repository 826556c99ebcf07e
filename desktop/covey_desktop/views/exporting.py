"""A view's picture as an image or a file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from covey.core.errors import CoveyError
from covey.core.files import atomic_write
from covey_desktop.support.theme import theme
from covey_desktop.views.heat_table import HeatTable
from covey_desktop.views.legend import Legend
from covey_desktop.views.plot import Plot
from covey_desktop.views.style import paper_sheet
from covey_desktop.views.vector import Drawing
from covey_desktop.views.view import View

_DENSITY = 3
"""Dots for each pixel: enough for print."""
_PIXELS_PER_INCH = 100
_MOST_DOTS = 12_000_000


@contextmanager
def posed(view: View) -> Iterator[QWidget]:
    """The view's picture without controls and at its size for print, for as long as the block."""
    widget = view.exported()
    legends = widget.findChildren(Legend)
    folded = sum(each.unfolded() - each.height() for each in legends)
    earlier, wanted = widget.size(), view.export_size() + QSize(0, folded)
    hidden = [each for each in view.unprinted if not each.isHidden()]
    try:
        for each in hidden:
            each.hide()
        for legend in legends:
            legend.unfold(True)
        with _on_white(widget):
            _settle_layouts()
            widget.resize(wanted)
            _settle_layouts()
            yield widget
    finally:
        for each in hidden:
            each.show()
        for legend in legends:
            legend.unfold(False)
        widget.resize(earlier)


@contextmanager
def _on_white(widget: QWidget) -> Iterator[None]:
    """A picture goes into a document, whose page is white however the window looks."""
    dark = theme().dark
    try:
        with theme().on_paper():
            if dark:
                _restyle(widget, paper_sheet(theme().colors))
            yield
    finally:
        if dark:
            _restyle(widget, "")


def _restyle(widget: QWidget, sheet: str) -> None:
    widget.setStyleSheet(sheet)
    for each in (widget, *widget.findChildren(QWidget)):
        if isinstance(each, Plot | HeatTable):
            each.restyle()


def _settle_layouts() -> None:
    for _ in range(3):  # a plot makes room for names only once it knows its size
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def image_of_widget(widget: QWidget) -> QImage:
    density = max(min(_DENSITY, int((_MOST_DOTS / (widget.width() * widget.height())) ** 0.5)), 1)
    image = QImage(widget.size() * density, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(density)
    with QPainter(image) as painter:
        _render(widget, painter)
    return image


def saver_of(widget: QWidget, title: str, path: Path, source: Path | None) -> Callable[[], None]:
    """Draw the widget now, and give the slower rest of saving it, which any thread may do.

    The file's ending chooses SVG or PNG. `source` is the file that may not be overwritten.
    """
    if path.suffix.lower() not in (".png", ".svg"):
        raise CoveyError("A view is saved as PNG or SVG. End the file's name in .png or .svg.")
    picture = image_of_widget(widget) if path.suffix.lower() == ".png" else _svg_of(widget, title)

    def save() -> None:
        with atomic_write(path, source) as scratch:
            if isinstance(picture, Drawing):
                scratch.write_bytes(picture.finished())
            else:
                size, dots = (picture.width(), picture.height()), bytes(picture.constBits())
                fineness = (picture.devicePixelRatio() * _PIXELS_PER_INCH,) * 2
                Image.frombytes("RGB", size, dots, "raw", "BGRX").save(scratch, "PNG", dpi=fineness)

    return save


def _svg_of(widget: QWidget, title: str) -> Drawing:
    drawing = Drawing(widget, title)
    with QPainter(drawing) as painter:
        _render(widget, painter)
    return drawing


def _render(widget: QWidget, painter: QPainter) -> None:
    painter.fillRect(widget.rect(), QColor(theme().colors.surface))
    QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
