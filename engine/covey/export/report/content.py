"""What a report says, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from covey.core.arrays import Ints
from covey.core.clustering import NOISE, UNPLACED
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.palette import RAMPS, color_of
from covey.core.wording import listed, paragraph
from covey.export.job import ExportJob, ReportOptions, usual_title
from covey.export.report.blocks import Cell, TableBlock
from covey.export.report.discretion import discreet_notices, without_row_names
from covey.plots.heat import colored, shades
from covey.prepare.planning import row_names
from covey.profiles.measures import is_on_a_scale, percent
from covey.profiles.privacy import identifies
from covey.profiles.profiles import ClusterProfile, Profiles, profile
from covey.quality.assessment import Assessment, assess
from covey.runs.recipe import Run

MOST_IN_FULL = 50
"""How many clusters get a page or a slide each."""

_HEAT_REACH = 2.4  # standard deviations at full colour
_HEAT_CAP = 1.4  # no darker than this, so that the text on it stays readable


@dataclass(frozen=True)
class Share:
    """One line of the overview: a cluster, the smaller clusters together, or the noise."""

    label: int | None
    name: str
    color: str
    size: int
    share: float
    description: str = ""
    profile: ClusterProfile | None = None


@dataclass(frozen=True)
class Content:
    run: Run
    assessment: Assessment
    profiles: Profiles
    options: ReportOptions

    @staticmethod
    def of(job: ExportJob, monitor: Monitor) -> "Content":
        assessment = job.assessment or assess(job.run, monitor.part(0, 0.6))
        profiles = job.profiles or profile(job.run, monitor.part(0.6, 1))
        run = job.run if job.options.name_rows else without_row_names(job.run, profiles)
        monitor.stage(tr("Writing the report"))
        return Content(run, assessment, profiles, job.options)

    @property
    def title(self) -> str:
        return self.options.title.strip() or usual_title(self.run.dataset.name)

    @property
    def subtitle(self) -> str:
        rows = self.run.kind.count(int(np.count_nonzero(self.run.labels != UNPLACED)))
        clusters = self.run.clustering.clusters
        if self._are_segments:
            found = trn(
                "{count} segment in {rows}", "{count} segments in {rows}", clusters, rows=rows
            )
        else:
            found = trn(
                "{count} cluster in {rows}", "{count} clusters in {rows}", clusters, rows=rows
            )
        return f"{found} · {date.today().isoformat()}"

    @property
    def sides(self) -> tuple[str, str]:
        """The captions of a highlight's two bars."""
        return tr("This segment") if self._are_segments else tr("This cluster"), tr("All others")

    @property
    def notices(self) -> Sequence[Notice]:
        return self.run.notices if self.options.name_rows else discreet_notices(self.run)

    @property
    def may_list_classes(self) -> bool:
        """Whether the known labels may be shown: they can be the rows' names."""
        labels = (each for each in self.run.prepared.plan if each.role == "label")
        return self.options.name_rows or not any(map(identifies, labels))

    @property
    def in_full(self) -> Sequence[ClusterProfile]:
        return self.profiles.clusters[:MOST_IN_FULL]

    def color(self, label: int) -> str:
        return color_of(label, self.run.colors)

    def shares(self, most: int | None = None) -> list[Share]:
        run, profiles = self.run, self.profiles
        lines = [
            Share(
                each.label,
                run.name_of(each.label),
                self.color(each.label),
                each.size,
                each.share,
                each.sentence if self.options.name_rows else each.description,
                each,
            )
            for each in profiles.clusters[:most]
        ]
        if others := run.clustering.clusters - len(lines):
            name = trn("{count} smaller cluster", "{count} smaller clusters", others)
            rest = 1 - profiles.noise_share - sum(each.share for each in lines)
            lines.append(
                Share(None, name, color_of(NOISE), int(run.sizes[len(lines) :].sum()), rest)
            )
        if profiles.noise:
            about = run.name_of(NOISE), color_of(NOISE), profiles.noise, profiles.noise_share
            lines.append(Share(NOISE, *about, tr("Rows that are close to no cluster.")))
        return lines

    def size_of(self, cluster: ClusterProfile) -> list[str]:
        """`26% of all`, `1,200 rows`, `48% of revenue`."""
        share = tr("{share} of all, weighted") if self.profiles.weighted else tr("{share} of all")
        facts = share.format(share=percent(cluster.share)), self.run.kind.count(cluster.size)
        return [*facts, *filter(None, [cluster.stake])]

    def remarks_on(self, cluster: ClusterProfile) -> list[str]:
        stabilities, remarks = self.assessment.judgement.stabilities, []
        if cluster.words:
            remarks.append(tr("Distinctive: {words}.", words=listed(cluster.words, 20)))
        if cluster.label < len(stabilities):
            steady = percent(stabilities[cluster.label])
            remarks.append(tr("Stability under resampling: {share}.", share=steady))
        if self.options.name_rows and cluster.roster:
            remarks.append(cluster.roster)
        elif typical := self.named(cluster.typical):
            remarks.append(tr("Typical: {rows}.", rows=typical))
        if borderline := self.named(cluster.borderline):
            remarks.append(tr("Borderline: {rows}.", rows=borderline))
        return remarks

    def named(self, rows: Ints, most: int = 3) -> str:
        """Empty unless rows may be named. Texts are quoted."""
        if not (self.options.name_rows and self.run.kind.lists_rows):
            return ""
        plan = self.run.prepared.plan
        texts = [each.column for each in plan if each.role == "use" and each.column.type == "text"]
        if not texts:
            return listed([name[:80] for name in row_names(plan, rows[:most])], most)
        quotes = (" ".join(each.split()) for each in texts[0].texts(rows[:most]))
        short = (each if len(each) <= 160 else f"{each[:159]}…" for each in quotes)
        return listed([tr("“{word}”", word=each) for each in short], most)

    @property
    def verdict(self) -> list[str]:
        judgement, explanation = self.assessment.judgement, self.run.clustering.explanation
        return [
            judgement.sentence,
            *([explanation] if explanation not in judgement.sentence else []),
        ]

    @property
    def profile_key(self) -> str:
        key = tr(
            "Each cluster's mean or share, the most telling columns first. Red is above all rows, "
            "and blue below."
        )
        unused = tr("Columns marked * did not form the clusters.")
        return key if all(self.profiles.heat.used) else paragraph(key, unused)

    def profile_table(
        self, labels: range, most_columns: float = np.inf, most_levels: float = np.inf
    ) -> TableBlock:
        """A column has all its categories, or is left out."""
        heat = self.profiles.heat
        strengths = np.nan_to_num(np.clip(heat.values, -_HEAT_CAP, _HEAT_CAP))
        fills = colored(strengths, -_HEAT_REACH, _HEAT_REACH, shades(RAMPS["blue-red"]))
        levels = np.bincount(heat.ranks)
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
            for at, (caption, rank) in enumerate(zip(heat.columns, heat.ranks, strict=True))
            if rank < most_columns and levels[rank] <= most_levels
        ]
        header = [Cell(tr("Column")), *map(self.name_cell, labels), Cell(tr("All rows"))]
        first = min(max([24, *(len(each[0].text) for each in rows)]) + 2, 56)
        return TableBlock(header, rows, (first, *[17] * len(labels), 13), range(1, len(header)))

    def name_cell(self, label: int) -> Cell:
        return Cell(self.run.name_of(label), dot=self.color(label))

    @property
    def _are_segments(self) -> bool:
        """Whether the rows look like respondents or customers."""
        used = [each for each in self.run.prepared.plan if each.role == "use"][:200]
        answers = sum(bool(each.column.answers) or is_on_a_scale(each.column) for each in used)
        return 2 * answers > len(used) > 2 or any(each.stake for each in self.profiles.clusters)
