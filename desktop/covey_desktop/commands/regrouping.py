"""Making a new run out of the one on show, and comparing runs."""

from covey.algorithms.base import Algorithm
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.runs.edits import merged, moved, split
from covey.runs.likeness import rows_like
from covey.runs.recipe import Run
from covey_desktop.commands.host import Host
from covey_desktop.dialogs.comparing import CompareDialog, comparable
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.dialogs.regrouping import MergeDialog, MoveDialog, SplitDialog
from covey_desktop.panels.clusters import ClusterList
from covey_desktop.state.session import Session
from covey_desktop.views.table import SELECTED, TableView
from covey_desktop.views.tabs import ViewTabs


class Regrouper:
    def __init__(
        self, host: Host, session: Session, clusters: ClusterList, views: ViewTabs
    ) -> None:
        self._views = views
        self._host, self._session, self._clusters = host, session, clusters
        bind = host.commands.bind
        bind("merge", self._ask_to_merge, lambda: self._count() > 1)
        bind("split", self._ask_to_split, self._count)
        bind("move-rows", self._ask_to_move, lambda: session.run and len(session.selection))
        bind("compare", self._compare, lambda: len(comparable(session)) > 1)

    def _count(self) -> int:
        return self._session.run.clustering.clusters if self._session.run else 0

    def _ask(self, dialog: Dialog) -> None:
        """A cut that lands late would give the dialog's cluster numbers to other clusters."""
        self._session.run_changed.connect(dialog.reject)
        dialog.open()

    def _ask_to_merge(self) -> None:
        if len(labels := self._clusters.selected_labels()) > 1:
            self._merge(labels)
        elif run := self._session.run:
            self._ask(MergeDialog(self._host.window(), run, self._merge))

    def _merge(self, labels: list[int]) -> None:
        self._session.select([])
        self._session.derive(lambda run, _: merged(run, labels), "merged")

    def _ask_to_move(self) -> None:
        if run := self._session.run:
            self._ask(
                MoveDialog(self._host.window(), run, len(self._session.selection), self._move)
            )

    def _move(self, label: int | None) -> None:
        session, rows = self._session, self._session.selection
        alike: list[int] = []

        def work(run: Run, _: Monitor) -> Run:
            new = moved(run, rows, label)
            if new.prepared.space.features == "words":
                alike.extend(rows_like(new, rows).tolist())
            return new

        session.select([])
        session.derive(work, "moved", lambda: self._offer(alike))

    def _offer(self, rows: list[int]) -> None:
        dataset = self._session.dataset

        def show() -> None:
            if self._session.dataset is dataset and isinstance(
                table := self._views.show_view("table"), TableView
            ):
                self._session.select(rows)
                table.search.clear()
                table.filter.choose(SELECTED)

        if rows:
            words = trn(
                "{count} other text is like those you moved.",
                "{count} other texts are like those you moved.",
                len(rows),
            )
            self._host.banner.tell(words, tr("Show them"), show)

    def _ask_to_split(self) -> None:
        if run := self._session.run:
            label = next(iter(self._clusters.selected_labels()), 0)
            self._ask(SplitDialog(self._host.window(), run, label, self._split))

    def _split(self, label: int, algorithm: Algorithm) -> None:
        self._session.select([])
        self._session.derive(lambda run, monitor: split(run, label, algorithm, monitor), "divided")

    def _compare(self) -> None:
        CompareDialog(self._host.window(), self._session).open()
