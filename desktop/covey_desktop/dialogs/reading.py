"""The preview of how a file is read, in which every decision can be overruled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.params import build, values_of
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.inputs.opening import open_dataset
from covey_desktop.dialogs.dialog import Dialog, Role
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.worker import TaskRunner
from covey_desktop.widgets.captions import size_of
from covey_desktop.widgets.cells import CellsTable
from covey_desktop.widgets.form import Picker, field
from covey_desktop.widgets.parts import Progress, Scroller, column, framed, row, set_look
from covey_desktop.widgets.settings_form import Form

_ENCODINGS = {
    "utf-8": tr("Unicode (UTF-8)"),
    "utf-16": tr("Unicode (UTF-16)"),
    "windows-1252": tr("Western European"),
    "windows-1250": tr("Central European"),
    "windows-1251": tr("Cyrillic"),
    "gbk": tr("Simplified Chinese (GBK)"),
    "big5": tr("Traditional Chinese (Big5)"),
    "shift_jis": tr("Japanese (Shift-JIS)"),
    "euc-kr": tr("Korean"),
}
_SEPARATORS = {
    ",": tr("Comma"),
    ";": tr("Semicolon"),
    "tab": tr("Tab"),
    "space": tr("Spaces"),
    "|": tr("Bar"),
    "none": tr("None: one column"),
}
_OF_SOME_FORMATS = ("encoding", "separator", "header", "skip", "footer")
_FIELD_WIDTH = 220

_WORDS = tr(
    "Check the headings, the first and last rows, and each column’s type. Missing cells are tinted."
)


class ReadingDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        source: Path | bytes,
        options: ReadOptions,
        dataset: Dataset | None,
        take: Callable[[Dataset, ReadOptions], object],
    ) -> None:
        """`dataset` is the source as read under `options`, if that is at hand."""
        super().__init__(parent, "reading", tr("How the file is read"), _WORDS)
        self._source, self._options, self._dataset = source, options, dataset
        self._take, self._confirmed = take, False
        self._progress = Progress("reading-progress")
        self._progress.hide()
        self._tasks = TaskRunner(self)
        self._tasks.refused.connect(self._refuse)
        self._tasks.ticked.connect(lambda: self._progress.show_share(self._tasks.progress[1]))
        self._tasks.busy_changed.connect(lambda: self._progress.setVisible(self._tasks.busy))
        self.finished.connect(self._tasks.cancel)
        self._form = Form(ReadOptions, "reading", folding=False, width=_FIELD_WIDTH)
        self._form.withhold(("sheet",))
        self._form.show_values(values_of(options))
        self._form.suggest("encoding", _ENCODINGS)
        self._form.suggest("separator", _SEPARATORS)
        self._form.edited.connect(self._edit)
        self._sheet = Picker("reading-sheets", tr("Sheet"))
        self._sheet.activated.connect(self._choose_sheet)
        self._sheet_field = field(tr("Sheet"), self._sheet, _FIELD_WIDTH)
        self._form.basic.insertWidget(1, self._sheet_field)
        self._sheet_field.hide()
        self.table = table = CellsTable("reading-cells", tr("The cells as read"))
        self._outcome = named(plain_label(wrap=True), "reading-outcome", tr("What was read"))
        self._notes = named(plain_label(tone="muted", wrap=True), "reading-notes", tr("Notes"))
        notes = Scroller(column(self._notes, None))
        settings = framed(column(self._form, 6, self._outcome, self._progress, notes, grow=notes))
        settings.setFixedWidth(350)
        body = row(settings, table, gap=20, grow=table)
        self.add_button("cancel", tr("Cancel"), self.reject, Role.RejectRole)
        self._use = self.add_button("ok", tr("Use this"), self._confirm, Role.AcceptRole)
        self.lay_out(body, grow=body)
        self.resize(1080, 630)
        if dataset is None:
            self._read()
        else:
            self._show(dataset)

    def _confirm(self) -> None:
        """The click may have only just finished an edit, whose reading is then waited for."""
        self._confirmed = self._tasks.busy
        if self._dataset is not None and not self._confirmed:
            self.answer(partial(self._take, self._dataset, self._options))

    def _edit(self) -> None:
        try:
            options = build(ReadOptions, self._form.values() | {"sheet": self._options.sheet})
        except CoveyError as refusal:
            self._refuse(str(refusal))
            return
        if options != self._options or (self._dataset is None and not self._tasks.busy):
            self._options = options
            self._read()

    def _choose_sheet(self) -> None:
        self._options = replace(self._options, sheet=self._sheet.value)
        self._read()

    def _read(self) -> None:
        source, options = self._source, self._options
        self._use.setEnabled(False)
        self._outcome.setText(tr("Reading…"))
        self._tasks.start(lambda monitor: open_dataset(source, options, monitor), self._show)

    def _show(self, dataset: Dataset) -> None:
        self._dataset = dataset
        given, taken = values_of(self._options), values_of(dataset.reading)
        idle = [name for name in _OF_SOME_FORMATS if given[name] is None and taken[name] is None]
        self._form.show_values(given, taken)
        self._form.withhold(("sheet", *idle))
        self._sheet.offer({each: each for each in dataset.sheets}, dataset.reading.sheet)
        self._sheet_field.setVisible(bool(dataset.sheets))
        self._say(size_of(dataset), "strong", dataset)
        if self._confirmed:
            self._confirm()

    def _refuse(self, message: str) -> None:
        self._tasks.cancel()
        self._dataset, self._confirmed = None, False
        self._say(message, "caution", None)

    def _say(self, outcome: str, tone: str, dataset: Dataset | None) -> None:
        self._outcome.setText(outcome)
        set_look(self._outcome, "tone", tone)
        self._notes.setText("" if dataset is None else "\n\n".join(map(str, dataset.notices)))
        self.table.show_columns(() if dataset is None else dataset.described.columns)
        self._use.setEnabled(dataset is not None)
