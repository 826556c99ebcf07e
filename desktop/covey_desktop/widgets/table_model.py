"""What the models of all tables share."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt


class TableModel(QAbstractTableModel):
    def header(self, section: int, way: Qt.Orientation, role: int) -> Any:
        """Like `headerData`, for a section that exists."""
        raise NotImplementedError

    def headerData(
        self, section: int, way: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        # While a model is reset, a header that has yet to hear of it asks for its old sections.
        count = self.rowCount() if way == Qt.Orientation.Vertical else self.columnCount()
        return self.header(section, way, role) if 0 <= section < count else None
