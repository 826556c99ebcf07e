"""From a survey to the meeting, in the window."""

import openpyxl
import pypdf
import pyreadstat
import pytest
from pptx import Presentation
from PySide6.QtGui import QGuiApplication

from covey.core.monitor import Monitor
from covey.project import load_project
from tests.office import everything_in
from tests.shared_data import shared_file


@pytest.mark.parametrize("name", ["airline_survey.sav", "fast_food_survey.csv"])
def test_a_survey_goes_from_opening_to_deck_cross_tabs_typing_tool_and_spss(user, name):
    user.open(shared_file(f"work/{name}"))
    user.give("find-groups")
    run = user.session.entry.named
    names = [run.name_of(label) for label in range(run.clustering.clusters)]
    assert len(set(names)) == len(names) > 1
    assert not any("…" in each or each.startswith("Cluster") for each in names)

    Presentation().save(template := user.folder / "house.pptx")
    user.give("export-deck")
    user.type("report-title", "Who they are")
    user.choose_file(template)
    user.press("report-template")
    user.press("report-figures")
    deck = user.choose_file(user.folder / "deck.pptx")
    user.press("report-ok")
    slides = Presentation(deck)
    titles = [each.shapes.title.text for each in slides.slides]
    assert titles[: 2 + len(names)] == ["Who they are", "Overview", *names]
    assert "Map" not in titles
    assert slides.slide_width == Presentation(template).slide_width

    book = openpyxl.load_workbook(user.export("export-workbook", "book.xlsx"), read_only=True)
    assert set(names) <= set(next(book["Cross-tabs"].values))

    user.give("export-typing")
    user.pick("typing-questions", 4)
    stated = user.text("typing-accuracy")
    tool = user.choose_file(user.folder / "tool.xlsx")
    user.press("typing-ok")
    card = load_project(user.export("save", "work.covey"), Monitor()).run.typing
    assert f"{card.accuracy:.0%}" in stated
    header = next(openpyxl.load_workbook(tool, read_only=True)["Batch"].iter_rows(3, 3))
    assert [each.value for each in header[1:6]] == [*card.columns, "cluster"]

    about = pyreadstat.read_sav(user.export("export-labels", "rows.sav"), metadataonly=True)[1]
    assert list(about.variable_value_labels["cluster"].values())[-len(names) :] == names


def test_rows_are_named_only_with_the_box_ticked_and_for_that_file(worked):
    assert "C0" not in everything_in(worked.export("export-report", "a.html"))
    worked.give("export-report")
    worked.press("report-name-rows")
    path = worked.choose_file(worked.folder / "b.html")
    worked.press("report-ok")
    assert "Typical: C0" in everything_in(path)
    worked.export("save", "work.covey")
    worked.open(worked.write("other.csv", (worked.folder / "shoppers.csv").read_text()))
    worked.run(k=2)
    worked.give("export-workbook")
    assert not worked.find("report-name-rows").isChecked()
    worked.press("report-cancel")


def test_a_report_has_the_figure_on_show_unless_that_names_rows(worked):
    worked.workspace.views.show_view("heat-map")
    worked.wait()
    worked.give("export-report")
    assert not worked.find("report-figure").isEnabled()
    worked.press("report-name-rows")
    path = worked.choose_file(worked.folder / "a.pdf")
    worked.press("report-ok")
    (page,) = (each for each in pypdf.PdfReader(path).pages if "Heat map" in each.extract_text())
    assert page.images[0].image.width > 800


def test_the_methods_paragraph_is_copied_with_its_references(worked):
    worked.give("copy-methods")
    text = QGuiApplication.clipboard().text()
    assert text.startswith("shoppers.csv (60 rows) was clustered with Covey")
    assert "(Ward, 1963)" in text
    assert "Ward (1963). Hierarchical grouping" in text
