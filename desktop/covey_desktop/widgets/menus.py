"""The menu bar. Each command is named here once; whoever can carry it out binds it."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from covey.core.messages import tr
from covey.export.catalog import PURPOSES
from covey_desktop.support.focus import after_typing

_Key = QKeySequence.StandardKey
_EXPORT_KEYS = {"workbook": "Ctrl+Shift+E", "labels": "Ctrl+E", "report": "Ctrl+P"}

_COMMANDS: dict[str, tuple[str, str | QKeySequence.StandardKey]] = {
    "open": (tr("&Open…"), _Key.Open),
    "open-folder": (tr("Open a &folder of texts…"), "Ctrl+Shift+O"),
    "paint": (tr("&Paint points…"), ""),
    "save": (tr("&Save project"), _Key.Save),
    "save-as": (tr("Save project &as…"), "Ctrl+Shift+S"),
    **{f"export-{each.name}": (each.caption, _EXPORT_KEYS.get(each.name, "")) for each in PURPOSES},
    "export-view": (tr("This &view as a figure…"), ""),
    "close": (tr("&Close"), "Ctrl+W"),
    "quit": (tr("&Quit"), "Ctrl+Q"),
    "undo": (tr("&Undo"), _Key.Undo),
    "redo": (tr("&Redo"), _Key.Redo),
    "copy-methods": (tr("Copy the &methods paragraph"), ""),
    "copy-view": (tr("&Copy this view as a picture"), "Ctrl+Shift+C"),
    "paste": (tr("&Paste as new data"), _Key.Paste),
    "select-none": (tr("Select &no rows"), "Ctrl+Shift+A"),
    "reading": (tr("&How the file is read…"), "Ctrl+I"),
    "use-all": (tr("Use &all columns"), ""),
    "use-none": (tr("Use &no columns"), ""),
    "use-suggested": (tr("Use the &suggested columns"), ""),
    "filter": (tr("&Filter rows…"), "Ctrl+L"),
    "leave-out": (tr("&Leave out the selected rows"), ""),
    "join": (tr("&Join a file…"), "Ctrl+J"),
    "compute": (tr("&Compute a column…"), ""),
    "recode": (tr("&Merge or rename categories…"), ""),
    "topics": (tr("&Topics of a text column…"), ""),
    "pivot": (tr("&Pivot to a wide table…"), ""),
    "most-variable": (tr("&Keep the most variable columns…"), ""),
    "scale-rows": (tr("Centre or standardise each &row…"), ""),
    "group": (tr("&Group rows by a column…"), ""),
    "transpose": (tr("S&wap rows and columns"), ""),
    "cluster-columns": (tr("Cluster the colum&ns"), ""),
    "next-view": (tr("&Next view"), _Key.NextChild),
    "previous-view": (tr("&Previous view"), _Key.PreviousChild),
    "enlarge": (tr("&Enlarge the view"), "F11"),
    "next-panel": (tr("Go to the next pane&l"), "F6"),
    "look-system": (tr("As the &system"), ""),
    "look-light": (tr("&Light"), ""),
    "look-dark": (tr("&Dark"), ""),
    "find-groups": (tr("&Find groups"), "Ctrl+G"),
    "run": (tr("&Run the chosen method"), "Ctrl+R"),
    "gallery": (tr("&Try all methods…"), ""),
    "place-centers": (tr("Place centres by &hand…"), ""),
    "stop": (tr("&Stop"), "Esc"),
    "rename": (tr("Re&name the cluster"), ""),
    "split": (tr("Cluster it f&urther…"), ""),
    "merge": (tr("&Merge clusters…"), ""),
    "compare": (tr("&Compare two runs…"), "Ctrl+D"),
    "move-rows": (tr("Mo&ve the selected rows…"), "Ctrl+Shift+M"),
    "keep-topics": (tr("Add the topics as a c&olumn"), ""),
    "assign": (tr("&Assign new rows…"), ""),
    "repeat": (tr("R&epeat on a new file…"), ""),
    "manual": (tr("Covey &manual"), "F1"),
    "get-model": (tr("Get the &sentence model…"), ""),
    "about": (tr("&About Covey"), ""),
}

_STEPS = (
    "join compute recode topics | group pivot transpose cluster-columns | most-variable scale-rows"
)

# A bar is a separator, and a word that is no command is a menu within the menu.
_MENUS = {
    "file": (tr("&File"), "open open-folder paint recent | save save-as export | close quit"),
    "edit": (tr("&Edit"), "undo redo | copy-view copy-methods paste | select-none"),
    "data": (
        tr("&Data"),
        f"reading | use-all use-none use-suggested | filter leave-out | {_STEPS}",
    ),
    "view": (tr("&View"), "next-view previous-view next-panel | enlarge look language"),
    "cluster": (
        tr("&Cluster"),
        "find-groups run gallery place-centers stop | rename split merge move-rows keep-topics "
        "| compare | assign repeat",
    ),
    "help": (tr("&Help"), "manual get-model about"),
}
_INNER_MENUS = {
    "recent": (tr("Open &recent"), ""),
    "export": (
        tr("&Export"),
        " ".join(f"export-{each.name}" for each in PURPOSES)
        + " | export-view copy-view copy-methods",
    ),
    "look": (tr("&Appearance"), "look-system look-light look-dark"),
    "language": (tr("Lan&guage"), ""),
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
        self._fill("steps", QMenu(window), _STEPS)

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
