"""A table of short texts on coloured cells, whose headings can be clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from covey.core.arrays import Floats
from covey.plots.heat import colored
from covey_desktop.support.plain import as_tooltip, named
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import CENTER, LEFT, draw_swatch, draw_text, font, pen
from covey_desktop.views.row_table import Index, Role
from covey_desktop.views.strips import heat_colors, ink_on
from covey_desktop.widgets.table_model import TableModel

_ACROSS = Qt.Orientation.Horizontal
_COLUMN_WIDTHS = (64, 150)
_LARGEST_EXPORT = QSize(4000, 3000)


class Heading(NamedTuple):
    text: str
    label: int | None = None
    """The cluster whose colour it carries."""
    faint: bool = False
    colors: Sequence[str] = ()
    """In place of those of the run on show."""


@dataclass(frozen=True, eq=False)
class Cells:
    rows: Sequence[Heading]
    columns: Sequence[Heading]
    texts: Sequence[Sequence[Any]]
    """Strings, or counts."""
    shades: Floats
    """From -1 to 1 if `diverging`, else from 0 to 1. NaN leaves a cell plain."""
    diverging: bool


def _wrapped(text: str, metrics: QFontMetrics, width: float) -> list[str]:
    """Up to three lines, broken between words; any of them may still be too long."""
    lines: list[str] = []
    for word in text[:120].split():
        if len(lines) == 3 or (lines and metrics.horizontalAdvance(f"{lines[-1]} {word}") <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


class _Model(TableModel):
    cells: Cells | None = None

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.cells.rows) if self.cells else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.cells.columns) if self.cells else 0

    def heading(self, section: int, way: Qt.Orientation) -> Heading:
        assert self.cells
        return (self.cells.columns if way == _ACROSS else self.cells.rows)[section]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self.cells is None or role not in (Role.DisplayRole, Role.AccessibleTextRole):
            return None
        cell = self.cells.texts[index.row()][index.column()]
        return cell if isinstance(cell, str) else f"{cell:,}" if cell else ""

    def header(self, section: int, way: Qt.Orientation, role: int) -> Any:
        if role == Role.ToolTipRole:
            return as_tooltip(self.heading(section, way).text)
        return self.heading(section, way).text if role == Role.DisplayRole else None


class _Header(QHeaderView):
    def __init__(self, way: Qt.Orientation, model: _Model) -> None:
        super().__init__(way)
        self._model = model
        self.setProperty("kind", "plain")
        self.setSectionResizeMode(self.ResizeMode.Fixed)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        heading, colors = self._model.heading(section, self.orientation()), theme().colors
        area, ink = QRectF(rect), colors.muted if heading.faint else colors.text
        painter.fillRect(area, QColor(colors.surface))
        if self.orientation() == _ACROSS:
            if heading.label is not None:
                center = QPointF(area.center().x(), area.bottom() - 9)
                draw_swatch(painter, center, heading.label, colors=heading.colors)
            painter.setFont(font())
            area.adjust(3, 0, -3, -17 if heading.label is not None else -6)
            step = painter.fontMetrics().height()
            area.setTop(area.bottom() - step)
            for line in reversed(_wrapped(heading.text, painter.fontMetrics(), area.width())):
                draw_text(painter, area, line, CENTER, ink)
                area.translate(0, -step)
        else:
            if heading.label is not None:
                center = QPointF(area.left() + 5, area.center().y())
                draw_swatch(painter, center, heading.label, colors=heading.colors)
            painter.setFont(font(1))
            indent = 0 if heading.label is None else 16
            draw_text(painter, area.adjusted(indent, 0, -8, 0), heading.text, LEFT, ink)


class _Cell(QStyledItemDelegate):
    def __init__(self, table: "HeatTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shade = int(self._table.shades[index.row(), index.column()])
        area, colors = QRectF(option.rect).adjusted(1, 1, -1, -1), theme().colors
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(pen(colors.text, 1.5) if focused else Qt.PenStyle.NoPen)
        painter.setBrush(QColor.fromRgba(shade))
        painter.drawRoundedRect(area, 3, 3)
        ink = ink_on(QColor.fromRgba(shade)) if shade else colors.muted
        draw_text(painter, area, index.data(), CENTER, ink)
        painter.restore()


class HeatTable(QTableView):
    chosen = Signal(int, int)
    """A cell's row and column, on a click or Enter."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        named(self, name, title)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setHorizontalHeader(_Header(_ACROSS, self._model))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self._model))
        self.setItemDelegate(_Cell(self))
        self.setProperty("kind", "heat")
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        for signal in (self.clicked, self.activated):
            signal.connect(lambda index: self.chosen.emit(index.row(), index.column()))
        theme().changed.connect(self.restyle)

    def show_cells(self, cells: Cells) -> None:
        self._model.beginResetModel()
        self._model.cells = cells
        self.restyle()
        self._model.endResetModel()
        widest = max(
            (self.fontMetrics().horizontalAdvance(each.text[:60]) for each in cells.rows), default=0
        )
        self.verticalHeader().setFixedWidth(min(widest + 34, 230))
        self._fit_columns()

    def whole_size(self) -> QSize:
        across, down = self.horizontalHeader(), self.verticalHeader()
        size = QSize(across.length() + down.width() + 50, down.length() + across.height() + 30)
        return size.boundedTo(_LARGEST_EXPORT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        if cells := self._model.cells:
            room = (self.width() - self.verticalHeader().maximumWidth() - 50) // max(
                len(cells.columns), 1
            )
            width = min(max(room, _COLUMN_WIDTHS[0]), _COLUMN_WIDTHS[1])
            metrics = QFontMetrics(font())
            lines = max(len(_wrapped(each.text, metrics, width - 6)) for each in cells.columns)
            self.horizontalHeader().setDefaultSectionSize(width)
            self.horizontalHeader().setFixedHeight(metrics.height() * lines + 21)

    def restyle(self) -> None:
        if cells := self._model.cells:
            low = -1 if cells.diverging else 0
            self.shades = colored(cells.shades, low, 1, heat_colors(cells.diverging))
            self.viewport().update()
