"""Real files from opening to hand-over in the whole window, by keyboard alone."""

from collections import Counter
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog
from sklearn.metrics import adjusted_rand_score

from covey_desktop.support.theme import theme
from tests.desktop.hands import Keyboard
from tests.desktop.using import rows_of
from tests.shared_data import shared_file


@pytest.fixture
def hand(user):
    return Keyboard(user)


def test_customers_are_segmented_and_handed_over_in_a_workbook(user, hand):
    hand.open(shared_file("tables/marketing_campaign.csv"))
    hand.press("find-groups")
    assert 2 <= len(user.sizes) <= 8
    assert min(user.sizes) > 100
    assert user.text("verdict")
    profiles = hand.view("profiles")
    hand.press("profiles-page-heat")
    assert profiles.heat.isVisible()
    hand.rename(1, "Best customers")

    workbook = openpyxl.load_workbook(hand.export("export-workbook", "segments.xlsx"))
    assert user.sees("show-folder")
    heading, *rows = workbook["Rows"].values
    assert len(rows) == 2240
    names = Counter(row[heading.index("cluster name")] for row in rows)
    assert names["Best customers"] == user.sizes[1]


def test_a_clustered_heat_map_is_drawn_for_a_paper(user, hand):
    hand.give("look-dark")
    assert theme().dark
    hand.open(shared_file("tables/NCI60.csv"))
    hand.pick("method", "agnes")
    hand.press("run")
    assert hand.views.current.name == "dendrogram"
    hand.view("heat-map")
    hand.type("cluster-count", "5")
    assert len(user.sizes) == 5
    hand.give("enlarge")
    assert hand.views.current.plot.leaves_named

    drawing = ElementTree.parse(hand.export("export-view", "figure.svg"))
    words = Counter(each.text.strip() for each in drawing.findall(".//{*}text"))
    assert (words["MELANOMA"], words["RENAL"], words["COLON"]) == (9, 10, 8)  # and once in the key
    with Image.open(hand.export("export-view", "figure.png")) as figure:
        assert figure.getpixel((0, 0)) == (255, 255, 255)
        assert figure.info["dpi"][0] == pytest.approx(300, abs=1)


def test_the_topics_of_news_stories_are_found_and_read(user, hand):
    hand.open(shared_file("text/reuters.csv.gz"))
    hand.press("auto-options")
    hand.type("cluster-count", "12")
    assert len(user.sizes) == 12
    words = {word for each in user.session.profiles.clusters for word in each.words}
    assert {"oil", "trade", "shares"} <= words

    hand.view("overview")
    typical = int(user.session.profiles.clusters[0].typical[0])
    hand.press(f"profile-row-{typical + 1}")
    story = user.session.dataset.table.columns[1].texts(np.array([typical]))[0]
    view = hand.view("table")
    assert view.reader.toPlainText().split()[:50] == story.split()[:50]
    assert 0 <= view.table.rowViewportPosition(typical) < view.table.viewport().height()
    assert len(rows_of(hand.export("export-labels", "topics.csv"))) == 8293


def test_the_conferences_of_a_football_network_are_found(user, hand):
    hand.open(shared_file("graphs/football.edges.csv"))
    hand.press("find-groups")
    assert hand.views.current.name == "network"
    assert hand.view("matrix").ready

    teams = rows_of(hand.export("export-labels", "conferences.csv"))
    truth = {row["node"]: row["group"] for row in rows_of(shared_file("graphs/football.truth.csv"))}
    found = [row["cluster"] for row in teams]
    assert adjusted_rand_score([truth[row["node"]] for row in teams], found) > 0.8


def test_a_photo_is_cut_into_regions(user, hand):
    hand.open(shared_file("images/astronaut.png"))
    hand.pick("image-pixels_by", "regions")
    hand.press("find-groups")
    hand.press("image-colours-outlines")
    view = hand.views.current
    assert 0.01 < np.mean(view.result.dots != view.original.dots) < 0.2

    with Image.open(hand.export("export-image", "regions.png")) as image:
        assert image.size == (512, 512)
        assert len(image.convert("RGB").getcolors()) == len(user.sizes) > 2
        pixels = np.asarray(image.convert("RGB"))
    assert np.all(pixels[1:] == pixels[:-1], axis=2).mean() > 0.95


@pytest.mark.parametrize("command", ["export-deck", "most-variable", "export-typing"])
def test_enter_presses_a_dialog_s_main_button(user, command):
    user.open()
    user.run(k=2)
    user.choose_file(None)
    user.give(command)
    (dialog,) = (each for each in user.window.findChildren(QDialog) if each.isVisible())
    with user.qtbot.waitSignal(dialog.accepted):
        user.qtbot.keyClick(dialog.focusWidget() or dialog, Qt.Key.Key_Return)


def test_the_export_s_shortcut_works_from_the_number_of_clusters(user):
    user.open()
    user.run(k=2)
    path, box = user.choose_file(user.folder / "rows.csv"), user.find("cluster-count")
    box.setFocus()
    user.qtbot.keyClick(box, Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    user.wait()
    assert path.exists()
