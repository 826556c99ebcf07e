"""Keeping work safe: saving projects, recovery copies, and asking before anything is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, QTimer

from covey.algorithms.base import Algorithm
from covey.core.files import PROJECT_SUFFIX
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.runs.recipe import Run
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.host import Host
from covey_desktop.commands.recovery import RecoveryCopies
from covey_desktop.dialogs.dialog import ask
from covey_desktop.dialogs.paths import ask_where_to_save
from covey_desktop.state.session import Session
from covey_desktop.support import home
from covey_desktop.support.copies import Copy
from covey_desktop.views.tabs import ViewTabs

if TYPE_CHECKING:
    from covey.project import Project
    from covey.project.merging import Revision


def stem_of(dataset: Dataset) -> str:
    """How the names of files made from a dataset begin."""
    return Path(dataset.name.removesuffix(".gz")).stem


class ProjectCommands(QObject):
    def __init__(self, host: Host, session: Session, views: ViewTabs, activity: Activity) -> None:
        super().__init__(host.window())
        self._host, self._session, self._views, self._activity = host, session, views, activity
        self.path: Path | None = None
        self.repeatable: Algorithm | None = None
        """The run that the command line asked for. By itself it is no work to lose."""
        self._saved: int | None = session.version
        self._revisions: dict[Path, Revision] = {}
        self._copies = RecoveryCopies(self, self._unsaved_work)
        self._copies.refused.connect(
            lambda cause: activity.say(tr("No recovery copy. {cause}", cause=cause))
        )
        self._openings = 0
        self._waiting_saves: list[Callable[[], None]] = []
        """One at a time: an earlier save must not land after a later one."""
        self._after_writing: Callable[[], object] | None = None
        activity.busy_changed.connect(lambda: QTimer.singleShot(0, self, self._go_on))
        session.history_changed.connect(self._note_change)
        host.commands.bind("save", self.save, lambda: session.dataset is not None)
        host.commands.bind("save-as", self.save_as, lambda: session.dataset is not None)

    @property
    def unsaved(self) -> bool:
        session = self._session
        if session.dataset is None or session.version == self._saved:
            return False
        only_step = session.version - 1 == self._saved and session.history
        return not (only_step and session.history[0].run.recipe.algorithm is self.repeatable)

    @property
    def unsettled(self) -> bool:
        return self.unsaved or self._writing

    @property
    def _writing(self) -> bool:
        return self._activity.writing or bool(self._waiting_saves)

    def begin(
        self, opened: "tuple[Path, Revision] | None" = None, recovered: Copy | None = None
    ) -> None:
        """The session now holds something else: a file, a project, a recovered copy or nothing."""
        self._openings += 1
        self.path, self.repeatable = opened[0] if opened else None, None
        self._revisions.update([opened] if opened else [])
        self._saved = None if recovered else self._session.version
        self._copies.begin(recovered, self._session.version)
        self._note_change()

    def settle(self, then: Callable[[], object]) -> None:
        """Go on once files being written are whole, and unsaved work is saved or given up."""
        if self._writing:
            self._after_writing = partial(self.settle, then)
        elif self.unsaved:
            words = tr("Your runs, cluster names and settings are lost unless you save a project.")
            answers = {tr("Save"): lambda: self.save(then), tr("Don’t save"): then}
            ask(self._host.window(), "unsaved", tr("Save your work?"), words, answers)
        else:
            then()

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.path:
            self._write(then, self.path)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if (dataset := self._session.dataset) is not None:
            stem = self.path.stem if self.path else stem_of(dataset)
            kinds = {PROJECT_SUFFIX: tr("Covey project")}
            ask_where_to_save(
                self._host.window(), tr("Save project"), stem, kinds, partial(self._write, then)
            )

    def keep_copy(self) -> None:
        self._copies.keep()

    def give_up(self) -> None:
        """The user is leaving, and has been asked."""
        self._copies.drop()
        self._saved = self._session.version

    def secure(self) -> None:
        """For a process that may end at any moment: finish every file, and copy unsaved work."""
        self._after_writing = None
        flags = QEventLoop.ProcessEventsFlag
        while self._writing:
            QCoreApplication.processEvents(flags.WaitForMoreEvents | flags.ExcludeUserInputEvents)
        self._copies.keep_now()

    def wind_up(self) -> None:
        """Work that nobody could be asked about is offered again next time."""
        self.secure()
        self._copies.release()

    def _unsaved_work(self) -> "tuple[int, Project] | None":
        return (self._session.version, self._project()) if self.unsaved else None

    def _project(self) -> "Project":
        """The session as it is now."""
        from covey.project.contents import Project

        session, history = self._session, self._session.history
        runs, notes = [each.named for each in history], [each.note for each in history]
        current = history.index(session.kept_entry) if session.kept_entry else None
        assert session.dataset is not None
        return Project(
            session.dataset, session.preparation, runs, current, notes, self._views.state()
        )

    def _write(self, then: Callable[[], object] | None, path: Path) -> None:
        version, openings, project = self._session.version, self._openings, self._project()
        again = path == self.path  # any other file the user has agreed to replace
        gained: list[tuple[Run, str]] = []

        def write(monitor: Monitor) -> None:
            from covey.project.merging import save_revision

            with home.only_window_saving(monitor):
                known = self._revisions.get(path) if again else None
                gained[:], self._revisions[path] = save_revision(path, project, known, monitor)

        def written() -> None:
            if openings == self._openings:  # or Save would put other work in this project's place
                unchanged = version == self._session.version
                self._take_up(gained, path)
                self.path, self._saved = path, self._session.version if unchanged else version
                self._copies.drop()
                self._note_change()
            home.remember_file(path)
            if then:
                self.settle(then)

        self._waiting_saves.append(partial(self._activity.write, path, write, written))
        self._go_on()

    def _take_up(self, gained: list[tuple[Run, str]], path: Path) -> None:
        if gained:
            self._session.add_runs(gained)
            words = trn(
                "Another window had saved {count} run to {file}. It is kept beside yours.",
                "Another window had saved {count} runs to {file}. They are kept beside yours.",
                len(gained),
                file=path.name,
            )
            self._host.banner.tell(words)

    def _go_on(self) -> None:
        if self._activity.writing:
            return
        if self._waiting_saves:
            self._waiting_saves.pop(0)()
        elif self._after_writing:
            then, self._after_writing = self._after_writing, None
            then()

    def _note_change(self) -> None:
        dataset = self._session.dataset
        name = self.path.name if self.path else "" if dataset is None else dataset.name
        self._host.window().setWindowTitle(f"{name}[*] – Covey" if name else "Covey")
        self._host.window().setWindowModified(self.unsaved)
        if dataset is not None and self.unsaved:
            self._copies.keep_soon(len(dataset) * len(dataset.table.columns))
