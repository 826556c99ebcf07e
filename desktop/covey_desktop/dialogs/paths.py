"""Asking for a file to read or to write."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from covey_desktop.dialogs.dialog import ask
from covey_desktop.support.home import usual_folder


def file_to_open(parent: QWidget, title: str, suffixes: Collection[str]) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    name, _ = QFileDialog.getOpenFileName(
        parent,
        title,
        str(usual_folder()),
        f"Files that Covey reads ({patterns});;All files (*)",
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
        words = f"There is already a file called {path.name}."
        ask(parent, "replace", "Replace the file?", words, {"Replace": lambda: save(path)})
    else:
        save(path)
