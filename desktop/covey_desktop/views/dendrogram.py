"""The dendrogram, with a cut that can be dragged."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSize

from covey.core.arrays import Floats
from covey.core.figures import titled
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.wording import number, paragraph
from covey.plots.bootstrap import RESAMPLES, can_resample, run_support
from covey.plots.dendrogram import MIXED, Dendrogram
from covey.plots.heat_map import Ordering
from covey.plots.scatter import NO_ROWS
from covey.prepare.planning import row_names
from covey.prepare.prepared import Prepared
from covey.runs.recipe import Run
from covey.spaces.space import Space
from covey.trees.cophenetic import FIGURE, Cophenetic, cophenetic_correlation
from covey.trees.cuts import clusters_at, height_for
from covey.trees.order import MOST_ROWS_TO_ORDER, optimal_order
from covey_desktop.state.session import Session
from covey_desktop.views.computed import Computed
from covey_desktop.views.legend import Legend
from covey_desktop.views.options import Options, Tick
from covey_desktop.views.paper import figure_style
from covey_desktop.views.rows import row_tooltip, tooltip
from covey_desktop.views.strips import tall_enough_for_names
from covey_desktop.views.tree_plot import TreePlot
from covey_desktop.views.view import CLUSTERING, WORKING, View
from covey_desktop.widgets.controls import Choice, captioned, tool_button

_ORDER_TIP = tr(
    "Turn branches so that neighbouring leaves are as alike as they can be. "
    "For up to {count:,} rows.",
    count=MOST_ROWS_TO_ORDER,
)
_SUPPORT_TIP = tr(
    "How often each branch comes back when the evidence for it is resampled. For "
    "trees grown from four or more columns, all of them numbers."
)


def _laid_out(linkage: Floats, space: Space | None, monitor: Monitor) -> Ordering:
    turned = linkage if space is None else optimal_order(linkage, space, monitor)
    return Ordering.along(Dendrogram.of(turned))


class TreeView(View):
    """What the dendrogram and the heat map share: rows in some order, perhaps under a tree."""

    def __init__(self, session: Session, plot: TreePlot) -> None:
        super().__init__(session)
        self.trees: Computed[Ordering] = self.computed(kept=2)
        self._support: Computed[Floats] = self.computed()
        self._asked = 0
        self.plot = plot
        plot.describe_node = self._describe_node
        plot.picked.connect(self.select)
        plot.cleared.connect(self.clear_selection)
        plot.cut.dragged.connect(self._cut_at)
        self.legend = Legend(f"{self.name}-legend")
        self.legend.chosen.connect(self.select_label)
        self.body.addWidget(plot, 1)
        self.body.addWidget(self.legend)

        self.leaf_names = Choice(f"{self.name}-names", tr("Column that names the leaves"), 9)
        self.best_order = Tick(f"{self.name}-order", tr("Best order"), _ORDER_TIP)
        self.support = Tick(f"{self.name}-support", tr("Bootstrap support"), _SUPPORT_TIP)
        self.options = Options(self.name)
        # After a refusal the line goes back.
        self.on_change(session.adjusting.failed, self.leaf_names.activated, self.options.changed)
        captioned(self.tools, tr("Names"), self.leaf_names)
        self.tools.addStretch()
        self.tools.addWidget(self.options.button)
        self.tools.addWidget(
            tool_button(f"{self.name}-fit", tr("Fit"), tr("Show everything (0)"), plot.fit)
        )

    @property
    def names_rows(self) -> bool:
        return bool(self.leaf_names.value)

    @property
    def has_cut_line(self) -> bool:
        return bool(self.session.run and self.session.run.clustering.linkage is not None)

    def export_size(self, width: int) -> QSize:
        return tall_enough_for_names(self.picture.size(), self.plot.pane.frame, width)

    def add_tree_options(self) -> None:
        self.options.add("", self.best_order)
        self.options.add("", self.support)

    def own_tree(self, run: Run) -> Ordering | None:
        """The run's tree, once it is laid out."""
        linkage, space = run.clustering.linkage, run.prepared.space
        assert linkage is not None
        self.best_order.setEnabled(len(space) <= MOST_ROWS_TO_ORDER)
        ordered = space if self.best_order.value else None
        return self.trees.get((linkage, ordered), partial(_laid_out, linkage, ordered))

    def own_support(self, run: Run) -> Callable[[Monitor], Floats] | None:
        tree = self.plot.tree
        return partial(run_support, run, tree.linkage) if tree and can_resample(run) else None

    def show_rows(self, run: Run, rows: Ordering, own: bool = True) -> None:
        """Only the run's `own` tree can be cut."""
        plot, prepared, clustering = self.plot, run.prepared, run.clustering
        if self.changed("tools", prepared):
            self._offer_names(prepared)
        if rows.order is not plot.order:
            plot.show_order(rows)
        if self.changed("names", rows.order, prepared, self.leaf_names.value):
            chosen = [each for each in prepared.plan if each.name == self.leaf_names.value]
            naming = tuple(replace(each, role="name") for each in chosen)
            plot.show_names(lambda some: row_names(naming, prepared.rows[some]))
        if self.changed("labels", rows.order, clustering):
            plot.show_labels(clustering.labels)
        self.show_legend(self.legend)
        if self.changed("selection", rows.order, selected := self.selected()):
            plot.selected = selected[rows.order] if len(selected) else NO_ROWS
        plot.cut.setVisible(own and rows.tree is not None and figure_style().cut_line)
        if plot.cut.isVisible() and clustering.linkage is not None:
            self._place_cut(clustering.linkage, clustering.clusters)
        plot.make_room()
        plot.redraw()

    def show_support(self, work: Callable[[Monitor], Floats] | None) -> str:
        """Gives what to say of it."""
        self.plot.support = None
        if not self.support.value or work is None:
            self._support.pause()
            return ""
        self.plot.support = self._support.get((self.plot.tree,), work)
        if self.plot.support is None:
            return self._support.problem or tr("Resampling…")
        return tr(
            "Numbers are the percentage of {count} resamples in which a branch came back.",
            count=RESAMPLES,
        )

    def _offer_names(self, prepared: Prepared) -> None:
        roles = {"name": 0, "label": 1}
        naming = [
            each for each in prepared.plan if each.column.type != "number" or each.role in roles
        ]
        naming.sort(key=lambda each: roles.get(each.role, 2))
        usual = naming[0].name if naming and naming[0].role in roles else ""
        self.leaf_names.offer({e.name: e.title for e in naming} | {"": tr("Row number")}, usual)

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


class DendrogramView(TreeView):
    name, title = "dendrogram", tr("Dendrogram")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.run is not None and session.run.clustering.linkage is not None

    def __init__(self, session: Session) -> None:
        super().__init__(session, TreePlot("dendrogram-plot", self.title))
        self._cophenetic: Computed[Cophenetic] = self.computed()
        self.add_tree_options()

    def refresh(self) -> str | None:
        run = self.session.run
        if run is None or (linkage := run.clustering.linkage) is None:
            return CLUSTERING
        if (rows := self.own_tree(run)) is None or rows.tree is None:
            return self.trees.problem or WORKING
        self.show_rows(run, rows)
        self.support.setEnabled((resample := self.own_support(run)) is not None)
        self.caption.say(
            self.show_support(resample),
            self._figures(run, linkage),
            tr("Rings mark inversions: merges lower than one before.")
            * bool(len(rows.tree.inversions)),
            tr("Drag the line to cut the tree; scroll to zoom in on the names."),
        )
        return None

    def _figures(self, run: Run, linkage: Floats) -> str:
        figures = titled(run.clustering.figures)
        if FIGURE not in run.clustering.figures:
            work = partial(cophenetic_correlation, linkage, run.prepared.space)
            found = self._cophenetic.get((linkage,), work)
            if found and found.value is not None:
                figures[found.caption] = found.value
        return paragraph(
            *(
                tr("{figure} {value}.", figure=caption, value=number(value))
                for caption, value in figures.items()
            )
        )
