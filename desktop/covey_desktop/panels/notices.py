"""What the user should know about the data and the result, with one-click remedies."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from covey.core.messages import tr, trc
from covey.core.notice import Notice
from covey.prepare.remedies import caption_of, remedied
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.parts import Pile, Scroller, button, column, framed, row

_MOST_SHOWN = 40


class NoticeList(Scroller):
    changed = Signal()
    model_wanted = Signal()

    def __init__(self, session: Session) -> None:
        self._lines = Pile(gap=7)
        super().__init__(column(self._lines, None, gap=0, margins=(8, 4, 8, 4)))
        named(self, "notices", tr("Notes"))
        self.notices: list[Notice] = []
        self._session = session
        for signal in (session.dataset_changed, session.prepared_changed, session.run_changed):
            signal.connect(self._list)

    def _list(self) -> None:
        session = self._session
        parts = [session.run] if session.run else [session.dataset, session.prepared]
        found = [each for part in parts if part is not None for each in part.notices]
        hidden = session.dataset.table.hidden_rows if session.dataset else None
        if hidden is not None and hidden[list(session.preparation.left_out)].sum() == hidden.sum():
            found = [each for each in found if each.code != "hidden-rows"]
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
            shown = self._session.run.prepared if self._session.run else self._session.prepared
            caption = caption_of(notice, shown.plan if shown else ())
            body.addLayout(row(button(f"remedy-{notice.remedy}", caption, remedy, "link"), None))
        return framed(row(dot, body, gap=6, grow=body))

    def _take_remedy(self, notice: Notice) -> None:
        session = self._session
        if notice.remedy == "model":
            self.model_wanted.emit()
        elif session.dataset is not None:
            changed = remedied(notice, session.dataset, session.plan, session.preparation)
            session.change_preparation(changed, trc("undo", "follow a note"), rerun=True)
