"""The overview: a card for each cluster, side by side."""

from functools import partial

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from covey.core.messages import tr
from covey.plots.curves import Curves, compares_shapes, curves_of
from covey.prepare.series import series_of
from covey.profiles.profiles import ClusterProfile, Profiles
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.views.cards import Card, noise_card, profile_card
from covey_desktop.views.computed import Computed
from covey_desktop.views.pages import Sheet
from covey_desktop.views.view import CLUSTERING, WORKING, View
from covey_desktop.widgets.controls import tool_button

_CARDS_AT_ONCE = 2
"""Built between two events, so that the window never waits."""
_CARDS_PER_PAGE = 24
_GAP = 10
_NARROWEST_IN_ONE_LINE, _NARROWEST, _NARROWEST_WITH_TEXTS = 168, 205, 300


class _CardGrid(QWidget):
    """As many cards to a line as fit, with the lines as evenly filled as they can be."""

    def __init__(self, narrowest: int, expected: int) -> None:
        super().__init__()
        self.cards: list[Card] = []
        self._narrowest, self._expected = narrowest, max(expected, 1)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def add(self, card: Card) -> None:
        self.cards.append(card)
        card.setParent(self)
        self._arrange(self.width(), place=True)
        card.show()
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        return self._arrange(width, place=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(self.width(), place=True)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._arrange(self.width(), place=True)
            self.updateGeometry()
        return super().event(event)

    def _arrange(self, width: int, place: bool) -> int:
        fitting = max((width + _GAP) // (self._narrowest + _GAP), 1)
        across = -(-self._expected // -(-self._expected // fitting))
        each, top = (width + _GAP) // across - _GAP, 0
        for start in range(0, len(self.cards), across):
            line = self.cards[start : start + across]
            height = max(card.heightForWidth(each) for card in line)
            for column, card in enumerate(line if place else ()):
                card.setGeometry(column * (each + _GAP), top, each, height)
            top += height + _GAP
        return max(top - _GAP, 0)


class OverviewView(View):
    name, title = "overview", tr("Overview")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.run is not None

    @staticmethod
    def comes_first(run: Run) -> bool:
        """Whether the cards say more than the map does."""
        if run.prepared.space.features == "words":
            return True
        plain = run.kind.described_by == "columns" and len(run.prepared.plan) > 3
        return plain and len(run.prepared.columns) > 2

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = Sheet("overview-cards", tr("The clusters"))
        self._grid = _CardGrid(_NARROWEST, 1)
        self._waiting: list[ClusterProfile] = []
        self._profiles: Profiles | None = None
        self._curves: Computed[Curves] = self.computed()
        self._drawn: Curves | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._build)
        self.body.addWidget(self.sheet)
        tip = tr("Show each cluster’s description, its rule and its typical rows.")
        self.details = tool_button("overview-details", tr("Details"), tip)
        self.details.setCheckable(True)
        self.on_change(self.details.toggled)
        self.tools.addStretch()
        self.tools.addWidget(self.details)

    @property
    def cards(self) -> list[Card]:
        return self._grid.cards

    @property
    def names_rows(self) -> bool:
        return any(card.names_rows for card in self.cards)

    def refresh(self) -> str | None:
        run, profiles = self.session.run, self.session.profiles
        if run is None or profiles is None:
            return CLUSTERING if run is None else tr("Describing the clusters…")
        bars = run.kind.described_by == "columns"
        self._drawn = None
        if run.clustering.clusters and series_of(run.prepared.plan):
            work = partial(curves_of, run, compares_shapes(run))
            if (curves := self._curves.get((run.clustering,), work)) is None:
                return self._curves.problem or WORKING
            self._drawn = curves
        if self.changed("cards", profiles, self.details.isChecked()):
            self.sheet.start_afresh()
            count = len(profiles.clusters) + bool(profiles.noise)
            narrowest = _NARROWEST_IN_ONE_LINE if count <= 4 else _NARROWEST
            self._grid = _CardGrid(narrowest if bars else _NARROWEST_WITH_TEXTS, count)
            self.sheet.add(self._grid)
            self._waiting, self._profiles = list(profiles.clusters), profiles
            self._build()
        for card in self.cards:
            card.show_name(run)
        described = len(profiles.clusters)
        self.caption.say(
            tr("Only the {count} largest are described.", count=described)
            * (described < run.clustering.clusters),
            tr("Colour is the cluster; grey is everyone else.") * bars,
            tr("Shares are weighted.") * profiles.weighted,
            tr("Click a name to change it."),
        )
        return None

    def exported(self) -> QWidget:
        return self.sheet.content

    def _build(self) -> None:
        run, profiles = self.session.run, self._profiles
        if run is None or profiles is None or profiles is not self.session.profiles:
            return
        detailed = self.details.isChecked()
        batch, self._waiting = self._waiting[:_CARDS_AT_ONCE], self._waiting[_CARDS_AT_ONCE:]
        for profile in batch:
            self._grid.add(profile_card(self.session, run, profile, detailed, self._drawn))
        left = len(self._waiting)
        if left and (len(profiles.clusters) - left) % _CARDS_PER_PAGE:
            self._timer.start(1)
        elif left:
            caption = tr("Show more ({count} left)", count=left)
            more = tool_button("overview-more", caption, action=self._build)
            more.clicked.connect(more.hide)
            self.sheet.add(more)
        elif profiles.noise:
            self._grid.add(noise_card(self.session, run, profiles, detailed))
        self.sheet.grow()
