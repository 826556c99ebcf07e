"""The history of runs."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from covey.core.messages import tr, trc
from covey.core.wording import spelled_settings
from covey.runs.differences import differences
from covey_desktop.state.history import Entry
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.captions import count_of_clusters
from covey_desktop.widgets.listing import Listing, Text
from covey_desktop.widgets.menus import Commands
from covey_desktop.widgets.parts import button, column, row

_NOTES = {
    "merged": trc("run", "merged"),
    "divided": trc("run", "divided"),
    "moved": trc("run", "rows moved"),
    "repeated": trc("run", "repeated"),
    "runner-up": trc("run", "runner-up"),
}


class RunsPanel(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        named(self, "runs-panel", tr("Runs"))
        self.setMinimumHeight(128)
        self._session = session
        self._entries: list[Entry] = []
        self._differences: list[list[str]] = []
        self.listing = Listing("runs", tr("Runs"), self._describe, tall=True)
        self.listing.chosen.connect(lambda line: session.show(self._entries[line]))
        remove = QAction(tr("Remove this run"), self.listing)
        remove.setShortcut(QKeySequence.StandardKey.Delete)
        remove.setObjectName("action-remove-run")
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        remove.triggered.connect(self._remove)
        self.listing.addActions([commands.actions["compare"], remove])
        self.listing.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._compare = button("compare", tr("Compare…"), lambda: commands.give("compare"), "link")
        self._hint = plain_label(
            tr("Every run is kept here, to go back to or compare."), "muted", True
        )
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._hint.setContentsMargins(8, 0, 8, 0)
        heading = row(plain_label(tr("Runs"), "heading"), None, self._compare, margins=(8, 0, 8, 0))
        layout = column(heading, self._hint, self.listing, gap=5, margins=(6, 10, 6, 4))
        for each in (self._hint, self.listing):
            layout.setStretchFactor(each, 1)
        self.setLayout(layout)
        for signal in (session.history_changed, session.assessment_changed):
            signal.connect(self._list)
        self._list()

    def _list(self) -> None:
        self._entries = self._session.history[::-1]
        self._differences = differences([each.run for each in self._entries])
        self.listing.lines.recount(len(self._entries))
        self.listing.setVisible(bool(self._entries))
        self._hint.setVisible(not self._entries)
        self._compare.setVisible(len(self._entries) > 1)

    def _remove(self) -> None:
        if (index := self.listing.currentIndex()).isValid():
            self._session.remove(self._entries[index.row()])

    def _describe(self, line: int) -> Text:
        entry = self._entries[line]
        run = entry.run
        facts = [_NOTES.get(entry.note, ""), *self._differences[line]]
        settings = {name: each for name, each in run.settings.items() if not np.ndim(each)}
        tips = [spelled_settings(settings), *run.edits, run.prepared.description]
        if entry.assessment and (silhouette := entry.assessment.score("silhouette")):
            tips.insert(0, tr("Silhouette {value}", value=silhouette.text))
        if entry.assessment and not any(facts):
            facts.append(entry.assessment.judgement.headline)
        return Text(
            f"{count_of_clusters(run)} · {run.recipe.method.title}",
            " · ".join(filter(None, facts)),
            f"#{entry.number}",
            "\n".join(filter(None, tips)),
            marked=entry is self._session.entry,
        )
