"""What the user should know about the data and the result, with one-click remedies."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from covey.core.notice import Notice
from covey.prepare.settings import Preparation
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.parts import Pile, Scroller, button, column, framed, row

_MOST_SHOWN = 40


class NoticeList(Scroller):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._lines = Pile(gap=7)
        super().__init__(column(self._lines, None, gap=0, margins=(8, 4, 8, 4)))
        named(self, "notices", "Notes")
        self.notices: list[Notice] = []
        self._session = session
        for signal in (session.dataset_changed, session.prepared_changed, session.run_changed):
            signal.connect(self._list)

    def _list(self) -> None:
        session = self._session
        parts = [session.run] if session.run else [session.dataset, session.prepared]
        found = [each for part in parts if part is not None for each in part.notices]
        notices = sorted(dict.fromkeys(found), key=lambda each: each.remedy is None)[:_MOST_SHOWN]
        if notices == self.notices:
            return
        self.notices = notices
        self._lines.refill([self._line(notice) for notice in notices])
        self.changed.emit()

    def _line(self, notice: Notice) -> QWidget:
        words = plain_label(notice.text, "caution" if notice.remedy else "", wrap=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dot = plain_label("•", "muted")
        dot.setAlignment(Qt.AlignmentFlag.AlignTop)
        body = column(words, gap=1)
        if notice.remedy:
            remedy = partial(self._take_remedy, notice)
            body.addWidget(button(f"remedy-{notice.remedy}", _caption(notice), remedy, "link"))
        return framed(row(dot, body, gap=6, grow=body))

    def _take_remedy(self, notice: Notice) -> None:
        changed = self._remedied(self._session.preparation, notice)
        self._session.change_preparation(changed, _caption(notice).lower(), rerun=True)

    def _remedied(self, preparation: Preparation, notice: Notice) -> Preparation:
        if notice.remedy == "components":
            return replace(preparation, components=int(notice.value or 0))
        name = notice.column or ""
        if notice.remedy == "label":
            return preparation.with_columns(name, role="label")
        codes = (*(preparation.choice(name).missing_codes or ()), notice.value)
        return preparation.with_columns(name, missing_codes=codes)


def _caption(notice: Notice) -> str:
    if notice.remedy == "components":
        return f"Reduce to {notice.value:g} principal components"
    if notice.remedy == "label":
        return "Use it as the label"
    return f"Treat {notice.value:.10g} as missing"
