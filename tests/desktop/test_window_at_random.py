"""A seeded stream of clicks, keys and commands, most of them given without waiting.

COVEY_ACTIONS=10000 makes it long, and COVEY_SEED makes it different.
"""

import gc
import os
import random
import weakref

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QPushButton,
    QSpinBox,
)

from covey.catalog import CATALOG
from covey_desktop.focus import controls_in
from covey_desktop.listing import Listing
from covey_resources import SAMPLES
from tests.desktop.using import LEFT, shoppers

ACTIONS = int(os.environ.get("COVEY_ACTIONS", "250"))
LONG = ACTIONS > 250
"""Only then is every method tried: each has kernels to compile."""
TYPED = ("", "0", "1", "2", "3", "7", "0.5", "-4", "1e999", "nan", "<b>x", "999", "Ayr")
KEYS = (Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_Delete)
NEVER = ("quit", "manual", "about", "look-light", "look-dark", "look-system", "paste")


class Monkey:
    def __init__(self, user):
        self.user, self.session = user, user.session
        self.random = random.Random(int(os.environ.get("COVEY_SEED", "0")))
        samples = [each.path for each in SAMPLES if LONG and each.path.stat().st_size < 100_000]
        self.files = [user.write("shoppers.csv", shoppers()), user.write("none.csv", ""), *samples]
        self.datasets = weakref.WeakSet()

    def act(self):
        user = self.user
        user.choose_file(None)
        if user.dialog:
            self.touch(user.dialog)
        elif self.session.dataset is None:
            self.open()
        else:
            self.datasets.add(self.session.dataset)
            doings = (self.touch, self.command, self.run, self.adjust, self.open, user.wait)
            self.random.choices(doings, (50, 20, 10, 5, 1, 14))[0]()
        user.qtbot.wait(self.random.choice((1, 1, 10)))

    def open(self):
        self.user.window.open_path(self.random.choice(self.files))
        self.user.wait()

    def command(self):
        name = self.random.choice([n for n in self.user.window.commands.actions if n not in NEVER])
        if name in ("save", "save-as", "export-labels", "export-view"):
            path = self.user.choose_file(self.user.folder / f"{name}-{self.random.randrange(3)}")
            if (project := path.with_suffix(".covey")).exists():
                self.files.append(project)
        elif name == "assign":
            self.user.choose_file(self.random.choice(self.files))
        self.user.window.commands.actions[name].trigger()

    def run(self):
        method = self.random.choice(list(CATALOG) if LONG else ["kmeans", "agnes"])
        self.session.start(CATALOG[method].build({}))

    def adjust(self):
        for _ in range(3):
            self.session.adjust(k=self.random.randint(1, 9))

    def touch(self, within=None):
        qtbot, pick = self.user.qtbot, self.random.choice
        control = pick(list(controls_in(within or self.user.window.centralWidget())))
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
            point = QPoint(self.random.randint(1, target.width()), self.random.randint(1, height))
            qtbot.mouseClick(target, LEFT, pos=point)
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


def test_random_actions_raise_nothing_show_nothing_stale_and_keep_no_closed_data(user):
    monkey = Monkey(user)
    for _ in range(ACTIONS):
        monkey.act()
        monkey.check()
    user.wait()
    while user.dialog:
        user.dialog.reject()
    user.workspace.keeper.give_up()
    user.open()
    user.wait()
    # With no outer event loop, what a click marked for deletion is still waiting for one.
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert not monkey.datasets
