"""The columns that matter most, and how each is spread in every cluster."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from covey.core.arrays import Floats
from covey.core.messages import tr
from covey.core.wording import labelled
from covey.plots.frame import Frame, extent
from covey.plots.ticks import Scale
from covey.profiles.contrasts import ColumnProfile
from covey_desktop.support.plain import as_tooltip, named
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import (
    LEFT,
    RIGHT,
    cluster_color,
    draw_text,
    font,
    font_within,
    pen,
    tinted,
)
from covey_desktop.views.pane import Pane
from covey_desktop.views.plot import Plot
from covey_desktop.views.row_table import Index, Role
from covey_desktop.views.rows import tooltip
from covey_desktop.views.strips import rows_in

_FIRST_SHOWN = 9
_CAPTION_HEIGHT = 17


class _Importance(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        name, importance, used = index.data(Role.UserRole)
        area, colors = QRectF(option.rect).adjusted(8, 1, -2, -1), theme().colors
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(pen(colors.accent if focused else colors.tint))
            painter.setBrush(QColor(colors.tint))
            painter.drawRoundedRect(area, 5, 5)
        area.adjust(6, 2, -6, -10)
        draw_text(painter, area.adjusted(0, 0, -36, 0), name, LEFT, "" if used else colors.muted)
        painter.setFont(font())
        draw_text(painter, area, f"{importance:.0%}", RIGHT, colors.muted)
        bar = QRectF(area.left(), area.bottom() + 2, area.width(), 3)
        painter.fillRect(bar, tinted(colors.line, 0.7))
        bar.setWidth(bar.width() * min(importance, 1))
        painter.fillRect(bar, QColor(colors.accent if used else colors.noise))
        painter.restore()


class Distributions(QWidget):
    """A histogram for each cluster, over one for all the rows."""

    chosen = Signal(int)
    """A cluster that was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self._columns: Sequence[ColumnProfile] = ()
        self._names: Sequence[str] = ()
        self._dates: set[str] = set()
        self.ranking = named(
            QListWidget(), "profiles-columns", tr("Columns, the most telling first")
        )
        self.ranking.setProperty("kind", "plain")
        self.ranking.setItemDelegate(_Importance(self))
        self.ranking.setFixedWidth(210)
        self.ranking.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.ranking.currentRowChanged.connect(self._show_column)
        pane = Pane(self._paint, x=False)
        pane.invertY()
        pane.describe = self._describe
        pane.clicked.connect(self._click)
        self.plot = Plot("profiles-distribution", tr("Distribution in each cluster"), pane)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(4, 4, 0, 0)
        layout.addWidget(self.ranking)
        layout.addWidget(self.plot, 1)

    @property
    def column(self) -> ColumnProfile | None:
        row = self.ranking.currentRow()
        return self._columns[row] if 0 <= row < len(self._columns) else None

    def show_columns(
        self, columns: Sequence[ColumnProfile], names: Sequence[str], dates: set[str]
    ) -> None:
        earlier = self.column.name if self.column else None
        self._columns = ()
        self.ranking.clear()
        self._columns, self._names, self._dates = columns, names, dates
        for each in columns:
            note = tr(
                "{share:.0%} of its variation lies between the clusters.", share=each.importance
            )
            item = QListWidgetItem(labelled(each.title, note), self.ranking)
            item.setData(Role.UserRole, [each.title, float(each.importance), bool(each.used)])
            item.setToolTip(
                as_tooltip(
                    item.text() + (" " + tr("It was not used to find them.")) * (not each.used)
                )
            )
            item.setSizeHint(QSize(100, self.fontMetrics().height() + 18))
        self.ranking.setCurrentRow(next((i for i, e in enumerate(columns) if e.name == earlier), 0))

    def _edges(self, column: ColumnProfile) -> Floats:
        return np.arange(len(column.bins) + 1) - 0.5 if column.edges is None else column.edges

    def _show_column(self) -> None:
        if column := self.column:
            scale = Scale(column.title, "date" if column.name in self._dates else "number")
            if column.edges is None:
                scale = Scale(column.title, "names", column.bins)
            lines = len(column.shares) + 1
            self.plot.pane.hold(
                extent(self._edges(column), 0.01), (0, lines), bounded=True, least=2
            )
            self.plot.show_scales(scale, Scale(kind="blank"))
            if lines > _FIRST_SHOWN:
                self.plot.pane.zoom(_FIRST_SHOWN / lines)
                self.plot.pane.pan(0, -lines)
        self.plot.redraw()

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        if (column := self.column) is None:
            return
        colors, edges = theme().colors, frame.across(self._edges(column))
        self.plot.draw_grid(painter, frame, upright=column.edges is not None)
        shares = np.vstack([column.overall_shares, column.shares])
        captions = zip((tr("All rows"), *self._names), (column.overall, *column.texts), strict=True)
        shown, caption_height = (
            rows_in(frame, len(shares)),
            min(_CAPTION_HEIGHT, frame.y_scale * 0.45),
        )
        for line, (name, text) in enumerate(captions):
            if line not in shown:
                continue
            top, base = frame.down(line), frame.down(line + 1) - min(6, frame.y_scale / 8)
            # Categories share one scale, so that their bars can be read as percentages.
            tallest = (shares if column.edges is None else shares[line]).max() or 1
            heights = shares[line] / tallest * (base - top - caption_height)
            color = cluster_color(line - 1, 0.9) if line else tinted(colors.unclustered, 0.55)
            gap = 1 if column.edges is not None else (edges[1] - edges[0]) * 0.16
            for left, right, height in zip(edges, edges[1:], heights, strict=False):
                painter.fillRect(
                    QRectF(left + gap / 2, base - height, right - left - gap, height), color
                )
            painter.fillRect(QRectF(0, base, frame.width, 1), QColor(colors.line))
            if caption_height >= 8:
                painter.setFont(font_within(caption_height))
                area = QRectF(2, top, frame.width - 4, caption_height)
                text = tr("mean {value}", value=text) if column.edges is not None and text else text
                draw_text(painter, area.adjusted(0, 0, -frame.width * 0.35, 0), name)
                draw_text(
                    painter, area.adjusted(frame.width * 0.65, 0, 0, 0), text, RIGHT, colors.muted
                )

    def _label_at(self, at: QPointF) -> int:
        """-1 for the line of all rows."""
        return min(int(self.plot.pane.frame.y_at(at.y())), len(self._names)) - 1

    def _describe(self, at: QPointF) -> str:
        if (column := self.column) is None:
            return ""
        label, value = self._label_at(at), self.plot.pane.frame.x_at(at.x())
        place = int(np.searchsorted(self._edges(column)[1:-1], value))
        facts = [(tr("All rows"), f"{column.overall_shares[place]:.0%}")]
        if label >= 0:
            facts.insert(0, (self._names[label], f"{column.shares[label, place]:.0%}"))
        return tooltip(labelled(column.title, column.bins[place]), None, facts)

    def _click(self, at: QPointF) -> None:
        if (label := self._label_at(at)) >= 0:
            self.chosen.emit(label)
