"""The data panel: what was read, and how it is prepared."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from covey.core.messages import tr
from covey.inputs.kind import kind_of
from covey_desktop.panels.column_editor import ColumnEditor
from covey_desktop.panels.columns import ColumnList
from covey_desktop.panels.preparing import PreparingPart
from covey_desktop.panels.rows import RowsPart
from covey_desktop.panels.steps import StepsPart, Suggestion
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.captions import size_of
from covey_desktop.widgets.form import Picker
from covey_desktop.widgets.menus import Commands
from covey_desktop.widgets.parts import (
    Line,
    Scroller,
    button,
    column,
    framed,
    glyph_button,
    row,
    rule,
)

_COLUMNS_WORTH_SEARCHING = 12
_INSET = (14, 0, 14, 0)


class DataPanel(QWidget):
    sheet_chosen = Signal(str)

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        named(self, "data-panel", tr("Data"))
        self.setMinimumWidth(250)
        self._session = session
        self._name = named(Line(tone="strong"), "data-name", tr("File"))
        self._size = named(Line(tone="muted"), "data-size", tr("Size"))
        self._sheet = Picker("data-sheet", tr("Sheet"), tr("The sheet of the workbook."))
        self._sheet.activated.connect(lambda: self.sheet_chosen.emit(self._sheet.value))
        reading = button(
            "show-reading",
            tr("Preview…"),
            lambda: commands.give("reading"),
            "link",
            tr("See how the file was read, and correct it."),
        )
        self.steps, self.suggestion = StepsPart(session, commands), Suggestion(session)
        self._node_table = button(
            "add-node-table",
            tr("Add a table about the nodes…"),
            lambda: commands.give("join"),
            "link",
            tr("Its columns describe the communities, and go with them to Gephi."),
        )
        size = row(self._size, reading, grow=self._size)
        source = column(self._name, size, self._sheet, self.suggestion, self._node_table, gap=3)
        source.setContentsMargins(14, 12, 14, 9)

        self.columns = ColumnList(session)
        self.columns.setMinimumHeight(120)
        self._used = named(Line(tone="muted"), "columns-used", tr("Columns used"))
        more = glyph_button("data-more", "more", tr("More about the data"))
        more.setMenu(commands.menus["data"])
        self._search = named(
            QLineEdit(placeholderText=tr("Find a column")),
            "column-search",
            tr("Find a column"),
        )
        self._search.textChanged.connect(self.columns.seek)
        heading = row(plain_label(tr("Columns"), "heading"), self._used, more, grow=self._used)
        self._columns_part = framed(
            column(
                column(heading, self._search, gap=4, margins=_INSET),
                row(self.columns, margins=(6, 0, 4, 0)),
                column(ColumnEditor(session, self.columns), margins=(8, 0, 8, 0)),
                2,
                rule(),
                gap=4,
                margins=(0, 6, 0, 0),
            )
        )
        self._rows = RowsPart(session, commands)
        lower = column(
            PreparingPart(session), self._rows, self.steps, None, gap=6, margins=(14, 10, 14, 8)
        )
        self._lower = Scroller(lower)
        parts = (source, rule(), self._columns_part, self._lower)
        self.setLayout(column(*parts, gap=0, grow=self._columns_part))
        session.dataset_changed.connect(self._show_dataset)
        session.plan_changed.connect(self._count_columns)
        self.columns.picked.connect(self._keep_in_sight)

    def _show_dataset(self) -> None:
        dataset = self._session.dataset
        self._search.clear()
        if dataset is None:
            return
        self._name.setText(dataset.name)
        self._size.setText(size_of(dataset))
        self._sheet.offer({each: each for each in dataset.sheets}, dataset.reading.sheet)
        self._sheet.setVisible(len(dataset.sheets) > 1)
        self._search.setVisible(len(dataset.described.columns) > _COLUMNS_WORTH_SEARCHING)
        only_names = not self.columns.tickable and len(dataset.described.columns) < 2
        self._columns_part.setVisible(kind_of(dataset).lists_rows and not only_names)
        self._node_table.setVisible(kind_of(dataset).layout == "network" and only_names)
        for each in (self._rows, self.steps):
            each.setVisible(kind_of(dataset).lists_rows)

    def _count_columns(self) -> None:
        plan = self._session.plan
        used = sum(each.role == "use" for each in plan)
        words = tr("{used} of {columns} used", used=f"{used:,}", columns=f"{len(plan):,}")
        self._used.setText(words if plan and self.columns.tickable else "")

    def _keep_in_sight(self) -> None:
        """The column editor takes its room from the list."""
        if self.columns.selected_lines() and (layout := self._columns_part.layout()):
            layout.activate()
            self.columns.scrollTo(self.columns.currentIndex())
