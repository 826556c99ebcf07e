"""Choosing the keys by which a second file is joined, with the count of matches."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.reading import read_table
from covey.data.step import Step
from covey.data.steps import Join
from covey_desktop.dialogs.steps.base import Draft, StepDialog, Tried
from covey_desktop.widgets.form import AUTOMATIC, Picker, field


class JoinDialog(StepDialog):
    def __init__(self, parent: QWidget, draft: Draft) -> None:
        super().__init__(parent, draft)
        assert isinstance(draft.step, Join)
        self._other = other = draft.step.other
        self._on, self._to = (
            Picker("join-on", tr("Key")),
            Picker("join-to", tr("Key in the second file")),
        )
        self._sheet = Picker("join-sheet", tr("Sheet"))
        self._sheet.offer({each: each for each in other.sheets}, other.reading.sheet)
        self._sheet.activated.connect(self._read_sheet)
        self._offer_keys(draft.step)
        for each in (self._on, self._to):
            each.activated.connect(self.try_now)
        self.begin(
            field(tr("Sheet"), self._sheet, None) if len(other.sheets) > 1 and other.source else 0,
            field(tr("Key in {file}", file=draft.before.name), self._on, None),
            field(tr("Key in {file}", file=other.name), self._to, None),
        )

    def step(self) -> Step:
        return Join(self._other, self._on.value, self._to.value)

    def tried(self, step: Step, monitor: Monitor) -> Tried:
        """Shows the key beside the columns that are gained."""
        columns, words, fitted = super().tried(step, monitor)
        assert isinstance(fitted, Join)
        known = set(self.draft.before.described.names) - {fitted.on}
        shown = [each for each in columns if each.name not in known]
        return Tried(shown or fitted.other.table.columns, words, fitted)

    def show_tried(self, tried: Tried) -> None:
        super().show_tried(tried)
        assert isinstance(tried.step, Join)
        self._offer_keys(tried.step)

    def _offer_keys(self, step: Join) -> None:
        step = replace(step, on="") if step.annotates else step
        for picker, table, key in (
            (self._on, self.draft.before.described, step.on),
            (self._to, self._other.table, step.to),
        ):
            picker.offer({"": AUTOMATIC} | {name: name for name in table.names}, key)

    def _read_sheet(self) -> None:
        def take(other: Dataset) -> None:
            self._other = other
            self._offer_keys(Join(other))
            self.try_now()

        assert self._other.source
        read = partial(read_table, self._other.source, ReadOptions(sheet=self._sheet.value))
        self.refuse(tr("Reading…"), "muted")
        self.tasks.start(read, take)
