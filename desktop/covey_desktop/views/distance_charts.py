"""The k-distance curve and the reachability plot, each with a line to drag."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.messages import tr, trn
from covey.core.wording import number
from covey.plots.bars import bar_outlines, ceiling, thinned
from covey.plots.frame import Frame, visible
from covey.plots.scatter import NO_ROWS
from covey.plots.ticks import Scale
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.support.theme import theme
from covey_desktop.views import strips
from covey_desktop.views.computed import Computed
from covey_desktop.views.painting import cluster_color, path_through, pen
from covey_desktop.views.rows import row_tooltip
from covey_desktop.views.threshold import AmountField, Threshold
from covey_desktop.views.tuning import TuningView
from covey_desktop.views.view import WORKING
from covey_desktop.widgets.controls import Segments, captioned


class RowChartView(TuningView):
    """A distance for each row, in some order, crossed by a line that sets `eps`."""

    def ranked(self, clustering: Clustering) -> tuple[Floats, Ints | None]:
        """The distances in row order, and the order to draw them in: None for rising."""
        raise NotImplementedError

    def set_eps(self, eps: float, released: bool = True) -> None:
        self.tune(released, eps=eps)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._series: Computed[tuple[Floats, Ints, float]] = self.computed()
        self.values: Floats = np.zeros(0)
        self.order: Ints = np.arange(0)
        self._marked = NO_ROWS
        pane = self.chart.pane
        pane.tracing, pane.describe = "band", self._describe_bar
        pane.traced.connect(self._select_band)
        pane.clicked.connect(lambda at, adding: self._select_band(np.array([at.toTuple()]), adding))
        self.line = Threshold(pane, upright=False)
        self.line.dragged.connect(lambda eps, released: self.set_eps(float(f"{eps:.4g}"), released))
        self.eps = AmountField(f"{self.name}-eps", tr("Radius (eps)"))
        self.eps.valueChanged.connect(self.set_eps)
        self._eps_caption = captioned(self.settings, tr("Radius"), self.eps)
        self.settings.addStretch()

    def refresh_chart(self, run: Run) -> str | None:
        distances, order = self.ranked(run.clustering)

        def arrange(_: object) -> tuple[Floats, Ints, float]:
            rows = np.argsort(distances, kind="stable") if order is None else order
            return distances[rows], rows, ceiling(distances)

        series = self._series.get((distances, order), arrange)
        if series is None:
            return WORKING
        self.values, self.order, top = series
        eps = self.setting("eps")
        eps = eps if eps and np.isfinite(eps) else None
        beyond = eps and eps > self.chart.pane.frame.y_top and not self.line.moving
        if self.changed("series", self.values) or beyond:
            top = max(top, 1.25 * (eps or 0))
            self.chart.pane.hold((0, len(self.order)), (0, top), bounded=True, least=10)
            self.line.setBounds((top * 1e-4, top * 0.995))
        if eps:
            self.line.show_at(
                None if self.session.adjusting.busy else eps,
                tr("Radius {value}", value=number(eps)),
            )
            self.eps.show_value(eps)
        if self.changed("marked", self.order, selected := self.selected()):
            self._marked = selected[self.order] if len(selected) else NO_ROWS
        return None

    def paint_chart(self, painter: QPainter, frame: Frame) -> None:
        self.chart.draw_grid(painter, frame, upright=False)
        painter.save()
        strips.paint_selection(painter, strips.turned(painter, frame), self._marked)
        painter.restore()

    def _places(self, pixels: Floats) -> Ints:
        return np.asarray(self.chart.pane.frame.x_at(pixels), np.int64).clip(0, len(self.order) - 1)

    def _select_band(self, trace: Floats, adding: bool) -> None:
        first, last = sorted(self._places(trace[[0, -1], 0]))
        self.select(self.order[first : last + 1], adding)

    def _describe_bar(self, at: QPointF) -> str:
        run = self.session.run
        if run is None or self.line.mouseHovering:
            return ""
        row = int(self.order[self._places(np.array(at.x()))])
        self.scatter.hover_over(row)
        label = int(run.clustering.labels[row])
        return row_tooltip(run.prepared, row, (label, run.name_of(label)))


class KDistanceView(RowChartView):
    name, title = "k-distance", tr("k-distance")
    advice = tr("Drag the line to where the curve bends up: rows under it are core rows.")

    @staticmethod
    def holds(clustering: Clustering) -> bool:
        if clustering.reachability is not None:
            return False
        return clustering.core is not None and clustering.core_distances is not None

    def ranked(self, clustering: Clustering) -> tuple[Floats, Ints | None]:
        assert clustering.core_distances is not None
        return clustering.core_distances, None

    def refresh_chart(self, run: Run) -> str | None:
        if self.changed("scales", count := self.setting("min_samples")):
            self.chart.show_scales(
                Scale(
                    trn(
                        "Rows, by the radius that holds {count} row",
                        "Rows, by the radius that holds {count} rows",
                        count,
                    ),
                    "count",
                ),
                Scale(tr("Radius")),
            )
        return super().refresh_chart(run)

    def paint_chart(self, painter: QPainter, frame: Frame) -> None:
        super().paint_chart(painter, frame)
        if shown := visible(frame.x_left - 1, frame.x_right + 1, len(self.values)):
            curve = frame.pixels(thinned(self.values, shown, int(frame.width)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.strokePath(path_through(curve.clip(-5, None)), pen(theme().colors.text, 1.5))
        self.line.paint_tag(painter)


class ReachabilityView(RowChartView):
    name, title = "reachability", tr("Reachability")
    advice = tr("Valleys are clusters. Drag across bars to select them.")

    @staticmethod
    def holds(clustering: Clustering) -> bool:
        return clustering.reachability is not None and clustering.ordering is not None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._labels: Ints = np.arange(0)
        self.chart.show_scales(
            Scale(tr("Rows, in the order visited"), "count"), Scale(tr("Reachability"))
        )
        ways = {"threshold": tr("Threshold"), "xi": tr("Steepness")}
        self.way = Segments("reachability-way", tr("How clusters are cut out"), ways)
        self.way.switched.connect(lambda: self.tune(extraction=self.way.value))
        self.xi = AmountField("reachability-xi", tr("Steepness (xi)"), most=0.99)
        self.xi.valueChanged.connect(lambda xi: self.tune(extraction="xi", xi=xi))
        self._xi_caption = captioned(self.settings, "xi", self.xi, place=0)
        self.settings.insertWidget(0, self.way)

    def ranked(self, clustering: Clustering) -> tuple[Floats, Ints | None]:
        assert clustering.reachability is not None
        return clustering.reachability, clustering.ordering

    def set_eps(self, eps: float, released: bool = True) -> None:
        self.tune(released, extraction="threshold", eps=eps)

    def refresh_chart(self, run: Run) -> str | None:
        by_line = run.clustering.core is not None
        self.way.buttons["threshold" if by_line else "xi"].setChecked(True)
        for each in (self.line, self.eps, self._eps_caption):
            each.setVisible(by_line)
        for each in (self.xi, self._xi_caption):
            each.setVisible(not by_line)
        if xi := self.setting("xi"):
            self.xi.show_value(xi)
        message = super().refresh_chart(run)
        if message is None:
            self._labels = run.clustering.labels[self.order]
        return message

    def paint_chart(self, painter: QPainter, frame: Frame) -> None:
        super().paint_chart(painter, frame)
        shown = visible(frame.x_left, frame.x_right, len(self._labels))
        for label, outline in bar_outlines(self.values, self._labels, shown, int(frame.width)):
            pixels = frame.pixels(outline).clip(-5, None)
            painter.fillPath(path_through(pixels), cluster_color(label))
        self.line.paint_tag(painter)
