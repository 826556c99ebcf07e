"""The caption under a view."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from covey.core.wording import paragraph
from covey_desktop.support.plain import as_tooltip
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import font


class Caption(QLabel):
    """A muted line or two under a picture. It never makes the view wider."""

    def __init__(self) -> None:
        super().__init__()
        self._narrating = False
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setContentsMargins(14, 2, 14, 6)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def narrate(self, sentence: str) -> None:
        """Say what a replay's step does, in a colour that draws the eye."""
        self.say(sentence)
        self._narrating = True

    def say(self, *sentences: str) -> None:
        self._narrating = False
        self.setText(paragraph(*sentences))
        self.setToolTip(as_tooltip(self.text()))
        self._fit_lines()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_lines()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(font())
            painter.setPen(theme().colors.accent if self._narrating else theme().colors.muted)
            painter.drawText(self.contentsRect(), Qt.TextFlag.TextWordWrap, self.text())

    def _fit_lines(self) -> None:
        metrics = QFontMetrics(font())
        lines = 1 + (metrics.horizontalAdvance(self.text()) > self.contentsRect().width())
        # Letters from another font, such as Chinese ones, may make a line taller.
        line = metrics.size(Qt.TextFlag.TextSingleLine, self.text()).height()
        self.setFixedHeight(lines * max(line, metrics.height()) + 8)
