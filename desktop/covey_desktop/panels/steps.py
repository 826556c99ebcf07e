"""The steps that have shaped the table, and the one that Covey suggests."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from covey.core.messages import tr, trc, trn
from covey.core.params import settings_of
from covey.data.dataset import Dataset
from covey.data.step import Step
from covey.data.steps.group import Group, suggested_grouping
from covey.data.steps.pivot import Pivot, suggested_pivot
from covey_desktop.state.session import Session
from covey_desktop.support.plain import as_caption, named, plain_label
from covey_desktop.support.worker import TaskRunner
from covey_desktop.widgets.menus import Commands
from covey_desktop.widgets.parts import Pile, button, chip, column, row

_ROW_SCALINGS = {"center": tr("Each row is centred."), "standard": tr("Each row is standardised.")}


class StepsPart(QWidget):
    edit_asked = Signal(int)
    removal_asked = Signal(int)

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session, self._commands = session, commands
        self._chips = named(Pile(gap=4), "steps", tr("Steps"))
        tip = tr("Join a file, compute a column, group or pivot.")
        add = button("add-step", tr("Add…"), None, "link", tip)
        add.setMenu(commands.menus["steps"])
        self.setLayout(
            column(row(plain_label(tr("Steps"), "heading"), None, add), self._chips, gap=4)
        )
        session.dataset_changed.connect(self._list)
        session.preparation_changed.connect(self._list)

    def _list(self) -> None:
        dataset, preparation = self._session.dataset, self._session.preparation
        chips = []
        for place, step in enumerate(() if dataset is None else dataset.steps):
            edit = partial(self.edit_asked.emit, place) if settings_of(type(step)) else None
            remove = partial(self.removal_asked.emit, place)
            chips.append(
                chip(step.summary(), f"remove-step-{place}", tr("Remove the step"), remove, edit)
            )
        wide = {"scale_rows": _ROW_SCALINGS.get(preparation.scale_rows, "")}
        if count := preparation.most_variable:
            wide["most_variable"] = trn(
                "The most variable column is used.",
                "The {count} most variable columns are used.",
                count,
            )
        for name, words in wide.items():
            if words:
                edit = partial(self._commands.give, name.replace("_", "-"))
                chips.append(
                    chip(
                        words,
                        f"remove-{name}",
                        tr("Remove the step"),
                        partial(self._reset, name),
                        edit,
                    )
                )
        self._chips.refill(chips)

    def _reset(self, name: str) -> None:
        preparation = self._session.preparation
        usual = replace(preparation, **{name: settings_of(type(preparation))[name].default})
        self._session.change_preparation(usual, trc("undo", "remove step"))


class Suggestion(QFrame):
    """Shown only for a table that is of little use until it has been reshaped."""

    taken = Signal(object)
    opened = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        named(self, "suggestion", tr("Suggestion"))
        self.setProperty("kind", "card")
        self.step: Step | None = None
        self._session, self._tasks = session, TaskRunner(self)
        self._words = named(plain_label(wrap=True), "suggestion-words", tr("Suggestion"))
        self._take = button(
            "take-suggestion", tr("Suggestion"), lambda: self.taken.emit(self.step), "primary"
        )
        change = button(
            "change-suggestion", tr("Options…"), lambda: self.opened.emit(self.step), "link"
        )
        self.setLayout(column(self._words, self._take, change, gap=5, margins=(10, 8, 10, 4)))
        session.dataset_changed.connect(self._look)
        self.hide()

    def _look(self) -> None:
        self._tasks.cancel()
        self._offer(None)
        if (dataset := self._session.dataset) is not None:
            self._tasks.start(lambda _: _suggested(dataset), self._offer)

    def _offer(self, step: Step | None) -> None:
        self.step = step
        if isinstance(step, Group):
            words = tr(
                "These look like transactions. Give each {key} a recency, a frequency and a value?",
                key=step.by,
            )
            caption = tr("One row for each customer")
        else:
            value = step.value if isinstance(step, Pivot) else ""
            words = tr(
                "These look like regular readings. Compare the days by {value}, hour by hour?",
                value=value,
            )
            caption = tr("One row for each day")
        self._words.setText(words)
        self._take.setText(as_caption(caption))
        self._take.setAccessibleName(caption)
        self.setVisible(step is not None)


def _suggested(dataset: Dataset) -> Step | None:
    if dataset.matrix is not None or any(each.reshapes for each in dataset.steps):
        return None
    return suggested_grouping(dataset.table) or suggested_pivot(dataset.table)
