"""A first analysis in Chinese. Prints as JSON what the user would read, and what is cut off.

COVEY_LANGUAGE=zh_CN python -m tests.desktop.chinese_walk TABLE
"""

import json
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QDialogButtonBox, QLabel, QPushButton

from covey import cli
from covey_desktop.dialogs.manual import ManualWindow
from covey_desktop.self_test.driver import Driver
from covey_desktop.views.caption import Caption
from covey_desktop.views.painting import font


def is_cut(widget):
    if isinstance(widget, Caption):
        room = widget.contentsRect()
        needed = QFontMetrics(font()).boundingRect(room, Qt.TextFlag.TextWordWrap, widget.text())
        return needed.height() > room.height()
    if isinstance(widget, QLabel) and widget.wordWrap():
        gap = 2  # between the lines of a fallback font, where there is no ink
        return widget.heightForWidth(widget.width()) > widget.height() + gap
    return widget.minimumSizeHint().width() > widget.width()


def walk(table):
    texts, cut = set(), set()

    def look():
        driver.draw(window)
        for each in (*window.findChildren(QLabel), *window.findChildren(QPushButton)):
            if each.isVisible() and each.text():
                (cut if is_cut(each) else texts).add(each.text())

    with Driver(compile_aside=False) as driver:
        window = driver.window
        driver.start()
        look()
        driver.open(table)
        look()
        driver.run("auto")
        for _ in driver.pages():
            look()
        return {
            "texts": sorted(texts),
            "cut": sorted(cut),
            "size": window.size().toTuple(),
            "cancel": QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, window)
            .buttons()[0]
            .text(),
            "manual": ManualWindow(window).text.toPlainText(),
        }


if __name__ == "__main__":
    table = Path(sys.argv[1])
    seen = walk(table)
    for suffix in (".xlsx", ".pptx", ".html"):
        tool = ["--typing-tool", str(table.with_name("tool.xlsx"))] * (suffix == ".xlsx")
        report = str(table.with_suffix(suffix))
        cli.execute(cli.parse(["run", str(table), "--report", report, *tool]))
    print(json.dumps(seen))
