"""What Covey remembers between launches."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QSettings

from covey.core.folders import home_folder

if TYPE_CHECKING:
    from covey.core.monitor import Monitor

_MOST_RECENT = 8


def private_folder(folder: Path) -> None:
    """Make a folder that other users cannot look into, or close an existing one to them."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with suppress(OSError):  # some network disks have no modes
        folder.chmod(0o700)


@contextmanager
def only_window_saving(monitor: "Monitor") -> Iterator[None]:
    """Wait for any other window's save, whose runs would otherwise go unnoticed."""
    lock = QLockFile(str(home_folder() / "saving.lock"))
    lock.setStaleLockTime(0)
    while not lock.tryLock(50) and lock.error() == QLockFile.LockError.LockFailedError:
        monitor.check()
    try:
        yield
    finally:
        lock.unlock()


def settings() -> QSettings:
    return QSettings(str(home_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    """The latest first. They are not looked for here: one may lie on a share that is offline."""
    names = settings().value("recent", [], list)
    return [Path(str(name)) for name in names] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    path = path.absolute()
    _keep([path, *(each for each in recent_files() if each != path)])


def forget_file(path: Path) -> None:
    _keep([each for each in recent_files() if each != path.absolute()])


def forget_files() -> None:
    _keep([])


def usual_folder() -> Path:
    """Where a file dialog starts."""
    return next((each.parent for each in recent_files()), Path.home())


def _keep(paths: list[Path]) -> None:
    """The paths name the user's clients and folders, so only the user may read the file."""
    file = Path(settings().fileName())
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        file.touch(0o600)
        file.chmod(0o600)
    settings().setValue("recent", [str(each) for each in paths[:_MOST_RECENT]])
