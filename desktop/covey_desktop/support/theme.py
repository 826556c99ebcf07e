"""Colours, light and dark."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication

from covey.core.palette import CLUSTER_COLORS, color_of


@dataclass(frozen=True)
class Colors:
    """Each is "#rrggbb"."""

    window: str
    surface: str
    """The ground of plots, tables and fields."""
    text: str
    muted: str
    line: str
    hover: str
    accent: str
    on_accent: str
    tint: str
    """A wash of the accent, behind whatever is selected."""
    noise: str
    unclustered: str
    """Rows before any run."""
    good: str
    good_tint: str
    caution: str
    caution_tint: str


# fmt: off
LIGHT = Colors(
    window="#f5f6f8", surface="#ffffff", text="#1d232b", muted="#5f6875", line="#d9dde3",
    hover="#e9ecf0", accent="#1f66c9", on_accent="#ffffff", tint="#dfeafa", noise="#a9aeb6",
    unclustered="#71839b", good="#157a4c", caution="#8a5a00", caution_tint="#fdf4de",
    good_tint="#dff3e8",
)
DARK = Colors(
    window="#212429", surface="#17191d", text="#e7e9ed", muted="#9ca4b0", line="#3a3f47",
    hover="#2f343b", accent="#6aa8f7", on_accent="#0d1726", tint="#253a57", noise="#666c75",
    unclustered="#8d9db4", good="#5cc896", caution="#e8bb60", caution_tint="#37301e",
    good_tint="#1b352a",
)
# fmt: on


class Theme(QObject):
    """Follows the system unless told otherwise. Get it from `theme()`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._forced: bool | None = None
        self.printing = False
        self.cluster_colors: tuple[str, ...] = CLUSTER_COLORS
        """Those of the run on show."""
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._announce)

    @property
    def dark(self) -> bool:
        if self.printing:
            return False
        if self._forced is not None:
            return self._forced
        return QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark

    @property
    def colors(self) -> Colors:
        return DARK if self.dark else LIGHT

    @property
    def tick(self) -> str:
        """The glyph for a tick on the accent colour."""
        return "tick-dark" if self.dark else "tick-light"

    def force(self, dark: bool | None) -> None:
        """Dark, light, or with None whichever the system is."""
        if dark != self._forced:
            self._forced = dark
            self._announce()

    @contextmanager
    def on_paper(self) -> Iterator[None]:
        """Light for whatever is painted within the block. `changed` is not sent."""
        self.printing = True
        try:
            yield
        finally:
            self.printing = False

    def cluster_color(self, label: int) -> QColor:
        """A cluster's one colour, the same in light and dark; grey below zero."""
        return QColor(self.colors.noise if label < 0 else color_of(label, self.cluster_colors))

    def _announce(self) -> None:
        self.changed.emit()


@cache
def theme() -> Theme:
    return Theme()
