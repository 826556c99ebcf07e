"""All that commands need of the window."""

from typing import Protocol

from PySide6.QtWidgets import QWidget

from covey_desktop.widgets.banner import Banner
from covey_desktop.widgets.menus import Commands


class Host(Protocol):
    commands: Commands
    banner: Banner

    def window(self) -> QWidget:
        """The parent of dialogs."""

    def show_opening(self, name: str) -> None:
        """Say which file is being read, or with "" that none is."""
