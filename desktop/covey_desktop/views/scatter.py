"""A layout's rows as dots that can be zoomed, hovered over and lassoed."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from covey.core.arrays import Array, Floats, Ints, Mask
from covey.core.clustering import UNPLACED
from covey.core.monitor import Monitor
from covey.core.palette import NOISE_COLOR
from covey.data.dataset import Dataset
from covey.plots.basemap import basemap
from covey.plots.frame import Frame
from covey.plots.laying_out import lay_out, with_links
from covey.plots.layouts import LayoutChoice, MapLayout
from covey.plots.loading import load_link_kernels, load_map_kernels
from covey.plots.picking import in_view, lassoed, nearest_point
from covey.plots.scatter import (
    NO_ROWS,
    SIZES,
    color_table,
    link_opacity,
    links_image,
    marks_for,
    points_image,
)
from covey.prepare.prepared import Prepared
from covey_desktop.support.theme import theme
from covey_desktop.views.basemap import BasemapPainter
from covey_desktop.views.computed import Key, same
from covey_desktop.views.map_tags import Tag, paint_tags
from covey_desktop.views.overlays import Overlay
from covey_desktop.views.painting import (
    area_of,
    cluster_color,
    density_of,
    draw_dots,
    draw_text,
    font,
    is_vector,
    path_through,
    pen,
    tinted,
)
from covey_desktop.views.pane import Pane
from covey_desktop.views.plot import Plot

_MOST_SHAPES = 5000
"""An SVG holds more rows than this as one image."""
_MOST_NAMES = 80


def drawable_layout(
    dataset: Dataset,
    prepared: Prepared,
    choice: LayoutChoice,
    monitor: Monitor,
    on_draft: Callable[[MapLayout], object] | None = None,
) -> MapLayout:
    """For a worker: the layout, with everything loaded that drawing it will need."""
    load_map_kernels()
    if choice.kind == "network":
        load_link_kernels()
        prepared = with_links(dataset, prepared)
    layout = lay_out(prepared, choice, monitor, on_draft)
    if layout.on_earth:
        basemap(Frame(0, 1, 1, 0, 0, 0, 1, 1))
    return layout


class Scatter(Plot):
    picked = Signal(object, bool)
    """Rows of the layout, and whether to add them to the selection."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title, Pane(self._paint))
        self.places: MapLayout | None = None
        self.labels: Ints | None = None
        self.colors: Sequence[str] = ()
        """In place of those of the run on show."""
        self.hollow: Mask = NO_ROWS
        self.selected: Mask = NO_ROWS
        self.overlay = Overlay()
        self.tags: Sequence[Tag] = ()
        self.territories = Overlay()
        self._basemap = BasemapPainter()
        self._equal_axes = False
        self.names_of: Callable[[Ints], Sequence[str]] | None = None
        """Rows are named when few enough are in view."""
        self.describe_row: Callable[[int], str] = lambda _: ""
        self._hovered: int | None = None
        self._images: dict[str, tuple[Key, Array]] = {}
        self.pane.tracing = "lasso"
        self.pane.describe = self._describe
        self.pane.clicked.connect(self._click)
        self.pane.traced.connect(self._lasso)

    def show_layout(self, layout: MapLayout, equal_axes: bool = False) -> None:
        earlier, self.places, self._hovered = self.places, layout, None
        alike = earlier and (earlier.ranges, earlier.scales) == (layout.ranges, layout.scales)
        if not alike or equal_axes != self._equal_axes:
            self._equal_axes = equal_axes
            self.pane.setAspectLocked(layout.isotropic or equal_axes, layout.aspect)
            self.pane.hold(*layout.ranges)
            self.show_scales(*layout.scales)

    def pick_in_view(self) -> None:
        if self.places:
            self.picked.emit(in_view(self.places.x, self.places.y, self.pane.frame), False)

    def pointer_left(self) -> None:
        self.hover_over(None)

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        layout = self.places
        if layout is None:
            return
        if layout.on_earth:
            self._basemap.paint_ground(painter, frame)
        else:
            self.draw_grid(painter, frame)
        self.territories.paint(painter, frame)
        if is_vector(painter) and len(layout.x) <= _MOST_SHAPES:
            self._paint_shapes(painter, frame, layout)
        else:
            self._paint_images(painter, frame, layout)
        self.overlay.paint(painter, frame)
        taken = paint_tags(painter, frame, self.tags, layout.ranges[0])
        painter.setFont(font())
        self._paint_names(painter, frame, layout, taken)
        if layout.on_earth:
            self._basemap.paint_towns(painter, frame, taken)
        if self._hovered is not None and not theme().printing:
            painter.setPen(pen(theme().colors.text, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            at = frame.pixels(layout.points(np.array([self._hovered])))[0]
            painter.drawEllipse(QPointF(*at), 7.5, 7.5)

    def _paint_images(self, painter: QPainter, frame: Frame, layout: MapLayout) -> None:
        density, colors = density_of(painter), theme().colors
        own = self.colors or theme().cluster_colors

        def draw(name: str, key: Key, make: Callable[[], Array]) -> None:
            key = (layout, frame, density, colors, *key)
            if name not in self._images or not same(self._images[name][0], key):
                self._images[name] = key, make()
            draw_dots(painter, area_of(frame), self._images[name][1])

        def points() -> Array:
            if self.labels is None:
                labels = np.zeros(len(layout.x), np.int32)
                table = color_table(1, [colors.unclustered])
            else:
                labels = np.require(self.labels, np.int32, ["C", "W"])
                table = color_table(int(labels.max()) + 1, own)
            marks = self.hollow, self.selected, layout.sizes
            return points_image(layout.x, layout.y, labels, table, frame, density, *marks)

        if (links := layout.links) is not None:
            draw(
                "links",
                (),
                lambda: links_image(layout.x, layout.y, links, colors.muted, frame, density),
            )
        draw("points", (self.labels, self.hollow, self.selected, own), points)

    def _paint_shapes(self, painter: QPainter, frame: Frame, layout: MapLayout) -> None:
        colors, rows = theme().colors, in_view(layout.x, layout.y, frame)
        usual, opacity = marks_for(len(rows), frame)
        if layout.links is not None and len(layout.links):
            lines = path_through(frame.pixels(layout.points(layout.links.ravel())), "pairs")
            painter.strokePath(lines, pen(tinted(colors.muted, link_opacity(len(layout.links)))))
        for row, (x, y) in zip(rows, frame.pixels(layout.points(rows)).tolist(), strict=True):
            radius = usual if layout.sizes is None else usual * SIZES[layout.sizes[row]]
            arm = radius * 0.7
            shown = opacity * (0.16 if len(self.selected) and not self.selected[row] else 1)
            if self.labels is None or self.labels[row] == UNPLACED:
                color = tinted(colors.unclustered, shown)
            elif self.labels[row] >= 0:
                color = cluster_color(int(self.labels[row]), shown, self.colors)
            else:
                painter.setPen(pen(tinted(NOISE_COLOR, shown), radius * 0.4))
                painter.drawLine(QPointF(x - arm, y - arm), QPointF(x + arm, y + arm))
                painter.drawLine(QPointF(x - arm, y + arm), QPointF(x + arm, y - arm))
                continue
            ring = bool(len(self.hollow) and self.hollow[row])
            painter.setPen(pen(color, radius * 0.4) if ring else Qt.PenStyle.NoPen)
            painter.setBrush(Qt.BrushStyle.NoBrush if ring else color)
            painter.drawEllipse(QPointF(x, y), *[radius * (0.8 if ring else 1)] * 2)

    def _paint_names(
        self, painter: QPainter, frame: Frame, layout: MapLayout, taken: list[QRectF]
    ) -> None:
        if self.names_of is None or len(layout.x) > 200_000:
            return
        rows = in_view(layout.x, layout.y, frame)
        if len(rows) > _MOST_NAMES:
            return
        pixels, metrics = frame.pixels(layout.points(rows)).tolist(), painter.fontMetrics()
        taken += [QRectF(x - 3, y - 3, 6, 6) for x, y in pixels]
        if self.overlay.centers is not None:
            centers = frame.pixels(self.overlay.centers).tolist()
            taken += [QRectF(x - 7, y - 7, 14, 14) for x, y in centers if frame.holds(x, y)]
        gaps = (
            np.full(len(rows), 10)
            if layout.sizes is None
            else 5 + 5 * np.take(SIZES, layout.sizes[rows])
        )
        for (x, y), name, gap in zip(pixels, self.names_of(rows), gaps.tolist(), strict=True):
            width, height = min(metrics.horizontalAdvance(name[:60]), 150), metrics.ascent()
            for left in (x + gap, x - gap - width):
                area = QRectF(left, y - height / 2, width, height)
                if area_of(frame).contains(area) and not any(map(area.intersects, taken)):
                    draw_text(painter, area, name, color=theme().colors.muted)
                    taken.append(area)
                    break

    def _row_at(self, at: QPointF) -> int | None:
        if self.places is None:
            return None
        return nearest_point(self.places.x, self.places.y, self.pane.frame, at.x(), at.y())

    def _describe(self, at: QPointF) -> str:
        row = self._row_at(at)
        self.hover_over(row)
        return "" if row is None else self.describe_row(row)

    def hover_over(self, row: int | None) -> None:
        if row != self._hovered:
            self._hovered = row
            self.redraw()

    def _click(self, at: QPointF, adding: bool) -> None:
        row = self._row_at(at)
        self.picked.emit(np.array([] if row is None else [row], np.int64), adding)

    def _lasso(self, outline: Floats, adding: bool) -> None:
        if self.places:
            rows = lassoed(self.places.x, self.places.y, self.pane.frame, outline)
            self.picked.emit(rows, adding)
