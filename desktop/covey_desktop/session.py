"""The one state that every panel and view shows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from covey.algorithm import Algorithm
from covey.arrays import Floats, Ints, Mask
from covey.catalog import method_named
from covey.clustering import Candidate
from covey.dataset import Dataset
from covey.errors import CoveyError
from covey.monitor import Monitor, Snapshot
from covey.params import settings_of, values_of
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.prepare.settings import Preparation
from covey.quality.choosing import recipe_of
from covey.recipe import Run
from covey_desktop.film import MEMORY_BOUND, Film
from covey_desktop.findings import Findings
from covey_desktop.history import Entry, State, Steps, counted_up, renamed
from covey_desktop.preview import Preview
from covey_desktop.runner import Runner
from covey_desktop.worker import Lane

if TYPE_CHECKING:
    from covey.quality.assessment import Assessment
    from covey.quality.profiles import Profiles


class Session(QObject):
    """Signals carry nothing: read the attributes, which are all up to date before any is sent."""

    dataset_changed = Signal()
    preparation_changed = Signal()
    plan_changed = Signal()
    prepared_changed = Signal()
    """The rows on show are different ones, or differently prepared."""
    run_changed = Signal()
    """`run` has another grouping, or `running` changed. Not sent for a renaming."""
    labels_changed = Signal()
    """`labels`, `snapshot` or `trail` changed: at most thirty times a second."""
    names_changed = Signal()
    selection_changed = Signal()
    assessment_changed = Signal()
    profiles_changed = Signal()
    history_changed = Signal()
    """The entries, the current one, or what can be undone."""
    candidates_changed = Signal()
    algorithm_chosen = Signal(object)
    """The method and parameters that the form should now show."""
    refused = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history: list[Entry] = []
        self.steps = Steps()
        self.selection: Ints = np.arange(0)
        """Table rows, rising."""
        self.replay_index: int | None = None
        self._replayed: Snapshot | None = None
        self.version = 0
        """Rises with every change that saving would keep."""
        self._state = State()
        self._numbers = count(1)
        self._tried: tuple[Algorithm, Entry, Candidate] | None = None
        self._announced: dict[str, tuple[object, ...]] = {}
        self.preview = Preview(self)
        self.runner = Runner(self)
        self.findings = Findings(self)
        self.adjusting = Lane(self, patient=True)
        for part in (self.preview, self.runner, self.findings):
            part.changed.connect(self._announce)
        self.runner.finished.connect(self._keep)
        self.runner.lane.refused.connect(self.refused)
        self.adjusting.refused.connect(self.refused)
        self._announce()

    # What is on show

    @property
    def dataset(self) -> Dataset | None:
        return self._state.dataset

    @property
    def preparation(self) -> Preparation:
        """For the next run. The run on show has its own, in its recipe."""
        return self._state.preparation

    @property
    def plan(self) -> tuple[PlannedColumn, ...]:
        """The columns under `preparation`; empty until they have been looked at."""
        return self.preview.plan

    @property
    def running(self) -> bool:
        return self.runner.running

    @property
    def entry(self) -> Entry | None:
        return None if self.running else self._state.entry

    @property
    def kept_entry(self) -> Entry | None:
        """`entry`, or during a run the one that Stop would bring back."""
        return self._state.entry

    @property
    def run(self) -> Run | None:
        """None before the first run and while one is under way."""
        return self.entry.named if self.entry else None

    @property
    def algorithm(self) -> Algorithm | None:
        """That of the run under way, or else on show."""
        return self.run.recipe.algorithm if self.run else self.runner.algorithm

    @property
    def stale(self) -> bool:
        """Whether the preparation has been changed since the run on show."""
        return self.run is not None and self.run.recipe.preparation != self.preparation

    @property
    def prepared(self) -> Prepared | None:
        """The rows on show: those being clustered, else the run's, else a preview."""
        shown = self._state.run.prepared if self._state.run else self.preview.prepared
        return self.runner.prepared or shown

    @property
    def snapshot(self) -> Snapshot | None:
        """The live or replayed iteration; None when the result itself is on show."""
        return self.runner.snapshot if self.running else self._replayed

    @property
    def labels(self) -> Ints | None:
        """What to colour by now, for each row of `prepared.space`."""
        if self.snapshot:
            return self.snapshot.labels
        return self.run.clustering.labels if self.run else None

    @property
    def film(self) -> Film | None:
        return self.entry.film if self.entry else self.runner.film

    @property
    def trail(self) -> list[Floats]:
        """The centres at each iteration up to the one on show."""
        return self.film.trail(self.replay_index) if self.film else []

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """What Find groups has tried, also while one of its runners-up is on show."""
        if self.entry:
            return (self.entry.origin or self.entry).run.clustering.candidates
        if self._tried and self._tried[0] is self.runner.algorithm:
            return self._tried[1].run.clustering.candidates
        return self.runner.candidates

    @property
    def assessment(self) -> "Assessment | None":
        return self.entry.assessment if self.entry else None

    @property
    def profiles(self) -> "Profiles | None":
        return self.entry.profiles if self.entry else None

    @property
    def selection_mask(self) -> Mask:
        """For each table row; index it by `prepared.rows` for the rows of the space."""
        mask = np.zeros(len(self.dataset) if self.dataset else 0, bool)
        mask[self.selection] = True
        return mask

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
        self.steps = Steps()
        entry = self.history[current] if runs and current is not None else None
        self._enter(State(dataset, preparation, entry, entry.run if entry else None))

    def change_dataset(
        self, dataset: Dataset, step: str, preparation: Preparation = Preparation()
    ) -> None:
        """Go on with the same file read or shaped differently. `step` is what Undo calls it."""
        self._step(step, State(dataset, preparation))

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
            replace(self.preparation, left_out=left_out), "leave out rows", rerun=True
        )

    # Runs

    def start(self, algorithm: Algorithm) -> None:
        if self.preview.preparer:
            self._drop_pending_work()
            self.algorithm_chosen.emit(algorithm)
            self.runner.start(self.preview.preparer, algorithm)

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
        self.change_preparation(recipe.preparation, "go back to the run’s columns")
        self._tried = (recipe.algorithm, origin, candidate)
        self.start(recipe.algorithm)

    def can_adjust(self, *names: str) -> bool:
        return self.run is not None and self.run.recipe.algorithm.adjustable.issuperset(names)

    def adjust(self, **changes: Any) -> None:
        """Change the run on show in place, as for a dragged line; start anew if it cannot be."""
        if self.entry and self.can_adjust(*changes):
            run = self.entry.run
            self.adjusting.start(
                lambda monitor: counted_up(run.adjusted(monitor, **changes)), self._adjusted
            )
        else:
            self.start_with(**changes)

    def derive(self, work: Callable[[Run, Monitor], Run], note: str) -> None:
        """Add to the history what `work` makes of the run on show, such as a merger."""
        if self.entry:
            run = self.entry.run
            self._drop_pending_work()
            self.runner.derive(lambda monitor: work(run, monitor), note)

    def stop(self) -> None:
        self.runner.stop()

    def show(self, entry: Entry) -> None:
        """Go back to a run in the history, with the data and choices it was made from."""
        if entry is not self.entry:
            run = entry.run
            self._step("switch run", State(run.dataset, run.recipe.preparation, entry, run), "show")

    def remove(self, entry: Entry) -> None:
        """Take a run out of the history. Undo brings back the one on show."""
        self.show(entry)
        self.history.remove(entry)
        self._step("remove run", replace(self._state, entry=None, run=None))

    def rename(self, label: int, name: str) -> None:
        """An empty name brings back the usual one."""
        if self.entry and name.strip() != self.entry.named.name_of(label):
            names = {**self.entry.run.names, label: name.strip()}
            given = {label: name for label, name in names.items() if name}
            self._step("rename", replace(self._state, run=renamed(self.entry.run, given)))

    def replay(self, index: int | None) -> None:
        """Show a frame of `film`, or with None the result."""
        if not self.running and self.film and index != self.replay_index:
            self.replay_index = index
            self._replayed = None if index is None else self.film.frame(index)
            self._announce()

    def undo(self) -> None:
        if self.steps.done:
            self._enter(self.steps.back(self._state))

    def redo(self) -> None:
        if self.steps.undone:
            self._enter(self.steps.forward(self._state))

    # Changing state

    def _keep(self, run: Run, film: Film | None, note: str) -> None:
        entry = Entry(next(self._numbers), run, note, film)
        if self._tried and self._tried[0] is run.recipe.algorithm:
            _, entry.origin, entry.candidate = self._tried
        self._tried = None
        self.history.append(entry)
        kept = 0
        for each in reversed(self.history):
            kept += each.film.size if each.film else 0
            if kept > MEMORY_BOUND and each is not entry:
                each.film = None
        self._step("regroup" if note else "run", replace(self._state, entry=entry, run=run))

    def _adjusted(self, run: Run) -> None:
        self.steps.record("adjust", self._state, ("adjust", self._state.entry))
        self._show_state(replace(self._state, run=run))

    def _step(self, name: str, state: State, gesture: object = None) -> None:
        self.steps.record(name, self._state, gesture)
        self._enter(state)

    def _enter(self, state: State) -> None:
        self._drop_pending_work()
        self._show_state(state)

    def _drop_pending_work(self) -> None:
        self.adjusting.cancel()
        self.runner.drop()
        self.replay_index = self._replayed = None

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

    def _announce(self) -> None:
        """Send the signal of everything that is not the object it was when last announced."""
        self.findings.follow(self.entry)
        clustering = self.run.clustering if self.run else None
        watched = {
            "dataset_changed": (self.dataset,),
            "preparation_changed": (self.preparation,),
            "plan_changed": (self.plan, self.preview.problem),
            "prepared_changed": (self.prepared,),
            "run_changed": (clustering, self.running),
            "labels_changed": (self.labels, self.snapshot),
            "names_changed": (self.run.names if self.run else None,),
            "selection_changed": (self.selection,),
            "assessment_changed": (self.assessment,),
            "profiles_changed": (self.profiles,),
            "candidates_changed": (self.candidates,),
            "history_changed": (self._state, self.running),
        }
        earlier, self._announced = self._announced, watched
        for name, now in watched.items():
            if any(new is not old for new, old in zip(now, earlier.get(name, now), strict=True)):
                getattr(self, name).emit()
