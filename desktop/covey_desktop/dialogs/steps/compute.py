"""Writing a formula, and seeing its first results as it is typed."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.formulas.functions import FUNCTIONS
from covey.data.step import Step
from covey.data.steps.compute import Compute, preview
from covey_desktop.dialogs.steps.base import Draft, StepDialog, Tried
from covey_desktop.support.plain import named
from covey_desktop.widgets.form import Picker, field
from covey_desktop.widgets.parts import row

_ROWS_SHOWN = 100


class ComputeDialog(StepDialog):
    def __init__(self, parent: QWidget, draft: Draft) -> None:
        super().__init__(parent, draft)
        assert isinstance(draft.step, Compute)
        name = draft.step.column or tr("New column")
        self._name_field = named(QLineEdit(name), "compute-column", tr("Name"))
        self._formula = named(QLineEdit(draft.step.formula), "compute-formula", tr("Formula"))
        self._formula.setPlaceholderText(tr("[Price] * [Quantity]"))
        for each in (self._name_field, self._formula):
            each.textEdited.connect(self.try_soon)
        columns = {f"[{name}]": name for name in draft.before.described.names}
        functions = {f"{name}(": name for name in sorted(FUNCTIONS)}
        self.begin(
            field(tr("Name"), self._name_field, None),
            field(tr("Formula"), self._formula, None),
            row(
                self._inserter("compute-columns", tr("Insert a column"), columns),
                self._inserter("compute-functions", tr("Insert a function"), functions),
            ),
        )
        self._formula.setFocus()

    def step(self) -> Step:
        return Compute(self._name_field.text().strip(), self._formula.text().strip())

    def try_now(self) -> None:
        if self._formula.text().strip():
            super().try_now()
        else:
            self.refuse(tr("Type a formula."), "muted")

    def tried(self, step: Step, monitor: Monitor) -> Tried:
        assert isinstance(step, Compute)
        table, formula = self.draft.before.described, step.formula.casefold()
        new = replace(preview(table, step.formula, _ROWS_SHOWN), name=step.column)
        read = [each for each in table.columns if f"[{each.name}]".casefold() in formula]
        words = tr("This replaces the column {name}.", name=step.column) * (
            step.column in table.names
        )
        return Tried([new, *(each.take(slice(0, _ROWS_SHOWN)) for each in read)], words, step)

    def _inserter(self, name: str, title: str, texts: dict[str, str]) -> Picker:
        def insert() -> None:
            self._formula.insert(picker.value)
            picker.setCurrentIndex(0)
            self._formula.setFocus()
            self._formula.deselect()

        picker = Picker(name, title)
        picker.offer({"": title} | texts)
        picker.activated.connect(insert)
        return picker
