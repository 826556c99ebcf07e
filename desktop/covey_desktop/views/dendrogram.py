"""The dendrogram, with a cut that can be dragged."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSize

from covey.core.arrays import Floats
from covey.core.figures import titled
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.wording import number
from covey.plots.dendrogram import MIXED, Dendrogram
from covey.plots.grids import ColumnGrid, column_grid, number_columns
from covey.plots.scatter import NO_ROWS
from covey.prepare.planning import row_names
from covey.prepare.prepared import Prepared
from covey.runs.recipe import Run
from covey.spaces.space import Space
from covey.trees.cophenetic import FIGURE, Cophenetic, cophenetic_correlation
from covey.trees.cuts import clusters_at, height_for
from covey.trees.order import MOST_ROWS_TO_ORDER, optimal_order
from covey_desktop.state.session import Session
from covey_desktop.support.plain import as_tooltip
from covey_desktop.views.computed import Computed
from covey_desktop.views.legend import Legend
from covey_desktop.views.rows import row_tooltip, tooltip
from covey_desktop.views.strips import tall_enough_for_names
from covey_desktop.views.tree_plot import TreePlot
from covey_desktop.views.view import CLUSTERING, WORKING, View
from covey_desktop.widgets.controls import Choice, captioned, tool_button

_ORDER_TIP = tr("Turn branches so that neighbouring leaves are as alike as they can be.")


def _laid_out(linkage: Floats, space: Space | None, monitor: Monitor) -> Dendrogram:
    return Dendrogram.of(linkage if space is None else optimal_order(linkage, space, monitor))


class DendrogramView(View):
    name, title = "dendrogram", tr("Dendrogram")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.run is not None and session.run.clustering.linkage is not None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._trees: Computed[Dendrogram] = self.computed(kept=2)
        self._heat: Computed[ColumnGrid] = self.computed()
        self._cophenetic: Computed[Cophenetic] = self.computed()
        self._asked = 0
        self.plot = plot = TreePlot("dendrogram-plot", self.title)
        plot.describe_node, plot.describe_cell = self._describe_node, self._describe_cell
        plot.picked.connect(self.select)
        plot.cleared.connect(self.clear_selection)
        plot.cut.dragged.connect(self._cut_at)
        self.legend = Legend("dendrogram-legend")
        self.legend.chosen.connect(self.select_label)
        self.body.addWidget(plot, 1)
        self.body.addWidget(self.legend)

        self.leaf_names = Choice("dendrogram-names", tr("Column that names the leaves"), 9)
        self.heat_map = tool_button(
            "dendrogram-heat", tr("Heat map"), tr("Show the values beside the leaves.")
        )
        self.best_order = tool_button("dendrogram-order", tr("Best order"))
        self.heat_map.setCheckable(True)
        self.best_order.setCheckable(True)
        self.on_change(session.adjusting.failed)  # the line goes back
        self.on_change(self.leaf_names.activated, self.heat_map.toggled, self.best_order.toggled)

        captioned(self.tools, tr("Names"), self.leaf_names)
        self.tools.addStretch()
        fit = tool_button("dendrogram-fit", tr("Fit"), tr("Show the whole tree (0)"), plot.fit)
        for each in (self.heat_map, self.best_order, fit):
            self.tools.addWidget(each)

    def refresh(self) -> str | None:
        run, plot = self.session.run, self.plot
        if run is None or (linkage := run.clustering.linkage) is None:
            return CLUSTERING
        prepared, clustering = run.prepared, run.clustering
        if self.changed("tools", prepared):
            self._offer_tools(prepared)
        ordering = prepared.space if self.best_order.isChecked() else None
        tree = self._trees.get((linkage, ordering), partial(_laid_out, linkage, ordering))
        if tree is None:
            return self._trees.problem or WORKING
        if tree is not plot.tree:
            plot.show_tree(tree)
        if self.changed("names", tree, self.leaf_names.value):
            chosen = [each for each in prepared.plan if each.name == self.leaf_names.value]
            naming = tuple(replace(each, role="name") for each in chosen)
            plot.show_names(lambda rows: row_names(naming, prepared.rows[rows]))
        if self.changed("labels", tree, clustering):
            plot.show_labels(clustering.labels)
        self.show_legend(self.legend)
        if self.changed("selection", tree, selected := self.selected()):
            plot.selected = selected[tree.order] if len(selected) else NO_ROWS

        self._place_cut(linkage, clustering.clusters)
        self.caption.say(
            self._show_heat(prepared),
            self._figures(run, linkage),
            tr("Rings mark inversions: merges lower than one before.") * bool(len(tree.inversions)),
            tr("Drag the line to cut the tree; scroll to zoom in on the names."),
        )
        plot.redraw()
        return None

    def export_size(self) -> QSize:
        return tall_enough_for_names(self.picture.size(), self.plot.pane.frame)

    def _offer_tools(self, prepared: Prepared) -> None:
        roles = {"name": 0, "label": 1}
        naming = [
            each for each in prepared.plan if each.column.type != "number" or each.role in roles
        ]
        naming.sort(key=lambda each: roles.get(each.role, 2))
        usual = naming[0].name if naming and naming[0].role in roles else ""
        self.leaf_names.offer(
            {each.name: each.name for each in naming} | {"": tr("Row number")}, usual
        )
        small = len(prepared.rows) <= MOST_ROWS_TO_ORDER
        limit = "" if small else " " + tr("For up to {count:,} rows.", count=MOST_ROWS_TO_ORDER)
        self.best_order.setToolTip(as_tooltip(_ORDER_TIP + limit))
        for tool, possible in (
            (self.best_order, small),
            (self.heat_map, len(number_columns(prepared)) > 1),
        ):
            tool.setEnabled(possible)
            tool.blockSignals(True)
            tool.setChecked(tool.isChecked() and possible)
            tool.blockSignals(False)

    def _show_heat(self, prepared: Prepared) -> str:
        heat, wanted = None, self.heat_map.isChecked()
        if wanted:
            heat = self._heat.get((prepared,), partial(column_grid, prepared))
        else:
            self._heat.pause()
        if self.changed("heat", heat):
            self.plot.show_heat(heat)
        return (self._heat.problem or tr("Ordering the columns…")) if wanted and not heat else ""

    def _figures(self, run: Run, linkage: Floats) -> str:
        figures = titled(run.clustering.figures)
        if FIGURE not in run.clustering.figures:
            work = partial(cophenetic_correlation, linkage, run.prepared.space)
            found = self._cophenetic.get((linkage,), work)
            if found and found.value is not None:
                figures[found.caption] = found.value
        return " ".join(f"{caption} {number(value)}." for caption, value in figures.items())

    def _place_cut(self, linkage: Floats, clusters: int) -> None:
        """The line stays where the user left it for as long as it means these clusters."""
        line, height = self.plot.cut, None
        fresh = self.changed("cut tree", linkage)
        if fresh or (
            not self.session.adjusting.busy and clusters_at(linkage, line.value()) != clusters
        ):
            height = height_for(linkage, clusters)
        if not self.session.adjusting.busy:
            self._asked = clusters
        line.show_at(height, trn("{count} cluster", "{count} clusters", clusters))

    def _cut_at(self, height: float, released: bool) -> None:
        if self.plot.tree and (released or self.session.can_adjust("k")):
            self._cut_into(clusters_at(self.plot.tree.linkage, height))

    def _cut_into(self, clusters: int) -> None:
        if clusters != self._asked:
            self._asked = clusters
            self.session.adjust(k=clusters)

    def _describe_node(self, node: int) -> str:
        tree, prepared = self.plot.tree, self.session.prepared
        assert tree and prepared
        label, rows = int(self.plot.node_labels[node]), tree.rows_under(node)
        cluster = None if label == MIXED else (label, self.name_of(label))
        if len(rows) == 1:
            return row_tooltip(prepared, int(rows[0]), cluster)
        height = tree.forks(np.array([node]))[0, 0]
        return tooltip(
            trn("{count} row", "{count} rows", len(rows)),
            cluster,
            [(tr("Joined at"), number(height))],
        )

    def _describe_cell(self, row: int, column: int) -> str:
        heat, prepared = self.plot.heat, self.session.prepared
        assert heat and prepared
        shown = heat.columns[column]
        cell = shown.texts(prepared.rows[row : row + 1])[0] or tr("(empty)")
        return tooltip(self.plot.names_of(np.array([row]))[0], None, [(shown.name, cell)])
