"""The version, and the licences of all that Covey is made with."""

import re
from contextlib import suppress
from functools import cache
from importlib import metadata

from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QTextBrowser, QWidget

from covey import __version__
from covey.core.messages import tr
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.dialogs.pages import show_page
from covey_desktop.support.plain import named
from covey_desktop.widgets.listing import Listing, Text
from covey_desktop.widgets.parts import row
from covey_resources import CREDITS, FOLDER

_WORDS = tr(
    "Free software under the MIT licence. It works offline: your data never leaves this "
    "computer. Covey is made with the following, each under its own licence."
)
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_LONGEST_LICENCE_NAME = 80


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "about", f"Covey {__version__}", _WORDS)
        self._files = [CREDITS, *sorted((FOLDER / "licences").glob("*.txt"))]
        self._libraries = libraries()
        self._listing = Listing("about-parts", tr("Parts of Covey"), self._describe, tall=True)
        self._listing.setSelectionMode(Listing.SelectionMode.SingleSelection)
        self._listing.setFixedWidth(250)
        self._listing.lines.recount(len(self._files) + len(self._libraries))
        self._listing.selectionModel().currentChanged.connect(lambda now: self._show(now.row()))
        self.text = named(QTextBrowser(openLinks=False), "about-licence", tr("Licence"))
        body = row(self._listing, self.text, grow=self.text)
        self.add_close()
        self.lay_out(body, grow=body)
        self.resize(940, 600)
        self._listing.setCurrentIndex(self._listing.lines.index(0))

    def _describe(self, line: int) -> Text:
        if line == 0:
            return Text(tr("Samples and fonts"), tr("Credits"))
        if line < len(self._files):
            return Text(self._files[line].stem, tr("Licences"))
        library = self._libraries[line - len(self._files)]
        return Text(library.name, _licence_name(library), library.version)

    def _show(self, line: int) -> None:
        self.text.setCurrentCharFormat(QTextCharFormat())
        if line == 0:
            show_page(self.text, CREDITS)
        elif line < len(self._files):
            self.text.setPlainText(self._files[line].read_text(encoding="utf-8"))
        else:
            self.text.setPlainText(_licence_text(self._libraries[line - len(self._files)]))


@cache
def libraries() -> list[metadata.Distribution]:
    """Covey and everything installed that it needs, directly or not."""
    found: dict[str, metadata.Distribution] = {}
    waiting = ["covey"]
    while waiting:
        name = re.sub(r"[-_.]+", "-", waiting.pop()).lower()
        if name not in found:
            with suppress(metadata.PackageNotFoundError):
                found[name] = metadata.distribution(name)
                needs = [each for each in found[name].requires or () if "extra ==" not in each]
                waiting += [re.split(r"[^\w.-]", each)[0] for each in needs]
    return [found[name] for name in sorted(found, key=lambda name: (name != "covey", name))]


@cache
def _licence_name(library: metadata.Distribution) -> str:
    facts = library.metadata
    classifiers = facts.get_all("Classifier") or []
    names = [
        *(facts.get_all("License-Expression") or []),
        *(each for each in facts.get_all("License") or [] if len(each) < _LONGEST_LICENCE_NAME),
        *(each.rpartition(" :: ")[2] for each in classifiers if each.startswith("License")),
    ]
    return str(next(iter(names), tr("See its licence")))


def _licence_text(library: metadata.Distribution) -> str:
    texts = [f"{library.name} {library.version}: {_licence_name(library)}"]
    for file in library.files or ():
        if file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(str(file)):
            texts.append(file.read_binary().decode(errors="replace"))
    return "\n\n".join(texts)
