"""What goes into a deck, a report or a workbook."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from covey.core.messages import tr
from covey.export.catalog import DECK, SECTIONS, WORKBOOK, Purpose
from covey.export.job import ReportOptions
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.dialogs.paths import file_to_open
from covey_desktop.support.plain import as_caption, named, plain_label
from covey_desktop.views.view import View
from covey_desktop.widgets.parts import Item, Line, button, column, row

_TITLES = {DECK: tr("PowerPoint deck"), WORKBOOK: tr("Excel workbook")}
_NOT_FIGURES = ("overview", "profiles", "table", "quality", "solutions")
"""Views whose content a report has anyway, or that are no pictures."""


class ReportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        purpose: Purpose,
        options: ReportOptions,
        usual_title: str,
        shown: tuple[View, bool] | None,
        then: Callable[[ReportOptions, bool], object],
    ) -> None:
        """`shown` is the view on show and whether it names rows; `then` hears if it is wanted."""
        super().__init__(parent, "report", _TITLES.get(purpose, tr("Report")))
        self._options, (view, self._figure_names_rows) = options, shown or (None, False)
        self._title = named(QLineEdit(options.title), "report-title", tr("Title"))
        self._title.setPlaceholderText(usual_title)
        self._sections = {
            name: self._tick(name, caption, name in options.sections)
            for name, caption in SECTIONS.items()
        }
        self._names = self._tick("name-rows", tr("Name individual rows"), options.name_rows)
        caption = tr("Include the figure on show: {view}", view=view.title if view else "")
        self._figure = self._tick("figure", caption, True)
        self._template = named(Line(), "report-template-name", tr("Template"))
        self._plain = button("report-no-template", tr("Remove"), lambda: self._use(None), "link")
        choose = button("report-template", tr("Choose…"), self._choose)
        why = (
            tr("Keeps names, identifiers and free text in the sheet of rows.")
            if purpose is WORKBOOK
            else tr("Names typical and borderline rows, and quotes texts.")
        )
        parts: list[Item] = [_headed(tr("Title"), self._title)]
        if purpose is DECK:
            parts.append(
                _headed(
                    tr("Template"), row(self._template, self._plain, choose, grow=self._template)
                )
            )
        if purpose is not WORKBOOK:
            self._has_figure = view is not None and view.ready and view.name not in _NOT_FIGURES
            parts.append(
                _headed(
                    tr("Sections"), *self._sections.values(), *[self._figure] * self._has_figure
                )
            )
        else:
            self._has_figure = False
        self._ok = self.add_answers(tr("Save…"), lambda: then(self._chosen(), self._with_figure()))
        self.lay_out(*parts, column(self._names, plain_label(why, "muted", wrap=True), gap=2))
        self.setMinimumWidth(460)
        for each in (*self._sections.values(), self._names):
            each.toggled.connect(self._catch_up)
        if purpose is DECK:
            self._use(options.template)
        self._catch_up()

    def _tick(self, name: str, caption: str, ticked: bool) -> QCheckBox:
        box = named(QCheckBox(as_caption(caption)), f"report-{name}", caption)
        box.setChecked(ticked)
        return box

    def _choose(self) -> None:
        if path := file_to_open(self, tr("PowerPoint template"), (".pptx", ".potx")):
            self._use(path)

    def _use(self, template: Path | None) -> None:
        self._options = replace(self._options, template=template)
        self._template.setText(template.name if template else tr("Plain white slides"))
        self._plain.setVisible(template is not None)

    def _catch_up(self) -> None:
        discreet = self._names.isChecked() or not self._figure_names_rows
        self._figure.setEnabled(discreet and self._sections["figures"].isChecked())
        self._figure.setChecked(self._figure.isEnabled())
        self._figure.setToolTip("" if discreet else tr("This figure names rows."))
        self._ok.setEnabled(any(each.isChecked() for each in self._sections.values()))

    def _with_figure(self) -> bool:
        return self._has_figure and self._figure.isChecked()

    def _chosen(self) -> ReportOptions:
        return replace(
            self._options,
            title=self._title.text(),
            sections=[name for name, each in self._sections.items() if each.isChecked()],
            name_rows=self._names.isChecked(),
        )


def _headed(caption: str, *items: Item) -> Item:
    return column(plain_label(caption, "heading"), *items, gap=6)
