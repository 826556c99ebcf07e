"""The runs made so far, and the steps that can be undone."""

from dataclasses import dataclass, replace
from functools import cached_property

from covey.core.clustering import Candidate
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.prepare.settings import Preparation
from covey.profiles.profiles import Profiles, suggested_names
from covey.quality.assessment import Assessment
from covey.runs.recipe import Run
from covey_desktop.state.iteration_history import IterationHistory

_MOST_STEPS = 100


@dataclass(eq=False)
class Entry:
    """A place in the history. Adjusting or renaming changes its run."""

    number: int
    run: Run
    """With only the names that the user gave."""
    note: str = ""
    """A code for how it came from another run: "merged"."""
    iterations: IterationHistory | None = None
    assessment: Assessment | None = None
    profiles: Profiles | None = None
    origin: "Entry | None" = None
    candidate: Candidate | None = None
    """For a runner-up: which of its origin's candidates it is."""

    @cached_property
    def named(self) -> Run:
        """The run, with the suggested name for each cluster that has no other."""
        if self.profiles is None:
            return self.run
        return with_suggestions(
            self.run, {each.label: each.name for each in self.profiles.clusters}
        )

    @property
    def typed(self) -> Run:
        """The run with only the names that the user typed; a project holds suggested ones too."""
        suggested = (
            {each.label: each.name for each in self.profiles.clusters} if self.profiles else {}
        )
        return renamed(self.run, dict(self.run.names.items() - suggested.items()))

    def fully_named(self, monitor: Monitor) -> Run:
        """For a worker: the run with the names that it has, or is about to have, in the window."""
        if self.profiles:
            return self.named
        return with_suggestions(self.run, suggested_names(self.run, monitor))

    @property
    def title(self) -> str:
        return tr("Run {number}: {method}", number=self.number, method=self.run.recipe.method.title)

    def hold(self, run: Run) -> None:
        if run.clustering is not self.run.clustering:
            self.iterations = None
        if run.clustering is not self.run.clustering or run.prepared is not self.run.prepared:
            self.assessment = self.profiles = None
        if run is not self.run:
            self.run = run
            vars(self).pop("named", None)

    def describe(self, profiles: Profiles) -> None:
        self.profiles = profiles
        vars(self).pop("named", None)


def with_suggestions(run: Run, suggested: dict[int, str]) -> Run:
    if run.clustering.given_names:
        return run
    return renamed(run, suggested | dict(run.names))


def renamed(run: Run, names: dict[int, str]) -> Run:
    """With the run's cached labels, sizes and colours, which take a while for a large image."""
    new = replace(run, names=names)
    vars(new).update(vars(run) | vars(new))
    return new


def counted_up(run: Run) -> Run:
    """Call this off the GUI thread, so that the window finds these cached."""
    _ = run.sizes, run.shares, run.colors
    return run


@dataclass(frozen=True, eq=False)
class State:
    """All that Undo brings back."""

    dataset: Dataset | None = None
    preparation: Preparation = Preparation()
    entry: Entry | None = None
    run: Run | None = None


class UndoStack:
    """Earlier and later states, each under the name of the step between."""

    def __init__(self) -> None:
        self.done: list[tuple[str, State]] = []
        self.undone: list[tuple[str, State]] = []
        self._gesture: object = None

    def record(self, name: str, before: State, gesture: object = None) -> None:
        """UndoStack that follow each other with the same `gesture`, as in a drag, count as one."""
        if gesture is None or gesture != self._gesture:
            self.done = [*self.done[1 - _MOST_STEPS :], (name, before)]
        self._gesture = gesture
        self.undone.clear()

    def back(self, now: State) -> State:
        return self._move(self.done, self.undone, now)

    def forward(self, now: State) -> State:
        return self._move(self.undone, self.done, now)

    def _move(
        self, source: list[tuple[str, State]], target: list[tuple[str, State]], now: State
    ) -> State:
        name, state = source.pop()
        target.append((name, now))
        self._gesture = None
        return state
