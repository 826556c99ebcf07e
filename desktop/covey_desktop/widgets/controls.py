"""The small controls that views share."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QListView,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from covey_desktop.support.plain import as_caption, named, plain_label

ARROW_WIDTH = 34
_MOST_ITEMS = 500


class Choice(QComboBox):
    """A drop-down list of values. `activated` is sent only when the user chooses."""

    def __init__(self, name: str, title: str, letters: int = 14) -> None:
        super().__init__()
        named(self, name, title, title)
        self.wish: Any = None
        self.activated.connect(self._remember)
        self.values: list[Any] = []
        self._offered: dict[Any, str] = {}
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setMinimumWidth(70)
        self.setMaxVisibleItems(20)
        self.setView(QListView(uniformItemSizes=True))

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.values else None

    def offer(self, captions: Mapping[Any, str], usual: Any = None) -> None:
        """List these values, showing what the user last chose if it is among them."""
        if list(captions.items()) != list(self._offered.items()):
            self._offered, self.values = dict(captions), list(captions)
            if len(captions) > _MOST_ITEMS:  # plain strings are far quicker
                self.setModel(QStringListModel(list(captions.values()), self))
            else:
                self.clear()
                self.addItems(list(captions.values()))
        chosen = next((each for each in (self.wish, usual) if each in self.values), None)
        self.setCurrentIndex(0 if chosen is None else self.values.index(chosen))

    def choose(self, value: Any) -> None:
        """As if the user had."""
        self.setCurrentIndex(self.values.index(value))
        self.activated.emit(self.currentIndex())

    def _remember(self) -> None:
        self.wish = self.value

    def paintEvent(self, event: QPaintEvent) -> None:
        """As usual, but a long choice ends in an ellipsis and not in half a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, self.width() - ARROW_WIDTH
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 60, 420))
        super().showPopup()


class Segments(QWidget):
    """A row of buttons of which one is down."""

    switched = Signal()

    def __init__(self, name: str, title: str, captions: Mapping[str, str]) -> None:
        super().__init__()
        named(self, name, title)
        self.buttons: dict[str, QToolButton] = {}
        self._group = QButtonGroup(self)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for value, caption in captions.items():
            self.buttons[value] = each = tool_button(f"{name}-{value}", caption)
            each.setCheckable(True)
            self._group.addButton(each)
            layout.addWidget(each)
        self._group.buttons()[0].setChecked(True)
        self._group.buttonClicked.connect(self.switched)

    @property
    def value(self) -> str:
        return next(value for value, each in self.buttons.items() if each.isChecked())

    def allow(self, value: str, allowed: bool) -> None:
        """Show or hide a button. If it was down, the first takes its place."""
        self.buttons[value].setVisible(allowed)
        if not allowed and self.value == value:
            self._group.buttons()[0].setChecked(True)


def captioned(row: QHBoxLayout, caption: str, control: QWidget, place: int | None = None) -> QLabel:
    """Put a control in a row, after its caption."""
    label = plain_label(caption, "muted")
    label.setBuddy(control)
    place = row.count() if place is None else place
    row.insertWidget(place, label)
    row.insertWidget(place + 1, control)
    return label


def tool_button(
    name: str, caption: str, tip: str = "", action: Callable[[], object] | None = None
) -> QToolButton:
    made = named(QToolButton(), name, caption, tip)
    made.setText(as_caption(caption))
    made.setProperty("kind", "view-tool")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        made.clicked.connect(lambda: action())
    return made
