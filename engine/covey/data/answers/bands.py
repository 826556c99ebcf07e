"""Putting answers that hold numbers in order: 18-24, twice a week, 5 - Very good."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from covey.data.answers.scales import lean_of, scores_of
from covey.data.units import CURRENCIES, MEASURES

_NUMBER = re.compile(
    r"(?<![a-z\d])(\d{1,3}(?:[,.' ]\d{3})+(?!\d)|\d+(?:[.,]\d+)?) ?(k\b|m\b|万|千)?"
)
_MULTIPLES = {"": 1, "k": 1e3, "千": 1e3, "万": 1e4, "m": 1e6}
_BETWEEN = re.compile(r"[-–—~～至到]|\b(to|or|and|bis|à|a|et|y|tot|до)\b")
_BELOW = re.compile(
    r"[<≤]|\b(under|less|fewer|below|up to|within|younger|unter|weniger|bis|moins|menos|meno|hasta"
    r"|minder|до|менее|almost|nearly)\b|以下|以内|不到|不足|少于|低于|未満|미만|이하"
)
_ABOVE = re.compile(
    r"[>≥+]|\b(over|more|above|older|greater|longer|plus|up$|at least|über|mehr|ab|älter|más|mais"
    r"|più|oltre|meer|ouder|более|старше)\b|以上|超过|多于|高于|이상"
)
_NOTHING = re.compile(
    r"(none|never|not at all|nothing|zero|no \w+( at all)?|keine?|nie|aucune?|jamais|nunca"
    r"|ningun[oa]|mai|nooit|никогда|无|没有|从不|从未|从来不|从来没有)( \w+){0,2}"
)
_SELDOM = re.compile(
    "less (often|frequently)|rarely|seldom|almost never|hardly ever|seltener|selten|moins souvent"
    "|很少|偶尔|几乎不.?"
)
_DAYS = {
    r"minut\w*|mins?|分钟": 1 / 1440,
    r"hours?|hourly|hrs?|stunden?|heures?|horas?|小时": 1 / 24,
    r"days?|daily|everyday|tag(e|en)?|täglich|jours?|d[ií]as?|diari\w+|giorn[oi]|dag|天|日": 1,
    r"fortnight\w*|bi-?weekly": 14,
    r"weeks?|weekly|wochen?|wöchentlich|semaines?|semanas?|semanal\w*|settiman[ae]|周|星期|週": 7,
    r"months?|monthly|monat(e|en|lich)?|mois|m[eê]s|meses|mensual\w*|mes[ei]|maand|月": 30,
    r"quarters?|quarterly|季度": 91,
    r"years?|yearly|annually|yrs?|jahr(e|en)?|jährlich|ans|année|años?|anos?|ann[oi]|jaar|年": 365,
}
_PERIOD = re.compile(
    "|".join(
        f"(?<![a-zà-ÿ])({words})(?![a-zà-ÿ])"
        for words in (re.sub(r"\((?!\?)", "(?:", each) for each in _DAYS)
    )
)
_COUNTS = {
    "once|one|einmal|une|una|uma|一": "1",
    "twice|two|couple|other|zweimal|deux|dos|due|duas|两|二": "2",
    "three|dreimal|trois|tres|三": "3",
    "few|几|数": "3.2",
    "several|multiple|mehrmals|mehrere|plusieurs|varias|várias|più volte|多(?=次)": "3.4",
    "four|四": "4",
    "five|五": "5",
    "six|六": "6",
    "many|viele|muchas": "9.5",
    "most": "5.5",
    "half the": "3.5",
    "half an?|半": "0.5",
}
_RATE = re.compile(
    r"\b(every\w*|each|per|times|once|twice|\w+ly|\w*mals?|\w+lich|pro|jede[nrs]?|fois|par|tous"
    r"|chaque|vez|veces|vezes|cada|todos|volt[ae]|ogni|keer)\b|[每次回]"
)
_TIMES = re.compile(r"\b(once|twice|times|\w+mal|fois|vez|veces)\b|次")
_POINT = r"[-+−]?\d{1,3}"
_LEADING = re.compile(rf"[(\[]?({_POINT})(?:[)\]]|\s*[-–—=:.、]|\s|(?=[(（\u3400-\u9fff]))\s*(\D+)")
_TRAILING = re.compile(rf"(\D+?)\s*(?:[=:–]|- )?\s*[(\[（]?({_POINT})[)\]）]?")
_POINT_WORD = re.compile(r"(?i)^(\d+) ?(stars?\b|points?\b|sterne?\b|étoiles?\b|[分星级])")
_QUANTITY = re.compile(f"{MEASURES}|{CURRENCIES}|[%‰+]|[a-z]{{1,3}}")
_MOST_POINTS = 101


class _Band(NamedTuple):
    low: float
    high: float
    side: int = 0
    """-1 for everything below, 1 for everything above."""


def band_scores(answers: Sequence[str]) -> list[float] | None:
    """A score for each band or frequency, rising with it; None unless all are such."""
    texts = [unicodedata.normalize("NFKC", each).casefold() for each in answers]
    periods = [len(_PERIOD.findall(text)) for text in texts]
    are_rates = any(
        count > 1 or (count and _RATE.search(text))
        for count, text in zip(periods, texts, strict=True)
    )
    found = [_rate(text) if are_rates else _band(text, any(periods)) for text in texts]
    bands = [each for each in found if each]
    if len(bands) < len(texts) or len(set(bands)) < len(bands):
        return None
    closed = sorted(each for each in bands if each.low < each.high)
    if not are_rates and any(first.high > second.low * 1.02 for first, second in pairwise(closed)):
        return None
    points = {each.low for each in bands if not each.side}
    bounds = [each for each in bands if each.side]
    # 1, 2, 3 and 4+ are plain numbers, and so are 5 days and 12 days.
    tied = any(each.low in points for each in bounds) or (
        bounds and any(map(_NOTHING.fullmatch, texts))
    )
    in_words = sum(
        bool(_PERIOD.search(e) or _TIMES.search(e)) and not _NUMBER.match(e) for e in texts
    )
    if not (are_rates or closed or tied or in_words > 1):
        return None
    scores = [(low + high) / 2 + side * 1e-6 * (abs(low) + 1e-3) for low, high, side in bands]
    return scores if len(set(scores)) == len(scores) else None


def point_values(answers: Sequence[str]) -> list[float] | None:
    """The numbers of a scale of digits with words at some points, such as its ends."""
    points = [_point(unicodedata.normalize("NFKC", each)) for each in answers]
    stated = [value for value, _ in points if value is not None]
    worded = [(value, words) for value, words in points if words]
    if len(stated) < 2 or max(stated) - min(stated) > _MOST_POINTS:
        return None
    if not worded:
        are_stars = all(_POINT_WORD.match(each) or each[0] in "★⭐" for each in answers)
        return stated if are_stars and len(set(stated)) == len(stated) else None
    if all(words.casefold() == "none" for _, words in worded):  # which may mean missing
        return None
    if any(_QUANTITY.fullmatch(words) or _is_bound(words) for _, words in worded):
        return None
    values = [_end_value(words, stated) if value is None else value for value, words in points]
    known = [value for value in values if value is not None]
    if len(set(known)) < len(answers) or len({words for _, words in worded}) < len(worded):
        return None
    ends = [
        words
        for value, (_, words) in zip(known, points, strict=True)
        if value in (min(known), max(known))
    ]
    if len(worded) < len(points):
        return known if any(ends) and len(worded) <= 3 + (len(stated) == len(points)) else None
    leaning = all(lean_of(words) is not None for words in ends)
    return known if leaning or scores_of([words for _, words in worded]) else None


def _point(answer: str) -> tuple[float | None, str]:
    """The number and the words of "5 - Very good" or "I love it! +5"."""
    answer = _POINT_WORD.sub(r"\1 ", answer.replace("−", "-")).strip()
    if re.fullmatch(_POINT, answer):
        return float(answer), ""
    if re.fullmatch("[★⭐]+☆*", answer):
        return float(len(answer.rstrip("☆"))), ""
    if found := _LEADING.fullmatch(answer):
        return float(found[1]), found[2].strip(" ()")
    if found := _TRAILING.fullmatch(answer):
        return float(found[2]), found[1].strip()
    return None, answer


def _is_bound(words: str) -> bool:
    return bool(_BELOW.search(words) or _ABOVE.search(words)) and len(words.split()) < 3


def _end_value(words: str, stated: list[float]) -> float | None:
    """The number that a word stands for, among digits that have no words."""
    lean, low, high = lean_of(words), min(stated), max(stated)
    if lean is None or re.search(r"\d", words):
        return None
    if lean == 0:
        return (low + high) / 2
    is_low = lean < 0 or _has_negative_prefix(words)
    return min(low - 1, 1) if is_low else high + 1


def _has_negative_prefix(words: str) -> bool:
    return bool(re.search(r"\b(un|dis|insat|des)\w{4}", words.casefold()))


def _band(text: str, timed: bool) -> _Band | None:
    if _NOTHING.fullmatch(text):
        return _Band(0, 0)
    if re.fullmatch("(just|only) (me|myself|one)|one", text):
        return _Band(1, 1)
    if (timed and _PERIOD.search(text)) or _TIMES.search(text):
        text = _in_digits(text)
    found = list(_NUMBER.finditer(text))
    periods = [(each.start(), _length(each)) for each in _PERIOD.finditer(text)]
    values = [
        _value(each) * next((days for at, days in periods if at >= each.start()), 1)
        for each in found
    ]
    if len(found) == 2:
        joined = _BETWEEN.search(text, found[0].end(), found[1].start()) or re.match(
            r"[(\[]\d", text
        )
        if found[1][2] and not found[0][2] and values[0] * _MULTIPLES[found[1][2]] < values[1]:
            values[0] *= _MULTIPLES[found[1][2]]  # 25-50k
        return _Band(values[0], values[1]) if joined and values[0] < values[1] else None
    values = values or [days for _, days in periods]
    if len(values) != 1 or len(text.split()) > 7:
        return None
    return _Band(values[0], values[0], _side(text))


def _rate(text: str) -> _Band | None:
    """How often in a day: "2-3 times a week", "every three months", "每周一次"."""
    spelled = _in_digits(text)
    periods = list(_PERIOD.finditer(spelled))
    if not periods:
        word = _NOTHING.fullmatch(text) or _SELDOM.fullmatch(text)
        return word and _Band(0, 0, word.re is _SELDOM)
    of_a_week = len(periods) == 1 and re.search(r"(^several|\bmost|\bhalf the) days", text)
    period = max(periods, key=_length)
    count, length = min(map(_length, periods)) if len(periods) > 1 else 1.0, _length(period)
    for found in re.finditer(r"([\d.]*\d)(?: ?(?:[-–~至到]|to|or|bis) ?([\d.]*\d))?", spelled):
        if spelled.count(".", *found.span()) > 2 or ".." in found[0]:
            return None
        value = sum(float(each) for each in found.groups(found[1]) if each.count(".") < 2) / 2
        is_length = (
            re.fullmatch(r" ?(of |个)?", spelled[found.end() : period.start()])
            and found.end() <= period.start()
        )
        if is_length and not of_a_week and not re.search(r"(ly|lich)$", period[0]):
            length *= value or 1
        else:
            count *= value
    if of_a_week:
        count /= 7
    return _Band(count / length, count / length, _side(text))


def _side(text: str) -> int:
    return bool(_ABOVE.search(text)) - bool(_BELOW.search(text))


def _in_digits(text: str) -> str:
    for words, digits in _COUNTS.items():
        text = re.sub(f"(?<![a-zà-ÿ])(?:{words})(?![a-zà-ÿ])", digits, text)
    return text


def _length(period: re.Match[str]) -> float:
    return list(_DAYS.values())[(period.lastindex or 1) - 1]


def _value(found: re.Match[str]) -> float:
    grouped = re.fullmatch(r"[1-9]\d{0,2}([,.' ]\d{3})+", found[1])
    digits = re.sub(r"\D", "", found[1]) if grouped else found[1].replace(",", ".")
    plain = digits if re.fullmatch(r"\d+(\.\d+)?", digits) else re.sub(r"\D", "", digits)
    return float(plain) * _MULTIPLES[found[2] or ""]
