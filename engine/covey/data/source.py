"""A file's bytes, unpacked, and its text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import chardetng_py
import webencodings

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor, active_monitor
from covey.core.wording import listed, paragraph
from covey.data import limits

ZIP_MARK = b"PK\x03\x04"

_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_CHUNK = 1 << 18
_PACKINGS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


@contextmanager
def refusing(source: Path | bytes) -> Iterator[None]:
    """Turn whatever stops `source` from being read into a refusal that names it."""
    name = source.name if isinstance(source, Path) else tr("The pasted text")
    damaged = tr("It is damaged or cut short. Download or export it again.")
    try:
        yield
    except CoveyError as error:
        cause = str(error)
    except FileNotFoundError:
        cause = tr("There is no such file.")
    except IsADirectoryError:
        cause = tr("It is a folder. Choose a file in it.")
    except PermissionError:
        cause = tr("You may not read it, or another program has it locked.")
    except MemoryError:
        cause = paragraph(tr("It does not fit in this computer's memory."), limits.SMALLER)
    except OSError as error:
        cause = f"{error.strerror}." if error.strerror else damaged
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError):
        cause = damaged
    else:
        return
    raise CoveyError(tr("{name} could not be opened. {cause}", name=name, cause=cause))


class Source:
    """A file or a paste, whose bytes can be gone through more than once."""

    def __init__(self, origin: Path | bytes, monitor: Monitor) -> None:
        if isinstance(origin, Path) and origin.exists() and not origin.is_file():
            with origin.open("rb") as pipe:  # which can be read only once
                origin = pipe.read(limits.MOST_BYTES + 1)
        self._origin, self._monitor = origin, monitor
        limits.check_size(origin.stat().st_size if isinstance(origin, Path) else len(origin))
        self.start = next(self.chunks(), b"")

    @cached_property
    def extent(self) -> tuple[int, int]:
        """Its bytes and its lines, once unpacked."""
        size, lines = 0, 1
        for chunk in self.chunks():
            size += len(chunk)
            lines += chunk.count(b"\n") or chunk.count(b"\r")
        return size, lines

    def chunks(self) -> Iterator[bytes]:
        """The bytes in pieces, which end where a line does unless it is very long."""
        with ExitStack() as stack:
            origin = self._origin
            file = origin.open("rb") if isinstance(origin, Path) else io.BytesIO(origin)
            stream = _unpacked(stack.enter_context(file), stack)
            while chunk := stream.read(_CHUNK):
                self._monitor.check()
                limits.check_unpacked(stream.tell(), file.tell())
                yield chunk + stream.readline(_CHUNK)

    def first_lines(self) -> bytes:
        """A few dozen at least, unless that takes megabytes."""
        found = b""
        for chunk in islice(self.chunks(), 8):
            found += chunk
            if found.count(b"\n") >= 30:
                break
        return found

    def read(self) -> bytes:
        whole, _ = io.BytesIO(), self.extent  # too much is refused before any is kept
        for chunk in self.chunks():
            whole.write(chunk)
        return whole.getvalue()

    def text(self, encoding: str | None) -> tuple[Iterator[str], str]:
        """The text in pieces, and the name of its encoding."""
        if encoding and not webencodings.lookup(encoding):
            raise CoveyError(
                tr(
                    "“{encoding}” is not a known encoding. Usual ones are utf-8, utf-16, "
                    "windows-1252, gbk, big5 and shift_jis.",
                    encoding=encoding,
                )
            )
        # The detector reads only a few MB a second, so it is given one piece: the first to tell.
        telling = next((chunk for chunk in self.chunks() if not chunk.isascii()), b"")
        pieces, used = webencodings.iter_decode(
            self.chunks(), encoding or _label(chardetng_py.detect(telling, allow_utf8=True))
        )
        return pieces, used.name


def read_bytes(path: Path) -> bytes:
    """A file's bytes, unpacked if it is compressed."""
    with refusing(path):
        return Source(path, active_monitor()).read()


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    pieces, name = Source(data, active_monitor()).text(encoding)
    return "".join(pieces), name


def _label(codec: str) -> str:
    """The web's name for an encoding that the detector gave Python's name for."""
    if webencodings.lookup(codec):
        return codec
    known = (webencodings.lookup(label) for label in sorted(set(webencodings.LABELS.values())))
    return str(next(e.name for e in known if e.codec_info.name == codecs.lookup(codec).name))


def _unpacked(file: io.BufferedIOBase, stack: ExitStack) -> Any:
    start = file.read(8)
    file.seek(0)
    for mark, unpack in _PACKINGS.items():
        if re.match(mark, start):
            return stack.enter_context(unpack(file))
    if start.startswith(ZIP_MARK):
        archive = stack.enter_context(zipfile.ZipFile(file))
        if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            return stack.enter_context(archive.open(_only_file(archive.infolist())))
        file.seek(0)
    return file


def _only_file(entries: Iterable[zipfile.ZipInfo]) -> zipfile.ZipInfo:
    files = [e for e in entries if not e.is_dir() and not e.filename.startswith(("__MACOSX", "."))]
    if len(files) != 1:
        if not files:
            raise CoveyError(tr("It is an empty zip archive."))
        held = listed([each.filename for each in files])
        raise CoveyError(
            tr("It is a zip archive that holds {held}. Unpack it and open one file.", held=held)
        )
    if files[0].flag_bits & 1:
        raise CoveyError(tr("It is protected by a password. Unpack it and open the file inside."))
    return files[0]
