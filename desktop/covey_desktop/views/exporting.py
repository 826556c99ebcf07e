"""A view's picture as an image or a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QPoint, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from covey.errors import CoveyError
from covey.files import atomic_write
from covey_desktop.theme import theme
from covey_desktop.views.legend import Legend
from covey_desktop.views.view import View

_DENSITY = 3
"""Dots for each pixel: enough for print."""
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


def save_widget(widget: QWidget, title: str, path: Path, source: Path | None) -> None:
    """As SVG or PNG, by the file's ending. `source` is the file that may not be overwritten."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise CoveyError("A view is saved as PNG or SVG. End the file's name in .png or .svg.")
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".png":
        image_of_widget(widget).save(buffer, "PNG", 80)  # type: ignore[call-overload]
    else:
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(widget.logicalDpiX())
        generator.setSize(widget.size())
        generator.setViewBox(widget.rect())
        generator.setTitle(title)
        generator.setDescription("")
        with QPainter(generator) as painter:
            _render(widget, painter)
    with atomic_write(path, source) as scratch:
        scratch.write_bytes(buffer.data().data())


def _render(widget: QWidget, painter: QPainter) -> None:
    painter.fillRect(widget.rect(), QColor(theme().colors.surface))
    QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
