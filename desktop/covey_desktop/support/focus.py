"""The keyboard: the order in which Tab visits controls, and text that is still being typed."""

from collections.abc import Callable, Iterator
from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QLineEdit,
    QScrollArea,
    QWidget,
)


def controls_in(widget: QWidget) -> Iterator[QWidget]:
    """Those that can take the keyboard now, from the top left."""
    if not (widget.isVisible() and widget.isEnabled()):
        return
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not isinstance(widget, QScrollArea):
        yield widget
        return
    parts = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shown = [each for each in parts if each.isVisible() and not each.isWindow()]
    for part in sorted(shown, key=cmp_to_key(_reading_order)):
        yield from controls_in(part)


def follow_layout(widget: QWidget) -> None:
    """Qt's own order is that of creation, which would put a generated form last."""
    for earlier, later in pairwise(controls_in(widget)):
        QWidget.setTabOrder(earlier, later)


def after_typing(work: Callable[[], object]) -> Callable[[], None]:
    """`work`, done once a field has taken what was typed: a click or a shortcut leaves it open."""

    def finish_and_work() -> None:
        typed = QApplication.focusWidget()
        if isinstance(typed, QLineEdit | QAbstractSpinBox):
            typed.clearFocus()
            if typed.isVisible():
                typed.setFocus()
        work()

    return finish_and_work


def _reading_order(first: QWidget, second: QWidget) -> int:
    one, other = first.geometry(), second.geometry()
    side_by_side = one.right() < other.left() or other.right() < one.left()
    level = one.top() <= other.bottom() and other.top() <= one.bottom()
    return one.left() - other.left() if side_by_side and level else one.top() - other.top()
