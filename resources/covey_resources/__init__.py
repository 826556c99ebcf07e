"""The files that ship with Covey: samples, icon, fonts, maps and the manual."""

from pathlib import Path

FOLDER = Path(__file__).parent
ICON = FOLDER / "icon.svg"
FONTS = FOLDER / "fonts"
MAPS = FOLDER / "maps"
CREDITS = FOLDER / "CREDITS.md"


def manual_folder() -> Path:
    """The manual's Markdown pages: copied in when a wheel is built, in docs/ in a checkout."""
    bundled = FOLDER / "manual"
    return bundled if bundled.is_dir() else FOLDER.parents[1] / "docs"
