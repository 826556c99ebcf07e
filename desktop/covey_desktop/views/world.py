"""A map of the world, with each country in its cluster's colour."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from covey.core.clustering import UNPLACED
from covey.core.messages import tr
from covey.core.wording import listed
from covey.geography.countries import country_names
from covey.plots.basemap import strokes
from covey.plots.frame import Frame
from covey.plots.world import WorldMap, country_columns, world_map
from covey_desktop.state.session import Session
from covey_desktop.support.theme import theme
from covey_desktop.views.basemap import hairline, path_of
from covey_desktop.views.computed import Computed, Key, same
from covey_desktop.views.legend import Legend
from covey_desktop.views.painting import cluster_color, tinted
from covey_desktop.views.pane import Pane
from covey_desktop.views.plot import Plot
from covey_desktop.views.rows import tooltip
from covey_desktop.views.view import CLUSTERING, WORKING, View
from covey_desktop.widgets.controls import tool_button


class WorldView(View):
    name, title = "world", tr("World")

    @classmethod
    def applies(cls, session: Session) -> bool:
        run = session.run
        return bool(run and run.kind.lists_rows and country_columns(run.prepared.plan))

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._maps: Computed[WorldMap] = self.computed()
        self.world: WorldMap | None = None
        self._faded = np.zeros(0, bool)
        """For each country."""
        self._paths: tuple[Key | None, list[tuple[int, bool, Any]]] = None, []
        pane = Pane(self._paint)
        pane.setAspectLocked(True)
        pane.describe = self._describe
        pane.clicked.connect(self._click)
        self.plot = Plot("world-plot", self.title, pane, axes=False)
        self.plot.cleared.connect(self.clear_selection)
        self.legend = Legend("world-legend")
        self.legend.chosen.connect(self.select_label)
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        self.tools.addStretch()
        self.tools.addWidget(
            tool_button("world-fit", tr("Fit"), tr("Show everything (0)"), self.plot.fit)
        )

    @property
    def names_rows(self) -> bool:
        """A country that is one row is as good as named."""
        world = self.world
        return bool(world and np.bincount(world.countries + 1)[1:].max(initial=0) == 1)

    def refresh(self) -> str | None:
        run = self.session.run
        if run is None or not self.applies(self.session):
            return CLUSTERING
        world = self._maps.get((run.clustering,), lambda _: world_map(run))
        if world is None:
            return self._maps.problem or WORKING
        if self.changed("ranges", world.ranges):
            self.plot.pane.hold(*world.ranges)
        self.world = world
        if self.changed("faded", world, selected := self.selected()):
            self._faded = np.full(len(world.labels) + 1, bool(len(selected)))
            self._faded[world.countries[np.flatnonzero(selected)]] = False
        self.show_legend(self.legend)
        self.caption.say(
            tr("A country has the colour of the cluster with most of its rows.")
            * bool((world.shares[world.labels != UNPLACED] < 1).any()),
            tr("Not on the map: {names}.", names=listed(world.unknown, 4)) * bool(world.unknown),
            tr("Click a country to select its rows."),
        )
        self.plot.redraw()
        return None

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        if (world := self.world) is None:
            return
        if not same(self._paths[0], key := (world, frame, self._faded)):
            labels, faded = world.labels[world.owners], self._faded[world.owners]
            paths = []
            for label, pale in sorted(set(zip(labels.tolist(), faded.tolist(), strict=True))):
                chosen = (labels == label) & (faded == pale) & (world.owners >= 0)
                paths.append((label, pale, path_of(strokes(world.rings, frame, chosen))))
            self._paths = key, paths
        colors = theme().colors
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for label, pale, path in self._paths[1]:
            color = cluster_color(label, 0.25 if pale else 1)
            painter.fillPath(path, QColor(colors.hover) if label == UNPLACED else color)
        for *_, path in self._paths[1]:
            painter.strokePath(path, hairline(tinted(colors.surface, 0.55), painter))

    def _country_at(self, at: QPointF) -> int | None:
        frame = self.plot.pane.frame
        country = (
            self.world.country_at(frame.x_at(at.x()), frame.y_at(at.y())) if self.world else -1
        )
        return None if country == -1 else country

    def _describe(self, at: QPointF) -> str:
        if self.world is None or (country := self._country_at(at)) is None:
            return ""
        label, share = int(self.world.labels[country]), self.world.shares[country]
        if label == UNPLACED:
            return tooltip(country_names()[country], None, [])
        facts = [(tr("Share of its rows"), f"{share:.0%}")] * bool(share < 1)
        return tooltip(country_names()[country], (label, self.name_of(label)), facts)

    def _click(self, at: QPointF, adding: bool) -> None:
        if self.world:
            country = self._country_at(at)
            rows = (
                np.arange(0) if country is None else np.flatnonzero(self.world.countries == country)
            )
            self.select(rows, adding)
