"""What sets a cluster apart, column by column."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.core.messages import tr
from covey.profiles import phrases
from covey.profiles.contrasts import CategoryContrast, Contrast, NumberContrast
from covey.profiles.highlights import Highlight, level_highlight, number_highlight
from covey.profiles.measures import ends_of
from covey.profiles.phrases import Phrase
from covey.profiles.vocabulary import NEGATIVES

NOTABLE = 0.35
"""In standard deviations from the overall mean."""

_UNUSED_DISCOUNT = 0.6
_TRAITS_IN_A_SENTENCE = 3
_HIGHLIGHTS = 6
_BACKGROUND = 4
_SMALLEST_BATTERY = 4
_MOST_OF_A_BATTERY = 0.7
_SHORT = 24  # letters; a longer phrase must say more to earn its place in a name


@dataclass(frozen=True)
class Trait:
    contrast: Contrast
    label: int
    strength: float
    rank: int
    """For a number: see `number_phrase`. For a category: the level."""

    @property
    def weight(self) -> float:
        return self.strength * (1 if self.contrast.used else _UNUSED_DISCOUNT)

    @property
    def highlight(self) -> Highlight:
        if isinstance(self.contrast, NumberContrast):
            return number_highlight(self.contrast, self.label)
        return level_highlight(self.contrast, self.label, self.rank)

    @property
    def phrase(self) -> Phrase | None:
        """None if it holds for too few of the cluster's rows to name them all."""
        if isinstance(self.contrast, NumberContrast):
            return phrases.number_phrase(self.contrast, self.label, self.rank)
        if self.contrast.shares[self.label, self.rank] < 0.6:
            return None
        return phrases.level_phrase(self.contrast, self.rank)

    @property
    def sentence(self) -> str:
        contrast, shown = self.contrast, self.highlight
        title = contrast.title.rstrip(".")
        if isinstance(contrast, CategoryContrast) and contrast.is_feature:
            form = tr("{value} have “{column}”, against {others} elsewhere.")
        elif shown.answer:
            form = tr("{column} is “{answer}” for {value}, against {others} elsewhere.")
        elif shown.is_share:
            form = tr("{column}: {value}, against {others} elsewhere.")
        else:
            form = tr("{column} averages {value}, against {others} elsewhere.")
        if "“{column}" not in form:
            title = phrases.quoted_if_sentence(title)
        return form.format(
            column=title, answer=shown.answer, value=shown.text, others=shown.others_text
        )


def traits_of(label: int, contrasts: Sequence[Contrast]) -> list[Trait]:
    """At most one for each column, strongest first."""
    found = (
        _number_trait(label, each)
        if isinstance(each, NumberContrast)
        else _level_trait(label, each)
        for each in contrasts
    )
    return sorted(filter(None, found), key=lambda trait: -trait.weight)


def sentences_from(traits: Sequence[Trait]) -> list[str]:
    if notable := [trait for trait in traits if trait.strength >= NOTABLE]:
        shown = dict.fromkeys((*notable, *traits[:2]))
        return [trait.sentence for trait in shown][:_TRAITS_IN_A_SENTENCE]
    if traits:
        return [tr("Close to the average."), *(each.sentence for each in traits[:2])]
    return [tr("No column sets these rows apart.")]


def highlights_from(traits: Sequence[Trait]) -> tuple[Highlight, ...]:
    """The strongest, but no one battery takes more than half while others have something to say."""
    seen: dict[object, int] = defaultdict(int)
    ranked = []
    for trait in traits:
        battery = _battery_of(trait.contrast) or trait
        seen[battery] += 1
        ranked.append((trait.strength < NOTABLE or seen[battery] > _HIGHLIGHTS // 2, trait))
    ranked.sort(key=lambda pair: pair[0])
    chosen = sorted((trait for _, trait in ranked[:_HIGHLIGHTS]), key=lambda each: -each.weight)
    return tuple(trait.highlight for trait in chosen)


def further_from(traits: Sequence[Trait], shown: Sequence[Highlight]) -> tuple[Highlight, ...]:
    taken = {each.column for each in shown}
    notable = (each for each in traits if each.contrast.used and each.strength >= NOTABLE)
    others = [each for each in notable if each.contrast.name not in taken]
    return tuple(each.highlight for each in others[:_HIGHLIGHTS])


def background_of(
    label: int, unused: Sequence[Contrast], shown: Sequence[Highlight]
) -> tuple[Highlight, ...]:
    """Readers ask who a cluster is, even where the answer is “much like everyone else”."""
    taken, found = {each.column for each in shown}, []
    for each in (each for each in unused if each.name not in taken):
        if isinstance(each, CategoryContrast):
            if each.shares[label].any() and each.others[label].any():
                level = int((each.shares[label] - each.others[label]).argmax())
                found.append(level_highlight(each, label, level))
        elif not np.isnan(each.moments.means[label] + each.moments.others[label]):
            found.append(number_highlight(each, label))
    return tuple(sorted(found, key=lambda each: -abs(each.effect))[:_BACKGROUND])


def batteries_in(contrasts: Sequence[Contrast]) -> list[list[NumberContrast]]:
    """The ratings in use, in groups that share a scale or a heading."""
    groups: dict[object, list[NumberContrast]] = defaultdict(list)
    for each in contrasts:
        if isinstance(each, NumberContrast) and each.used and (key := _battery_of(each)):
            groups[key].append(each)
    return [group for group in groups.values() if len(group) >= _SMALLEST_BATTERY]


def phrases_from(
    label: int, traits: Sequence[Trait], batteries: Sequence[Sequence[NumberContrast]]
) -> list[Phrase]:
    """The best for a name first. Columns that took no part name a cluster only if no others can."""
    ranked: list[tuple[float, Phrase]] = []
    covered = set()
    for group in batteries:
        effects = np.array([each.tamed.effects for each in group])
        means = effects.mean(axis=0)
        side = np.sign(means[label])
        if np.mean(side * effects[:, label] > NOTABLE / 2) >= _MOST_OF_A_BATTERY:
            alike = side * means > NOTABLE / 2
            extreme = alike.sum() > 1 and (side * means).argmax() == label
            phrase = phrases.battery_phrase(
                group, bool(side > 0), bool(extreme), len(batteries) == 1
            )
            ranked.append((1.5 * abs(means[label]) * np.log10(6 + len(effects)), phrase))
            covered.add((_battery_of(group[0]), side))
    used = [each for each in traits if each.contrast.used and each.strength >= NOTABLE]
    for trait in (used or [each for each in traits if each.contrast.used] or traits)[:20]:
        if said := trait.phrase:
            merit = trait.strength * min(1, _SHORT / len(str(said))) ** 0.5
            merit *= 0.5 if phrases.is_code(trait.contrast.title) else 1
            merit *= 0.7 if said.form in NEGATIVES else 1
            repeats = (_battery_of(trait.contrast), np.sign(trait.rank)) in covered
            ranked.append((merit * (0.1 if repeats else 1), said))
    ranked.sort(key=lambda pair: -pair[0])
    if not ranked:
        return [phrases.often(each.highlight.title) for each in traits[:3]]
    return list(dict.fromkeys(phrase for _, phrase in ranked))


def _battery_of(contrast: Contrast) -> object:
    if not (isinstance(contrast, NumberContrast) and contrast.is_rating):
        return None
    ends = ends_of(contrast.column)
    if re.search(r"[^\W\d_]", ends[1]):
        return ends
    return contrast.planned.battery or (contrast.scale and contrast.scale.values)


def _number_trait(label: int, contrast: NumberContrast) -> Trait | None:
    mean, others = contrast.moments.means[label], contrast.moments.others[label]
    effects = contrast.tamed.effects
    effect = float(effects[label])
    if np.isnan(mean) or np.isnan(others):
        return None
    # A cluster that holds most rows is near the mean however far it is from the rest.
    own, rest = contrast.tamed.means[label], contrast.tamed.others[label]
    if not contrast.planned.period and own != contrast.tamed.overall:
        apart = effect * (own - rest) / (own - contrast.tamed.overall)
        effect = max(effect, apart / 2, key=abs) if np.isfinite(apart) else effect
    contrary = effect * (mean - others) < 0 and not contrast.planned.period
    if abs(effect) < NOTABLE or contrary:
        # Being in the middle says something only where other clusters are not.
        middling = 0.9 * NOTABLE * contrast.importance
        return Trait(contrast, label, middling, 0) if contrast.importance >= 0.25 else None
    alike = np.sort(effects * np.sign(effect))
    stands_out = len(alike) > 1 and NOTABLE <= alike[-2] < abs(effect) - 0.5
    return Trait(contrast, label, abs(effect), int(np.sign(effect)) * (1 + bool(stands_out)))


def _level_trait(label: int, contrast: CategoryContrast) -> Trait | None:
    shares, effects = contrast.shares[label], contrast.effects[label]
    level = 1 if contrast.is_feature else int((effects * np.sqrt(shares)).argmax())
    share, others = shares[level], contrast.others[label, level]
    if contrast.is_feature:  # even a telling word is in few texts
        telling = share > 1.5 * contrast.overall[level]
        return Trait(contrast, label, NOTABLE + effects[level], level) if telling else None
    spread = np.sqrt(contrast.overall[level] * (1 - contrast.overall[level])) or 1.0
    effect = max(effects[level], (share - others) / spread / 2)
    if effect < NOTABLE or share - others < 0.1 or not contrast.others[label].any():
        return None
    return Trait(contrast, label, float(effect * np.sqrt(share)), level)
