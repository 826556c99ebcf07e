"""Driving the views as a user does."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from covey.algorithms.catalog import method_named
from covey.core.monitor import Monitor
from covey.core.palette import rgb
from covey.data.options import ReadOptions
from covey.inputs.opening import open_dataset
from covey.prepare.settings import Preparation
from covey_desktop.views.tabs import ViewTabs

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
MOVE_MS = 12  # pyqtgraph drops moves that come faster than this
BLOB_CENTERS = np.array([(0, 0), (12, 0), (6, 11)])
BLOB_SIZES = (60, 40, 20)


def csv_of(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def blobs(*extra):
    """Three round groups, largest first, and then any extra points."""
    points = BLOB_CENTERS.repeat(BLOB_SIZES, axis=0) + np.random.default_rng(0).normal(
        size=(120, 2)
    )
    return csv_of("x,y", [*points.round(3).tolist(), *extra])


class Desk:
    def __init__(self, qtbot, session, settle, folder):
        self.qtbot, self.session, self.folder, self._settle = qtbot, session, folder, settle
        self.tabs = ViewTabs(session)
        qtbot.addWidget(self.tabs)
        self.tabs.resize(750, 480)
        self.tabs.show()

    def settle(self):
        self._settle(self.session)

    def open(self, source, scale="none", **reading):
        """`source` is a path, or the text of a CSV file."""
        if isinstance(source, str):
            text, source = source, self.folder / "data.csv"
            source.write_text(text, encoding="utf-8")
        dataset = open_dataset(source, ReadOptions(**reading), Monitor())
        self.session.load(dataset, Preparation(scale=scale))
        self.settle()

    def run(self, method, **settings):
        self.session.start(method_named(method).build(settings))
        self.settle()
        assert self.session.run is not None
        return self.session.run

    def name(self, *names):
        for label, name in enumerate(names):
            self.session.rename(label, name)

    def view(self, name, page=None):
        view = self.tabs.show_view(name)
        assert view is not None, self.tabs.names()
        if page:
            view.page.buttons[page].click()
        self.settle()
        assert view.ready, view.message.text()
        view.grab()  # an error in painting fails the test
        return view

    def drag(self, plot, path, keys=NO_KEYS, pane=None, before_release=None):
        """Press at the first of some points in a pane's values, pass the rest, and let go."""
        spots = [spot(plot, *point, pane) for point in path]
        *holding, release = stroke(spots)
        for step in holding:
            self.qtbot.wait(MOVE_MS)
            send_mouse(plot, *step, keys)
        if before_release:
            self.settle()
            before_release()
        self.qtbot.wait(MOVE_MS)
        send_mouse(plot, *release, keys)
        self.settle()

    def click(self, plot, x, y, keys=NO_KEYS, pane=None):
        self.drag(plot, [(x, y)], keys, pane)

    def scroll(self, plot, x, y, pane=None):
        """One notch of the wheel, away from the user."""
        turn_wheel(plot, spot(plot, x, y, pane), 1)


def stroke(spots):
    """A drag's events, each as its kind, its place and the buttons that are down."""
    kind, none = QEvent.Type, Qt.MouseButton.NoButton
    return [
        (kind.MouseMove, spots[0], none),
        (kind.MouseButtonPress, spots[0], LEFT),
        *((kind.MouseMove, each, LEFT) for each in spots[1:]),
        (kind.MouseButtonRelease, spots[-1], none),
    ]


def turn_wheel(plot, at, notches):
    turn = QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, NO_KEYS
    places = QPointF(at), QPointF(plot.mapToGlobal(at))
    event = QWheelEvent(*places, *turn, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(plot.viewport(), event)


def send_mouse(plot, kind, at, buttons, keys=NO_KEYS):
    button = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseMove else LEFT
    everywhere = plot.viewport().mapToGlobal(at)
    event = QMouseEvent(kind, QPointF(at), QPointF(everywhere), button, buttons, keys)
    QApplication.sendEvent(plot.viewport(), event)


def within(pane, x, y):
    return QPointF(pane.frame.across(x), pane.frame.down(y))


def spot(plot, x, y, pane=None) -> QPoint:
    pane = plot.pane if pane is None else pane
    return plot.mapFromScene(pane.mapToScene(within(pane, x, y)))


def dots_of(widget):
    """Height × width × RGB."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return (
        np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    )


def looks_like(dots, color, slack=40):
    return np.abs(dots - rgb(color)).max(axis=-1) <= slack


def color_at(plot, x, y, pane=None):
    at = spot(plot, x, y, pane)
    return dots_of(plot)[at.y(), at.x()]


def cells(table):
    model = table.model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def headings(table, way=Qt.Orientation.Horizontal):
    model = table.model()
    count = model.columnCount() if way == Qt.Orientation.Horizontal else model.rowCount()
    return [model.headerData(section, way) for section in range(count)]
