"""The menu bar. Each command is named here once; whoever can carry it out binds it."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from covey.export.catalog import PURPOSES
from covey_desktop.support.focus import after_typing

_Key = QKeySequence.StandardKey
_EXPORT_KEYS = {"workbook": "Ctrl+Shift+E", "labels": "Ctrl+E", "report": "Ctrl+P"}

_COMMANDS: dict[str, tuple[str, str | QKeySequence.StandardKey]] = {
    "open": ("&Open…", _Key.Open),
    "open-folder": ("Open a &folder of texts…", "Ctrl+Shift+O"),
    "save": ("&Save project", _Key.Save),
    "save-as": ("Save project &as…", "Ctrl+Shift+S"),
    **{f"export-{each.name}": (each.caption, _EXPORT_KEYS.get(each.name, "")) for each in PURPOSES},
    "export-view": ("This &view as PNG or SVG…", ""),
    "close": ("&Close", "Ctrl+W"),
    "quit": ("&Quit", "Ctrl+Q"),
    "undo": ("&Undo", _Key.Undo),
    "redo": ("&Redo", _Key.Redo),
    "copy-view": ("&Copy this view as a picture", "Ctrl+Shift+C"),
    "paste": ("&Paste as new data", _Key.Paste),
    "select-none": ("Select &no rows", "Ctrl+Shift+A"),
    "reading": ("&How the file is read…", "Ctrl+I"),
    "use-all": ("Use &all columns", ""),
    "use-none": ("Use &no columns", ""),
    "use-suggested": ("Use the &suggested columns", ""),
    "filter": ("&Filter rows…", "Ctrl+L"),
    "leave-out": ("&Leave out the selected rows", ""),
    "group": ("&Group rows by a column…", ""),
    "transpose": ("S&wap rows and columns", ""),
    "next-view": ("&Next view", _Key.NextChild),
    "previous-view": ("&Previous view", _Key.PreviousChild),
    "enlarge": ("&Enlarge the view", "F11"),
    "next-panel": ("Go to the next pane&l", "F6"),
    "look-system": ("As the &system", ""),
    "look-light": ("&Light", ""),
    "look-dark": ("&Dark", ""),
    "find-groups": ("&Find groups", "Ctrl+G"),
    "run": ("&Run the chosen method", "Ctrl+R"),
    "stop": ("&Stop", "Esc"),
    "rename": ("Re&name the cluster", ""),
    "split": ("Cluster it f&urther…", ""),
    "merge": ("&Merge clusters…", ""),
    "compare": ("&Compare two runs…", "Ctrl+D"),
    "assign": ("&Assign new rows…", ""),
    "manual": ("Covey &manual", "F1"),
    "about": ("&About Covey", ""),
}

# A bar is a separator, and a word that is no command is a menu within the menu.
_MENUS = {
    "file": ("&File", "open open-folder recent | save save-as export | close quit"),
    "edit": ("&Edit", "undo redo | copy-view paste | select-none"),
    "data": (
        "&Data",
        "reading | use-all use-none use-suggested | filter leave-out | group transpose",
    ),
    "view": ("&View", "next-view previous-view next-panel | enlarge look"),
    "cluster": ("&Cluster", "find-groups run stop | rename split merge | compare assign"),
    "help": ("&Help", "manual about"),
}
_INNER_MENUS = {
    "recent": ("Open &recent", ""),
    "export": (
        "&Export",
        " ".join(f"export-{each.name}" for each in PURPOSES) + " | export-view copy-view",
    ),
    "look": ("&Appearance", "look-system look-light look-dark"),
}
_MAC_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


class Commands:
    def __init__(self, window: QMainWindow) -> None:
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self._conditions: dict[str, Callable[[], object]] = {}
        for name, (caption, keys) in _COMMANDS.items():
            action = QAction(caption, window, enabled=False)
            action.setObjectName(f"action-{name}")
            action.setMenuRole(_MAC_ROLES.get(name, QAction.MenuRole.NoRole))
            action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else keys)
            self.actions[name] = action
        for name, (caption, contents) in _MENUS.items():
            self._fill(name, window.menuBar().addMenu(caption), contents)

    def bind(
        self, name: str, work: Callable[[], object], when: Callable[[], object] = lambda: True
    ) -> None:
        """`when` says whether the command can be given now."""
        self.actions[name].triggered.connect(after_typing(work))
        self.actions[name].setEnabled(bool(when()))
        self._conditions[name] = when

    def give(self, name: str) -> None:
        self.refresh()
        self.actions[name].trigger()

    def refresh(self) -> None:
        for name, when in self._conditions.items():
            self.actions[name].setEnabled(bool(when()))

    def _fill(self, name: str, menu: QMenu, contents: str) -> None:
        self.menus[name] = menu
        menu.setObjectName(f"menu-{name}")
        menu.aboutToShow.connect(self.refresh)
        for word in contents.split():
            if word == "|":
                menu.addSeparator()
            elif word in self.actions:
                menu.addAction(self.actions[word])
            else:
                self._fill(word, menu.addMenu(_INNER_MENUS[word][0]), _INNER_MENUS[word][1])
