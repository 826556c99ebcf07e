"""The overview, the solutions side by side, and the cross-tabs."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from covey.prepare.settings import ColumnChoice, Preparation
from covey_desktop.views.highlights import HighlightBars
from covey_desktop.views.painting import wrapped_height
from tests.desktop.viewing import cells, csv_of, headings


def shoppers():
    """Groups of 60, 40 and 20, of which the smallest weighs five times as much."""
    random = np.random.default_rng(0)
    groups = np.repeat([0, 1, 2], [60, 40, 20])
    centers = np.array([[20, 10, 10, 30], [60, 10, 40, 30], [20, 70, 40, 80]])
    values = (centers[groups] + random.normal(0, 2, (120, 4))).round(1)
    towns = np.where(groups == 1, "Ayr", "Bath")
    lines = zip(*values.T, towns, np.where(groups == 2, 5, 1), strict=True)
    return csv_of("meat,wine,fruit,fish,town,w", lines)


@pytest.fixture
def segmented(desk):
    desk.open(shoppers())
    choices = ColumnChoice("w", "weight"), ColumnChoice("town", "ignore")
    desk.session.change_preparation(Preparation(columns=choices), "choose")
    desk.run("kmeans", k=3)
    return desk


def test_a_run_on_a_table_opens_on_weighted_cards_with_bars_against_everyone_else(segmented):
    desk = segmented
    assert desk.tabs.current.name == "overview"
    assert desk.tabs.names()[:2] == ["overview", "map"]
    cards = desk.view("overview").cards
    assert [card.share.text() for card in cards] == ["30%", "20%", "50%"]
    wine = next(e for e in cards[2].findChild(HighlightBars).highlights if e.column == "wine")
    assert (float(wine.text), float(wine.others_text)) == pytest.approx((70, 10), abs=1.5)
    desk.view("map")
    desk.run("kmeans", k=2)
    assert desk.tabs.current.name == "map"


def test_a_long_name_wraps_on_its_card(segmented):
    name = "People who buy a great deal of wine and fish at weekends, but seldom any meat at all"
    segmented.session.rename(0, name)
    field = segmented.view("overview").cards[0].name
    assert field.text() == name
    assert field.height() >= wrapped_height(field.font(), field.width() - 8, name) > 30


def test_one_click_adopts_a_solution_with_the_colours_that_it_had(segmented):
    desk = segmented
    view = desk.view("solutions")
    shown = view.shown
    assert [len(each.names) for each in shown.columns] == list(range(2, 9))
    assert view.chart.flow.sizes[1].tolist() == [60, 40, 100]
    assert shown.columns[1].solution.steadiness > 0.95 > shown.columns[5].solution.steadiness
    view.findChild(object, "solution-use-4").click()
    run = desk.view("solutions").session.run
    assert run.clustering is shown.columns[2].solution.run.clustering
    assert list(run.colors[:4]) == shown.columns[2].colors
    assert set(shown.columns[1].colors) < set(shown.columns[2].colors)


def test_cross_tabs_give_every_category_with_letters_an_index_and_a_search(segmented, qtbot):
    view = segmented.view("profiles", "tables")
    qtbot.keyClicks(view.search, "ayr")
    table = segmented.view("profiles").tables
    rows = headings(table, Qt.Orientation.Vertical)
    assert rows[0].lower() == "town"
    assert cells(table)[rows.index("Ayr")] == ["20%", "0%", "100%", "0%"]
    assert table.cells.marks[rows.index("Ayr")][2] == "AC"
    view.figures.choose("index")
    assert cells(segmented.view("profiles").tables)[rows.index("Ayr")] == ["100", "0", "500", "0"]


def test_a_question_that_has_scrolled_out_of_sight_is_named_in_the_corner(segmented):
    table = segmented.view("profiles").tables
    wine = headings(table, Qt.Orientation.Vertical).index("Wine")
    table.verticalScrollBar().setValue(table.verticalHeader().sectionPosition(wine + 1) + 1)
    assert table.corner.text() == "Wine"
