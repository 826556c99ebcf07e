"""The order in which Tab visits controls."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QWidget


def controls_in(widget: QWidget) -> Iterator[QWidget]:
    """Those that can take the keyboard now, in the order in which they are laid out."""
    if not (widget.isVisible() and widget.isEnabled()):
        return
    if isinstance(widget, QScrollArea) and (content := widget.widget()):
        yield from controls_in(content)
    elif isinstance(widget, QSplitter):
        for pane in filter(None, map(widget.widget, range(widget.count()))):
            yield from controls_in(pane)
    elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    elif (layout := widget.layout()) is not None:
        yield from _controls_laid_out(layout)


def follow_layout(widget: QWidget) -> None:
    """Qt's own order is that of creation, which would put a generated form last."""
    for earlier, later in pairwise(controls_in(widget)):
        QWidget.setTabOrder(earlier, later)


def _controls_laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if (widget := item.widget()) is not None:
            yield from controls_in(widget)
        elif (inner := item.layout()) is not None:
            yield from _controls_laid_out(inner)
