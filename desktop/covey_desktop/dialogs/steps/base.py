"""What the steps' dialogs share: settings beside a preview of the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.step import Step
from covey.data.table import Column
from covey.prepare.settings import Preparation
from covey.prepare.shaping import with_step
from covey_desktop.dialogs.dialog import Dialog, Role
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.worker import TaskRunner
from covey_desktop.widgets.cells import CellsTable
from covey_desktop.widgets.parts import Item, Progress, Scroller, column, framed, row, set_look
from covey_desktop.widgets.step_form import StepForm

_TYPING_MS = 150
_SETTINGS_WIDTH = 370
_UNSET = {"shares": tr("None"), "shares_of": tr("Rows")}


@dataclass(frozen=True)
class Draft:
    """A step that is being added or edited."""

    step: Step
    before: Dataset
    preparation: Preparation
    take: Callable[[Step], object]


class Tried(NamedTuple):
    columns: Sequence[Column]
    words: str
    step: Step
    """With what it decided from the data."""


class StepDialog(Dialog):
    def __init__(self, parent: QWidget, draft: Draft) -> None:
        name = draft.step.name
        super().__init__(parent, name, draft.step.title, draft.step.help)
        self.draft = draft
        self.table = CellsTable(f"{name}-preview", tr("Preview"))
        self.outcome = named(plain_label(wrap=True), f"{name}-outcome", tr("Result"))
        self._progress = Progress(f"{name}-progress")
        self._progress.hide()
        self.tasks = TaskRunner(self)
        self.tasks.refused.connect(self.refuse)
        self.tasks.ticked.connect(self._show_progress)
        self.tasks.busy_changed.connect(self._progress.hide)
        self._timer = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._timer.timeout.connect(self.try_now)
        self.finished.connect(self.tasks.cancel)
        self.finished.connect(self._timer.stop)
        self.add_button("cancel", tr("Cancel"), self.reject, Role.RejectRole)
        self._ok = self.add_button("ok", tr("Apply"), self._confirm, Role.AcceptRole)

    def step(self) -> Step:
        """As it is set, or a `CoveyError`."""
        raise NotImplementedError

    def tried(self, step: Step, monitor: Monitor) -> Tried:
        """Called on a worker."""
        before = self.draft.before
        after, _ = with_step(before, self.draft.preparation, step, monitor)
        words = "\n".join(each.text for each in after.notices[len(before.notices) :])
        return Tried(after.described.columns, words, after.steps[-1])

    def begin(self, *settings: Item, grow: Item = None) -> None:
        """Lay out the settings, and try them."""
        rest = () if grow else (None,)
        parts = column(*settings, 4, self.outcome, self._progress, *rest, grow=grow)
        side = framed(column(Scroller(parts)))
        side.setFixedWidth(_SETTINGS_WIDTH)
        body = row(side, self.table, gap=20, grow=self.table)
        self.lay_out(body, grow=body)
        self.resize(1060, 580)
        self.try_now()

    def try_soon(self) -> None:
        self.tasks.cancel()
        self._ok.setEnabled(True)
        self._timer.start()

    def try_now(self) -> None:
        self._timer.stop()
        try:
            self.tasks.start(partial(self.tried, self.step()), self.show_tried)
        except CoveyError as refusal:
            self.refuse(str(refusal))

    def show_tried(self, tried: Tried) -> None:
        self.table.show_columns(tried.columns)
        self._say(tried.words, "", True)

    def refuse(self, message: str, tone: str = "caution") -> None:
        self.tasks.cancel()
        self.table.show_columns(())
        self._say(message, tone, False)

    def _say(self, words: str, tone: str, possible: bool) -> None:
        self.outcome.setText(words)
        set_look(self.outcome, "tone", tone)
        self._ok.setEnabled(possible)

    def _show_progress(self) -> None:
        self._progress.show_share(self.tasks.progress[1])
        self._progress.show()

    def _confirm(self) -> None:
        try:
            step = self.step()
        except CoveyError as refusal:
            self.refuse(str(refusal))
        else:
            self.answer(partial(self.draft.take, step))


class FormDialog(StepDialog):
    def __init__(self, parent: QWidget, draft: Draft) -> None:
        super().__init__(parent, draft)
        self._form = StepForm(draft.step, draft.before.table, _UNSET)
        self._form.edited.connect(self.try_soon)
        self.begin(self._form)

    def step(self) -> Step:
        return self._form.step()
