"""Putting the values of one column, or of many, into order."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from covey.core.messages import tr, trn
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.support.plain import named
from covey_desktop.widgets.parts import button, column, row

_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class OrderDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        answers: Sequence[tuple[str, bool]],
        columns: int,
        take: Callable[[tuple[str, ...]], object],
    ) -> None:
        """`answers` are the values as they stand, each with whether it counts."""
        title = trn(
            "Put the answers in order", "Put the answers of {count} columns in order", columns
        )
        words = tr(
            "Drag them into order, with the lowest at the top. Untick any, such as “Don’t know”, "
            "that should count as missing."
        )
        super().__init__(parent, "order", title, words)
        self._list = named(QListWidget(), "order-answers", tr("Answers"))
        self._list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self._list.setSpacing(2)
        for answer, counts in answers:
            QListWidgetItem(answer, self._list).setCheckState(_TICKS[counts])
        self._list.setCurrentRow(0)
        moves = column(
            button("order-up", tr("Up"), partial(self._move, -1)),
            button("order-down", tr("Down"), partial(self._move, 1)),
            button("order-reverse", tr("Reverse"), self._reverse),
            None,
        )
        self._ok = self.add_answers(tr("Use this order"), lambda: take(self.order))
        self._ok.setEnabled(len(self.order) > 1)
        self._list.itemChanged.connect(lambda: self._ok.setEnabled(len(self.order) > 1))
        body = row(self._list, moves, grow=self._list)
        self.lay_out(body, grow=body)

    @property
    def order(self) -> tuple[str, ...]:
        items = map(self._list.item, range(self._list.count()))
        return tuple(each.text() for each in items if each.checkState() == _TICKS[True])

    def _move(self, by: int) -> None:
        line = self._list.currentRow()
        if line >= 0 and 0 <= line + by < self._list.count():
            self._list.insertItem(line + by, self._list.takeItem(line))
            self._list.setCurrentRow(line + by)

    def _reverse(self) -> None:
        for line in range(self._list.count()):
            self._list.insertItem(0, self._list.takeItem(line))
