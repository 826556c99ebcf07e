import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tests.desktop.viewing import blobs, cells, csv_of, headings

Keys = Qt.KeyboardModifier


def sort(desk, heading):
    table = desk.view("table").table
    header = table.horizontalHeader()
    column = headings(table).index(heading)
    at = header.rect().center()
    at.setX(header.sectionViewportPosition(column) + 20)
    desk.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=at)
    desk.settle()
    return [line[column] for line in cells(table)]


def click_line(desk, table, line, keys=Keys.NoModifier):
    at = table.visualRect(table.model().index(line, 0)).center()
    desk.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, keys, at)


def test_cluster_10_never_sorts_before_2(desk):
    rows = [(f"shop {i}", i * i + 0.5) for i in (7, 12, 1, 10, 2, 11, 3, 9, 4, 8, 5, 6)]
    desk.open(csv_of("shop,size", rows))
    desk.run("agnes", k=12)
    in_order = [f"Cluster {label + 1}" for label in range(12)]
    desk.name(*in_order)
    assert sort(desk, "Cluster") == in_order
    assert sort(desk, "Cluster") == in_order[::-1]
    assert sort(desk, "Shop") == [f"shop {i}" for i in range(1, 13)]
    view = desk.view("table")
    assert [line[2] for line in cells(view.table)] == [f"{i * i}.5" for i in range(1, 13)]
    assert [view.filter.itemText(2 + each) for each in range(12)] == [f"{e} (1)" for e in in_order]
    assert [name for _, name, _ in desk.view("map").legend.entries] == in_order


def test_numbers_sort_by_value_with_empty_cells_last_then_back_to_the_file(desk):
    desk.open(csv_of("x,y", [(10, 1), ("", 2), (9, 4), (-1.50, 3)]))
    assert sort(desk, "x") == ["-1.5", "9", "10", ""]
    assert sort(desk, "x") == ["10", "9", "-1.5", ""]
    assert sort(desk, "x") == ["10", "", "9", "-1.5"]


def test_a_row_that_was_not_placed_is_listed_as_such(desk):
    rows = [("a", 1.0, 1.2), ("b", "", ""), ("c", 1.1, 1.0), ("d", 9.0, 9.1), ("e", 9.2, 9.0)]
    desk.open(csv_of("name,x,y", rows))
    desk.run("kmeans", k=2)
    view = desk.view("table")
    view.filter.choose(-2)
    assert cells(desk.view("table").table) == [["Not placed", "b", "", ""]]
    assert headings(view.table, Qt.Orientation.Vertical) == ["2"]


def test_noise_is_listed_with_the_most_unusual_first(desk):
    desk.open(blobs((20, 20), (90, 90), (-30, 30)))
    desk.run("dbscan", eps=3, min_samples=4)
    desk.view("table").filter.choose(-1)
    table = desk.view("table").table
    assert headings(table) == ["Cluster", "Position", "Outlier score", "x", "y"]
    assert [line[3] for line in cells(table)] == ["90", "-30", "20"]
    assert {line[1] for line in cells(table)} == {"noise"}


def test_memberships_are_shown_under_the_clusters_names(desk):
    desk.open(csv_of("x", np.random.default_rng(0).normal(size=(80, 1)).tolist()))
    run = desk.run("gmm", k=2)
    desk.name("Many", "Few")
    table = desk.view("table").table
    assert headings(table)[-2:] == ["Chance of Many", "Chance of Few"]
    shown = np.array([line[-2:] for line in cells(table)], float)
    np.testing.assert_allclose(shown, run.clustering.memberships, atol=6e-4)


def test_mouse_and_keys_select_table_rows_in_the_order_shown(desk, qtbot):
    desk.open(csv_of("x,y", [(i * 1.5, -i * i) for i in range(8)]))
    sort(desk, "y")
    table, session = desk.view("table").table, desk.session
    click_line(desk, table, 0)
    click_line(desk, table, 2, Keys.ShiftModifier)
    assert session.selection.tolist() == [5, 6, 7]
    click_line(desk, table, 1, Keys.ControlModifier)
    assert session.selection.tolist() == [5, 7]
    qtbot.keyClick(table, Qt.Key.Key_Down)
    qtbot.keyClick(table, Qt.Key.Key_Down, Keys.ShiftModifier)
    assert session.selection.tolist() == [4, 5]
    qtbot.keyClick(table, Qt.Key.Key_A, Keys.ControlModifier)
    assert len(session.selection) == 8


def test_the_selected_rows_stay_listed_while_one_is_clicked(desk):
    desk.open(blobs())
    desk.session.select([3, 50, 110])
    desk.view("table").filter.choose("selected")
    table = desk.view("table").table
    click_line(desk, table, 1)
    desk.settle()
    assert desk.session.selection.tolist() == [50]
    assert table.rows.order.tolist() == [3, 50, 110]
    desk.session.select([7])
    desk.settle()
    assert table.rows.order.tolist() == [7]


def test_copy_gives_the_selected_rows_and_keeps_text_as_text(desk, qtbot):
    desk.open(csv_of("code,note,x", [("0042", "=1+1", 1.5), ("042", "<b>", 2.5), ("0907", "c", 9)]))
    desk.session.select([0, 1])
    qtbot.keyClick(desk.view("table").table, Qt.Key.Key_C, Keys.ControlModifier)
    desk.settle()
    data = QGuiApplication.clipboard().mimeData()
    assert data.text() == "code\tnote\tx\n0042\t=1+1\t1.5\n042\t<b>\t2.5\n"
    assert '@">=1+1</td><td>1.5</td>' in data.html()
    assert "&lt;b&gt;" in data.html()


def test_the_search_box_keeps_the_rows_that_hold_every_word(desk):
    rows = [("Ayr (north)", 1.5), ("Bath", 15.25), ("AYR", 3.5), ("Troon", 15.75), ("Bath", 2.5)]
    desk.open(csv_of("town,spend", rows))
    view = desk.view("table")
    for words, found in {
        "ayr": [0, 2],
        "(no": [0],
        "15. bath": [1],
        "zebra": [],
        "": [*range(5)],
    }.items():
        view.search.setText(words)
        desk.settle()
        assert view.table.rows.order.tolist() == found
