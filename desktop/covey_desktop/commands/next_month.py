"""A later file: placing its rows in the clusters on show, or repeating the whole analysis on it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from covey.core.messages import tr, trc
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.export.catalog import ROWS, choices_for
from covey.export.job import ExportJob
from covey.inputs.opening import OPEN_SUFFIXES
from covey.runs.assign import Assignment, assign
from covey.runs.like import run_like
from covey.runs.new_rows import open_new_rows
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.host import Host
from covey_desktop.commands.projects import stem_of
from covey_desktop.dialogs.assigning import AssignmentDialog
from covey_desktop.dialogs.paths import ask_where_to_save, file_to_open
from covey_desktop.state.history import Entry
from covey_desktop.state.session import Session


class NextMonthCommands:
    def __init__(self, host: Host, session: Session, activity: Activity) -> None:
        self._host, self._session, self._activity = host, session, activity
        host.commands.bind("assign", self._assign, lambda: session.run)
        host.commands.bind("repeat", self._ask_to_repeat, lambda: session.run)

    def _ask(self, title: str) -> tuple[Path | None, Entry]:
        """With a copy of the entry on show, which later renaming or adjusting leaves alone."""
        assert self._session.entry
        entry = replace(self._session.entry)
        beside = entry.run.dataset.source
        return file_to_open(self._host.window(), title, OPEN_SUFFIXES, beside), entry

    def _assign(self) -> None:
        path, entry = self._ask(tr("New rows to place"))
        if path is None:
            return

        def place(monitor: Monitor) -> Assignment:
            run = entry.fully_named(monitor)
            return assign(run, open_new_rows(run, path, ReadOptions(), monitor), monitor)

        def show(assignment: Assignment) -> None:
            save, repeat = partial(self._save, assignment), partial(self._repeat, path, entry)
            AssignmentDialog(self._host.window(), assignment, save, repeat).open()

        self._activity.start(tr("Placing the new rows"), place, show)

    def _save(self, assignment: Assignment) -> None:
        def save(path: Path) -> None:
            job = ExportJob(assignment.run, assignment=assignment, with_previous=True)
            self._activity.write(path, partial(job.write, path, ROWS))

        stem = f"{stem_of(assignment.dataset)} {trc('file name', 'assigned')}"
        kinds = choices_for(ROWS, assignment.run)
        ask_where_to_save(self._host.window(), tr("Export"), stem, kinds, save)

    def _ask_to_repeat(self) -> None:
        path, entry = self._ask(tr("File to repeat the analysis on"))
        if path:
            self._repeat(path, entry)

    def _repeat(self, path: Path, entry: Entry) -> None:
        self._session.derive(
            lambda _, monitor: run_like(entry.fully_named(monitor), path, ReadOptions(), monitor),
            "repeated",
        )
