"""Where new rows were placed and who has moved, before they are saved."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from covey.core.messages import tr, trn
from covey.runs.assign import Assignment
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.dialogs.movers import MoversPart, halves
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.captions import cluster_text
from covey_desktop.widgets.listing import Listing, Text
from covey_desktop.widgets.parts import Scroller, column, framed


class AssignmentDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        assignment: Assignment,
        save: Callable[[], object],
        repeat: Callable[[], object],
    ) -> None:
        new = assignment.dataset
        words = trn(
            "{count} row of {file}, prepared just as the clustered rows were.",
            "{count} rows of {file}, prepared just as the clustered rows were.",
            len(new),
            file=new.name,
        )
        super().__init__(parent, "assign", tr("New rows"), words)
        self._assignment = assignment
        labels, counts = np.unique(assignment.labels, return_counts=True)
        self._counts = sorted(zip(labels.tolist(), counts.tolist(), strict=True), key=_noise_last)
        listing = Listing("assign-counts", tr("New rows in each cluster"), self._describe)
        listing.lines.recount(len(self._counts))
        notes = plain_label("\n".join(map(str, assignment.notices)), "muted", wrap=True)
        self.add_answers(tr("Save the rows…"), save)
        again = partial(self.answer, repeat)
        self.add_button("repeat", tr("Repeat the analysis on this file"), again)
        named(notes, "assign-notes", tr("Notes"))
        if assignment.movers is None:
            self.lay_out(listing, notes, grow=listing)
            self.resize(560, 380)
            return
        lower = framed(halves(listing, Scroller(column(notes, None))))
        lower.setFixedHeight(116)
        movers = MoversPart(assignment.run, assignment.movers)
        self.lay_out(movers, lower, grow=movers)
        self.resize(1120, 640)

    def _describe(self, line: int) -> Text:
        label, rows = self._counts[line]
        return cluster_text(self._assignment.run, label, rows, rows / len(self._assignment.labels))


def _noise_last(count: tuple[int, int]) -> tuple[bool, int]:
    return count[0] < 0, abs(count[0])
