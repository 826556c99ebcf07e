"""Topics as a column, and getting the sentence model."""

from collections.abc import Callable
from functools import partial

from covey.core.messages import tr
from covey.core.wording import paragraph
from covey.data.steps.topics import Topics
from covey.inputs.text.model import NAME, choose_model, fetch_model, find_model
from covey.profiles.topic_column import step_from
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.host import Host
from covey_desktop.commands.steps import StepCommands
from covey_desktop.dialogs.dialog import ask
from covey_desktop.dialogs.paths import folder_to_open
from covey_desktop.state.session import Session


class TopicCommands:
    def __init__(
        self, host: Host, session: Session, activity: Activity, steps: StepCommands
    ) -> None:
        self._host, self._session, self._activity, self._steps = host, session, activity, steps
        bind = host.commands.bind
        bind("topics", lambda: steps.ask(Topics(self._text_columns()[0])), self._text_columns)
        bind("keep-topics", self._keep, self._shows_topics)
        bind("get-model", self._ask_for_model)

    def _text_columns(self) -> list[str]:
        return [each.name for each in self._session.plan if each.column.type == "text"]

    def _shows_topics(self) -> bool:
        run = self._session.run
        return run is not None and run.prepared.space.features == "words"

    def _keep(self) -> None:
        entry, dataset = self._session.entry, self._session.dataset
        assert entry

        def add(step: Topics) -> None:
            if self._session.dataset is dataset:
                self._steps.add(step)

        self._activity.start(
            Topics.title, lambda monitor: step_from(entry.fully_named(monitor)), add
        )

    def _ask_for_model(self) -> None:
        words = tr(
            "With it, Covey groups texts by what they mean, in some fifty languages. It is {name}, "
            "128 MB, and comes from huggingface.co. It runs on this computer: none of your data "
            "is sent.",
            name=NAME,
        )
        if find_model():
            words = paragraph(tr("Covey has it already."), words)
        fetch = partial(
            self._activity.start, tr("Fetching the sentence model"), fetch_model, self._got_model
        )
        answers: dict[str, Callable[[], object]] = {
            tr("Download"): fetch,
            tr("Choose a folder…"): self._choose_folder,
        }
        ask(self._host.window(), "model", tr("The sentence model"), words, answers)

    def _choose_folder(self) -> None:
        if folder := folder_to_open(self._host.window(), tr("The folder of the sentence model")):
            self._activity.start(
                tr("Trying the sentence model"), lambda _: choose_model(folder), self._got_model
            )

    def _got_model(self, _: object) -> None:
        session = self._session
        self._activity.say(tr("The sentence model is ready."))
        session.preview.start_afresh()
        if session.run and any(each.code == "no-model" for each in session.run.notices):
            session.start(session.run.recipe.algorithm)
