"""The settings of whichever columns are selected."""

import math
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from covey.core.errors import CoveyError
from covey.core.messages import tr, trc, trn
from covey.prepare.captions import ROLE_TITLES, TYPE_TITLES
from covey.prepare.matching import answers_to_order
from covey_desktop.dialogs.ordering import OrderDialog
from covey_desktop.panels.columns import ColumnList, give_role
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named
from covey_desktop.widgets.form import Picker, field, spelled_number
from covey_desktop.widgets.parts import Line, button, column, glyph_button, row

_ROLE_HELP = tr(
    "A label is a known answer to compare the clusters with. A row weight says how many rows "
    "each one stands for."
)


class ColumnEditor(QFrame):
    def __init__(self, session: Session, columns: ColumnList) -> None:
        super().__init__()
        named(self, "column-editor", tr("Column settings"))
        self.setProperty("kind", "card")
        self._session, self._columns = session, columns
        self._count = Line(tone="strong")
        self._title = self._box(
            "title", tr("Title"), tr("What views and reports call the column."), tr("Title")
        )
        self._role = Picker("column-role", tr("Role"), _ROLE_HELP)
        self._type = Picker("column-type", tr("Type"), tr("What the cells hold."))
        self._order = button(
            "column-order", tr("Put the answers in order…"), self._ask_order, "link"
        )
        self._weight = self._box(
            "weight", tr("Weight"), tr("How much the column counts; 1 is usual.")
        )
        self._codes = self._box(
            "codes",
            tr("Means missing"),
            tr("Numbers that stand for a missing cell, with spaces or semicolons between them."),
            tr("such as 999"),
        )
        self._period = self._box(
            "period",
            tr("Wraps round at"),
            tr("24 for hours, 12 for months, 360 for bearings: the end is beside the start."),
            tr("never"),
        )
        self._log = named(
            QCheckBox(tr("Take the logarithm")),
            "column-log",
            tr("Take the logarithm"),
            tr("Compares by ratio: 10 is as far from 100 as 100 is from 1,000."),
        )
        boxes = (self._weight, self._codes, self._period)
        self._fields = {each: field(each.accessibleName(), each) for each in boxes}
        close = glyph_button("column-editor-close", "close", tr("Close"), columns.clearSelection)
        heading = row(self._count, self._title, close)
        heading.setStretch(0, 1)
        heading.setStretch(1, 1)
        self.setLayout(
            column(
                heading,
                field(tr("Role"), self._role),
                field(tr("Type"), self._type),
                self._order,
                *self._fields.values(),
                self._log,
                gap=5,
                margins=(10, 8, 8, 10),
            )
        )
        self._role.activated.connect(lambda: give_role(session, self._names(), self._role.value))
        self._type.activated.connect(self._choose_type)
        self._log.clicked.connect(
            lambda ticked: self._change(trc("undo", "change log"), log=ticked)
        )
        columns.picked.connect(self._show)
        columns.chosen.connect(self._take_focus)
        self.hide()

    def _box(self, name: str, title: str, tip: str, placeholder: str = "") -> QLineEdit:
        box = named(QLineEdit(placeholderText=placeholder), f"column-{name}", title, tip)
        box.editingFinished.connect(partial(self._read, box))
        return box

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
        types = {each.column.shown_type for each in chosen}
        self._count.setText(trn("{count} column", "{count} columns", len(chosen)))
        self._count.setVisible(len(chosen) > 1)
        self._title.setVisible(len(chosen) == 1)
        tickable = self._columns.tickable
        roles = {key: title for key, title in ROLE_TITLES.items() if tickable or key != "use"}
        self._role.offer(roles, role)
        self._type.offer(TYPE_TITLES, first.column.shown_type)
        for box, text in (
            (self._title, first.title),
            (self._weight, f"{first.weight:.15g}"),
            (self._codes, " ".join(f"{code:.15g}" for code in first.missing_codes)),
            (self._period, f"{first.period:.15g}" if first.period else ""),
        ):
            if not box.isModified():
                box.setText(text)
                box.setCursorPosition(0)
        self._log.setChecked(first.log)
        measured = types == {"number"} and role == "use"
        self._order.setVisible(types <= {"category", "ordered"})
        self._fields[self._weight].setVisible(role == "use")
        self._fields[self._codes].setVisible(types == {"number"})
        self._fields[self._period].setVisible(measured and not first.battery and not first.log)
        self._log.setVisible(measured and not first.period)

    def _choose_type(self) -> None:
        if self._type.value == "ordered":
            self._ask_order()
            self._show()
        else:
            self._change(trc("undo", "change type"), type=self._type.value, order=())

    def _ask_order(self) -> None:
        dataset, chosen = self._session.dataset, self._columns.selected_columns()
        assert dataset is not None
        try:
            answers = answers_to_order(dataset.described, chosen)
        except CoveyError as refusal:
            self._session.refused.emit(str(refusal))
            return
        names = self._names()

        def take(order: tuple[str, ...]) -> None:
            changed = self._session.preparation.with_columns(*names, type="ordered", order=order)
            self._session.change_preparation(changed, trc("undo", "put answers in order"))

        OrderDialog(self.window(), answers, len(names), take).open()

    def _read(self, box: QLineEdit) -> None:
        if not (box.isModified() and self._names()):
            return
        box.setModified(False)
        text = box.text().strip()
        try:
            if box is self._title:
                self._session.retitle(self._names()[0], text)
            elif box is self._codes:
                codes = tuple(map(_number, text.replace(";", " ").replace(", ", " ").split()))
                self._change(trc("undo", "change missing codes"), missing_codes=codes)
            elif box is self._period:
                self._change(trc("undo", "change wrapping"), period=abs(_number(text or "0")))
            elif (weight := _number(text or "1")) < 0:
                raise CoveyError(tr("A column’s weight cannot be negative."))
            else:
                self._change(trc("undo", "change weight"), weight=weight)
        except CoveyError as refusal:
            self._session.refused.emit(str(refusal))
            self._show()

    def _change(self, step: str, **changes: Any) -> None:
        changed = self._session.preparation.with_columns(*self._names(), **changes)
        self._session.change_preparation(changed, step)


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(spelled_number(text))):
            return value
    except ValueError:
        pass
    raise CoveyError(tr("“{text}” is not a number.", text=text))
