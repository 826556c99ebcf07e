"""The strip under the views: the verdict beside the clusters, the runners-up and the notes."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QMenu, QStackedWidget, QTabBar

from covey.core.clustering import Candidate
from covey.core.messages import tr
from covey_desktop.panels.clusters import CandidateList, ClusterList
from covey_desktop.panels.notices import NoticeList
from covey_desktop.panels.verdict import VerdictPart
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named
from covey_desktop.support.style import glyph
from covey_desktop.widgets.menus import Commands
from covey_desktop.widgets.parts import button, column, glyph_button, row

_CLUSTERS, _CANDIDATES, _NOTES = range(3)


class SummaryStrip(QFrame):
    needed = Signal()
    """A command is about to use the strip, which must be in sight."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        named(self, "summary", tr("Summary"))
        self.setProperty("kind", "sheet")
        self.setMinimumHeight(160)
        self._session = session
        self._candidates: tuple[Candidate, ...] = ()
        self.verdict = VerdictPart(session)
        self.clusters, self.candidates = ClusterList(session), CandidateList(session)
        self.notices = NoticeList(session)
        self._pages = QStackedWidget()
        self.tabs = named(QTabBar(drawBase=False, expanding=False), "summary-tabs", tr("Summary"))
        self.tabs.setProperty("kind", "pills")
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.setIconSize(QSize(8, 8))
        for page in (self.clusters, self.candidates, self.notices):
            self._pages.addWidget(page)
            self.tabs.addTab(page.accessibleName())
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)

        editing = [commands.actions[name] for name in ("rename", "split", "merge")]
        self.clusters.addActions(editing)
        commands.bind(
            "rename", self._rename, lambda: session.run and session.run.clustering.clusters
        )
        self._edit = glyph_button(
            "edit-clusters", "more", tr("Edit the clusters, or place new rows")
        )
        menu = QMenu(self._edit)
        menu.addActions(editing)
        menu.addSeparator()
        menu.addAction(commands.actions["assign"])
        self._edit.setMenu(menu)
        self._export = button("export", tr("Export"), kind="menu")
        self._export.setMenu(commands.menus["export"])
        commands.menus["export"].aboutToHide.connect(  # Qt would leave the button looking hovered
            lambda: self._export.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        )
        tools = row(self.tabs, None, self._edit, self._export, gap=4, margins=(0, 0, 6, 0))
        tools.addStrut(self._export.sizeHint().height())
        layout = row(gap=12, margins=(16, 10, 8, 8))
        layout.addWidget(self.verdict, 9)
        layout.addLayout(column(tools, self._pages, gap=4), 11)
        self.setLayout(layout)

        session.dataset_changed.connect(self._turn)
        session.run_changed.connect(self._turn)
        session.candidates_changed.connect(self._turn)
        self.notices.changed.connect(self._caption)
        self.notices.model_wanted.connect(lambda: commands.give("get-model"))
        session.first_answer_changed.connect(self._turn)
        self._turn()

    def _rename(self) -> None:
        self.needed.emit()
        self.tabs.setCurrentIndex(_CLUSTERS)
        self.clusters.rename()

    def _caption(self) -> None:
        session, notes = self._session, len(self.notices.notices)
        remedies = any(each.remedy for each in self.notices.notices)
        self.tabs.setTabIcon(_NOTES, glyph("dot") if remedies else QIcon())
        self.tabs.setTabText(_NOTES, tr("Notes ({count})", count=notes) if notes else tr("Notes"))
        offered = (session.listed_run is not None, bool(session.candidates), notes > 0)
        for index, visible in enumerate(offered):
            if visible != self.tabs.isTabVisible(index):
                self.tabs.setTabVisible(index, visible)
        for each in (self._edit, self._export):
            each.setVisible(session.run is not None)
        if not offered[max(self.tabs.currentIndex(), 0)] and any(offered):
            self.tabs.setCurrentIndex(offered.index(True))

    def _turn(self) -> None:
        """To the candidates while they arrive, then to the clusters."""
        self._caption()
        session, earlier = self._session, self._candidates
        self._candidates = session.candidates
        if earlier and earlier is session.candidates and self.tabs.currentIndex() == _CANDIDATES:
            return  # the user is going through the runners-up
        if session.running and not session.listed_run:
            page = _CANDIDATES if session.candidates else _NOTES
        else:
            page = _CLUSTERS if session.listed_run else _NOTES
        self.tabs.setCurrentIndex(page)
        self._pages.setCurrentIndex(page)
