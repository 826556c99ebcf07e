"""Taking the answer away."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.export.catalog import PURPOSES, Purpose, choices_for
from covey.export.job import ExportJob
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.host import Host
from covey_desktop.commands.projects import stem_of
from covey_desktop.dialogs.figure import FigureDialog
from covey_desktop.dialogs.paths import ask_where_to_save
from covey_desktop.state.history import Entry
from covey_desktop.state.session import Session
from covey_desktop.views.exporting import SUFFIXES
from covey_desktop.views.paper import FigureStyle
from covey_desktop.views.tabs import ViewTabs

Saver = Callable[[Path], None]


class Exporter:
    def __init__(self, host: Host, session: Session, views: ViewTabs, activity: Activity) -> None:
        self._host, self._session, self._views, self._activity = host, session, views, activity
        bind = host.commands.bind
        for each in PURPOSES:
            bind(f"export-{each.name}", partial(self._export, each), partial(self._offers, each))
        bind("export-view", self._export_view, lambda: views.current)
        bind("copy-view", self._copy_view, lambda: views.current)

    def _offers(self, purpose: Purpose) -> bool:
        return bool(self._session.run and choices_for(purpose, self._session.run))

    def _entry(self) -> Entry:
        """A copy of the entry on show, which later renaming or adjusting leaves alone."""
        assert self._session.entry
        return replace(self._session.entry)

    def _ask(self, dataset: Dataset, what: str, kinds: Mapping[str, str], save: Saver) -> None:
        ask_where_to_save(self._host.window(), "Export", f"{stem_of(dataset)} {what}", kinds, save)

    def _export(self, purpose: Purpose) -> None:
        entry = self._entry()

        def write(path: Path, monitor: Monitor) -> None:
            job = ExportJob(entry.fully_named(monitor), entry.assessment, entry.profiles)
            job.write(path, purpose, monitor)

        def save(path: Path) -> None:
            self._activity.write(path, partial(write, path))

        self._ask(entry.run.dataset, purpose.stem, choices_for(purpose, entry.run), save)

    def _export_view(self) -> None:
        try:
            FigureDialog(self._host.window(), self._views, self._ask_for_figure).open()
        except CoveyError as refusal:
            self._host.banner.tell(str(refusal))

    def _ask_for_figure(self, style: FigureStyle, suffix: str) -> None:
        dataset, view = self._session.dataset, self._views.current
        if dataset is not None and view:
            kinds = {suffix: SUFFIXES[suffix]} | SUFFIXES
            self._ask(dataset, view.title.lower(), kinds, partial(self._save_view, style))

    def _save_view(self, style: FigureStyle, path: Path) -> None:
        try:
            write = self._views.saver(path, style)
        except CoveyError as refusal:
            self._host.banner.tell(str(refusal))
        else:
            self._activity.write(path, lambda _: write())

    def _copy_view(self) -> None:
        try:
            QGuiApplication.clipboard().setImage(self._views.current_image())
        except CoveyError as refusal:
            self._host.banner.tell(str(refusal))
        else:
            self._activity.say("Copied the view")
