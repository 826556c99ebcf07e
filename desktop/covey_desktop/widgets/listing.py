"""The lists in the panels. Only the lines in sight are ever described, so any length is fluid."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from covey_desktop.support.fonts import STRONG
from covey_desktop.support.plain import as_tooltip, named
from covey_desktop.support.theme import theme

Index = QModelIndex | QPersistentModelIndex
PADDING = 8

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_SWATCH = 10
_WIDE_ENOUGH_FOR_DETAIL = 280


@dataclass(frozen=True)
class Text:
    """What one line of a list says."""

    title: str
    detail: str = ""
    figure: str = ""
    """At the right-hand end."""
    tip: str = ""
    swatch: QColor | None = None
    marked: bool = False
    """Whether it is the one on show."""
    faded: bool = False


class Lines(QStringListModel):
    """Its strings are blanks. They let Qt count the lines, which it does for each one, unaided."""

    retitled = Signal(int, str)

    def __init__(self, describe: Callable[[int], Text], editable: Callable[[int], bool]) -> None:
        super().__init__()
        self.describe, self._editable = describe, editable

    def recount(self, count: int, afresh: bool = False) -> None:
        """Say that the lines have changed. Unless `afresh`, a selection stays if it can."""
        if afresh or count != self.rowCount():
            self.setStringList([""] * count)
        elif count:
            self.dataChanged.emit(self.index(0), self.index(count - 1), [Qt.ItemDataRole.UserRole])

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEnabled
        editable = index.isValid() and self._editable(index.row())
        return flags | Qt.ItemFlag.ItemIsEditable if editable else flags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return self.describe(index.row()).title
        if role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            text = self.describe(index.row())
            whole = "\n".join(filter(None, (text.title, text.figure, text.detail, text.tip)))
            return as_tooltip(whole) if role == Qt.ItemDataRole.ToolTipRole else whole
        return None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.retitled.emit(index.row(), str(value))
        return True


class LinePainter(QStyledItemDelegate):
    def __init__(self, listing: "Listing") -> None:
        super().__init__(listing)
        self.listing = listing

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(
            0, self.listing.line_height(self.listing.tall or self.listing.wraps(index.row()))
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        text = self.listing.lines.describe(index.row())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_ground(painter, option, text)
        area = self.decorate(painter, option, index.row(), text)
        self._paint_words(painter, area, text, index.row())
        painter.restore()

    def decorate(
        self, painter: QPainter, option: QStyleOptionViewItem, line: int, text: Text
    ) -> QRect:
        """Paint whatever is not words, and give the room that is left for them."""
        area = option.rect.adjusted(PADDING, 5, -PADDING, -5)
        if text.swatch is not None:
            top = area.top() + (self.listing.fontMetrics().height() - _SWATCH) // 2
            painter.setPen(QColor(theme().colors.line))  # a photo's colour may be the ground's
            painter.setBrush(text.swatch)
            painter.drawRoundedRect(QRect(area.left(), top, _SWATCH, _SWATCH), 3, 3)
            area.setLeft(area.left() + _SWATCH + PADDING)
        return area

    def reserved(self, line: int) -> tuple[int, int]:
        """The width that `decorate` took at the right of the title, and of the detail."""
        return 0, 0

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        area = option.rect.adjusted(PADDING + _SWATCH + 3, 1, -PADDING, -1)
        area.setHeight(self.listing.fontMetrics().height() + 8)
        editor.setGeometry(area)

    def _paint_ground(self, painter: QPainter, option: QStyleOptionViewItem, text: Text) -> None:
        colors, state = theme().colors, option.state
        painter.setPen(Qt.PenStyle.NoPen)
        if state & QStyle.StateFlag.State_Selected or text.marked:
            painter.setBrush(QColor(colors.tint))
        elif state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(QColor(colors.hover))
        by_keyboard = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
        if state & by_keyboard == by_keyboard:
            painter.setPen(QColor(colors.accent))
        painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def _paint_words(self, painter: QPainter, area: QRect, text: Text, line: int) -> None:
        by_title, by_detail = self.reserved(line)
        colors, font = theme().colors, self.listing.font()
        first = area.adjusted(0, 0, -by_title, 0)
        first.setHeight(QFontMetrics(font).height())
        if text.figure:
            painter.setPen(QColor(colors.muted))
            painter.drawText(first, Qt.AlignmentFlag.AlignRight, text.figure)
            first.setWidth(
                first.width() - painter.fontMetrics().horizontalAdvance(text.figure) - 12
            )
        title = QFont(font)
        title.setWeight(STRONG if text.marked else font.weight())
        if self.listing.wraps(line):
            painter.setPen(QColor(colors.text))
            first.setBottom(area.bottom())
            painter.drawText(first, Qt.TextFlag.TextWordWrap, text.title[:300])
            return
        used = _write(
            painter, first, text.title, title, colors.muted if text.faded else colors.text
        )
        below = area.adjusted(0, first.height() + 1, -by_detail, 0)
        beside = first.adjusted(used + 12, 0, 0, 0)
        if self.listing.tall:
            _write(painter, below, text.detail, font, colors.muted)
        elif beside.width() >= _WIDE_ENOUGH_FOR_DETAIL:
            _write(painter, beside, text.detail, font, colors.muted)


def _write(painter: QPainter, area: QRect, words: str, font: QFont, color: str) -> int:
    """Gives the width taken."""
    painter.setFont(font)
    painter.setPen(QColor(color))
    metrics = painter.fontMetrics()
    shown = metrics.elidedText(
        " ".join(words[:300].split()), Qt.TextElideMode.ElideRight, area.width()
    )

    painter.drawText(area, _LEFT, shown)
    return metrics.horizontalAdvance(shown)


class Listing(QListView):
    chosen = Signal(int)
    """A line was clicked, or Enter or Space pressed on it."""

    def __init__(
        self,
        name: str,
        title: str,
        describe: Callable[[int], Text],
        tall: bool = False,
        editable: Callable[[int], bool] = lambda line: False,
    ) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        named(self, name, title)
        self.setProperty("kind", "bare")
        self.lines = Lines(describe, editable)
        self.lines.setParent(self)
        self.setModel(self.lines)
        self.tall = tall
        """Whether the detail has a line of its own."""
        self.setItemDelegate(LinePainter(self))
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))

    def wraps(self, line: int) -> bool:
        """Whether the title goes on in a second line."""
        return False

    def line_height(self, tall: bool) -> int:
        height = self.fontMetrics().height()
        return 2 * height + 11 if tall else height + 10

    def selected_lines(self) -> list[int]:
        spans = self.selectionModel().selection()
        return sorted(
            line
            for index in range(spans.count())
            for line in range(spans.at(index).top(), spans.at(index).bottom() + 1)
        )

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 48)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        spaced = event.key() == Qt.Key.Key_Space
        plain = self.selectionMode() == self.SelectionMode.NoSelection
        editing = self.state() == self.State.EditingState
        if (entered or (spaced and plain)) and self.currentIndex().isValid() and not editing:
            self.chosen.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)
