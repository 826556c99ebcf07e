"""The answer in words, or how the run is going."""

import time

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from covey.core.clustering import NOISE
from covey.core.judgement import HEADLINES, Verdict
from covey.core.messages import tr, trn
from covey.core.wording import paragraph
from covey.data.dataset import Dataset
from covey.runs.recipe import Run
from covey_desktop.panels.replay import Replay
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.support.samples import JOBS, SHAPES, Sample
from covey_desktop.widgets.captions import count_of_clusters
from covey_desktop.widgets.parts import (
    Progress,
    Scroller,
    button,
    column,
    framed,
    row,
    say,
    set_look,
)

_INVITATION = tr(
    "Press Find groups. Covey tries the methods that suit this data, picks a number of clusters "
    "and says whether they are real."
)


class VerdictPart(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._headline = named(plain_label(tone="title"), "headline", tr("Result"))
        self._badge = named(plain_label(), "verdict", tr("Verdict"))
        self._sentence = named(plain_label(wrap=True), "verdict-sentence", tr("What was found"))
        self._why = named(plain_label(tone="muted", wrap=True), "why", tr("Why this grouping"))
        for each in (self._sentence, self._why):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._next = named(
            plain_label(tone="strong", wrap=True), "next-step", tr("What to do next")
        )
        self._progress = Progress("progress")
        changed = plain_label(tr("The data settings have changed."), "caution", wrap=True)
        again = button("run-again", tr("Run again"), self._run_again, "link")
        self._stale = framed(row(changed, again, grow=changed))
        self.replay = Replay(session)
        heading = row(self._headline, self._badge, None, gap=10)
        heading.setAlignment(self._badge, Qt.AlignmentFlag.AlignVCenter)
        lines = (self._sentence, self._next, self._why)
        words = Scroller(column(*lines, None, gap=4, margins=(0, 0, 4, 0)))
        parts = (heading, self._progress, self._stale, words, self.replay)
        self.setLayout(column(*parts, gap=5, grow=words))
        session.runner.tasks.ticked.connect(self._show_progress)
        session.findings.assessing.refused.connect(self._sentence.setText)
        for signal in (
            session.run_changed,
            session.plan_changed,
            session.preparation_changed,
            session.assessment_changed,
        ):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        session = self._session
        problem, sample = session.preview.problem, _sample_of(session.dataset)
        verdict: Verdict | None = None
        judgement = None
        if session.running:
            texts = (tr("Clustering…"), "", "")
        elif session.run:
            judgement = session.assessment.judgement if session.assessment else None
            verdict = judgement.verdict if judgement else session.run.clustering.verdict
            sentence = judgement.sentence if judgement else tr("Checking whether they are real…")
            clusters = count_of_clusters(session.run)
            texts = (clusters, problem or sentence, _reasons(session.run))
        elif problem:
            texts = (tr("Not ready yet"), problem, "")
        else:
            texts = (tr("Ready"), sample.steps if sample else _INVITATION, "")
        for label, text in zip((self._headline, self._sentence, self._why), texts, strict=True):
            label.setText(text)
        set_look(self._sentence, "tone", "caution" if problem else "")
        say(self._badge, judgement.headline if judgement else HEADLINES[verdict] if verdict else "")
        set_look(self._badge, "verdict", verdict or "none")
        say(self._next, sample.then if sample and session.run and not session.running else "")
        self._stale.setVisible(session.stale)
        self._progress.setVisible(session.running)
        self._show_progress()

    def _show_progress(self) -> None:
        runner = self._session.runner
        stage, share = runner.tasks.progress if runner.running else ("", 0.0)
        self._progress.show_share(share)
        if runner.running:
            seconds = int(time.monotonic() - runner.started_at)
            self._sentence.setText(stage)
            self._why.setText(
                tr("{seconds} s so far. Esc stops it.", seconds=seconds) if seconds else ""
            )

    def _run_again(self) -> None:
        if run := self._session.run:
            self._session.start(run.recipe.algorithm)


def _sample_of(dataset: Dataset | None) -> Sample | None:
    """One that says what to do with it."""
    source = None if dataset is None else dataset.source
    return next((each for each in (*JOBS, *SHAPES) if each.path == source), None)


def _reasons(run: Run) -> str:
    noise = run.clustering.noise
    parts = (
        run.clustering.explanation,
        noise
        and trn(
            "{name}: {count} row in no cluster.",
            "{name}: {count} rows in no cluster.",
            noise,
            name=run.name_of(NOISE),
        ),
        *run.edits,
    )
    return paragraph(*parts)
