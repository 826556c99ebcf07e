"""Going from one state to the next, and back."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from covey.runs.recipe import Run
from covey_desktop.state.history import State, UndoStack
from covey_desktop.state.session_state import SessionState
from covey_desktop.support.worker import TaskRunner


class UndoableState(SessionState):
    algorithm_chosen = Signal(object)
    """The method and parameters that the form should now show."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.undo_stack = UndoStack()
        self.version = 0
        """Rises with every change that saving would keep."""
        self._unadjusted: Run | None = None
        """The run as it was before a drag, during which its clusters may come and go."""
        self.adjusting = TaskRunner(self, patient=True)

    def undo(self) -> None:
        if self.undo_stack.done:
            self._enter(self.undo_stack.back(self._state))

    def redo(self) -> None:
        if self.undo_stack.undone:
            self._enter(self.undo_stack.forward(self._state))

    def _step(self, name: str, state: State, gesture: object = None) -> None:
        self.undo_stack.record(name, self._state, gesture)
        self._enter(state)

    def _enter(self, state: State) -> None:
        self._drop_pending_work()
        self._show_state(state)

    def _drop_pending_work(self) -> None:
        self.adjusting.cancel()
        self.runner.drop()
        self.replay_index = self._replayed = self._unadjusted = None

    def _show_state(self, state: State) -> None:
        before, self._state = self._state, state
        self.version += 1
        self.replay_index = self._replayed = None
        if state.entry and state.run:
            state.entry.hold(state.run)
            if state.entry not in self.history:
                self.history = sorted([*self.history, state.entry], key=lambda each: each.number)
        if state.dataset is not before.dataset:
            self.selection = np.arange(0)
        self.preview.follow(state.dataset, state.preparation)
        if state.run and (not before.run or state.run.recipe is not before.run.recipe):
            self.algorithm_chosen.emit(state.run.recipe.algorithm)
        self._announce()
