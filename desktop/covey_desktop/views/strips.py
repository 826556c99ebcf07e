"""Painting along a line of rows: their names, clusters and selection, and heat maps over them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QTransform

from covey.core.arrays import Array, Floats, Ints, Mask
from covey.core.palette import is_dark
from covey.core.wording import width_of
from covey.plots.bars import marked_stretches, stretches
from covey.plots.frame import Frame, visible
from covey.plots.grids import HeatGrid
from covey.plots.heat import colored, reduced, shades, usual_stops
from covey_desktop.support.theme import theme
from covey_desktop.views.computed import Key, same
from covey_desktop.views.painting import (
    LEFT,
    RIGHT,
    cluster_color,
    density_of,
    draw_dots,
    draw_text,
    font_within,
    tinted,
)

NAME_PITCH = 6.0
"""The fewest pixels for each row at which names are written."""
_PRINTED_PITCH = 12
_MOST_PRINTED_NAMES = 300
_WIDEST_NAME = 170
_MOST_SUPPORTS = 300
_MOST_GAPS = 40
_GAP = 3.0


def turned(painter: QPainter, frame: Frame) -> Frame:
    """Mirror the painter so that what runs across can be drawn as if it ran down."""
    painter.setTransform(QTransform(0, 1, 1, 0, 0, 0), combine=True)
    return frame.flipped


def rows_in(frame: Frame, count: int) -> range:
    return visible(frame.y_top, frame.y_bottom, count)


def band(frame: Frame, start: float, stop: float) -> QRectF:
    """The full width of the frame, over a stretch of rows; never thinner than a pixel."""
    top, bottom = max(frame.down(start), -1), min(frame.down(stop), frame.height + 1)
    return QRectF(0, top, frame.width, max(bottom - top, 1))


def hover_wash() -> QColor:
    return tinted(theme().colors.muted, 0.1)


def paint_selection(painter: QPainter, frame: Frame, selected: Mask, opacity: float = 0.16) -> None:
    wash = tinted(theme().colors.accent, opacity)
    for start, stop in marked_stretches(selected, rows_in(frame, len(selected)), int(frame.height)):
        painter.fillRect(band(frame, start, stop), wash)


def paint_clusters(
    painter: QPainter,
    frame: Frame,
    labels: Ints,
    left: float,
    width: float,
    colors: Sequence[str] = (),
) -> None:
    for start, stop, label in stretches(labels, rows_in(frame, len(labels)), int(frame.height)):
        area = band(frame, start, stop)
        painter.fillRect(
            QRectF(left, area.top(), width, area.height()), cluster_color(label, 1, colors)
        )


def tall_enough_for_names(size: QSize, frame: Frame, width: int) -> QSize:
    """A picture's size for print: with room to name each row in view, within reason."""
    rows = frame.y_bottom - frame.y_top
    extra = int(rows * _PRINTED_PITCH - frame.height) if rows <= _MOST_PRINTED_NAMES else 0
    return QSize(width, max(size.height() + extra, size.height() * width // size.width()))


def names_width(names: Sequence[str]) -> int:
    metrics = QFontMetrics(font_within(_PRINTED_PITCH))
    return min(
        max((metrics.horizontalAdvance(name[:60]) for name in names), default=0), _WIDEST_NAME
    )


def paint_names(
    painter: QPainter,
    frame: Frame,
    count: int,
    names_of: Callable[[range], Sequence[str]],
    left: float = 4,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    """One name for each row in view, if there is room."""
    if frame.y_scale >= NAME_PITCH:
        names = names_of(rows := rows_in(frame, count))
        full = any(width_of(name[:1]) > 1 for name in names)  # Chinese fills its line to the edges
        painter.setFont(font_within(frame.y_scale - full))
        for row, name in zip(rows, names, strict=True):
            area = QRectF(left, frame.down(row), frame.width - left - 2, frame.y_scale)
            draw_text(painter, area, name, align)


def paint_column_names(
    painter: QPainter, frame: Frame, count: int, names_of: Callable[[range], Sequence[str]]
) -> None:
    """Under the columns, reading upwards."""
    painter.translate(0, frame.height)
    painter.rotate(-90)
    paint_names(painter, replace(frame.flipped, width=frame.height - 3), count, names_of, 0, RIGHT)


def heat_colors(diverging: bool) -> Array:
    return shades(usual_stops("#30343b" if theme().dark else "#f6f6f4", diverging))


def grid_colors(grid: HeatGrid) -> Array:
    return shades(grid.ramp) if grid.ramp else heat_colors(grid.diverging)


def paint_color_bar(painter: QPainter, area: QRectF, grid: HeatGrid, ends: Sequence[str]) -> None:
    """A ramp of the heat map's colours, with a word under each end."""
    draw_dots(painter, QRectF(area.left(), area.top(), area.width(), 7), grid_colors(grid)[None])
    painter.setFont(font_within(10))
    below = QRectF(area.left(), area.top() + 9, area.width(), 12)
    for text, align in zip(ends, (LEFT, RIGHT), strict=True):
        draw_text(painter, below, text, align, theme().colors.muted)


def paint_support(painter: QPainter, frame: Frame, forks: Floats, support: Floats) -> None:
    """Percentages up and to the left of their forks, which are in pixels, while there is room."""
    painter.setFont(font_within(9))
    taken: list[QRectF] = []
    for (x, y), share in zip(forks[:_MOST_SUPPORTS].tolist(), support.tolist(), strict=False):
        text = f"{100 * share:.0f}"
        width = painter.fontMetrics().horizontalAdvance(text)
        area = QRectF(x - width - 2, y - 10, width, 10)
        if frame.holds(area.left(), area.top()) and not any(map(area.intersects, taken)):
            taken.append(area.adjusted(-4, -2, 4, 2))
            colors = theme().colors
            painter.fillRect(area.adjusted(-1, 1, 0, -1), tinted(colors.surface, 0.8))
            draw_text(painter, area, text, RIGHT, colors.text if share >= 0.7 else colors.muted)


def ink_on(color: QColor) -> str:
    """A text colour that can be read on this one."""
    return "#ffffff" if is_dark(color.name()) else "#14181d"


class HeatPainter:
    """Paints a grid in a given order, and works out its colours only when the view changes."""

    def __init__(self) -> None:
        self._key: Key | None = None
        self.dots: Array = np.zeros((0, 0), np.uint32)

    def paint(
        self,
        painter: QPainter,
        frame: Frame,
        grid: HeatGrid,
        rows: Ints,
        columns: Ints,
        labels: Ints | None = None,
    ) -> None:
        """With the `labels` of `rows`, clusters are drawn a little apart."""
        down, across = rows_in(frame, len(rows)), rows_in(frame.flipped, len(columns))
        density = density_of(painter)
        # Exports can afford a dot for every cell; a screen's frames must keep coming.
        raster = frame.raster(density if density >= 3 else 1)
        key = (grid, rows, columns, down, across, raster.width, raster.height, theme().dark)
        if not same(self._key, key):
            shown = rows[down.start : down.stop], columns[across.start : across.stop]
            means = reduced(grid.values, *shown, int(raster.height), int(raster.width))
            self._key = key
            self.dots = colored(means, grid.low, grid.high, grid_colors(grid))
        lines = len(self.dots)
        blocks = (
            []
            if labels is None
            else stretches(
                labels[down.start : down.stop][np.arange(lines) * len(down) // max(lines, 1)],
                range(lines),
                lines,
            )
        )
        pitch = len(down) * frame.y_scale / max(lines, 1)
        for start, stop, _ in blocks if 0 < len(blocks) <= _MOST_GAPS else [(0, lines, 0)]:
            height = (stop - start) * pitch
            above, below = (
                min(_GAP / 2, height / 4) * inner for inner in (start > 0, stop < lines)
            )
            top = frame.down(down.start) + start * pitch + above
            area = QRectF(
                frame.across(across.start), top, len(across) * frame.x_scale, height - above - below
            )
            draw_dots(painter, area, self.dots[start:stop])
