"""Choosing how many questions a typing tool asks, by its accuracy."""

from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from covey.core.messages import tr, trn
from covey.profiles.measures import percent
from covey.runs.recipe import Run
from covey.runs.scorecard import Scorecard
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.support.plain import named, plain_label
from covey_desktop.views.k_chart import KChart, Series
from covey_desktop.widgets.controls import Choice
from covey_desktop.widgets.parts import Scroller, column, row


class _Curve(KChart):
    def _describe(self, at: QPointF) -> str:
        self._point_at(count := self._k_at(at))
        return (
            trn("Click for {count} question", "Click for {count} questions", count) if count else ""
        )


class TypingDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        run: Run,
        cards: Mapping[int, Scorecard],
        suggested: int,
        save: Callable[[Scorecard], object],
    ) -> None:
        words = tr(
            "A workbook that places new people from a few answers. Accuracy is cross-validated."
        )
        super().__init__(parent, "typing", tr("Typing tool"), words)
        self._run, self._cards = run, cards
        self._count = Choice("typing-questions", tr("Questions"))
        captions = {each: trn("{count} question", "{count} questions", each) for each in cards}
        self._count.offer(captions, suggested)
        self._count.activated.connect(self._show)
        self._curve = _Curve("typing-curve", tr("Accuracy by the number of questions"))
        self._curve.chosen.connect(self._count.choose)
        self._curve.setMinimumSize(400, 260)
        self._accuracy = named(plain_label(tone="strong"), "typing-accuracy", tr("Accuracy"))
        self._clusters = named(plain_label(wrap=True), "typing-clusters", tr("In each cluster"))
        self._asked = named(plain_label(wrap=True), "typing-asked", tr("Questions"))
        headings = (
            plain_label(each, "heading") for each in (tr("In each cluster"), tr("Questions"))
        )
        facts = Scroller(
            column(next(headings), self._clusters, 8, next(headings), self._asked, None, gap=4)
        )
        both = row(self._curve, facts, gap=16)
        both.setStretch(0, 5)
        both.setStretch(1, 4)
        self.add_answers(tr("Save…"), lambda: save(cards[self._count.value]))
        self.lay_out(row(self._count, self._accuracy, None, gap=12), both, grow=both)
        self.resize(860, 520)
        self._show()

    def _show(self) -> None:
        card, name_of = self._cards[self._count.value], self._run.name_of
        counts, shares = np.array(card.curve).T
        series = Series(tr("Placed rightly, %"), counts.astype(np.int64), 100 * shares, None)
        self._curve.show_series(series, len(card.questions), tr("Number of questions"))
        self._accuracy.setText(
            tr("The right cluster for {share} of rows", share=percent(card.accuracy))
        )
        by_cluster = enumerate(card.cluster_accuracies)
        self._clusters.setText(
            "\n".join(f"{percent(each)}  {name_of(at)}" for at, each in by_cluster)
        )
        self._asked.setText(
            "\n".join(f"{at}. {each.title}" for at, each in enumerate(card.questions, 1))
        )
