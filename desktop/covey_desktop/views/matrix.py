"""A square matrix as a heat map, reordered so that clusters show as blocks."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from covey.core.arrays import Ints
from covey.core.messages import tr
from covey.core.wording import number
from covey.inputs.kind import kind_of
from covey.plots.bars import stretches
from covey.plots.frame import Frame
from covey.plots.grids import MOST_NODES, HeatGrid, square_grid, square_order
from covey.plots.scatter import NO_ROWS
from covey.plots.ticks import Scale
from covey.prepare.planning import row_names
from covey.prepare.prepared import PlannedColumn
from covey_desktop.state.session import Session
from covey_desktop.support.theme import theme
from covey_desktop.views import strips
from covey_desktop.views.computed import Computed
from covey_desktop.views.legend import Legend
from covey_desktop.views.painting import CENTER, RIGHT, draw_text, font_within, pen
from covey_desktop.views.pane import Pane, SidePane
from covey_desktop.views.paper import figure_style
from covey_desktop.views.plot import Plot
from covey_desktop.views.rows import tooltip
from covey_desktop.views.view import WORKING, View
from covey_desktop.widgets.controls import tool_button

_STRIP = 12
_KEY_WIDTH = 110
_CELL_FOR_TEXT = (30, 13)


class MatrixView(View):
    name, title = "matrix", tr("Matrix")

    @classmethod
    def applies(cls, session: Session) -> bool:
        dataset = session.dataset
        if dataset is None or not kind_of(dataset).cell_title:
            return False
        return kind_of(dataset).layout != "network" or len(dataset) <= MOST_NODES

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._grids: Computed[HeatGrid] = self.computed()
        self._orders: Computed[Ints] = self.computed()
        self._cells = strips.HeatPainter()
        self.grid: HeatGrid | None = None
        self.rows: Ints = np.arange(0)
        """The table row at each place."""
        self._labels: Ints = np.arange(0)
        self._plan: tuple[PlannedColumn, ...] = ()
        self._marked, self._name_width = NO_ROWS, 0
        pane = Pane(self._paint_cells)
        pane.invertY()
        pane.describe = self._describe
        self.plot = plot = Plot("matrix-plot", tr("Reordered matrix"), pane, axes=False)
        self._left = plot.add_pane(SidePane(self._paint_left, rows=pane), 1, 0)
        self._under = plot.add_pane(SidePane(self._paint_under, columns=pane), 2, 1)
        plot.add_pane(Pane(self._paint_key, False, False), 1, 2).setFixedWidth(_KEY_WIDTH)
        plot.show_scales(Scale(kind="blank"), Scale(kind="blank"))
        plot.cleared.connect(self.clear_selection)
        pane.clicked.connect(self._click)
        self._left.clicked.connect(self._click)
        pane.sigRangeChanged.connect(self._make_room)
        pane.sigResized.connect(self._make_room)
        self.legend = Legend("matrix-legend")
        self.legend.chosen.connect(self.select_label)
        self.body.addWidget(plot, 1)
        self.body.addWidget(self.legend)
        self.tools.addStretch()
        self.tools.addWidget(
            tool_button("matrix-fit", tr("Fit"), tr("Show everything (0)"), plot.fit)
        )

    def refresh(self) -> str | None:
        dataset, prepared, run = self.session.dataset, self.session.prepared, self.session.run
        if dataset is None or prepared is None:
            return self.session.preview.problem or WORKING
        clustering = run.clustering if run else None
        tree = clustering.linkage if clustering else None
        self.grid = self._grids.get((dataset,), lambda _: square_grid(dataset))
        key = (prepared, clustering if tree is None else tree)
        order = self._orders.get(key, lambda _: square_order(prepared, clustering))
        if self.grid is None or order is None:
            return self._grids.problem or self._orders.problem or WORKING
        if self.changed("order", order):
            self._plan = prepared.plan
            self.rows = prepared.rows[order]
            self._name_width = strips.names_width(self._names(range(min(len(order), 300)))) + 8
            self.plot.pane.hold((0, len(order)), (0, len(order)), bounded=True, least=2)
            self._make_room()
        self._labels = clustering.labels[order] if clustering else np.arange(0)
        self._marked = self.selection_mask[self.rows]
        self.show_legend(self.legend)
        self.caption.say(
            tr("Rows and columns are ordered by cluster; a good cluster is a clear block.")
            if clustering
            else tr("Rows and columns are in the file's order until there are clusters."),
            tr("Scroll to zoom."),
        )
        self.plot.redraw()
        return None

    @property
    def names_rows(self) -> bool:
        return True

    def export_size(self, width: int) -> QSize:
        return strips.tall_enough_for_names(self.picture.size(), self.plot.pane.frame, width)

    def _names(self, places: range) -> Sequence[str]:
        return row_names(self._plan, self.rows[places.start : places.stop])

    def _make_room(self) -> None:
        shown = self.plot.pane.frame.y_bottom - self.plot.pane.frame.y_top
        room = self.plot.height() - min(self._name_width, 90) - 16
        names = self._name_width if shown * strips.NAME_PITCH <= room else 0
        self._left.setFixedWidth(names + _STRIP)
        self._under.setFixedHeight(min(names, 90) + 2)
        self.plot.redraw()

    def _paint_cells(self, painter: QPainter, frame: Frame) -> None:
        if self.grid is None:
            return
        self._cells.paint(painter, frame, self.grid, self.rows, self.rows)
        if frame.x_scale >= _CELL_FOR_TEXT[0] and frame.y_scale >= _CELL_FOR_TEXT[1]:
            self._paint_values(painter, frame, self.grid)
        painter.setPen(pen(theme().colors.text, 1.25))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for start, stop, label in stretches(self._labels, range(len(self._labels)), 2000):
            if label >= 0:
                corners = frame.pixels(np.array([[start, start], [stop, stop]], float))
                painter.drawRect(QRectF(QPointF(*corners[0]), QPointF(*corners[1])))

    def _paint_values(self, painter: QPainter, frame: Frame, grid: HeatGrid) -> None:
        painter.setFont(font_within(min(frame.y_scale - 3, frame.x_scale / 3.3)))
        for i, row in enumerate(strips.rows_in(frame, len(self.rows))):
            for j, column in enumerate(strips.rows_in(frame.flipped, len(self.rows))):
                area = QRectF(frame.across(column), frame.down(row), frame.x_scale, frame.y_scale)
                value = float(grid.values[self.rows[row], self.rows[column]])
                ink = strips.ink_on(QColor(int(self._cells.dots[i, j])))
                draw_text(painter, area, number(value, 2), CENTER, ink)

    def _paint_left(self, painter: QPainter, frame: Frame) -> None:
        strips.paint_selection(painter, frame, self._marked, 0.3)
        strips.paint_clusters(painter, frame, self._labels, frame.width - _STRIP + 3, _STRIP - 6)
        if frame.width > _STRIP:
            painter.translate(-_STRIP, 0)
            strips.paint_names(painter, frame, len(self.rows), self._names, _STRIP, RIGHT)

    def _paint_under(self, painter: QPainter, frame: Frame) -> None:
        if frame.height > 4:
            strips.paint_column_names(painter, frame, len(self.rows), self._names)

    def _paint_key(self, painter: QPainter, frame: Frame) -> None:
        if self.grid and figure_style().legend:
            draw_text(painter, QRectF(16, 0, frame.width - 16, 16), self._meaning)
            ends = number(self.grid.low), number(self.grid.high)
            area = QRectF(16, 20, frame.width - 16, 0)
            strips.paint_color_bar(painter, area, self.grid, ends)

    @property
    def _meaning(self) -> str:
        return kind_of(self.session.dataset).cell_title if self.session.dataset else ""

    def _places_at(self, at: QPointF) -> list[int]:
        frame = self.plot.pane.frame
        places = frame.y_at(at.y()), frame.x_at(at.x())
        return [min(max(int(place), 0), len(self.rows) - 1) for place in places]

    def _describe(self, at: QPointF) -> str:
        assert self.grid
        pair = self.rows[self._places_at(at)]
        value = number(float(self.grid.values[pair[0], pair[1]]), 6)
        names = row_names(self._plan, pair)
        return tooltip(
            tr("{one} and {other}", one=names[0], other=names[1]), None, [(self._meaning, value)]
        )

    def _click(self, at: QPointF, adding: bool) -> None:
        self.select_table_rows(self.rows[self._places_at(at)[:1]], adding)
