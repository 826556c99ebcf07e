"""What the dialogs share. None of them blocks: each calls back when it is answered."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from covey.core.messages import tr
from covey_desktop.support.focus import follow_layout
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.parts import Item, button, column

Role = QDialogButtonBox.ButtonRole


class Dialog(QDialog):
    def __init__(self, parent: QWidget, name: str, title: str, words: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        named(self, f"{name}-dialog", title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self._name = name
        self._heading = column(plain_label(title, "title", wrap=True), gap=4)
        if words:
            self._heading.addWidget(plain_label(words, "muted", wrap=True))
        self._buttons = QDialogButtonBox()

    def lay_out(self, *items: Item, grow: Item = None) -> None:
        self.setLayout(column(self._heading, *items, self._buttons, gap=14, margins=20, grow=grow))
        # Only a button that is already in the dialog can become its default.
        for each in self._buttons.findChildren(QPushButton):
            each.setDefault(False)
            each.setDefault(self._buttons.buttonRole(each) == Role.AcceptRole)

    def add_button(
        self, key: str, caption: str, action: Callable[[], object], role: Role = Role.ActionRole
    ) -> QPushButton:
        """The one that accepts is the primary button, and Enter presses it."""
        accepts = role == Role.AcceptRole
        made = button(f"{self._name}-{key}", caption, action, "primary" if accepts else "")
        self._buttons.addButton(made, role)
        made.setDefault(accepts)
        return made

    def add_answers(self, caption: str, action: Callable[[], object]) -> QPushButton:
        """Cancel, and a primary button that closes the dialog and acts."""
        self.add_button("cancel", tr("Cancel"), self.reject, Role.RejectRole)
        return self.add_button("ok", caption, partial(self.answer, action), Role.AcceptRole)

    def add_close(self) -> None:
        self.add_button("close", tr("Close"), self.reject, Role.RejectRole)

    def answer(self, action: Callable[[], object]) -> None:
        self.accept()
        action()

    def showEvent(self, event: QShowEvent) -> None:
        # Qt would guess a height from narrower, and so taller, wrapped text.
        if not self.testAttribute(Qt.WidgetAttribute.WA_Resized) and self.hasHeightForWidth():
            self.resize(self.width(), self.heightForWidth(self.width()))
        super().showEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        follow_layout(self)
        return super().focusNextPrevChild(forwards)


def ask(
    parent: QWidget, name: str, title: str, words: str, answers: Mapping[str, Callable[[], object]]
) -> None:
    """A question. The first of `answers` is the usual one; Cancel does nothing."""
    dialog = Dialog(parent, name, title, words)
    (caption, action), *others = answers.items()
    dialog.add_answers(caption, action).setFocus()
    for caption, action in others:
        dialog.add_button("other", caption, partial(dialog.answer, action), Role.DestructiveRole)
    dialog.lay_out()
    dialog.open()
