"""The small parts from which the panels and dialogs are built."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from covey.core.messages import tr
from covey_desktop.support.focus import after_typing
from covey_desktop.support.plain import as_caption, as_tooltip, named, plain_label
from covey_desktop.support.style import glyph

Item = QWidget | QLayout | int | None
"""In a row or a column: a number is a gap of that size, and None takes up the slack."""
Margins = int | tuple[int, int, int, int]

_PROGRESS_STEPS = 1000
_MOST_ON_A_CHIP = 120


def row(*items: Item, gap: int = 8, margins: Margins = 0, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margins, grow)


def column(*items: Item, gap: int = 8, margins: Margins = 0, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margins, grow)


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int, margins: Margins, grow: Item
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QLayout):
            box.addLayout(item, item is grow)
        else:
            box.addWidget(item, item is grow)
    return box


def framed(layout: QLayout, kind: str = "") -> QFrame:
    """`kind` is a look from the style sheet: "card", "sheet", "warning" or "drop"."""
    frame = QFrame()
    frame.setProperty("kind", kind)
    frame.setLayout(layout)
    return frame


def rule() -> QFrame:
    line = framed(row(), "rule")
    line.setFixedHeight(1)
    return line


def button(
    name: str,
    caption: str,
    action: Callable[[], object] | None = None,
    kind: str = "",
    tip: str = "",
) -> QPushButton:
    """`kind` is a look from the style sheet: "primary", "link" or "menu"."""
    made = named(QPushButton(as_caption(caption)), name, caption.rstrip("…"), tip)
    made.setProperty("kind", kind)
    made.setAutoDefault(True)  # so that Enter presses it, as well as Space
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if kind == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
        made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    if action:
        made.clicked.connect(after_typing(action))
    return made


def glyph_button(
    name: str, picture: str, title: str, action: Callable[[], object] | None = None
) -> QPushButton:
    made = button(name, title, action, "glyph", title)
    made.setText("")
    made.setIcon(glyph(picture))
    made.setFixedSize(24, 24)
    return made


def chip(
    words: str,
    name: str,
    title: str,
    remove: Callable[[], object],
    edit: Callable[[], object] | None = None,
) -> QWidget:
    """Something that was done to the data. `name` and `title` are those of its × button."""
    label = plain_label(
        words if len(words) <= _MOST_ON_A_CHIP else f"{words[:_MOST_ON_A_CHIP]}…", wrap=True
    )
    label.setToolTip(as_tooltip(words))
    label.setMinimumWidth(1)  # a long word must not widen the panel
    buttons = [glyph_button(name, "close", title, remove)]
    if edit:
        buttons.insert(0, glyph_button(name.replace("remove", "edit"), "edit", tr("Edit"), edit))
    return framed(row(label, *buttons, gap=0, margins=(8, 2, 2, 2), grow=label), "card")


def set_look(widget: QWidget, name: str, value: object) -> None:
    """Change a property on which the style sheet depends."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


def say(label: QLabel, text: str) -> None:
    """A label with nothing to say takes no room."""
    label.setText(text)
    label.setVisible(bool(text))


class Line(QLabel):
    """One line of plain text, cut short where there is no room and whole in its tooltip."""

    def __init__(self, text: str = "", tone: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("tone", tone)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(as_tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


class Progress(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False)
        named(self, name, tr("Progress"))

    def show_share(self, share: float | None) -> None:
        """None is for work of unknown length."""
        self.setMaximum(0 if share is None else _PROGRESS_STEPS)
        self.setValue(round((share or 0) * _PROGRESS_STEPS))


class Pile(QWidget):
    """Widgets one under another, which are replaced all together."""

    def __init__(self, gap: int) -> None:
        super().__init__()
        self._widgets: list[QWidget] = []
        self._layout = column(gap=gap)
        self.setLayout(self._layout)
        self.hide()

    def refill(self, widgets: list[QWidget]) -> None:
        for widget in self._widgets:
            widget.hide()
            widget.deleteLater()
        self._widgets = widgets
        for widget in widgets:
            self._layout.addWidget(widget)
        self.setVisible(bool(widgets))


class Fold(QWidget):
    """A caption that shows or hides what lies under it."""

    def __init__(self, name: str, caption: str, content: QWidget) -> None:
        super().__init__()
        self.toggle = button(name, caption, kind="fold")
        self.toggle.setCheckable(True)
        self.toggle.setIconSize(QSize(12, 12))
        self.toggle.toggled.connect(self._unfold)
        self._content = content
        self.setLayout(column(self.toggle, content))
        self._unfold(False)

    def _unfold(self, unfolded: bool) -> None:
        self.toggle.setIcon(glyph("down" if unfolded else "right"))
        self._content.setVisible(unfolded)


class Scroller(QScrollArea):
    """Asks for the height of its content, and scrolls when given less."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self._content = framed(layout, "bare")
        for each in (self, self.viewport()):
            each.setProperty("kind", "bare")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setWidget(self._content)

    def sizeHint(self) -> QSize:
        wrapped = self._content.heightForWidth(self.viewport().width())
        return QSize(self.width(), wrapped if wrapped > 0 else self._content.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), 60))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().event(event)
