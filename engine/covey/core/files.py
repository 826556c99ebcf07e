"""Writing a file so that it is either whole or untouched, and never over an input."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.scratch import scratch_beside, scratch_folder

__all__ = ["InputFile", "Inputs", "atomic_write", "require_writable", "scratch_folder"]

PROJECT_SUFFIX = ".covey"

_BLOCK = 1 << 16
_MOST_BLOCKS = 64


@dataclass(frozen=True)
class InputFile:
    """A file or folder that was read. It is known by its content, wherever it is moved to."""

    name: str
    fingerprint: str = ""
    """Empty for a folder, or where the content is unknown."""
    members: tuple[str, ...] = ()
    """For a folder: the fingerprints of the files that were read."""
    path: Path | None = field(default=None, compare=False)
    """Where it is, if known. Projects never store this."""

    @staticmethod
    def of(path: Path, files: Iterable[Path] = ()) -> "InputFile":
        """A file, or a folder with the `files` that were read in it."""
        name = (path.resolve() if path.is_dir() else path).name.encode(errors="replace").decode()
        return InputFile(name, fingerprint(path), tuple(map(fingerprint, files)), path.absolute())

    def found_in(self, folder: Path) -> "InputFile":
        """With its path, if it lies unchanged in `folder`."""
        path = folder / Path(self.name).name
        found = not self.path and self.fingerprint and fingerprint(path) == self.fingerprint
        return replace(self, path=path) if found else self

    def is_at(self, path: Path) -> bool:
        """Whether the existing file at `path` is this one, one of its members, or a copy."""
        if self.path and self.path.exists() and path.samefile(self.path):
            return True
        if not (found := fingerprint(path)):
            return False
        if found == self.fingerprint or found in self.members:
            return True
        # A file that was edited since keeps its name and, mostly, its first line.
        lost = self.path is None or not self.path.exists()
        alike = not self.fingerprint or found.split("-")[0] == self.fingerprint.split("-")[0]
        return lost and alike and not self.members and path.name.casefold() == self.name.casefold()


Inputs = Path | InputFile | Sequence[Path | InputFile] | None
"""What a writer must not overwrite."""


def fingerprint(path: Path) -> str:
    """Hashes of a file's first line and of its content, of which a large file gives a sample."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            first, whole = hashlib.sha256(file.readline(256)), hashlib.sha256(b"%d" % size)
            stride = max(size // _MOST_BLOCKS, _BLOCK)
            for start in (*range(0, size, stride), max(size - _BLOCK, 0)):
                file.seek(start)
                whole.update(file.read(_BLOCK))
    except OSError:
        return ""
    return f"{first.hexdigest()[:8]}-{whole.hexdigest()[:20]}" if size else ""


def refuse_overwriting(path: Path, *inputs: Inputs) -> None:
    """Refuse to write to `path` if it is one of `inputs`, under any name."""
    given = (one for each in inputs for one in (each if isinstance(each, Sequence) else [each]))
    if path.is_file() and any(_is_at(each, path) for each in given if each):
        raise CoveyError(
            tr("{file} is the file being read. Choose another name to save under.", file=path.name)
        )


def require_writable(path: Path, *inputs: Inputs) -> None:
    """Refuse a path that plainly cannot, or must not, be written to."""
    with explained(path.name):
        refuse_overwriting(path, *inputs)
        if not path.resolve().parent.is_dir():
            raise OSError(errno.ENOENT, "")
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise OSError(errno.EISDIR if path.is_dir() else errno.EACCES, "")


@contextmanager
def atomic_write(path: Path, *inputs: Inputs) -> Iterator[Path]:
    """Yield a scratch path to write to; it replaces `path` only once the block has finished."""
    require_writable(path, *inputs)
    target = path.resolve()
    with explained(path.name), scratch_beside(target) as scratch:
        if target.exists():
            shutil.copymode(target, scratch)  # a private file stays private
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(target)


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn a failure to write into a refusal, also where a library has wrapped it."""
    try:
        yield
    except CoveyError:
        raise
    except Exception as error:
        if (cause := _system_error(error)) is None:
            raise
        raise CoveyError(_refusal(name, cause)) from error


def _is_at(source: Path | InputFile, path: Path) -> bool:
    if isinstance(source, Path):
        return source.exists() and path.samefile(source)
    return source.is_at(path)


def _system_error(error: BaseException | None) -> OSError | None:
    while error is not None:
        # Libraries written in Rust give the system's number only in their message.
        if f"(os error {errno.ENOSPC})" in str(error):
            return OSError(errno.ENOSPC, "")
        if isinstance(error, OSError):
            return error
        error = error.__cause__ or error.__context__
    return None


def _refusal(file: str, error: OSError) -> str:
    match error.errno:
        case errno.ENOSPC | errno.EDQUOT:
            return tr("{file} could not be saved: the disk is full.", file=file)
        case errno.ENOENT:
            return tr("{file} could not be saved: its folder does not exist.", file=file)
        case errno.EISDIR:
            return tr("{file} could not be saved: it is a folder.", file=file)
        case errno.EACCES | errno.EPERM:
            return tr(
                "{file} could not be saved: it is read-only, or open in another program.", file=file
            )
        case errno.EROFS:
            return tr("{file} could not be saved: the disk is read-only.", file=file)
    return tr("{file} could not be saved: {cause}.", file=file, cause=error.strerror or error)
