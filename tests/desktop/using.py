"""Working the whole window as a user does: by its controls, its menus and its dialogs."""

import csv

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLabel, QWidget

from covey.algorithms.catalog import CATALOG
from covey_desktop.app.main_window import MainWindow
from covey_desktop.support.samples import SAMPLES

PENGUINS = SAMPLES[0].path
LEFT = Qt.MouseButton.LeftButton


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def shoppers():
    """Three plain groups of 30, 20 and 10, with an identifier and a category beside them."""
    random = np.random.default_rng(0)
    centers = np.repeat([[20, 100], [50, 500], [80, 200]], [30, 20, 10], axis=0)
    values = centers + random.normal(size=centers.shape) * [2, 10]
    towns = random.choice(["Ayr", "Bath"], len(values))
    lines = [
        f"C{row:03},{age:.1f},{spend:.1f},{random.normal(5):.2f},{town}"
        for row, ((age, spend), town) in enumerate(zip(values, towns, strict=True))
    ]
    return "\n".join(["id,age,spend,visits,town", *lines, ""])


class User:
    def __init__(self, qtbot, settle, folder, monkeypatch):
        self.qtbot, self.folder, self._settle, self._monkeypatch = (
            qtbot,
            folder,
            settle,
            monkeypatch,
        )
        self.launch()

    def launch(self):
        self.window = MainWindow()
        self.window.resize(1280, 720)
        self.window.show()
        self.window.activateWindow()
        self.qtbot.waitUntil(lambda: self.window.loader.done, timeout=120_000)
        self.workspace = self.window.workspace
        self.session = self.workspace.session
        self.wait()

    def leave(self):
        self.workspace.projects.give_up()
        self.session.load(None)
        assert self.window.wind_up(300_000)
        self.wait()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self):
        self._settle(self.session)

    def write(self, name, text):
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path

    def open(self, path=None):
        self.choose_file(path or self.write("shoppers.csv", shoppers()))
        self.give("open")

    def choose_file(self, path):
        """The answer to the next file dialog, whichever kind it is."""
        for name in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, name, lambda *_, **__: (str(path or ""), ""))
        self._monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        return path

    def export(self, command, name):
        path = self.choose_file(self.folder / name)
        self.give(command)
        for button in filter(self.sees, ("figure-ok", "report-ok", "typing-ok")):
            self.press(button)
        return path

    def give(self, command):
        action = self.window.commands.actions[command]
        assert action.isEnabled(), f"{command} is greyed out"
        action.trigger()
        self.wait()

    def can(self, command):
        return self.window.commands.actions[command].isEnabled()

    def sees(self, name):
        return any(each.isVisible() for each in self.window.findChildren(QWidget, name))

    def find(self, name):
        found = [each for each in self.window.findChildren(QWidget, name) if each.isVisible()]
        assert found, f"{name} is not on show"
        return found[0]

    def text(self, name):
        return self.find(name).text()

    def press(self, name, wait=True):
        control = self.find(name)
        assert control.isEnabled(), f"{name} is greyed out"
        control.click()
        if wait:
            self.wait()

    def pick(self, name, value):
        self.find(name).choose(value)
        self.wait()

    def type(self, name, text, key=Qt.Key.Key_Tab):
        control = self.find(name)
        control.window().activateWindow()
        control.setFocus()
        self.qtbot.waitUntil(control.hasFocus)
        control.selectAll()
        self.qtbot.keyClick(control, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(control, text)
        self.qtbot.keyClick(control, key)
        self.wait()

    def click_line(self, name, line, x=120, modifier=Qt.KeyboardModifier.NoModifier):
        """A negative `x` counts from the right-hand end."""
        listing = self.find(name)
        listing.scrollTo(listing.lines.index(line))
        area = listing.visualRect(listing.lines.index(line))
        point = QPoint(x if x > 0 else area.right() + x, area.center().y() + 4)
        self.qtbot.mouseClick(listing.viewport(), LEFT, modifier, point)
        self.wait()

    def lines(self, name):
        lines = self.find(name).lines
        return [lines.describe(line) for line in range(lines.rowCount())]

    def run(self, method="kmeans", **settings):
        self.session.start(CATALOG[method].build(settings))
        self.wait()

    @property
    def status(self):
        return self.window.statusBar().currentMessage()

    @property
    def banner(self):
        return self.text("banner-message") if self.sees("banner") else ""

    @property
    def notes(self):
        return " ".join(each.text() for each in self.workspace.summary.notices.findChildren(QLabel))

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    @property
    def sizes(self):
        return self.session.run.sizes.tolist()

    @property
    def used(self):
        return [each.name for each in self.session.plan if each.role == "use"]
