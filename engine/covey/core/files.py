"""Writing a file so that it is either whole or untouched."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from covey.core.errors import CoveyError

PROJECT_SUFFIX = ".covey"
REPORT_SUFFIXES = (".html", ".htm", ".pdf", ".xlsx")

_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.ENOENT: "its folder does not exist",
    errno.EISDIR: "it is a folder",
    errno.EACCES: "it is read-only, or open in another program",
    errno.EPERM: "it is read-only, or open in another program",
    errno.EROFS: "the disk is read-only",
}


def refuse_overwriting(path: Path, *inputs: Path | None) -> None:
    """Refuse to write to `path` if it is one of `inputs`, under any name."""
    if path.exists() and any(each and each.exists() and path.samefile(each) for each in inputs):
        raise CoveyError(f"{path.name} is the file being read. Choose another name to save under.")


def require_writable(path: Path, *inputs: Path | None) -> None:
    """Refuse a path that plainly cannot, or must not, be written to."""
    with _explained(path):
        refuse_overwriting(path, *inputs)
        if not path.resolve().parent.is_dir():
            raise OSError(errno.ENOENT, "")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise OSError(errno.EISDIR if path.is_dir() else errno.EACCES, "")


@contextmanager
def atomic_write(path: Path, *inputs: Path | None) -> Iterator[Path]:
    """Yield a scratch path to write to; it replaces `path` only once the block has finished."""
    require_writable(path, *inputs)
    target = path.resolve()
    scratch = target.with_name(f".covey-{uuid.uuid4().hex[:8]}{target.suffix}")
    try:
        with _explained(path):
            scratch.touch()
            if target.exists():
                shutil.copymode(target, scratch)  # a private file stays private
            yield scratch
            with scratch.open("r+b") as written:
                os.fsync(written.fileno())
            scratch.replace(target)
    finally:
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0, error.strerror or str(error))
        raise CoveyError(f"{path.name} could not be saved: {cause}.") from error
