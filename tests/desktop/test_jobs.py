"""The start screen's seven jobs, each from its sample to what is handed over."""

from collections import Counter
from datetime import date
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pypdf
import pytest
from pptx import Presentation
from sklearn.metrics import adjusted_rand_score

from covey_desktop.support.samples import JOBS
from tests.desktop.hands import Mouse
from tests.desktop.using import rows_of

SAMPLES = JOBS[0].path.parent


@pytest.fixture
def hand(user):
    user.window.resize(1366, 768)
    user.wait()
    return Mouse(user)


def names_in(user):
    return [line.title for line in user.lines("clusters")]


def column(rows, name):
    return [row[name] for row in rows]


def test_a_weighted_survey_becomes_a_deck_and_a_typing_tool(user, hand):
    hand.press("sample-survey")
    assert not user.sees("next-step")
    hand.press("remedy-weight")
    hand.press("find-groups")
    assert "typing tool" in user.text("next-step")
    hand.rename(0, "In a hurry")
    names, labels = names_in(user), user.session.run.labels
    assert len(names) == 4

    slides = Presentation(hand.export("export-deck", "deck.pptx")).slides
    assert [each.shapes.title.text for each in slides][1:6] == ["Overview", *names]
    weights = np.array(column(rows_of(SAMPLES / "survey.csv"), "Weight"), float)
    weighted, plain = (
        f"{each:.0%}" for each in (weights[labels == 0].sum() / weights.sum(), np.mean(labels == 0))
    )
    said = " ".join(each.text for each in slides[2].shapes if each.has_text_frame)
    assert plain != weighted in said

    tool = openpyxl.load_workbook(hand.export("export-typing", "tool.xlsx"), read_only=True)
    card = user.session.run.typing
    assert card.accuracy > 0.9
    assert len(card.columns) < len(user.used)
    asked = {cell for line in tool["One person"].values for cell in line}
    assert set(card.columns) <= asked


def test_order_lines_become_segments_and_next_month_s_movers(user, hand):
    hand.press("sample-orders")
    hand.press("take-suggestion")
    hand.press("find-groups")
    assert any("big spenders" in each.lower() for each in names_in(user))
    segments = rows_of(hand.export("export-labels", "segments.csv"))
    before = {row["Customer"]: row["cluster name"] for row in segments}
    assert len(segments) == len(before) == 400

    user.choose_file(later := SAMPLES / "orders-next-month.csv")
    hand.give("assign")
    stated = user.text("movers-sentence")
    path = user.choose_file(user.folder / "july.csv")
    hand.press("assign-ok")
    july = rows_of(path)
    assert {row["Customer"]: row["previous cluster name"] for row in july} == before
    moved = [row for row in july if row["cluster"] != row["previous cluster"]]
    assert stated.startswith(f"{len(moved)} rows")
    ordered = {row["Customer"] for row in rows_of(later) if row["Date"] >= "2025-07"}
    woken = {row["Customer"] for row in moved if "lapsed" in row["previous cluster name"].lower()}
    assert len(woken & ordered) >= max(5, 0.9 * len(woken))


def test_comments_become_themes_counted_by_hotel(user, hand):
    hand.press("sample-reviews")
    hand.press("find-groups")
    view = hand.view("topics")
    assert view.by.value == "Hotel"
    rows = rows_of(hand.export("export-labels", "themes.csv"))
    counted = Counter((row["cluster name"], row["Hotel"]) for row in rows)
    names, hotels = names_in(user), view.counts.captions
    assert view.counts.counts[:-1].tolist() == [[counted[n, h] for h in hotels] for n in names]
    (theme,) = {row["cluster name"] for row in rows if "noise" in row["Review"].lower()}
    assert max(hotels, key=lambda hotel: counted[theme, hotel]) == "Station"


def test_stores_become_equal_territories(user, hand):
    hand.press("sample-stores")
    hand.pick("method", "balanced")
    hand.type("cluster-count", "8")
    assert "share out the load" in user.text("why")
    assert (user.text("verdict"), user.text("balanced-tolerance")) == ("Even shares", "5%")
    book = openpyxl.load_workbook(hand.export("export-labels", "territories.xlsx"))
    heading, *rows = book.active.values
    loads = Counter(row[heading.index("cluster name")] for row in rows)
    assert (len(loads), loads.total()) == (8, 400)
    assert all(abs(each / 50 - 1) <= 0.05 for each in loads.values())
    assert {"Berlin", "Hamburg", "Munich"} <= loads.keys()
    (page,) = pypdf.PdfReader(hand.export("export-view", "map.pdf")).pages
    assert all(name in page.extract_text() for name in loads)


def test_genes_become_a_journal_s_heat_map(user, hand):
    hand.press("sample-genes")
    hand.give("most-variable")
    hand.press("wide-ok")
    hand.press("find-groups")
    samples = rows_of(SAMPLES / "genes.csv")
    assert adjusted_rand_score(column(samples, "Tissue"), user.session.run.labels) == 1
    assert not any("score" in each.lower() for each in names_in(user))
    assert hand.view("heat-map").scaling.value == "columns"

    drawing = ElementTree.parse(hand.export("export-view", "figure.svg"))
    assert drawing.getroot().get("width") == "18cm"
    words = {each.text.strip() for each in drawing.findall(".//{*}text")}
    genes = list(samples[0])[2:]
    genes.sort(key=lambda gene: -np.var(np.array(column(samples, gene), float)))
    assert words.intersection(genes) == set(genes[:50])
    assert {*column(samples, "Sample"), *column(samples, "Tissue")} <= words


def test_hourly_readings_become_kinds_of_day(user, hand):
    hand.press("sample-readings")
    hand.press("take-suggestion")
    hand.press("find-groups")
    assert len(hand.view("curves").curves.series.labels) == 24
    days = rows_of(hand.export("export-labels", "days.csv"))
    assert len(days) == 182
    weekdays = {name: set() for name in names_in(user)}
    for day in days:
        weekdays[day["cluster name"]].add(date.fromisoformat(day["Day"]).isoweekday())
    assert list(weekdays.values()) == [{1, 2, 3, 4, 5}, {6, 7}, {6}]
    assert names_in(user)[2] == "Peaks at 20:00"


def test_a_network_goes_to_gephi_with_its_node_table(user, hand):
    hand.press("sample-colleagues")
    user.choose_file(people := SAMPLES / "colleagues-people.csv")
    hand.press("add-node-table")
    hand.press("join-ok")
    assert not user.sees("add-node-table")
    hand.press("find-groups")

    graph = ElementTree.parse(hand.export("export-network", "communities.gexf"))
    titles = {each.get("id"): each.get("title") for each in graph.findall(".//{*}attribute")}
    nodes = {
        node.get("label"): {
            titles[each.get("for")]: each.get("value") for each in node.findall(".//{*}attvalue")
        }
        for node in graph.findall(".//{*}node")
    }
    assert len(graph.findall(".//{*}edge")) == len(rows_of(SAMPLES / "colleagues.csv"))
    for person in rows_of(people):
        node = nodes.pop(person["Person"])
        assert (node["Team"], node["Office"]) == (person["Team"], person["Office"])
        assert node["cluster_name"].startswith(f"{person['Team']}, around P")
    assert not nodes
