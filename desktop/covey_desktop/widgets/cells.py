"""A look at a table's first rows and its last, where totals and footnotes would be."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from covey.data.table import Column
from covey.prepare.captions import TYPE_TITLES
from covey_desktop.support.plain import as_tooltip, named
from covey_desktop.support.theme import theme
from covey_desktop.widgets.listing import Index
from covey_desktop.widgets.table_model import TableModel

_ROOT = QModelIndex()
_FIRST_ROWS, _LAST_ROWS = 200, 20
_MOST_LETTERS = 200


class CellsTable(QTableView):
    """A `whole` table has every row, and no types under its headings."""

    def __init__(self, name: str, title: str, whole: bool = False) -> None:
        super().__init__(wordWrap=False)
        named(self, name, title)
        self.cells = _Cells(whole)
        self.cells.setParent(self)
        self.setModel(self.cells)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setDefaultSectionSize(128)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)

    def show_columns(self, columns: Sequence[Column]) -> None:
        self.cells.show(columns)
        measure = self.fontMetrics().horizontalAdvance
        for place, column in enumerate(columns[:40]):
            texts = (column.name, *column.texts(range(min(len(column), 10))))
            widest = max(measure(each[:60]) for each in texts)
            self.setColumnWidth(place, min(max(widest + 20, 84), 240))


class _Cells(TableModel):
    def __init__(self, whole: bool) -> None:
        super().__init__()
        self._whole = whole
        self.columns: Sequence[Column] = ()
        self._rows: Sequence[int] = ()

    def show(self, columns: Sequence[Column]) -> None:
        self.beginResetModel()
        self.columns, rows = columns, range(len(columns[0]) if columns else 0)
        self._rows = rows if self._whole else sorted({*rows[:_FIRST_ROWS], *rows[-_LAST_ROWS:]})
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def header(self, section: int, way: Qt.Orientation, role: int) -> Any:
        if way == Qt.Orientation.Vertical:
            return f"{self._rows[section] + 1:,}" if role == Qt.ItemDataRole.DisplayRole else None
        column = self.columns[section]
        if role == Qt.ItemDataRole.DisplayRole:
            name = " ".join(column.name[:_MOST_LETTERS].split())
            return name if self._whole else f"{name}\n{TYPE_TITLES[column.shown_type]}"
        return as_tooltip(column.name) if role == Qt.ItemDataRole.ToolTipRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            cell = self.columns[index.column()].texts([self._rows[index.row()]])[0]
            cell = " ".join(cell[:_MOST_LETTERS].split())
            return cell if role == Qt.ItemDataRole.DisplayRole else as_tooltip(cell)
        if role == Qt.ItemDataRole.BackgroundRole:
            missing = self.columns[index.column()].missing[self._rows[index.row()]]
            return QColor(theme().colors.caution_tint) if missing else None
        return None
