"""The tabs that hold whichever views the data and the run allow."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named
from covey_desktop.support.theme import theme
from covey_desktop.views.condensed import CondensedView
from covey_desktop.views.curves import CurvesView
from covey_desktop.views.dendrogram import DendrogramView
from covey_desktop.views.distance_charts import KDistanceView, ReachabilityView
from covey_desktop.views.exporting import image_of, saver_of, usual_style
from covey_desktop.views.heat_map import HeatMapView
from covey_desktop.views.image import ImageView
from covey_desktop.views.map import MapView, NetworkView
from covey_desktop.views.matrix import MatrixView
from covey_desktop.views.overview import OverviewView
from covey_desktop.views.paper import FigureStyle
from covey_desktop.views.profiles import ProfilesView
from covey_desktop.views.quality import QualityView
from covey_desktop.views.solutions import SolutionsView
from covey_desktop.views.spectral import SpectralView
from covey_desktop.views.style import style_sheet
from covey_desktop.views.table import TableView
from covey_desktop.views.topics import TopicsView
from covey_desktop.views.unit_grid import UnitGridView
from covey_desktop.views.view import View
from covey_desktop.views.world import WorldView
from covey_desktop.widgets.controls import tool_button

VIEWS: tuple[type[View], ...] = (
    OverviewView,
    ImageView,
    NetworkView,
    MapView,
    WorldView,
    CurvesView,
    TopicsView,
    MatrixView,
    DendrogramView,
    KDistanceView,
    ReachabilityView,
    CondensedView,
    SpectralView,
    UnitGridView,
    ProfilesView,
    HeatMapView,
    SolutionsView,
    QualityView,
    TableView,
)
_MOVED_PAGES = {"dendrogram-heat": HeatMapView.name, "profiles-page-summary": OverviewView.name}
"""Buttons that format 1 projects may have saved as down, and the views that they became."""


class ViewTabs(QWidget):
    """A view is built when it is first shown, and dropped when another dataset is opened."""

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        named(self, "views", tr("Views"))
        self.session = session
        self._offered: list[type[View]] = []
        self._built: dict[type[View], View] = {}
        self._restored: dict[str, dict[str, Any]] = {}
        self.bar = named(QTabBar(drawBase=False, expanding=False), "view-bar", tr("Views"))
        self._pages = named(QStackedWidget(), "view-pages", "")
        strip = named(QFrame(), "view-bar-strip", "")
        row = QHBoxLayout(strip)
        row.setContentsMargins(4, 0, 12, 0)
        row.addWidget(self.bar, 1)
        self.enlarge = tool_button(
            "enlarge", tr("Enlarge"), tr("Give the view the whole window (F11)")
        )
        self.enlarge.setCheckable(True)
        row.addWidget(self.enlarge)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(strip)
        layout.addWidget(self._pages, 1)
        self.bar.currentChanged.connect(self._turn_page)
        session.dataset_changed.connect(self._start_afresh)
        session.run_changed.connect(self._offer)
        session.runner.finished.connect(self._greet_result)
        theme().changed.connect(self._restyle)
        self._restyle()
        self._offer()

    def names(self) -> list[str]:
        """The views on offer now, from left to right."""
        return [kind.name for kind in self._offered]

    @property
    def current(self) -> View | None:
        return self._built[self._offered[self.bar.currentIndex()]] if self._offered else None

    def show_view(self, name: str) -> View | None:
        """Turn to a view, by its name or its title, if it is on offer."""
        for index, kind in enumerate(self._offered):
            if name in (kind.name, kind.title):
                self.bar.setCurrentIndex(index)
                return self.current
        return None

    def current_image(self, style: FigureStyle | None = None) -> QImage:
        """The picture on show, without its tools, sharp enough to print."""
        view = self.finished_view()
        return image_of(view, style or usual_style(view))

    def save_current(self, path: Path, style: FigureStyle | None = None) -> None:
        """Save the picture on show as PNG, SVG or PDF, or refuse with `CoveyError`."""
        self.saver(path, style)()

    def saver(self, path: Path, style: FigureStyle | None = None) -> Callable[[], None]:
        """`save_current` in two steps: the picture is taken now, and a worker may write it."""
        view, dataset = self.finished_view(), self.session.dataset
        assert dataset is not None
        return saver_of(view, style or usual_style(view), Path(path), dataset.sources)

    def state(self) -> dict[str, Any]:
        """The tab on show and each view's settings, as plain values for a project."""
        settings = self._restored | {kind.name: view.state() for kind, view in self._built.items()}
        return {"view": self.current.name if self.current else "", "settings": settings}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Go back to what `state` gave, passing over anything that does not fit."""
        settings = state.get("settings")
        pairs = settings.items() if isinstance(settings, dict) else ()
        self._restored = {name: each for name, each in pairs if isinstance(each, dict)}
        for view in self._built.values():
            view.restore(self._restored.get(view.name, {}))
        name = str(state.get("view"))
        moved = _MOVED_PAGES.keys() & self._restored.get(name, {})
        self.show_view(_MOVED_PAGES[moved.pop()] if moved else name)

    def finished_view(self) -> View:
        if self.current is None or not (self.current.ready and self.current.settled):
            raise CoveyError(tr("There is no picture yet. Wait until the view has been drawn."))
        return self.current

    def _start_afresh(self) -> None:
        # They stay in the stack until deleted: taking one out would show the next the new data.
        for view in self._built.values():
            view.hide()
            _discard(view)
        self._built, self._offered, self._restored = {}, [], {}
        self._offer()

    def _offer(self) -> None:
        if self.session.running and self._offered:  # tabs stay put until the run is over
            return
        offered = [kind for kind in VIEWS if kind.applies(self.session)]
        if offered == self._offered and self.bar.count() == len(offered):
            return
        shown = self._offered[self.bar.currentIndex()] if self._offered else None
        self._offered = offered
        self.bar.blockSignals(True)
        while self.bar.count():
            self.bar.removeTab(0)
        for kind in offered:
            self.bar.addTab(kind.title)
        self.bar.setCurrentIndex(
            offered.index(shown) if shown in offered else int(OverviewView in offered)
        )
        self.bar.blockSignals(False)
        self._turn_page()

    def _greet_result(self) -> None:
        """From a map that the user has left as it was, turn once to what says more."""
        run, current = self.session.run, self.current
        if run is None or type(current) is not MapView:
            return
        untouched = current.kind.wish is None and OverviewView not in self._built
        if DendrogramView in self._offered and not self.session.candidates:
            if DendrogramView not in self._built:  # whoever asks for a tree wants to see it
                self.show_view(DendrogramView.name)
        elif OverviewView.comes_first(run) and untouched:
            self.show_view(OverviewView.name)

    def _turn_page(self) -> None:
        if self._offered:
            kind = self._offered[self.bar.currentIndex()]
            if kind not in self._built:
                self._built[kind] = kind(self.session)
                self._built[kind].restore(self._restored.get(kind.name, {}))
                self._pages.addWidget(self._built[kind])
            self._pages.setCurrentWidget(self._built[kind])

    def _restyle(self) -> None:
        self.setStyleSheet(style_sheet(theme().colors))


def _discard(view: View) -> None:
    """PySide can keep a deleted widget's wrapper alive, and with it the data that it showed."""
    held = vars(view)
    view.destroyed.connect(lambda: QTimer.singleShot(0, lambda: held.clear()))
    view.deleteLater()
