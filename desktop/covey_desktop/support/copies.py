"""Copies of unsaved work, which outlast a crash."""

import time
import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile

from covey.core.files import PROJECT_SUFFIX
from covey.core.folders import home_folder
from covey.core.scratch import remove_leftovers
from covey.core.wording import moment
from covey_desktop.support.home import private_folder

KEPT_DAYS = 30


class Copy:
    """One recovery file. Whoever is working on it holds its lock, which ends with the process."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.discarded = False
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    @staticmethod
    def new(name: str) -> "Copy":
        """Raises `OSError` if there is nowhere to keep it."""
        private_folder(_folder())
        fit = "".join(each if each.isalnum() or each in " .-_" else "_" for each in name[:50])
        copy = Copy(_folder() / f"{uuid.uuid4().hex[:8]} {fit}{PROJECT_SUFFIX}")
        copy.claim()
        return copy

    @property
    def description(self) -> str:
        name = self.path.stem.partition(" ")[2]
        with suppress(OSError):
            return f"{name}, {moment(datetime.fromtimestamp(self.path.stat().st_mtime))}"
        return name

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        if self.claim():
            self.discarded = True
            with suppress(OSError):
                self.path.unlink()
            self.release()


def abandoned_copies() -> list[Copy]:
    """Those that no running Covey is working on. Old ones, and what a crash left, are deleted."""
    remove_leftovers(_folder())
    found = []
    files = _folder().glob("[!.]*")
    for copy in map(Copy, sorted({each.with_suffix(PROJECT_SUFFIX) for each in files})):
        if copy.claim():  # which replaces a dead process's lock
            with suppress(OSError):
                if time.time() - copy.path.stat().st_mtime > KEPT_DAYS * 86_400:
                    copy.discard()
                else:
                    found.append(copy)
            copy.release()
    return found


def _folder() -> Path:
    return home_folder() / "recovery"
