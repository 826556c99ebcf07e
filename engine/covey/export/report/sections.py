"""A report's sections as blocks, for the PDF and the web page. The workbook takes some too."""

from collections.abc import Iterator

import numpy as np

from covey.core.clustering import NOISE
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import paragraph
from covey.export.catalog import SECTIONS
from covey.export.report.blocks import Bar, BarLine, Bars, Block, Cell, Document, TableBlock, Text
from covey.export.report.content import MOST_IN_FULL, Content
from covey.export.report.methods import methods_of
from covey.profiles.measures import percent
from covey.profiles.profiles import ClusterProfile

_CLUSTERS_ON_A_PAGE = 6
_MOST_CLASSES_ON_A_PAGE = 10
_MOST_COLUMNS = 30
_MOST_LEVELS = 60
_MOST_INDICATORS = 12
_MOST_FURTHER = 6


def document(content: Content, monitor: Monitor) -> Document:
    parts = {
        "overview": _overview(content),
        "segments": _segments(content),
        "comparison": _comparison(content),
        "figures": _figures(content, monitor),
        "method": _appendix(content),
    }
    blocks: list[Block] = [Text(content.title, "title"), Text(content.subtitle, "quiet")]
    blocks += [
        block for name in SECTIONS if name in content.options.sections for block in parts[name]
    ]
    return Document(content.title, blocks)


def pages_of(clusters: int, most: int) -> list[range]:
    """The labels in as few even groups of at most `most` as will hold them."""
    groups = np.array_split(np.arange(clusters), -(-clusters // most)) if clusters else []
    return [range(each[0], each[-1] + 1) for each in groups]


def quality(content: Content, most_classes: float = np.inf) -> Iterator[Block]:
    assessment = content.assessment
    agreement = assessment.agreement
    scores = (*assessment.scores, *(agreement.scores if agreement else ()))
    rows = [
        [Cell(each.score.title), Cell(each.text, each.value), Cell(each.score.reading)]
        for each in scores
    ]
    yield Text(tr("Quality"), "subheading")
    if assessment.noise_share:
        share = percent(assessment.noise_share)
        yield Text(tr("Noise is {share} of the rows. Only DBCV counts it.", share=share), "quiet")
    header = [Cell(tr("Score")), Cell(tr("Value")), Cell(tr("How to read it"))]
    if rows:
        yield TableBlock(header, rows, (24, 16, 70), (1,))
    if agreement and len(agreement.column_names) <= most_classes and content.may_list_classes:
        yield Text(tr("Against {column}", column=assessment.label_column), "subheading")
        names = map(content.name_cell, [*range(content.run.clustering.clusters), NOISE])
        yield TableBlock(
            [Cell(tr("Cluster")), *map(Cell, agreement.column_names)],
            [
                [name, *(Cell(f"{count:,}", int(count)) for count in line)]
                for name, line in zip(names, agreement.table, strict=False)
            ],
            (24, *[16] * len(agreement.column_names)),
            range(1, len(agreement.column_names) + 1),
        )


def indicator_table(cluster: ClusterProfile, most: int | None = None) -> TableBlock:
    titles = tr("Species"), tr("Indicator value"), tr("Specificity"), tr("Fidelity"), tr("p-value")
    rows = [
        [
            Cell(each.title),
            *(Cell(f"{one:.2f}", one) for one in (each.value, each.specificity, each.fidelity)),
            Cell(f"{each.chance:.3f}", each.chance),
        ]
        for each in cluster.indicators[:most]
    ]
    return TableBlock(list(map(Cell, titles)), rows, (30, 16, 16, 16, 16), range(1, 5))


def _overview(content: Content) -> Iterator[Block]:
    shares = content.shares(MOST_IN_FULL)
    largest = max((each.share for each in shares), default=1)
    yield Text(SECTIONS["overview"], "heading")
    if content.profiles.weighted:
        yield Text(tr("Shares are weighted; the counts of rows are not."), "quiet")
    lines = []
    for each in shares:
        size = f"{percent(each.share)} · {content.run.kind.count(each.size)}"
        stake = (
            tr("It has {stake}.", stake=each.profile.stake)
            if each.profile and each.profile.stake
            else ""
        )
        bar = Bar(each.share / largest, size, each.color)
        lines.append(BarLine(each.name, [bar], paragraph(stake, each.description) or " "))
    yield Bars(lines)


def _segments(content: Content) -> Iterator[Block]:
    for cluster in content.in_full:
        color, name = content.color(cluster.label), content.run.name_of(cluster.label)
        yield Text(name, "heading", color, new_page=bool(cluster.highlights))
        yield Text(" · ".join(content.size_of(cluster)), "lead")
        if cluster.highlights and not cluster.indicators:
            yield Text(tr("What sets it apart"), "subheading")
            yield Bars.of(cluster.highlights, color, content.sides)
        else:
            yield Text(cluster.description)
        if (
            further := ()
            if cluster.indicators
            else cluster.further[: _MOST_FURTHER - len(cluster.background)]
        ):
            yield Text(tr("Further differences"), "subheading")
            yield Bars(Bars.of(further, color, content.sides).lines)
        if cluster.background:
            yield Text(tr("In columns that did not form the clusters"), "subheading")
            yield Bars(Bars.of(cluster.background, color, content.sides).lines)
        if cluster.indicators:
            yield Text(tr("Indicator species"), "subheading")
            yield indicator_table(cluster, _MOST_INDICATORS)
        if cluster.rule:
            yield Text(tr("How to pick it out"), "subheading")
            yield Text(cluster.rule.sentence)
        yield from (Text(each, "quiet") for each in content.remarks_on(cluster))
    if unusual := content.named(content.profiles.unusual, 10):
        yield Text(content.run.name_of(NOISE), "subheading", content.color(NOISE))
        yield Text(tr("Most unusual: {rows}.", rows=unusual), "quiet")


def _comparison(content: Content) -> Iterator[Block]:
    if content.in_full and content.profiles.heat.columns:
        yield Text(SECTIONS["comparison"], "heading", new_page=True)
        yield Text(content.profile_key, "quiet")
        for labels in pages_of(len(content.in_full), _CLUSTERS_ON_A_PAGE):
            yield content.profile_table(labels, _MOST_COLUMNS, _MOST_LEVELS)


def _figures(content: Content, monitor: Monitor) -> Iterator[Block]:
    from covey.export.report.figures import figures_of

    yield from figures_of(content.run, content.options, monitor)


def _appendix(content: Content) -> Iterator[Block]:
    run = content.run
    methods = methods_of(run, content.options.name_rows)
    yield Text(tr("Appendix: verdict and method"), "heading", new_page=True)
    yield Text(content.assessment.judgement.headline, "subheading")
    yield from map(Text, content.verdict)
    yield Text(tr("Methods"), "subheading")
    yield Text(methods.paragraph)
    yield from (Text(each, "quiet") for each in methods.references)
    if methods.command:
        yield Text(
            tr("This command repeats the run, before the changes made by hand:")
            if run.edits
            else tr("This command repeats the run:")
        )
        yield Text(methods.command, "code")
    yield from quality(content, _MOST_CLASSES_ON_A_PAGE)
    if notices := content.notices:
        yield Text(tr("Notes on the data"), "subheading")
        yield from (Text(notice.text) for notice in notices)
