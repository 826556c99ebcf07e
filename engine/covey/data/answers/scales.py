"""Putting answers such as "Strongly agree" and "不太满意" in order, by intensifier and pole."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import prod

from covey.data.answers import lexicon

_ANSWER_FIRST = re.compile(r"^(yes|no|ja|nein|oui|non|sí|si)\s*[,–-]\s*(?=\w)")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(f"[{_UNSPACED}]|[^\\W\\d_{_UNSPACED}]{{3,}}")
_FILLERS = set(lexicon.FILLERS.split("|"))
_STEM = 5
_UTTERLY = 2.1
_LONGEST = 80


@dataclass(frozen=True)
class _Phrase:
    marks: tuple[tuple[str, float], ...]
    """The kind and score of each known word, in order."""
    rest: tuple[str, ...]

    def has(self, *kinds: str) -> bool:
        return any(kind in kinds for kind, _ in self.marks)


def plain(text: str) -> str:
    """In lower case, without accents or punctuation."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(re.findall(r"[\w*?]+", unicodedata.normalize("NFC", bare)))


def scores_of(answers: Sequence[str]) -> list[float] | None:
    """A different score for each, low for disagreeing; None unless they make one scale."""
    if any(len(each) > _LONGEST for each in answers):
        return None
    phrases = [_phrase(each) for each in answers]
    if not _are_graded(phrases):
        return None
    stems = {word[:_STEM] for phrase in phrases for word in phrase.rest}
    readings = [_reading(phrase, stems) for phrase in phrases]
    scores, heads = [score for score, _ in readings], [head for _, head in readings]
    bare = [head for phrase, head in zip(phrases, heads, strict=True) if not phrase.marks]
    if any(sum(bool(head & other) for other in heads) < 2 for head in bare if head):
        return None  # such as "Other" beside "Low" and "High"
    all_graded = len(phrases) > 3 and all(phrase.marks for phrase in phrases)
    if not (
        _share_a_stem(heads)
        or (all_graded and len(set(scores)) == len(scores) and not _opposed(scores, heads))
    ):
        scores = _opposed(scores, heads)
    if not scores or len(set(scores)) < len(scores):
        return None
    # In a scale that only rises, "slightly important" comes before "neutral".
    if 0 in scores and sum(each > 0 for each in scores) > sum(each < 0 for each in scores) + 1:
        scores = [-0.01 if each == 0.3 else each for each in scores]
    return scores


def lean_of(answer: str) -> float | None:
    """One answer's score, if it has a word of degree."""
    phrase = _phrase(answer)
    return _reading(phrase, set())[0] if phrase.marks else None


def is_undecided(answer: str) -> bool:
    return len(answer) <= _LONGEST and _phrase(answer).has("undecided")


def ranks_of(scores: Sequence[float]) -> list[float]:
    """1, 2, 3…, leaving room for the one answer of a balanced scale that nobody chose."""
    mirrored = {-each for each in scores if min(scores) < -each < max(scores)} - set(scores)
    sides = sorted([sum(each < 0 for each in scores), sum(each > 0 for each in scores)])
    balanced = sides[1] == sides[0] + 1 and min(scores) == -max(scores) and 0 in scores
    steps = sorted([*scores, *(mirrored if balanced and len(mirrored) == 1 else ())])
    return [steps.index(each) + 1.0 for each in scores]


def _are_graded(phrases: Sequence[_Phrase]) -> bool:
    """Married, not married and never married are no scale."""
    poles = sum(phrase.has("pole") for phrase in phrases)
    return poles > 1 or any(
        each.has("degree", "at-all", "neutral", "undecided") for each in phrases
    )


def _share_a_stem(heads: Sequence[frozenset[str]]) -> bool:
    named = [head for head in heads if head]
    return not named or bool(frozenset.intersection(*named))


def _opposed(scores: list[float], heads: Sequence[frozenset[str]]) -> list[float]:
    """Scores for two unknown poles, as in very cold, cold, warm, very warm; else none."""
    named = [place for place, head in enumerate(heads) if head]
    if not named:
        return []
    first = min(heads[named[0]], key=lambda stem: sum(stem in head for head in heads))
    low = [place for place in named if first in heads[place]]
    high = [place for place in named if place not in low]
    for side in (low, high):
        graded = any(scores[place] != 1 for place in side) and (len(side) > 1 or 0 in scores)
        if not (graded and _share_a_stem([heads[place] for place in side])):
            return []
    if any(scores[place] < 0 for place in named):
        return []
    return [-score if place in low else score for place, score in enumerate(scores)]


def _reading(phrase: _Phrase, stems: set[str]) -> tuple[float, frozenset[str]]:
    """Its score, and the stems of the words that say what is being graded."""
    if phrase.has("neutral", "undecided"):
        return 0.0, frozenset()
    sign, head = 1.0, set()
    for word in phrase.rest:
        factor, stem = _unprefixed(word, stems)
        sign *= factor
        head |= {stem} - {""}
    pole = sign * prod(score for kind, score in phrase.marks if kind == "pole")
    degrees = [score for kind, score in phrase.marks if kind in ("degree", "at-all")]
    weak = prod(each for each in degrees if each < 1)
    strong = prod(each for each in degrees if each > 1)
    degree = weak / strong if weak < 0.5 else weak * strong  # "very slightly" is less
    if not phrase.has("not"):
        return round(pole * degree, 4), frozenset(head)
    kinds = [kind for kind, _ in phrase.marks]
    softened = "degree" in kinds[len(kinds) - kinds[::-1].index("not") :] and strong > 1
    if pole < 0 or (softened and not phrase.has("at-all")):  # "not bad", "not very good"
        degree = 0.45 / (1.1 if strong >= 2 else 1)
    return round(-pole * degree, 4), frozenset(head)


def _unprefixed(word: str, stems: set[str]) -> tuple[float, str]:
    """The score of a word such as "unhappy", if "happy" is known or is another answer's word."""
    for prefix in lexicon.NEGATIVE_PREFIXES:
        rest = word.removeprefix(prefix)
        if rest != word and len(rest) > 3:
            if rest[:_STEM] in stems:
                return -1.0, rest[:_STEM]
            if (known := _phrase(rest)).has("pole") and known.marks[0][1] > 0:
                return -known.marks[0][1], ""
    return 1.0, word[:_STEM]


@lru_cache(4096)
def _phrase(answer: str) -> _Phrase:
    text = re.sub("_|(?<=[a-z])(?=[A-Z])", " ", answer).casefold().replace("né ", "ni ")
    text = re.sub(r"\s*[(（].*[)）]", "", text).strip() or text
    text = plain(re.sub("[*?]", " ", _ANSWER_FIRST.sub(_unless_repeated, text)))
    pattern, meanings = _vocabulary()
    marks: list[tuple[str, float]] = []
    for found in pattern.finditer(text):
        marks += meanings[(found.lastindex or 1) - 1]
    rest = [word for word in _TOKEN.findall(pattern.sub(" ", text)) if word not in _FILLERS]
    return _Phrase(tuple(marks), tuple(rest))


def _unless_repeated(found: re.Match[str]) -> str:
    """In "No, never" the first word adds nothing; in "No, probably" it is the pole."""
    return "" if _phrase(found.string[found.end() :]).has("not", "pole") else found[0]


@cache
def _vocabulary() -> tuple[re.Pattern[str], list[tuple[tuple[str, float], ...]]]:
    """A pattern with a group for each known word, longest first, and what each means."""
    groups: list[tuple[str, tuple[tuple[str, float], ...]]] = [
        *((words, (("degree", score),)) for score, words in lexicon.DEGREES.items()),
        *((words, (("pole", score),)) for score, words in lexicon.POLES.items()),
        (lexicon.AT_ALL, (("at-all", _UTTERLY),)),
        (lexicon.NOT_AT_ALL, (("not", 1.0), ("at-all", _UTTERLY))),
        (lexicon.NEGATIONS, (("not", 1.0),)),
        (lexicon.NEUTRAL, (("neutral", 0.0),)),
        (lexicon.UNDECIDED, (("undecided", 0.0),)),
    ]
    known = [(plain(word), meaning) for words, meaning in groups for word in words.split("|")]
    known.sort(key=lambda each: -len(each[0]))
    spaced = [
        (_spelled(word), meaning) for word, meaning in known if not re.match(f"[{_UNSPACED}]", word)
    ]
    unspaced = [
        (f"({word})", meaning) for word, meaning in known if re.match(f"[{_UNSPACED}]", word)
    ]
    first, second = ("|".join(word for word, _ in part) for part in (spaced, unspaced))
    return re.compile(rf"\b(?:{first})\b|{second}"), [each for _, each in spaced + unspaced]


def _spelled(word: str) -> str:
    return "(" + word.replace("*", r"\w*").replace("?", "[aeo]") + ")"
