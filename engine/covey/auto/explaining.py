"""Why Find groups chose what it did, in the user's words."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from covey.auto.boundaries import Boundaries
from covey.auto.candidates import Finalist, Request
from covey.auto.families import FAMILIES
from covey.auto.islands import MOST_STRAYS
from covey.auto.lenses import LENSES
from covey.auto.search import Search
from covey.auto.weights import GAP_SIGNS
from covey.core.clustering import Clustering
from covey.core.judgement import Judgement
from covey.core.messages import tr, trn
from covey.core.wording import listed, paragraph

_LIKELY = 0.5
_MOST_NAMED = 8


def remark_on(boundaries: Boundaries) -> str:
    clarity = boundaries.clarity(boundaries.chances(GAP_SIGNS, gaps_only=True))
    if clarity.weakest > _LIKELY:
        return tr("Distinct clusters")
    return tr("Some clusters overlap") if clarity.share > _LIKELY else tr("Overlapping clusters")


def explanation_of(
    best: Finalist,
    seconded: int | None,
    judgement: Judgement,
    tried: int,
    request: Request,
    search: Search,
) -> str:
    """`seconded` is how many other families found much the same, if `best` won the contest."""
    if best.proposal.k == 1:
        return tr("All the rows are in one cluster.")
    sentences = [_choice(best, seconded, judgement, tried, request)]
    if seconded and not request.family:
        sentences.append(
            trn(
                "{count} other method found much the same.",
                "{count} other methods found much the same.",
                seconded,
            )
        )
    if search.island_count:
        sentences.append(
            trn(
                "{count} small cluster lies far from all the other rows.",
                "{count} small clusters lie far from all the other rows.",
                search.island_count,
            )
        )
    sentences.append(LENSES[best.proposal.lens or "plain"].sentence)
    if judgement.key_columns:
        sentences.append(_held_by(judgement.key_columns))
    if len(search.table) + search.table.copies + MOST_STRAYS < len(search.space):
        sentences.append(
            trn(
                "The search used a sample of {count} row; every row was then placed.",
                "The search used a sample of {count} rows; every row was then placed.",
                len(search.table),
            )
        )
    return paragraph(*sentences)


def with_titles(found: Clustering, title_of: Callable[[str], str]) -> Clustering:
    """A space knows its columns by name alone, and everything beside this calls them by title."""
    if not (found.judgement and (names := found.judgement.key_columns)):
        return found
    titled = _held_by([title_of(name) for name in names])
    return replace(found, explanation=found.explanation.replace(_held_by(names), titled))


def _held_by(names: Sequence[str]) -> str:
    return tr("The columns that hold the groups: {columns}.", columns=listed(names, _MOST_NAMED))


def _choice(
    best: Finalist, seconded: int | None, judgement: Judgement, tried: int, request: Request
) -> str:
    k, method = best.proposal.k, FAMILIES[best.proposal.family].title
    if request.family:
        return trn(
            "{count} cluster was made by {method}, as asked.",
            "{count} clusters were made by {method}, as asked.",
            k,
            method=method,
        )
    if request.k:
        return trn(
            "Of the groupings with {count} cluster, this one by {method} is best.",
            "Of the groupings with {count} clusters, this one by {method} is best.",
            k,
            method=method,
        )
    if best.proposal.family == "segments":
        return trn(
            "The most useful segmentation has {count} segment: distinct, sizeable and steady.",
            "The most useful segmentation has {count} segments: the best balance of detail, size "
            "and steadiness.",
            k,
        )
    if judgement.verdict in ("none", "unknown"):
        return trn(
            "The segmentation that fits best has {count} segment, by {method}.",
            "The segmentation that fits best has {count} segments, by {method}.",
            k,
            method=method,
        )
    if seconded is None:
        return tr("Most of the rows form one cloud, with no groups inside it.")
    return trn(
        "Of {count} grouping tried, this one by {method} has the best evidence.",
        "Of {count} groupings tried, this one by {method} has the best evidence.",
        tried,
        method=method,
    )
