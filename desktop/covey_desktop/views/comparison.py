"""Two runs side by side: their maps, their agreement, and where rows moved."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from covey.core.arrays import Ints
from covey.core.clustering import NOISE
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import paragraph
from covey.inputs.kind import kind_of
from covey.plots.layouts import LayoutChoice, MapLayout, usual_layout
from covey.plots.scatter import NO_ROWS
from covey.runs.comparison import Comparison, compare
from covey.runs.recipe import Run
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.theme import theme
from covey_desktop.views.computed import Computed
from covey_desktop.views.crossing import CrossTable, cluster_headings
from covey_desktop.views.legend import Legend
from covey_desktop.views.painting import font
from covey_desktop.views.rows import row_tooltip
from covey_desktop.views.scatter import Scatter, drawable_layout
from covey_desktop.views.style import style_sheet
from covey_desktop.widgets.controls import Segments, tool_button


@dataclass(frozen=True, eq=False)
class _Found:
    comparison: Comparison
    layout: MapLayout


def _compared(first: Run, second: Run, monitor: Monitor) -> _Found:
    choice = usual_layout(first.dataset, first.prepared)
    if kind_of(first.dataset).layout == "network":
        choice = LayoutChoice("network")
    return _Found(
        compare(first, second), drawable_layout(first.dataset, first.prepared, choice, monitor)
    )


class ComparisonView(QWidget):
    """Both maps use the first run's layout, so that a row is in the same place on each."""

    rows_chosen = Signal(object)
    """Table rows."""

    def __init__(self) -> None:
        super().__init__()
        named(self, "comparison", tr("Comparison of two runs"))
        self.setProperty("kind", "page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._runs: tuple[Run, Run] | None = None
        self._work: Computed[_Found] = Computed(self, self._catch_up)
        self.sentence = named(
            plain_label(wrap=True), "comparison-sentence", tr("How the runs differ")
        )
        self.moved = tool_button(
            "comparison-moved", tr("Select the rows that moved"), action=self._pick_moved
        )
        self.titles = plain_label(), plain_label()
        self.maps = (
            Scatter("comparison-first", tr("First run")),
            Scatter("comparison-second", tr("Second run")),
        )
        self.legends = Legend("comparison-first-legend"), Legend("comparison-second-legend")
        self.crossing = CrossTable("comparison-cross-table")
        self.crossing.chosen.connect(self._pick_cell)
        pages = {"maps": tr("Side by side"), "moves": tr("Where rows moved")}
        self.page = Segments("comparison-page", tr("Page"), pages)
        self.page.switched.connect(self._turn_page)
        self._maps = QWidget()
        self._results = QStackedWidget()
        self._results.addWidget(self._maps)
        self._results.addWidget(self.crossing)
        grid = QGridLayout(self._maps)
        grid.setContentsMargins(0, 0, 0, 0)
        for side, (title, plot, legend) in enumerate(
            zip(self.titles, self.maps, self.legends, strict=True)
        ):
            title.setFont(font(1, bold=True))
            title.setIndent(14)
            title.setMinimumWidth(60)
            plot.picked.connect(self._pick_on_map)
            plot.describe_row = partial(self._describe, side)
            plot.pane.sigRangeChangedManually.connect(partial(self._follow, side))
            legend.chosen.connect(partial(self._pick_cluster, side))
            grid.addWidget(title, 0, side)
            grid.addWidget(plot, 1, side)
            grid.addWidget(legend, 2, side, Qt.AlignmentFlag.AlignTop)
            grid.setColumnStretch(side, 1)
        grid.setRowStretch(1, 1)
        self.sentence.setContentsMargins(14, 10, 14, 2)
        top = QHBoxLayout()
        top.setContentsMargins(12, 0, 12, 4)
        top.addWidget(self.page)
        top.addStretch()
        top.addWidget(self.moved)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.sentence)
        layout.addLayout(top)
        layout.addWidget(self._results, 1)
        layout.addStretch()
        theme().changed.connect(self._restyle)
        self._restyle()

    def show_runs(self, first: Run, second: Run, captions: tuple[str, str]) -> None:
        self._runs = first, second
        for title, caption in zip(self.titles, captions, strict=True):
            title.setText(caption)
        self._catch_up()

    def _catch_up(self) -> None:
        assert self._runs
        first, second = self._runs
        found = self._work.get(self._runs, partial(_compared, first, second))
        self._results.setVisible(found is not None)
        self.moved.setVisible(found is not None and len(found.comparison.moved) > 0)
        if found is None:
            self.sentence.setText(self._work.problem or tr("Comparing…"))
            return
        scores = found.comparison.agreement.scores[:1]
        agreed = [
            tr("{score}: {value}.", score=each.score.title, value=each.text) for each in scores
        ]
        self.sentence.setText(paragraph(found.comparison.sentence, *agreed))
        for run, plot, legend in zip(self._runs, self.maps, self.legends, strict=True):
            plot.show_layout(found.layout)
            plot.labels, plot.selected = run.labels[first.prepared.rows], NO_ROWS
            plot.colors = legend.colors = run.colors
            plot.redraw()
            legend.show_run(run)
        agreement = found.comparison.agreement
        if agreement.table.size:
            rows = cluster_headings(first, agreement.row_names)
            self.crossing.show_agreement(
                agreement, rows, cluster_headings(second, agreement.column_names)
            )
        self.page.allow("moves", agreement.table.size > 0)
        self._turn_page()

    def _turn_page(self) -> None:
        self._results.setCurrentWidget(self._maps if self.page.value == "maps" else self.crossing)

    def _choose(self, rows: Ints) -> None:
        assert self._runs
        first = self._runs[0]
        mask = np.zeros(len(first.dataset), bool)
        mask[rows] = True
        for plot in self.maps:
            plot.selected = mask[first.prepared.rows] if len(rows) else NO_ROWS
            plot.redraw()
        self.rows_chosen.emit(rows)

    def _pick_moved(self) -> None:
        if self._work.latest:
            self._choose(self._work.latest.comparison.moved)

    def _pick_on_map(self, rows: Ints) -> None:
        assert self._runs
        self._choose(self._runs[0].prepared.rows[rows])

    def _pick_cluster(self, side: int, label: int) -> None:
        assert self._runs
        self._choose(np.flatnonzero(self._runs[side].labels == label))

    def _pick_cell(self, before: int, after: int) -> None:
        assert self._runs
        first, second = self._runs
        self._choose(np.flatnonzero((first.labels == before) & (second.labels == after)))

    def _follow(self, side: int, *_: object) -> None:
        self.maps[1 - side].pane.follow(self.maps[side].pane)

    def _describe(self, side: int, row: int) -> str:
        assert self._runs
        prepared, run = self._runs[0].prepared, self._runs[side]
        label = int(run.labels[prepared.rows[row]])
        return row_tooltip(
            prepared, row, (max(label, NOISE), run.name_of(label)), colors=run.colors
        )

    def _restyle(self) -> None:
        self.setStyleSheet(style_sheet(theme().colors))
