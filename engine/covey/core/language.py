"""Which language Covey speaks: `COVEY_LANGUAGE`, else the user's choice, else the system's."""

import locale
import os
import sys
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path

from covey.core.folders import home_folder

ENGLISH = "en"
PSEUDO = "pseudo"
"""Brackets every message, so that a test can find text that was never marked for translation."""
CATALOGS = Path(__file__).with_name("catalogs")


def languages() -> list[str]:
    """English, and one for each catalogue."""
    return [ENGLISH, *sorted(file.stem for file in CATALOGS.glob("*.po"))]


@cache
def language() -> str:
    """Settled once for the process."""
    wanted = os.environ.get("COVEY_LANGUAGE") or chosen_language() or _system_language()
    return PSEUDO if wanted == PSEUDO else nearest_language(wanted)


def nearest_language(tag: str) -> str:
    """For `zh-Hans-CN` or `zh_SG.UTF-8`: the catalogue of that region, or of that language."""
    parts = tag.partition(".")[0].replace("-", "_").lower().split("_")
    offered = [each for each in languages() if each.partition("_")[0] == parts[0]]
    exact = [each for each in offered if each.lower().rpartition("_")[2] == parts[-1]]
    return (exact or offered or [ENGLISH])[0]


def choice_file() -> Path:
    return home_folder() / "language"


def chosen_language() -> str:
    """Empty if the system's is followed."""
    with suppress(OSError, ValueError):
        return choice_file().read_text(encoding="utf-8").strip()
    return ""


def _system_language() -> str:
    if sys.platform == "darwin":  # Finder sets no LANG
        import plistlib

        with suppress(OSError, ValueError, LookupError):
            file = Path.home() / "Library" / "Preferences" / ".GlobalPreferences.plist"
            return str(plistlib.loads(file.read_bytes())["AppleLanguages"][0])
    with suppress(ValueError), warnings.catch_warnings(action="ignore"):
        return locale.getdefaultlocale(("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))[0] or ENGLISH
    return ENGLISH
