"""A run's iterations, kept for watching and replaying."""

import threading
from dataclasses import replace
from typing import Any

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.clustering import PER_CLUSTER, UNPLACED, relabel
from covey.core.monitor import Monitor, Snapshot
from covey.plots.replays.narration import Cue, Narration, cues_for
from covey.plots.replays.retelling import retold
from covey.plots.replays.scene import Scene
from covey.runs.recipe import Run

MEMORY_BOUND = 256 << 20


class IterationHistory:
    """Snapshots by restart. Past its memory bound it keeps every second one, then every fourth.

    The objective's curve is always kept whole. `add` may be called from any thread.
    """

    def __init__(self, bound: int = MEMORY_BOUND) -> None:
        self.size = 0
        """In bytes."""
        self.restart = 0
        """The restart on show."""
        self._bound = bound
        self._stride = 1
        self._frames: dict[int, list[tuple[int, Snapshot]]] = {}
        self._objectives: dict[int, list[float | None]] = {}
        self._fresh: dict[int, Snapshot] = {}
        self._numbering: Ints | None = None
        self._cues: list[Cue] = []
        self._lock = threading.Lock()
        self.retold = False
        """Whether the scenes were worked out from the result, and so have no objective."""

    @staticmethod
    def retelling(run: Run, monitor: Monitor) -> "IterationHistory":
        history = IterationHistory()
        for scene in retold(run, monitor):
            history.add(scene)
        history.retold = True
        return history

    def __len__(self) -> int:
        return len(self._cues or self._frames.get(self.restart, ()))

    def add(self, snapshot: Snapshot) -> None:
        if not isinstance(snapshot, Scene) and snapshot.labels.min(initial=0) < 0:
            # While a method is at work, a row with no cluster is still waiting for one.
            labels = np.where(snapshot.labels < 0, UNPLACED, snapshot.labels)
            snapshot = replace(snapshot, labels=labels)
        narrow = np.min_scalar_type(-int(snapshot.labels.max(initial=0)) - 1)
        kept = replace(snapshot, labels=snapshot.labels.astype(narrow))
        with self._lock:
            objectives = self._objectives.setdefault(snapshot.restart, [])
            frames = self._frames.setdefault(snapshot.restart, [])
            if frames and frames[-1][0] % self._stride:  # it was kept only for being the last
                self.size -= _size_of(frames.pop()[1])
            frames.append((len(objectives), kept))
            objectives.append(snapshot.objective)
            self._fresh[snapshot.restart] = snapshot
            self.size += _size_of(kept)
            if self.size > self._bound:
                self._thin()

    def newest(self) -> Snapshot | None:
        """What has arrived since the last call, staying with one restart while it lasts."""
        with self._lock:
            fresh, self._fresh = self._fresh, {}
        if fresh and self.restart not in fresh:
            self.restart = max(fresh)
        return fresh.get(self.restart)

    def finish(self, restart: int, numbering: Ints, narration: Narration) -> None:
        """Keep only the restart that won, and from now on use the result's cluster numbers."""
        self.restart, self._numbering, self._fresh = restart, numbering, {}
        self._frames = {restart: self._frames.get(restart, [])}
        self._cues = cues_for([each for _, each in self._frames[restart]], narration)
        self._measure()

    def frame(self, index: int) -> Scene:
        frames, cue = self._frames[self.restart], self._cue(index)
        labelled, centered = frames[cue.labels][1], frames[cue.centers][1]
        numbering = self._numbering_for(int(labelled.labels.max(initial=0)) + 1)
        fields: dict[str, Any] = {"caption": cue.caption} | vars(centered)
        for name in fields.keys() & PER_CLUSTER:
            if fields[name] is not None:
                fields[name] = self._reordered(fields[name])
        moved = labelled.moved if index and self._cue(index - 1).labels != cue.labels else None
        fields.update(labels=relabel(labelled.labels, numbering), moved=moved)
        return Scene(**fields)

    def step_of(self, index: int) -> int:
        """Where a frame lies on the curve."""
        return self._frames[self.restart][max(self._cue(index)[:2])][0]

    def curve(self) -> list[float | None]:
        """The objective at every iteration of the restart on show."""
        with self._lock:
            return list(self._objectives.get(self.restart, ()))

    def trail(self, last: int | None = None) -> list[Floats]:
        """The centres in each frame up to and including `last`."""
        with self._lock:
            stop = None if last is None else self._cue(last).centers + 1
            frames = self._frames.get(self.restart, [])[:stop]
        if last is None:  # a finished run does not point at the rows that it started from
            frames = [frame for frame in frames if frame[1].iteration]
        return [self._reordered(each.centers) for _, each in frames if each.centers is not None]

    def _cue(self, index: int) -> Cue:
        return self._cues[index] if self._cues else Cue(index, index, "")

    def _numbering_for(self, clusters: int) -> Ints:
        """An early iteration may have had more clusters than the result; they keep theirs."""
        known = np.arange(0) if self._numbering is None else self._numbering
        return np.append(known, np.arange(len(known), clusters))

    def _reordered(self, values: Array) -> Array:
        """In label order. A cluster that does not exist yet has NaN, or -1 for a medoid."""
        numbering = self._numbering_for(len(values))
        absent = np.nan if values.dtype.kind == "f" else -1
        ordered = np.full((len(numbering), *values.shape[1:]), absent, values.dtype)
        ordered[numbering[: len(values)]] = values
        return ordered

    def _thin(self) -> None:
        self._stride *= 2
        for frames in self._frames.values():
            frames[:-1] = [frame for frame in frames[:-1] if frame[0] % self._stride == 0]
        self._measure()
        for restart, frames in self._frames.items():  # very many restarts: the oldest go
            if self.size > self._bound and restart != self.restart:
                self.size -= sum(_size_of(each) for _, each in frames)
                frames.clear()

    def _measure(self) -> None:
        self.size = sum(_size_of(each) for frames in self._frames.values() for _, each in frames)


def _size_of(snapshot: Snapshot) -> int:
    return sum(value.nbytes for value in vars(snapshot).values() if isinstance(value, np.ndarray))
