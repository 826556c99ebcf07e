"""Opening files, folders, pasted cells and projects, and reading a file differently."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

from covey.cli.arguments import read_options
from covey.cli.asking import asked_for
from covey.core.errors import CoveyError
from covey.core.files import PROJECT_SUFFIX
from covey.core.folders import home_folder
from covey.core.messages import tr, trc
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.step import replayed
from covey.inputs.opening import OPEN_SUFFIXES, open_dataset
from covey.prepare.settings import Preparation
from covey.prepare.shaping import fitting
from covey.runs.recipe import Recipe
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.host import Host
from covey_desktop.commands.projects import ProjectCommands
from covey_desktop.dialogs.painting import PaintDialog
from covey_desktop.dialogs.paths import file_to_open, folder_to_open
from covey_desktop.dialogs.reading import ReadingDialog
from covey_desktop.state.history import counted_up
from covey_desktop.state.session import Session
from covey_desktop.support import home
from covey_desktop.support.copies import Copy
from covey_desktop.support.worker import TaskRunner
from covey_desktop.views.tabs import ViewTabs
from covey_resources import FOLDER

if TYPE_CHECKING:
    from covey.project import Project
    from covey.project.merging import Revision

T = TypeVar("T")
Source = Path | bytes


class Opener:
    """What is open stays so until its successor has been read."""

    def __init__(
        self,
        host: Host,
        session: Session,
        views: ViewTabs,
        activity: Activity,
        projects: ProjectCommands,
    ) -> None:
        self._host, self._session, self._views = host, session, views
        self._activity, self._projects = activity, projects
        self._tasks: TaskRunner | None = None
        self._pasted = b""
        self._overrides: WeakKeyDictionary[Dataset, ReadOptions] = WeakKeyDictionary()
        """What the user overruled in reading each dataset."""
        host.commands.bind("reading", self._preview, self._has_data)
        host.commands.bind("close", lambda: projects.settle(self._close), self._has_data)

    def ask_for_file(self) -> None:
        if path := file_to_open(self._host.window(), tr("Open"), (*OPEN_SUFFIXES, PROJECT_SUFFIX)):
            self.open(path)

    def ask_for_folder(self) -> None:
        if path := folder_to_open(self._host.window(), tr("Open a folder of texts")):
            self.open(path)

    def ask_for_points(self) -> None:
        def take(cells: bytes, dataset: Dataset) -> None:
            named = replace(dataset, name=tr("Painted points"))
            # Unscaled, so that distances are as they looked on the canvas.
            painted = Preparation(scale="none").with_columns("x", "y", role="use")
            self._take(cells, named, ReadOptions(), painted)

        def read(cells: bytes) -> None:
            self._read(cells, partial(open_dataset, cells, ReadOptions()), partial(take, cells))

        self._projects.settle(lambda: PaintDialog(self._host.window(), read).open())

    def open(self, source: Source) -> None:
        if isinstance(source, Path) and source.suffix.lower() == PROJECT_SUFFIX:
            work = partial(self._open_project, source)
        else:
            work = partial(self._open_data, source)
        self._projects.settle(work)

    def open_as_asked(self, arguments: Namespace) -> None:
        path, options = arguments.file, read_options(arguments)
        if arguments.command is None or path.suffix.lower() == PROJECT_SUFFIX:
            self.open(path)
            return

        def read(monitor: Monitor) -> tuple[Dataset, Recipe | str]:
            asked = asked_for(arguments, monitor)
            try:
                return asked.dataset, asked.recipe()
            except CoveyError as refusal:
                return asked.dataset, str(refusal)

        def run(asked: tuple[Dataset, Recipe | str]) -> None:
            dataset, recipe = asked
            if isinstance(recipe, str):
                self._take(path, dataset, options)
                self._host.banner.tell(recipe)
                return
            self._take(path, dataset, options, recipe.preparation)
            self._projects.repeatable = recipe.algorithm
            self._session.start(recipe.algorithm)

        self._read(path, read, run, partial(self._refuse, path, options))

    def recover(self, copy: Copy) -> None:
        if copy.claim():
            self._open_project(copy.path, copy)

    def open_sheet(self, sheet: str) -> None:
        if (source := self._source()) is not None:
            options = ReadOptions(sheet=sheet)
            work = partial(open_dataset, source, options)
            self._read(source, work, lambda dataset: self._retake(dataset, options))

    def _has_data(self) -> bool:
        return self._session.dataset is not None

    def _close(self) -> None:
        self._session.load(None)
        self._projects.begin()

    def _open_data(self, source: Source) -> None:
        options = ReadOptions()
        self._read(
            source,
            partial(open_dataset, source, options),
            lambda dataset: self._take(source, dataset, options),
            partial(self._refuse, source, options),
        )

    def _open_project(self, path: Path, copy: Copy | None = None) -> None:
        def load(monitor: Monitor) -> "tuple[Project, Revision]":
            from covey.project.merging import load_revision

            project, revision = load_revision(path, monitor)
            for run in project.runs:
                counted_up(run)
            return project, revision

        def show(loaded: "tuple[Project, Revision]") -> None:
            project, revision = loaded
            self._pasted = b""
            self._session.load(
                project.dataset, project.preparation, project.runs, project.current, project.notes
            )
            self._views.restore(dict(project.window))
            self._projects.begin(None if copy else (path, revision), copy)

        self._read(path, load, show)

    def _read(
        self,
        source: Source,
        work: Callable[[Monitor], T],
        on_done: Callable[[T], object],
        on_refused: Callable[[str], object] | None = None,
    ) -> None:
        def read(monitor: Monitor) -> T:
            result = work(monitor)
            own = (FOLDER, home_folder())  # samples and recovery copies
            if isinstance(source, Path) and not any(map(source.is_relative_to, own)):
                home.remember_file(source)  # here, because it waits for the disk
            return result

        if self._tasks:
            self._tasks.cancel()
        name = source.name if isinstance(source, Path) else tr("Pasted cells")
        self._host.show_opening(name)
        self._tasks = self._activity.start(
            tr("Opening {name}", name=name), read, on_done, on_refused
        )
        self._tasks.busy_changed.connect(self._end_reading)

    def _end_reading(self) -> None:
        self._tasks = None
        self._host.show_opening("")

    def _refuse(self, source: Source, options: ReadOptions, message: str) -> None:
        if isinstance(source, Path) and not source.exists():
            home.forget_file(source)
            self._host.show_opening("")
            self._host.banner.tell(message)
            return

        def preview() -> None:
            ReadingDialog(
                self._host.window(), source, options, None, partial(self._take, source)
            ).open()

        self._host.banner.tell(message, tr("Reading options…"), preview)

    def _take(
        self,
        source: Source,
        dataset: Dataset,
        options: ReadOptions,
        preparation: Preparation = Preparation(),
    ) -> None:
        self._pasted = source if isinstance(source, bytes) else b""
        self._overrides[dataset] = options
        self._session.load(dataset, preparation)
        self._projects.begin()

    def _source(self) -> Source | None:
        dataset = self._session.dataset
        source = dataset is not None and (dataset.source or self._pasted)
        if not source and dataset is not None and dataset.sources:  # a project keeps no paths
            title = tr("Where is {file}?", file=dataset.sources[0].name)
            if dataset.sources[0].members:
                return folder_to_open(self._host.window(), title)
            return file_to_open(self._host.window(), title, OPEN_SUFFIXES)
        if not source:
            self._host.banner.tell(
                tr("These cells were pasted, so there is no file to read again.")
            )
        return source or None

    def _preview(self) -> None:
        dataset = self._session.dataset
        if dataset is not None and (source := self._source()) is not None:
            options = self._overrides.get(dataset.original or dataset, dataset.reading)
            as_read = None if dataset.steps else dataset
            ReadingDialog(self._host.window(), source, options, as_read, self._retake).open()

    def _retake(self, dataset: Dataset, options: ReadOptions) -> None:
        """Go on with the same file read differently, keeping the choices that still apply."""
        earlier, preparation = self._session.dataset, self._session.preparation
        if earlier is None or dataset is earlier:
            return
        first = earlier.original or earlier
        if (dataset.kind, dataset.described.names) != (first.kind, first.described.names):
            preparation = Preparation()
        session, preparation = self._session, replace(preparation, left_out=())

        def take(shaped: Dataset) -> None:
            if session.dataset is earlier:
                self._overrides[dataset] = options
                session.change_dataset(
                    shaped, trc("undo", "read again"), fitting(preparation, shaped)
                )

        def refuse(message: str) -> None:
            self._host.banner.tell(message, tr("Go on without the steps"), partial(take, dataset))

        if earlier.steps:
            self._activity.start(
                tr("Repeating the steps"), partial(replayed, dataset, earlier.steps), take, refuse
            )
        else:
            take(dataset)
