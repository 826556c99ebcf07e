"""Keeping work safe: saving projects, recovery copies, and asking before anything is lost."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from covey.algorithms.base import Algorithm
from covey.core.errors import CoveyError
from covey.core.files import PROJECT_SUFFIX
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.host import Host
from covey_desktop.commands.recovery import Copy
from covey_desktop.dialogs.dialog import ask
from covey_desktop.dialogs.paths import ask_where_to_save
from covey_desktop.state.session import Session
from covey_desktop.support import home
from covey_desktop.support.worker import TaskRunner
from covey_desktop.views.tabs import ViewTabs

COPY_DELAY_MS = 3000
_CELLS_A_MS = 1000  # a large table takes longer to write, and so is written less often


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
        self._copied: int | None = None
        self._copy: Copy | None = None
        self._copying = TaskRunner(self)
        self._copying.refused.connect(self._say_no_copy)
        self._timer = QTimer(self, singleShot=True, interval=COPY_DELAY_MS)
        self._timer.timeout.connect(self.keep_copy)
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

    def begin(self, path: Path | None = None, recovered: Copy | None = None) -> None:
        """The session now holds something else: a file, the project at `path`, or nothing."""
        if self._copy is not recovered:
            self._drop_copy()
        self._openings += 1
        self.path, self.repeatable, self._copy = path, None, recovered
        self._saved = None if recovered else self._session.version
        self._copied = self._session.version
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
        """Write a recovery copy in the background, if there is anything new to keep."""
        version = self._session.version
        if self._copying.busy:
            self._timer.start()
        elif writer := self._copier():
            self._copying.start(writer, lambda _: setattr(self, "_copied", version))

    def give_up(self) -> None:
        """The user is leaving, and has been asked."""
        self._drop_copy()
        self._saved = self._session.version

    def wind_up(self) -> None:
        """Work that nobody could be asked about, as at a log-out, is offered again next time."""
        self._timer.stop()
        if writer := self._copier():
            with suppress(CoveyError):
                writer(Monitor())
        if self._copy:
            self._copy.release()

    def _copier(self) -> Callable[[Monitor], None] | None:
        dataset = self._session.dataset
        if dataset is None or not self.unsaved or self._copied == self._session.version:
            return None
        try:
            self._copy = self._copy or Copy.new(dataset.name)
        except OSError as error:
            self._say_no_copy(str(error.strerror))
            return None
        copy, write = self._copy, self._writer(self._copy.path)

        def write_copy(monitor: Monitor) -> None:
            write(monitor)
            if copy.discarded:  # while it was being written
                copy.path.unlink(missing_ok=True)

        return write_copy

    def _say_no_copy(self, cause: str) -> None:
        self._activity.say(tr("No recovery copy. {cause}", cause=cause))

    def _writer(self, path: Path) -> Callable[[Monitor], None]:
        """Writes the session as it is now, whenever and on whichever thread it is called."""
        session, history = self._session, list(self._session.history)
        dataset, preparation, window = session.dataset, session.preparation, self._views.state()
        runs, notes = [each.named for each in history], [each.note for each in history]
        current = history.index(session.kept_entry) if session.kept_entry else None
        assert dataset is not None

        def write(monitor: Monitor) -> None:
            from covey.project import Project, save_project

            save_project(path, Project(dataset, preparation, runs, current, notes, window), monitor)

        return write

    def _write(self, then: Callable[[], object] | None, path: Path) -> None:
        version, openings = self._session.version, self._openings

        def written() -> None:
            if openings == self._openings:  # or Save would put other work in this project's place
                self.path, self._saved = path, version
                self._drop_copy()
                self._note_change()
            home.remember_file(path)
            if then:
                self.settle(then)

        self._waiting_saves.append(partial(self._activity.write, path, self._writer(path), written))
        self._go_on()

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
        if dataset is not None and self.unsaved and not self._timer.isActive():
            cells = len(dataset) * len(dataset.table.columns)
            self._timer.start(COPY_DELAY_MS + cells // _CELLS_A_MS)

    def _drop_copy(self) -> None:
        self._copying.cancel()
        if self._copy:
            self._copy.discard()
        self._copy = self._copied = None
