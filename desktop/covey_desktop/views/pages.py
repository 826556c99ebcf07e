"""Views that have several pages, and the scrolling sheets on which some pages are laid out."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QScrollArea, QStackedWidget, QVBoxLayout, QWidget

from covey.core.messages import tr
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.views.heat_table import HeatTable
from covey_desktop.views.view import View
from covey_desktop.widgets.controls import Segments


class Sheet(QScrollArea):
    """A column of widgets that scrolls, and is exported whole."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__(widgetResizable=True)
        named(self, name, title)
        self.setProperty("kind", "plain")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.start_afresh()

    def start_afresh(self) -> None:
        if (earlier := self.takeWidget()) is not None:
            earlier.setParent(self)
            earlier.deleteLater()
        self.content = QWidget()
        self.content.setProperty("kind", "page")
        outer, self.column = QVBoxLayout(self.content), QVBoxLayout()
        outer.setContentsMargins(14, 6, 14, 12)
        outer.addLayout(self.column)
        outer.addStretch()
        self.column.setSpacing(8)
        self.setWidget(self.content)
        self.content.show()

    def add(self, widget: QWidget) -> None:
        self.column.addWidget(widget)
        widget.show()

    def grow(self) -> None:
        """Make room for what was added now: by the next paint it would be squeezed."""
        width = self.content.width()
        self.content.resize(width, max(self.content.heightForWidth(width), self.content.height()))


def paragraph(text: str, tone: str = "") -> QLabel:
    """Wrapped text that can be selected and copied, and never widens its sheet."""
    label = plain_label(text, tone, wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    label.setMinimumWidth(60)
    return label


class PagedView(View):
    def __init__(self, session: Session, captions: Mapping[str, str]) -> None:
        super().__init__(session)
        self.page = Segments(f"{self.name}-page", tr("Page"), captions)
        self.on_change(self.page.switched)
        self.tools.addWidget(self.page)
        self.tools.addStretch()
        self._stack = QStackedWidget()
        self.body.addWidget(self._stack)

    def turn_to(self, page: QWidget) -> None:
        if self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(page)
        self.toolbar.setVisible(sum(not each.isHidden() for each in self.page.buttons.values()) > 1)

    def exported(self) -> QWidget:
        page = self._stack.currentWidget() or self.picture
        return page.content if isinstance(page, Sheet) else page

    def export_size(self, width: int) -> QSize:
        page = self.exported()
        return page.whole_size() if isinstance(page, HeatTable) else super().export_size(width)
