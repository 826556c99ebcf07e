"""Adding a condition that rows must meet."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from covey.core.messages import tr, trc, trn
from covey.data.steps import Filter
from covey.data.steps.filter import Comparison
from covey.prepare.filters import kept_rows
from covey.prepare.settings import Preparation
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.worker import TaskRunner
from covey_desktop.widgets.form import Picker
from covey_desktop.widgets.parts import row

COMPARISONS: dict[Comparison, str] = {
    "=": trc("filter", "is"),
    "!=": trc("filter", "is not"),
    "<": trc("filter", "is below"),
    "<=": trc("filter", "is at most"),
    ">": trc("filter", "is above"),
    ">=": trc("filter", "is at least"),
    "contains": trc("filter", "contains"),
    "missing": trc("filter", "is missing"),
    "present": trc("filter", "is not missing"),
}

_ORDERINGS = ("<", "<=", ">", ">=")
_WITHOUT_VALUE = ("missing", "present")
_MOST_SUGGESTIONS = 2000
_WORDS = tr("Only rows that meet it are clustered. The others stay in exports, with no cluster.")


class FilterDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "filter", tr("Filter rows"), _WORDS)
        self._session, self._plan = session, session.plan
        self._column = Picker("filter-column", tr("Column"))
        self._column.offer({line: each.name for line, each in enumerate(self._plan)})
        self._comparison = Picker("filter-comparison", tr("Comparison"))
        self._value = named(QLineEdit(placeholderText=tr("Value")), "filter-value", tr("Value"))
        self._outcome = named(
            plain_label(tone="muted", wrap=True), "filter-outcome", tr("Rows kept")
        )
        self._tasks = TaskRunner(self)
        self._tasks.refused.connect(self._outcome.setText)
        self.finished.connect(self._tasks.cancel)
        self._add = self.add_answers(tr("Add the filter"), self._apply)
        self.lay_out(row(self._column, self._comparison, self._value), self._outcome, None)
        self.setMinimumWidth(560)
        self._column.activated.connect(self._fit_to_column)
        self._comparison.activated.connect(self._count)
        self._value.textChanged.connect(self._count)
        self._fit_to_column()

    def _fit_to_column(self) -> None:
        column = self._plan[self._column.value].column
        ordered = column.numbers is not None
        self._comparison.offer(
            {key: words for key, words in COMPARISONS.items() if ordered or key not in _ORDERINGS},
            self._comparison.value,
        )
        completer = QCompleter(list(column.levels[:_MOST_SUGGESTIONS]), self._value)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._value.setCompleter(completer)
        self._count()

    def _filtered(self) -> Preparation:
        preparation, comparison = self._session.preparation, self._comparison.value
        value = "" if comparison in _WITHOUT_VALUE else self._value.text().strip()
        condition = Filter(self._plan[self._column.value].name, comparison, value)
        return replace(preparation, filters=(*preparation.filters, condition))

    def _count(self) -> None:
        self._value.setEnabled(self._comparison.value not in _WITHOUT_VALUE)
        self._add.setEnabled(False)
        if self._value.isEnabled() and not self._value.text().strip():
            self._tasks.cancel()
            self._outcome.setText(tr("Type a value."))
            return
        plan, preparation = self._plan, self._filtered()
        self._tasks.start(lambda _: len(kept_rows(plan, preparation)), self._show_count)

    def _show_count(self, kept: int) -> None:
        rows = len(self._plan[0].column)
        self._outcome.setText(
            trn(
                "Keeps {kept} of {count} row.",
                "Keeps {kept} of {count} rows.",
                rows,
                kept=f"{kept:,}",
            )
        )
        self._add.setEnabled(kept > 1)

    def _apply(self) -> None:
        self._session.change_preparation(self._filtered(), trc("undo", "filter rows"))
