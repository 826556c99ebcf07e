"""Giving categories new names, and merging those that get the same."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.step import Step
from covey.data.steps import Recode
from covey.data.table import Column
from covey_desktop.dialogs.steps.base import Draft, StepDialog, Tried
from covey_desktop.support.plain import named
from covey_desktop.widgets.form import Picker, field
from covey_desktop.widgets.parts import button, row

_MOST_CATEGORIES = 2000


def recodable(dataset: Dataset) -> dict[str, Column]:
    columns = dataset.described.columns
    return {each.name: each for each in columns if 0 < len(each.levels) <= _MOST_CATEGORIES}


class RecodeDialog(StepDialog):
    def __init__(self, parent: QWidget, draft: Draft) -> None:
        super().__init__(parent, draft)
        assert isinstance(draft.step, Recode)
        self._columns = recodable(draft.before)
        self._column = Picker("recode-column", tr("Column"))
        self._column.offer({name: name for name in self._columns}, draft.step.column)
        self.names = named(QTableWidget(0, 2), "recode-names", tr("New names"))
        self.names.setHorizontalHeaderLabels([tr("Category"), tr("New name")])
        self.names.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.names.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.names.verticalHeader().hide()
        self.names.setTabKeyNavigation(False)
        self.names.setSelectionBehavior(self.names.SelectionBehavior.SelectRows)
        self._list(dict(draft.step.mapping))
        self._column.activated.connect(lambda: self._list({}))
        self.names.itemChanged.connect(self.try_soon)
        merge = button("recode-merge", tr("Merge the selected"), self._merge)
        self.begin(
            field(tr("Column"), self._column, None), self.names, row(merge, None), grow=self.names
        )

    def step(self) -> Step:
        pairs = (
            (self._cell(at, 0).text(), self._cell(at, 1).text().strip())
            for at in range(self.names.rowCount())
        )
        return Recode(self._column.value or "", tuple(each for each in pairs if each[0] != each[1]))

    def tried(self, step: Step, monitor: Monitor) -> Tried:
        assert isinstance(step, Recode)
        columns, _, fitted = super().tried(step, monitor)
        new = next(each for each in columns if each.name == step.column)
        words = trn(
            "{count} category is left. An empty name makes its cells missing.",
            "{count} categories are left. An empty name makes its cells missing.",
            len(new.levels),
        )
        old = self.draft.before.described.column(step.column)
        return Tried([old, replace(new, name=tr("New name"))], words, fitted)

    def _cell(self, line: int, side: int) -> QTableWidgetItem:
        cell = self.names.item(line, side)
        assert cell is not None
        return cell

    def _list(self, mapping: dict[str, str]) -> None:
        levels = self._columns[self._column.value].levels if self._columns else tuple(mapping)
        self.names.setRowCount(len(levels))
        for line, level in enumerate(levels):
            old = QTableWidgetItem(level)
            old.setFlags(old.flags() & ~Qt.ItemFlag.ItemIsEditable)
            self.names.setItem(line, 0, old)
            self.names.setItem(line, 1, QTableWidgetItem(mapping.get(level, level)))

    def _merge(self) -> None:
        lines = sorted(each.row() for each in self.names.selectionModel().selectedRows())
        cells = [self._cell(line, 1) for line in lines]
        name = " + ".join(dict.fromkeys(filter(None, (each.text() for each in cells))))
        for each in cells:
            each.setText(name)
