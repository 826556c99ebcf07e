"""Every family's proposals under every lens, measured and ranked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from covey.auto.boundaries import boundaries_of, centered_silhouette
from covey.auto.families import FAMILIES, FamilyName, Proposal, promising_ks, propose
from covey.auto.merit import Field, Measures, evidence, merits
from covey.auto.models import HeldOut
from covey.auto.search_sample import SearchSample
from covey.auto.weights import SHAPE_MERITS, TABLE_MERITS
from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor
from covey.kernels import in_parallel, kernel
from covey.scores.spread import spread_of_points

DRAWABLE = 3
"""With no more columns than this, groups are shapes; with more, they are classes."""

_COMPARED_ROWS = 800
_MOST_MODELLED = 40
_LINKED = 10


@dataclass(frozen=True, eq=False)
class Contender:
    proposal: Proposal
    sample: SearchSample
    measures: Measures
    merit: float
    seconded: int
    """How many other families found much the same."""


class Contest:
    """A merit changes as others arrive to agree with it. The first sample's lens is the usual."""

    def __init__(self, samples: Sequence[SearchSample], asked: Collection[int], seed: int) -> None:
        self._samples = {each.lens.name: each for each in samples}
        self._first, self._asked, self._seed = samples[0], asked, seed
        self._proposals: list[Proposal] = []
        self._measures: dict[tuple[str | None, bytes], Measures] = {}
        self.weights = SHAPE_MERITS if self._first.features.shape[1] <= DRAWABLE else TABLE_MERITS

    def enter(self, heats: Sequence[tuple[SearchSample, FamilyName]], monitor: Monitor) -> None:
        samples = list(dict.fromkeys(sample for sample, _ in heats))
        parts = [(each, name) for name in ("ward", "skeleton", "density") for each in samples]
        in_parallel(lambda part: getattr(*part), parts, monitor.part(0, 0.2))
        ks = {each: promising_ks(each) for each in samples}

        def proposed(heat: tuple[SearchSample, FamilyName]) -> list[Proposal]:
            sample, family = heat
            wanted = {*self._asked, *(k for k in ks[sample] if k <= FAMILIES[family].most)}
            return propose(family, sample, sorted(wanted), self._seed)

        new = [p for each in in_parallel(proposed, heats, monitor.part(0.2, 0.7)) for p in each]
        self._proposals += new
        fresh = {_key(p): p for p in new[::-1] if p.k > 1 and _key(p) not in self._measures}
        held_out = {each.lens.name: HeldOut(each) for each in samples}
        measured = in_parallel(
            lambda each: self._measured(each, held_out[each.lens or ""]),
            list(fresh.values()),
            monitor.part(0.7, 1),
        )
        self._measures.update(zip(fresh, measured, strict=True))

    def field(self) -> Field:
        proposals = [each for each in self._proposals if each.k > 1]
        singles: dict[tuple[str | None, str], float] = {
            (each.lens, each.family): each.misfit
            for each in self._proposals
            if each.k == 1 and np.isfinite(each.misfit)
        }
        labels = np.array([each.labels[:_COMPARED_ROWS] for each in proposals], np.int32)
        agreements = _agreements(labels, int(labels.max()) + 1) if proposals else np.zeros((0, 0))
        return Field(proposals, [self._measures[_key(p)] for p in proposals], agreements, singles)

    def ranked(self) -> list[Contender]:
        """Best first."""
        field = self.field()
        if not field.proposals:
            return []
        values = merits(evidence(field), self.weights, field.agreements)
        families = np.array([each.family for each in field.proposals])
        return [
            Contender(
                proposal := field.proposals[place],
                self._samples[proposal.lens or ""],
                field.measures[place],
                float(values[place]),
                len(set(families[field.agreements[place] > 0.8])) - 1,
            )
            for place in np.argsort(-values, kind="stable")
        ]

    def _measured(self, proposal: Proposal, held_out: HeldOut) -> Measures:
        sample, labels = self._samples[proposal.lens or ""], proposal.labels
        spread, boundaries = spread_of_points(sample.points, labels), boundaries_of(sample, labels)
        inside = np.mean(labels[self._first.neighborhood[0][:, :_LINKED]] == labels[:, None])
        return Measures(
            boundaries,
            centered_silhouette(sample.points, labels, spread.means),
            spread.explained,
            held_out(labels) if proposal.k <= _MOST_MODELLED else np.nan,
            float(inside - boundaries.shares @ boundaries.shares),
        )


def _key(proposal: Proposal) -> tuple[str | None, bytes]:
    """Equal for the same grouping, however it is numbered."""
    firsts = np.zeros(proposal.k, np.int32)
    firsts[proposal.labels] = np.arange(len(proposal.labels))
    return proposal.lens, firsts[proposal.labels].tobytes()


@kernel
def _agreements(labels: Ints, k: int) -> Floats:
    """The adjusted Rand index of every two lines of `labels`, or 0 if that is less."""
    count, rows = labels.shape
    together, cells = np.zeros((count, count)), np.zeros(k * k, np.int32)
    for one in range(count):
        for other in range(one + 1):
            pairs = 0
            for row in range(rows):
                cell = labels[one, row] * k + labels[other, row]
                pairs += cells[cell]
                cells[cell] += 1
            for row in range(rows):
                cells[labels[one, row] * k + labels[other, row]] = 0
            together[one, other] = pairs
    found = np.ones((count, count))
    for one in range(count):
        for other in range(one):
            first, second = together[one, one], together[other, other]
            chance = first * second / (rows * (rows - 1) / 2)
            index = (together[one, other] - chance) / ((first + second) / 2 - chance + 1e-9)
            found[one, other] = found[other, one] = max(index, 0.0)
    return found
