"""The bundled fonts, for whatever the system's own cannot draw."""

from collections.abc import Iterator

from PySide6.QtGui import QFont, QFontDatabase, QFontMetrics, QGuiApplication
from PySide6.QtWidgets import QApplication

from covey.core.language import language
from covey_resources import FONTS

_SCRIPTS = {"中": "NotoSansSC.ttf", "한": "NotoSansKR.ttf"}
_CHINESE = language().startswith("zh")
STRONG = QFont.Weight.Bold if _CHINESE else QFont.Weight.DemiBold
"""Chinese fonts often have one weight, and Qt thickens it only for a full bold."""


def fonts_for_the_window() -> None:
    """Before the window is made."""
    font = QGuiApplication.font()
    if not QFontMetrics(font).inFont("a"):  # Qt lists families even with no font at all
        _add("DejaVuSans-Bold.ttf")
        QApplication.setFont(QFont(_add("DejaVuSans.ttf"), font.pointSize()))
    if _CHINESE and not QFontMetrics(font).inFont("中"):
        QApplication.setFont(QFont(_add(_SCRIPTS["中"]), font.pointSize()))


def fonts_for_missing_scripts() -> Iterator[None]:
    """For users' own text. These are large, so one is added at each step once the window is up."""
    metrics = QFontMetrics(QGuiApplication.font())
    for name in [name for letter, name in _SCRIPTS.items() if not metrics.inFont(letter)]:
        _add(name)
        yield


def _add(name: str) -> list[str]:
    return QFontDatabase.applicationFontFamilies(
        QFontDatabase.addApplicationFont(str(FONTS / name))
    )
