"""The history of runs."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from covey.core.messages import tr, trc
from covey.core.wording import number, spelled_settings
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
    "runner-up": trc("run", "runner-up"),
}


class RunsPanel(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        named(self, "runs-panel", tr("Runs"))
        self.setMinimumHeight(128)
        self._session = session
        self._entries: list[Entry] = []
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
        facts = [count_of_clusters(run), _NOTES.get(entry.note, "")]
        tips = [spelled_settings(run.settings), *run.edits, run.prepared.description]
        if entry.assessment and (silhouette := entry.assessment.score("silhouette")):
            facts.append(tr("silhouette {value}", value=number(silhouette.value)))
            tips.insert(
                0, tr("Silhouette {value}", value=silhouette.text) if silhouette.sample else ""
            )
        return Text(
            run.recipe.method.title,
            " · ".join(filter(None, facts)),
            f"#{entry.number}",
            "\n".join(filter(None, tips)),
            marked=entry is self._session.entry,
        )
