"""The slides: an overview, one for each cluster, the comparison, figures and an appendix."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER as Kind

from covey.core.files import atomic_write
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import paragraph
from covey.export.catalog import SECTIONS
from covey.export.deck.canvas import Box, Canvas, Words, cleaned, height_of, row_height
from covey.export.deck.charts import Point, bar_chart
from covey.export.deck.embedding import embed_fonts
from covey.export.deck.template import content_layout, cover_layout, placeholders, presentation_from
from covey.export.job import ExportJob
from covey.export.report.blocks import OTHERS, TableBlock
from covey.export.report.content import MOST_IN_FULL, Content, Share
from covey.export.report.methods import methods_of
from covey.export.report.sections import indicator_table, pages_of
from covey.profiles.highlights import Highlight
from covey.profiles.measures import percent
from covey.profiles.profiles import ClusterProfile

_LINES_IN_AN_OVERVIEW = 8
_CLUSTERS_SIDE_BY_SIDE = 6
_FEWEST_COLUMNS, _MOST_COLUMNS = 8, 16
_MOST_LEVELS = 12
_MOST_INDICATORS = 10
_TABLE_TEXT = 11


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    deck = presentation_from(job.options.template)
    content = Content.of(job, monitor.part(0, 0.4))
    slides = _Slides(deck, content, monitor)
    parts = {
        "overview": slides.overview(),
        "segments": map(slides.segment, content.in_full),
        "comparison": slides.comparison(),
        "figures": slides.figures(),
        "method": slides.appendix(),
    }
    slides.cover().finish()
    for done, name in enumerate(SECTIONS):
        for canvas in parts[name] if name in job.options.sections else ():
            monitor.part(0.4, 1).progress(done, len(SECTIONS))
            canvas.finish()
    embed_fonts(deck)
    about = deck.core_properties
    about.title = cleaned(content.title)[:255]
    about.author = about.last_modified_by = about.comments = ""
    about.created = about.modified = datetime.now(UTC).replace(tzinfo=None)
    with atomic_write(path, job.inputs) as scratch:
        deck.save(str(scratch))


class _Slides:
    def __init__(self, deck: Any, content: Content, monitor: Monitor) -> None:
        self._deck, self._content, self._monitor = deck, content, monitor
        self._layout = content_layout(deck)

    def cover(self) -> Canvas:
        content, plain = self._content, self._content.options.template is None
        canvas = Canvas(self._deck, cover_layout(self._deck), content.title, 44 if plain else None)
        below = canvas.heading.cut(top=canvas.heading.height + 8, height=8)
        if spots := placeholders(canvas.slide, Kind.SUBTITLE, Kind.BODY):
            spots[0].text_frame.text = content.subtitle
        else:
            canvas.text(below._replace(height=30), Words(content.subtitle, 18, quiet=True))
        start = 0.0
        for each in content.shares(_LINES_IN_AN_OVERVIEW) if plain else ():
            canvas.block(below.cut(start, start := start + each.share), each.color)
        return canvas

    def overview(self) -> Iterator[Canvas]:
        shares = self._content.shares(MOST_IN_FULL)
        stakes = [each.profile.stake_share if each.profile else 0 for each in shares]
        largest = max([*stakes, *(each.share for each in shares)], default=1)
        for page in pages_of(len(shares), _LINES_IN_AN_OVERVIEW):
            canvas = self._slide(SECTIONS["overview"])
            self._overview(canvas, [shares[at] for at in page], largest)
            yield canvas

    def segment(self, cluster: ClusterProfile) -> Canvas:
        content, color = self._content, self._content.color(cluster.label)
        canvas = self._slide(content.run.name_of(cluster.label))
        side, main = canvas.area.cut(0, 0.25), canvas.area.cut(0.29)
        canvas.block(side._replace(width=5), color)
        share = percent(cluster.share)
        of_all = tr("of all, weighted") if content.profiles.weighted else tr("of all")
        lines = [
            Words(share, 48, True),
            Words(f"{of_all} · {content.run.kind.count(cluster.size)}", 15, quiet=True),
            Words(cluster.stake, 18, True, gap=8),
        ]
        for each in cluster.background:
            against = tr(
                "{value}, against {others} elsewhere", value=each.text, others=each.others_text
            )
            lines += [Words(each.title, 12, True, gap=12), Words(against, 12, quiet=True)]
        lines += [Words(each, 11, quiet=True, gap=12) for each in content.remarks_on(cluster)]
        canvas.text(Box(side.left + 18, side.top, side.width - 18, side.height), *lines)
        if cluster.indicators:
            canvas.table(main, indicator_table(cluster, _MOST_INDICATORS), 13)
        elif cluster.highlights:
            self._highlights(canvas, main, cluster.highlights, color)
        else:
            canvas.text(main, Words(cluster.description, 18))
        return canvas

    def comparison(self) -> Iterator[Canvas]:
        content = self._content
        shown = len(content.in_full) if content.profiles.heat.columns else 0
        for labels in pages_of(shown, _CLUSTERS_SIDE_BY_SIDE):
            canvas = self._slide(SECTIONS["comparison"])
            box = canvas.area.cut(height=canvas.area.height - 22)
            # As many columns as one slide holds, unless that is too few.
            for most in range(_MOST_COLUMNS, _FEWEST_COLUMNS - 1, -1):
                table = content.profile_table(labels, most, _MOST_LEVELS)
                if _rows_that_fit(table, box) >= len(table.rows):
                    break
            while True:
                count = _rows_that_fit(table, box)
                canvas.table(box, replace(table, rows=table.rows[:count]), _TABLE_TEXT)
                key = Words(content.profile_key, 10, quiet=True)
                canvas.text(canvas.area.cut(top=box.height + 8), key)
                yield canvas
                if not (table := replace(table, rows=table.rows[count:])).rows:
                    break
                canvas = self._slide(SECTIONS["comparison"])

    def figures(self) -> Iterator[Canvas]:
        from covey.export.report.figures import figures_of

        for figure in figures_of(self._content.run, self._content.options, self._monitor.quiet()):
            canvas = self._slide(figure.title)
            beside = [Words(name, 12, dot=color, gap=6) for name, color in figure.legend]
            beside += [Words(figure.caption, 11, quiet=True, gap=16)] * bool(figure.caption)
            canvas.figure(canvas.area.cut(0, 0.72 if beside else 1), figure)
            if beside:
                canvas.text(canvas.area.cut(0.75), *beside)
            yield canvas

    def appendix(self) -> Iterator[Canvas]:
        content, judgement = self._content, self._content.assessment.judgement
        canvas = self._slide(tr("Appendix: are the groups real?"))
        verdict = (Words(each, 15, gap=10) for each in content.verdict)
        canvas.text(canvas.area.cut(0, 0.38), Words(judgement.headline, 22, True), *verdict)
        if steady := judgement.stabilities[:_LINES_IN_AN_OVERVIEW]:
            box, caption = canvas.area.cut(0.44), tr("Stability under resampling")
            canvas.text(box.cut(height=24), Words(caption, 14, True))
            box = box.cut(top=28, height=min(box.height - 28, 56 * len(steady)))
            points = [
                Point(content.run.name_of(label), each, percent(each), content.color(label))
                for label, each in enumerate(steady)
            ]
            for line, point in zip(_lines_of(box, len(points)), points, strict=True):
                canvas.text(line.cut(0, 0.47), Words(point.category, 13), middle=True)
            bar_chart(canvas, box.cut(0.5), caption, points, (0, 1), 90)
        yield canvas
        methods = methods_of(content.run, content.options.name_rows)
        canvas = self._slide(tr("Appendix: method"))
        references = (Words(each, 11, quiet=True, gap=8) for each in methods.references)
        canvas.text(canvas.area, Words(methods.paragraph, 15), *references)
        yield canvas

    def _slide(self, title: str) -> Canvas:
        return Canvas(self._deck, self._layout, title)

    def _overview(self, canvas: Canvas, shares: Sequence[Share], largest: float) -> None:
        weighted, staked = (
            self._content.profiles.weighted,
            shares[0].profile and shares[0].profile.stake,
        )
        box = canvas.area.cut(top=24, height=min(canvas.area.height - 24, 92 * len(shares)))
        split = 0.52 if staked else 0.6
        for line, each in zip(_lines_of(box, len(shares)), shares, strict=True):
            words, name = line.cut(0, split - 0.03), Words(each.name, 17, True)
            room = words.height - 6 - height_of(each.name, 17, words.width)
            canvas.text(
                words,
                name,
                Words(_what_fits(each, words.width, room), 12, quiet=True, gap=2),
                middle=True,
            )
        caption = tr("Share of all, weighted") if weighted else tr("Share of all")
        charts = {caption: [each.share for each in shares]}
        if staked:
            title = tr("Share of {column}", column=self._content.profiles.stake_column)
            charts[title] = [each.profile.stake_share if each.profile else 0 for each in shares]
        width = (1 - split) / len(charts)
        for at, (title, values) in enumerate(charts.items()):
            ends = split + at * width, split + (at + 1) * width
            canvas.text(canvas.area.cut(*ends, height=22), Words(title, 12, quiet=True))
            points = [
                Point(each.name, value, percent(value) * bool(value), each.color)
                for each, value in zip(shares, values, strict=True)
            ]
            gap = int(100 * max(box.height / len(shares) / 34 - 1, 0.4))
            bar_chart(canvas, box.cut(*ends), title, points, (0, largest), gap, 16)

    def _highlights(self, canvas: Canvas, box: Box, shown: Sequence[Highlight], color: str) -> None:
        """A small chart for each, since each is in its own units."""
        own, others = self._content.sides
        canvas.text(box.cut(0, 0.48, height=22), Words(tr("What sets it apart"), 14, True))
        canvas.legend(box.cut(0.52, top=2, height=20), [(own, color), (others, OTHERS)])
        box = box.cut(top=28, height=min(box.height - 28, 72 * len(shown)))
        for line, each in zip(_lines_of(box, len(shown)), shown, strict=True):
            canvas.block(line._replace(height=0.5), OTHERS)
            canvas.text(line.cut(0, 0.49, 3, line.height - 6), Words(each.title, 14), middle=True)
            points = [
                Point(own, each.value, each.text, color),
                Point(others, each.others, each.others_text, OTHERS),
            ]
            spot = line.cut(0.52, 1, (line.height - 42) / 2, 42)
            bar_chart(canvas, spot, each.title, points, each.ends, 20, 12)


def _lines_of(box: Box, count: int) -> list[Box]:
    return [box.cut(top=at * box.height / count, height=box.height / count) for at in range(count)]


def _what_fits(share: Share, width: float, height: float) -> str:
    """As many whole sentences of its description as there is room for."""
    sentences = share.profile.sentences if share.profile else (share.description,)
    texts = (paragraph(*sentences[:count]) for count in range(len(sentences), 0, -1))
    return next((each for each in texts if height_of(each, 12, width) <= min(height, 45)), "")


def _rows_that_fit(table: TableBlock, box: Box) -> int:
    """So that the slides of one table are about equally full."""
    widths = [box.width * each / sum(table.widths) for each in table.widths]
    header, *heights = (
        row_height([each.text for each in line], widths, _TABLE_TEXT)
        for line in (table.header, *table.rows)
    )
    if not heights:
        return 0
    room = max(box.height - header, 30)
    even = sum(heights) / -(-sum(heights) // room) + min(heights)
    fitting = (
        count for count in range(1, len(heights) + 1) if sum(heights[:count]) <= min(room, even)
    )
    return max(fitting, default=1)
