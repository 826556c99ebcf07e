"""A grid of any number of rows, which reads only the cells in view."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from covey.core.arrays import Ints, Mask
from covey.core.clustering import UNPLACED
from covey.core.messages import tr
from covey.plots.listing import Field, FileField
from covey_desktop.support.plain import as_tooltip, named
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import LEFT, RIGHT, draw_swatch, draw_text, pen, tinted
from covey_desktop.widgets.table_model import TableModel

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Modifier = Qt.KeyboardModifier

_PAGE = 128
_MOST_PAGES = 400
_MEASURED_COLUMNS = 40
_PADDING = 10


class RowModel(TableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.fields: list[Field] = []
        self.order: Ints = np.arange(0)
        """The table row on each line."""
        self.labels: Ints | None = None
        self.titles: dict[str, str] = {}
        """Of the file's columns, by name."""
        self.selected: Mask = np.zeros(0, bool)
        self._pages: dict[tuple[int, int], list[str]] = {}

    def replace(self, fields: list[Field], order: Ints, labels: Ints | None) -> None:
        reshaped = (len(fields), len(order)) != (len(self.fields), len(self.order))
        if reshaped:
            self.beginResetModel()
        self.fields, self.order, self.labels, self._pages = fields, order, labels, {}
        if reshaped:
            self.endResetModel()

    def text(self, line: int, column: int) -> str:
        page, offset = divmod(line, _PAGE)
        if (page, column) not in self._pages:
            if len(self._pages) > _MOST_PAGES:
                self._pages.clear()
            cells = self.fields[column].texts(self.order[page * _PAGE :][:_PAGE])
            self._pages[page, column] = cells.fill_null("").to_list()
        return self._pages[page, column][offset]

    def title_of(self, field: Field) -> str:
        return (
            self.titles.get(field.name, field.name) if isinstance(field, FileField) else field.name
        )

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.fields)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        text = self.text(index.row(), index.column())
        return as_tooltip(text[:1500] * (len(text) > 24)) if role == Role.ToolTipRole else text

    def header(self, section: int, way: Qt.Orientation, role: int) -> Any:
        if way == Qt.Orientation.Vertical:
            if role == Role.TextAlignmentRole:
                return RIGHT
            return f"{self.order[section] + 1:,}" if role == Role.DisplayRole else None
        field = self.fields[section]
        if role == Role.TextAlignmentRole:
            return RIGHT if field.numeric else LEFT
        if role == Role.ToolTipRole:
            return as_tooltip("\n".join(dict.fromkeys((self.title_of(field), field.name))))
        return " ".join(self.title_of(field).split()) if role == Role.DisplayRole else None


class _Cell(QStyledItemDelegate):
    def __init__(self, model: RowModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colors = self._model, theme().colors
        line, column, area = index.row(), index.column(), QRectF(option.rect)
        row = model.order[line]
        painter.save()
        if row < len(model.selected) and model.selected[row]:
            painter.fillRect(area, QColor(colors.tint))
        painter.fillRect(area.adjusted(0, area.height() - 1, 0, 0), tinted(colors.line, 0.45))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(pen(colors.accent))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        area.adjust(_PADDING, 0, -_PADDING, 0)
        if column == 0 and model.labels is not None:
            if model.labels[row] != UNPLACED:
                center = QPointF(area.left() + 5, area.center().y())
                draw_swatch(painter, center, int(model.labels[row]))
            area.adjust(16, 0, 0, 0)
        align = RIGHT if model.fields[column].numeric else LEFT
        draw_text(painter, area, model.text(line, column), align)
        painter.restore()


class RowTable(QTableView):
    """The selection is the session's mask: Qt's own would visit every one of a million rows."""

    picked = Signal(object)
    """The table rows that should now be selected."""
    sort_asked = Signal(int)
    copy_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        named(
            self,
            "table-rows",
            tr("Rows"),
            tr("S sorts by the current column; Space selects a row."),
        )
        self.setToolTip("")
        self.rows = RowModel(self)
        self._anchor = 0
        self._base: Mask = self.rows.selected
        self._headings: list[str] = []
        self.setModel(self.rows)
        self.setItemDelegate(_Cell(self.rows))
        self.setProperty("kind", "plain")
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        lines, headings = self.verticalHeader(), self.horizontalHeader()
        lines.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        lines.setDefaultSectionSize(self.fontMetrics().height() + 9)
        for header in (lines, headings):
            header.setHighlightSections(False)
        lines.setSectionsClickable(False)
        headings.setSortIndicatorShown(True)
        headings.setTextElideMode(Qt.TextElideMode.ElideRight)
        headings.sectionClicked.connect(self.sort_asked)

    def show_rows(self, fields: list[Field], order: Ints, labels: Ints | None) -> None:
        self.rows.replace(fields, order, labels)
        width = self.fontMetrics().horizontalAdvance
        self.verticalHeader().setFixedWidth(width(f"{order.max(initial=9) + 1:,}") + 24)
        headings = [self.rows.title_of(each) for each in fields[:_MEASURED_COLUMNS]]
        lines = range(min(len(order), 30))
        for column, name in enumerate(headings):
            is_cluster = column == 0 and labels is not None
            if headings != self._headings or is_cluster:
                texts = {self.rows.text(line, column)[:80] for line in lines}
                cells = max(map(width, texts), default=0) + 2 * _PADDING + 4 + 18 * is_cluster
                widest = 260 if is_cluster or len(fields) > 5 else 460
                self.setColumnWidth(column, min(max(cells, width(name) + 36), widest))
        self._headings = headings
        for each in (self, self.horizontalHeader(), self.verticalHeader()):
            each.viewport().update()

    def show_selection(self, selected: Mask, reveal: bool) -> None:
        self.rows.selected = selected
        if reveal and len(order := self.rows.order):
            first, lines = max(self.rowAt(0), 0), selected[order]
            in_view = self.viewport().height() // self.verticalHeader().defaultSectionSize()
            if lines.any() and not lines[first : first + in_view].any():
                self.updateGeometries()  # the scroll bar may not know of the rows yet
                self.verticalScrollBar().setValue(max(int(lines.argmax()) - 2, 0))

    def selectAll(self) -> None:
        self.picked.emit(self.rows.order)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if event.matches(keys.Copy) or event.matches(keys.SelectAll):
                event.accept()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._reach(self.rowAt(int(event.position().y())), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        line = self.rowAt(int(event.position().y()))
        if event.buttons() & Qt.MouseButton.LeftButton and line != self._anchor:
            self._reach(line, Modifier.ShiftModifier)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_asked.emit()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.selectAll()
        elif event.key() == Qt.Key.Key_Escape:
            self.picked.emit(np.arange(0))
        elif event.key() == Qt.Key.Key_Space:
            self._reach(before.row(), Modifier.ControlModifier)
        elif event.text().lower() == "s" and before.isValid():
            self.sort_asked.emit(before.column())
        elif not event.text().isprintable() or not event.text():  # typing would search every row
            super().keyPressEvent(event)
            line = self.currentIndex().row()
            if line != before.row() and not event.modifiers() & Modifier.ControlModifier:
                self._reach(line, event.modifiers())

    def _reach(self, line: int, modifiers: Modifier) -> None:
        """Select a line: alone, up to it with Shift, or as well as the others with Ctrl."""
        order, selected = self.rows.order, self.rows.selected
        if line < 0:
            return
        toggling = bool(modifiers & Modifier.ControlModifier)
        if not modifiers & Modifier.ShiftModifier or len(self._base) != len(selected):
            self._anchor, self._base = line, selected & toggling
        mask = self._base.copy()
        span = order[min(line, self._anchor) : max(line, self._anchor) + 1]
        mask[span] = not (toggling and len(span) == 1 and selected[order[line]])
        self.picked.emit(np.flatnonzero(mask))
