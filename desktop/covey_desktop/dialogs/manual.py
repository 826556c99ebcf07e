"""The manual, read from the Markdown that ships with Covey."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QTextCursor,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser, QWidget

from covey.core.language import language, languages
from covey.core.messages import tr
from covey_desktop.dialogs.pages import show_page
from covey_desktop.support.plain import named
from covey_desktop.widgets.listing import Listing, Text
from covey_desktop.widgets.parts import column, row
from covey_resources import manual_folder

_INDEX = "README.md"


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Covey manual"))
        named(self, "manual", tr("Covey manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._pages = _pages()
        self._contents = Listing("manual-contents", tr("Contents"), self._describe)
        self._contents.setFixedWidth(260)
        self._contents.lines.recount(len(self._pages))
        self._contents.chosen.connect(lambda line: self.turn_to(list(self._pages)[line]))
        self._search = named(
            QLineEdit(placeholderText=tr("Find in this page")), "manual-find", tr("Find")
        )
        self._search.setFixedWidth(260)
        self._search.returnPressed.connect(self._find)
        self.text = named(QTextBrowser(openLinks=False), "manual-text", tr("Page"))
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(row(column(self._search, self._contents), self.text, gap=12, margins=12))
        self.resize(1050, 660)
        self.page: Path | None = None
        if self._pages:
            self.turn_to(next(iter(self._pages)))

    def turn_to(self, page: Path, section: str = "") -> None:
        self.page = page
        show_page(self.text, page, section)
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
    """Each page's title: the index first, then in the order in which the index links to them.

    A page in the language's own folder stands in for the English one.
    """
    folder = manual_folder().resolve()
    pages = (page.relative_to(folder) for page in sorted(folder.rglob("*.md")))
    names = [page.as_posix() for page in pages if page.parts[0] not in languages()]
    links = (folder / _INDEX).read_text(encoding="utf-8") if _INDEX in names else ""
    names.sort(key=lambda name: f"({_INDEX} {links}({name}".index(f"({name}"))
    own = folder / language()
    files = (own / name if (own / name).is_file() else folder / name for name in names)
    return {
        file: file.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ") for file in files
    }
