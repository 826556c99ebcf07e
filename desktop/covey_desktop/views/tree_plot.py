"""A tree on its side, with its leaves' clusters and names."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent

from covey.core.arrays import Floats, Ints, Mask
from covey.core.messages import tr
from covey.plots.dendrogram import MIXED, Dendrogram, Segments, node_near
from covey.plots.frame import Frame
from covey.plots.heat_map import Ordering
from covey.plots.scatter import NO_ROWS
from covey.plots.ticks import Scale
from covey_desktop.support.theme import theme
from covey_desktop.views import strips
from covey_desktop.views.painting import cluster_color, path_through, pen, whole_dots
from covey_desktop.views.pane import Pane, SidePane
from covey_desktop.views.plot import Plot
from covey_desktop.views.threshold import Threshold

STRIP = 14
HEADROOM = 1.07
_TAG_HEIGHT = 20
_MOST_INVERSIONS = 200


class TreePlot(Plot):
    picked = Signal(object, bool)
    """Rows, and whether to add them to the selection."""
    ROW = 2

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title, Pane(self._paint_tree, x=False))
        self.tree: Dendrogram | None = None
        self.order: Ints = np.arange(0)
        """The row at each leaf. There may be an order and no tree."""
        self.support: Floats | None = None
        """For each merge."""
        self.names_of: Callable[[Ints], Sequence[str]] = lambda rows: [""] * len(rows)
        self.describe_node: Callable[[int], str] = lambda _: ""
        self.selected: Mask = NO_ROWS
        """In the order of the leaves."""
        self.leaf_labels: Ints = np.zeros(0, np.int32)
        self.node_labels: Ints = self.leaf_labels
        self._hovered: int | None = None
        self._traced: tuple[Frame, Segments] | None = None
        self._name_width = 0

        pane, row, column = self.pane, self.ROW, self.COLUMN
        pane.invertX()
        pane.invertY()
        self.cut = Threshold(pane, upright=True)
        self.strip = self.add_pane(SidePane(self.paint_strip, rows=pane), row, column + 1)
        self._names = self.add_pane(SidePane(self._paint_names, rows=pane), row, column + 3)
        self._tag = Pane(
            lambda painter, frame: self.cut.paint_tag(painter, frame.height), False, False
        )
        self.ci.addItem(self._tag, row - 2, column, 2, 1)
        self.strip.setFixedWidth(STRIP)
        self.ci.layout.setRowStretchFactor(row, 1000)

        pane.describe = self._describe_branch
        pane.clicked.connect(self._click_branch)
        for each in (self.strip, self._names):
            each.clicked.connect(self.click_leaf)
        pane.sigYRangeChanged.connect(self._follow_zoom)
        pane.sigResized.connect(self.make_room)

    @property
    def leaves_named(self) -> bool:
        return self.pane.frame.y_scale >= strips.NAME_PITCH

    @property
    def names_width(self) -> int:
        return self._name_width if self.leaves_named else 0

    @property
    def header_height(self) -> int:
        """Of whatever stands above the leaves."""
        return 0

    def show_order(self, rows: Ordering) -> None:
        (self.order, tree), self._traced, self._hovered = rows, None, None
        self.tree, self.selected, self.support = tree, NO_ROWS, None
        top = tree.top_within(0, len(tree)) * HEADROOM if tree else 1
        self.cut.setBounds((0, top))
        self.pane.hold((0, top), (0, len(self.order)), bounded=True, least=4)
        self.show_scales(Scale(tr("Height")) if tree else Scale(kind="blank"), Scale(kind="blank"))

    def show_labels(self, labels: Ints) -> None:
        self.leaf_labels = labels[self.order]
        if self.tree:
            self.node_labels = self.tree.node_labels(labels)

    def show_names(self, names_of: Callable[[Ints], Sequence[str]]) -> None:
        self.names_of = names_of
        sample = self.order[:: max(len(self.order) // 200, 1)]
        self._name_width = strips.names_width(names_of(sample)) + 10
        self.make_room()

    def segments(self) -> Segments:
        assert self.tree
        frame = self.pane.frame
        if self._traced is None or self._traced[0] != frame:
            self._traced = frame, self.tree.segments(frame)
        return self._traced[1]

    def make_room(self) -> None:
        self._names.setFixedWidth(self.names_width)
        self._tag.setFixedHeight(max(_TAG_HEIGHT * self.cut.isVisible(), self.header_height))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None and self.isVisible():
            self.make_room()

    def _follow_zoom(self) -> None:
        """Heights stretch to fit the leaves in view; else a small branch would be a smear."""
        if self.tree:
            top = self.tree.top_within(*self.pane.viewRange()[1])
            self.pane.setXRange(0, top * HEADROOM, padding=0)
        self.make_room()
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
        if self.support is not None:  # the root always comes back
            merges = np.unique(
                nodes[(nodes >= len(self.tree)) & (nodes < len(self.tree.nodes) - 1)]
            )[::-1]
            forks = frame.pixels(self.tree.forks(merges))
            strips.paint_support(painter, frame, forks, self.support[merges - len(self.tree)])

    def inversions_in_view(self) -> Ints:
        assert self.tree
        return np.intersect1d(self.tree.inversions, self.segments().nodes)[-_MOST_INVERSIONS:]

    def paint_strip(self, painter: QPainter, frame: Frame) -> None:
        strips.paint_clusters(painter, frame, self.leaf_labels, 2, STRIP - 5)

    def _paint_names(self, painter: QPainter, frame: Frame) -> None:
        strips.paint_selection(painter, frame, self.selected)
        strips.paint_names(
            painter,
            frame,
            len(self.order),
            lambda at: self.names_of(self.order[at.start : at.stop]),
        )

    def _node_at(self, at: QPointF) -> int | None:
        return node_near(self.segments(), self.pane.frame, at.x(), at.y()) if self.tree else None

    def row_at(self, at: QPointF) -> int:
        return int(self.order[min(int(self.pane.frame.y_at(at.y())), len(self.order) - 1)])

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

    def _click_branch(self, at: QPointF, adding: bool) -> None:
        if self.tree:
            node = self._node_at(at)
            self.picked.emit(np.arange(0) if node is None else self.tree.rows_under(node), adding)

    def click_leaf(self, at: QPointF, adding: bool) -> None:
        if len(self.order):
            self.picked.emit(np.array([self.row_at(at)]), adding)

    def pick_in_view(self) -> None:
        rows = strips.rows_in(self.pane.frame, len(self.order))
        self.picked.emit(self.order[rows.start : rows.stop], False)
