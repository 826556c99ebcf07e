"""Users' text stays text: Qt would otherwise read a column named `<b>` as HTML."""

from html import escape
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

W = TypeVar("W", bound=QWidget)


def plain_label(text: str = "", tone: str = "", wrap: bool = False) -> QLabel:
    """`tone` is a look from the style sheet: "muted", "heading", "strong" or "title"."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setProperty("tone", tone)
    return label


def as_html(text: str) -> str:
    """For whatever always reads HTML, such as pyqtgraph's axis labels and legends."""
    return escape(text).replace("\n", "<br>")


def as_tooltip(text: str) -> str:
    """A tooltip that shows exactly this text, wrapped."""
    return f"<qt>{as_html(text)}</qt>" if text else ""


def as_caption(text: str) -> str:
    """For buttons, menus and tabs, where a lone & marks a shortcut."""
    return text.replace("&", "&&")


def named(widget: W, object_name: str, accessible_name: str, tip: str = "") -> W:
    """The widget, with the names by which tests and screen readers know it."""
    widget.setObjectName(object_name)
    widget.setAccessibleName(accessible_name)
    if tip:
        widget.setToolTip(as_tooltip(tip))
        widget.setAccessibleDescription(tip)
    return widget
