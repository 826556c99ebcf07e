"""Find groups on rows with coordinates: survey, propose, choose, place every row, and judge."""

from dataclasses import replace

from covey.auto.candidates import Finalist, Request
from covey.auto.families import (
    FAMILIES,
    NATURAL,
    promising_ks,
    propose,
    subsample_stability,
    witnesses,
)
from covey.auto.judgement import MOSTLY_CLEAR, evidence_for, judgement_from
from covey.auto.merit import Contest, Entry
from covey.auto.null_models import cluster_tendency
from covey.auto.placing import placed
from covey.auto.search_sample import MOST_STRAYS, SearchSample, search_sample_of
from covey.auto.segments import segment_ks, usefulness
from covey.core.clustering import Clustering, Verdict
from covey.core.monitor import Monitor
from covey.core.wording import counted
from covey.spaces.space import Space

_OVERWHELMING = 0.92
_STRAY_SHARE = 0.004
_DRAWABLE = 3  # columns
_BEYOND_DOUBT = 0.85
_LIKELY = 0.5
_RECURRING = 0.6
_AGREEING = 0.8


def find_groups(space: Space, request: Request, monitor: Monitor) -> Clustering:
    survey = search_sample_of(space, request.seed, request.k or 1)
    clumps = cluster_tendency(survey, request.seed)
    contest = hold_contest(survey, request, monitor.part(0.05, 0.6))
    natural = _ranked(contest, contest.entries)
    if space.averaged and not request.family:
        natural = [pair for pair in natural if pair[0].proposal.family == "kmeans"]
    entry = next((entry for entry, each in natural if request.allows(each.proposal)), None)
    ranked = [finalist for _, finalist in natural]
    if entry is None or not (request.family or _convinces(survey, entry, clumps, request.seed)):
        entry, ranked = (
            None,
            _segmentations(space, survey, request, monitor.part(0.6, 0.75)) + ranked,
        )
    best = request.first_allowed(ranked)

    placing = monitor.part(0.75, 0.9)
    placing.stage("Placing every row")
    clustering = placed(space, survey, best.proposal, placing)
    monitor.part(0.9, 1).stage("Checking whether the groups are real")
    labels, k = clustering.labels[survey.rows], clustering.clusters
    evidence = evidence_for(survey, labels, clumps)
    families = witnesses(best.proposal.family, evidence.separated)
    steady = subsample_stability(survey, labels, k, families, request.seed)
    verdict = judgement_from(evidence, steady, clustering.sizes).verdict
    explanation = _explained(best, entry, verdict, len(ranked), request)
    if len(survey) + MOST_STRAYS < len(space):
        explanation += (
            f" The search used a sample of {len(survey):,} rows; every row was then placed."
        )
    if space.mixed is not None and best.proposal.family not in ("kmeans", "segments"):
        explanation += " The number columns alone decide these groups."
    clustering = replace(clustering, verdict=verdict, explanation=explanation)
    return request.result(clustering.with_notices(*space.vector_notices()), best, ranked)


def hold_contest(survey: SearchSample, request: Request, monitor: Monitor) -> Contest:
    """Every family's proposals; the best of each is reported as it arrives."""
    contest = Contest(survey)
    if not survey.has_shape:
        return contest
    ks, asked = promising_ks(survey), {request.k} if request.k else set()
    for number, family in enumerate(NATURAL):
        title, _, _, most = FAMILIES[family]
        monitor.part(number / len(NATURAL), 1).stage(f"Trying {title}")
        wanted = sorted(asked.union(k for k in ks if k <= most))
        before = len(contest.entries)
        contest.enter(propose(family, survey, wanted, request.seed))
        for _, finalist in _ranked(contest, contest.entries[before:])[:1]:
            monitor.candidate(request.candidate(finalist))
    return contest


def _ranked(contest: Contest, entries: list[Entry]) -> list[tuple[Entry, Finalist]]:
    """Best first; a cluster of nearly all the rows, or of a few strays, puts a grouping last."""
    ranked = []
    for entry in entries:
        clarity = entry.boundaries.clarity(gaps_only=True)
        remark = "Every boundary runs through a gap"
        if clarity.weakest < _LIKELY or clarity.share <= MOSTLY_CLEAR:
            remark = (
                "Some clusters overlap" if clarity.strongest > _LIKELY else "The clusters overlap"
            )
        ranked.append((entry, Finalist(entry.proposal, contest.merit(entry), remark)))
    return sorted(ranked, key=lambda pair: (_is_lopsided(pair[0]), -pair[1].merit))


def _is_lopsided(entry: Entry) -> bool:
    shares, rows = entry.boundaries.shares, len(entry.proposal.labels)
    return bool(
        shares.max() > _OVERWHELMING or shares.min() < max(_STRAY_SHARE, (MOST_STRAYS + 0.5) / rows)
    )


def _convinces(survey: SearchSample, entry: Entry, clumps: float, seed: int) -> bool:
    """Whether to offer this as the data's own groups, and not a segmentation."""
    proposal = entry.proposal
    evidence = evidence_for(survey, proposal.labels, clumps)
    if _is_lopsided(entry) or not evidence.structured:
        return False
    if survey.numbers.shape[1] <= _DRAWABLE and not survey.indicators:
        if evidence.separated or _seconded(entry):
            return True
        steady = subsample_stability(survey, proposal.labels, proposal.k, [proposal.family], seed)
        return bool(steady.mean() > _RECURRING)
    # With many columns, some cut through any lumpy cloud looks fairly clear, and halving one
    # tells little. So it takes a second opinion.
    share, needed = entry.boundaries.clarity(gaps_only=True).share, 2 if proposal.k == 2 else 1
    return share > _BEYOND_DOUBT or (share > _LIKELY and _seconded(entry) >= needed)


def _seconded(entry: Entry) -> int:
    """How many other families found much the same."""
    return sum(value > _AGREEING for value in entry.agreements.values()) - 1


def _segmentations(
    space: Space, survey: SearchSample, request: Request, monitor: Monitor
) -> list[Finalist]:
    monitor.stage("Trying segmentations")
    topics = space.sparse is not None
    ks, finalists = segment_ks(survey, topics), []
    if request.k and request.k not in ks:
        ks.append(request.k)
    for proposal in propose("segments", survey, ks, request.seed):
        merit = usefulness(survey, proposal, topics, request.seed)
        finalists.append(Finalist(proposal, merit, "Segments of similar rows"))
        monitor.candidate(request.candidate(finalists[-1]))
        monitor.progress(len(finalists), len(ks))
    return sorted(finalists, key=lambda each: -each.merit)


def _explained(
    best: Finalist, entry: Entry | None, verdict: Verdict, tried: int, request: Request
) -> str:
    family, k = FAMILIES[best.proposal.family], best.proposal.k
    if k == 1:
        return "All the rows are in one cluster."
    if request.family:
        made = counted(k, "segment" if verdict == "none" else "cluster")
        return f"{made} were made by {family.title}, as asked."
    if entry is None or verdict == "none":
        opening = {"none": "There are no natural groups", "weak": "No grouping stood out"}
        lead = f"{opening[verdict]}, so this" if verdict in opening else "This"
        basis = (
            "as many as you asked for"
            if request.k
            else "the number that is most distinct, sizeable and steady"
        )
        return f"{lead} is the most useful segmentation: {k:,} segments of similar rows, {basis}."
    reason = "fit the rows best"
    if request.k:
        reason = "are the best with that many clusters"
    elif verdict == "strong" and entry.boundaries.clarity(gaps_only=True).weakest > _LIKELY:
        reason = "give the most detail with a gap at every boundary"
    others = _seconded(entry)
    support = f", and {counted(others, 'other method')} found much the same" if others else ""
    return (
        f"Of {tried:,} groupings tried, these {k:,} {family.finds} ({family.title}) "
        f"{reason}{support}."
    )
