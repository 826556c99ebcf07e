"""HDBSCAN's condensed tree."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSlider

from covey.core.arrays import Ints
from covey.core.clustering import Clustering
from covey.core.messages import tr, trn
from covey.core.wording import number
from covey.plots.frame import Frame
from covey.plots.icicles import Icicles, colored_icicles
from covey.plots.ticks import Scale
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named
from covey_desktop.support.theme import theme
from covey_desktop.views.computed import Computed
from covey_desktop.views.painting import cluster_color, path_through, pen, tinted
from covey_desktop.views.rows import tooltip
from covey_desktop.views.threshold import CountField
from covey_desktop.views.tuning import TuningView
from covey_desktop.views.view import WORKING
from covey_desktop.widgets.controls import captioned


class CondensedView(TuningView):
    name, title = "condensed", tr("Condensed tree")
    advice = tr(
        "A branch is as wide as its rows; the coloured ones last longest. Click one to select it."
    )
    _NOTCHES = 200

    @staticmethod
    def holds(clustering: Clustering) -> bool:
        return clustering.condensed_tree is not None

    def __init__(self, session: Session) -> None:
        super().__init__(session, zooms_down=True)
        self._icicles: Computed[tuple[Icicles, Ints]] = self.computed(patient=True)
        self.icicles: Icicles | None = None
        self.branch_labels: Ints = np.arange(0)
        pane = self.chart.pane
        pane.invertY()
        pane.describe = self._describe_branch
        pane.clicked.connect(self._select_branch)
        self.chart.show_scales(Scale(kind="blank"), Scale(tr("Density (1 / distance)")))
        self.size_field = CountField("condensed-size", tr("Smallest cluster, in rows"), 2)
        self.size_field.valueChanged.connect(self._resize)
        self.slider = named(
            QSlider(Qt.Orientation.Horizontal), "condensed-slider", tr("Smallest cluster")
        )
        self.slider.setRange(0, self._NOTCHES)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.actionTriggered.connect(self._slide)
        self.slider.sliderReleased.connect(self._slide)
        captioned(self.settings, tr("Smallest cluster"), self.size_field)
        self.settings.addWidget(self.slider, 1)
        self.settings.addStretch(1)

    def refresh_chart(self, run: Run) -> str | None:
        clustering, rows = run.clustering, len(run.clustering.labels)
        size = self.setting("min_cluster_size") or 2
        self.size_field.show_value(size, rows)
        if not self.slider.isSliderDown():
            self.slider.setValue(int(np.searchsorted(self._sizes(), size)))
        found = self._icicles.get((clustering,), lambda _: colored_icicles(clustering))
        found = found or self._icicles.latest
        if found and found[0] is not self.icicles:
            self.icicles, self.branch_labels = found
            self.chart.pane.hold((0, rows), (0, self.icicles.depth))
        stale = self.icicles is None or len(self.icicles.homes) != rows
        return self._icicles.problem or (WORKING if stale else None)

    def paint_chart(self, painter: QPainter, frame: Frame) -> None:
        if self.icicles is None:
            return
        self.chart.draw_grid(painter, frame, upright=False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for branch, outline in self.icicles.outlines.items():
            label = int(self.branch_labels[branch])
            painter.fillPath(
                path_through(frame.pixels(outline)), cluster_color(label, 0.6 if label < 0 else 1)
            )
        if len(stems := self.icicles.stems()):
            lines = path_through(frame.pixels(stems), "pairs")
            painter.strokePath(lines, pen(tinted(theme().colors.text, 0.55)))

    def _sizes(self) -> Ints:
        most = max(self.size_field.maximum() // 2, 2)
        return np.geomspace(2, most, self._NOTCHES + 1).round().astype(np.int64)

    def _slide(self) -> None:
        self._resize(
            int(self._sizes()[self.slider.sliderPosition()]), not self.slider.isSliderDown()
        )

    def _resize(self, size: int, released: bool = True) -> None:
        samples = self.setting("min_samples")
        if self.session.can_adjust("min_cluster_size", "min_samples"):
            self.session.adjust(min_cluster_size=size, min_samples=samples)
        elif released:
            self.session.adjust(min_cluster_size=size)

    def _branch_at(self, at: QPointF) -> int | None:
        frame = self.chart.pane.frame
        return self.icicles.at(frame.x_at(at.x()), frame.y_at(at.y())) if self.icicles else None

    def _describe_branch(self, at: QPointF) -> str:
        if self.icicles is None or (branch := self._branch_at(at)) is None:
            return ""
        label, icicles = int(self.branch_labels[branch]), self.icicles
        span = tr(
            "{low} to {high}",
            low=number(icicles.births[branch]),
            high=number(icicles.deaths[branch]),
        )
        cluster = (label, self.name_of(label)) if label >= 0 else None
        return tooltip(
            trn("{count} row", "{count} rows", int(icicles.sizes[branch])),
            cluster,
            [(tr("Density"), span)],
        )

    def _select_branch(self, at: QPointF, adding: bool) -> None:
        if self.icicles:
            branch = self._branch_at(at)
            self.select(np.arange(0) if branch is None else self.icicles.rows_of(branch), adding)
