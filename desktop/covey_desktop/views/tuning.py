"""A chart on which a method is tuned, beside a map that follows it live."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QWidget

from covey.core.clustering import Clustering
from covey.plots.frame import Frame
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.views.map import MapView
from covey_desktop.views.pane import Pane
from covey_desktop.views.plot import Plot
from covey_desktop.views.view import CLUSTERING


class TuningView(MapView):
    """A row of settings, over the chart that explains them and the map."""

    @staticmethod
    def holds(clustering: Clustering) -> bool:
        """Whether a result has what the chart shows."""
        raise NotImplementedError

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.run is not None and cls.holds(session.run.clustering)

    def refresh_chart(self, run: Run) -> str | None:
        raise NotImplementedError

    def paint_chart(self, painter: QPainter, frame: Frame) -> None:
        raise NotImplementedError

    def __init__(self, session: Session, zooms_down: bool = False) -> None:
        super().__init__(session)
        self.chart = Plot(f"{self.name}-chart", self.title, Pane(self.paint_chart, y=zooms_down))
        self.chart.cleared.connect(self.clear_selection)
        self.fit.clicked.connect(self.chart.fit)
        row = QWidget()
        self.settings = QHBoxLayout(row)
        self.settings.setContentsMargins(14, 4, 4, 2)
        self.unprinted.append(row)
        self.body.removeWidget(self.scatter)
        halves = QGridLayout()
        halves.addWidget(row, 0, 0, 1, 2)
        halves.addWidget(self.chart, 1, 0)
        halves.addWidget(self.scatter, 1, 1)
        for each in (row, self.chart, self.scatter):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, each.sizePolicy().verticalPolicy())
        halves.setColumnStretch(0, 1)
        halves.setColumnStretch(1, 1)
        halves.setRowStretch(1, 1)
        self.body.insertLayout(0, halves, 1)

    def refresh(self) -> str | None:
        run = self.session.run
        if run is None or not self.applies(self.session):
            return CLUSTERING
        messages = self.refresh_chart(run), super().refresh()
        self.chart.redraw()
        return messages[0] or messages[1]

    def tune(self, released: bool = True, **changes: object) -> None:
        """Follow a drag if the method can; otherwise wait for it to end, and run again."""
        if released or self.session.can_adjust(*changes):
            self.session.adjust(**changes)
