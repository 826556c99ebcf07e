"""A table of short texts on coloured cells, whose headings can be clusters."""

import re
from functools import cache

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from covey.plots.heat import colored
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.theme import theme
from covey_desktop.views.heat_cells import CellModel, Cells, Heading
from covey_desktop.views.painting import (
    CENTER,
    LEFT,
    cluster_color,
    draw_swatch,
    draw_text,
    draw_wrapped,
    font,
    pen,
    wrapped_height,
)
from covey_desktop.views.row_table import Index
from covey_desktop.views.strips import heat_colors, ink_on

_ACROSS = Qt.Orientation.Horizontal
_COLUMN_WIDTHS = (72, 150)
_WIDEST_HEADING = 230
_WORDS = re.compile(
    r" ?[^ \u3040-\u9fff]+| ?.[、。，：；）]?"
)  # Chinese breaks after any character
_LARGEST_EXPORT = QSize(4000, 3000)


def _wrapped(text: str, metrics: QFontMetrics, width: float) -> list[str]:
    """Up to six lines, broken between words; any of them may still be too long."""
    lines: list[str] = []
    for word in _WORDS.findall(" ".join(text[:200].split())):
        if len(lines) == 6 or (lines and metrics.horizontalAdvance(lines[-1] + word) <= width):
            lines[-1] += word
        else:
            lines.append(word.lstrip())
    return lines


def _paint_title(painter: QPainter, area: QRectF, heading: Heading) -> None:
    colors = theme().colors
    painter.setFont(font(1, bold=True))
    top = area.bottom() - wrapped_height(painter.font(), area.width(), heading.text) - 5
    ink = colors.muted if heading.faint else colors.text
    draw_wrapped(painter, QRectF(area.left(), top, area.width(), 0), heading.text, ink)
    painter.fillRect(QRectF(area.left(), area.bottom() - 2, area.width(), 1), QColor(colors.line))


class _Header(QHeaderView):
    def __init__(self, way: Qt.Orientation, model: CellModel, table: "HeatTable") -> None:
        super().__init__(way)
        self._table = table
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
                draw_swatch(
                    painter, center, heading.label, 7.5 if heading.letter else 5, heading.colors
                )
                painter.setFont(font(0.8, bold=True))
                on_it = ink_on(cluster_color(heading.label, colors=heading.colors))
                draw_text(
                    painter,
                    QRectF(center.x() - 8, center.y() - 8, 16, 16),
                    heading.letter,
                    CENTER,
                    on_it,
                )
            painter.setFont(font())
            area.adjust(3, 0, -3, -19 if heading.label is not None else -6)
            step = painter.fontMetrics().height()
            area.setTop(area.bottom() - step)
            for line in reversed(_wrapped(heading.text, painter.fontMetrics(), area.width())):
                draw_text(painter, area, line, CENTER, ink)
                area.translate(0, -step)
        elif heading.section:
            _paint_title(
                painter, QRectF(0, area.top(), self._table.title_width, area.height()), heading
            )
        else:
            if heading.label is not None:
                center = QPointF(area.left() + 5, area.center().y())
                draw_swatch(painter, center, heading.label, colors=heading.colors)
            painter.setFont(font(1))
            indent = 0 if heading.label is None else 16
            area.adjust(indent, 0, -8, 0)
            spare = area.height() - wrapped_height(painter.font(), area.width(), heading.text)
            if spare < 0:
                draw_text(painter, area, heading.text, LEFT, ink)
            else:
                draw_wrapped(painter, area.translated(0, spare / 2), heading.text, ink)


class _Cell(QStyledItemDelegate):
    def __init__(self, table: "HeatTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, cells = self._table, self._table.cells
        assert cells
        if (heading := cells.rows[index.row()]).section:
            # Each cell draws its own part of a title that starts in the header.
            left, rect = -table.verticalHeader().width(), option.rect
            painter.save()
            painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
            _paint_title(
                painter, QRectF(left, rect.top(), table.title_width, rect.height()), heading
            )
            painter.restore()
            return
        shade = int(table.shades[index.row(), index.column()])
        area, colors = QRectF(option.rect).adjusted(1, 1, -1, -1), theme().colors
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(pen(colors.text, 1.5) if focused else Qt.PenStyle.NoPen)
        painter.setBrush(QColor.fromRgba(shade))
        painter.drawRoundedRect(area, 3, 3)
        faint = heading.faint or cells.columns[index.column()].faint
        ink = ink_on(QColor.fromRgba(shade)) if shade else colors.muted if faint else colors.text
        text, marks = index.data(), cells.marks[index.row()][index.column()] if cells.marks else ""
        if marks:
            width, lettering = painter.fontMetrics().horizontalAdvance(text), font(0.75, bold=True)
            after = QFontMetrics(lettering).horizontalAdvance(marks) + 4
            area.adjust(0, 0, -2 * max(width / 2 + after - area.width() / 2, 0), 0)
        draw_text(painter, area, text, CENTER, ink)
        if marks:
            painter.setFont(lettering)
            beside = QRectF(area.center().x() + width / 2 + 3, area.top() - 3, after, area.height())
            draw_text(painter, beside, marks, LEFT, ink)
        painter.restore()


class HeatTable(QTableView):
    chosen = Signal(int, int)
    """A cell's row and column, on a click or Enter."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        named(self, name, title)
        self._model = CellModel(self)
        self.setModel(self._model)
        self._heading_width = 0
        self.corner = plain_label(tone="muted", wrap=True)
        """The title of a section that has scrolled out of sight."""
        self.corner.setParent(self)
        self.corner.setFont(font(0.85, bold=True))
        self.corner.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self.verticalScrollBar().valueChanged.connect(self._name_section)
        self.setHorizontalHeader(_Header(_ACROSS, self._model, self))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self._model, self))
        self.setItemDelegate(_Cell(self))
        self.setProperty("kind", "heat")
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        for signal in (self.clicked, self.activated):
            signal.connect(lambda index: self.chosen.emit(index.row(), index.column()))
        theme().changed.connect(self.restyle)

    @property
    def cells(self) -> Cells | None:
        return self._model.cells

    @property
    def title_width(self) -> int:
        whole = self.verticalHeader().maximumWidth() + self.horizontalHeader().length()
        return min(whole, self.width() - 44)

    def show_cells(self, cells: Cells) -> None:
        self._model.beginResetModel()
        self._model.cells = cells
        self.restyle()
        self._model.endResetModel()
        texts = {each.text for each in cells.rows if not each.section}
        widest = max((self.fontMetrics().horizontalAdvance(each[:60]) for each in texts), default=0)
        self._heading_width = min(widest + 34, _WIDEST_HEADING)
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
            spare = self.width() - 50 - _COLUMN_WIDTHS[0] * len(cells.columns)
            self.verticalHeader().setFixedWidth(min(self._heading_width, max(spare, 140)))
            room = (self.width() - self.verticalHeader().maximumWidth() - 50) // max(
                len(cells.columns), 1
            )
            width = min(max(room, _COLUMN_WIDTHS[0]), _COLUMN_WIDTHS[1])
            metrics = QFontMetrics(font())
            lines = max(len(_wrapped(each.text, metrics, width - 6)) for each in cells.columns)
            self.horizontalHeader().setDefaultSectionSize(width)
            self.horizontalHeader().setFixedHeight(metrics.height() * lines + 23)
            self._fit_rows(cells)
            self._name_section()

    def _name_section(self) -> None:
        above = self.cells.rows[: max(self.rowAt(0), 0) + 1] if self.cells else ()
        title = next((each for each in reversed(above) if each.section), None)
        self.corner.setText(title.text if title and title is not above[-1] else "")
        width, height = (
            self.verticalHeader().maximumWidth(),
            self.horizontalHeader().maximumHeight(),
        )
        self.corner.setGeometry(12, 0, width - 6, height - 2)
        self.corner.raise_()

    def _fit_rows(self, cells: Cells) -> None:
        """Long headings get the lines that they need."""
        header, line = self.verticalHeader(), self.fontMetrics().height()
        widths, usual = (header.maximumWidth() - 24, self.title_width), header.defaultSectionSize()

        @cache  # the same answers recur under every question
        def height_of(text: str, section: bool) -> int:
            wraps = len(text) * line > widths[section]
            height = wrapped_height(font(1, section), widths[section], text) if wraps else line
            return max(height + (20 if section else 6), usual)

        for row, each in enumerate(cells.rows):
            if (height := height_of(each.text, each.section)) != header.sectionSize(row):
                header.resizeSection(row, height)

    def restyle(self) -> None:
        if cells := self._model.cells:
            low = -1 if cells.diverging else 0
            self.shades = colored(cells.shades, low, 1, heat_colors(cells.diverging))
            self.viewport().update()
