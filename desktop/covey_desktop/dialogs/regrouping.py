"""Choosing clusters to merge, one to move rows to, or one to cluster further."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import CATALOG
from covey.core.clustering import NOISE
from covey.core.messages import tr, trc, trn
from covey.runs.recipe import Run
from covey_desktop.dialogs.dialog import Dialog, Role
from covey_desktop.support.plain import plain_label
from covey_desktop.support.theme import theme
from covey_desktop.widgets.captions import cluster_text
from covey_desktop.widgets.form import ClusterCounter, Picker, field
from covey_desktop.widgets.listing import Listing, Text
from covey_desktop.widgets.method_form import MethodForm
from covey_desktop.widgets.parts import Scroller, column


class MergeDialog(Dialog):
    def __init__(self, parent: QWidget, run: Run, merge: Callable[[list[int]], object]) -> None:
        words = tr("Click two or more. The result is a new run; this one stays in the history.")
        super().__init__(parent, "merge", tr("Merge clusters"), words)
        self._run = run
        self._listing = Listing("merge-clusters", tr("Clusters to merge"), self._describe)
        self._listing.setSelectionMode(Listing.SelectionMode.MultiSelection)
        self._listing.lines.recount(run.clustering.clusters)
        self._listing.selectionModel().selectionChanged.connect(self._allow)
        self._merge = self.add_answers(tr("Merge"), lambda: merge(self._listing.selected_lines()))
        self.lay_out(self._listing, grow=self._listing)
        self._allow()

    def _describe(self, label: int) -> Text:
        return cluster_text(self._run, label, int(self._run.sizes[label]))

    def _allow(self) -> None:
        self._merge.setEnabled(len(self._listing.selected_lines()) > 1)


class MoveDialog(Dialog):
    """The last line is a new cluster, for which `move` is given None."""

    def __init__(
        self, parent: QWidget, run: Run, rows: int, move: Callable[[int | None], object]
    ) -> None:
        title = trn("Move {count} selected row", "Move {count} selected rows", rows)
        super().__init__(parent, "move", title, tr("Click the cluster that they belong in."))
        self._run = run
        labels = [*range(run.clustering.clusters), None]
        listing = Listing("move-clusters", trc("title", "Clusters"), self._describe)
        listing.lines.recount(len(labels))
        listing.chosen.connect(lambda line: self.answer(lambda: move(labels[line])))
        self.add_button("cancel", tr("Cancel"), self.reject, Role.RejectRole)
        self.lay_out(listing, grow=listing)

    def _describe(self, label: int) -> Text:
        if label == self._run.clustering.clusters:
            return Text(tr("A new cluster"), swatch=theme().cluster_color(NOISE))
        return cluster_text(self._run, label, int(self._run.sizes[label]))


class SplitDialog(Dialog):
    def __init__(
        self, parent: QWidget, run: Run, label: int, split: Callable[[int, Algorithm], object]
    ) -> None:
        words = tr("Looks for smaller groups inside one cluster, and makes a new run of them.")
        super().__init__(parent, "split", tr("Cluster further"), words)
        self._split = split
        self._cluster = Picker("split-cluster", tr("Cluster"))
        names = {each: run.name_of(each) for each in range(run.clustering.clusters)}
        self._cluster.offer(names, label)
        self._problem = plain_label(tone="caution", wrap=True)
        self._form = MethodForm("split-method", CATALOG.values(), self._problem.setText)
        self._k = ClusterCounter("split-k")
        self._k.show_k(2)
        method = Scroller(column(plain_label(tr("Method")), self._form, self._problem, None, gap=4))
        self.add_button("cancel", tr("Cancel"), self.reject, Role.RejectRole)
        self.add_button("ok", tr("Cluster further"), self._go, Role.AcceptRole)
        self.lay_out(
            column(plain_label(tr("Cluster")), self._cluster, gap=4),
            field(tr("Parts"), self._k),
            method,
            grow=method,
        )
        self.resize(440, 440)

    def _go(self) -> None:
        if algorithm := self._form.algorithm(self._k.k):
            self.answer(lambda: self._split(self._cluster.value, algorithm))
