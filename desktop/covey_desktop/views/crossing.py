"""Two groupings of the same rows, crossed: their agreement, and how many rows each pair shares."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from covey.core.clustering import NOISE
from covey.core.messages import tr
from covey.runs.recipe import Run
from covey.scores.agreement import MOST_LINES, Agreement
from covey_desktop.views.heat_cells import Cells, Heading
from covey_desktop.views.heat_table import HeatTable
from covey_desktop.views.scores import score_strip


def cluster_headings(run: Run, names: Sequence[str]) -> list[Heading]:
    """Headings for a run's lines of a cross-table, under the clusters' present names."""
    pooled = run.clustering.clusters > MOST_LINES
    lines = min(run.clustering.clusters, MOST_LINES) + pooled
    noisy = len(names) > lines
    own = [Heading(run.name_of(label), label, colors=run.colors) for label in range(lines - pooled)]
    return [*own, *[Heading(names[lines - 1])] * pooled, *[Heading(names[-1], NOISE)] * noisy]


class CrossTable(QWidget):
    chosen = Signal(object, object)
    """The row's and the column's `label`, or the column's place if it is no cluster."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._headings: tuple[Sequence[Heading], Sequence[Heading]] = (), ()
        self._scores = QWidget()
        self.table = HeatTable(name, tr("Cross-table"))
        self.table.chosen.connect(self._choose)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self._scores)
        self._layout.addWidget(self.table, 1)

    def show_agreement(
        self, agreement: Agreement, rows: Sequence[Heading], columns: Sequence[Heading]
    ) -> None:
        earlier, self._scores = self._scores, score_strip(agreement.scores)
        self._layout.replaceWidget(earlier, self._scores)
        earlier.hide()
        earlier.deleteLater()
        self._headings, counts = (rows, columns), agreement.table
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        self.table.show_cells(Cells(rows, columns, counts.tolist(), shares, diverging=False))

    def _choose(self, row: int, column: int) -> None:
        down, across = self._headings[0][row], self._headings[1][column]
        if down.label is not None:
            self.chosen.emit(down.label, column if across.label is None else across.label)
