"""What sets a cluster apart, in words: its traits, its sentence and its name."""

import colorsys
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.core.palette import rgb
from covey.data.categories import answer_in
from covey.prepare.names import unit_in
from covey.profiles.contrasts import CategoryContrast, Contrast, NumberContrast

_NOTABLE = 0.35
"""In standard deviations from the overall mean."""
_UNUSED_DISCOUNT = 0.6
_TRAITS_IN_A_SENTENCE = 4
_LONGEST_WORD = 24
_LONGEST_NAME = 44
_VAGUE = {"unknown", "other", "none", "low", "medium", "high", "good", "bad", "small", "large"}
_HUES = (
    (15, "red"), (42, "orange"), (68, "yellow"), (160, "green"), (195, "teal"), (255, "blue"),
    (295, "purple"), (345, "pink"), (361, "red"),
)  # fmt: skip


@dataclass(frozen=True)
class Trait:
    strength: float
    used: bool
    short: str
    """For a name: `high income`. Empty if it holds for too few of the cluster's rows."""
    long: str
    """For a sentence: `income averages 88,000 against 61,000 overall`."""


def traits_of(label: int, contrasts: Sequence[Contrast]) -> list[Trait]:
    """At most one for each column, strongest first."""
    found = (
        _number_trait(label, each)
        if isinstance(each, NumberContrast)
        else _category_trait(label, each)
        for each in contrasts
    )
    return sorted(
        filter(None, found),
        key=lambda trait: -trait.strength * (1 if trait.used else _UNUSED_DISCOUNT),
    )


def sentence_from(traits: Sequence[Trait]) -> str:
    notable = [trait for trait in traits if trait.strength >= _NOTABLE]
    if notable:
        return "; ".join(trait.long for trait in notable[:_TRAITS_IN_A_SENTENCE]) + "."
    if traits:
        return f"Close to the average: {'; '.join(trait.long for trait in traits[:2])}."
    return "No column sets these rows apart."


def distinct_names(phrases: Sequence[Sequence[str]], fewest: int = 2) -> list[str]:
    """A name for each cluster from its first few phrases, with more where two would be alike."""
    depths = [
        fewest if len(", ".join(each[:fewest])) <= _LONGEST_NAME else max(fewest - 1, 1)
        for each in phrases
    ]
    for _ in range(2):
        keys = [frozenset(each[:depth]) for each, depth in zip(phrases, depths, strict=True)]
        taken = Counter(keys)
        depths = [depth + (taken[key] > 1) for depth, key in zip(depths, keys, strict=True)]
    names = [
        _capitalised(", ".join(each[:depth])) or f"Cluster {label + 1}"
        for label, (each, depth) in enumerate(zip(phrases, depths, strict=True))
    ]
    repeats = Counter(names)
    return [
        name if repeats[name] == 1 else f"{name}, no. {label + 1}"
        for label, name in enumerate(names)
    ]


def phrases_from(traits: Sequence[Trait]) -> list[str]:
    """Columns that took no part name a cluster only if no others can."""
    named = [trait for trait in traits if trait.short]
    return [trait.short for trait in [each for each in named if each.used] or named]


def color_name(color: str) -> str:
    levels = np.array(rgb(color))
    hue, lightness, _ = colorsys.rgb_to_hls(*(levels / 255))
    if np.ptp(levels) < 22:
        greys = ("black", "dark grey", "grey", "light grey", "white")
        return greys[int(np.searchsorted((0.13, 0.38, 0.62, 0.9), lightness))]
    name = next(name for end, name in _HUES if hue * 360 < end)
    if name == "orange" and np.ptp(levels) < 140:
        name = "brown" if lightness < 0.6 else "beige"
    return f"dark {name}" if lightness < 0.28 else f"light {name}" if lightness > 0.72 else name


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_WORD else f"{text[: _LONGEST_WORD - 1].rstrip()}…"


def _number_trait(label: int, contrast: NumberContrast) -> Trait | None:
    mean, overall = contrast.moments.means[label], contrast.moments.overall
    effects = contrast.tamed.effects
    effect = float(effects[label])
    if np.isnan(mean):
        return None
    values = f"{contrast.text(mean)} against {contrast.text(overall)} overall"
    long = f"{_titled(contrast.name)} averages {values}"
    subject = _spoken(contrast.name)
    if abs(effect) < _NOTABLE or effect * (mean - overall) < 0:
        # Being in the middle says something only where other clusters are not.
        if contrast.importance < 0.25:
            return None
        return Trait(0.9 * _NOTABLE * contrast.importance, contrast.used, f"mid {subject}", long)
    alike = np.sort(effects * np.sign(effect))
    stands_out = len(alike) > 1 and _NOTABLE <= alike[-2] < abs(effect) - 0.5
    words = ("early", "late") if contrast.column.type == "date" else ("low", "high")
    short = f"{'very ' * bool(stands_out)}{words[effect > 0]} {subject}"
    return Trait(abs(effect), contrast.used, short, long)


def _category_trait(label: int, contrast: CategoryContrast) -> Trait | None:
    shares, effects = contrast.shares[label], contrast.effects[label]
    level = 1 if contrast.is_feature else int((effects * np.sqrt(shares)).argmax())
    share, overall, value = shares[level], contrast.overall[level], contrast.levels[level]
    if contrast.is_feature and share > 1.5 * overall:  # even a telling word is in few texts
        long = f"{share:.0%} have “{contrast.name}” against {overall:.0%} overall"
        return Trait(_NOTABLE + effects[level], True, shortened(contrast.name), long)
    if contrast.is_feature or effects[level] < _NOTABLE or share - overall < 0.1:
        return None
    long = f"{contrast.name} is “{value}” for {share:.0%} against {overall:.0%} overall"
    short = _level_phrase(contrast, value) if share >= 0.6 else ""
    return Trait(float(effects[level] * np.sqrt(share)), contrast.used, short, long)


def _level_phrase(contrast: CategoryContrast, value: str) -> str:
    subject, folded = _spoken(contrast.name), value.casefold()
    if all(map(answer_in, contrast.levels)):
        return subject if answer_in(value) == "yes" else f"no {subject}"
    if len(value) > 3 and value[0].isalpha() and folded not in _VAGUE:
        return shortened(value)
    return f"{subject} {shortened(value)}"


def _spoken(name: str) -> str:
    """`Annual Income (k$)` and `annual_income_usd` without their units and underscores."""
    words = name.replace("_", " ")
    if unit := unit_in(name):
        words = re.sub(rf"\s*[(\[]?\s*{re.escape(unit)}\s*[)\]]?\s*$", "", words, flags=re.I)
    return shortened(_titled(words or name))


def _titled(name: str) -> str:
    """A bare number would read as a value."""
    return name if any(letter.isalpha() for letter in name) else f"column {name}"


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
