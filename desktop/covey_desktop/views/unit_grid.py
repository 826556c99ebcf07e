"""The self-organising map's grid."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from covey.core.arrays import Floats
from covey.core.clustering import UNPLACED
from covey.core.messages import tr
from covey.core.wording import number
from covey.plots.frame import Frame, extent
from covey.plots.heat import colored, shades
from covey.plots.unit_grid import UnitGrid, has_units, unit_grid
from covey_desktop.state.session import Session
from covey_desktop.support.theme import theme
from covey_desktop.views.computed import Computed
from covey_desktop.views.legend import Legend
from covey_desktop.views.painting import cluster_color, draw_dots, pen
from covey_desktop.views.pane import Pane
from covey_desktop.views.plot import Plot
from covey_desktop.views.rows import tooltip
from covey_desktop.views.view import CLUSTERING, WORKING, View
from covey_desktop.widgets.controls import Choice, captioned


class UnitGridView(View):
    name, title = "grid", tr("Grid")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.run is not None and has_units(session.run.clustering)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._grids: Computed[UnitGrid] = self.computed()
        self._means: Computed[Floats] = self.computed()
        self.grid: UnitGrid | None = None
        self.shaded: Floats = np.zeros((0, 0))
        self._chosen = np.zeros(0, np.int64)
        """The units that hold selected rows."""
        pane = Pane(self._paint, False, False)
        pane.invertY()
        pane.setAspectLocked(True)
        pane.describe = self._describe
        pane.clicked.connect(self._click)
        self.plot = Plot("grid-plot", tr("The map’s units"), pane, axes=False)
        self.plot.cleared.connect(self.clear_selection)
        self.legend = Legend("grid-legend")
        self.legend.chosen.connect(self.select_label)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        self.shading = Choice("grid-shading", tr("What the shading shows"), 22)
        self.on_change(self.shading.activated)
        captioned(self.tools, tr("Shade by"), self.shading)
        self.tools.addStretch()

    def refresh(self) -> str | None:
        run = self.session.run
        if run is None or not self.applies(self.session):
            return CLUSTERING
        grid = self._grids.get((run.clustering,), lambda _: unit_grid(run.clustering))
        if grid is None:
            return self._grids.problem or WORKING
        numbers = {each.name: each for each in run.prepared.plan if each.column.type == "number"}
        titles = {name: each.title for name, each in numbers.items()}
        self.shading.offer({"": tr("Distance to the next units")} | titles)
        shaded: Floats | None = grid.gaps
        if name := self.shading.value:
            shaded = self._means.get(
                (grid, name), lambda _: grid.means(numbers[name], run.prepared)
            )
        if shaded is None:
            return self._means.problem or WORKING
        self.grid, self.shaded = grid, shaded
        if self.changed("shape", shaded.shape):
            self.plot.pane.hold((0, shaded.shape[1]), (0, shaded.shape[0]))
        self._chosen = np.unique(grid.homes[np.flatnonzero(self.selected())])
        self.show_legend(self.legend)
        low, high = map(number, extent(shaded, 0))
        self.caption.say(
            tr("Each square is a unit, and its disc’s area counts its rows."),
            tr("Shading deepens from {low} to {high}.", low=low, high=high),
            tr("Deep ridges are gaps between clusters.") * (not name),
        )
        self.plot.redraw()
        return None

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        if (grid := self.grid) is None:
            return
        colors, (height, width) = theme().colors, grid.counts.shape
        area = QRectF(frame.across(0), frame.down(0), width * frame.x_scale, height * frame.y_scale)
        greys = shades((colors.window, colors.muted))
        draw_dots(painter, area, colored(self.shaded, *extent(self.shaded, 0), greys))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        radii = 0.44 * frame.x_scale * np.sqrt(grid.counts / grid.counts.max())
        for down, across in np.argwhere(grid.counts).tolist():
            faded = len(self._chosen) and down * width + across not in self._chosen
            painter.setPen(pen(colors.surface))
            painter.setBrush(cluster_color(int(grid.labels[down, across]), 0.25 if faded else 1))
            center, radius = (
                QPointF(frame.across(across + 0.5), frame.down(down + 0.5)),
                max(radii[down, across], 1.5),
            )
            painter.drawEllipse(center, radius, radius)

    def _unit_at(self, at: QPointF) -> int | None:
        frame, (height, width) = self.plot.pane.frame, self.shaded.shape
        down, across = frame.y_at(at.y()), frame.x_at(at.x())
        return (
            int(down) * width + int(across) if 0 <= down < height and 0 <= across < width else None
        )

    def _describe(self, at: QPointF) -> str:
        run, unit = self.session.run, self._unit_at(at)
        if self.grid is None or run is None or unit is None:
            return ""
        label, value = int(self.grid.labels.flat[unit]), float(self.shaded.flat[unit])
        facts = [(self.shading.currentText(), number(value))] * bool(np.isfinite(value))
        cluster = None if label == UNPLACED else (label, self.name_of(label))
        return tooltip(run.kind.count(int(self.grid.counts.flat[unit])), cluster, facts)

    def _click(self, at: QPointF, adding: bool) -> None:
        if self.grid:
            self.select(np.flatnonzero(self.grid.homes == self._unit_at(at)), adding)
