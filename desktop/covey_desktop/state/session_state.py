"""What is on show, and the signals that say when it changes."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from covey.algorithms.base import Algorithm
from covey.core.arrays import Floats, Ints, Mask
from covey.core.clustering import Candidate
from covey.core.monitor import Snapshot
from covey.core.palette import CLUSTER_COLORS
from covey.data.dataset import Dataset
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.prepare.settings import Preparation
from covey.profiles.profiles import Profiles
from covey.quality.assessment import Assessment
from covey.runs.recipe import Run
from covey_desktop.state.findings import Findings
from covey_desktop.state.history import Entry, State
from covey_desktop.state.iteration_history import IterationHistory
from covey_desktop.state.preview import Preview
from covey_desktop.state.runner import Runner
from covey_desktop.support.theme import theme


class SessionState(QObject):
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
    iterations_changed = Signal()
    names_changed = Signal()
    selection_changed = Signal()
    assessment_changed = Signal()
    profiles_changed = Signal()
    history_changed = Signal()
    """The entries, the current one, or what can be undone."""
    candidates_changed = Signal()
    first_answer_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history: list[Entry] = []
        self.selection: Ints = np.arange(0)
        """Table rows, rising."""
        self.replay_index: int | None = None
        self._replayed: Snapshot | None = None
        self._state = State()
        self._tried: tuple[Algorithm, Entry, Candidate] | None = None
        self._announced: dict[str, tuple[object, ...]] = {}
        self.preview = Preview(self)
        self.runner = Runner(self)
        self.findings = Findings(self)
        for part in (self.preview, self.runner, self.findings):
            part.changed.connect(self._announce)
        self._announce()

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
    def listed_run(self) -> Run | None:
        """`run` or, while a slow one is under way, its first answer."""
        return self.run or self.runner.first_answer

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
    def iterations(self) -> IterationHistory | None:
        return self.entry.iterations if self.entry else self.runner.iterations

    @property
    def trail(self) -> list[Floats]:
        """The centres at each iteration up to the one on show."""
        return self.iterations.trail(self.replay_index) if self.iterations else []

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """What Find groups has tried, also while one of its runners-up is on show."""
        if self.entry:
            return (self.entry.origin or self.entry).run.clustering.candidates
        if self._tried and self._tried[0] is self.runner.algorithm:
            return self._tried[1].run.clustering.candidates
        return self.runner.candidates

    @property
    def assessment(self) -> Assessment | None:
        return self.entry.assessment if self.entry else None

    @property
    def profiles(self) -> Profiles | None:
        return self.entry.profiles if self.entry else None

    @property
    def selection_mask(self) -> Mask:
        """For each table row; index it by `prepared.rows` for the rows of the space."""
        mask = np.zeros(len(self.dataset) if self.dataset else 0, bool)
        mask[self.selection] = True
        return mask

    def _announce(self) -> None:
        """Send the signal of everything that is not the object it was when last announced."""
        self.findings.follow(self.entry)
        theme().cluster_colors = self.run.colors if self.run else CLUSTER_COLORS
        clustering = self.run.clustering if self.run else None
        watched: dict[str, tuple[object, ...]] = {
            "dataset_changed": (self.dataset,),
            "preparation_changed": (self.preparation,),
            "plan_changed": (self.plan, self.preview.problem),
            "prepared_changed": (self.prepared,),
            "run_changed": (clustering, self.run and self.run.prepared, self.running),
            "labels_changed": (self.labels, self.snapshot),
            "iterations_changed": (self.iterations,),
            "names_changed": (self.run.names if self.run else None,),
            "selection_changed": (self.selection,),
            "assessment_changed": (self.assessment,),
            "profiles_changed": (self.profiles,),
            "candidates_changed": (self.candidates,),
            "first_answer_changed": (self.runner.first_answer,),
            "history_changed": (self._state, self.running),
        }
        earlier, self._announced = self._announced, watched
        for name, now in watched.items():
            if any(new is not old for new, old in zip(now, earlier.get(name, now), strict=True)):
                getattr(self, name).emit()
