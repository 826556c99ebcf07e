"""Scratch files, and removing those that a killed process left behind.

Each is named after its process, and noted in Covey's cache folder while it exists. So the next
Covey to start or to write anything finds it, and so does any that writes to the same folder.
"""

import os
import platform
import re
import shutil
import tempfile
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

_NAME = re.compile(r"\.covey-([0-9a-f]{8})(?:-(\d{1,9})-[0-9a-f]{8})?(\.\w*)?")
_COMPUTER = f"{zlib.crc32(platform.node().encode()):08x}"
_SECONDS_TO_WAIT_FOR_OTHERS = 3600


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    """An empty hidden file with the folder and suffix of `target`."""
    with _scratch(target.parent, target.suffix) as path:
        path.touch()
        yield path


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private temporary folder."""
    with _scratch(Path(tempfile.gettempdir()), "") as path:
        path.mkdir(mode=0o700)
        yield path


def remove_leftovers(*folders: Path) -> None:
    """Remove the scratch files of processes that have ended: those noted, and any in `folders`."""
    for each in (each for folder in folders for each in _abandoned(folder)):
        _remove(each)
    for note in _abandoned(_notes()):
        with suppress(OSError):
            path = Path(os.fsdecode(note.read_bytes()))
            if path.name == note.name:
                _remove(path)
            note.unlink()


@contextmanager
def _scratch(folder: Path, suffix: str) -> Iterator[Path]:
    remove_leftovers(folder)
    path = folder / f".covey-{_COMPUTER}-{os.getpid()}-{uuid.uuid4().hex[:8]}{suffix}"
    note = _notes() / path.name
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        note.write_bytes(os.fsencode(path))
    try:
        yield path
    finally:
        _remove(path)
        _remove(note)


def _notes() -> Path:
    return platformdirs.user_cache_path("Covey", False) / "writing"


def _abandoned(folder: Path) -> list[Path]:
    with suppress(OSError):
        found = filter(None, (_NAME.fullmatch(each.name) for each in folder.iterdir()))
        return [folder / each[0] for each in found if _has_ended(folder / each[0], each)]
    return []


def _has_ended(path: Path, name: re.Match[str]) -> bool:
    import psutil

    if name[1] == _COMPUTER and name[2]:
        return not psutil.pid_exists(int(name[2]))
    # On a shared disk, another computer may still be writing it.
    return time.time() - path.stat().st_mtime > _SECONDS_TO_WAIT_FOR_OTHERS


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
