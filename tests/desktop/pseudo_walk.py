"""Goes through Covey in the pseudo-language, and prints as JSON the text that was not translated.

COVEY_LANGUAGE=pseudo python -m tests.desktop.pseudo_walk FOLDER

The data is in Greek, and each message is also respelled in Cyrillic before its arguments are
filled in. So a word in Latin letters is Covey's own and was missed, even inside a bracketed
sentence or in a line that was cut short.
"""

import io
import json
import re
import string
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl

from covey.core import messages

_CYRILLIC = "абцдефгхийклмнопярстувшжыз"
_RESPELL = str.maketrans(string.ascii_letters, _CYRILLIC + _CYRILLIC.upper())
_bracketed = messages._filled


def _respelled(message, arguments):
    parts = re.split(r"(\{[^{}]*\}|%\(\w+\)s)", message)
    parts[::2] = [each.translate(_RESPELL) for each in parts[::2]]
    return _bracketed("".join(parts), arguments)


messages._filled = _respelled
found = {}


def note(place, text):
    if isinstance(text, str) and re.search(
        r"[A-Za-z]{2}", text := re.sub(r"<[^<>]*>|&#?\w+;", " ", text)
    ):
        for line in text.splitlines():
            found.setdefault(line.strip(), place)


def write_inputs(folder):
    random = np.random.default_rng(0)
    groups = np.repeat(range(3), (40, 30, 20))
    values = random.normal(size=(3, 5))[groups] * 4 + random.normal(size=(90, 5)) + 20
    places, kinds = random.choice(["βορράς", "νότος"], 90), np.array(["ένα", "δύο", "τρία"])[groups]
    lines = [[f"π{n}", *values[n].round(2).tolist(), places[n], kinds[n]] for n in range(90)]
    lines[3][2] = ""
    topics = [
        ["γάτα", "σκύλος", "ζώο", "πουλί", "ψάρι"],
        ["τράπεζα", "δάνειο", "φόρος", "χρήμα", "τόκος"],
    ]
    tables = {
        "πίνακας": [
            ["όνομα", "ύψος", "βάρος", "ηλικία", "μήκος", "πλάτος", "τόπος", "είδος"],
            *lines,
        ],
        "κείμενα": [
            ["σχόλιο"],
            *([" ".join(random.choice(topics[row % 2], 9))] for row in range(40)),
        ],
        "δίκτυο": [
            (f"κ{a}", f"κ{b}")
            for a in range(12)
            for b in range(a)
            if a // 6 == b // 6 or a - b == 11
        ],
    }
    for name, rows in tables.items():
        text = "\n".join(",".join(map(str, row)) for row in rows)
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    (folder / "δίκτυο.csv").rename(folder / "δίκτυο.edges")
    return folder / "πίνακας.csv", folder / "κείμενα.csv", folder / "δίκτυο.edges"


def walk_command_line(table, folder):
    from covey import cli
    from covey.export.catalog import suffixes_for

    project = folder / "έργο.covey"
    reports = [
        folder / f"αναφορά{suffix}" for suffix in suffixes_for("--report") if suffix != ".htm"
    ]
    for words in (
        ("inspect", table),
        ("run", table, "--save", project),
        *(("run", table, "--method", "kmeans", "--report", each) for each in reports),
        ("assign", project, table, "--out", folder / "νέα.csv"),
        ("run", folder / "κανένα.csv"),
        ("run", table, "--columns", "κανένα"),
    ):
        with redirect_stdout(said := io.StringIO()), redirect_stderr(said), suppress(SystemExit):
            cli.execute(cli.parse(list(map(str, words))))
        note(f"covey {words[0]}", said.getvalue())
    for report in reports:
        note(report.suffix, text_of(report))


def text_of(report):
    if report.suffix == ".pdf":
        import pypdfium2

        return "\n".join(
            page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(report)
        )
    if report.suffix == ".html":
        return re.sub(r"(?s)<(style|script).*?</\1>", "", report.read_text(encoding="utf-8"))
    if report.suffix == ".xlsx":
        sheets = openpyxl.load_workbook(report).worksheets
        # Lines that start with a setting's name list it as `--set` takes it.
        lines = [
            line
            for sheet in sheets
            for line in sheet.values
            if not re.fullmatch("[a-z_.]+", str(line[0]))
        ]
        return "\n".join(
            [
                *(each.title for each in sheets),
                *(str(cell) for line in lines for cell in line if cell),
            ]
        )
    with ZipFile(report) as archive:
        names = [
            name for name in archive.namelist() if re.search(r"(slides|charts)/[^/]+xml", name)
        ]
        parts = "".join(archive.read(name).decode() for name in names)
    return "\n".join(re.findall(r"<(?:a:t|c:v)>([^<]*)", parts))


def read_widgets(root, place):
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QAction
    from PySide6.QtWidgets import (
        QAbstractItemView,
        QGraphicsTextItem,
        QGraphicsView,
        QTabBar,
        QWidget,
    )

    root.grab()
    for each in (root, *root.findChildren(QWidget), *root.findChildren(QAction)):
        # Qt's own buttons, and a menu of pyqtgraph's that is never shown.
        if each.objectName().startswith("Scroll") or each.property("text") == "Export...":
            continue
        for name in (
            "text",
            "toolTip",
            "accessibleName",
            "accessibleDescription",
            "placeholderText",
            "windowTitle",
        ):
            if isinstance(each, QWidget) or name == "text":
                note(f"{place} {each.objectName()}", each.property(name))
        if isinstance(each, QTabBar):
            note(place, "\n".join(map(each.tabText, range(each.count()))))
        if isinstance(each, QGraphicsView):
            for item in each.scene().items():
                note(place, isinstance(item, QGraphicsTextItem) and item.toPlainText())
        if isinstance(each, QAbstractItemView) and (model := each.model()):
            for row in range(min(model.rowCount(), 40)):
                for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
                    note(f"{place} {each.objectName()}", model.index(row, 0).data(role))


def watch_painting():
    from PySide6.QtGui import QPainter

    draw = QPainter.drawText

    def draw_text(painter, *arguments):
        for each in arguments:
            note("painted", each)
        return draw(painter, *arguments)

    QPainter.drawText = draw_text


def walk_window(inputs):
    from PySide6.QtWidgets import QDialog, QFileDialog

    from covey.algorithms.catalog import CATALOG
    from covey_desktop.self_test.driver import Driver

    def answer(_, title, start, filters, **options):
        note("file dialog", f"{title}\n{filters}")
        return ("", "") if options == {} else (str(inputs[0]), "")

    def look_at_views():
        for view in driver.pages():
            read_widgets(view, view.name)
        read_widgets(window, "window")

    watch_painting()
    QFileDialog.getOpenFileName = QFileDialog.getSaveFileName = answer
    with Driver(compile_aside=False) as driver:
        driver.start()
        window = driver.window
        read_widgets(window, "start")
        for path in inputs[::-1]:
            driver.open(path)
            read_widgets(window, "opened")
            driver.run("auto")
            look_at_views()
        for method in ("dbscan", "agnes"):
            driver.run(method)
            look_at_views()
        for method in list(CATALOG)[1:]:
            window.workspace.method.form.picker.choose(method)
            driver.settle()
        for name, action in window.commands.actions.items():
            # The licences and the manual are documents, and the gallery runs every method.
            if action.text().endswith("…⟧") and name not in ("open", "open-folder", "gallery"):
                window.commands.give(name)
                driver.settle()
                for dialog in window.findChildren(QDialog):
                    if dialog.isVisible():
                        read_widgets(dialog, name)
                        dialog.reject()
        read_widgets(window, "window")


def proper_names():
    """Of fonts, Excel's functions, methods in other programs, the sentence model, a language."""
    from PySide6.QtGui import QFontDatabase

    from covey.algorithms.catalog import CATALOG
    from covey.data.formulas.functions import FUNCTIONS
    from covey.inputs.text.model import NAME

    aliases = [name for each in CATALOG.values() for name in each.aliases]
    return [*QFontDatabase.families(), *FUNCTIONS, *aliases, NAME, "English"]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    inputs = write_inputs(folder)
    walk_command_line(inputs[0], folder)
    walk_window(inputs)
    print(json.dumps({"seen": found, "names": proper_names()}))
