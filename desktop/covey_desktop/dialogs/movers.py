"""Who moved from which cluster to which: a flow chart beside a table."""

from PySide6.QtWidgets import QBoxLayout, QWidget

from covey.core.clustering import NOISE
from covey.core.messages import tr
from covey.core.palette import color_of
from covey.runs.movers import Movers
from covey.runs.recipe import Run
from covey_desktop.support.plain import named, plain_label
from covey_desktop.views.flow import FlowChart, Stage
from covey_desktop.widgets.cells import CellsTable
from covey_desktop.widgets.form import Picker
from covey_desktop.widgets.parts import column, framed, row

_MOST_DRAWN = 30
_MOST_MOVES = 200


def halves(left: QWidget, right: QWidget) -> QBoxLayout:
    layout = row(gap=20)
    for each in (left, right):
        layout.addWidget(each, 1)
    return layout


class MoversPart(QWidget):
    def __init__(self, run: Run, movers: Movers) -> None:
        super().__init__()
        self._run, self._movers = run, movers
        self.flow = FlowChart("movers-flow", tr("Moves between clusters"))
        self._labels = [*range(movers.clusters), NOISE]
        chart = framed(column(self.flow, margins=10), "card")
        if movers.clusters <= _MOST_DRAWN:
            names = list(map(run.name_of, self._labels))
            colors = [color_of(label, run.colors) for label in self._labels]
            stages = [Stage(title, names, colors) for title in (tr("Before"), tr("Now"))]
            self.flow.show_flow(stages, [movers.counts], untangle=False)
        self.flow.chosen.connect(self._choose_ribbon)
        self._moves = moves = movers.moves[:_MOST_MOVES]
        self._move = Picker("movers-move", tr("Moves to list"))
        self._move.offer(
            {-1: tr("All who moved ({count})", count=f"{len(movers.rows):,}")}
            | {
                place: f"{run.name_of(each.source)} → {run.name_of(each.target)} ({each.rows:,})"
                for place, each in enumerate(moves)
            }
        )
        self._move.activated.connect(self._list)
        self.table = CellsTable("movers-table", tr("Who moved"), whole=True)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.verticalHeader().hide()
        sentence = named(
            plain_label(movers.sentence, "strong", True), "movers-sentence", tr("Moves")
        )
        body = halves(chart, framed(column(self._move, self.table)))
        self.setLayout(column(sentence, body, grow=body))
        chart.setVisible(movers.clusters <= _MOST_DRAWN)
        self._list()

    def _choose_ribbon(self, _: int, source: int, target: int) -> None:
        pairs = [(each.source, each.target) for each in self._moves]
        pair = self._labels[source], self._labels[target]
        self._move.choose(pairs.index(pair) if pair in pairs else -1)

    def _list(self) -> None:
        move = self._moves[self._move.value] if self._move.value >= 0 else None
        self.table.show_columns(self._movers.listing(self._run.name_of, move))
