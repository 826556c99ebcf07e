"""The manual, read from the Markdown that ships with Covey."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImageReader,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser, QWidget

from covey_desktop.listing import Listing, Text
from covey_desktop.plain import named
from covey_desktop.theme import theme
from covey_desktop.widgets import column, row
from covey_resources import manual_folder

_INDEX = "README.md"
_PICTURE_WIDTH = 660


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Covey manual")
        named(self, "manual", "Covey manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._pages = _pages()
        self._contents = Listing("manual-contents", "Contents", self._describe)
        self._contents.setFixedWidth(230)
        self._contents.lines.recount(len(self._pages))
        self._contents.chosen.connect(lambda line: self.turn_to(list(self._pages)[line]))
        self._search = named(QLineEdit(placeholderText="Find in this page"), "manual-find", "Find")
        self._search.setFixedWidth(230)
        self._search.returnPressed.connect(self._find)
        self.text = named(QTextBrowser(openLinks=False), "manual-text", "Page")
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(row(column(self._search, self._contents), self.text, gap=12, margins=12))
        self.resize(1020, 660)
        self.page: Path | None = None
        if self._pages:
            self.turn_to(next(iter(self._pages)))

    def turn_to(self, page: Path, section: str = "") -> None:
        self.page = page
        self.text.setSource(QUrl.fromLocalFile(page), QTextDocument.ResourceType.MarkdownResource)
        document = self.text.document()
        document.setDocumentMargin(22)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _space_table(frame)
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            _space_block(block)
            _fit_pictures(block, page.parent)
            if section and block.blockFormat().headingLevel() and _anchor(block) == section:
                self.text.moveCursor(QTextCursor.MoveOperation.End)
                self.text.setTextCursor(QTextCursor(block))
        self._contents.viewport().update()

    def _describe(self, line: int) -> Text:
        page, title = list(self._pages.items())[line]
        return Text(title, marked=page == self.page)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif self.page:
            page = (self.page.parent / link.path()).resolve() if link.path() else self.page
            if page.suffix == ".md" and page.is_file():
                self.turn_to(page, link.fragment())

    def _find(self) -> None:
        if not self.text.find(self._search.text()):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(self._search.text())


def _pages() -> dict[Path, str]:
    """Each page's title: the index first, then in the order in which the index links to them."""
    texts = {
        page.resolve(): page.read_text(encoding="utf-8") for page in manual_folder().glob("*.md")
    }
    index = _INDEX + next((text for page, text in texts.items() if page.name == _INDEX), "")
    order = sorted(texts, key=lambda page: (index + page.name).index(page.name))
    return {page: texts[page].partition("\n")[0].lstrip("# ") for page in order}


def _anchor(heading: QTextBlock) -> str:
    kept = (each for each in heading.text().lower() if each.isalnum() or each in " -_")
    return "".join(kept).replace(" ", "-")


def _space_block(block: QTextBlock) -> None:
    look = block.blockFormat()
    if look.headingLevel():
        look.setTopMargin(18 if block.blockNumber() else 0)
        look.setBottomMargin(6)
    look.setNonBreakableLines(False)
    QTextCursor(block).setBlockFormat(look)


def _space_table(table: QTextTable) -> None:
    look = table.format()
    look.setCellPadding(5)
    look.setCellSpacing(0)
    look.setBorderCollapse(True)
    look.setBorder(1)
    look.setBorderBrush(QColor(theme().colors.line))
    table.setFormat(look)


def _fit_pictures(block: QTextBlock, folder: Path) -> None:
    for span in block.textFormats():
        if span.format.isImageFormat():
            look = span.format.toImageFormat()
            width = QImageReader(str(folder / look.name())).size().width()
            look.setWidth(min(width, _PICTURE_WIDTH))
            cursor = QTextCursor(block)
            cursor.setPosition(block.position() + span.start)
            cursor.setPosition(cursor.position() + span.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(look)
