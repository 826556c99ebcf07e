"""Drawing into SVG. Compressing its images is slow, so that is left for a worker."""

import re
from base64 import b64decode, b64encode
from io import BytesIO

from PIL import Image
from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF, QSize
from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from covey.core.arrays import Array
from covey_desktop.views.paper import FigureStyle

_EMBEDDED = re.compile(rb'(?<=href="data:image/png;base64,)[^"]+')
_SIZE = re.compile(rb'<svg width="[^"]*" height="[^"]*"')
_LEAST_DENSITY = 2


class Drawing(QSvgGenerator):
    def __init__(self, widget: QWidget, style: FigureStyle, title: str) -> None:
        super().__init__(QSvgGenerator.SvgVersion.Svg11)
        self._buffer = QBuffer()
        self._images: list[tuple[Array, QSize]] = []
        self.setOutputDevice(self._buffer)
        self.setResolution(widget.logicalDpiX())
        self._size = f'<svg width="{style.width:g}cm" height="{style.height:g}cm"'.encode()
        self.setSize(style.size)
        self.setViewBox(QRect(QPoint(0, -style.headroom), style.size))
        self.setTitle(title)
        self.setDescription("")

    def stand_in(self, area: QRectF, dots: Array) -> QImage:
        """A single dot to draw now, in whose place `finished` puts the image."""
        size = (area.size() * _LEAST_DENSITY).toSize().boundedTo(self.size() * _LEAST_DENSITY)
        self._images.append((dots, size))
        dot = QImage(1, 1, QImage.Format.Format_RGB32)
        dot.fill(0)
        return dot

    def finished(self) -> bytes:
        """For any thread, once painting has ended."""
        waiting = iter(self._images)

        def filled(found: re.Match[bytes]) -> bytes:
            stands_in = Image.open(BytesIO(b64decode(found[0]))).size == (1, 1)
            return b64encode(_png_of(*next(waiting))) if stands_in else found[0]

        text = _SIZE.sub(self._size, bytes(self._buffer.data().data()), 1)
        return _EMBEDDED.sub(filled, text)


def _png_of(dots: Array, least: QSize) -> bytes:
    """Enlarged, because a viewer of SVG would blur a small image."""
    height, width = dots.shape
    image = Image.frombytes("RGBA", (width, height), dots.tobytes(), "raw", "BGRa")
    size = max(width, least.width()), max(height, least.height())
    image.resize(size, Image.Resampling.NEAREST).save(file := BytesIO(), "PNG")
    return file.getvalue()
