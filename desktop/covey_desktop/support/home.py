"""What Covey remembers between launches."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

_MOST_RECENT = 8


def home_folder() -> Path:
    return Path(os.environ.get("COVEY_HOME") or platformdirs.user_data_path("Covey", False))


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
    settings().setValue("recent", [str(each) for each in paths[:_MOST_RECENT]])
