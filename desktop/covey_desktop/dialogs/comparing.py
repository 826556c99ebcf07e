"""Two runs side by side."""

from PySide6.QtWidgets import QWidget

from covey.core.messages import tr
from covey.runs.carrying import have_same_rows
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.state.history import Entry
from covey_desktop.state.session import Session
from covey_desktop.views.comparison import ComparisonView
from covey_desktop.widgets.captions import count_of_clusters
from covey_desktop.widgets.form import Picker
from covey_desktop.widgets.parts import column, framed, row


def comparable(session: Session) -> list[Entry]:
    """The runs on the rows that are on show."""
    if (dataset := session.dataset) is None:
        return []
    return [each for each in session.history if have_same_rows(each.run.dataset, dataset)]


class CompareDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "compare", tr("Compare two runs"))
        entries = comparable(session)
        captions = {each: f"{each.title} · {count_of_clusters(each.run)}" for each in entries}
        second = session.entry or entries[-1]
        self._pickers = (
            Picker("compare-first", tr("First run")),
            Picker("compare-second", tr("Second run")),
        )
        first = next(each for each in reversed(entries) if each is not second)
        for picker, entry in zip(self._pickers, (first, second), strict=True):
            picker.offer(captions, entry)
            picker.activated.connect(self._show)
        self.view = ComparisonView()
        self.view.rows_chosen.connect(session.select)
        card = framed(column(self.view, margins=4), "card")
        self.add_close()
        self.lay_out(row(*self._pickers, gap=16), card, grow=card)
        self.resize(parent.size() * 0.92)
        self._show()

    def _show(self) -> None:
        first, second = (picker.value for picker in self._pickers)
        self.view.show_runs(first.named, second.named, (first.title, second.title))
