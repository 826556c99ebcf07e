"""The icon, in the formats that each system wants."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from covey_resources import ICON
from places import ICONS

LINUX_SIZES = (32, 48, 64, 128, 256)
_LARGEST = 1024


def picture(size: int) -> Path:
    return ICONS / f"covey-{size}.png"


def draw_all() -> None:
    ICONS.mkdir(parents=True)
    for size in (*LINUX_SIZES, _LARGEST):
        image = QImage(size, size, QImage.Format.Format_ARGB32)
        image.fill(0)
        with QPainter(image) as painter:
            QSvgRenderer(str(ICON)).render(painter)
        image.save(str(picture(size)))
    with Image.open(picture(_LARGEST)) as largest:
        largest.save(ICONS / "covey.ico")
        largest.save(ICONS / "covey.icns")
