"""The one state that every panel and view shows, and all the ways of changing it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import method_named
from covey.core.arrays import Ints
from covey.core.clustering import Candidate
from covey.core.errors import CoveyError
from covey.core.messages import trc
from covey.core.monitor import Monitor
from covey.core.params import settings_of, values_of
from covey.data.dataset import Dataset
from covey.prepare.settings import Preparation
from covey.quality.choosing import recipe_of
from covey.runs.carrying import carried_over
from covey.runs.edits import retitled
from covey.runs.recipe import Run
from covey.runs.scorecard import Scorecard
from covey.runs.topics import with_topic_count
from covey_desktop.state.history import Entry, State, UndoStack, counted_up, renamed
from covey_desktop.state.iteration_history import MEMORY_BOUND, IterationHistory
from covey_desktop.state.transitions import UndoableState

_UNDONE_AS = {
    "merged": trc("undo", "merge"),
    "divided": trc("undo", "cluster further"),
    "moved": trc("undo", "move rows"),
}


class Session(UndoableState):
    refused = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._numbers = count(1)
        self.runner.finished.connect(self._keep)
        self.runner.tasks.refused.connect(self.refused)
        self.adjusting.refused.connect(self.refused)

    # The data

    def load(
        self,
        dataset: Dataset | None,
        preparation: Preparation = Preparation(),
        runs: Sequence[Run] = (),
        current: int | None = -1,
        notes: Sequence[str] = (),
    ) -> None:
        """Start afresh, with no history but `runs`."""
        self._numbers, self._tried = count(1), None
        self.history = [Entry(next(self._numbers), run) for run in runs]
        for each, note in zip(self.history, notes, strict=False):
            each.note = note
        self.undo_stack = UndoStack()
        entry = self.history[current] if runs and current is not None else None
        self._enter(State(dataset, preparation, entry, entry.run if entry else None))

    def change_dataset(
        self, dataset: Dataset, step: str, preparation: Preparation, run: Run | None = None
    ) -> None:
        """Go on with the same file read or shaped differently. `step` is what Undo calls it.

        `run` is the one on show, on `dataset`, if its clusters still hold.
        """
        self._step(step, State(dataset, preparation, self._state.entry if run else None, run))

    def change_preparation(
        self, preparation: Preparation, step: str, gesture: object = None, rerun: bool = False
    ) -> None:
        if preparation != self.preparation:
            self._step(step, replace(self._state, preparation=preparation), gesture)
            if rerun and self.run:
                self.start(self.run.recipe.algorithm)

    def select(self, rows: Ints | Sequence[int]) -> None:
        """Select these table rows in every view."""
        mask = np.zeros(len(self.dataset) if self.dataset else 0, bool)
        mask[np.asarray(rows, np.int64)] = True
        if not np.array_equal(selection := np.flatnonzero(mask), self.selection):
            self.selection = selection
            self._announce()

    def select_cluster(self, label: int) -> None:
        if self.run:
            self.select(np.flatnonzero(self.run.labels == label))

    def leave_out_selection(self) -> None:
        """Leave the selected rows out, and repeat the run on show without them."""
        mask = self.selection_mask
        mask[list(self.preparation.left_out)] = True
        left_out = tuple(np.flatnonzero(mask).tolist())
        self.select([])
        self.change_preparation(
            replace(self.preparation, left_out=left_out), trc("undo", "leave out rows"), rerun=True
        )

    # Runs

    def start(self, algorithm: Algorithm) -> None:
        if self.preview.preparer:
            self._drop_pending_work()
            self.algorithm_chosen.emit(algorithm)
            entries = sorted(
                self.history, key=lambda each: (each is not self.kept_entry, -each.number)
            )
            self.runner.start(self.preview.preparer, algorithm, [each.typed for each in entries])

    def start_with(self, **changes: Any) -> None:
        """Start a new run like the one on show, with these parameters changed."""
        if not self.run:
            return
        method, values = self.run.recipe.method, values_of(self.run.recipe.algorithm)
        candidates = self.run.clustering.candidates
        if candidates and changes.keys() - settings_of(method.load()).keys():
            picked = candidates[0]  # the setting belongs to the method that was picked
            method, values = method_named(picked.method), dict(picked.settings)
        try:
            self.start(method.build(values | changes))
        except CoveyError as error:
            self.refused.emit(str(error))

    def try_candidate(self, candidate: Candidate) -> None:
        """Show one of `candidates` in full, running it unless that has been done."""
        if not self.entry:
            return
        origin = self.entry.origin or self.entry
        known = [each for each in self.history if each.candidate is candidate]
        if known or candidate is self.candidates[0]:
            self.show(known[0] if known else origin)
            return
        recipe = recipe_of(origin.run, candidate)
        self.change_preparation(recipe.preparation, trc("undo", "go back to the run’s columns"))
        self._tried = (recipe.algorithm, origin, candidate)
        self.start(recipe.algorithm)

    def can_adjust(self, *names: str) -> bool:
        return self.run is not None and self.run.recipe.algorithm.adjustable.issuperset(names)

    def adjust(self, **changes: Any) -> None:
        """Change the run on show in place, as for a dragged line; start anew if it cannot be."""
        if self.entry and self.can_adjust(*changes):
            run = self.entry.run
            self._unadjusted = before = self._unadjusted or self.entry.typed
            self.adjusting.start(
                lambda monitor: counted_up(carried_over(before, run.adjusted(monitor, **changes))),
                self._adjusted,
            )
        else:
            self.start_with(**changes)

    def show_topic_count(self, k: int) -> None:
        """Join or part the topics on show. One that was edited by hand stays in the history."""
        if self.entry and self.entry.run.edits:
            self.derive(lambda run, _: with_topic_count(run, k), "")
        elif self.entry:
            run = self.entry.typed
            self.adjusting.start(lambda _: counted_up(with_topic_count(run, k)), self._adjusted)

    def derive(
        self,
        work: Callable[[Run, Monitor], Run],
        note: str,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Add to the history what `work` makes of the run on show, such as a merger."""
        if self.entry:
            run = self.entry.run
            self._drop_pending_work()
            self.runner.derive(lambda monitor: work(run, monitor), note, then)

    def add_runs(self, runs: Sequence[tuple[Run, str]]) -> None:
        """Put runs, each with its note, in the history, and leave what is on show alone."""
        self.history += [Entry(next(self._numbers), run, note) for run, note in runs]
        self.version += 1
        self.history_changed.emit()

    def stop(self) -> None:
        self.runner.stop()

    def show(self, entry: Entry) -> None:
        """Go back to a run in the history, with the data and choices it was made from."""
        if entry is not self.entry:
            run = entry.run
            self._step(
                trc("undo", "switch run"),
                State(run.dataset, run.recipe.preparation, entry, run),
                "show",
            )

    def remove(self, entry: Entry) -> None:
        """Take a run out of the history. Undo brings back the one on show."""
        self.show(entry)
        self.history.remove(entry)
        self._step(trc("undo", "remove run"), replace(self._state, entry=None, run=None))

    def rename(self, label: int, name: str) -> None:
        """An empty name brings back the usual one."""
        if self.entry and name.strip() != self.entry.named.name_of(label):
            names = {**self.entry.run.names, label: name.strip()}
            given = {label: name for label, name in names.items() if name}
            self._step(
                trc("undo", "rename"), replace(self._state, run=renamed(self.entry.run, given))
            )

    def keep_typing(self, run: Run, card: Scorecard) -> None:
        """Keep a typing tool with the clusters that it was made for, so that a project has it."""
        for entry in (each for each in self.history if each.run.clustering is run.clustering):
            kept = replace(entry.run, typing=card)
            if entry is self._state.entry:
                self._state = replace(self._state, run=kept)
            entry.hold(kept)
            self.version += 1
        self._announce()

    def retitle(self, name: str, title: str) -> None:
        """Give a column another title, in the run on show too. An empty one is the usual one."""
        run = self._state.run and retitled(self._state.run, name, title)
        preparation = self.preparation.with_columns(name, title=title)
        self._step(trc("undo", "rename"), replace(self._state, preparation=preparation, run=run))

    def replay(self, index: int | None) -> None:
        """Show a frame of `iterations`, or with None the result."""
        if not self.running and self.iterations and index != self.replay_index:
            self.replay_index = index
            self._replayed = None if index is None else self.iterations.frame(index)
            self._announce()

    def _keep(self, run: Run, iterations: IterationHistory | None, note: str) -> None:
        if note == "moved" and self._state.entry and self._state.entry.note == note:
            self._step(trc("undo", "move rows"), replace(self._state, run=run))  # one run for all
            return
        entry = Entry(next(self._numbers), run, note, iterations)
        if self._tried and self._tried[0] is run.recipe.algorithm:
            _, entry.origin, entry.candidate = self._tried
            entry.note = "runner-up"
        self._tried = None
        self.history.append(entry)
        kept = 0
        for each in reversed(self.history):
            kept += each.iterations.size if each.iterations else 0
            if kept > MEMORY_BOUND and each is not entry:
                each.iterations = None
        name = _UNDONE_AS.get(note, trc("undo", "run"))
        same_data = run.dataset is self.dataset
        preparation = self.preparation if same_data else run.recipe.preparation
        self._step(name, State(run.dataset, preparation, entry, run))

    def _adjusted(self, run: Run) -> None:
        self.undo_stack.record(trc("undo", "adjust"), self._state, ("adjust", self._state.entry))
        self._show_state(replace(self._state, run=run))
