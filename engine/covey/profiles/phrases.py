"""How a person would put one difference into a name: “big spenders on wine”, “not cheap”."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from covey.core.messages import tr
from covey.data.columns import nearest_level
from covey.data.names import words_in
from covey.prepare.names import unit_in
from covey.prepare.summary import is_sparse_count, summary_of
from covey.profiles import vocabulary
from covey.profiles.contrasts import CategoryContrast, NumberContrast
from covey.profiles.measures import ends_of


class Phrase(NamedTuple):
    """Phrases of one form are said together: “high {subject}” of “income and age”."""

    form: str
    subject: str = ""

    def __str__(self) -> str:
        return self.form.format(subject=self.subject)


def alone(text: str) -> Phrase:
    """A phrase that is said together with no other."""
    return Phrase(text.replace("{", "{{").replace("}", "}}"))


def number_phrase(contrast: NumberContrast, label: int, rank: int) -> Phrase:
    """`rank` is 0 for a cluster in the middle, ±1 for one to a side, ±2 for one far beyond all."""
    subject, high = subject_of(contrast.title, contrast.name, contrast.is_rating), rank > 0
    words, mean = words_in(_without_unit(contrast.title)), contrast.moments.means[label]
    if contrast.planned.period:
        return figure_phrase(contrast, label)
    if not rank:
        return Phrase(tr("medium {subject}"), subject)
    if contrast.column.type == "date":
        return Phrase(vocabulary.DATE[high], subject)
    for pattern, forms in vocabulary.KNOWN.items():
        if re.fullmatch(pattern, " ".join(words)):
            return Phrase(forms[high])
    if contrast.is_rating:
        return _rating_phrase(contrast, subject, mean, high)
    if is_code(contrast.title):  # a gene's level is measured, and is no score
        measured = subject == contrast.name and not summary_of(contrast.column).whole
        return Phrase((vocabulary.AMOUNT if measured else vocabulary.SCORE)[high], subject)
    if vocabulary.SPENDS.intersection((*words, *words_in(contrast.name))):
        goods = " ".join(
            word for word in words if word not in vocabulary.SPENDS | vocabulary.FILLERS
        )
        overall = tr("big spenders") if high else tr("light spenders")
        return Phrase(vocabulary.SPENDING[high], goods) if goods else Phrase(overall)
    if ranked := vocabulary.RANKED.fullmatch(subject):
        return Phrase(vocabulary.RANK[high], ranked[1])
    if counted := vocabulary.COUNTED.fullmatch(" ".join(words)):
        return Phrase(vocabulary.COUNT[high], counted[1] or counted[2])
    if len(words) == 2 and words[1] in vocabulary.SIZES:
        return Phrase(vocabulary.SIZES[words[1]][high], words[0])
    if _is_sentence(contrast.title):
        return Phrase(vocabulary.RATING[high], subject)
    if is_sparse_count(contrast.column):
        return Phrase(vocabulary.GOODS[high], subject)
    return Phrase((vocabulary.EXTREME if abs(rank) > 1 else vocabulary.AMOUNT)[high], subject)


def figure_phrase(contrast: NumberContrast, label: int) -> Phrase:
    subject, mean = subject_of(contrast.title, contrast.name), contrast.moments.means[label]
    return alone(tr("{subject} around {value}", subject=subject, value=contrast.text(mean)))


def battery_phrase(
    battery: Sequence[NumberContrast], high: bool, extreme: bool, only: bool
) -> Phrase:
    """For a cluster that is to one side on most of a battery, which may be the `only` one."""
    first, last = battery[0], battery[-1]
    (forms, high), heading = _scale_forms(first, high), first.planned.battery
    if 5 * sum(bool(vocabulary.LOYALTY.search(each.title)) for each in battery) >= len(battery):
        return Phrase(vocabulary.LOYAL[extreme][high])
    if forms:
        return Phrase(
            vocabulary.AGREEING[high] if forms is vocabulary.AGREEMENT else forms[1 + extreme][high]
        )
    if heading[3:] and not (is_code(heading) or _is_sentence(heading) or is_code(first.title)):
        return Phrase(vocabulary.RATING[high], subject_of(heading, heading))
    if only or not is_code(first.title):
        return Phrase(vocabulary.THROUGHOUT[extreme][high])
    return Phrase(vocabulary.SCORE[high], f"{first.name}–{last.name}")


def often(title: str) -> Phrase:
    """For a cluster in which no answer is that of most rows."""
    return Phrase(tr("often {subject}"), tr("“{word}”", word=title))


def level_phrase(contrast: CategoryContrast, level: int) -> Phrase:
    subject, answer = subject_of(contrast.title, contrast.name), contrast.levels[level]
    if contrast.is_flag:
        return _flag_phrase(contrast.title, subject, bool(level))
    rated = any(vocabulary.SAYS_HOW_MUCH.search(each) for each in contrast.levels[:20])
    if (
        len(answer) > 3
        and answer[0].isalpha()
        and not (rated or answer.casefold() in vocabulary.VAGUE)
    ):
        return alone(answer)
    return alone(tr("{column}: {answer}", column=subject, answer=answer))


def subject_of(title: str, name: str, rated: bool = False) -> str:
    """A title as it reads inside a name. What is `rated` may be a person or a brand."""
    if is_code(title):
        return tr("column {name}", name=name) if not re.search(r"[^\W\d_]", name) else name
    title = _without_unit(title)
    if vocabulary.SUMMED.match(title):
        return vocabulary.SUMMED.sub("total ", title.lower())
    if title.lower().startswith("mean of "):
        return title.lower().replace("mean of", "average", 1)
    if _is_sentence(title):
        return _quoted(title)
    words = title.split()
    plain = all(word.isascii() and word[1:] == word[1:].lower() for word in words)
    proper = (rated or title not in name) and any(word.istitle() for word in words[1:])
    return title.lower() if plain and not proper and len(title) > 1 else title


def quoted_if_sentence(title: str) -> str:
    return _quoted(title) if _is_sentence(title) else title


def is_code(title: str) -> bool:
    """`Q5_10`, `V3`, `2019`: nothing that a reader could picture."""
    return len(title) < 16 and bool(vocabulary.CODE.fullmatch(title))


def _rating_phrase(contrast: NumberContrast, subject: str, mean: float, high: bool) -> Phrase:
    if "rank" in words_in(contrast.planned.battery):
        return Phrase(vocabulary.RANK[high], subject)
    forms, upward = _scale_forms(contrast, high)
    if forms is vocabulary.AGREEMENT and len(contrast.title.split()) > 2:
        statement, (low, top) = _quoted(contrast.title), contrast.body
        if (mean > (low + top) / 2) == high:  # they hold the view, and do not only lean to it
            return alone(statement) if upward else Phrase(tr("disagree with {subject}"), statement)
    if forms and not is_code(contrast.title):
        return Phrase(forms[0][upward], subject)
    if "frequency" in words_in(contrast.title):
        return Phrase(vocabulary.AMOUNT[high], subject)
    if contrast.scale and contrast.scale.worded and not forms:
        answer = nearest_level(contrast.column, mean)
        if answer != nearest_level(contrast.column, summary_of(contrast.column).mean):
            return alone(tr("{column}: {answer}", column=subject, answer=answer))
    return Phrase(
        (vocabulary.SCORE if is_code(contrast.title) else vocabulary.RATING)[high], subject
    )


def _scale_forms(contrast: NumberContrast, high: bool) -> tuple[tuple[tuple[str, str], ...], bool]:
    """The forms for its kind of scale, and `high` as they mean it: some end on “disagree”."""
    low_end, high_end = ends_of(contrast.column)
    for pattern, forms in vocabulary.SCALES.items():
        if re.search(pattern, high_end, re.I):
            backwards = vocabulary.NEGATED.search(high_end) and not vocabulary.NEGATED.search(
                low_end
            )
            return forms, high != bool(backwards)
    return (), high


def _flag_phrase(title: str, subject: str, yes: bool) -> Phrase:
    verb, _, rest = subject.partition(" ")
    if is_code(title) or _is_sentence(title):
        return Phrase(tr("yes to {subject}") if yes else vocabulary.NO_TO, subject)
    if verb in ("has", "have", "owns") and rest:
        return Phrase(tr("with {subject}") if yes else vocabulary.WITHOUT, rest)
    if verb in vocabulary.VERBS and rest:
        return Phrase(f"{verb} {vocabulary.PLAIN}" if yes else vocabulary.NO_TO, rest)
    if verb == "is" and rest:
        subject = rest
    if vocabulary.OPINIONS.fullmatch(subject):
        return Phrase(vocabulary.FINDS[yes], subject)
    if yes:
        return Phrase(vocabulary.PLAIN, subject)
    if verb == "is" or vocabulary.QUALITY.fullmatch(subject):
        return Phrase(vocabulary.NOT, subject)
    return Phrase(vocabulary.NO_TO, subject)


def _quoted(title: str) -> str:
    return tr("“{word}”", word=title.strip(" .…"))


def _without_unit(title: str) -> str:
    unit = unit_in(title)
    if not unit or len(unit) > 8:
        return title
    return re.sub(rf"\s*[(\[]?\s*{re.escape(unit)}\s*[)\]]?\s*$", "", title, flags=re.I) or title


def _is_sentence(title: str) -> bool:
    return len(title.split()) > 4 or title.endswith(("?", "？", "。"))
