"""Every method that fits the data, side by side."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import Method
from covey.core.arrays import Ints
from covey.core.clustering import NOISE
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.plots.frame import Frame
from covey.plots.layouts import MapLayout, usual_layout
from covey.plots.scatter import color_table, points_image
from covey.runs.gallery import gallery_methods, gallery_rows, trial, with_clusters
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.state.preview import Preparer
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.worker import TaskRunner
from covey_desktop.views.painting import density_of, draw_dots
from covey_desktop.views.scatter import drawable_layout
from covey_desktop.widgets.form import Counter
from covey_desktop.widgets.parts import Line, Scroller, column, row

_ACROSS = 7
_TILE_HEIGHT = 158
_MOST_CLUSTERS = 999
_DRAWN_AT = 1.6  # drawn this much larger and shrunk, for dots that suit a small picture


class GalleryDialog(Dialog):
    def __init__(
        self, parent: QWidget, preparer: Preparer, k: int, adopt: Callable[[Algorithm], object]
    ) -> None:
        super().__init__(parent, "gallery", tr("Try all methods"))
        self._preparer, self._adopt = preparer, adopt
        self._places: MapLayout | None = None
        self._rows: Ints = np.arange(0)
        self._sampled = False
        self._waiting: list[Method] = []
        self.tiles: list[Tile] = []
        self._k = named(Counter(), "gallery-k", tr("Clusters"))
        self._k.setRange(2, _MOST_CLUSTERS)
        self._k.setValue(k)
        self._k.valueChanged.connect(self._try_all)
        self._status = named(Line(tone="muted"), "gallery-status", tr("Progress"))
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        for each in range(_ACROSS):
            self._grid.setColumnStretch(each, 1)
        tiles = Scroller(column(self._grid, None))
        self.add_close()
        asked = plain_label(tr("Clusters, for methods that need to be told"))
        self.lay_out(row(self._status, asked, self._k, grow=self._status), tiles, grow=tiles)
        self.resize(parent.size() * 0.95)
        self._tasks = TaskRunner(self)
        self._tasks.refused.connect(self._pass_over)
        self.finished.connect(self._tasks.cancel)
        self._status.setText(tr("Laying out the rows…"))
        self._tasks.start(self._lay_out_rows, self._begin)

    def _lay_out_rows(self, monitor: Monitor) -> tuple[MapLayout, Ints, bool]:
        dataset, prepared = self._preparer.dataset, self._preparer.prepare(None, monitor)
        whole = drawable_layout(dataset, prepared, usual_layout(dataset, prepared), monitor)
        rows = gallery_rows(prepared)
        layout = MapLayout(whole.x[rows], whole.y[rows], whole.scales)
        return layout, prepared.rows[rows], len(rows) < len(prepared.rows)

    def _begin(self, shown: tuple[MapLayout, Ints, bool]) -> None:
        self._places, self._rows, self._sampled = shown
        self._try_all()

    def _try_all(self) -> None:
        if self._places:
            for tile in self.tiles:
                tile.hide()
                tile.deleteLater()
            self.tiles, self._waiting = [], gallery_methods()
            self._try_next()

    def _pass_over(self, refusal: str) -> None:
        """A method that does not fit the data refuses it."""
        if self._places:
            self._try_next()
        else:
            self._status.setText(refusal)

    def _try_next(self) -> None:
        if not self._waiting:
            on_sample = trn(
                "These were tried on {count} row. Click one to run it on all.",
                "These were tried on {count} rows. Click one to run it on all.",
                len(self._rows),
            )
            self._status.setText(on_sample if self._sampled else tr("Click one to adopt it."))
            return
        method, k, preparer, rows = (
            self._waiting.pop(0),
            self._k.value(),
            self._preparer,
            self._rows,
        )

        def work(monitor: Monitor) -> tuple[Algorithm, Ints]:
            algorithm = with_clusters(method, k)
            return algorithm, trial(algorithm, preparer.prepare(algorithm, monitor), rows, monitor)

        self._status.setText(tr("Trying {method}…", method=method.title))
        self._tasks.start(work, partial(self._add, method))

    def _add(self, method: Method, tried: tuple[Algorithm, Ints]) -> None:
        assert self._places
        algorithm, labels = tried
        tile = Tile(method, self._places, labels)
        tile.clicked.connect(lambda: self.answer(partial(self._adopt, algorithm)))
        self._grid.addWidget(tile, *divmod(len(self.tiles), _ACROSS))
        self.tiles.append(tile)
        self._try_next()


class Tile(QPushButton):
    def __init__(self, method: Method, places: MapLayout, labels: Ints) -> None:
        super().__init__(autoDefault=False)
        named(self, f"gallery-{method.name}", method.title, method.advice)
        self.setProperty("kind", "card")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(_TILE_HEIGHT)
        self.labels, self._places = labels, places
        facts = [trn("{count} cluster", "{count} clusters", int(labels.max()) + 1)]
        if noise := int(np.count_nonzero(labels == NOISE)):
            facts.append(trn("{count} noise", "{count} noise", noise))
        self._title = Line(method.title, "strong")
        words = column(None, self._title, Line(" · ".join(facts), "muted"), gap=0, margins=7)
        self.setLayout(words)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        area, places = QRectF(6, 6, self.width() - 12, self._title.y() - 8), self._places
        (left, right), (bottom, top) = places.ranges
        size = area.size() * _DRAWN_AT
        frame = Frame(left, right, top, bottom, 0, 0, size.width(), size.height())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            colors = color_table(int(self.labels.max()) + 1)
            dots = points_image(places.x, places.y, self.labels, colors, frame, density_of(painter))
            draw_dots(painter, area, dots)
