"""Showing a page of Markdown, spaced for reading."""

from itertools import product
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
    QTextTableCellFormat,
)
from PySide6.QtWidgets import QTextBrowser

from covey_desktop.support.theme import theme

_PICTURE_WIDTH = 680


def show_page(browser: QTextBrowser, page: Path, section: str = "") -> None:
    """`section` is a heading, as a link spells it."""
    document = browser.document()
    document.setBaseUrl(QUrl.fromLocalFile(page))
    browser.setMarkdown(page.read_text(encoding="utf-8"))
    document.setDocumentMargin(22)
    target = document.firstBlock()
    batch = QTextCursor(document)
    batch.beginEditBlock()  # laid out once, and not after every change
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _space_table(frame)
    for block in map(document.findBlockByNumber, range(document.blockCount())):
        _space_block(block)
        _fit_pictures(browser, block, page.parent)
        if block.blockFormat().headingLevel() and _anchor(block) == section:
            target = block
    batch.endEditBlock()
    browser.moveCursor(QTextCursor.MoveOperation.End)  # so that the target comes to the top
    browser.setTextCursor(QTextCursor(target))
    if not section:
        browser.verticalScrollBar().setValue(0)


def _anchor(heading: QTextBlock) -> str:
    kept = (each for each in heading.text().lower() if each.isalnum() or each in " -_")
    return "".join(kept).replace(" ", "-")


def _space_block(block: QTextBlock) -> None:
    look = block.blockFormat()
    if look.headingLevel():
        look.setTopMargin(18 if block.blockNumber() else 0)
        look.setBottomMargin(6)
    elif not (look.nonBreakableLines() or block.textList() or QTextCursor(block).currentTable()):
        look.setTopMargin(10)
        look.setBottomMargin(10)
    look.setLineHeight(3, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    look.setNonBreakableLines(False)
    QTextCursor(block).setBlockFormat(look)


def _space_table(table: QTextTable) -> None:
    look = table.format()
    look.setCellPadding(5)
    look.setCellSpacing(0)
    look.setBorder(0)
    look.setTopMargin(6)
    look.setBottomMargin(6)
    table.setFormat(look)
    ruled = QTextTableCellFormat()
    ruled.setBottomBorder(1)
    ruled.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    ruled.setBottomBorderBrush(QColor(theme().colors.line))
    for row, column in product(range(table.rows()), range(table.columns())):
        table.cellAt(row, column).setFormat(ruled)


def _fit_pictures(browser: QTextBrowser, block: QTextBlock, folder: Path) -> None:
    """Shrunk here, since Qt would do it by dropping dots."""
    for span in block.textFormats():
        if span.format.isImageFormat():
            look = span.format.toImageFormat()
            picture = QImage(str(folder / look.name()))
            look.setWidth(min(picture.width(), _PICTURE_WIDTH))
            dots = round(look.width() * browser.devicePixelRatioF())
            shrunk = picture.scaledToWidth(dots, Qt.TransformationMode.SmoothTransformation)
            kind = QTextDocument.ResourceType.ImageResource
            document = browser.document()
            document.addResource(kind, document.baseUrl().resolved(QUrl(look.name())), shrunk)
            cursor = QTextCursor(block)
            cursor.setPosition(block.position() + span.start)
            cursor.setPosition(cursor.position() + span.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(look)
