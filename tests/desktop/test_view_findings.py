"""Profiles, Quality, and comparing two runs."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel, QToolTip
from sklearn.metrics import silhouette_score

from covey.core.palette import color_of
from covey.core.wording import number
from covey_desktop.views.cards import Link
from covey_desktop.views.comparison import ComparisonView
from covey_desktop.views.heat_cells import Cells, Heading
from covey_desktop.views.heat_table import HeatTable
from tests.desktop.viewing import (
    blobs,
    cells,
    color_at,
    csv_of,
    headings,
    looks_like,
    send_mouse,
    spot,
)


def labelled_blobs():
    header, *lines = blobs().splitlines()
    kinds = ["<b>near"] * 100 + ["far"] * 20
    return csv_of(f"{header},label", zip(lines, kinds, strict=True))


def texts_in(widget):
    labels = widget.findChildren(QLabel)
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)
    return [each.text() for each in labels]


def click_cell(desk, table, row, column):
    at = table.visualRect(table.model().index(row, column)).center()
    desk.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)


def test_a_name_typed_on_a_card_is_used_in_every_view(desk, qtbot):
    desk.open(labelled_blobs())
    desk.run("kmeans", k=3)
    field = desk.view("overview").cards[1].name
    field.selectAll()
    qtbot.keyClicks(field, "<i>East & co\r")
    assert desk.view("map").legend.entries[1] == (1, "<i>East & co", 40)
    assert cells(desk.view("table").table)[60][0] == "<i>East & co"
    assert headings(desk.view("profiles", "heat").heat)[2] == "<i>East & co"
    crossing = desk.view("quality", "labels").crossing.table
    assert headings(crossing, Qt.Orientation.Vertical)[1] == "<i>East & co"


def test_a_card_gives_the_sentence_the_rule_and_rows_to_select(desk):
    desk.open(blobs((60, 60)))
    desk.run("dbscan", eps=3, min_samples=4)
    desk.view("overview").details.click()
    cards = desk.view("overview")
    profile, card = desk.session.profiles.clusters[2], cards.cards[2]
    assert {profile.sentence, profile.rule.sentence} <= set(texts_in(card))
    card.findChildren(Link)[0].click()
    assert desk.session.selection.tolist() == [profile.typical[0]]
    cards.cards[-1].findChildren(Link)[-1].click()
    assert desk.session.selection.tolist() == [120]


def test_documents_are_described_by_their_words_and_quoted(desk):
    random = np.random.default_rng(0)
    topics = [
        ["goal", "match", "league", "coach", "striker"],
        ["bank", "loan", "rate", "stock", "bond"],
    ]
    documents = [" ".join(random.choice(topics[row >= 25], 12)) for row in range(40)]
    desk.open(csv_of("text", [(each,) for each in documents]), scale="auto", kind="text")
    desk.run("kmeans", k=2)
    card = desk.view("overview").cards[1]
    assert any(set(text.split(" · ")) == set(topics[1]) for text in texts_in(card))
    assert card.findChildren(Link)[0].words in documents[25:]


def test_many_clusters_get_their_cards_a_page_at_a_time(desk, qtbot):
    desk.open(blobs())
    desk.run("agnes", k=25)
    cards = desk.view("overview")
    qtbot.waitUntil(lambda: cards.findChild(object, "overview-more") is not None)
    assert len(cards.cards) == 24
    cards.findChild(object, "overview-more").click()
    qtbot.waitUntil(lambda: len(cards.cards) == 25)


def test_distributions_follow_the_column_chosen_by_keyboard(desk, qtbot):
    desk.open(labelled_blobs())
    desk.run("kmeans", k=3)
    page = desk.view("profiles", "columns").distributions
    seen = []
    for _ in range(3):
        seen.append((page.plot.across.measure.title, page.column.importance))
        page.grab()
        qtbot.keyClick(page.ranking, Qt.Key.Key_Down)
    assert {title for title, _ in seen} == {"x", "y", "Label"}
    assert seen == sorted(seen, key=lambda each: -each[1])


def test_the_verdict_and_every_score_come_with_how_to_read_them(desk):
    desk.open(blobs())
    run = desk.run("kmeans", k=3)
    texts, assessment = texts_in(desk.view("quality").scores), desk.session.assessment
    judgement = assessment.judgement
    assert texts[:3] == [judgement.headline, judgement.natural, judgement.steadiness]
    assert {"Min-sum", "k-median", "k-means", "k-center"} <= set(texts)
    expected = number(silhouette_score(run.prepared.space.vectors(), run.labels))
    assert texts[texts.index("Silhouette") + 1] == expected
    assert all(each.score.reading in texts for each in assessment.scores)


def test_a_click_on_the_chart_over_k_runs_with_that_k_and_keeps_the_chart(desk):
    desk.open(blobs())
    desk.run("kmeans", k=2)
    view = desk.view("quality", "k")
    series = view.chart.series
    assert series.suggested == 3
    desk.click(view.chart, 3, np.nanmean(series.values))
    assert desk.session.run.sizes.tolist() == [60, 40, 20]
    assert view.chart.series.values is series.values
    for index in range(view.curve.count()):
        view.curve.setCurrentIndex(index)
        view.curve.activated.emit(index)
        assert view.curve.currentText().startswith(view.chart.series.title)
        view.grab()


def test_the_silhouette_plot_is_coloured_by_cluster_and_selects_rows(desk):
    desk.open(blobs())
    desk.run("kmeans", k=3)
    plot = desk.view("quality", "silhouettes").silhouettes
    for label, place in enumerate((30, 80, 110)):
        assert looks_like(color_at(plot, place, 0.3), color_of(label))
    desk.drag(plot, [(60.5, 0.3), (80, 0.3), (99.5, 0.3)])
    assert desk.session.selection.tolist() == list(range(60, 100))


def test_a_plot_that_is_out_of_date_describes_nothing(desk):
    desk.open(blobs())
    desk.run("kmeans", k=3)
    plot = desk.view("quality", "silhouettes").silhouettes
    desk.session.start(desk.session.run.recipe.algorithm)
    send_mouse(plot, QEvent.Type.MouseMove, spot(plot, 30, 0.3), Qt.MouseButton.NoButton)
    assert not QToolTip.isVisible()
    desk.settle()


def test_the_cross_table_counts_rows_and_selects_a_cell(desk):
    desk.open(labelled_blobs())
    desk.run("kmeans", k=3)
    crossing = desk.view("quality", "labels").crossing
    near = headings(crossing.table).index("<b>near")
    assert [line[near] for line in cells(crossing.table)] == ["60", "40", ""]
    assert {"Adjusted Rand", "NMI", "Purity", "Jaccard", "Fowlkes-Mallows"} <= set(
        texts_in(crossing)
    )
    click_cell(desk, crossing.table, 1, near)
    assert desk.session.selection.tolist() == list(range(60, 100))


def test_two_runs_are_compared_on_linked_maps(desk, qtbot):
    desk.open(blobs())
    first, second = desk.run("agnes", k=2), desk.run("agnes", k=3)
    view, chosen = ComparisonView(), []
    qtbot.addWidget(view)
    view.rows_chosen.connect(chosen.append)
    view.resize(900, 600)
    view.show()
    view.show_runs(first, second, ("Two", "Three"))
    desk.settle()
    assert [len(each.entries) for each in view.legends] == [2, 3]
    assert "20 rows of 120 moved" in view.sentence.text()
    view.moved.click()
    view.page.buttons["moves"].click()
    click_cell(desk, view.crossing.table, 0, 0)
    view.page.buttons["maps"].click()
    assert [each.tolist() for each in chosen] == [list(range(100, 120)), list(range(60))]
    qtbot.keyClick(view.maps[0], Qt.Key.Key_Plus)
    np.testing.assert_allclose(view.maps[1].pane.viewRange(), view.maps[0].pane.viewRange())
    view.grab()


def test_a_heat_table_may_shrink_at_any_moment(qtbot):
    def square(count):
        headings = [Heading(str(each)) for each in range(count)]
        return Cells(headings, headings, [[1] * count] * count, np.zeros((count, count)), True)

    qtbot.addWidget(table := HeatTable("heat", "Heat"))
    table.show()
    for count in (9, 2):
        table.show_cells(square(count))
        table.verticalHeader().headerDataChanged(Qt.Orientation.Vertical, 0, 0)
    texts = [table.model().headerData(each, Qt.Orientation.Vertical) for each in (-1, 1, 8)]
    assert texts == [None, "1", None]
