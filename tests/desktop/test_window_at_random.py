"""A seeded stream of clicks, keys and commands, most of them given without waiting.

COVEY_ACTIONS=10000 makes it long, and COVEY_SEED makes it different.
"""

import gc
import os
import random
import time
import weakref

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLayout,
    QLayoutItem,
    QLineEdit,
    QPushButton,
    QSpinBox,
)
from shiboken6 import getAllValidWrappers, isValid

from covey.algorithms.catalog import CATALOG
from covey.core.errors import CoveyError
from covey_desktop.dialogs.painting import Canvas
from covey_desktop.support.focus import controls_in
from covey_desktop.support.samples import JOBS, SAMPLES, SHAPES
from covey_desktop.support.worker import any_busy
from covey_desktop.views.plot import Plot
from covey_desktop.views.threshold import Threshold
from covey_desktop.widgets.listing import Listing
from tests.desktop.using import LEFT, shoppers
from tests.desktop.viewing import MOVE_MS, send_mouse, stroke, turn_wheel
from tests.tables import ORDERS

ACTIONS = int(os.environ.get("COVEY_ACTIONS", "250"))
LONG = ACTIONS > 250
"""Only then is every method tried: each has kernels to compile."""
TYPED = ("", "0", "1", "2", "3", "7", "0.5", "-4", "1e999", "nan", "<b>x", "999", "Ayr")
TYPED += ("[age] * 2", "IF([", "2025-02-01", "PAM")
KEYS = (Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_Delete)
NEVER = ("quit", "manual", "about", "look-light", "look-dark", "look-system", "paste")
NEVER += () if LONG else ("gallery",)
WRITING = ("save", "export")
READING = ("assign", "repeat", "join")
PATIENCE_SECONDS = 1


class Monkey:
    def __init__(self, user):
        self.user, self.session = user, user.session
        self.random = random.Random(int(os.environ.get("COVEY_SEED", "0")))
        paths = [each.path for each in (*SAMPLES, *JOBS, *SHAPES) if LONG]
        texts = {"shoppers.csv": shoppers(), "orders.csv": ORDERS, "none.csv": ""}
        self.files = [user.write(name, text) for name, text in texts.items()]
        self.files += [each for each in paths if each.stat().st_size < 200_000]
        self.saving = None
        self.datasets = weakref.WeakSet()

    def act(self):
        user = self.user
        user.choose_file(None)
        if user.dialog:
            user.choose_file(self.saving)
            self.random.choices((self.touch, self.answer), (4, 1))[0](user.dialog)
        elif self.session.dataset is None:
            self.open()
        else:
            self.datasets.add(self.session.dataset)
            doings = {self.touch: 42, self.command: 20, self.linger: 12, self.run: 8}
            doings |= {self.gesture: 8, self.turn_view: 5, self.adjust: 4, self.open: 1}
            doings |= {self.select: 3}
            self.random.choices(list(doings), doings.values())[0]()
        user.qtbot.wait(self.random.choice((1, 1, 10)))
        gc.collect(1)  # as the application does between events

    def linger(self):
        """Wait for the work under way, unless it is long."""
        end = time.monotonic() + PATIENCE_SECONDS
        while (any_busy() or self.session.findings.busy) and time.monotonic() < end:
            self.user.qtbot.wait(10)

    def open(self):
        self.user.window.open_path(self.random.choice(self.files))
        self.linger()

    def command(self):
        name = self.random.choice([n for n in self.user.window.commands.actions if n not in NEVER])
        self.saving = None
        if name.startswith(WRITING):
            self.saving = path = self.user.folder / f"{name}-{self.random.randrange(3)}"
            self.user.choose_file(path)
            if (project := path.with_suffix(".covey")).exists():
                self.files.append(project)
        elif name in READING:
            same = self.session.dataset.source
            self.user.choose_file(self.random.choice((same, self.random.choice(self.files))))
        self.user.window.commands.actions[name].trigger()

    def answer(self, dialog):
        """Press the dialog's main button, which touching at random would seldom come to."""
        self.linger()
        buttons = dialog.findChildren(QPushButton) if isValid(dialog) else []
        for each in [each for each in buttons if each.objectName().endswith("-ok")][:1]:
            each.click()

    def select(self):
        rows = len(self.session.dataset)
        self.session.select(self.random.sample(range(rows), self.random.randint(0, min(rows, 9))))

    def run(self):
        method = self.random.choice(list(CATALOG) if LONG else ["kmeans", "agnes"])
        self.session.start(CATALOG[method].build({}))

    def adjust(self):
        for _ in range(3):
            self.session.adjust(k=self.random.randint(1, 9))

    def turn_view(self):
        views = self.user.workspace.views
        views.show_view(self.random.choice(views.names()))

    def gesture(self):
        """Zoom a plot and drag across it, from its cut if it has one."""
        view = self.user.workspace.views.current
        plots = [each for each in view.findChildren(Plot) if each.isVisible() and view.ready]
        if not plots:
            return
        plot = self.random.choice(plots)
        spots = [self.point_in(plot.width(), plot.height()) for _ in range(3)]
        turn_wheel(plot, spots[0], self.random.choice((-3, 0, 0, 1, 40)))
        for cut in plot.scene().items():
            if isinstance(cut, Threshold):
                spots[0] = plot.mapFromScene(cut.mapToScene(cut.boundingRect().center()))
        for step in stroke(spots):
            self.user.qtbot.wait(MOVE_MS)
            if isValid(plot):  # a file that was being opened may have arrived
                send_mouse(plot, *step)

    def point_in(self, width, height):
        return QPoint(self.random.randint(0, width), self.random.randint(0, height))

    def touch(self, within=None):
        qtbot, pick = self.user.qtbot, self.random.choice
        controls = list(controls_in(within or self.user.window.centralWidget()))
        controls += within.findChildren(Canvas) if within else []
        control = pick([each for each in controls if LONG or each.objectName() != "gallery"])
        if isinstance(control, QAbstractButton):
            if not (isinstance(control, QPushButton) and control.menu()):
                control.click()
        elif isinstance(control, QComboBox):
            line = self.random.randrange(max(control.count(), 1))
            allowed = control.model().index(line, 0).flags() & Qt.ItemFlag.ItemIsEnabled
            slow = control.objectName().endswith(("method", "metric")) or "SNE" in control.itemText(
                line
            )
            if allowed and (LONG or not slow):
                control.setCurrentIndex(line)
                control.activated.emit(line)
        elif isinstance(control, QLineEdit | QSpinBox):
            control.selectAll()
            qtbot.keyClicks(control, pick(TYPED))
            qtbot.keyClick(control, Qt.Key.Key_Return)
        elif self.random.random() < 0.7:
            target = control.viewport() if isinstance(control, QAbstractItemView) else control
            height = min(target.height(), 120) if isinstance(control, Listing) else target.height()
            qtbot.mouseClick(target, LEFT, pos=self.point_in(target.width(), height))
        else:
            qtbot.keyClick(control, pick(KEYS))

    def check(self):
        session = self.session
        if run := session.run:
            assert run.dataset is session.dataset
            assert session.entry in session.history
            assert session.prepared is run.prepared
        if session.labels is not None:
            assert len(session.labels) == len(session.prepared.space)
        if session.running:
            assert "cluster" not in self.user.status
        elif "cluster" in self.user.status:
            assert self.user.status.startswith(f"{run.clustering.clusters:,} cluster")


def test_random_actions_raise_nothing_show_nothing_stale_and_keep_no_closed_data(user, monkeypatch):
    def offline(monitor):
        raise CoveyError("Tests fetch nothing.")

    monkeypatch.setattr("covey_desktop.commands.topics.fetch_model", offline)
    monkey = Monkey(user)
    for _ in range(ACTIONS):
        monkey.act()
        monkey.check()
    user.wait()
    while user.dialog:
        user.dialog.reject()
    user.workspace.projects.give_up()
    user.open()
    user.wait()
    # With no outer event loop, what a click marked for deletion is still waiting for one.
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert not monkey.datasets
    # PySide goes on trusting its wrapper of a layout's item after Qt has freed the item.
    items = [each for each in getAllValidWrappers() if isinstance(each, QLayoutItem)]
    assert all(isinstance(each, QLayout) for each in items)
