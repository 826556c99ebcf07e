"""Asking for a file to read or to write."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from covey.core.messages import tr
from covey_desktop.dialogs.dialog import ask
from covey_desktop.support.home import usual_folder


def file_to_open(
    parent: QWidget, title: str, suffixes: Collection[str], beside: Path | None = None
) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    readable, everything = tr("Files that Covey reads"), tr("All files")
    name, _ = QFileDialog.getOpenFileName(
        parent,
        title,
        str(beside.parent if beside else usual_folder()),
        f"{readable} ({patterns});;{everything} (*)",
        options=QFileDialog.Option.HideNameFilterDetails,
    )
    return Path(name) if name else None


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(usual_folder()))
    return Path(name) if name else None


def ask_where_to_save(
    parent: QWidget, title: str, stem: str, kinds: Mapping[str, str], save: Callable[[Path], object]
) -> None:
    """`kinds` gives the caption of each suffix, the usual one first."""
    filters = {f"{caption} (*{suffix})": suffix for suffix, caption in kinds.items()}
    usual = next(iter(kinds))
    suggested = str(usual_folder() / f"{stem}{usual}")
    name, chosen = QFileDialog.getSaveFileName(parent, title, suggested, ";;".join(filters))
    if not name:
        return
    if Path(name).suffix.lower() in kinds:
        save(Path(name))
        return
    path = Path(name + filters.get(chosen, usual))
    if path.exists():  # the file dialog asked only about the name as it was typed
        words = tr("There is already a file called {file}.", file=path.name)
        ask(parent, "replace", tr("Replace the file?"), words, {tr("Replace"): lambda: save(path)})
    else:
        save(path)
