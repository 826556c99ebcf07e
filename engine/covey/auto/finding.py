"""Find groups on rows with coordinates: search, choose, place every row, and judge."""

from dataclasses import replace

import numpy as np

from covey.auto.candidates import Finalist, Request
from covey.auto.caveats import Basis
from covey.auto.contest import Contender, Contest
from covey.auto.explaining import explanation_of, remark_on
from covey.auto.families import Proposal, subsample_stability, witnesses
from covey.auto.islands import islands_of
from covey.auto.judgement import Evidence, judgement_from
from covey.auto.lenses import LENSES
from covey.auto.placing import placed
from covey.auto.search import Search
from covey.auto.search_sample import search_sample_of
from covey.auto.segments import segmentations
from covey.auto.separation import are_separated
from covey.auto.structure import Structure
from covey.core.arrays import Floats, Ints
from covey.core.caching import unlocked_property
from covey.core.clustering import Clustering
from covey.core.judgement import Judgement
from covey.core.lens import Lens
from covey.core.messages import tr
from covey.core.monitor import Monitor, Snapshot
from covey.core.notice import Notice
from covey.core.sampling import compacted
from covey.kernels import in_parallel
from covey.scores.agreement import adjusted_rand
from covey.scores.stability import stabilities
from covey.spaces.space import Space

_SAME, _ALIKE, _RIVALS = 0.9, 0.8, 10
_DECISIVE = 0.9
_TONED_DOWN = 0.85
_WORTH_SHOWING = 2_000  # rows; with fewer, the answer comes at once
_MOSTLY_ANSWERS = 0.4


class Finder:
    """Searches once, and can then answer requests for any number of clusters that it tried."""

    def __init__(self, space: Space, request: Request, monitor: Monitor) -> None:
        self._search = search = Search(space, request.k, request.seed)
        self._request, self._monitor, self._shown = request, monitor, 0
        self._asked = {request.k - search.island_count} if request.k else set()
        contest = search.contest(self._asked, monitor.part(0.05, 0.65), self._show)
        self._contenders = self._show(contest)
        monitor.part(0.65, 1).stage(tr("Checking whether the groups are real"))
        sample = search.sample(search.lenses.first)
        labels: Ints = np.zeros(len(search.mainland), np.int32)
        if self._contenders:
            sample, labels = self._contenders[0].sample, self._contenders[0].proposal.labels
        self._structure = Structure(search.mainland, sample, labels, request.seed)
        # The same groups may show more plainly under another lens.
        alike = (c for c in self._contenders[:_RIVALS] if c.sample is not sample)
        rival = next((c for c in alike if adjusted_rand(c.proposal.labels, labels) > _ALIKE), None)
        if rival and not self._structure.is_lumpy:
            other = Structure(search.mainland, rival.sample, rival.proposal.labels, request.seed)
            self._structure = other if other.is_lumpy else self._structure

    def has(self, request: Request) -> bool:
        return any(request.allows(each.proposal) for each in self._ranked)

    def answer(self, request: Request, monitor: Monitor) -> Clustering:
        search, ranked = self._search, self._ranked
        if not self.has(request):
            asked = search.lenses.named(request.lens) if request.lens else None
            ranked = [*ranked, *(self._segments_under(asked) if asked else self._segments)]
        best = request.first_allowed(ranked)
        lens = self._lens(best.proposal)
        monitor.stage(tr("Placing every row"))
        found = self._placed(best.proposal, monitor)
        labels = found.labels[search.table.rows]
        basis = Basis(search.table, lens, compacted(labels))
        judgement = self._judged(best.proposal, labels, found.sizes)
        if judgement.verdict in ("strong", "weak"):
            judgement = replace(judgement, key_columns=basis.key_columns)
        if basis.differ_in_level or lens.name == "even":
            ranked = [*self._by_pattern(), *ranked]
        seconded = next((c.seconded for c, f in self._natural if f.proposal is best.proposal), None)
        explanation = explanation_of(best, seconded, judgement, len(ranked), request, search)
        found = replace(
            found,
            verdict=judgement.verdict,
            judgement=judgement,
            explanation=explanation,
            lens=None if lens.name == "plain" else lens,
        )
        notices = [*search.space.vector_notices(), *basis.notices()]
        if search.space.rescalable and found.lens:  # a program has no methods paragraph to read
            notices.append(Notice(LENSES[lens.name].sentence, code="prepared-again"))
        return request.result(found.with_notices(*notices), best, ranked)

    @unlocked_property
    def _natural(self) -> list[tuple[Contender, Finalist]]:
        return [(each, self._finalist(each)) for each in self._contenders]

    @unlocked_property
    def _ranked(self) -> list[Finalist]:
        """With merits that fall, though groups and segments earn them in different ways."""
        ranked = self._in_order()
        for place in range(1, len(ranked)):
            if ranked[place].merit >= (most := ranked[place - 1].merit):
                ranked[place] = replace(ranked[place], merit=most * (1 - 1e-4))
        return ranked

    def _in_order(self) -> list[Finalist]:
        """The data's own groups first if it has any, and otherwise segments."""
        search, natural = self._search, [finalist for _, finalist in self._natural]
        if natural and self._structure.is_lumpy:
            return [*natural]
        if search.island_count:
            whole = search.whole(np.zeros(len(search.mainland), np.int32))
            alone = Proposal("kmeans", whole, lens=search.lenses.first.name)
            return [Finalist(alone, 1.0, tr("Far apart from the rest")), *self._segments, *natural]
        decisive = bool(natural) and natural[0].merit > _DECISIVE and natural[0].proposal.k > 2
        if natural and not self._is_survey() and (decisive or self._structure.has_kinds):
            return [natural[0], *self._segments[:2], *natural[1:], *self._segments[2:]]
        return [*self._segments, *natural]

    @unlocked_property
    def _segments(self) -> list[Finalist]:
        lenses = self._search.lenses
        self._monitor.part(0.75, 1).stage(tr("Trying segmentations"))
        even = None if self._search.island_count else lenses.named("even")
        found = in_parallel(self._segments_under, [*filter(None, (lenses.first, even))])
        return sorted((each for some in found for each in some), key=lambda each: -each.merit)

    def _segments_under(self, lens: Lens) -> list[Finalist]:
        search, factor = self._search, _TONED_DOWN if lens.name == "even" else 1
        found = (
            Finalist(
                replace(proposal, labels=search.whole(proposal.labels)),
                merit * factor,
                tr("Segments of similar rows"),
            )
            for proposal, merit in segmentations(search.sample(lens), self._asked, search.seed)
        )
        return sorted(found, key=lambda each: -each.merit)

    def _is_survey(self) -> bool:
        """Answers on a scale are never quite normal, so a mixture's gain on them tells nothing."""
        kinds = [each.kind for each in self._search.table.source.used]
        return kinds.count("ordered") > _MOSTLY_ANSWERS * len(kinds)

    def _by_pattern(self) -> list[Finalist]:
        """Segments, unless the patterns may be groups."""
        search, pattern = self._search, self._search.lenses.named("pattern")
        if pattern is None or search.island_count:
            return []
        for contender, finalist in self._natural:
            if contender.proposal.lens == pattern.name:
                labels = contender.proposal.labels
                structure = Structure(search.mainland, contender.sample, labels, search.seed)
                if structure.doubt in (None, "too-few"):
                    return [finalist]
                break
        return self._segments_under(pattern)[:1]

    def _show(self, contest: Contest) -> list[Contender]:
        """Reports the standings, and gives them with the plainest form of the winner first."""
        ranked, monitor = contest.ranked(), self._monitor
        if not ranked:
            return ranked
        best, usual = ranked[0], {self._search.lenses.first.name, "plain"}
        leading = {e.proposal.lens: e for e in ranked[::-1] if e.proposal.k == best.proposal.k}
        plainer = [
            each
            for lens, each in leading.items()
            if lens in usual and adjusted_rand(each.proposal.labels, best.proposal.labels) > _SAME
        ]
        if plainer:
            chosen = max(plainer, key=lambda each: each.measures.silhouette)
            ranked = [replace(chosen, merit=best.merit), *(e for e in ranked if e is not chosen)]
        leaders = {each.proposal.family: each for each in ranked[::-1]}
        for each in leaders.values():
            monitor.candidate(self._request.candidate(self._finalist(each)))
        allowed = (f for f in map(self._finalist, ranked) if self._request.allows(f.proposal))
        if len(self._search.space) > _WORTH_SHOWING and (leader := next(allowed, None)):
            self._shown += 1
            quiet = monitor.quiet()
            monitor.snapshot(
                lambda: Snapshot(self._shown, self._placed(leader.proposal, quiet).labels)
            )
        return ranked

    def _finalist(self, contender: Contender) -> Finalist:
        proposal = replace(contender.proposal, labels=self._search.whole(contender.proposal.labels))
        return Finalist(proposal, contender.merit, remark_on(contender.measures.boundaries))

    def _lens(self, proposal: Proposal) -> Lens:
        lens = self._search.lenses.named(proposal.lens or "plain")
        assert lens is not None
        return lens

    def _placed(self, proposal: Proposal, monitor: Monitor) -> Clustering:
        table, points = self._search.table, self._search.points(self._lens(proposal))
        compact = proposal.family in ("kmeans", "segments") and not self._search.island_count
        return placed(points, table.rows, proposal.labels, table.weights, compact, monitor)

    def _judged(self, proposal: Proposal, labels: Ints, sizes: Ints) -> Judgement:
        """`labels` are those that the sample's rows ended up with."""
        search, doubt = self._search, self._structure.doubt
        sample, inland = search.sample(self._lens(proposal)), labels[: len(search.mainland)]
        k, own = len(sizes), compacted(inland)
        separated = self._structure.is_certain and are_separated(sample, own)
        steady = np.ones(k)
        if own.max() > 0:
            families = witnesses(proposal.family, separated)
            steady[np.unique(inland)] = subsample_stability(
                sample, own, own.max() + 1, families, search.seed
            )
        if search.island_count:
            apart = np.setdiff1d(labels, inland)
            steady[apart] = self._island_stabilities(labels, k)[apart]
            separated, doubt = separated or own.max() == 0, None
        evidence = Evidence(doubt is None, separated, doubt or "")
        return judgement_from(evidence, steady, sizes)

    def _island_stabilities(self, labels: Ints, k: int) -> Floats:
        search = self._search
        sample = search_sample_of(search.table, search.lenses.first, search.seed)
        return stabilities(
            labels, k, lambda rows, _: islands_of(sample.take(rows)) + 1, search.seed
        )
