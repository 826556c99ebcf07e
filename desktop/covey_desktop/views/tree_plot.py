"""A tree on its side, with its leaves' names and, between them, a heat map."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from covey.core.arrays import Ints, Mask
from covey.core.messages import tr
from covey.plots.dendrogram import MIXED, Dendrogram, Segments, node_near
from covey.plots.frame import Frame
from covey.plots.grids import ColumnGrid
from covey.plots.scatter import NO_ROWS
from covey.plots.ticks import Scale
from covey_desktop.support.theme import theme
from covey_desktop.views import strips
from covey_desktop.views.painting import cluster_color, path_through, pen, whole_dots
from covey_desktop.views.pane import Pane, SidePane
from covey_desktop.views.plot import Plot
from covey_desktop.views.threshold import Threshold

_STRIP = 14
_HEADROOM = 1.07
_COLUMN_TREE_HEIGHT = 56
_TAG_HEIGHT = 20
_MOST_INVERSIONS = 200
_MOST_COLUMN_NAMES = 150


class TreePlot(Plot):
    picked = Signal(object, bool)
    """Rows, and whether to add them to the selection."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title, Pane(self._paint_tree, x=False))
        self.tree: Dendrogram | None = None
        self.heat: ColumnGrid | None = None
        self.names_of: Callable[[Ints], Sequence[str]] = lambda rows: [""] * len(rows)
        self.describe_node: Callable[[int], str] = lambda _: ""
        self.describe_cell: Callable[[int, int], str] = lambda *_: ""
        self.selected: Mask = NO_ROWS
        """In the order of the leaves."""
        self._leaf_labels: Ints = np.zeros(0, np.int32)
        self.node_labels: Ints = self._leaf_labels
        self._hovered: int | None = None
        self._traced: tuple[Frame, Segments] | None = None
        self._cells = strips.HeatPainter()
        self._name_width = self._column_name_height = 0

        pane, row, column = self.pane, self.ROW, self.COLUMN
        pane.invertX()
        pane.invertY()
        self.cut = Threshold(pane, upright=True)
        self.column_pane = self.add_pane(
            Pane(self._paint_column_tree, y=False), row - 1, column + 2
        )
        self._strip = self.add_pane(SidePane(self._paint_strip, rows=pane), row, column + 1)
        self.heat_pane = SidePane(self._paint_heat, pane, self.column_pane)
        self.add_pane(self.heat_pane, row, column + 2)
        self._names = self.add_pane(SidePane(self._paint_names, rows=pane), row, column + 3)
        self._column_names = SidePane(self._paint_column_names, columns=self.column_pane)
        self.add_pane(self._column_names, row + 1, column + 2)
        self._key = self.add_pane(Pane(self._paint_key, False, False), row - 1, column)
        self._strip.setFixedWidth(_STRIP)
        self.show_scales(Scale(tr("Height")), Scale(kind="blank"))

        pane.describe, self.heat_pane.describe = self._describe_branch, self._describe_cell
        pane.clicked.connect(self._click_branch)
        for each in (self._strip, self.heat_pane, self._names):
            each.clicked.connect(self._click_leaf)
        pane.sigYRangeChanged.connect(self._follow_zoom)
        pane.sigResized.connect(self._make_room)
        self.column_pane.sigXRangeChanged.connect(self.redraw)

    @property
    def leaves_named(self) -> bool:
        return self.pane.frame.y_scale >= strips.NAME_PITCH

    def show_tree(self, tree: Dendrogram) -> None:
        self.tree, self._traced, self._hovered = tree, None, None
        self.selected, self.node_labels = NO_ROWS, np.full(len(tree.nodes), MIXED)
        top = tree.top_within(0, len(tree)) * _HEADROOM
        self.cut.setBounds((0, top))
        self.pane.hold((0, top), (0, len(tree)), bounded=True, least=4)

    def show_labels(self, labels: Ints) -> None:
        assert self.tree
        self._leaf_labels, self.node_labels = labels[self.tree.order], self.tree.node_labels(labels)

    def show_names(self, names_of: Callable[[Ints], Sequence[str]]) -> None:
        assert self.tree
        self.names_of = names_of
        sample = self.tree.order[:: max(len(self.tree) // 200, 1)]
        self._name_width = strips.names_width(names_of(sample)) + 10
        self._make_room()

    def show_heat(self, heat: ColumnGrid | None) -> None:
        self.heat = heat
        self.column_pane.setFixedHeight(_COLUMN_TREE_HEIGHT if heat else 0)
        self._key.setFixedHeight(_COLUMN_TREE_HEIGHT if heat else _TAG_HEIGHT)
        few = heat is not None and len(heat.columns) <= _MOST_COLUMN_NAMES
        names = [each.name for each in heat.columns[:_MOST_COLUMN_NAMES]] if heat else []
        height = strips.names_width(names) + 8
        self._column_name_height = height if few else min(height, 44)
        if heat:
            top = heat.tree.top_within(0, len(heat.tree)) * _HEADROOM
            self.column_pane.hold((0, len(heat.tree)), (0, top), bounded=True, least=2)
        self._make_room()

    def segments(self) -> Segments:
        assert self.tree
        frame = self.pane.frame
        if self._traced is None or self._traced[0] != frame:
            self._traced = frame, self.tree.segments(frame)
        return self._traced[1]

    def _make_room(self) -> None:
        names = self._name_width if self.leaves_named else 0
        self._names.setFixedWidth(names)
        self._column_names.setFixedHeight(min(self._column_name_height, self.height() // 4))
        columns = len(self.heat.columns) if self.heat else 0
        width = int(min(columns * 56, (self.width() - names) * 0.66))
        for pane in (self.column_pane, self.heat_pane, self._column_names):
            pane.setFixedWidth(width)

    def _follow_zoom(self) -> None:
        """Heights stretch to fit the leaves in view; else a small branch would be a smear."""
        if self.tree:
            top = self.tree.top_within(*self.pane.viewRange()[1])
            self.pane.setXRange(0, top * _HEADROOM, padding=0)
            self._make_room()
            self.redraw()

    def _paint_tree(self, painter: QPainter, frame: Frame) -> None:
        if self.tree is None:
            return
        colors, (ends, nodes) = theme().colors, self.segments()
        strips.paint_selection(painter, frame, self.selected)
        if self._hovered is not None:
            first, size = self.tree.nodes[self._hovered, :2]
            painter.fillRect(strips.band(frame, first, first + size), strips.hover_wash())
        pixels = np.floor(frame.pixels(ends)) + 0.5
        labels = self.node_labels[nodes]
        inks = np.where(labels < 0, labels, labels % len(theme().cluster_colors))
        width = whole_dots(painter, 1.5 if frame.y_scale >= 8 else 1.0)
        for ink in np.unique(inks).tolist():
            line = pen(colors.muted if ink == MIXED else cluster_color(ink), width)
            line.setCapStyle(Qt.PenCapStyle.SquareCap)
            painter.strokePath(path_through(pixels[inks == ink], "pairs"), line)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(colors.caution, 1.5))
        painter.setBrush(colors.surface)
        for at in frame.pixels(self.tree.forks(self.inversions_in_view())).tolist():
            painter.drawEllipse(QPointF(*at), 3, 3)

    def inversions_in_view(self) -> Ints:
        assert self.tree
        return np.intersect1d(self.tree.inversions, self.segments().nodes)[-_MOST_INVERSIONS:]

    def _paint_strip(self, painter: QPainter, frame: Frame) -> None:
        strips.paint_clusters(painter, frame, self._leaf_labels, 3, _STRIP - 6)

    def _paint_names(self, painter: QPainter, frame: Frame) -> None:
        if tree := self.tree:
            strips.paint_selection(painter, frame, self.selected)
            strips.paint_names(
                painter, frame, len(tree), lambda at: self.names_of(tree.order[at.start : at.stop])
            )

    def _paint_heat(self, painter: QPainter, frame: Frame) -> None:
        if self.tree and self.heat:
            self._cells.paint(painter, frame, self.heat.grid, self.tree.order, self.heat.tree.order)

    def _paint_column_tree(self, painter: QPainter, frame: Frame) -> None:
        if self.heat:
            line = pen(theme().colors.muted, whole_dots(painter, 1))
            frame = strips.turned(painter, replace(frame, height=frame.height - 2))
            pixels = np.floor(frame.pixels(self.heat.tree.segments(frame).ends)) + 0.5
            painter.strokePath(path_through(pixels, "pairs"), line)

    def _paint_column_names(self, painter: QPainter, frame: Frame) -> None:
        if heat := self.heat:
            strips.paint_column_names(
                painter,
                frame,
                len(heat.columns),
                lambda at: [heat.columns[heat.tree.order[each]].name for each in at],
            )

    def _paint_key(self, painter: QPainter, frame: Frame) -> None:
        self.cut.paint_tag(painter, frame.height)
        if self.heat:
            ends = [
                tr("{value:+g} SD", value=each).replace("-", "−")
                for each in (self.heat.grid.low, self.heat.grid.high)
            ]
            strips.paint_color_bar(painter, QRectF(4, 4, min(frame.width - 8, 120), 0), True, ends)

    def _node_at(self, at: QPointF) -> int | None:
        return node_near(self.segments(), self.pane.frame, at.x(), at.y()) if self.tree else None

    def _row_at(self, at: QPointF) -> int:
        assert self.tree
        return int(self.tree.order[min(int(self.pane.frame.y_at(at.y())), len(self.tree) - 1)])

    def _describe_branch(self, at: QPointF) -> str:
        node = None if self.cut.mouseHovering else self._node_at(at)
        self._hover_over(node)
        return "" if node is None else self.describe_node(node)

    def _hover_over(self, node: int | None) -> None:
        if node != self._hovered:
            self._hovered = node
            self.redraw()

    def pointer_left(self) -> None:
        self._hover_over(None)

    def _describe_cell(self, at: QPointF) -> str:
        if not self.heat:
            return ""
        place = min(int(self.heat_pane.frame.x_at(at.x())), len(self.heat.columns) - 1)
        return self.describe_cell(self._row_at(at), int(self.heat.tree.order[place]))

    def _click_branch(self, at: QPointF, adding: bool) -> None:
        if self.tree:
            node = self._node_at(at)
            self.picked.emit(np.arange(0) if node is None else self.tree.rows_under(node), adding)

    def _click_leaf(self, at: QPointF, adding: bool) -> None:
        if self.tree:
            self.picked.emit(np.array([self._row_at(at)]), adding)

    def pick_in_view(self) -> None:
        if self.tree:
            rows = strips.rows_in(self.pane.frame, len(self.tree))
            self.picked.emit(self.tree.order[rows.start : rows.stop], False)
