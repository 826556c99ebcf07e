"""How a view is to look as a figure, and which figure is being drawn now."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication

from covey_desktop.support.theme import theme

CM_PER_INCH = 2.54
TEXT_SCALE = 0.9
"""A plot's ordinary text, against the window's."""


def text_pixels() -> float:
    """The height of a plot's ordinary text on the screen."""
    usual, dpi = QGuiApplication.font(), QGuiApplication.primaryScreen().logicalDotsPerInch()
    return TEXT_SCALE * (
        usual.pixelSize() if usual.pixelSize() > 0 else usual.pointSizeF() * dpi / 72
    )


@dataclass(frozen=True)
class FigureStyle:
    width: float = 18.0
    height: float = 12.0
    """In centimetres."""
    family: str = ""
    points: float = 8.0
    """The size of ordinary text. Lines and marks keep in proportion to it."""
    dpi: int = 300
    title: str = ""
    legend: bool = True
    cut_line: bool = True

    @property
    def pixels_per_cm(self) -> float:
        """The screen's pixels, in which a view lays itself out."""
        return text_pixels() / self.points * 72 / CM_PER_INCH

    @property
    def headroom(self) -> int:
        """The pixels that the title takes."""
        return 34 * bool(self.title)

    @property
    def size(self) -> QSize:
        return QSize(
            round(self.width * self.pixels_per_cm), round(self.height * self.pixels_per_cm)
        )


_drawing: list[FigureStyle] = []


def figure_style() -> FigureStyle:
    """That of the figure being drawn; on the screen, one that leaves nothing out."""
    return _drawing[-1] if _drawing else FigureStyle()


@contextmanager
def drawing(style: FigureStyle) -> Iterator[None]:
    _drawing.append(style)
    try:
        with theme().on_paper():
            yield
    finally:
        _drawing.pop()
