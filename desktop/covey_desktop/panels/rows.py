"""Which rows take part: the filters, and rows left out by hand."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from covey.core.messages import tr, trc, trn
from covey_desktop.dialogs.filtering import COMPARISONS
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.menus import Commands
from covey_desktop.widgets.parts import Line, Pile, button, chip, column, row


class RowsPart(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._count = named(Line(tone="muted"), "rows-used", tr("Rows used"))
        self._conditions = Pile(gap=4)
        self._leave_out = button("leave-out", tr("Leave out"), lambda: commands.give("leave-out"))
        self._move = button(
            "move-rows", tr("Move to a cluster…"), lambda: commands.give("move-rows")
        )
        add = button("add-filter", tr("Filter…"), lambda: commands.give("filter"), "link")
        heading = row(plain_label(tr("Rows"), "heading"), self._count, add, grow=self._count)
        self.setLayout(column(heading, self._conditions, self._leave_out, self._move, gap=4))
        session.run_changed.connect(self._offer_leaving_out)
        self._move.hide()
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
        self._move.setVisible(selected > 0 and self._session.run is not None)

    def _list(self) -> None:
        preparation = self._session.preparation
        chips = []
        for index, each in enumerate(preparation.filters):
            words = f"{each.column} {COMPARISONS[each.comparison]} {each.value}"
            chips.append(
                chip(words, "remove-filter", tr("Remove the filter"), partial(self._drop, index))
            )
        if preparation.left_out:
            words = trn(
                "{count} row left out by hand",
                "{count} rows left out by hand",
                len(preparation.left_out),
            )
            chips.append(chip(words, "bring-back", tr("Bring the rows back"), self._bring_back))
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
