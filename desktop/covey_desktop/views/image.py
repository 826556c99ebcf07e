"""An image beside what clustering makes of it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from covey.core.messages import tr
from covey.inputs.kind import kind_of
from covey.plots.frame import Frame
from covey.plots.pictures import Painted, Picture
from covey_desktop.state.session import Session
from covey_desktop.support.theme import theme
from covey_desktop.views.computed import Computed
from covey_desktop.views.legend import Legend
from covey_desktop.views.painting import CENTER, LEFT, draw_dots, draw_text, tinted
from covey_desktop.views.pane import Pane
from covey_desktop.views.plot import Plot
from covey_desktop.views.rows import tooltip
from covey_desktop.views.view import WORKING, View
from covey_desktop.widgets.controls import Segments, tool_button

_TITLE_HEIGHT = 20


class ImageView(View):
    name, title = "image", tr("Image")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.dataset is not None and kind_of(session.dataset).layout == "image"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pictures: Computed[Picture] = self.computed()
        self._results: Computed[Painted] = self.computed(patient=True)
        self.original: Picture | None = None
        self.result: Painted | None = None
        self._panes = [Pane(partial(self._paint, side)) for side in range(2)]
        self.plot = Plot("image-plot", tr("The image and the result"), self._panes[0], axes=False)
        self.plot.add_pane(self._panes[1], Plot.ROW, Plot.COLUMN + 1)
        self.plot.ci.layout.setColumnSpacing(Plot.COLUMN, 10)
        self.plot.cleared.connect(self.clear_selection)
        for side, pane in enumerate(self._panes):
            pane.invertY()
            pane.setAspectLocked(True)
            pane.describe = partial(self._describe, pane)
            pane.clicked.connect(partial(self._click, pane))
            pane.sigRangeChangedManually.connect(partial(self._follow, side))
        self.legend = Legend("image-legend")
        self.legend.chosen.connect(self.select_label)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        ways = {
            "true": tr("True colours"),
            "clusters": tr("Distinct colours"),
            "outlines": tr("Outlines"),
        }
        self.colors = Segments("image-colours", tr("How the result is coloured"), ways)
        self.on_change(self.colors.switched)
        self.tools.addWidget(self.colors)
        self.tools.addStretch()
        self.tools.addWidget(
            tool_button("image-fit", tr("Fit"), tr("Show everything (0)"), self.plot.fit)
        )

    def refresh(self) -> str | None:
        dataset, prepared, labels = self.session.dataset, self.session.prepared, self.session.labels
        if dataset is None or dataset.matrix is None or prepared is None:
            return self.session.preview.problem or WORKING
        pixels, stand_ins = dataset.matrix, prepared.stand_ins
        assert stand_ins is not None
        self.original = picture = self._pictures.get(
            (prepared,), lambda _: Picture.of(pixels, stand_ins)
        )
        if picture is None:
            return self._pictures.problem or WORKING
        if self.changed("shape", picture.dots.shape):
            height, width = picture.dots.shape
            for pane in self._panes:
                pane.hold((0, width), (-0.1 * height, height), least=8)
        if labels is None:
            self.result = None
        else:
            key = labels, self.colors.value, self.selected()
            if theme().printing:  # which cannot wait for a worker
                self.result = picture.painted(*key)
            else:
                fresh = self._results.get((picture, *key), lambda _: picture.painted(*key))
                self.result = fresh or self._results.latest
        self.legend.colors = self.result.colors if self.result else ()
        self.legend.viewport().update()
        self.show_legend(self.legend)
        self.caption.say(tr("Click a colour to select its cluster; scroll to zoom; drag to move."))
        self.plot.redraw()
        return None

    def _paint(self, side: int, painter: QPainter, frame: Frame) -> None:
        if self.original is None:
            return
        colors, shown = theme().colors, self.result if side else self.original
        height, width = self.original.dots.shape
        area = QRectF(frame.across(0), frame.down(0), width * frame.x_scale, height * frame.y_scale)
        if shown is None:
            painter.fillRect(area, tinted(colors.hover, 0.6))
            draw_text(painter, area, tr("The result appears here."), CENTER, colors.muted)
        else:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, frame.x_scale < 2)
            draw_dots(painter, area, shown.dots)
        above = QRectF(area.left(), area.top() - _TITLE_HEIGHT, area.width(), _TITLE_HEIGHT)
        draw_text(painter, above, tr("Result") if side else tr("Original"), LEFT, colors.muted)

    def _follow(self, side: int, *_: object) -> None:
        self._panes[1 - side].follow(self._panes[side])

    def _label_at(self, pane: Pane, at: QPointF) -> int | None:
        labels, frame = self.session.labels, pane.frame
        down, across = np.floor([frame.y_at(at.y()), frame.x_at(at.x())]).astype(int)
        if self.original is None or labels is None:
            return None
        rows = self.original.stand_ins
        inside = 0 <= down < rows.shape[0] and 0 <= across < rows.shape[1]
        return int(labels[rows[down, across]]) if inside and rows[down, across] >= 0 else None

    def _describe(self, pane: Pane, at: QPointF) -> str:
        label = self._label_at(pane, at)
        return (
            ""
            if label is None
            else tooltip("", (label, self.name_of(label)), [], self.legend.colors)
        )

    def _click(self, pane: Pane, at: QPointF, adding: bool) -> None:
        label = self._label_at(pane, at)
        if label is None:
            self.clear_selection()
        else:
            self.select_label(label, adding)
