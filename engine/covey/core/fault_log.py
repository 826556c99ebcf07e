"""Keeping the details of an unexpected error."""

import platform
import traceback
from datetime import datetime
from pathlib import Path

import platformdirs

from covey.core.messages import tr
from covey.core.version import __version__

_MOST_BYTES = 1_000_000


def log_file() -> Path:
    return platformdirs.user_log_path("Covey", False) / "faults.log"


def fault_details(error: BaseException) -> str:
    heading = f"{datetime.now():%Y-%m-%d %H:%M:%S} Covey {__version__} on {platform.platform()}"
    return "".join([heading, "\n", *traceback.format_exception(error)])


def log_fault(error: BaseException) -> str:
    """Add the error to the log. Gives a sentence on where the details are."""
    path = log_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if path.exists() and path.stat().st_size > _MOST_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(fault_details(error) + "\n")
    except OSError:
        return tr("The details could not be logged.")
    return tr("The details are in {path}.", path=path)
