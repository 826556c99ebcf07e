"""Taking the answer away."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QGuiApplication, QImage

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.export.catalog import DECK, PURPOSES, TYPING, Purpose, choices_for
from covey.export.job import ExportJob, ReportOptions, ShownFigure, usual_title
from covey.runs.recipe import Run
from covey.runs.scorecard import Scorecard
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.host import Host
from covey_desktop.commands.projects import stem_of
from covey_desktop.dialogs.figure import FigureDialog
from covey_desktop.dialogs.paths import ask_where_to_save
from covey_desktop.dialogs.reporting import ReportDialog
from covey_desktop.dialogs.typing_tool import TypingDialog
from covey_desktop.state.history import Entry
from covey_desktop.state.session import Session
from covey_desktop.views.exporting import SUFFIXES
from covey_desktop.views.paper import FigureStyle
from covey_desktop.views.tabs import ViewTabs

Saver = Callable[[Path], None]


class Exporter:
    def __init__(self, host: Host, session: Session, views: ViewTabs, activity: Activity) -> None:
        self._host, self._session, self._views, self._activity = host, session, views, activity
        self._options, self._reported = ReportOptions(), ""
        """What was last chosen for a report, and the name of the data that it was on."""
        bind = host.commands.bind
        for each in PURPOSES:
            bind(f"export-{each.name}", partial(self._export, each), partial(self._offers, each))
        bind("export-view", self._export_view, lambda: views.current)
        bind("copy-methods", self._copy_methods, lambda: session.run)
        bind("copy-view", self._copy_view, lambda: views.current)

    def _offers(self, purpose: Purpose) -> bool:
        return bool(self._session.run and choices_for(purpose, self._session.run))

    def _entry(self) -> Entry:
        """A copy of the entry on show, which later renaming or adjusting leaves alone."""
        assert self._session.entry
        return replace(self._session.entry)

    def _ask(self, dataset: Dataset, what: str, kinds: Mapping[str, str], save: Saver) -> None:
        ask_where_to_save(
            self._host.window(), tr("Export"), f"{stem_of(dataset)} {what}", kinds, save
        )

    def _export(self, purpose: Purpose) -> None:
        entry = self._entry()
        if purpose is TYPING:
            self._study_questions(entry)
        elif purpose.option == "--report":
            self._ask_for_report(purpose, entry)
        else:
            self._save(purpose, entry, lambda job: job)

    def _save(
        self,
        purpose: Purpose,
        entry: Entry,
        amend: Callable[[ExportJob], ExportJob],
        then: Callable[[], object] | None = None,
    ) -> None:
        """`amend` is called by the worker."""

        def write(path: Path, monitor: Monitor) -> None:
            job = ExportJob(entry.fully_named(monitor), entry.assessment, entry.profiles)
            amend(job).write(path, purpose, monitor)

        def save(path: Path) -> None:
            self._activity.write(path, partial(write, path), then)

        self._ask(entry.run.dataset, purpose.stem, choices_for(purpose, entry.run), save)

    def _ask_for_report(self, purpose: Purpose, entry: Entry) -> None:
        view, name = self._views.current, entry.run.dataset.name
        if name != self._reported:  # leave to name rows is given for one file only
            self._options = replace(self._options, title="", name_rows=False)

        def chosen(options: ReportOptions, with_figure: bool) -> None:
            self._options, self._reported = options, name
            try:
                image = self._views.current_image() if with_figure else None
            except CoveyError as refusal:
                self._host.banner.tell(str(refusal))
                return
            about = (view.name, view.title) if view else ("", "")

            def amend(job: ExportJob) -> ExportJob:
                figure = None if image is None else ShownFigure(*about, _as_png(image))
                template = options.template if purpose is DECK else None
                return replace(job, options=replace(options, figure=figure, template=template))

            self._save(purpose, entry, amend)

        # A legend names rows too, where clusters go by their members.
        in_legend = entry.run.kind.described_by == "members"
        shown = (view, view.names_rows or in_legend) if view else None
        window = self._host.window()
        ReportDialog(window, purpose, self._options, usual_title(name), shown, chosen).open()

    def _study_questions(self, entry: Entry) -> None:
        def study(monitor: Monitor) -> tuple[Run, dict[int, Scorecard], int]:
            from covey.profiles.typing_tool import TypingStudy

            found, kept = TypingStudy(entry.run, monitor), entry.run.typing
            usual = len(kept.questions) if kept else found.suggested
            found.accuracy(usual)
            cards = {count: found.scorecard(count) for count in found.counts}
            return entry.fully_named(monitor), cards, usual

        def save(card: Scorecard) -> None:
            keep = partial(self._session.keep_typing, entry.run, card)
            self._save(
                TYPING, entry, lambda job: replace(job, run=replace(job.run, typing=card)), keep
            )

        def show(found: tuple[Run, dict[int, Scorecard], int]) -> None:
            TypingDialog(self._host.window(), *found, save).open()

        self._activity.start(tr("Choosing the questions"), study, show)

    def _copy_methods(self) -> None:
        run = self._entry().run

        def work(monitor: Monitor) -> str:
            from covey.export.report.methods import methods_of

            return str(methods_of(run))

        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._activity.say(tr("Copied the methods paragraph"))

        self._activity.start(tr("Writing the methods paragraph"), work, copy)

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
            self._activity.say(tr("Copied the view"))


def _as_png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
