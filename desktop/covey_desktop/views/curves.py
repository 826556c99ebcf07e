"""Each cluster's curves, with their median and band."""

from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr
from covey.core.wording import number
from covey.plots.curves import MOST_CLUSTERS, Curves, compares_shapes, curves_of
from covey.plots.frame import Frame
from covey.plots.ticks import Tick
from covey.prepare.series import series_of
from covey_desktop.state.session import Session
from covey_desktop.support.theme import theme
from covey_desktop.views.computed import Computed
from covey_desktop.views.legend import Legend
from covey_desktop.views.painting import (
    CENTER,
    RIGHT,
    area_of,
    cluster_color,
    draw_text,
    draw_wrapped,
    font,
    path_through,
    pen,
    tinted,
    wrapped_height,
)
from covey_desktop.views.pane import Pane
from covey_desktop.views.paper import figure_style
from covey_desktop.views.plot import Plot
from covey_desktop.views.rows import tooltip
from covey_desktop.views.view import CLUSTERING, WORKING, View
from covey_desktop.widgets.controls import Choice, Segments

_MOST_SELECTED = 30
_GAP, _AXIS = 16, 20
_MOST_POINTS = 12_000
"""Of the single curves in all panels together, which bounds the time of a frame."""


class CurvesView(View):
    name, title = "curves", tr("Curves")

    @classmethod
    def applies(cls, session: Session) -> bool:
        run = session.run
        return bool(run and run.clustering.clusters and series_of(run.prepared.plan))

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._curves: Computed[Curves] = self.computed(kept=2)
        self.curves: Curves | None = None
        self._marked: tuple[Floats, Ints] = np.zeros((0, 0)), np.arange(0)
        """The selected rows' curves, and their labels."""
        self._panels: list[tuple[Frame, list[int]]] = []
        pane = Pane(self._paint, False, False)
        pane.describe = self._describe
        pane.clicked.connect(self._click)
        self.plot = Plot("curves-plot", self.title, pane, axes=False)
        self.plot.cleared.connect(self.clear_selection)
        self.legend = Legend("curves-legend")
        self.legend.chosen.connect(self.select_label)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        ways = {"apart": tr("Side by side"), "together": tr("Together")}
        self.way = Segments("curves-way", tr("How the clusters are arranged"), ways)
        self.values = Choice("curves-values", tr("What is drawn"), 16)
        self.on_change(self.way.switched, self.values.activated)
        self.tools.addWidget(self.way)
        self.tools.addStretch()
        self.tools.addWidget(self.values)

    def refresh(self) -> str | None:
        run = self.session.run
        if run is None or not self.applies(self.session):
            return CLUSTERING
        captions = {"values": tr("The file’s values"), "shape": tr("Shape alone")}
        self.values.offer(captions, "shape" if compares_shapes(run) else "values")
        shape = self.values.value == "shape"
        curves = self._curves.get((run.clustering, shape), partial(curves_of, run, shape))
        if curves is None:
            return self._curves.problem or WORKING
        self.curves = curves
        if self.changed("marked", curves, self.selection):
            rows = self.selection[:: len(self.selection) // _MOST_SELECTED + 1]
            self._marked = curves.of_rows(rows), run.labels[rows]
        self.show_legend(self.legend)
        self.legend.setVisible(self.way.value == "together" and figure_style().legend)
        self.caption.say(
            tr("The line is each cluster’s median, and the band holds 80% of its rows."),
            tr("Faint lines are a few of them.") * (self.way.value == "apart"),
            tr("Only the {count} largest are drawn.", count=MOST_CLUSTERS)
            * (run.clustering.clusters > MOST_CLUSTERS),
        )
        self.plot.redraw()
        return None

    def _paint(self, painter: QPainter, whole: Frame) -> None:
        if (curves := self.curves) is None:
            return
        apart, labels = self.way.value == "apart", list(range(len(curves.bands)))
        groups = [[each] for each in labels] if apart else [labels]
        across = _panels_across(len(groups), whole)
        down, (low, high) = ceil(len(groups) / across), curves.heights(apart)
        ticks = curves.scale.ticks(low, high, int(whole.height / down / 32))
        measure = painter.fontMetrics().horizontalAdvance
        left = max((measure(text) for _, text in ticks), default=0) + 8
        left += self._paint_title(painter, whole, curves.scale.title)
        width, height = (whole.width - left) / across, whole.height / down
        names = [self.name_of(each) for each in labels] if apart else []
        heading = max((wrapped_height(font(0.9, True), width - _GAP, e) for e in names), default=0)
        heading = min(heading, int(height / 3))
        first, last = curves.positions[[0, -1]].tolist()
        self._panels = []
        for place, group in enumerate(groups):
            x, y = left + place % across * width, place // across * height
            frame = Frame(first, last, high, low, x, y + heading + 4, width - _GAP, 1)
            frame = replace(frame, height=max(height - heading - _AXIS - 8, 4))
            self._panels.append((frame, group))
            if apart:
                painter.setFont(font(0.9, bold=True))
                draw_wrapped(painter, QRectF(x, y, frame.width, 0), names[place])
            self._paint_axes(painter, frame, curves, ticks, place % across == 0)
            self._paint_panel(painter, frame, curves, group, apart)

    def _paint_title(self, painter: QPainter, whole: Frame, title: str) -> int:
        """Gives the width that it takes."""
        painter.save()
        painter.rotate(-90)
        area = QRectF(-whole.height, 0, whole.height, 16)
        draw_text(painter, area, title, CENTER, theme().colors.muted)
        painter.restore()
        return 20 * bool(title)

    def _paint_axes(
        self, painter: QPainter, frame: Frame, curves: Curves, ticks: list[Tick], numbered: bool
    ) -> None:
        colors = theme().colors
        painter.setFont(font(0.85))
        for value, text in ticks:
            at = round(frame.down(value))
            painter.setPen(pen(tinted(colors.line, 0.6)))
            painter.drawLine(QLineF(frame.left, at, frame.right, at))
            if numbered:
                draw_text(painter, QRectF(0, at - 8, frame.left - 5, 16), text, RIGHT, colors.muted)
        room = painter.fontMetrics().horizontalAdvance(curves.series.labels[-1][:20]) + 16
        for position, text in curves.ticks(int(frame.width / room)):
            area = QRectF(frame.across(position) - room / 2, frame.bottom + 3, room, 14)
            draw_text(painter, area, text, CENTER, colors.muted)

    def _paint_panel(
        self, painter: QPainter, frame: Frame, curves: Curves, group: list[int], apart: bool
    ) -> None:
        def stroke(values: Floats, color: QColor, width: float) -> None:
            painter.strokePath(path_through(frame.pixels(curves.line(values))), pen(color, width))

        painter.save()
        painter.setClipRect(area_of(frame), Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        drawn = _MOST_POINTS // (len(curves.kept) * len(curves.bands)) * apart
        for label in group:
            wash = cluster_color(label, 0.2 if apart else 0.12)
            painter.fillPath(path_through(frame.pixels(curves.outline(label))), wash)
            for values in curves.examples[label][:drawn]:
                stroke(values, cluster_color(label, 0.22), 0.8)
        for values, label in zip(*self._marked, strict=True):
            if label in group:
                stroke(values, tinted(theme().colors.text, 0.55), 1)
        for label in group:
            stroke(curves.bands[label][1], cluster_color(label), 2.4)
        painter.restore()

    def _panel_at(self, at: QPointF) -> tuple[Frame, list[int]] | None:
        return next((each for each in self._panels if each[0].holds(at.x(), at.y())), None)

    def _describe(self, at: QPointF) -> str:
        if (curves := self.curves) is None or (panel := self._panel_at(at)) is None:
            return ""
        place = int(np.abs(curves.positions - panel[0].x_at(at.x())).argmin())
        facts = []
        for label in panel[1]:
            low, median, high = map(number, curves.bands[label][:, place].tolist())
            text = tr("{median} ({low} to {high})", median=median, low=low, high=high)
            facts.append((self.name_of(label), text))
        return tooltip(curves.series.labels[curves.kept[place]], None, facts)

    def _click(self, at: QPointF, adding: bool) -> None:
        panel = self._panel_at(at)
        if panel and len(panel[1]) == 1:
            self.select_label(panel[1][0], adding)
        else:
            self.clear_selection()


def _panels_across(count: int, whole: Frame) -> int:
    """As many as make the panels largest, when they are half again as wide as high."""
    return max(
        range(1, count + 1),
        key=lambda across: min(whole.width / across / 1.5, whole.height / ceil(count / across)),
    )
