"""What a method adds to the map: centres, trails, medoids, outlines, climbers and contours."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from covey.core.arrays import Floats
from covey.core.clustering import Clustering
from covey.core.messages import tr
from covey.core.monitor import Snapshot
from covey.plots.frame import Frame
from covey.plots.layouts import MapLayout
from covey.plots.outlines import ball, ellipse
from covey.plots.replays.scene import Scene
from covey_desktop.support.theme import theme
from covey_desktop.views.painting import cluster_color, path_through, pen, tinted

_MOST_CENTERS = 300
_MOST_OUTLINES = 60
_MOST_TRAIL_POINTS = 1500
_MOST_CLIMBERS = 3000
_DIAMOND = ((0, -8), (8, 0), (0, 8), (-8, 0))


@dataclass(eq=False)
class Overlay:
    """In the map's coordinates; whatever there is one of for each cluster is in label order."""

    centers: Floats | None = None
    are_rows: bool = False
    """Whether the centres are medoids."""
    trails: Floats | None = None
    """Clusters × iterations × 2."""
    outlines: dict[int, Floats] = field(default_factory=dict)
    climbers: Floats | None = None
    contours: Floats | None = None
    links: Floats | None = None
    """Segments, the last `fresh_links` of them in bold."""
    fresh_links: int = 0
    key: str = ""
    """What the marks mean."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        colors = theme().colors
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.contours is not None and len(self.contours):
            lines = path_through(frame.pixels(self.contours), "pairs")
            painter.strokePath(lines, pen(tinted(colors.text, 0.4)))
        if self.links is not None:
            ends, earlier = frame.pixels(self.links), len(self.links) - self.fresh_links
            for some, opacity, width in ((ends[:earlier], 0.35, 1), (ends[earlier:], 0.9, 2)):
                if len(some):
                    painter.strokePath(
                        path_through(some, "pairs"), pen(tinted(colors.text, opacity), width)
                    )
        for label, outline in self.outlines.items():
            painter.setPen(pen(cluster_color(label), 1.5 if len(self.outlines) < 20 else 1))
            painter.setBrush(cluster_color(label, 0.06))
            painter.drawPath(path_through(frame.pixels(outline)))
        for trail in () if self.trails is None else self.trails:
            path = path_through(frame.pixels(trail), "finite")
            painter.strokePath(path, pen(tinted(colors.surface, 0.7), 3.5))
            painter.strokePath(path, pen(tinted(colors.text, 0.75), 1.2))
        if self.climbers is not None:
            painter.setPen(pen(tinted(colors.text, 0.8), 3))
            painter.drawPoints([QPointF(*each) for each in frame.pixels(self.climbers).tolist()])
        if self.centers is not None:
            self._paint_centers(painter, frame, frame.pixels(self.centers))

    def _paint_centers(self, painter: QPainter, frame: Frame, pixels: Floats) -> None:
        colors, size = theme().colors, 1.0 if len(pixels) <= 30 else 0.6
        for label, (across, down) in enumerate(pixels.tolist()):
            if not frame.holds(across, down):
                continue
            for color, width in ((colors.surface, 5), (colors.text, 1.75)):
                painter.setPen(pen(color, width * size))
                painter.setBrush(cluster_color(label) if width < 5 else Qt.BrushStyle.NoBrush)
                if self.are_rows:
                    corners = [QPointF(across + x * size, down + y * size) for x, y in _DIAMOND]
                    painter.drawPolygon(QPolygonF(corners))
                else:
                    painter.drawEllipse(QPointF(across, down), 6.5 * size, 6.5 * size)


def overlay_of(
    layout: MapLayout, state: Snapshot | Clustering, trail: list[Floats], metric: str
) -> Overlay:
    """All that can be shown of an iteration or a result on this layout."""
    overlay = Overlay()
    if isinstance(state, Scene) and state.links is not None:
        overlay.links = layout.points(state.links.ravel()).reshape(-1, 2, 2)
        overlay.fresh_links = state.fresh_links
    if state.medoids is not None and len(state.medoids) <= _MOST_CENTERS:
        overlay.centers = np.where(state.medoids[:, None] < 0, np.nan, layout.points(state.medoids))
        overlay.are_rows, overlay.key = True, tr("Diamonds are each cluster's central row.")
    if layout.place is None or layout.directions is None:
        return overlay
    if isinstance(state, Snapshot) and state.climbers is not None:
        overlay.climbers = layout.place(state.climbers[:_MOST_CLIMBERS])
        overlay.key = tr("Dark dots are rows climbing towards denser ground.")
    centers = state.centers
    if centers is None or not 0 < len(centers) <= _MOST_CENTERS:
        return overlay
    if centers.shape[1] != layout.directions.shape[1]:  # centres among sparse rows' own columns
        return overlay
    if overlay.centers is None:
        overlay.centers, overlay.key = layout.place(centers), tr("Ringed dots are centres.")
    steps = [each for each in trail if each.shape == centers.shape]
    if len(steps) > 1:
        count = min(len(steps), _MOST_TRAIL_POINTS // len(centers))
        kept = [steps[index] for index in np.linspace(0, len(steps) - 1, count).astype(int)]
        overlay.trails = layout.place(np.concatenate(kept)).reshape(count, -1, 2).swapaxes(0, 1)
    for label in np.flatnonzero(np.isfinite(centers).all(axis=1))[:_MOST_OUTLINES].tolist():
        if state.covariances is not None:
            overlay.outlines[label] = ellipse(layout, centers[label], state.covariances[label])
        elif state.radii is not None:
            outline = ball(layout, centers[label], state.radii[label], metric)
            overlay.outlines |= {} if outline is None else {label: outline}
    if overlay.outlines and state.covariances is not None:
        overlay.key += " " + tr("Each ellipse holds 95% of its cluster.")
    elif overlay.outlines:
        overlay.key += " " + tr("Each ball covers its cluster.")
    return overlay
