"""The map: every row as a dot, coloured by cluster."""

from functools import partial

from PySide6.QtCore import Qt

from covey.core.arrays import Floats
from covey.core.messages import tr
from covey.inputs.kind import kind_of
from covey.plots.layouts import (
    LAYOUT_TITLES,
    LayoutChoice,
    MapLayout,
    layout_kinds,
    plottable,
    usual_columns,
    usual_layout,
)
from covey.plots.outlines import density_contours
from covey.plots.replays.scene import Scene
from covey.plots.scatter import NO_ROWS
from covey.prepare.planning import column_with_role, row_names
from covey.prepare.prepared import Prepared
from covey_desktop.state.session import Session
from covey_desktop.views.computed import Computed
from covey_desktop.views.legend import Legend
from covey_desktop.views.overlays import Overlay, overlay_of
from covey_desktop.views.rows import row_tooltip
from covey_desktop.views.scatter import Scatter, drawable_layout
from covey_desktop.views.view import View
from covey_desktop.widgets.controls import Choice, Segments, tool_button

_FLATTENED = tr("Clusters that overlap in this flat view may still be apart.")


class ScatterView(View):
    """What the map and the network share."""

    advice = ""

    def layout_choice(self, prepared: Prepared) -> LayoutChoice:
        raise NotImplementedError

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._layouts: Computed[MapLayout] = self.computed(kept=3)
        self._contours: Computed[Floats] = self.computed()
        self.scatter = Scatter(f"{self.name}-plot", self.title)
        self.scatter.describe_row = self._describe
        self.scatter.picked.connect(self.select)
        self.scatter.cleared.connect(self.clear_selection)
        self.legend = Legend(f"{self.name}-legend")
        self.legend.chosen.connect(self.select_label)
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
        self.on_change(self.dragging.switched)
        self.tools.addStretch()
        self.tools.addWidget(self.dragging)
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
        layout = self._layouts.get(
            (prepared, choice), partial(drawable_layout, dataset, prepared, choice)
        )
        if layout is None:
            return self._layouts.problem or tr("Laying out the rows…")
        if layout is not scatter.places:
            scatter.show_layout(layout)
            scatter.names_of = None
            if column_with_role(prepared.plan, "name") is not None:
                scatter.names_of = lambda rows: row_names(prepared.plan, prepared.rows[rows])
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

    def _flattens(self, layout: MapLayout) -> bool:
        directions = layout.directions
        return self.session.run is not None and directions is not None and directions.shape[1] > 2

    def _hint(self) -> str:
        if selected := len(self.session.selection):
            return tr("{count:,} selected; click on empty ground to clear.", count=selected)
        return "" if self.advice else tr("Drag around dots to select them; scroll to zoom.")

    def _show_clusters(self, prepared: Prepared, layout: MapLayout) -> None:
        session, scatter = self.session, self.scatter
        result = session.run.clustering if session.run and not session.snapshot else None
        state = session.snapshot or result
        if self.changed("clusters", layout, state):
            scatter.labels = session.labels
            scatter.hollow = NO_ROWS if result is None or result.core is None else ~result.core
            if isinstance(state, Scene) and state.border is not None:
                scatter.hollow = state.border
            scatter.overlay = Overlay()
            if state:
                scatter.overlay = overlay_of(layout, state, session.trail, prepared.space.metric)
        self.show_legend(self.legend)

    def _contours_on(self, layout: MapLayout) -> Floats | None:
        run = self.session.run
        bandwidth = run.recipe.algorithm.bandwidth_of(run.clustering) if run else None
        if not bandwidth or layout.directions is None:
            return None
        return self._contours.get(
            (layout, bandwidth), lambda _: density_contours(layout, bandwidth)
        )

    def _describe(self, row: int) -> str:
        prepared, labels, layout = self.session.prepared, self.session.labels, self.scatter.places
        assert prepared and layout
        cluster = None if labels is None else (int(labels[row]), self.name_of(int(labels[row])))
        return row_tooltip(prepared, row, cluster, [scale.title for scale in layout.scales])


class MapView(ScatterView):
    name, title = "map", tr("Map")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.dataset is not None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.kind = Choice(f"{self.name}-layout", tr("How rows are laid out"), 16)
        self.x_column = Choice(f"{self.name}-x", tr("Column across"), 11)
        self.y_column = Choice(f"{self.name}-y", tr("Column upwards"), 11)
        for index, each in enumerate((self.kind, self.x_column, self.y_column)):
            self.tools.insertWidget(index, each)
            self.on_change(each.activated)

    def layout_choice(self, prepared: Prepared) -> LayoutChoice:
        dataset = self.session.dataset
        assert dataset is not None
        if self.changed("choices", prepared):
            kinds = {kind: LAYOUT_TITLES[kind] for kind in layout_kinds(dataset, prepared)}
            columns = {name: name for name in plottable(prepared)}
            x, y = usual_columns(prepared)
            self.kind.offer(kinds, usual_layout(dataset, prepared).kind)
            self.x_column.offer(columns, x)
            self.y_column.offer(columns | {"": tr("(spread at random)")}, y)
        by_columns = self.kind.value == "columns"
        self.x_column.setVisible(by_columns)
        self.y_column.setVisible(by_columns)
        if by_columns:
            return LayoutChoice("columns", self.x_column.value, self.y_column.value)
        return LayoutChoice(self.kind.value)


class NetworkView(ScatterView):
    name, title = "network", tr("Network")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.dataset is not None and kind_of(session.dataset).layout == "network"

    def layout_choice(self, prepared: Prepared) -> LayoutChoice:
        return LayoutChoice("network")
