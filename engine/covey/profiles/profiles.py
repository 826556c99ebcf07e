"""What each cluster is like, for someone who has to explain it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Ints
from covey.core.clustering import NOISE
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import paragraph
from covey.profiles.contrasts import ColumnProfile
from covey.profiles.examples import most_unusual
from covey.profiles.heat import Heat, heat_of
from covey.profiles.highlights import Highlight
from covey.profiles.indicators import Indicator
from covey.profiles.portrait import Portrait
from covey.profiles.rules import Rule
from covey.profiles.traits import background_of, further_from, highlights_from
from covey.runs.recipe import Run

_RULED_CLUSTERS = 50


@dataclass(frozen=True, eq=False)
class ClusterProfile:
    label: int
    size: int
    share: float
    """Of the rows that were clustered, noise included, by their weights if they have any."""
    name: str
    sentences: tuple[str, ...]
    """They name no row."""
    roster: str
    """A sentence that names its central rows, where rows are all there is to go by."""
    highlights: tuple[Highlight, ...]
    background: tuple[Highlight, ...]
    """From columns that did not form the clusters."""
    further: tuple[Highlight, ...]
    """More differences in columns that did."""
    stake: str
    """`48% of revenue`, if the table has such a column."""
    stake_share: float
    rule: Rule | None
    typical: Ints
    """Rows of the table, most typical first."""
    borderline: Ints
    words: tuple[str, ...] = ()
    """Its most distinctive words or items."""
    indicators: tuple[Indicator, ...] = ()

    @property
    def description(self) -> str:
        return paragraph(*self.sentences)

    @property
    def sentence(self) -> str:
        return paragraph(self.roster, self.description)


@dataclass(frozen=True, eq=False)
class Profiles:
    clusters: tuple[ClusterProfile, ...]
    """In label order; no more than `MOST_CLUSTERS`."""
    columns: tuple[ColumnProfile, ...]
    """Used or not, the most telling first."""
    heat: Heat
    noise: int
    noise_share: float
    unusual: Ints
    """The table rows of the oddest noise, oddest first."""
    sample: int | None
    """How many rows the distributions come from, if not all. Sizes and means are exact."""
    weighted: bool
    named_after_rows: bool
    stake_column: str


class Sketch(NamedTuple):
    """The quick part of a profile."""

    name: str
    share: float
    highlights: tuple[Highlight, ...]


def profile(run: Run, monitor: Monitor) -> Profiles:
    monitor.stage(tr("Describing the clusters"))
    rows, weights = run.prepared.rows, run.prepared.space.weights
    with monitor.active():
        portrait = Portrait(run, monitor)
        contrasts, membership = portrait.contrasts, portrait.membership
        clusters = []
        for label, name in enumerate(portrait.names()):
            monitor.progress(label, 2 * membership.clusters)
            typical, borderline = portrait.examples[label]
            clusters.append(
                ClusterProfile(
                    label,
                    int(run.sizes[label]),
                    float(run.shares[label]),
                    name,
                    tuple(portrait.sentences(label)),
                    portrait.roster(label),
                    highlights := highlights_from(portrait.traits[label]),
                    background_of(label, portrait.unused, highlights),
                    further_from(portrait.traits[label], highlights),
                    *portrait.stakes[label],
                    portrait.rule(label) if label < _RULED_CLUSTERS else None,
                    rows[typical],
                    rows[borderline],
                    portrait.words.of(label) if portrait.words else (),
                    portrait.indicators[label],
                )
            )
        columns = []
        for index, contrast in enumerate(contrasts):
            monitor.progress(len(contrasts) + index, 2 * len(contrasts))
            columns.append(contrast.profile())
        unusual = rows[most_unusual(run.prepared.space, run.clustering, monitor.quiet())]
    return Profiles(
        tuple(clusters),
        tuple(columns),
        heat_of(contrasts, membership.clusters),
        int(np.count_nonzero(run.labels == NOISE)),
        float(np.average(run.clustering.labels == NOISE, weights=weights)),
        unusual,
        len(membership.sample) if len(membership.sample) < len(rows) else None,
        any(each.role == "weight" for each in run.prepared.plan),
        portrait.named_after_rows,
        portrait.stake_column,
    )


def sketches(run: Run, monitor: Monitor) -> list[Sketch]:
    with monitor.active():
        portrait = Portrait(run, monitor)
        return [
            Sketch(name, float(run.shares[label]), highlights_from(portrait.traits[label]))
            for label, name in enumerate(portrait.names())
        ]


def suggested_names(run: Run, monitor: Monitor | None = None) -> dict[int, str]:
    """A short name for each cluster, by label; no two are alike."""
    monitor = monitor or Monitor()
    with monitor.active():
        return dict(enumerate(Portrait(run, monitor).names()))
