"""Find groups on rows with coordinates: survey, propose, choose, place every row, and judge."""

from dataclasses import replace

from covey.clustering import Clustering, Verdict
from covey.monitor import Monitor
from covey.quality.judgement import evidence_for, judgement_from
from covey.quality.stability import stabilities
from covey.quality.structureless import clumpiness
from covey.quality.survey import Survey, survey_of
from covey.search.candidates import Finalist, Request
from covey.search.families import FAMILIES, NATURAL, promising_ks, propose, refitter
from covey.search.merit import Contest, Entry
from covey.search.placing import placed
from covey.search.segments import segment_ks, usefulness
from covey.spaces.space import Space
from covey.wording import counted

_OVERWHELMING = 0.92
_DRAWABLE = 3  # columns
_BEYOND_DOUBT = 0.85
_LIKELY = 0.5
_AGREEING = 0.8


def find_groups(space: Space, request: Request, monitor: Monitor) -> Clustering:
    survey = survey_of(space, request.seed, request.k or 1)
    clumps = clumpiness(survey, request.seed)
    contest = hold_contest(survey, request, monitor.part(0.05, 0.6))
    natural = _ranked(contest, contest.entries)
    entry = next((entry for entry, each in natural if request.allows(each.proposal)), None)
    ranked = [finalist for _, finalist in natural]
    if entry is None or not (request.family or _convinces(survey, entry, clumps)):
        entry, ranked = None, _segmentations(survey, request, monitor.part(0.6, 0.75)) + ranked
    best = request.first_allowed(ranked)

    placing = monitor.part(0.75, 0.9)
    placing.stage("Placing every row")
    clustering = placed(space, survey, best.proposal, placing)
    monitor.part(0.9, 1).stage("Checking whether the groups are real")
    labels, k = clustering.labels[survey.rows], clustering.clusters
    steady = stabilities(labels, k, refitter(best.proposal.family, survey, k), request.seed)
    verdict = judgement_from(evidence_for(survey, labels, clumps), steady, clustering.sizes).verdict
    explanation = _explained(best, entry, verdict, len(ranked), request)
    if len(survey) < len(space):
        explanation += (
            f" The search used a sample of {len(survey):,} rows; every row was then placed."
        )
    if space.mixed is not None and best.proposal.family not in ("kmeans", "segments"):
        explanation += " The number columns alone decide these groups."
    clustering = replace(clustering, verdict=verdict, explanation=explanation)
    return request.result(clustering.with_notices(*space.vector_notices()), best, ranked)


def hold_contest(survey: Survey, request: Request, monitor: Monitor) -> Contest:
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
    """Best first; but one huge cluster and a few strays is never better than a real division."""
    ranked = []
    for entry in entries:
        clarity = entry.boundaries.clarity()
        remark = "Every boundary runs through a gap"
        if clarity.weakest < _LIKELY:
            remark = (
                "Some clusters overlap" if clarity.strongest > _LIKELY else "The clusters overlap"
            )
        ranked.append((entry, Finalist(entry.proposal, contest.merit(entry), remark)))
    return sorted(ranked, key=lambda pair: (_is_lopsided(pair[0]), -pair[1].merit))


def _is_lopsided(entry: Entry) -> bool:
    return bool(entry.boundaries.shares.max() > _OVERWHELMING)


def _convinces(survey: Survey, entry: Entry, clumps: float) -> bool:
    """Whether to offer this as the data's own groups, and not a segmentation."""
    if _is_lopsided(entry) or not evidence_for(survey, entry.proposal.labels, clumps).structured:
        return False
    if survey.numbers.shape[1] <= _DRAWABLE and not survey.indicators:
        return True
    # With many columns, some cut through any lumpy cloud looks fairly clear, and halving one
    # tells little. So it takes a second opinion.
    share, needed = entry.boundaries.clarity().share, 2 if entry.proposal.k == 2 else 1
    return share > _BEYOND_DOUBT or (share > _LIKELY and _seconded(entry) >= needed)


def _seconded(entry: Entry) -> int:
    """How many other families found much the same."""
    return sum(value > _AGREEING for value in entry.agreements.values()) - 1


def _segmentations(survey: Survey, request: Request, monitor: Monitor) -> list[Finalist]:
    monitor.stage("Trying segmentations")
    ks, finalists = segment_ks(survey), []
    if request.k and request.k not in ks:
        ks.append(request.k)
    for proposal in propose("segments", survey, ks, request.seed):
        merit = usefulness(survey, proposal, request.seed)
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
    if request.family and request.k:
        return f"{counted(k, 'segment' if verdict == 'none' else 'cluster')} by {family.title}, as asked."
    if entry is None or verdict == "none":
        found = "No natural groups" if verdict == "none" else "No clear gaps"
        return (
            f"{found} were found, so this is the most useful segmentation: {k:,} segments by "
            "k-means, chosen for being distinct, sizeable and steady under resampling."
        )
    clear = entry.boundaries.clarity().weakest > _LIKELY
    reason = (
        "are the finest whose boundaries all run through gaps" if clear else "fit the rows best"
    )
    others = _seconded(entry)
    support = f", and {counted(others, 'other method')} found much the same" if others else ""
    return (
        f"Of {tried:,} groupings tried, these {k:,} {family.finds} ({family.title}) "
        f"{reason}{support}."
    )
