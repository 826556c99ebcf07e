"""A short phrase for each topic, taken from its own texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Ints
from covey.core.messages import tr, trc
from covey.core.monitor import active_monitor
from covey.core.sampling import members, sample_rows
from covey.inputs.text.columns import texts_in
from covey.inputs.text.terms import clauses_of
from covey.runs.recipe import Run
from covey.spaces.texts import TextSpace

_TEXTS_TO_READ, _FEWEST_OF_A_TOPIC, _MOST_OF_A_TOPIC = 4000, 40, 300
_MOST_CHARACTERS = 400
_MOST_WORDS, _LONGEST = 4, 34
_COVERED = 0.4
"""A phrase names a topic alone if this share of the texts have one of its words."""
_WORDINESS = 0.45  # what a further word adds for making a phrase, as a share of the strongest
_CANDIDATES = 200
_HAN = re.compile(r"[\u3400-\u9fff]")

Key = tuple[str, ...]


class _Reading(NamedTuple):
    """A sample of one topic's texts."""

    words: list[set[str]]
    phrases: Counter[Key]
    """How many of them have each."""
    spellings: dict[Key, Counter[Key]]
    weight: float
    """How many texts each stands for."""


def topic_phrases(run: Run, labels: Ints, count: int) -> list[list[str]]:
    """For each of the first `count` topics: its name, then phrases that could be added to it."""
    space, vocabulary = run.prepared.space, set(run.prepared.feature_names)
    groups = (members(labels) + [labels[:0]] * count)[:count]
    each = int(np.clip(_TEXTS_TO_READ // max(count, 1), _FEWEST_OF_A_TOPIC, _MOST_OF_A_TOPIC))
    readings = [_read(run, rows, each, vocabulary) for rows in groups]
    everywhere: dict[Key, float] = defaultdict(float)
    for reading in readings:
        for key, holders in reading.phrases.items():
            everywhere[key] += holders * reading.weight
    unanswered = space.non_answers if isinstance(space, TextSpace) else np.zeros(len(space), bool)
    return [
        [tr("No answer")] if 2 * unanswered[rows].sum() > len(rows) else _best(reading, everywhere)
        for rows, reading in zip(groups, readings, strict=True)
    ]


def _read(run: Run, rows: Ints, most: int, vocabulary: set[str]) -> _Reading:
    active_monitor().check()
    some = run.prepared.rows[rows[sample_rows(len(rows), most)]]
    texts = texts_in(run.dataset, run.prepared.columns, some).str.head(_MOST_CHARACTERS)
    reading = _Reading([], Counter(), defaultdict(Counter), len(rows) / max(len(some), 1))
    for clauses in clauses_of(texts):
        found = dict(phrase for clause in clauses for phrase in _phrases(clause, vocabulary))
        reading.words.append({key[0] for key in found if len(key) == 1})
        reading.phrases.update(found.keys())
        for key, spelling in found.items():
            reading.spellings[key][spelling] += 1
    return reading


def _phrases(clause: list[str], vocabulary: set[str]) -> Iterator[tuple[Key, Key]]:
    """Runs of words that start and end with a telling one; in lower case, and as typed."""
    lowered = [word.lower().removesuffix("'s") for word in clause]
    telling = [at for at, word in enumerate(lowered) if word in vocabulary]
    telling = [at for at in telling if len(lowered[at]) > 1]  # a lone character is seldom a word
    for place, first in enumerate(telling):
        for last in telling[place : place + _MOST_WORDS]:
            if last - first < _MOST_WORDS:
                yield tuple(lowered[first : last + 1]), tuple(clause[first : last + 1])


def _best(reading: _Reading, everywhere: dict[Key, float]) -> list[str]:
    """A phrase counts for its words' strength, and for how often they come in just that order."""
    texts, holders = len(reading.words), reading.phrases

    def strength(key: Key) -> float:
        """The share of the topic's texts that have it, weighed by the share of its uses here."""
        own = holders.get(key, 0)
        return own / texts * float((own * reading.weight / everywhere[key]) ** 0.75) if own else 0.0

    def merit(key: Key) -> float:
        words = [word for word in dict.fromkeys(key) if (word,) in holders]
        usual = holders[key] / max(holders[word,] for word in words)
        strengths = [strength((word,)) for word in words]
        return (sum(strengths) + _WORDINESS * max(strengths) * min(len(words) - 1, 2)) * float(
            usual**0.33
        )

    recurring = [
        key
        for key, count in holders.items()
        if count >= min(2, texts) and (len(key) == 1 or count > texts / 50)
    ] or [*holders]
    ranked = sorted(recurring, key=lambda key: (-merit(key), len(key), key))[:_CANDIDATES]
    chosen: list[Key] = []
    for key in ranked:
        telling = [word for word in key if (word,) in holders]
        fresh = not any(
            _alike(word, other) for word in telling for each in chosen for other in each
        )
        if fresh and len(" ".join(key)) <= _LONGEST and len(chosen) < 5:
            chosen.append(key)
    said = [_joined(reading.spellings[key].most_common(1)[0][0]) for key in chosen]
    count = 1
    while count < min(len(chosen), 3) and len(", ".join(said[: count + 1])) <= _LONGEST + 6:
        named = {word for key in chosen[:count] for word in key}
        covered = np.mean([not named.isdisjoint(words) for words in reading.words])
        rival = merit(chosen[count]) > 0.7 * merit(chosen[0])
        if covered >= _COVERED and not rival:
            break
        count += 1
    return (
        [trc("between the parts of a name", ", ").join(said[:count]), *said[count:]] if said else []
    )


def _alike(word: str, other: str) -> bool:
    """The same word but for its ending."""
    shorter, longer = sorted((word, other), key=len)
    return word == other or (
        len(shorter) > 3 and longer.startswith(shorter[: max(len(shorter) - 2, 4)])
    )


def _joined(words: Key) -> str:
    text = " ".join(words)
    return re.sub(rf"(?<={_HAN.pattern}) (?={_HAN.pattern})", "", text)
