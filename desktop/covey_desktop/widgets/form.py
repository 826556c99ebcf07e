"""The fields that forms are made of."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, QLocale, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from covey.core.messages import tr
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.controls import Choice
from covey_desktop.widgets.parts import column, framed, row

AUTOMATIC = tr("Automatic")

FIELD_WIDTH = 124

LARGEST = 2**31 - 1


class Picker(Choice):
    """A drop-down list that a scroll of the panel around it leaves alone."""

    def __init__(self, name: str, title: str, tip: str = "") -> None:
        super().__init__(name, title, letters=4)
        named(self, name, title, tip)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def offer(self, captions: Mapping[Any, str], usual: Any = None) -> None:
        """Shows `usual` whatever the user chose before, since that may have been undone."""
        self.wish = None
        super().offer(captions, usual)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Counter(QSpinBox):
    def __init__(self) -> None:
        super().__init__()
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.taken: int | None = None
        """What “Automatic” came to, and so where stepping from it starts."""

    def stepBy(self, steps: int) -> None:
        if self.taken is not None and self.specialValueText() and self.value() == self.minimum():
            self.setValue(self.taken + steps)
        else:
            super().stepBy(steps)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def event(self, event: QEvent) -> bool:
        """On Linux a text box takes Ctrl+E for End, and the focus stays here after a run."""
        is_e = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_E
        return not (is_e and event.type() == QEvent.Type.ShortcutOverride) and super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)  # so that typing replaces “Automatic”


class ClusterCounter(Counter):
    """A number of clusters, or none for “Automatic”."""

    def __init__(self, name: str) -> None:
        super().__init__()
        named(
            self,
            name,
            tr("Clusters"),
            tr("How many groups to make, for any method that can be told."),
        )
        self.setRange(0, LARGEST)
        self.show_k(None)

    @property
    def k(self) -> int | None:
        self.interpretText()
        return self.value() or None

    def show_k(self, k: int | None, taken: int | None = None) -> None:
        self.taken = taken
        self.blockSignals(True)
        self.setSpecialValueText(AUTOMATIC if taken is None else tr("Auto: {value}", value=taken))
        self.setValue(min(k or 0, LARGEST))
        self.blockSignals(False)

    def valueFromText(self, text: str) -> int:
        return super().valueFromText(text) if text else 0

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Emptying the box is the way back to “Automatic”."""
        return super().validate(text, position) if text else (QValidator.State.Acceptable, "", 0)


def field(caption: str, editor: QWidget, width: int | None = FIELD_WIDTH) -> QWidget:
    """An editor with its caption beside it or, given no width, above."""
    label = plain_label(caption, wrap=True)
    label.setToolTip(editor.toolTip())
    if width is None:
        return framed(column(label, editor, gap=4))
    editor.setFixedWidth(width)
    return framed(row(label, editor, grow=label))


def spelled_number(text: str) -> str:
    """A number typed with the system's decimal mark, as Python spells it."""
    return text.strip().replace(QLocale().decimalPoint(), ".")
