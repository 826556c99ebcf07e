"""How a person would put one difference into a name: “big spenders on wine”, “not cheap”.

Columns are recognised by English words. Others get the plain forms, which fit any language.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from covey.core.messages import tr, trc
from covey.data.columns import nearest_level
from covey.data.names import words_in
from covey.prepare.names import unit_in
from covey.prepare.summary import is_sparse_count, summary_of
from covey.profiles.contrasts import CategoryContrast, NumberContrast
from covey.profiles.measures import ends_of


class Phrase(NamedTuple):
    """Phrases of one form are said together: “high {subject}” of “income and age”."""

    form: str
    subject: str = ""

    def __str__(self) -> str:
        return self.form.format(subject=self.subject)


PLAIN = "{subject}"
_NOT, _NO_TO = trc("quality", "not {subject}"), tr("no to {subject}")
_WITHOUT = tr("without {subject}")
_FINDS = tr("don't find it {subject}"), tr("find it {subject}")
NEGATIVES = (_NOT, _NO_TO, _WITHOUT, _FINDS[0])
"""Forms whose subjects are joined by “or”."""

# Each pair is the form for low, then for high.
_AMOUNT = tr("low {subject}"), tr("high {subject}")
_EXTREME = tr("very low {subject}"), tr("very high {subject}")
_RATING = tr("low on {subject}"), tr("high on {subject}")
_SCORE = tr("score low on {subject}"), tr("score high on {subject}")
_DATE = tr("early {subject}"), tr("late {subject}")
_SPENDING = tr("light spenders on {subject}"), tr("big spenders on {subject}")
_GOODS = tr("light on {subject}"), tr("heavy on {subject}")
_RANK = tr("rank {subject} high"), tr("rank {subject} low")  # the first place is 1
_COUNT = tr("few {subject}"), tr("many {subject}")
_KNOWN = {
    r"(customer |respondent )?(age|alter|edad|âge|年龄)( years| in years| group| band)?": (
        trc("people", "younger"),
        trc("people", "older"),
    ),
    r"(year (of )?birth|birth year)": (trc("people", "older"), trc("people", "younger")),
    r"recency.*|days since (the )?last.*": (trc("customers", "recent"), trc("customers", "lapsed")),
    r"(overall )?(like|liking)": (tr("critics"), tr("fans")),
    r"visit frequency|(number of )?visits": (tr("rare visitors"), tr("frequent visitors")),
    r"(purchase |order )?frequency|(number of )?(orders|purchases|transactions)": (
        tr("occasional buyers"),
        tr("frequent buyers"),
    ),
}
_SIZES = {
    "length": (tr("short {subject}"), tr("long {subject}")),
    "width": (tr("narrow {subject}"), tr("wide {subject}")),
    "depth": (tr("shallow {subject}"), tr("deep {subject}")),
}
_AGREEMENT = ((tr("agree less with {subject}"), tr("agree more with {subject}")),)
_SCALES = {  # a word at the end of the scale: the forms for one question, and for a whole battery
    "satisf|happy|zufrieden|满意": (
        (tr("less happy with {subject}"), tr("happier with {subject}")),
        (tr("less satisfied"), tr("more satisfied")),
        (tr("least satisfied"), tr("most satisfied")),
    ),
    "agree|stimme|accord|acuerdo|同意": _AGREEMENT,
    "favou?r|enjoy|like very|love|喜欢": (
        (tr("cool on {subject}"), tr("keen on {subject}")),
        (tr("less keen"), tr("keener")),
        (tr("least keen"), tr("keenest")),
    ),
    "importan|wichtig|重要": (
        (tr("care less about {subject}"), tr("care about {subject}")),
        (tr("less demanding"), tr("more demanding")),
        (tr("least demanding"), tr("most demanding")),
    ),
}
_LOYALTY = re.compile(r"recommend|loyal|committed|first choice|stay a customer|again\b", re.I)
_LOYAL = (tr("less loyal"), tr("more loyal")), (tr("least loyal"), tr("most loyal"))
_AGREEING = tr("agree with few statements"), tr("agree with most statements")
_VERBS = {"likes", "enjoys", "uses", "buys", "bought", "wants", "plays", "reads", "watches"}
_OPINIONS = re.compile(
    r"yummy|tasty|delicious|disgusting|convenient|cheap|expensive|boring|exciting|greasy|fattening"
    r"|trustworthy|stylish|overpriced"
)
_THROUGHOUT = (tr("low ratings"), tr("high ratings")), (tr("lowest ratings"), tr("highest ratings"))
_NEGATED = re.compile(r"\b(dis|un|in|not\b|nicht|pas\b|des)|不", re.I)
_SPENDS = {"mnt", "spend", "spent", "spending", "monetary", "expenditure"}
_FILLERS = {
    "amount", "total", "sum", "of", "on", "annual", "monthly", "weekly", "yearly", "daily",
    "average", "avg", "mean", "products", "prods", "score", "value",
}  # fmt: skip
_COUNTED = re.compile(r"(?:number of|num|no of|count of) (.+s)|how many (\w+) .*")
_CODE = re.compile(
    r"[a-z]{0,3}[\W_]*\d+([\W_]*[a-z]{0,2}\d+|[\W_]*[a-z]{1,2}\b)*|(column|var|item) ?\d+", re.I
)
_QUALITY = re.compile(
    r"\w+([^aeiortn]y|ive|[ae]nt|ed|ous|ful|[ai]ble|less|ish|al|ic)|salty|fast"
    r"|interesting|relaxing|caring|fresh|good|safe|clean|modern|easy|new"
)
_SAYS_HOW_MUCH = re.compile(
    r"^(none|low|medium|high|good|bad|small|large|positive|negative|yes|true)$"
    r"|agree|satisf|likely|often|never|always|\bvery\b|\bevery\b",
    re.I,
)
_VAGUE = {"unknown", "other"}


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
        return Phrase(_DATE[high], subject)
    for pattern, forms in _KNOWN.items():
        if re.fullmatch(pattern, " ".join(words)):
            return Phrase(forms[high])
    if contrast.is_rating:
        return _rating_phrase(contrast, subject, mean, high)
    if is_code(contrast.title):
        return Phrase(_SCORE[high], subject)
    if _SPENDS.intersection((*words, *words_in(contrast.name))):
        goods = " ".join(word for word in words if word not in _SPENDS | _FILLERS)
        overall = tr("big spenders") if high else tr("light spenders")
        return Phrase(_SPENDING[high], goods) if goods else Phrase(overall)
    if counted := _COUNTED.fullmatch(" ".join(words)):
        return Phrase(_COUNT[high], counted[1] or counted[2])
    if len(words) == 2 and words[1] in _SIZES:
        return Phrase(_SIZES[words[1]][high], words[0])
    if _is_sentence(contrast.title):
        return Phrase(_RATING[high], subject)
    if is_sparse_count(contrast.column):
        return Phrase(_GOODS[high], subject)
    return Phrase((_EXTREME if abs(rank) > 1 else _AMOUNT)[high], subject)


def figure_phrase(contrast: NumberContrast, label: int) -> Phrase:
    subject, mean = subject_of(contrast.title, contrast.name), contrast.moments.means[label]
    return alone(tr("{subject} around {value}", subject=subject, value=contrast.text(mean)))


def battery_phrase(
    battery: Sequence[NumberContrast], high: bool, extreme: bool, only: bool
) -> Phrase:
    """For a cluster that is to one side on most of a battery, which may be the `only` one."""
    first, last = battery[0], battery[-1]
    (forms, high), heading = _scale_forms(first, high), first.planned.battery
    if 5 * sum(bool(_LOYALTY.search(each.title)) for each in battery) >= len(battery):
        return Phrase(_LOYAL[extreme][high])
    if forms:
        return Phrase(_AGREEING[high] if forms is _AGREEMENT else forms[1 + extreme][high])
    if heading[3:] and not (is_code(heading) or _is_sentence(heading) or is_code(first.title)):
        return Phrase(_RATING[high], subject_of(heading, heading))
    if only or not is_code(first.title):
        return Phrase(_THROUGHOUT[extreme][high])
    return Phrase(_SCORE[high], f"{first.name}–{last.name}")


def often(title: str) -> Phrase:
    """For a cluster in which no answer is that of most rows."""
    return Phrase(tr("often {subject}"), tr("“{word}”", word=title))


def level_phrase(contrast: CategoryContrast, level: int) -> Phrase:
    subject, answer = subject_of(contrast.title, contrast.name), contrast.levels[level]
    if contrast.is_flag:
        return _flag_phrase(contrast.title, subject, bool(level))
    rated = any(_SAYS_HOW_MUCH.search(each) for each in contrast.levels[:20])
    if len(answer) > 3 and answer[0].isalpha() and not (rated or answer.casefold() in _VAGUE):
        return alone(answer)
    return alone(tr("{column}: {answer}", column=subject, answer=answer))


def subject_of(title: str, name: str, rated: bool = False) -> str:
    """A title as it reads inside a name. What is `rated` may be a person or a brand."""
    if is_code(title):
        return tr("column {name}", name=name) if not re.search(r"[^\W\d_]", name) else name
    title = _without_unit(title)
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
    return len(title) < 16 and bool(_CODE.fullmatch(title))


def _rating_phrase(contrast: NumberContrast, subject: str, mean: float, high: bool) -> Phrase:
    if "rank" in words_in(contrast.planned.battery):
        return Phrase(_RANK[high], subject)
    forms, upward = _scale_forms(contrast, high)
    if forms is _AGREEMENT and len(contrast.title.split()) > 2:
        statement, (low, top) = _quoted(contrast.title), contrast.body
        if (mean > (low + top) / 2) == high:  # they hold the view, and do not only lean to it
            return alone(statement) if upward else Phrase(tr("disagree with {subject}"), statement)
    if forms and not is_code(contrast.title):
        return Phrase(forms[0][upward], subject)
    if "frequency" in words_in(contrast.title):
        return Phrase(_AMOUNT[high], subject)
    if contrast.scale and contrast.scale.worded and not forms:
        answer = nearest_level(contrast.column, mean)
        if answer != nearest_level(contrast.column, summary_of(contrast.column).mean):
            return alone(tr("{column}: {answer}", column=subject, answer=answer))
    return Phrase((_SCORE if is_code(contrast.title) else _RATING)[high], subject)


def _scale_forms(contrast: NumberContrast, high: bool) -> tuple[tuple[tuple[str, str], ...], bool]:
    """The forms for its kind of scale, and `high` as they mean it: some end on “disagree”."""
    low_end, high_end = ends_of(contrast.column)
    for pattern, forms in _SCALES.items():
        if re.search(pattern, high_end, re.I):
            backwards = _NEGATED.search(high_end) and not _NEGATED.search(low_end)
            return forms, high != bool(backwards)
    return (), high


def _flag_phrase(title: str, subject: str, yes: bool) -> Phrase:
    verb, _, rest = subject.partition(" ")
    if is_code(title) or _is_sentence(title):
        return Phrase(tr("yes to {subject}") if yes else _NO_TO, subject)
    if verb in ("has", "have", "owns") and rest:
        return Phrase(tr("with {subject}") if yes else _WITHOUT, rest)
    if verb in _VERBS and rest:
        return Phrase(f"{verb} {PLAIN}" if yes else _NO_TO, rest)
    if verb == "is" and rest:
        subject = rest
    if _OPINIONS.fullmatch(subject):
        return Phrase(_FINDS[yes], subject)
    if yes:
        return Phrase(PLAIN, subject)
    if verb == "is" or _QUALITY.fullmatch(subject):
        return Phrase(_NOT, subject)
    return Phrase(_NO_TO, subject)


def _quoted(title: str) -> str:
    return tr("“{word}”", word=title.strip(" .…"))


def _without_unit(title: str) -> str:
    unit = unit_in(title)
    if not unit or len(unit) > 8:
        return title
    return re.sub(rf"\s*[(\[]?\s*{re.escape(unit)}\s*[)\]]?\s*$", "", title, flags=re.I) or title


def _is_sentence(title: str) -> bool:
    return len(title.split()) > 4 or title.endswith(("?", "？", "。"))
