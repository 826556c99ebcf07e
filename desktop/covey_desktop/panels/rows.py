"""Which rows take part: the filters, and rows left out by hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from covey.core.messages import tr, trc, trn
from covey_desktop.dialogs.filtering import COMPARISONS
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.menus import Commands
from covey_desktop.widgets.parts import Line, Pile, button, column, framed, glyph_button, row


class RowsPart(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._count = named(Line(tone="muted"), "rows-used", tr("Rows used"))
        self._conditions = Pile(gap=4)
        self._leave_out = button("leave-out", tr("Leave out"), lambda: commands.give("leave-out"))
        add = button("add-filter", tr("Filter…"), lambda: commands.give("filter"), "link")
        heading = row(plain_label(tr("Rows"), "heading"), self._count, add, grow=self._count)
        self.setLayout(column(heading, self._conditions, self._leave_out, gap=4))
        session.preparation_changed.connect(self._list)
        session.selection_changed.connect(self._offer_leaving_out)
        session.preview.changed.connect(self._count_rows)
        self._leave_out.hide()

    def _count_rows(self) -> None:
        dataset, prepared = self._session.dataset, self._session.preview.prepared
        if dataset is None or prepared is None:
            self._count.setText("")
        elif len(prepared.rows) == len(dataset) or prepared.stand_ins is not None:
            self._count.setText(tr("all used"))
        else:
            self._count.setText(trn("{count} used", "{count} used", len(prepared.rows)))

    def _offer_leaving_out(self) -> None:
        selected = len(self._session.selection)
        self._leave_out.setText(
            trn("Leave out {count} selected row", "Leave out {count} selected rows", selected)
        )
        self._leave_out.setVisible(selected > 0)

    def _list(self) -> None:
        preparation = self._session.preparation
        chips = []
        for index, each in enumerate(preparation.filters):
            words = f"{each.column} {COMPARISONS[each.comparison]} {each.value}"
            chips.append(
                _chip(words, "remove-filter", tr("Remove the filter"), partial(self._drop, index))
            )
        if preparation.left_out:
            words = trn(
                "{count} row left out by hand",
                "{count} rows left out by hand",
                len(preparation.left_out),
            )
            chips.append(_chip(words, "bring-back", tr("Bring the rows back"), self._bring_back))
        self._conditions.refill(chips)

    def _drop(self, index: int) -> None:
        preparation = self._session.preparation
        filters = preparation.filters[:index] + preparation.filters[index + 1 :]
        self._session.change_preparation(
            replace(preparation, filters=filters), trc("undo", "remove filter")
        )

    def _bring_back(self) -> None:
        changed = replace(self._session.preparation, left_out=())
        self._session.change_preparation(changed, trc("undo", "bring rows back"))


def _chip(words: str, name: str, title: str, remove: Callable[[], None]) -> QWidget:
    line, close = Line(words), glyph_button(name, "close", title, remove)
    return framed(row(line, close, margins=(8, 1, 2, 1), grow=line), "card")
