"""The verdict and the scores, each with how to read it."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QVBoxLayout, QWidget

from covey.core.figures import titled
from covey.core.messages import tr
from covey.core.wording import number
from covey.quality.assessment import Assessment
from covey.runs.recipe import Run
from covey.scores.catalog import Scored
from covey_desktop.support.plain import as_tooltip, named, plain_label
from covey_desktop.views.pages import Sheet, paragraph
from covey_desktop.views.painting import font

Line = tuple[str, str, str]
"""A title, a value and how to read it."""

_MOST_STABILITIES = 12


def lines_of(scores: Sequence[Scored]) -> list[Line]:
    return [
        (
            each.score.title,
            replace(each, sample=None).text,
            tr(
                "{reading} Estimated from {count:,} sampled rows.",
                reading=each.score.reading,
                count=each.sample,
            )
            if each.sample
            else each.score.reading,
        )
        for each in scores
    ]


def score_table(lines: Sequence[Line]) -> QWidget:
    table = QWidget()
    grid = QGridLayout(table)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(12)
    grid.setVerticalSpacing(6)
    grid.setColumnStretch(2, 1)
    measure = table.fontMetrics().horizontalAdvance
    width = measure("Calinski-Harabasz") + 14  # as wide as any score's name
    longest = max((measure(title[:80]) for title, _, _ in lines), default=0) + 4
    terse = all(measure(reading) < width for _, _, reading in lines)  # leaves room for long names
    for row, (title, value, reading) in enumerate(lines):
        cells = paragraph(title), paragraph(value), paragraph(reading, "muted")
        cells[0].setFixedWidth(min(max(width, longest), 3 * width) if terse else width)
        named(cells[1], f"score-{title}", f"{title}: {value}")
        cells[1].setFont(font(1, bold=True))
        cells[1].setFixedWidth(int(width * 0.75))
        cells[1].setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
        for column, cell in enumerate(cells):
            grid.addWidget(cell, row, column)
    return table


def score_strip(scores: Sequence[Scored]) -> QWidget:
    """Scores side by side, with how to read each in its tooltip."""
    strip = QWidget()
    grid = QGridLayout(strip)
    grid.setContentsMargins(14, 4, 14, 6)
    grid.setVerticalSpacing(0)
    for column, each in enumerate(scores):
        value = named(plain_label(each.text), f"score-{each.score.title}", each.score.title)
        value.setFont(font(1.25, bold=True))
        for row, label in enumerate((value, plain_label(each.score.title, "muted"))):
            label.setToolTip(as_tooltip(each.score.reading))
            grid.addWidget(label, row, column)
    return strip


def add_section(sheet: Sheet, title: str, lines: Sequence[Line], note: str = "") -> None:
    if lines:
        heading = plain_label(title)
        heading.setFont(font(1.05, bold=True))
        heading.setProperty("kind", "section")
        sheet.add(heading)
        if note:
            sheet.add(paragraph(note, "muted"))
        sheet.add(score_table(lines))


def fill_scores(sheet: Sheet, run: Run, assessment: Assessment) -> None:
    sheet.start_afresh()
    sheet.add(_verdict(run, assessment))
    noise = assessment.noise_share
    left_out = tr(
        "Noise, which is {percent}% of the rows, counts in the density score alone.",
        percent=number(100 * noise, 2),
    ) * bool(noise)
    add_section(sheet, tr("Separation"), lines_of(assessment.separation), left_out)
    add_section(sheet, tr("Cuts"), lines_of(assessment.cuts))
    stabilities = assessment.judgement.stabilities[:_MOST_STABILITIES]
    add_section(
        sheet,
        tr("Stability"),
        [
            (run.name_of(label), f"{each:.2f}", steadiness_of(each))
            for label, each in enumerate(stabilities)
        ],
        tr("From 0 to 1: how fully each cluster comes back when the rows are resampled."),
    )
    add_section(sheet, tr("Criteria"), lines_of(assessment.criteria))
    figures = titled(run.clustering.figures)
    if run.clustering.objective is not None:
        figures = {run.recipe.algorithm.objective_name: run.clustering.objective} | figures
    add_section(
        sheet, tr("The method's own figures"), [(k, number(v), "") for k, v in figures.items()]
    )


def steadiness_of(stability: float) -> str:
    """Hennig (2007), doi:10.1016/j.csda.2006.11.025."""
    return (
        tr("Stable")
        if stability >= 0.75
        else tr("Doubtful")
        if stability > 0.5
        else tr("Dissolves")
    )


def _verdict(run: Run, assessment: Assessment) -> QWidget:
    judgement = assessment.judgement
    banner = named(
        QFrame(), "quality-verdict", tr("Verdict: {headline}", headline=judgement.headline)
    )
    banner.setProperty("verdict", judgement.verdict)
    headline = plain_label(judgement.headline)
    headline.setFont(font(1.3, bold=True))
    lines = QVBoxLayout(banner)
    lines.setContentsMargins(14, 10, 14, 12)
    lines.setSpacing(4)
    lines.addWidget(headline)
    for answer in filter(None, (judgement.natural, judgement.steadiness)):
        lines.addWidget(paragraph(answer))
    if run.clustering.explanation not in judgement.sentence:
        lines.addWidget(paragraph(run.clustering.explanation, "muted"))
    return banner
