"""What the map and the network share: every row as a dot, coloured by cluster or by a column."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from covey.core.arrays import Floats
from covey.core.messages import tr
from covey.plots.coloring import Coloring, colorable, coloring_of
from covey.plots.layouts import (
    LayoutChoice,
    MapLayout,
)
from covey.plots.outlines import density_contours
from covey.plots.replays.scene import Scene
from covey.plots.scatter import NO_ROWS
from covey.plots.tags import Tags, are_territories, tags_of
from covey.prepare.planning import column_with_role, row_names
from covey.prepare.prepared import Prepared
from covey_desktop.state.session import Session
from covey_desktop.views.computed import Computed, Key, same
from covey_desktop.views.legend import Legend
from covey_desktop.views.map_tags import Tag
from covey_desktop.views.options import Options, Tick
from covey_desktop.views.overlays import Overlay, overlay_of
from covey_desktop.views.rows import row_tooltip
from covey_desktop.views.scatter import Scatter, drawable_layout
from covey_desktop.views.view import View
from covey_desktop.widgets.controls import Choice, Segments, tool_button

_FLATTENED = tr("Clusters that overlap in this flat view may still be apart.")


class ScatterView(View):
    advice = ""

    def layout_choice(self, prepared: Prepared) -> LayoutChoice:
        raise NotImplementedError

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._layouts: Computed[MapLayout] = self.computed(kept=3)
        self._draft: tuple[Key, MapLayout] | None = None
        self._layouts.tasks.ticked.connect(self._show_draft)
        self._tags: Computed[Tags] = self.computed()
        self._colorings: Computed[Coloring] = self.computed()
        self.coloring: Coloring | None = None
        self._contours: Computed[Floats] = self.computed()
        self.scatter = Scatter(f"{self.name}-plot", self.title)
        self.scatter.describe_row = self._describe
        self.scatter.picked.connect(self.select)
        self.scatter.cleared.connect(self.clear_selection)
        self.legend = Legend(f"{self.name}-legend")
        self.legend.chosen.connect(self._select_color)
        self.body.addWidget(self.scatter, 1)
        self.body.addWidget(self.legend)
        self.dragging = Segments(
            f"{self.name}-drag",
            tr("What dragging does"),
            {"lasso": tr("Select"), "move": tr("Move")},
        )
        self.dragging.buttons["lasso"].setToolTip(
            tr("Draw around rows to select them. Shift adds.")
        )
        self.dragging.buttons["move"].setToolTip(tr("Drag to move. The wheel zooms."))
        self.color = Choice(f"{self.name}-color", tr("What the colours show"), 13)
        self.named = Tick(f"{self.name}-named", tr("Names of clusters"))
        self.outlined = Tick(f"{self.name}-outlined", tr("Outlines and loads"))
        self.equal_axes = Tick(
            f"{self.name}-equal", tr("Equal axes"), tr("Draw a unit as long across as upwards.")
        )
        self.options = Options(self.name)
        for each in (self.named, self.outlined, self.equal_axes):
            self.options.add("", each)
        self.on_change(self.dragging.switched, self.color.activated, self.options.changed)
        self.color.setMinimumWidth(58)
        self.tools.addWidget(self.color)
        self.tools.addStretch()
        self.tools.addWidget(self.dragging)
        self.tools.addWidget(self.options.button)
        self.fit = tool_button(
            f"{self.name}-fit", tr("Fit"), tr("Show everything (0)"), self.scatter.fit
        )
        self.tools.addWidget(self.fit)

    def refresh(self) -> str | None:
        session, scatter = self.session, self.scatter
        dataset, prepared = session.dataset, session.prepared
        if dataset is None or prepared is None:
            return session.preview.problem or tr("Preparing the data…")
        choice = self.layout_choice(prepared)
        key = prepared, choice
        on_draft = partial(self._keep_draft, key)
        layout = self._layouts.get(
            key, partial(drawable_layout, dataset, prepared, choice, on_draft=on_draft)
        )
        self.settled, draft = layout is not None, self._draft
        if not self.settled and draft and same(draft[0], key) and not self._layouts.problem:
            layout = draft[1]
        if layout is None:
            return self._layouts.problem or tr("Laying out the rows…")
        self.options.show_line(self.equal_axes, not layout.isotropic)
        if self.changed("layout", layout, self.equal_axes.value):
            scatter.show_layout(layout, self.equal_axes.value)
            scatter.names_of = None
            if column_with_role(prepared.plan, "name") is not None:
                scatter.names_of = lambda rows: row_names(prepared.plan, prepared.rows[rows])
        self._show_tags(layout, choice)
        self._show_clusters(prepared, layout)
        scatter.overlay.contours = self._contours_on(layout)
        scatter.selected = self.selected()
        lassoing = self.dragging.value == "lasso"
        scatter.pane.tracing = "lasso" if lassoing else ""
        scatter.viewport().setCursor(
            Qt.CursorShape.CrossCursor if lassoing else Qt.CursorShape.OpenHandCursor
        )
        self.caption.say(
            self.advice,
            layout.note,
            _FLATTENED * (self._flattens(layout) and not self.advice),
            scatter.overlay.key,
            tr("Dots are core rows, rings border rows, crosses noise.") * bool(len(scatter.hollow)),
            tr("Lines join places of equal density.") * (scatter.overlay.contours is not None),
            self._hint(),
        )
        if isinstance(session.snapshot, Scene):
            self.caption.narrate(session.snapshot.caption)
        scatter.redraw()
        return None

    @property
    def names_rows(self) -> bool:
        return self.scatter.names_of is not None

    def _keep_draft(self, key: Key, layout: MapLayout) -> None:
        """Called on the worker's thread."""
        self._draft = key, layout

    def _show_draft(self) -> None:
        if self.changed("draft", self._draft):
            self.catch_up()

    def _show_tags(self, layout: MapLayout, choice: LayoutChoice) -> None:
        run, scatter, tags = self.session.run, self.scatter, None
        self.outlined.usual = run is not None and are_territories(run)
        self.named.usual = choice.kind == "neighbors" or self.outlined.value
        named, outlined = self.named.value, self.outlined.value
        if run and self.settled and not self.session.snapshot and (named or outlined):
            key = layout, run.clustering, outlined
            tags = self._tags.get(key, lambda _: tags_of(layout, run, outlined))
        tags = tags or Tags({}, {}, {})
        scatter.territories = Overlay(outlines=tags.outlines)
        scatter.tags = [
            Tag(label, spot, self.name_of(label) * named, tags.loads.get(label, ""))
            for label, spot in tags.spots.items()
        ]

    def _color_by(self, prepared: Prepared) -> Coloring | None:
        if self.changed("colours", prepared):
            titles = {name: each.title for name, each in colorable(prepared).items()}
            self.color.offer({"": tr("Colour by cluster")} | titles)
        if not (name := self.color.value) or self.session.snapshot:
            return None
        return self._colorings.get(
            (prepared, name), lambda _: coloring_of(colorable(prepared)[name], prepared.rows)
        )

    def _select_color(self, label: int) -> None:
        if self.coloring:
            self.select(np.flatnonzero(self.coloring.labels == label))
        else:
            self.select_label(label)

    def _flattens(self, layout: MapLayout) -> bool:
        directions = layout.directions
        flat = directions is not None and directions.shape[1] > 2 and not layout.on_earth
        return flat and self.session.run is not None

    def _hint(self) -> str:
        if selected := len(self.session.selection):
            return tr("{count:,} selected; click on empty ground to clear.", count=selected)
        return "" if self.advice else tr("Drag around dots to select them; scroll to zoom.")

    def _show_clusters(self, prepared: Prepared, layout: MapLayout) -> None:
        session, scatter = self.session, self.scatter
        result = session.run.clustering if session.run and not session.snapshot else None
        state = session.snapshot or result
        self.coloring = coloring = self._color_by(prepared)
        scatter.colors = self.legend.colors = coloring.colors if coloring else ()
        if coloring:
            state = result = None
        if self.changed("clusters", layout, state, coloring, outlined := self.outlined.value):
            scatter.labels = coloring.labels if coloring else session.labels
            scatter.hollow = NO_ROWS if result is None or result.core is None else ~result.core
            if isinstance(state, Scene) and state.border is not None:
                scatter.hollow = state.border
            scatter.overlay = Overlay()
            if state and not (outlined and result):
                scatter.overlay = overlay_of(layout, state, session.trail, prepared.space.metric)
        if coloring is None:
            self.show_legend(self.legend)
        elif self.changed("legend", coloring):
            empty = len(coloring.labels) - int(coloring.sizes.sum())
            self.legend.show_sizes(coloring.sizes, empty, coloring.name_of)

    def _contours_on(self, layout: MapLayout) -> Floats | None:
        run = self.session.run
        bandwidth = (
            run.recipe.algorithm.bandwidth_of(run.unedited or run.clustering) if run else None
        )
        if not bandwidth or layout.directions is None:
            return None
        return self._contours.get(
            (layout, bandwidth), lambda _: density_contours(layout, bandwidth)
        )

    def _describe(self, row: int) -> str:
        prepared, labels, layout = self.session.prepared, self.session.labels, self.scatter.places
        if prepared is None or layout is None:
            return ""
        cluster = None if labels is None else (int(labels[row]), self.name_of(int(labels[row])))
        return row_tooltip(prepared, row, cluster, [*layout.axis_columns, self.color.value])
