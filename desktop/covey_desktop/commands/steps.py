"""Adding, editing and removing the steps that get a table into shape."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from covey.core.errors import CoveyError
from covey.core.messages import tr, trc
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.reading import read_table
from covey.data.step import Step, replayed
from covey.data.steps import Compute, Group, Join, Pivot, Recode, Transpose
from covey.inputs.kind import kind_of
from covey.inputs.opening import OPEN_SUFFIXES
from covey.prepare.settings import Preparation
from covey.prepare.shaping import Shaped, with_step, with_steps
from covey.runs.edits import with_dataset
from covey.runs.recipe import Run
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.host import Host
from covey_desktop.dialogs.paths import file_to_open
from covey_desktop.dialogs.steps import Draft, dialog_for
from covey_desktop.dialogs.steps.recode import recodable
from covey_desktop.panels.steps import StepsPart, Suggestion
from covey_desktop.state.history import counted_up
from covey_desktop.state.session import Session

Shaping = Callable[[Dataset, Preparation, Monitor], Shaped]


class StepCommands:
    def __init__(
        self,
        host: Host,
        session: Session,
        activity: Activity,
        listed: StepsPart,
        suggestion: Suggestion,
    ) -> None:
        self._host, self._session, self._activity = host, session, activity
        self._suggestion = suggestion

        bind = host.commands.bind
        bind("join", self._ask_to_join, self._has_rows)
        bind("compute", lambda: self.ask(Compute()), self._has_rows)
        bind(
            "recode",
            lambda: self.ask(Recode()),
            lambda: self._has_rows() and recodable(self._dataset),
        )
        bind("group", lambda: self.ask(self._likely_group()), self._is_tabular)
        bind("pivot", lambda: self.ask(self._likely_pivot()), self._is_tabular)
        bind("transpose", lambda: self.add(Transpose()), self._is_tabular)
        listed.edit_asked.connect(self.edit)
        listed.removal_asked.connect(partial(self.change, step=None))
        suggestion.taken.connect(self.add)
        suggestion.opened.connect(self.ask)

    def add(self, step: Step) -> None:
        def shape(dataset: Dataset, preparation: Preparation, monitor: Monitor) -> Shaped:
            return with_step(dataset, preparation, step, monitor)

        self._shape(step.title, trc("undo", "add step"), shape, partial(self.ask, step))

    def change(self, place: int, step: Step | None) -> None:
        """Put another step in the place of this one, or none."""
        steps = list(self._dataset.steps)
        title, steps[place : place + 1] = steps[place].title, [step] if step else []

        def shape(dataset: Dataset, preparation: Preparation, monitor: Monitor) -> Shaped:
            return with_steps(dataset, preparation, steps, monitor)

        if step:
            self._shape(title, trc("undo", "edit step"), shape, partial(self.edit, place, step))
        else:
            self._shape(title, trc("undo", "remove step"), shape)

    def edit(self, place: int, step: Step | None = None) -> None:
        dataset = self._dataset
        edited = step or dataset.steps[place]

        def show(before: Dataset) -> None:
            if self._session.dataset is dataset:
                self._open(Draft(edited, before, Preparation(), partial(self.change, place)))

        self._activity.start(edited.title, partial(replayed, dataset, dataset.steps[:place]), show)

    @property
    def _dataset(self) -> Dataset:
        assert self._session.dataset is not None
        return self._session.dataset

    def _has_rows(self) -> bool:
        return bool(self._session.plan) and kind_of(self._dataset).lists_rows

    def _is_tabular(self) -> bool:
        return bool(self._session.plan) and self._dataset.matrix is None

    def _likely_group(self) -> Step:
        suggested = self._suggestion.step
        return Group(suggested.by if isinstance(suggested, Group) else self._by_type()[0])

    def _likely_pivot(self) -> Step:
        if isinstance(self._suggestion.step, Pivot):
            return self._suggestion.step
        names = self._by_type()
        return Pivot(names[0], names[min(1, len(names) - 1)], names[-1])

    def _by_type(self) -> list[str]:
        """The columns' names: those whose values are likely to repeat first, and numbers last."""
        order = ("category", "date", "identifier", "text", "number")
        plan = sorted(self._session.plan, key=lambda each: order.index(each.column.type))
        return [each.name for each in plan]

    def _ask_to_join(self) -> None:
        dataset = self._dataset

        def show(other: Dataset) -> None:
            if self._session.dataset is dataset:
                self.ask(Join(other))

        if path := file_to_open(self._host.window(), Join.title, OPEN_SUFFIXES, dataset.source):
            read = partial(read_table, path, ReadOptions())
            self._activity.start(tr("Opening {name}", name=path.name), read, show)

    def ask(self, step: Step) -> None:
        self._open(Draft(step, self._dataset, self._session.preparation, self.add))

    def _open(self, draft: Draft) -> None:
        dialog_for(draft.step)(self._host.window(), draft).open()

    def _shape(
        self, title: str, undone_as: str, shape: Shaping, reopen: Callable[[], None] | None = None
    ) -> None:
        """The run on show stays, if its rows and columns are untouched."""
        session, dataset, version = self._session, self._dataset, self._session.version
        preparation, entry = session.preparation, session.kept_entry
        shown = entry.run if entry else None

        def work(monitor: Monitor) -> tuple[Dataset, Preparation, Run | None]:
            shaped, chosen = shape(dataset, preparation, monitor)
            with suppress(CoveyError):
                if shown:
                    run = counted_up(with_dataset(shown, shaped))
                    unchanged = preparation == shown.recipe.preparation
                    return shaped, run.recipe.preparation if unchanged else chosen, run
            return shaped, chosen, None

        def take(result: tuple[Dataset, Preparation, Run | None]) -> None:
            if session.version == version:
                session.change_dataset(result[0], undone_as, *result[1:])
            elif session.dataset is dataset:  # a choice made meanwhile must not be lost
                self._shape(title, undone_as, shape, reopen)

        def again() -> None:
            if reopen and session.dataset is dataset:
                reopen()

        def refuse(message: str) -> None:
            self._host.banner.tell(message, tr("Change the step…"), again if reopen else None)

        self._activity.start(title, work, take, refuse)
