"""Placing a method's starting centres by hand."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from covey.core.arrays import Floats
from covey.core.messages import tr, trn
from covey.data.dataset import Dataset
from covey.plots.layouts import MapLayout, linear_layout
from covey.plots.placing import points_under
from covey.prepare.prepared import Prepared
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.worker import TaskRunner
from covey_desktop.views.overlays import Overlay
from covey_desktop.views.scatter import Scatter, drawable_layout
from covey_desktop.widgets.parts import column, framed

_REACH = 10
"""A click within this many pixels of a centre removes it."""


class CentersDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        dataset: Dataset,
        prepared: Prepared,
        start: Callable[[Floats], object],
    ) -> None:
        words = tr("Click where each centre should start. Click a centre again to remove it.")
        super().__init__(parent, "centers", tr("Place the centres"), words)
        self._prepared, self._places = prepared, np.empty((0, 2))
        self.scatter = Scatter("centers-plot", tr("Map"))
        self.scatter.pane.tracing = ""
        self.scatter.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.scatter.pane.clicked.connect(self.toggle)
        self._count = named(plain_label(tone="muted", wrap=True), "centers-count", tr("Centres"))
        self._run = self.add_answers(tr("Run from here"), lambda: start(self._centers()))
        self._run.setEnabled(False)
        card = framed(column(self.scatter, margins=6), "card")
        self.lay_out(card, self._count, grow=card)
        self.resize(820, 620)
        tasks = TaskRunner(self)
        tasks.refused.connect(self._count.setText)
        self.finished.connect(tasks.cancel)
        choice = linear_layout(dataset, prepared)
        tasks.start(partial(drawable_layout, dataset, prepared, choice), self._show)

    def toggle(self, at: QPointF) -> None:
        if self.scatter.places is None or self.scatter.places.place is None:
            return
        frame = self.scatter.pane.frame
        hit = np.abs(frame.pixels(self._places) - at.toTuple()).max(axis=1) <= _REACH
        place = frame.x_at(at.x()), frame.y_at(at.y())
        self._places = self._places[~hit] if hit.any() else np.vstack([self._places, place])
        self.scatter.overlay = Overlay(centers=self._places)
        self.scatter.redraw()
        self._count.setText(trn("{count} centre", "{count} centres", len(self._places)))
        self._run.setEnabled(len(self._places) > 1)

    def _show(self, layout: MapLayout) -> None:
        self.scatter.show_layout(layout)
        self.scatter.redraw()

    def _centers(self) -> Floats:
        assert self.scatter.places
        return points_under(self.scatter.places, self._prepared.space.vectors(), self._places)
