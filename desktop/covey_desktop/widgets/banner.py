"""A refusal, said across the top of the window without getting in the way."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QHideEvent
from PySide6.QtWidgets import QFrame

from covey.core.messages import tr
from covey_desktop.support.plain import as_caption, named, plain_label
from covey_desktop.widgets.parts import button, glyph_button, row

_MOST_LETTERS = 700


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        named(self, "banner", tr("Message"))
        self.setProperty("kind", "warning")
        self.message = named(plain_label(wrap=True), "banner-message", tr("Message"))
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._remedy: Callable[[], object] | None = None
        self._button = button("banner-remedy", tr("Remedy"), self._take_remedy)
        close = glyph_button("banner-close", "close", tr("Dismiss"), self.hide)
        self.setLayout(
            row(self.message, self._button, close, margins=(16, 8, 10, 8), grow=self.message)
        )
        self.hide()

    def tell(
        self, text: str, caption: str = "", remedy: Callable[[], object] | None = None
    ) -> None:
        self.message.setText(text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}…")
        self._remedy = remedy
        self._button.setText(as_caption(caption))
        self._button.setAccessibleName(caption or tr("Remedy"))
        self._button.setVisible(remedy is not None)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():  # a remedy may hold data that has been closed
            self._remedy = None

    def _take_remedy(self) -> None:
        remedy = self._remedy
        self.hide()
        if remedy:
            remedy()
