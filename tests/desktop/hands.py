"""Two ways of working the window, by real events alone: with the mouse, and with the keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from tests.desktop.using import LEFT

Key = Qt.Key
_MOST_KEYS = 60


class Hand:
    def __init__(self, user):
        self.user, self.window, self.views = user, user.window, user.workspace.views

    def open(self, path):
        self.user.choose_file(path)
        self.give("open")

    def export(self, command, name):
        path = self.user.choose_file(self.user.folder / name)
        self.give(command)
        for button in filter(self.user.sees, ("figure-ok", "report-ok", "typing-ok")):
            self.user.press(button)
        return path

    def _come_back(self):
        """Offscreen, no window manager hands the keyboard back when a list or a menu closes."""
        self.window.activateWindow()
        self.user.wait()

    def _enter(self, text):
        field = QApplication.focusWidget()
        QTest.keySequence(field, QKeySequence.StandardKey.SelectAll)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Key.Key_Return)
        self.user.wait()

    def _menus_to(self, command):
        """The entries to go through, from the menu bar down to the command."""
        entries = [self.window.commands.actions[command]]
        menus = list(self.window.commands.menus.values())
        while entries[0] not in self.window.menuBar().actions():
            entries.insert(0, next(e for e in menus if entries[0] in e.actions()).menuAction())
        return entries


class Mouse(Hand):
    """Only text is typed."""

    def give(self, command):
        holder = self.window.menuBar()
        for entry in self._menus_to(command):
            self.user.qtbot.waitUntil(holder.isVisible)
            assert entry.isEnabled(), f"{entry.text()} is greyed out"
            QTest.mouseClick(holder, LEFT, pos=holder.actionGeometry(entry).center())
            holder = QMenu.menuInAction(entry)
        self._come_back()

    def press(self, name):
        self._click(self.user.find(name))

    def pick(self, name, value):
        choice = self.user.find(name)
        self._click(choice)
        listed = choice.view()
        line = listed.model().index(choice.values.index(value), 0)
        listed.scrollTo(line)
        self.user.qtbot.wait(QApplication.doubleClickInterval())  # a quicker click is passed over
        self._click(listed.viewport(), listed.visualRect(line).center())
        self._come_back()

    def type(self, name, text):
        self._click(self.user.find(name))
        self._enter(text)

    def view(self, name):
        bar = self.views.bar
        self._click(bar, bar.tabRect(self.views.names().index(name)).center())
        return self.views.current

    def rename(self, label, text):
        clusters = self.user.find("clusters")
        at = clusters.visualRect(clusters.lines.index(label)).center()
        self._click(clusters.viewport(), at)
        QTest.mouseDClick(clusters.viewport(), LEFT, pos=at)
        self._enter(text)

    def _click(self, control, at=None):
        at = at or control.rect().center()
        assert control.visibleRegion().contains(at), f"{control.objectName()} is out of sight"
        QTest.mouseClick(control, LEFT, pos=at)
        self.user.wait()


class Keyboard(Hand):
    def give(self, command):
        top, *entries = self._menus_to(command)
        if not (keys := entries[-1].shortcut()).isEmpty():
            self._chord(keys)
        else:
            self._chord(QKeySequence.mnemonic(top.text()))
            for entry in entries:
                self._key(QKeySequence.mnemonic(entry.text())[0].key())
        self._come_back()

    def press(self, name):
        self._reach(name)
        self._key(Key.Key_Space)
        self.user.wait()

    def pick(self, name, value):
        choice = self._reach(name)
        self._key(Key.Key_Space)
        self._key(Key.Key_Home)
        wanted = choice.values.index(value)
        self._repeat(Key.Key_Down, lambda: choice.view().currentIndex().row() == wanted)
        self._key(Key.Key_Return)
        self._come_back()

    def type(self, name, text):
        self._reach(name)
        self._enter(text)

    def view(self, name):
        for _ in self.views.names():
            if self.views.current.name != name:
                self._chord(QKeySequence("Ctrl+Tab"))
        self.user.wait()
        assert self.views.current.name == name
        return self.views.current

    def rename(self, label, text):
        clusters = self._reach("clusters")
        self._key(Key.Key_Home)
        self._repeat(Key.Key_Down, lambda: clusters.currentIndex().row() == label)
        self._key(Key.Key_F2)
        self._enter(text)

    def _reach(self, name):
        """Tab stops once in a row of buttons of which one is down; arrows go on from there."""
        control = self.user.find(name)
        group = control.group() if hasattr(control, "group") else None
        stops = group.buttons() if group else [control]
        self.user.qtbot.waitUntil(self.window.isActiveWindow)
        self._repeat(Key.Key_Tab, lambda: any(each.hasFocus() for each in stops))
        rightwards = stops.index(control) > stops.index(QApplication.focusWidget())
        self._repeat(Key.Key_Right if rightwards else Key.Key_Left, control.hasFocus)
        return control

    def _repeat(self, key, arrived):
        for _ in range(_MOST_KEYS):
            if arrived():
                return
            self._key(key)
        raise AssertionError(f"{key} does not lead there")

    def _key(self, key):
        QTest.keyClick(self._listener(), key)

    def _chord(self, keys):
        self.user.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(self._listener(), keys)

    def _listener(self):
        popup = QApplication.activePopupWidget()
        if popup:
            return popup.focusWidget() or popup
        return QApplication.focusWidget() or self.window
