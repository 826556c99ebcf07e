"""Numbers as people write them: 1.234,5, (12), 45 %, $1,200, −3."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints, Mask
from covey.core.monitor import active_monitor
from covey.data.answers.words import NO_ANSWER
from covey.data.cells import COMMA, LONG, LONG_COMMA, OTHER, POINT, Cells, evenly_spread, trimmed
from covey.data.options import DecimalMark
from covey.data.units import CURRENCIES, MEASURES, conversion

NO_NUMBER_WORDS = (
    "na", "n/a", "n.a.", "n.a", "nan", "null", "none", "nil", "missing", "unknown", "n.d.", "nd",
    "k.a.", "(null)", "(blank)", "undefined", "not available", "no data", "_", "−", "/", ":", "…",
    "无", "缺失", "н/д",
)  # fmt: skip
_DRESS = re.compile(
    rf"([-+(]?)({CURRENCIES})?([-+(]?)#([kKMB万亿]?)\)?([%‰]|{CURRENCIES}|{MEASURES})?([-)]?)"
)
_ACCOUNTANTS_ZERO = re.compile(rf"({CURRENCIES})-|-({CURRENCIES})")
_MULTIPLES = {"": 1.0, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "万": 1e4, "亿": 1e8}
_DIGITS = r"[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?"
_VALID = (  # T stands for the mark between thousands, or lakhs, and D for the decimal mark
    r"^([1-9][0-9]{0,2}([T' ][0-9]{3})+|[1-9][0-9]?(T[0-9]{2})+T[0-9]{3}|[0-9]*)"
    r"(D[0-9]*)?([eE].*)?$"
)
_MARKS: dict[DecimalMark, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}
_LOOKALIKES = dict(
    zip(
        "０１２３４５６７８９．，％＋－（）−–—‐‑’\u00a0\u2007\u2009\u202f\u3000",
        "0123456789.,%+-()-----'     ",
        strict=True,
    )
)
_TO_ASCII = str.maketrans(_LOOKALIKES)
_SAMPLE = 60
_STEP = 100_000
_MOST_DRESSES = 1000
_FOOTNOTE_MARK = re.compile(r"(?:[*†‡]+|\[\w{1,2}\])$")
_FLAGS = r"(?: [bcdefnprsuz]{1,3}| ?\([a-zA-Z]{1,2}\))"
"""As statistics offices mark a value provisional, estimated and so on."""
_FLAGGED = re.compile(rf"([-+]?#%?){_FLAGS}")
UNDETECTED = r"< ?(?:lo[dqr]|m?dl|rl)|b[dq]l|bl[dq]|n\.?d\.?|not detected|below detection.*|trace"
_BOUND = re.compile(
    r"(?i)^(?:[<>]=?|[≤≥＜＞~≈]|(?:less|fewer|more) than|under|over|below|above|up to|at least) ?"
    r"|(?<=#)\+|\+$| ?(?:or|and) (?:more|over|above|older|less|fewer|under|below)$|及?以[上下]$"
)


@dataclass(frozen=True, eq=False)
class Numerals:
    """A column's values under each decimal mark, with NaN where there is none."""

    point: Floats
    comma: Floats
    unit: str = ""
    blank: Ints | None = None
    """Rows whose words say that there is no number."""
    bounds: Ints | None = None
    """Rows such as <0.05 and 20+. Each is given its limit, or for <LOD the least value."""

    def under(self, mark: DecimalMark) -> Floats:
        return self.point if mark == "point" else self.comma

    def mark(self) -> DecimalMark | None:
        """The mark under which more cells are numbers."""
        if self.point is self.comma:
            return None
        lead = np.count_nonzero(np.isnan(self.comma)) - np.count_nonzero(np.isnan(self.point))
        return None if lead == 0 else "point" if lead > 0 else "comma"

    def differing(self) -> Mask:
        """Cells such as 1,234, which are a number either way but not the same one."""
        return np.asarray((self.point < self.comma) | (self.point > self.comma))


class _Meaning(NamedTuple):
    factor: float
    unit: str = ""
    is_bound: bool = False


def numerals(cells: Cells, unit: str = "") -> Numerals:
    """`unit` is that of the plain numbers, if the file declares it."""
    point, comma = _plain_under(cells, COMMA), _plain_under(cells, POINT)
    if not len(cells.kept):
        return Numerals(point, comma, unit)
    rows, texts = cells.with_form(OTHER)
    if not len(rows):
        return Numerals(point, comma, unit)
    point, comma = point.copy(), comma.copy()
    if (cells.numbers % 1 > 0).any():  # among decimals, 5.1p and 5.1 E are flagged values
        texts = texts.str.replace(r"([0-9]) ?[bcdefpruBCDEFPRU]{1,2} *$", "$1")
    declared, sample = unit, texts.gather(evenly_spread(len(texts), _STEP // 10))
    unit = unit or _usual_unit(_parts(sample)["dress"])
    signed, bound, blank = np.zeros((3, len(rows)), bool)
    for start in range(0, len(rows), _STEP):
        active_monitor().check()
        step = slice(start, start + _STEP)
        point[rows[step]], comma[rows[step]], signed[step], bound[step] = _dressed(
            texts[step], unit
        )
        unread = np.flatnonzero(np.isnan(point[rows[step]]) & np.isnan(comma[rows[step]])) + start
        blank[unread] = say_no_number(texts.gather(unread))
    if len(unread := np.flatnonzero(np.isnan(point[rows]) & np.isnan(comma[rows]))):
        words = trimmed(texts.gather(unread)).str.to_lowercase()
        below = words.str.contains(f"^({UNDETECTED})$").to_numpy()
        below = unread[below if bound.any() else below & ~blank[unread]]  # else ND may be no data
        bound[below], blank[below] = True, False
        point[rows[below]], comma[rows[below]] = np.fmin.reduce(point), np.fmin.reduce(comma)
    if unit == "%" and not declared:  # a spreadsheet holds 0.12 where it shows 12%
        bare = np.ones(len(cells), bool)
        bare[rows[signed]] = False
        if not (np.abs(point[bare]) > 1).any() and (np.abs(point[rows[signed]]) > 1).any():
            point[bare] *= 100
            comma[bare] *= 100
    return Numerals(point, comma, unit, rows[blank], rows[bound])


def say_no_number(texts: pl.Series) -> Mask:
    words = trimmed(texts).str.to_lowercase()
    return (
        words.is_in(NO_NUMBER_WORDS) | words.str.contains(f"^:{_FLAGS}$|{NO_ANSWER}")
    ).to_numpy()


def may_be_numbers(cells: Cells) -> bool:
    """Whether a sample says that the column is worth parsing in full."""
    others = np.count_nonzero(cells.forms == OTHER) if len(cells.kept) else 0
    numbers = np.count_nonzero(~np.isnan(cells.numbers))
    if numbers >= others:
        return bool(numbers)
    texts = cells.with_form(OTHER)[1]
    sample = texts.gather(evenly_spread(len(texts), _SAMPLE))
    wordless = sample.filter(~say_no_number(sample)).to_list()
    dressed = sum(
        count
        for text, count in Counter(wordless).items()
        if looks_like_number(text) or re.fullmatch(UNDETECTED, text.lower())
    )
    return bool((numbers * len(sample) / others + dressed) * 2.5 > len(wordless))


def looks_like_number(text: str) -> bool:
    return len(text) < 60 and _meaning(_dress_of(text)) is not None


def _dress_of(text: str) -> str:
    return re.sub(_DIGITS, "#", text.translate(_TO_ASCII).strip().replace("#", "?"), count=1)


def _plain_under(cells: Cells, other: int) -> Floats:
    """The values when the mark of the forms from `other` on can only stand between thousands."""
    marked = (cells.forms > other) & (cells.forms < other + 15)
    if len(cells.kept) and other == COMMA:
        marked |= cells.forms == LONG_COMMA
    elif len(cells.kept):
        marked |= (cells.forms == LONG) & (cells.numbers != np.rint(cells.numbers))
    if not marked.any():
        return cells.numbers
    values = np.where(marked, np.nan, cells.numbers)
    rows = np.flatnonzero(cells.forms == other + 3)
    sizes = np.abs(cells.numbers[rows])
    rows = rows[(sizes >= 1) & (sizes < 1000)]
    values[rows] = np.rint(cells.numbers[rows] * 1000)
    return values


def _parts(texts: pl.Series) -> pl.DataFrame:
    """Each text's digits, and its dress: the text with # in their place."""
    text, texts = pl.first(), trimmed(texts)
    if texts.str.contains(r"[^\x00-\x7f]").any():
        texts = texts.str.replace_many(_LOOKALIKES)
    return texts.to_frame().select(
        digits=text.str.extract(_DIGITS, 0).fill_null("0"),
        dress=text.str.replace("#", "?", literal=True).str.replace(_DIGITS, "#"),
    )


def _commonest(dresses: pl.Series) -> dict[str, int]:
    """Dresses come in few kinds, so each kind is worked out once."""
    tally = dresses.value_counts().sort("count", "dress", descending=True)
    return dict(tally.head(_MOST_DRESSES).iter_rows())


def _usual_unit(dresses: pl.Series) -> str:
    units = Counter[str]()
    for dress, count in _commonest(dresses).items():
        if (meaning := _meaning(dress)) and meaning.unit:
            units[meaning.unit] += count
    return max(units, key=lambda unit: units[unit], default="")


def _dressed(texts: pl.Series, unit: str) -> tuple[Floats, Floats, Mask, Mask]:
    """The values under each mark, which cells carry the unit, and which are bounds.

    A unit that does not convert to `unit` gives no value.
    """
    parts = _parts(texts)
    kinds = list(_commonest(parts["dress"]))
    meanings = [*(_meaning(dress) or _Meaning(np.nan) for dress in kinds), _Meaning(np.nan)]
    kind = parts["dress"].replace_strict(kinds, range(len(kinds)), default=-1).to_numpy()
    factors, offsets = np.transpose(
        [conversion(e.unit or unit, unit) or (np.nan, 0) for e in meanings]
    )
    factors *= [each.factor for each in meanings]
    digits = pl.col("digits")
    values = parts.select(**{mark: _value(digits, *signs) for mark, signs in _MARKS.items()})
    point, comma = (values[mark].to_numpy() * factors[kind] + offsets[kind] for mark in _MARKS)
    signed, bound = np.transpose([(each.unit == unit, each.is_bound) for each in meanings])
    return point, comma, signed[kind], bound[kind]


def _value(digits: pl.Expr, decimal: str, thousands: str) -> pl.Expr:
    valid = digits.str.contains(
        _VALID.replace("T", re.escape(thousands)).replace("D", f"[{decimal}]")
    )
    plain = digits.str.replace_many({thousands: "", " ": "", "'": "", decimal: "."})
    return pl.when(valid).then(plain.cast(pl.Float64, strict=False))


@lru_cache(4096)
def _meaning(dress: str) -> _Meaning | None:
    """The factor and unit that a dress such as `-$#` or `(#) €` gives its digits."""
    if (exact := _BOUND.sub("", dress, count=1)) != dress:
        found = _exact_meaning(exact)
        return found and found._replace(is_bound=True)
    flagged = _FLAGGED.fullmatch(dress)
    return _exact_meaning(dress) or (_exact_meaning(flagged[1]) if flagged else None)


def _exact_meaning(dress: str) -> _Meaning | None:
    dress = _FOOTNOTE_MARK.sub("", dress.replace(" ", ""))
    if zero := _ACCOUNTANTS_ZERO.fullmatch(dress):
        return _Meaning(0.0, zero[1] or zero[2])
    if re.fullmatch(rf"[-+]?#({MEASURES})", dress):
        return _Meaning(-1.0 if dress[0] == "-" else 1.0, dress.partition("#")[2])
    found = _DRESS.fullmatch(dress)
    if not found or dress.count("(") != dress.count(")"):
        return None
    before, currency, between, multiple, after, last = found.groups("")
    signs = before + between + last.strip(")")
    is_money = re.fullmatch(CURRENCIES, currency + after)
    if (
        len(signs) > 1
        or (currency and after)
        or (multiple and not is_money and (after or multiple == "B"))
    ):
        return None
    return _Meaning(_MULTIPLES[multiple] * (-1 if signs in ("-", "(") else 1), currency or after)
