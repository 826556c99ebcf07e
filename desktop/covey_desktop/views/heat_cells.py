"""What a table of shaded cells holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from PySide6.QtCore import Qt

from covey.core.arrays import Floats
from covey_desktop.support.plain import as_tooltip
from covey_desktop.views.row_table import Index, Role
from covey_desktop.widgets.table_model import TableModel


class Heading(NamedTuple):
    text: str
    label: int | None = None
    """The cluster whose colour it carries."""
    faint: bool = False
    colors: Sequence[str] = ()
    """In place of those of the run on show."""
    letter: str = ""
    """What the cells' marks call this column."""
    section: bool = False
    """Whether it is a title across the whole table."""


@dataclass(frozen=True, eq=False)
class Cells:
    rows: Sequence[Heading]
    columns: Sequence[Heading]
    texts: Sequence[Sequence[Any]]
    """Strings, or counts."""
    shades: Floats
    """From -1 to 1 if `diverging`, else from 0 to 1. NaN leaves a cell plain."""
    diverging: bool
    marks: Sequence[Sequence[str]] = ()
    """Letters to write beside the texts."""


class CellModel(TableModel):
    cells: Cells | None = None

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.cells.rows) if self.cells else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.cells.columns) if self.cells else 0

    def heading(self, section: int, way: Qt.Orientation) -> Heading:
        assert self.cells
        return (self.cells.columns if way == Qt.Orientation.Horizontal else self.cells.rows)[
            section
        ]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self.cells is None or role not in (Role.DisplayRole, Role.AccessibleTextRole):
            return None
        cell = self.cells.texts[index.row()][index.column()]
        return cell if isinstance(cell, str) else f"{cell:,}" if cell else ""

    def header(self, section: int, way: Qt.Orientation, role: int) -> Any:
        if role == Role.ToolTipRole:
            return as_tooltip(self.heading(section, way).text)
        return self.heading(section, way).text if role == Role.DisplayRole else None
