"""The clusters of the run on show, and the other groupings that Find groups tried."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from covey.auto.candidates import title_of
from covey.core.clustering import NOISE, UNPLACED, Candidate
from covey.core.messages import tr, trc
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.widgets.captions import cluster_text
from covey_desktop.widgets.listing import Listing, Text

_BESIDE_THE_WORDS = 48
_MOST_MEASURED = 100


class ClusterList(Listing):
    """Selecting clusters selects their rows. Noise comes last."""

    def __init__(self, session: Session) -> None:
        super().__init__(
            "clusters", trc("title", "Clusters"), self._describe, editable=self._is_cluster
        )
        self.setAccessibleDescription(tr("F2 renames a cluster."))
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._session = session
        self._run: Run | None = None
        self._sizes: list[int] = []

        self._selecting = False
        self.lines.retitled.connect(session.rename)
        self.selectionModel().selectionChanged.connect(self._select_rows)
        session.selection_changed.connect(self._let_go)
        session.first_answer_changed.connect(self._list)
        for signal in (session.run_changed, session.names_changed, session.profiles_changed):
            signal.connect(self._list)

    def selected_labels(self) -> list[int]:
        return [line for line in self.selected_lines() if self._is_cluster(line)]

    def rename(self) -> None:
        index = self.lines.index(next(iter(self.selected_labels()), 0))
        self.setCurrentIndex(index)
        self.edit(index)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scheduleDelayedItemsLayout()

    def wraps(self, line: int) -> bool:
        """So that no name is cut short."""
        if self.uniformItemSizes() or line >= len(self._sizes):
            return False
        text, room = self._describe(line), self.viewport().width() - _BESIDE_THE_WORDS
        return self.fontMetrics().horizontalAdvance(text.title[:300] + text.figure) > room

    def _is_cluster(self, line: int) -> bool:
        return self._run is not None and line < self._run.clustering.clusters

    def _list(self) -> None:
        earlier, run = self._run, self._session.listed_run
        afresh = not (earlier and run and earlier.clustering is run.clustering)
        self._run = run
        if afresh:
            self._sizes = run.sizes.tolist() if run else []
            if run and run.clustering.noise:
                self._sizes.append(int(np.count_nonzero(run.labels == NOISE)))

        self.setUniformItemSizes(len(self._sizes) > _MOST_MEASURED)
        self.lines.recount(len(self._sizes), afresh)
        self.scheduleDelayedItemsLayout()

    def _describe(self, line: int) -> Text:
        assert self._run
        profiles = self._session.profiles
        described = profiles.clusters if profiles else ()
        label = line if self._is_cluster(line) else NOISE
        text = cluster_text(self._run, label, self._sizes[line])
        return replace(text, tip=described[line].sentence if 0 <= label < len(described) else "")

    def _select_rows(self) -> None:
        if self._run and not self._selecting:
            chosen = np.zeros(
                self._run.clustering.clusters - UNPLACED, bool
            )  # negatives wrap round
            chosen[
                [line if self._is_cluster(line) else NOISE for line in self.selected_lines()]
            ] = True
            self._selecting = True
            self._session.select(np.flatnonzero(chosen[self._run.labels]))
            self._selecting = False

    def _let_go(self) -> None:
        """Rows selected elsewhere are no longer these clusters."""
        if not self._selecting:
            self._selecting = True
            self.clearSelection()
            self._selecting = False


class CandidateList(Listing):
    def __init__(self, session: Session) -> None:
        super().__init__("candidates", tr("Candidates"), self._describe, tall=True)
        self._session = session
        self._candidates: tuple[Candidate, ...] = ()
        self.chosen.connect(lambda line: session.try_candidate(self._candidates[line]))
        for signal in (session.candidates_changed, session.run_changed):
            signal.connect(self._list)

    def _list(self) -> None:
        self._candidates = self._session.candidates
        self.lines.recount(len(self._candidates))

    def _describe(self, line: int) -> Text:
        candidate, entry = self._candidates[line], self._session.entry
        return Text(
            title_of(candidate),
            candidate.summary,
            tr("merit {merit}", merit=f"{candidate.merit:.2f}"),
            tr("Merit runs from 0 to 1. Click to see this grouping in full."),
            marked=entry is not None and candidate is (entry.candidate or self._candidates[0]),
        )
