"""What a report says, whatever its format."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np

from covey.core.arrays import Ints
from covey.core.clustering import NOISE, UNPLACED
from covey.core.monitor import Monitor
from covey.core.palette import color_of
from covey.core.wording import counted, listed
from covey.export.job import ExportJob
from covey.export.report.blocks import Block, Cell, Document, Grid, Text
from covey.export.report.methods import command_for, methods_paragraph
from covey.plots.heat import colored, shades
from covey.prepare.planning import column_with_role, row_names
from covey.profiles.profiles import Profiles, profile
from covey.quality.assessment import Assessment, assess
from covey.runs.recipe import Run

_CLUSTERS_ON_A_PAGE = 5
_MOST_CLUSTERS_IN_FULL = 20
_MOST_CLASSES_ON_A_PAGE = 10
_MOST_PROFILE_LINES = 30
_HEAT_REACH = 3.0  # standard deviations at full colour
_HEAT_CAP = 1.8  # no darker than this, so that the text on it stays readable


@dataclass(frozen=True)
class Content:
    run: Run
    assessment: Assessment
    profiles: Profiles

    @staticmethod
    def of(job: ExportJob, monitor: Monitor) -> "Content":
        content = Content(
            job.run,
            job.assessment or assess(job.run, monitor.part(0, 0.6)),
            job.profiles or profile(job.run, monitor.part(0.6, 1)),
        )
        monitor.stage("Writing the report")
        return content

    def document(self, monitor: Monitor) -> Document:
        from covey.export.report.figures import figures_of

        shown = range(min(len(self.profiles.clusters), _MOST_CLUSTERS_IN_FULL))
        pages = [shown[at : at + _CLUSTERS_ON_A_PAGE] for at in shown[::_CLUSTERS_ON_A_PAGE]]
        blocks: list[Block] = [*self.opening(), self.clusters(), *figures_of(self.run, monitor)]
        if pages and self.profiles.heat.columns:
            blocks += [Text("What sets them apart", "heading"), self.profile_key()]
            blocks += [self.profile_grid(labels, _MOST_PROFILE_LINES) for labels in pages]
        if pages:
            blocks.append(Text("Cluster by cluster", "heading"))
            blocks += [block for label in shown for block in self._in_full(label)]
        blocks += [*self._noise(), *self.quality(_MOST_CLASSES_ON_A_PAGE), *self.methods()]
        return Document(f"Groups in {self.run.dataset.name}", blocks)

    def opening(self) -> list[Block]:
        run, judgement = self.run, self.assessment.judgement
        found = (
            f"{counted(run.clustering.clusters, 'cluster')} in {counted(len(run.dataset), 'row')}"
        )
        texts = [
            Text(f"Groups in {run.dataset.name}", "title"),
            Text(f"{found} · {run.recipe.method.title} · {date.today().isoformat()}", "quiet"),
            Text(f"{judgement.headline}.", "lead"),
            Text(judgement.sentence),
        ]
        if run.clustering.explanation not in judgement.sentence:
            texts.append(Text(run.clustering.explanation))
        return list(texts)

    def clusters(self, with_rules: bool = False) -> Grid:
        run, described = self.run, self.profiles.clusters
        lines = [
            (Cell(str(each.label + 1), each.label + 1), self._name(each.label), each.size)
            for each in described
        ]
        remarks = [[each.sentence, each.rule.sentence if each.rule else ""] for each in described]
        if others := run.clustering.clusters - len(described):
            rest = int(run.sizes[len(described) :].sum())
            lines.append((Cell(""), Cell(counted(others, "smaller cluster")), rest))
            remarks.append(["", ""])
        if noise := int(np.count_nonzero(run.labels == NOISE)):
            lines.append((Cell("0", 0), self._name(NOISE), noise))
            remarks.append(["Rows that are close to no cluster.", ""])
        placed = int(np.count_nonzero(run.labels != UNPLACED))
        rows = [
            [number, name, _count(size), _share(size / placed), *map(Cell, texts[: 1 + with_rules])]
            for (number, name, size), texts in zip(lines, remarks, strict=True)
        ]
        titles = ["#", "Cluster", "Rows", "Share", "What sets it apart", "How to pick it out"]
        kept = slice(0, 6 if with_rules else 5)
        return Grid(list(map(Cell, titles[kept])), rows, [5, 28, 10, 8, 56, 56][kept], (0, 2, 3))

    def profile_key(self) -> Text:
        return Text(
            "Each cluster's mean or share, the most telling columns first. Red is above all rows "
            "and blue below. Columns marked * were not used to form the clusters.",
            "quiet",
        )

    def profile_grid(self, labels: range, most: int | None = None) -> Grid:
        heat = self.profiles.heat
        strengths = np.clip(heat.values, -_HEAT_CAP, _HEAT_CAP)
        fills = colored(np.nan_to_num(strengths), -_HEAT_REACH, _HEAT_REACH, shades("#ffffff"))
        rows = [
            [
                Cell(caption if heat.used[at] else f"{caption} *"),
                *(
                    Cell(
                        heat.texts[label][at],
                        float(heat.means[label, at]),
                        f"#{fills[label, at] & 0xFFFFFF:06x}",
                    )
                    for label in labels
                ),
                Cell(heat.overall[at], float(heat.overall_means[at])),
            ]
            for at, caption in enumerate(heat.columns[:most])
        ]
        header = [Cell("Column"), *map(self._name, labels), Cell("All rows")]
        return Grid(header, rows, (28, *[19] * len(labels), 14), range(1, len(header)))

    def quality(self, most_classes: int | None = None) -> Iterator[Block]:
        assessment = self.assessment
        agreement = assessment.agreement
        scores = (*assessment.scores, *(agreement.scores if agreement else ()))
        rows = [
            [Cell(each.score.title), Cell(each.text, each.value), Cell(each.score.reading)]
            for each in scores
        ]
        yield Text("Quality", "heading")
        if assessment.noise_share:
            yield Text(f"Noise, {assessment.noise_share:.1%} of the rows, is not scored.", "quiet")
        yield Grid([Cell("Score"), Cell("Value"), Cell("How to read it")], rows, (22, 16, 70), (1,))
        if agreement and len(agreement.column_names) <= (most_classes or np.inf):
            yield Text(f"Against {assessment.label_column}", "subheading")
            names = [*map(self._name, range(self.run.clustering.clusters)), self._name(NOISE)]
            yield Grid(
                [Cell("Cluster"), *map(Cell, agreement.column_names)],
                [
                    [name, *map(_count, line)]
                    for name, line in zip(names, agreement.table, strict=False)
                ],
                (22, *[16] * len(agreement.column_names)),
                range(1, len(agreement.column_names) + 1),
            )

    def methods(self) -> Iterator[Block]:
        yield Text("Methods", "heading")
        yield Text(methods_paragraph(self.run))
        if command := command_for(self.run):
            before = ", before the changes made by hand" if self.run.edits else ""
            yield Text(f"This command repeats the run{before}:", "quiet")
            yield Text(command, "code")
        if self.run.notices:
            yield Text("Notes on the data", "subheading")
            yield from (Text(notice.text) for notice in self.run.notices)

    def _in_full(self, label: int) -> Iterator[Block]:
        cluster = self.profiles.clusters[label]
        stabilities = self.assessment.judgement.stabilities
        title = f"{self.run.name_of(label)} ({counted(cluster.size, 'row')})"
        facts = [
            cluster.sentence,
            cluster.words and f"Distinctive: {', '.join(cluster.words)}.",
            cluster.rule and f"Rule: {cluster.rule.sentence}",
        ]
        asides = [
            label < len(stabilities) and f"Stability under resampling: {stabilities[label]:.0%}.",
            self._examples("Typical", cluster.typical),
            self._examples("Borderline", cluster.borderline),
        ]
        yield Text(title, "subheading", color_of(label, self.run.colors))
        yield Text(" ".join(each for each in facts if each and isinstance(each, str)))
        yield Text(" ".join(each for each in asides if each), "quiet")

    def _noise(self) -> Iterator[Block]:
        if self.profiles.noise:
            title = f"Noise ({counted(self.profiles.noise, 'row')})"
            yield Text(title, "subheading", color_of(NOISE))
            yield Text(self._examples("Most unusual", self.profiles.unusual, 10), "quiet")

    def _examples(self, caption: str, rows: Ints, most: int = 3) -> str:
        if not len(rows) or not self.run.kind.lists_rows:
            return ""
        names = [name[:80] for name in row_names(self.run.prepared.plan, rows[:most])]
        column = column_with_role(self.run.prepared.plan, "name")
        return f"{caption}{f', by {column.name}' if column else ''}: {listed(names, most)}."

    def _name(self, label: int) -> Cell:
        return Cell(self.run.name_of(label), dot=color_of(label, self.run.colors))


def _count(count: int) -> Cell:
    return Cell(f"{count:,}", int(count))


def _share(share: float) -> Cell:
    return Cell(f"{share:.0%}" if share >= 0.01 else f"{share:.2%}", share)
