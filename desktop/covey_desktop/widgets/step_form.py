"""The form of a step's settings, whose columns are picked from a table."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QWidget,
    QWidgetAction,
)

from covey.core.messages import tr, trn
from covey.core.params import Setting, settings_of
from covey.data.step import ColumnParam, Step
from covey.data.table import Table
from covey_desktop.support.plain import as_caption, named
from covey_desktop.widgets.form import AUTOMATIC, Picker, field
from covey_desktop.widgets.parts import column
from covey_desktop.widgets.settings_form import Editor

FIELD_WIDTH = 200
_NO_COLUMN = tr("None")


class StepForm(QWidget):
    """`unset` says what a column that is left unchosen means, where that is not “Automatic”."""

    edited = Signal()

    def __init__(self, step: Step, table: Table, unset: Mapping[str, str]) -> None:
        super().__init__()
        self._step = step
        self._settings = {
            name: each for name, each in settings_of(type(step)).items() if not each.param.advanced
        }
        self._readers: dict[str, Callable[[], Any]] = {}
        fields = [
            self._field(each, table, unset.get(name)) for name, each in self._settings.items()
        ]
        self.setLayout(column(*fields, gap=6))

    def step(self) -> Step:
        """As it is set, or a `CoveyError`."""
        return replace(self._step, **{name: read() for name, read in self._readers.items()})

    def _field(self, setting: Setting, table: Table, unset: str | None) -> QWidget:
        param, value = setting.param, getattr(self._step, setting.name)
        name = f"{self._step.name}-{setting.name}"
        if not isinstance(param, ColumnParam):
            editor = Editor(setting, name, self.edited.emit)
            editor.show(value)
            if isinstance(editor.control, QLineEdit):
                editor.control.textEdited.connect(self.edited)
            self._readers[setting.name] = lambda: setting.accept(editor.read())
            return editor.laid_out(FIELD_WIDTH)
        names = [each.name for each in table.columns if not param.types or each.type in param.types]
        if param.many:
            several = Ticks(names, value or (), AUTOMATIC if setting.optional else _NO_COLUMN)
            several.edited.connect(self.edited)
            self._readers[setting.name] = lambda: several.ticked or setting.default
            return field(param.label, named(several, name, param.label, param.help), FIELD_WIDTH)
        picker = Picker(name, param.label, param.help)
        first = {"": unset or AUTOMATIC} if setting.optional else {}
        picker.offer(first | {each: each for each in names}, value or "")
        picker.activated.connect(self.edited)
        self._readers[setting.name] = lambda: picker.value or setting.default
        return field(param.label, picker, FIELD_WIDTH)


class Ticks(QPushButton):
    """A drop-down list in which several names can be ticked."""

    edited = Signal()

    def __init__(self, names: list[str], ticked: tuple[str, ...], empty: str) -> None:
        super().__init__(autoDefault=False)
        self.setProperty("kind", "ticks")
        self.ticked, self._names, self._empty = ticked, names, empty
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.itemChanged.connect(self._note)
        menu = QMenu(self)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.list)
        menu.addAction(holder)
        menu.aboutToShow.connect(self.fill)
        self.setMenu(menu)

        self._caption()

    def fill(self) -> None:
        """Left until the list is opened, since a table may have thousands of columns."""
        for name in self._names[self.list.count() :]:
            item = QListWidgetItem(name)
            item.setCheckState(
                Qt.CheckState.Checked if name in self.ticked else Qt.CheckState.Unchecked
            )
            self.list.addItem(item)
        self.list.setFocus()

    def _note(self, item: QListWidgetItem) -> None:
        ticked = set(self.ticked) - {item.text()}
        if item.checkState() == Qt.CheckState.Checked:
            ticked.add(item.text())
        self.ticked = tuple(name for name in self._names if name in ticked)
        self._caption()
        self.edited.emit()

    def _caption(self) -> None:
        words = ", ".join(ticked := self.ticked) or self._empty
        if ticked and self.fontMetrics().horizontalAdvance(words[:200]) > FIELD_WIDTH - 40:
            words = trn("{count} column", "{count} columns", len(ticked))
        self.setText(as_caption(words))
