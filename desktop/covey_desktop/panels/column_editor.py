"""The settings of whichever columns are selected."""

import math
from typing import Any, get_args

from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from covey.core.errors import CoveyError
from covey.core.wording import counted
from covey.data.table import ColumnType
from covey_desktop.panels.columns import ROLE_TITLES, ColumnList, give_role
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named
from covey_desktop.widgets.form import Picker, field, spelled_number
from covey_desktop.widgets.parts import Line, column, glyph_button, row

_TYPES = {each: each.capitalize() for each in get_args(ColumnType)}
_ROLE_HELP = (
    "A label is a known answer to compare the clusters with. A row weight says how many rows "
    "each one stands for."
)


class ColumnEditor(QFrame):
    def __init__(self, session: Session, columns: ColumnList) -> None:
        super().__init__()
        named(self, "column-editor", "Column settings")
        self.setProperty("kind", "card")
        self._session, self._columns = session, columns
        self._title = Line(tone="strong")
        self._role = Picker("column-role", "Role", _ROLE_HELP)
        self._type = Picker("column-type", "Type", "What the cells hold.")
        self._weight = named(
            QLineEdit(), "column-weight", "Weight", "How much the column counts; 1 is usual."
        )
        self._codes = named(
            QLineEdit(placeholderText="such as 999"),
            "column-codes",
            "Means missing",
            "Numbers that stand for a missing cell, with spaces or semicolons between them.",
        )
        self._log = named(
            QCheckBox("Take the logarithm"),
            "column-log",
            "Take the logarithm",
            "Compares by ratio: 10 is as far from 100 as 100 is from 1,000.",
        )
        self._weight_field = field("Weight", self._weight)
        self._codes_field = field("Means missing", self._codes)
        close = glyph_button("column-editor-close", "close", "Close", columns.clearSelection)
        self.setLayout(
            column(
                row(self._title, close, grow=self._title),
                field("Role", self._role),
                field("Type", self._type),
                self._weight_field,
                self._codes_field,
                self._log,
                gap=5,
                margins=(10, 5, 8, 10),
            )
        )
        self._role.activated.connect(lambda: give_role(session, self._names(), self._role.value))
        self._type.activated.connect(lambda: self._change("type", self._type.value))
        self._log.clicked.connect(lambda ticked: self._change("log", ticked))
        self._weight.editingFinished.connect(lambda: self._read(self._weight))
        self._codes.editingFinished.connect(lambda: self._read(self._codes))
        columns.picked.connect(self._show)
        columns.chosen.connect(self._take_focus)
        self.hide()

    def _names(self) -> list[str]:
        return [each.name for each in self._columns.selected_columns()]

    def _take_focus(self) -> None:
        if not self._columns.underMouse():
            self._role.setFocus()

    def _show(self) -> None:
        chosen = self._columns.selected_columns()
        self.setVisible(bool(chosen))
        if not chosen:
            return
        first, role = chosen[0], self._columns.role_of(chosen[0])
        numbers = all(each.column.type == "number" for each in chosen)
        self._title.setText(first.name if len(chosen) == 1 else counted(len(chosen), "column"))
        tickable = self._columns.tickable
        roles = {key: title for key, title in ROLE_TITLES.items() if tickable or key != "use"}
        self._role.offer(roles, role)
        self._type.offer(_TYPES, first.column.type)
        for typed, values in ((self._weight, [first.weight]), (self._codes, first.missing_codes)):
            if not typed.isModified():
                typed.setText(" ".join(f"{value:.15g}" for value in values))
        self._log.setChecked(first.log)
        self._weight_field.setVisible(role == "use")
        self._codes_field.setVisible(numbers)
        self._log.setVisible(numbers and role == "use")

    def _read(self, typed: QLineEdit) -> None:
        if not typed.isModified():
            return
        typed.setModified(False)
        try:
            if typed is self._codes:
                words = typed.text().replace(";", " ").replace(", ", " ").split()
                self._change("missing_codes", tuple(map(_number, words)))
            elif (weight := _number(typed.text() or "1")) < 0:
                raise CoveyError("A column’s weight cannot be negative.")
            else:
                self._change("weight", weight)
        except CoveyError as refusal:
            self._session.refused.emit(str(refusal))
            self._show()

    def _change(self, name: str, value: Any) -> None:
        changed = self._session.preparation.with_columns(*self._names(), **{name: value})
        self._session.change_preparation(changed, f"change {name.replace('_', ' ')}")


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(spelled_number(text))):
            return value
    except ValueError:
        pass
    raise CoveyError(f"“{text}” is not a number.")
