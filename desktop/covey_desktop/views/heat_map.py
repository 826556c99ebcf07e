"""The clustered heat map, for any result."""

from functools import partial
from itertools import islice

import numpy as np

from covey.algorithms.agnes import Agnes
from covey.core.arrays import Floats
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import settings_of
from covey.core.wording import number
from covey.plots.bootstrap import FEWEST_COLUMNS, branch_support
from covey.plots.coloring import Coloring, colorable, coloring_of, has_few_kinds
from covey.plots.grids import HeatGrid
from covey.plots.heat_map import (
    DISTANCES,
    SCALINGS,
    HeatValues,
    Ordering,
    TreeChoice,
    by_cluster,
    heat_values,
    number_columns,
    usual_scaling,
)
from covey.runs.recipe import Run
from covey.spaces.metrics import METRICS
from covey_desktop.state.session import Session
from covey_desktop.views.computed import Computed
from covey_desktop.views.dendrogram import TreeView
from covey_desktop.views.heat_plot import HeatPlot
from covey_desktop.views.options import NumberEntry, Tick
from covey_desktop.views.rows import cell_text, tooltip
from covey_desktop.views.view import CLUSTERING, WORKING
from covey_desktop.widgets.controls import Choice, captioned

_RAMPS = {
    "": tr("Automatic"),
    "blue-red": tr("Blue, white, red"),
    "purple-orange": tr("Purple, white, orange"),
    "green-red": tr("Green, black, red"),
    "viridis": tr("Purple to yellow"),
    "reds": tr("White to red"),
    "greys": tr("White to black"),
}
_BARS = 3
_MOST_TO_OFFER = 2000
_MOST_COLUMNS_FOR_A_TREE = 10_000


class _Order:
    """The two boxes that choose how rows or columns are ordered."""

    def __init__(self, name: str, title: str) -> None:
        self.way = Choice(f"heat-map-{name}", title, 25)
        self.metric = Choice(f"heat-map-{name}-distance", tr("Distance for this tree"), 11)
        self.metric.offer({each: METRICS[each].title for each in DISTANCES})

    def offer(self, others: dict[str, str], usual: str) -> None:
        linkages = settings_of(Agnes)["linkage"].param.captions
        self.way.offer(others | {"file": tr("As in the file")} | dict(linkages or {}), usual)

    def tree(self) -> TreeChoice | None:
        self.metric.setEnabled(self.way.value not in ("file", "result"))
        return TreeChoice(self.way.value, self.metric.value) if self.metric.isEnabled() else None


class HeatMapView(TreeView):
    name, title = "heat-map", tr("Heat map")
    plot: HeatPlot

    @classmethod
    def applies(cls, session: Session) -> bool:
        run = session.run
        if run is None or not run.kind.lists_rows or run.prepared.space.traits.on_globe:
            return False
        return len(number_columns(run.prepared, most=2)) > 1

    def __init__(self, session: Session) -> None:
        super().__init__(session, HeatPlot("heat-map-plot", self.title))
        self._values: Computed[HeatValues] = self.computed()
        self._grids: Computed[HeatGrid] = self.computed()
        self._rows: Computed[Ordering] = self.computed()
        self._columns: Computed[Ordering] = self.computed()
        self._bars: Computed[tuple[list[Coloring], list[Coloring]]] = self.computed()
        self._column_support: Computed[Floats] = self.computed()
        self.plot.describe_cell = self._describe_cell
        self.heat: HeatValues | None = None

        self.scaling = Choice("heat-map-scaling", tr("How values are scaled"), 10)
        self.scaling.offer(dict(SCALINGS))
        self.on_change(self.scaling.activated)
        captioned(self.tools, tr("Scaling"), self.scaling, place=0)
        self.rows = _Order("rows", tr("Order of the rows"))
        self.columns = _Order("columns", tr("Order of the columns"))
        self.row_bars, self.column_bars = (
            [Choice(f"heat-map-{side}-bar-{place + 1}", title, 7) for place in range(_BARS)]
            for side, title in (
                ("row", tr("Bar beside the rows")),
                ("column", tr("Bar over the columns")),
            )
        )
        self.ramp = Choice("heat-map-colors", tr("Colours"))
        self.ramp.offer(_RAMPS)
        self.low = NumberEntry("heat-map-low", tr("Lowest value"))
        self.high = NumberEntry("heat-map-high", tr("Highest value"))
        self.gaps = Tick("heat-map-gaps", tr("Gaps between clusters"), usual=True)
        self.options.add(tr("Rows"), self.rows.way, self.rows.metric)
        self.options.add(tr("Columns"), self.columns.way, self.columns.metric)
        self.options.add(tr("Row bars"), *self.row_bars)
        self.options.add(tr("Column bars"), *self.column_bars)
        self.options.add(tr("Colours"), self.ramp)
        self.options.add(tr("Limits"), self.low, self.high)
        self.options.add("", self.gaps)
        self.add_tree_options()

    def refresh(self) -> str | None:
        run = self.session.run
        if run is None or not self.applies(self.session):
            return CLUSTERING
        if self.changed("scaling", run.prepared):
            self.scaling.offer(dict(SCALINGS), usual_scaling(run))
        scaling = self.scaling.value
        heat = self._values.get((run.prepared, scaling), partial(heat_values, run, scaling))
        if heat is None:
            return self._values.problem or WORKING
        if self.changed("choices", heat, run.clustering.linkage is None):
            self._offer(run, heat)
        colors = self.ramp.value, self.low.value, self.high.value
        grid = self._grids.get((heat, *colors), lambda _: heat.grid(*colors))
        rows, columns = self._row_order(run, heat), self._column_order(heat)
        bars = self._annotations(run, heat)
        if grid is None or rows is None or columns is None or bars is None:
            return self._rows.problem or self._columns.problem or self.trees.problem or WORKING
        plot, self.heat = self.plot, heat
        plot.grid, plot.meaning, plot.gaps = grid, heat.meaning, self.gaps.value
        plot.row_bars, plot.column_bars = bars
        if columns is not plot.columns or self.changed("titles", heat):
            plot.show_columns(columns, [each.title for each in heat.columns])
        self.show_rows(run, rows, own=self.rows.way.value == "result")
        self.caption.say(
            self._show_supports(run, heat),
            tr("Scroll to zoom in on the rows, or with Shift on the columns."),
        )
        plot.make_room()
        return None

    def _offer(self, run: Run, heat: HeatValues) -> None:
        by_tree = run.clustering.linkage is not None
        self.rows.offer({"result": tr("The run’s tree") if by_tree else tr("By cluster")}, "result")
        in_file_order = heat.is_series or len(heat.columns) > _MOST_COLUMNS_FOR_A_TREE
        self.columns.offer({}, "file" if in_file_order else "ward")
        plan, none = dict(islice(colorable(run.prepared).items(), _MOST_TO_OFFER)), {"": tr("None")}
        notes = [each.title for each in heat.annotations()]
        labels = [name for name, each in plan.items() if each.role == "label"]
        kinds = (name for name, each in plan.items() if has_few_kinds(each))
        labels = labels or list(islice(kinds, 1))
        for choices, captions, usual in (
            (self.row_bars, none | {name: each.title for name, each in plan.items()}, labels),
            (self.column_bars, none | dict(zip(notes, notes, strict=True)), notes),
        ):
            for place, choice in enumerate(choices):
                choice.offer(captions, usual[place] if place < len(usual) else "")
        self.options.show_line(self.column_bars[0], bool(notes))
        for entry, limit in zip((self.low, self.high), heat.limits, strict=True):
            entry.setPlaceholderText(number(limit))

    def _row_order(self, run: Run, heat: HeatValues) -> Ordering | None:
        self.best_order.setEnabled(False)
        if tree := self.rows.tree():
            return self._rows.get((heat, tree), partial(tree.ordering, heat.values))
        if self.rows.way.value == "file":
            return self._rows.get((heat,), lambda _: Ordering(np.arange(len(heat.values))))
        if run.clustering.linkage is None:
            return self._rows.get((run.clustering,), lambda _: by_cluster(run))
        return self.own_tree(run)

    def _column_order(self, heat: HeatValues) -> Ordering | None:
        if tree := self.columns.tree():
            return self._columns.get((heat, tree), partial(tree.ordering, heat.by_column))
        return self._columns.get((heat,), lambda _: Ordering(np.arange(len(heat.columns))))

    def _annotations(
        self, run: Run, heat: HeatValues
    ) -> tuple[list[Coloring], list[Coloring]] | None:
        beside, over = (
            tuple(filter(None, (each.value for each in choices)))
            for choices in (self.row_bars, self.column_bars)
        )

        def made(_: Monitor) -> tuple[list[Coloring], list[Coloring]]:
            plan, notes = colorable(run.prepared), {e.title: e for e in heat.annotations()}
            rows = [coloring_of(plan[name], run.prepared.rows) for name in beside]
            return rows, [notes[title] for title in over]

        return self._bars.get((heat, beside, over), made)

    def _show_supports(self, run: Run, heat: HeatValues) -> str:
        plot, rows, columns = self.plot, self.rows.tree(), self.columns.tree()
        self.support.setEnabled(bool(plot.tree or plot.columns.tree))
        work = None
        if rows and plot.tree and len(heat.columns) >= FEWEST_COLUMNS:
            work = partial(branch_support, plot.tree.linkage, heat.values, rows.grow)
        note = self.show_support(work if rows else self.own_support(run))
        plot.column_support = None
        if self.support.value and columns and (tree := plot.columns.tree):
            work = partial(branch_support, tree.linkage, heat.by_column, columns.grow)
            plot.column_support = self._column_support.get((tree,), work)
        return note

    def _describe_cell(self, row: int, column: int) -> str:
        heat, prepared = self.heat, self.session.prepared
        assert heat and prepared
        shown = heat.columns[column]
        facts = [(shown.title, cell_text(shown.column, prepared.rows[row]))]
        return tooltip(self.plot.names_of(np.array([row]))[0], None, facts)
