"""Spectral clustering, stage by stage."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.wording import number
from covey.graphs.cuts import CUT_TITLES
from covey.graphs.gap import suggested_clusters
from covey.plots.bars import stretches
from covey.plots.frame import Frame, extent
from covey.plots.layouts import LayoutChoice, MapLayout, usual_layout
from covey.plots.loading import load_link_kernels
from covey.plots.spectral import SpectralStages, spectral_stages
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.support.theme import theme
from covey_desktop.views import strips
from covey_desktop.views.computed import Computed
from covey_desktop.views.k_chart import KChart, Series
from covey_desktop.views.overlays import Overlay
from covey_desktop.views.pages import PagedView
from covey_desktop.views.painting import RIGHT, area_of, cluster_color, draw_text, font, pen
from covey_desktop.views.pane import Pane
from covey_desktop.views.plot import Plot
from covey_desktop.views.scatter import Scatter, drawable_layout
from covey_desktop.views.view import CLUSTERING, WORKING
from covey_desktop.widgets.controls import Choice

_PAGES = {
    "graph": tr("Graph"),
    "matrices": tr("W and L"),
    "values": tr("Eigenvalues"),
    "vectors": tr("Eigenvectors"),
    "cut": tr("Cut"),
}
_WAYS = {"": tr("k-means on the eigenvectors"), **CUT_TITLES, "cut": tr("Minimum cut")}
_HEADING = 24


def _worked_out(run: Run, monitor: Monitor) -> tuple[SpectralStages, MapLayout]:
    choice = usual_layout(run.dataset, run.prepared)
    if run.kind.layout == "network":
        choice = LayoutChoice("network")
    load_link_kernels()
    stages = spectral_stages(run, monitor)
    layout = drawable_layout(run.dataset, run.prepared, choice, monitor)
    return stages, replace(layout, links=stages.links)


class SpectralView(PagedView):
    name, title = "eigenvalues", tr("Spectral")

    @classmethod
    def applies(cls, session: Session) -> bool:
        values = session.run.clustering.eigenvalues if session.run else None
        return values is not None and len(values) > 2

    def __init__(self, session: Session) -> None:
        super().__init__(session, _PAGES)
        self._stages: Computed[tuple[SpectralStages, MapLayout]] = self.computed()
        self.stages: SpectralStages | None = None
        self._cells = strips.HeatPainter(), strips.HeatPainter()
        self.scatter = Scatter("spectral-graph", tr("The similarity graph"))
        self.scatter.picked.connect(self.select)
        self.scatter.cleared.connect(self.clear_selection)
        self.matrices, self.vectors = (
            Plot(f"spectral-{name}", _PAGES[name], Pane(painting, False, False), axes=False)
            for name, painting in (
                ("matrices", self._paint_matrices),
                ("vectors", self._paint_vectors),
            )
        )
        self.chart = KChart("eigenvalues-chart", _PAGES["values"])
        self.chart.chosen.connect(lambda k: session.start_with(k=k))
        for page in (self.matrices, self.chart, self.vectors, self.scatter):
            self.turn_to(page)
        self.criterion = Choice("spectral-criterion", tr("How the graph is cut"), 22)
        self.criterion.activated.connect(self._cut_again)
        self.tools.addWidget(self.criterion)

    def refresh(self) -> str | None:
        run, page = self.session.run, self.page.value
        if run is None or run.clustering.eigenvalues is None:
            return CLUSTERING
        recursive = self.setting("split") == "recursive"
        self.criterion.offer(_WAYS, self.setting("criterion") if recursive else "")
        if page == "values":
            self._show_values(run)
            return None
        found = self._stages.get((run.clustering,), partial(_worked_out, run))
        if found is None:
            return self._stages.problem or WORKING
        self.stages, layout = found
        if page == "matrices":
            self._show(
                self.matrices,
                tr(
                    "W holds each link’s weight. L has each row’s total on its diagonal, "
                    "and −W elsewhere. In cluster order, both are nearly in blocks."
                ),
            )
        elif page == "vectors":
            self._show(
                self.vectors,
                tr(
                    "One dot for each row, in cluster order. The first eigenvectors of L are "
                    "nearly level within each cluster, and so tell the clusters apart."
                ),
            )
        else:
            self._show_graph(run, self.stages, layout, page == "cut")
        return None

    def _show(self, plot: Plot, *sentences: str) -> None:
        self.turn_to(plot)
        self.caption.say(*sentences)
        plot.redraw()

    def _show_values(self, run: Run) -> None:
        values = np.asarray(run.clustering.eigenvalues)
        suggested = suggested_clusters(values)
        series = Series(
            tr("Eigenvalue"), np.arange(1, len(values) + 1), values, suggested, gap=True
        )
        self.chart.show_series(series, run.clustering.clusters, tr("Eigenvalues, smallest first"))
        self._show(
            self.chart,
            tr("Each well-separated cluster gives one small eigenvalue."),
            trn(
                "The gap suggests {count} cluster.", "The gap suggests {count} clusters.", suggested
            ),
            tr("Click a dot to use that many."),
        )

    def _show_graph(self, run: Run, stages: SpectralStages, layout: MapLayout, cut: bool) -> None:
        scatter = self.scatter
        scatter.show_layout(layout)
        scatter.labels, scatter.selected = run.clustering.labels if cut else None, self.selected()
        bold = layout.points(stages.cut_links.ravel()).reshape(-1, 2, 2)
        scatter.overlay = Overlay(links=bold, fresh_links=len(bold)) if cut else Overlay()
        if cut:
            scores = (
                tr("{figure} {value}.", figure=CUT_TITLES[name], value=number(value))
                for name, value in stages.cuts.items()
            )
            said = trn(
                "{count} link is cut, drawn in bold.",
                "{count} links are cut, drawn in bold.",
                stages.cut_count,
            )
            self._show(scatter, said, *scores)
        else:
            said = trn(
                "The graph has {count} link.", "The graph has {count} links.", stages.link_count
            )
            self._show(scatter, said, tr("The method sees nothing of the rows but these links."))

    def _cut_again(self) -> None:
        way, self.criterion.wish = self.criterion.value, None
        changes = {"split": "recursive", "criterion": way} if way else {"split": "k-means"}
        self.session.start_with(**changes)

    def _paint_matrices(self, painter: QPainter, whole: Frame) -> None:
        if (stages := self.stages) is None:
            return
        side, count = (
            max(min(whole.width / 2 - 24, whole.height - _HEADING - 2), 4),
            len(stages.cell_labels),
        )
        titles = tr("W, the similarities"), tr("L = D − W, the Laplacian")
        for place, grid in enumerate((stages.similarities, stages.laplacian)):
            left = whole.width / 2 + (16 if place else -side - 8)
            frame, order = Frame(0, count, 0, count, left, _HEADING, side, side), np.arange(count)
            painter.setFont(font(0.95, bold=True))
            draw_text(painter, QRectF(left, 0, side, _HEADING), titles[place])
            self._cells[place].paint(painter, frame, grid, order, order)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for start, stop, label in stretches(stages.cell_labels, range(count), count):
                corners = frame.pixels(np.array([[start, start], [stop, stop]], float))
                painter.setPen(pen(cluster_color(label), 1.5))
                painter.drawRect(QRectF(QPointF(*corners[0]), QPointF(*corners[1])))

    def _paint_vectors(self, painter: QPainter, whole: Frame) -> None:
        if (stages := self.stages) is None:
            return
        colors, (rows, count) = theme().colors, stages.vectors.shape
        height, left = whole.height / count, 96
        for place, vector in enumerate(stages.vectors.T):
            low, high = extent(np.append(vector, 0), 0.15)
            frame = Frame(
                -1, rows, high, low, left, place * height + 4, whole.width - left, height - 8
            )
            title = tr("Eigenvector {number}", number=place + 1)
            draw_text(painter, QRectF(0, frame.top, left - 10, frame.height), title, RIGHT)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.fillRect(area_of(frame), QColor(colors.window))
            painter.fillRect(QRectF(left, frame.down(0), frame.width, 1), QColor(colors.noise))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pixels = frame.pixels(np.column_stack([np.arange(rows), vector])).tolist()
            for start, stop, label in stretches(stages.vector_labels, range(rows), rows):
                painter.setPen(pen(cluster_color(label), 5 if rows < 100 else 2.5))
                painter.drawPoints([QPointF(*each) for each in pixels[start:stop]])
