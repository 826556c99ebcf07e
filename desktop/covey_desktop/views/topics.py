"""Topics counted by another column, or over time."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from covey.core.arrays import Floats
from covey.core.clustering import NOISE
from covey.core.messages import tr, trc
from covey.plots.coloring import has_few_kinds
from covey.plots.frame import Frame
from covey.plots.topic_counts import TopicCounts, countable, counts_by
from covey_desktop.state.session import Session
from covey_desktop.support.theme import theme
from covey_desktop.views.computed import Computed
from covey_desktop.views.painting import (
    CENTER,
    LEFT,
    cluster_color,
    draw_swatch,
    draw_text,
    font,
    tinted,
)
from covey_desktop.views.pane import Pane
from covey_desktop.views.plot import Plot
from covey_desktop.views.rows import tooltip
from covey_desktop.views.view import CLUSTERING, WORKING, View
from covey_desktop.widgets.controls import Choice, Segments, captioned

_HEADING, _LEAST_HEIGHT, _MOST_HEIGHT = 24, 14, 40
_FIGURE_WIDTH = 38
_ALL = ""


class TopicsView(View):
    name, title = "topics", tr("Topics")

    @classmethod
    def applies(cls, session: Session) -> bool:
        run = session.run
        return bool(run and run.prepared.space.features == "words" and run.clustering.clusters)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._counts: Computed[TopicCounts] = self.computed()
        self.counts: TopicCounts | None = None
        self._labels: list[int] = []
        self._cells = QRectF()
        """The first cell; the others follow it across and down."""
        pane = Pane(self._paint, False, False)
        pane.describe = self._describe
        pane.clicked.connect(self._click)
        self.plot = Plot("topics-plot", self.title, pane, axes=False)
        self.plot.cleared.connect(self.clear_selection)
        self.body.addWidget(self.plot, 1)
        self.by = Choice("topics-by", tr("The column to count by"), 22)
        measures = {"counts": trc("how many", "Number"), "shares": tr("Share")}
        self.measure = Segments("topics-measure", tr("What is shown"), measures)
        self.on_change(self.by.activated, self.measure.switched)
        captioned(self.tools, tr("Count by"), self.by)
        self.tools.addStretch()
        self.tools.addWidget(self.measure)

    def refresh(self) -> str | None:
        run = self.session.run
        if run is None or not self.applies(self.session):
            return CLUSTERING
        columns = {each.name: each for each in countable(run)}
        titles = {name: each.title for name, each in columns.items()}
        few = (name for name, each in columns.items() if has_few_kinds(each))
        self.by.offer({_ALL: tr("All texts")} | titles, next(few, _ALL))
        column = columns[self.by.value].column if self.by.value in columns else None
        self.counts = self._counts.get((run.clustering, column), lambda _: counts_by(run, column))
        if self.counts is None:
            return self._counts.problem or WORKING
        self.caption.say(
            tr("Click a bar to select its texts."),
            tr("The tallest stands for {figure}.", figure=self._figure(self._values().max()))
            * self.counts.in_time,
            tr("Each share is of the texts in its column.") * (self.measure.value == "shares"),
            tr("Row weights count.") * (run.prepared.space.weights is not None),
        )
        self.plot.redraw()
        return None

    def _values(self) -> Floats:
        assert self.counts
        return self.counts.shares if self.measure.value == "shares" else self.counts.counts

    def _figure(self, value: float) -> str:
        return f"{value:.0%}" if self.measure.value == "shares" else f"{value:,.0f}"

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        if (counts := self.counts) is None:
            return
        labels = [*range(len(counts.counts) - 1), *[NOISE] * bool(counts.counts[NOISE].any())]
        room = max(int((frame.height - _HEADING) / _LEAST_HEIGHT), 2)
        self._labels = labels if len(labels) <= room else labels[: room - 1]
        height = min((frame.height - _HEADING) / min(len(labels), room), _MOST_HEIGHT)
        painter.setFont(font(0.9 if height > 17 else 0.8))
        measure, names = painter.fontMetrics().horizontalAdvance, map(self.name_of, self._labels)
        left = min(max(map(measure, names)) + 32, frame.width * 0.42)
        self._cells = QRectF(left, _HEADING, (frame.width - left) / len(counts.captions), height)
        self._paint_captions(painter, counts)
        values = self._values()
        for line, label in enumerate(self._labels):
            top = _HEADING + line * height
            if line % 2 == 0:
                painter.fillRect(
                    QRectF(0, top, frame.width, height), tinted(theme().colors.line, 0.22)
                )
            draw_swatch(painter, QPointF(9, top + height / 2), label, 4)
            draw_text(painter, QRectF(20, top, left - 24, height), self.name_of(label), LEFT)
            for place, value in enumerate(values[label].tolist()):
                cell = self._cells.translated(place * self._cells.width(), line * height)
                figure = self._figure(value)
                self._paint_bar(
                    painter, cell, label, value / (values.max() or 1), figure, counts.in_time
                )
        if hidden := len(labels) - len(self._labels):
            area = QRectF(20, _HEADING + len(self._labels) * height, frame.width - 20, height)
            words = tr(
                "Not shown: {count} more. Enlarge the view, or slide to broader topics.",
                count=hidden,
            )
            draw_text(painter, area, words, LEFT, theme().colors.muted)

    def _paint_captions(self, painter: QPainter, counts: TopicCounts) -> None:
        """Of periods, only as many as have room."""
        width, longest = self._cells.width(), max(counts.captions, key=len)
        step = (
            int((painter.fontMetrics().horizontalAdvance(longest) + 12) / width) * counts.in_time
            + 1
        )
        for place in range(0, len(counts.captions) - step + 1, step):
            area = QRectF(self._cells.left() + place * width, 0, step * width - 4, _HEADING)
            align = CENTER if counts.in_time and step == 1 else LEFT
            draw_text(painter, area, counts.captions[place], align, theme().colors.muted)

    @staticmethod
    def _paint_bar(
        painter: QPainter, cell: QRectF, label: int, share: float, figure: str, upright: bool
    ) -> None:
        """Upright over time, so that a topic's line reads as its rise and fall."""
        margin = max(cell.height() * 0.2, 2)
        if upright:
            bar = cell.adjusted(1, 1 + (cell.height() - 2) * (1 - share), -1, -1)
        else:
            bar = cell.adjusted(0, margin, 0, -margin)
            bar.setWidth(max(cell.width() - _FIGURE_WIDTH - 6, 4) * share)
            area = QRectF(
                bar.right() + 4, cell.top(), cell.right() - bar.right() - 4, cell.height()
            )
            draw_text(painter, area, figure, LEFT, "" if share else theme().colors.muted)
        painter.fillRect(bar, cluster_color(label, 0.9))

    def _cell_at(self, at: QPointF) -> tuple[int, int] | None:
        """Its label, and its place among the captions; -1 for the topic's name."""
        if self.counts is None or self._cells.isEmpty():
            return None
        line = int((at.y() - _HEADING) // self._cells.height())
        place = max(int((at.x() - self._cells.left()) // self._cells.width()), -1)
        inside = 0 <= line < len(self._labels) and place < len(self.counts.captions)
        return (self._labels[line], place) if inside else None

    def _describe(self, at: QPointF) -> str:
        if self.counts is None or (cell := self._cell_at(at)) is None:
            return ""
        if cell[1] < 0:
            return tooltip(self.name_of(cell[0]), None, [])
        facts = [
            (tr("Texts"), f"{self.counts.counts[cell]:,.0f}"),
            (self.counts.captions[cell[1]], f"{self.counts.shares[cell]:.0%}"),
        ]
        return tooltip(self.name_of(cell[0]), None, facts)

    def _click(self, at: QPointF, adding: bool) -> None:
        run, cell = self.session.run, self._cell_at(at)
        if run and self.counts and cell:
            chosen = (run.labels == cell[0]) & ((self.counts.codes == cell[1]) | (cell[1] < 0))
            self.select_table_rows(np.flatnonzero(chosen), adding)
        else:
            self.clear_selection()
