"""Names for clusters, made of phrases: never cut short, and never alike."""

import colorsys
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from covey.core.language import language
from covey.core.messages import tr, trc
from covey.core.palette import rgb
from covey.core.wording import listed, width_of
from covey.profiles.phrases import Phrase, alone
from covey.profiles.vocabulary import FINDS, NEGATIVES

_LONGEST_NAME = 44
"""A name stops before the phrase that would take it past this, unless it needs it to differ."""
_GREYS = (tr("black"), tr("dark grey"), tr("grey"), tr("light grey"), tr("white"))
_HUES = (
    (15, tr("red")), (42, tr("orange")), (68, tr("yellow")), (160, tr("green")), (195, tr("teal")),
    (255, tr("blue")), (295, tr("purple")), (345, tr("pink")), (361, tr("red")),
)  # fmt: skip


def distinct_names(
    phrases: Sequence[Sequence[Phrase | str]],
    fewest: int = 2,
    figures: Sequence[Phrase | None] = (),
) -> list[str]:
    """A name for each cluster from its first few phrases, with more where two would be alike.

    Where no phrase tells two apart, each goes by its one of `figures`.
    """
    offered = [[alone(one) if isinstance(one, str) else one for one in each] for each in phrases]
    offered = [_each_subject_once(each) for each in offered]
    chosen = [_that_fit(each, fewest) for each in offered]
    for _ in range(3):
        keys = list(map(frozenset, chosen))
        for label, key in enumerate(keys):
            # A name within another's is as good as alike: it describes both clusters.
            twins = [other for other, each in enumerate(keys) if other != label and key <= each]
            if not key or (len(keys) > 20 and keys.count(key) < 2):
                continue
            shared = {one for other in twins for one in offered[other]}
            spare = [one for one in offered[label] if one not in key] if twins else []
            own = [one for one in spare if one not in shared]
            if keys.count(key) > 1:
                chosen[label] += (own or spare)[:1]
            elif own and width_of(_said([*chosen[label], own[0]])) <= _LONGEST_NAME:
                chosen[label].append(own[0])
    keys = list(map(frozenset, chosen))
    for label, figure in enumerate(figures):
        if figure and keys.count(keys[label]) > 1:
            chosen[label] = [figure]
    names = [
        _said(each) or tr("Cluster {number}", number=label + 1) for label, each in enumerate(chosen)
    ]
    repeats = Counter(name.casefold() for name in names)
    return [
        name
        if repeats[name.casefold()] == 1
        else tr("{name}, no. {number}", name=name, number=label + 1)
        for label, name in enumerate(names)
    ]


def color_name(color: str) -> str:
    levels = np.array(rgb(color))
    hue, lightness, _ = colorsys.rgb_to_hls(*(levels / 255))
    if np.ptp(levels) < 22:
        return _GREYS[int(np.searchsorted((0.13, 0.38, 0.62, 0.9), lightness))]
    name = next(name for end, name in _HUES if hue * 360 < end)
    if name == _HUES[1][1] and np.ptp(levels) < 140:
        name = tr("brown") if lightness < 0.6 else tr("beige")
    if lightness < 0.28:
        return tr("dark {color}", color=name)
    return tr("light {color}", color=name) if lightness > 0.72 else name


def _each_subject_once(phrases: Sequence[Phrase]) -> list[Phrase]:
    """A second word on the same subject goes last: not “deep bill, long bill”."""
    firsts = {each.subject or each: each for each in reversed(phrases)}
    return sorted(phrases, key=lambda each: firsts[each.subject or each] != each)


def _that_fit(phrases: Sequence[Phrase], most: int) -> list[Phrase]:
    count = min(most, len(phrases))
    while count > 1 and width_of(_said(phrases[:count])) > _LONGEST_NAME:
        count -= 1
    return list(phrases[:count])


def _said(phrases: Sequence[Phrase]) -> str:
    subjects: dict[str, list[str]] = defaultdict(list)
    if any(each.form in FINDS for each in phrases):  # “fans, find it tasty”: who comes first
        phrases = sorted(phrases, key=lambda each: bool(each.subject))
    for form, subject in phrases:
        subjects[form].append(subject)
    name = trc("between the parts of a name", ", ").join(
        str(Phrase(form, listed(some, 9, "or" if form in NEGATIVES else "and")))
        for form, some in subjects.items()
    )
    name, first = " ".join(name.split()), name.partition(" ")[0]
    as_it_is = first[1:] != first[1:].lower() or language().startswith("zh")  # as in pH
    return name if as_it_is else name[:1].upper() + name[1:]
