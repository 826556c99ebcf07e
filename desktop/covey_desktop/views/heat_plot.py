"""A heat map between two trees, with bars that annotate its rows and columns, and a key."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr, trn
from covey.core.palette import color_of
from covey.core.wording import number
from covey.plots.coloring import Coloring
from covey.plots.frame import Frame
from covey.plots.grids import HeatGrid
from covey.plots.heat_map import Ordering
from covey_desktop.support.theme import theme
from covey_desktop.views import strips
from covey_desktop.views.painting import RIGHT, draw_text, font, path_through, pen, whole_dots
from covey_desktop.views.pane import Pane, SidePane
from covey_desktop.views.paper import figure_style
from covey_desktop.views.rows import tooltip
from covey_desktop.views.tree_plot import HEADROOM, STRIP, TreePlot

_COLUMN_TREE_HEIGHT = 56
_KEY_LINE = 15
_KEY_INDENT = 12


class HeatPlot(TreePlot):
    def __init__(self, name: str, title: str) -> None:
        self.grid: HeatGrid | None = None
        self.columns = Ordering(np.arange(0))
        self.column_names: Sequence[str] = ()
        self.column_support: Floats | None = None
        self.row_bars: Sequence[Coloring] = ()
        self.column_bars: Sequence[Coloring] = ()
        self.meaning = ""
        self.gaps = True
        self.describe_cell: Callable[[int, int], str] = lambda *_: ""
        self._cells = strips.HeatPainter()
        self._column_name_height = 0
        super().__init__(name, title)

        row, column, pane = self.ROW, self.COLUMN + 2, self.pane
        self.column_pane = across = Pane(self._paint_column_tree, y=False)
        self.heat_pane = SidePane(self._paint_heat, pane, across)
        self._over = SidePane(self._paint_column_bars, columns=across)
        self._under = SidePane(self._paint_column_names, columns=across)
        for step, each in enumerate((across, self._over, self.heat_pane, self._under), -2):
            self.add_pane(each, row + step, column)
        self._titles = self.add_pane(Pane(self._paint_titles, False, False), row + 1, column - 1)
        self._key = self.add_pane(Pane(self._paint_key, False, False), row, column + 2)
        self.heat_pane.describe, self.strip.describe = self._describe_cell, self._describe_bars
        self.heat_pane.clicked.connect(self.click_leaf)
        self.across.setStyle(hideOverlappingLabels=True)  # its zero would run into the bars' titles
        across.sigXRangeChanged.connect(self.make_room)

    @property
    def header_height(self) -> int:
        tree = _COLUMN_TREE_HEIGHT * (1 if self.column_support is None else 1.6)
        return int(tree * bool(self.columns.tree)) + STRIP * len(self.column_bars)

    def show_columns(self, columns: Ordering, names: Sequence[str]) -> None:
        self.columns, self.column_names = columns, names
        self._column_name_height = strips.names_width(names[:: len(names) // 300 + 1]) + 8
        top = columns.tree.top_within(0, len(names)) * HEADROOM if columns.tree else 1
        self.column_pane.hold((0, len(names)), (0, top), bounded=True, least=2)

    def make_room(self) -> None:
        super().make_room()
        if self.grid is None:
            return
        bars = (*self.row_bars, *self.column_bars)
        words = [self.meaning, *(name for bar in bars for name in (bar.title, *bar.names))]
        key = min(max(strips.names_width(words) + 16, 70), 130) + _KEY_INDENT
        strip = STRIP * (1 + len(self.row_bars))
        tree = (
            min(self.width() * 0.17, 150) * bool(self.tree) * (1 if self.support is None else 1.5)
        )
        room = self.width() - 28 - self.names_width - strip - key * figure_style().legend - tree
        width = max(int(min(len(self.column_names) * 90 if self.tree else room, room)), 20)
        shown = np.ptp(self.column_pane.viewRange()[0])
        names = self._column_name_height * (width / shown >= strips.NAME_PITCH)
        titles = strips.names_width([tr("Cluster"), *(each.title for each in self.row_bars)]) + 8
        under = min(max(names, titles * bool(self.row_bars), 4), self.height() // 4)
        for each in (self.column_pane, self._over, self.heat_pane, self._under):
            each.setFixedWidth(width)
        for each in (self.strip, self._titles):
            each.setFixedWidth(strip)
        for each in (self._under, self._titles):
            each.setFixedHeight(under)
        self._key.setFixedWidth(key * figure_style().legend)
        self._over.setFixedHeight(STRIP * len(self.column_bars))
        self.column_pane.setFixedHeight(self.header_height - STRIP * len(self.column_bars))
        self.redraw()

    def paint_strip(self, painter: QPainter, frame: Frame) -> None:
        super().paint_strip(painter, frame)
        self._paint_bars(painter, frame, self.row_bars, self.order, STRIP)

    def _paint_column_bars(self, painter: QPainter, frame: Frame) -> None:
        frame = strips.turned(painter, frame)
        self._paint_bars(painter, frame, self.column_bars, self.columns.order, 0)

    def _paint_bars(
        self, painter: QPainter, frame: Frame, bars: Sequence[Coloring], order: Ints, left: float
    ) -> None:
        for place, bar in enumerate(bars):
            start = left + place * STRIP
            strips.paint_clusters(painter, frame, bar.labels[order], start, STRIP - 3, bar.colors)

    def _paint_titles(self, painter: QPainter, frame: Frame) -> None:
        if self.row_bars:
            titles = [tr("Cluster"), *(each.title for each in self.row_bars)]
            frame = replace(frame, x_left=0, x_right=len(titles))
            strips.paint_column_names(painter, frame, len(titles), lambda at: titles[: len(at)])

    def _paint_heat(self, painter: QPainter, frame: Frame) -> None:
        if self.grid is not None:
            labels = self.leaf_labels if self.gaps else None
            self._cells.paint(painter, frame, self.grid, self.order, self.columns.order, labels)

    def _paint_column_tree(self, painter: QPainter, frame: Frame) -> None:
        if tree := self.columns.tree:
            frame = replace(frame, height=frame.height - 2)
            ends, nodes = tree.segments(frame.flipped)
            pixels = np.floor(frame.pixels(ends[..., ::-1])) + 0.5
            line = pen(theme().colors.muted, whole_dots(painter, 1))
            painter.strokePath(path_through(pixels, "pairs"), line)
            if self.column_support is not None:
                merges = np.unique(nodes[nodes >= len(tree)])[::-1][1:]
                forks = frame.pixels(tree.forks(merges)[:, ::-1])
                strips.paint_support(painter, frame, forks, self.column_support[merges - len(tree)])

    def _paint_column_names(self, painter: QPainter, frame: Frame) -> None:
        names, order = self.column_names, self.columns.order
        strips.paint_column_names(
            painter, frame, len(order), lambda at: [names[order[each]] for each in at]
        )

    def _paint_key(self, painter: QPainter, frame: Frame) -> None:
        if self.grid is None or not figure_style().legend:
            return
        line = QRectF(_KEY_INDENT, 0, frame.width - _KEY_INDENT, _KEY_LINE)
        draw_text(painter, line, self.meaning)
        ends = [number(each).replace("-", "−") for each in (self.grid.low, self.grid.high)]
        strips.paint_color_bar(painter, line.translated(0, 19), self.grid, ends)
        line.translate(0, 36)
        bars = (*self.row_bars, *self.column_bars)
        for place, bar in enumerate(bars):
            fitting = int((frame.height - line.bottom()) / _KEY_LINE / (len(bars) - place) - 1.6)
            shown = bar.names if len(bar.names) <= fitting else bar.names[: max(fitting - 1, 0)]
            line.translate(0, _KEY_LINE * 1.4)
            painter.setFont(font(0.9, bold=True))
            draw_text(painter, line, bar.title)
            painter.setFont(font(0.85))
            for label, name in enumerate(shown):
                line.translate(0, _KEY_LINE)
                swatch = QRectF(line.left(), line.top() + 3, 10, 10)
                painter.fillRect(swatch, QColor(color_of(label, bar.colors)))
                draw_text(painter, line.adjusted(15, 0, 0, 0), name)
            if more := len(bar.names) - len(shown):
                line.translate(0, _KEY_LINE)
                text = trn("and {count} more", "and {count} more", more)
                draw_text(painter, line, text, RIGHT, theme().colors.muted)

    def _describe_cell(self, at: QPointF) -> str:
        if self.grid is None:
            return ""
        place = min(int(self.heat_pane.frame.x_at(at.x())), len(self.column_names) - 1)
        return self.describe_cell(self.row_at(at), int(self.columns.order[place]))

    def _describe_bars(self, at: QPointF) -> str:
        row = self.row_at(at)
        facts = [(bar.title, bar.name_of(int(bar.labels[row]))) for bar in self.row_bars]
        return tooltip(self.names_of(np.array([row]))[0], None, facts)
