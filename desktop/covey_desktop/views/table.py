"""The rows with their cluster: sorted, filtered and copied."""

from functools import partial

import numpy as np
from PySide6.QtCore import QMimeData, QStringListModel, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from covey.core.arrays import Ints
from covey.core.clustering import NOISE, UNPLACED
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.wording import bracketed
from covey.data.table import Column
from covey.inputs.kind import kind_of
from covey.plots.listing import Field, FileField, fields_of, for_clipboard, rows_holding
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named
from covey_desktop.support.worker import TaskRunner
from covey_desktop.views.computed import Computed
from covey_desktop.views.row_table import RowTable
from covey_desktop.views.rows import documents_of, to_read
from covey_desktop.views.view import WORKING, View
from covey_desktop.widgets.controls import Choice, captioned, tool_button

ALL, SELECTED = "all", "selected"
_MOST_FILTERS = 200
_READER_LINES = 9

Sorting = tuple[str, bool, bool]
"""A field's name, whether it is the file's own, and whether it falls."""


class TableView(View):
    name, title = "table", tr("Table")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.dataset is not None and kind_of(session.dataset).lists_rows

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._listings: Computed[tuple[list[Field], Ints]] = self.computed()
        self._copying = TaskRunner(self)
        self._sorting: Sorting | None = None
        self._filtered_selection = session.selection
        self._own_selection: Ints | None = None
        self._picking = False
        self.table = RowTable()
        self.table.picked.connect(self._pick)
        self.table.sort_asked.connect(self.sort_by)
        self.table.copy_asked.connect(self.copy)
        self.reader = named(QPlainTextEdit(readOnly=True), "table-reader", tr("The selected text"))
        self.reader.setTabChangesFocus(True)
        self.reader.setFixedHeight(_READER_LINES * self.fontMetrics().lineSpacing())
        self.body.addWidget(self.table)
        self.body.addWidget(self.reader)
        self.filter = Choice("table-filter", tr("Rows to show"), 20)
        self.on_change(self.filter.activated)
        captioned(self.tools, tr("Show"), self.filter)
        self.search = named(
            QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True, maxLength=200),
            "table-search",
            tr("Search the rows"),
        )
        self.search.setMaximumWidth(240)
        self.on_change(self.search.textChanged)
        self.tools.addWidget(self.search, 1)
        self.tools.addStretch()
        tip = tr("Copy the selected rows, or all that are shown, to paste into a spreadsheet.")
        self.tools.addWidget(tool_button("table-copy", tr("Copy"), tip, self.copy))

    def refresh(self) -> str | None:
        session, model = self.session, self.table.rows
        assert session.dataset is not None
        run = session.run
        if self._picking:
            self._own_selection = session.selection
        if not session.running and self.changed("filters", run):
            self.filter.offer(self._filters(run))
        # Selecting within the table must not take away the rows around the selection.
        if (
            self.changed("filter", self.filter.value)
            or session.selection is not self._own_selection
        ):
            self._filtered_selection = session.selection
        shown = self._filtered_selection if self.filter.value == SELECTED else self.filter.value
        plan = run.prepared.plan if run else session.plan
        columns = [each.column for each in plan] or list(session.dataset.table.columns)
        asked = (run, shown, self.search.text().strip(), self._sorting)
        listing = self._listings.get((plan, *asked), partial(_listing, columns, *asked))
        if listing and self.changed("listing", listing[1]):
            if self.changed("titles", plan):
                model.titles = {each.column.name: each.title for each in plan}
            self.table.show_rows(*listing, run.labels if run else None)
            self._mark_sorting()
        if self.changed("selection", self.selection, bool(model.fields)):
            fresh = self.changed("revealed", session.selection, bool(model.fields))
            self.table.show_selection(
                self.selection_mask, fresh and session.selection is not self._own_selection
            )
        if not model.fields:
            return self._listings.problem or WORKING
        if self.changed("reader", plan, session.selection):
            self._show_document(documents_of(plan))
        total, listed = len(session.dataset), len(model.order)
        rows = kind_of(session.dataset).count(total)
        self.caption.say(
            tr("{listed:,} of {rows}.", listed=listed, rows=rows)
            if listed < total
            else tr("{rows}.", rows=rows),
            tr("{count:,} selected.", count=len(session.selection)) * bool(len(session.selection)),
            tr("The most unusual come first.") * (self.filter.value == NOISE and not self._sorting),
            tr("Click a heading to sort."),
        )
        self.table.viewport().update()
        return None

    @property
    def names_rows(self) -> bool:
        return True

    def sort_by(self, column: int) -> None:
        """Rising, then falling, then back to the file's order."""
        field = self.table.rows.fields[column]
        rising = (field.name, isinstance(field, FileField), False)
        falling = (*rising[:2], True)
        self._sorting = {rising: falling, falling: None}.get(
            self._sorting or ("", True, True), rising
        )
        self.catch_up()

    def copy(self) -> None:
        model = self.table.rows
        selected = model.order[self.session.selection_mask[model.order]]
        fields, rows = model.fields, selected if len(selected) else model.order

        def deliver(texts: tuple[str, str]) -> None:
            data = _lasting_mime_data()
            data.setText(texts[0])
            if texts[1]:
                data.setHtml(texts[1])
            QGuiApplication.clipboard().setMimeData(data)
            self.caption.say(trn("Copied {count} row.", "Copied {count} rows.", len(rows)))

        self._copying.start(lambda _: for_clipboard(fields, rows), deliver)

    def _show_document(self, documents: Column | None) -> None:
        selection, text = self.session.selection, ""
        if documents is not None and len(selection) == 1:
            text = to_read(documents.texts(selection)[0])
        self.reader.setPlainText(text)
        self.reader.setVisible(bool(text))

    def _filters(self, run: Run | None) -> dict[str | int, str]:
        filters: dict[str | int, str] = {ALL: tr("All rows"), SELECTED: tr("Selected rows")}
        if run:
            unplaced, noise, *sizes = np.bincount(run.labels + 2, minlength=2).tolist()
            counts = dict(enumerate(sizes[:_MOST_FILTERS])) | {NOISE: noise, UNPLACED: unplaced}
            filters.update(
                (label, bracketed(run.name_of(label), f"{n:,}")) for label, n in counts.items() if n
            )
        return filters

    def _mark_sorting(self) -> None:
        column = _place_of(self.table.rows.fields, self._sorting)
        falling = self._sorting and self._sorting[2]
        order = Qt.SortOrder.DescendingOrder if falling else Qt.SortOrder.AscendingOrder
        self.table.horizontalHeader().setSortIndicator(-1 if column is None else column, order)

    def _pick(self, rows: Ints) -> None:
        self._picking = True
        self.session.select(rows)
        self._picking = False


def _lasting_mime_data() -> QMimeData:
    """Made by Qt: the clipboard may outlive Python, and one made here would then crash."""
    model = QStringListModel([""])
    data = model.mimeData([model.index(0)])
    data.clear()
    return data


def _place_of(fields: list[Field], sorting: Sorting | None) -> int | None:
    if sorting is None:
        return None
    names = [(each.name, isinstance(each, FileField)) for each in fields]
    return names.index(sorting[:2]) if sorting[:2] in names else None


def _listing(
    columns: list[Column],
    run: Run | None,
    shown: Ints | str | int,
    words: str,
    sorting: Sorting | None,
    monitor: Monitor,
) -> tuple[list[Field], Ints]:
    fields = fields_of(columns, run)
    rows = shown.copy() if isinstance(shown, np.ndarray) else np.arange(len(columns[0]))
    if run and isinstance(shown, int):
        rows = fields[0].ordered(np.flatnonzero(run.labels == shown), False)
    rows = rows_holding(columns, rows, words, monitor)
    if sorting and (column := _place_of(fields, sorting)) is not None:
        rows = fields[column].ordered(rows, sorting[2])
    return fields, rows
