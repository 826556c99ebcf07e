"""Opening files, and preparing them in the data panel."""

import numpy as np
import xlsxwriter
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage

from covey_desktop.support import home
from tests.desktop.using import LEFT, PENGUINS, rows_of, shoppers

TICK, TAG = 14, -12
AGE, SPEND, VISITS, TOWN = 1, 2, 3, 4


def test_a_sample_opens_from_the_start_screen(user):
    user.press("sample-penguins")
    assert user.text("data-size") == "344 rows, 8 columns"
    details = {line.title: line.detail for line in user.lines("columns")}
    assert details["Body mass (g)"] == "Number · 1% missing"
    assert details["Species"] == "Label"
    assert details["Year"] == "A date"
    assert home.recent_files() == []


def test_recent_files_reopen_and_are_forgotten_once_gone(user):
    user.open()
    user.give("close")
    user.click_line("recent-files", 0)
    assert len(user.session.dataset) == 60
    user.give("close")
    (user.folder / "shoppers.csv").unlink()
    user.click_line("recent-files", 0)
    assert "shoppers.csv" in user.banner
    assert not user.sees("recent-files")


def test_a_file_arrives_by_dropping_and_cells_by_pasting(user):
    carried = QMimeData()
    carried.setUrls([QUrl.fromLocalFile(PENGUINS)])
    modifiers = Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, carried, LEFT, modifiers))
    user.wait()
    assert len(user.session.dataset) == 344
    QGuiApplication.clipboard().setText("Größe\tb\n1,5\t2\n2,5\t4\n3,5\t9\n")
    user.give("paste")
    assert user.session.dataset.table.column("Größe").numbers.tolist() == [1.5, 2.5, 3.5]
    QGuiApplication.clipboard().clear()
    user.give("paste")
    assert "nothing to paste" in user.banner


def test_a_file_that_cannot_be_read_leaves_the_open_one(user):
    user.open()
    user.open(user.write("empty.csv", ""))
    assert "empty" in user.banner
    assert user.text("data-name") == "shoppers.csv"
    user.press("banner-remedy")
    assert not user.find("reading-ok").isEnabled()


def test_the_preview_corrects_the_encoding(user):
    path = user.folder / "places.csv"
    path.write_bytes("Größe,Ort\n1,Zürich\n2,Besançon\n4,Málaga\n".encode("cp1252"))
    user.open(path)
    user.press("show-reading")
    user.type("reading-encoding", "windows-1251")
    user.press("reading-ok")
    assert user.session.dataset.table.names[0] == "GrцЯe"
    user.give("undo")
    assert user.session.dataset.table.names[0] == "Größe"


def test_the_preview_overrules_the_header_and_changes_nothing_if_cancelled(user):
    user.open()
    user.give("reading")
    user.type("reading-header", "0")
    assert user.text("reading-outcome") == "61 rows, 5 columns"
    user.press("reading-cancel")
    assert len(user.session.dataset) == 60


def test_another_sheet_is_chosen(user):
    with xlsxwriter.Workbook(path := user.folder / "book.xlsx") as book:
        for name, rows in (("First", 9), ("Second", 5)):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, [name, *(1.5 * row * row for row in range(rows))])
    user.open(path)
    user.pick("data-sheet", "Second")
    assert (user.session.dataset.table.names, len(user.session.dataset)) == (["Second"], 5)
    user.give("reading")
    user.pick("reading-sheets", "First")
    user.press("reading-ok")
    assert user.find("data-sheet").value == "First"


def test_columns_are_ticked_by_mouse_and_keyboard_with_undo(user, qtbot):
    user.open()
    user.click_line("columns", VISITS, TICK)
    assert user.used == ["age", "spend"]
    columns = user.find("columns")
    columns.setCurrentIndex(columns.lines.index(TOWN))
    qtbot.keyClick(columns, Qt.Key.Key_Space)
    user.wait()
    assert user.used == ["age", "spend", "town"]
    user.give("undo")
    user.give("undo")
    assert user.used == ["age", "spend", "visits"]
    user.give("use-none")
    assert user.text("headline") == "Not ready yet"
    user.give("use-suggested")
    assert user.text("columns-used") == "3 of 5 used"


def test_one_click_makes_a_category_the_only_label(user):
    user.open(PENGUINS)
    for line, name in ((1, "island"), (6, "sex")):
        user.click_line("columns", line, TAG)
        assert [each.name for each in user.session.plan if each.role == "label"] == [name]


def test_a_column_takes_a_weight_a_logarithm_codes_a_type_and_a_role(user):
    user.open()
    user.click_line("columns", SPEND)
    user.type("column-weight", "2.5")
    user.press("column-log")
    first = user.session.plan[SPEND].column.numbers[0]
    user.type("column-codes", f"{first}; 999")
    planned = user.session.plan[SPEND]
    assert (planned.weight, planned.log, planned.missing_codes) == (2.5, True, (first, 999))
    assert planned.column.missing[0]
    user.type("column-weight", "-1")
    assert "negative" in user.banner
    assert user.text("column-weight") == "2.5"
    user.click_line("columns", AGE)
    user.pick("column-role", "weight")
    assert user.session.prepared.space.weights is not None
    user.click_line("columns", VISITS)
    user.pick("column-type", "text")
    assert user.session.plan[VISITS].column.type == "text"


def test_scaling_distance_components_and_learning_reach_the_run(user):
    user.open(PENGUINS)
    user.pick("prepare-scale", "range")
    user.pick("prepare-metric", "manhattan")
    user.press("prepare-advanced")
    user.type("prepare-components", "2")
    user.pick("prepare-learn", "weights")
    user.run("agnes", k=2, linkage="average")
    chosen = user.session.run.recipe.preparation
    assert (chosen.scale, chosen.components, chosen.learn) == ("range", 2, "weights")
    assert user.session.run.prepared.space.metric == "manhattan"
    for _ in range(5):
        user.give("undo")
    assert user.find("prepare-scale").value == "auto"


def test_filtered_and_left_out_rows_stay_in_the_export_with_no_cluster(user):
    user.open()
    user.press("add-filter")
    user.pick("filter-column", AGE)
    user.pick("filter-comparison", "<")
    user.type("filter-value", "65")
    assert user.text("filter-outcome") == "Keeps 50 of 60 rows."
    user.press("filter-ok")
    user.run(k=2)
    user.session.select([0, 1])
    user.press("leave-out")
    clusters = [row["cluster"] for row in rows_of(user.export("export-labels", "out.csv"))]
    assert clusters == [""] * 2 + ["1"] * 28 + ["2"] * 20 + [""] * 10
    user.press("remove-filter")
    user.press("bring-back")
    assert user.text("rows-used") == "all used"


def test_rows_are_grouped_and_the_table_transposed(user):
    user.open()
    user.give("group")
    user.pick("group-by", "town")
    user.press("group-ok")
    assert user.session.dataset.table.column("Number of rows").numbers.sum() == 60
    user.give("undo")
    user.give("transpose")
    assert user.text("data-size") == "3 rows, 61 columns"


def test_a_notice_is_remedied_in_one_click(user):
    lines = shoppers().splitlines()
    lines[1:4] = [f"X{row},999,100,5,Ayr" for row in range(3)]
    user.open(user.write("coded.csv", "\n".join(lines)))
    assert "999" in user.notes
    user.press("remedy-missing-code")
    assert user.session.plan[AGE].column.missing.sum() == 3
    assert not user.sees("remedy-missing-code")


def test_the_remedy_for_wide_data_repeats_the_run(user):
    values = np.random.default_rng(0).normal(size=(80, 60)).round(3)
    lines = [",".join(f"c{index}" for index in range(60)), *(",".join(map(str, v)) for v in values)]
    user.open(user.write("wide.csv", "\n".join(lines)))
    user.run("dbscan")
    notice = next(each for each in user.session.run.notices if each.remedy)
    user.find("summary-tabs").setCurrentIndex(2)
    user.press("remedy-components")
    assert user.session.run.recipe.preparation.components == notice.value


def test_thousands_of_columns_are_searched_and_described_only_when_in_sight(user, monkeypatch):
    values = np.random.default_rng(0).normal(size=(6, 2000)).round(2)
    lines = [
        ",".join(f"g{index}" for index in range(2000)),
        *(",".join(map(str, v)) for v in values),
    ]
    user.open(user.write("genes.csv", "\n".join(lines)))
    model, asked = user.find("columns").lines, set()
    monkeypatch.setattr(
        model, "describe", lambda line, real=model.describe: asked.add(line) or real(line)
    )
    user.click_line("columns", 1500, TICK)
    user.window.grab()
    assert len(user.used) == 1999
    assert 0 < len(asked) < 40
    user.type("column-search", "G1999")
    assert [line.title for line in user.lines("columns")] == ["g1999"]


def test_a_folder_of_texts_has_text_options(user):
    (folder := user.folder / "letters").mkdir()
    for index, words in enumerate(
        ["cat dog pet", "dog pet vet", "bank loan cash", "cash bank tax"]
    ):
        (folder / f"{index}.txt").write_text(words)
    user.choose_file(folder)
    user.give("open-folder")
    user.pick("text-weighting", "presence")
    assert user.session.preparation.text.weighting == "presence"
    assert not user.sees("prepare-scale")


def test_a_network_has_network_options(user):
    user.open(user.write("links.csv", "source,target\na,b\nb,c\na,c\nd,e\ne,f\nd,f\nc,d\n"))
    assert user.text("data-size") == "Network of 6 nodes"
    user.pick("network-nodes_by", "rows")
    assert user.session.preparation.network.nodes_by == "rows"


def test_an_image_has_image_options_and_exports_its_result(user):
    image = QImage(30, 20, QImage.Format.Format_RGB32)
    image.fill("red")
    for x in range(10):
        image.setPixelColor(x, 0, "blue")
    image.save(str(path := user.folder / "flag.png"))
    user.open(path)
    assert user.sees("image-pixels_by")
    assert not user.sees("image-compactness")
    user.run(k=2)
    assert [line.figure for line in user.lines("clusters")] == ["590 · 98%", "10 · 2%"]
    result = QImage(str(user.export("export-image", "result.png")))
    assert result.pixelColor(0, 0).name() == "#0000ff"


def test_what_is_still_being_typed_counts_when_a_button_is_clicked(user):
    user.open()
    user.click_line("columns", SPEND)
    user.type("column-weight", "3", Qt.Key.Key_End)
    user.press("run")
    assert user.session.run.prepared.plan[SPEND].weight == 3
    user.give("reading")
    user.type("reading-footer", "10", Qt.Key.Key_End)
    user.press("reading-ok")
    assert len(user.session.dataset) == 50
