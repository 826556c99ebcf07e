"""The words in a text, PDF or Word file."""

import threading
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from xml.parsers import expat

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import active_monitor
from covey.data.reading import decode, read_bytes

MOST_CHARACTERS = 10_000_000
MOST_XML_BYTES = 200_000_000
MOST_NESTING = 200
MOST_PAGES = 20_000

_CHUNK = 1 << 18
_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
_REPEATS = ("Fallback", "moveFrom")  # both hold text that is also elsewhere in the file
_pdfium_lock = threading.Lock()  # PDFium is not thread-safe


def _plain_text(path: Path, encoding: str | None) -> str:
    return decode(read_bytes(path), encoding)[0]


def _pdf_text(path: Path, encoding: str | None) -> str:
    import pypdfium2

    pages, size = [], 0
    try:
        with _pdfium_lock, path.open("rb") as file, pypdfium2.PdfDocument(file) as document:
            for page in document:
                active_monitor().check()
                pages.append(page.get_textpage().get_text_range())
                page.close()
                size += len(pages[-1])
                if size > MOST_CHARACTERS or len(pages) > MOST_PAGES:
                    raise _too_large()
    except pypdfium2.PdfiumError:
        raise CoveyError(tr("It is damaged, or protected by a password.")) from None
    # PDFium marks where it joined a word that was hyphenated at the end of a line.
    return "\n".join(pages).replace("\ufffe", "").replace("\r\n", "\n")


class _WordText:
    """Gathers the text of paragraphs, tables and text boxes as the XML streams past."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._open: list[str] = []
        self._size = self._repeats = 0

    def start(self, tag: str, attributes: object) -> None:
        self._open.append(tag.rpartition(":")[2])
        self._repeats += self._open[-1] in _REPEATS
        if len(self._open) > MOST_NESTING:
            raise _too_large()

    def end(self, tag: str) -> None:
        name = self._open.pop()
        self._repeats -= name in _REPEATS
        if name in _BREAKS:
            self._add(_BREAKS[name])

    def characters(self, text: str) -> None:
        if self._open[-1] == "t":
            self._add(text)

    def doctype(self, *declaration: object) -> None:
        raise expat.ExpatError("Word writes no document type, and one could define entities")

    def _add(self, text: str) -> None:
        self._size += len(text)
        if self._size > MOST_CHARACTERS:
            raise _too_large()
        if not self._repeats:
            self.pieces.append(text)


def _word_text(path: Path, encoding: str | None) -> str:
    text, parser = _WordText(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = text.start, text.end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text.characters, text.doctype
    try:
        with zipfile.ZipFile(path) as archive:
            # Word for the web calls it document2.xml.
            part = min(each for each in archive.namelist() if each.startswith("word/document"))
            if archive.getinfo(part).file_size > MOST_XML_BYTES:
                raise _too_large()
            with archive.open(part) as stream:
                while chunk := stream.read(_CHUNK):
                    active_monitor().check()
                    parser.Parse(chunk)
        parser.Parse(b"", True)
    except CoveyError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        ValueError,
    ):
        raise CoveyError(tr("It is damaged, or protected by a password.")) from None
    return "".join(text.pieces).strip()


def _too_large() -> CoveyError:
    return CoveyError(
        tr("It is longer, or nested more deeply, than any document that Covey reads.")
    )


EXTRACTORS: dict[str, Callable[[Path, str | None], str]] = {
    ".txt": _plain_text,
    ".pdf": _pdf_text,
    ".docx": _word_text,
}
"""By suffix: from a file, and any encoding that the user named, to its text."""
