"""Excel's number formats: what they say that a number means, and how it then reads."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from covey.core.arrays import Array, Floats, Mask
from covey.data.cells import EMPTY, SHORTEST, Cells
from covey.data.units import CURRENCIES, MEASURES

_LONGEST = 255  # Excel's own limit
_TOKEN = re.compile(r'"[^"]*"?|\[[^\]]*\]?|[\\_*].?|(?i:general)|.', re.DOTALL)
_UNIT = re.compile(f"{CURRENCIES}|{MEASURES}|[%‰]")
_DIGITS = ("0", "#", "?")
_SURE_CODE = 4


@dataclass(frozen=True)
class NumberFormat:
    code: str = ""
    kind: Literal["plain", "percent", "code", "date", "clock"] = "plain"
    unit: str = ""
    leads: bool = False
    """Whether the unit comes before the digits."""
    decimals: int = 0
    mask: tuple[str, ...] = ()
    """For a code such as 000-0000: `0` or `#` for each digit, and `'` before any other text."""

    def shown(self, numbers: Floats) -> pl.Series:
        """As the sheet shows them, but with every stored digit and no marks between thousands."""
        if self.kind == "code":
            return pl.Series(
                [_masked(self.mask, each) for each in numbers.tolist()], dtype=pl.String
            )
        values = in_percent(numbers) if self.kind == "percent" else numbers
        digits = pl.first().abs().cast(pl.String).str.strip_suffix(".0")
        places = digits.str.extract(r"\.([0-9]+)$").fill_null("").str.pad_end(self.decimals, "0")
        if self.decimals:
            padded = digits.str.extract("^[0-9]+", 0) + "." + places
            digits = pl.when(digits.str.contains("^[0-9.]+$")).then(padded).otherwise(digits)
        sign = pl.when(pl.first() < 0).then(pl.lit("-")).otherwise(pl.lit(""))
        gap = "" if self.unit in "%‰" else " "
        text = sign + self.unit + digits if self.leads else sign + digits + gap + self.unit
        return pl.Series(values).to_frame().select(text).to_series()


class CellFormats(NamedTuple):
    """The format of each cell of a column, as its place in `codes`."""

    codes: tuple[str, ...]
    places: Array


class Formatted(NamedTuple):
    usual: NumberFormat
    cells: Cells
    """What to type the column by: stored numbers, unless their format makes them something else."""
    shown: Cells
    unit: str = ""
    are_codes: bool = False


@lru_cache(1024)
def parse_format(code: str) -> NumberFormat:
    if len(code) > _LONGEST or code.casefold() in ("", "general", "@"):
        return NumberFormat()
    tokens = _first_section(code)
    signs = "".join(each for each in tokens if len(each) == 1).casefold()
    elapsed = any(re.fullmatch(r"(?i)\[(h+|m+|s+)\]", each) for each in tokens)
    if elapsed or (re.search("[hs]", signs) and not re.search("[dy]", signs)):
        return NumberFormat(code, "clock")
    if re.search("[dmy]", signs):
        return NumberFormat(code, "date")
    decimals = len(found[1]) if (found := re.search(r"\.(0*)", signs)) else 0
    if "%" in signs:
        return NumberFormat(code, "percent", "%", decimals=decimals)
    digits = [
        place for place, each in enumerate(tokens) if each.casefold() in (*_DIGITS, "general")
    ]
    if not digits or re.search("[/e]|[0#],+(?![0#?,])", signs):  # fractions, powers, thousands
        return NumberFormat(code)
    texts = [_literal(each) for each in tokens]
    before, after = (
        "".join(texts[: digits[0]]).strip(" (+-"),
        "".join(texts[digits[-1] :]).strip(" )"),
    )
    if _UNIT.fullmatch(before + after):
        return NumberFormat(code, unit=before + after, leads=bool(before), decimals=decimals)
    between = "".join(texts[digits[0] : digits[-1]]).strip()
    if not re.search("[.,]", signs) and (signs.count("0") > 1 or between):
        mask = [
            each if each in _DIGITS else f"'{text}"
            for each, text in zip(tokens, texts, strict=True)
        ]
        return NumberFormat(code, "code", mask=tuple(mask))
    return NumberFormat(code)


def formatted(cells: Cells, formats: CellFormats) -> Formatted:
    """A column as its formats have it: 0.12 is 12%, and 42 is 0042."""
    counts = np.bincount(formats.places[cells.forms != EMPTY], minlength=1)
    order = np.argsort(-counts, kind="stable")[: max(np.count_nonzero(counts), 1)].tolist()
    found = {place: parse_format(formats.codes[place]) for place in order}
    usual, stored = found[order[0]], (cells.forms == SHORTEST) & np.isfinite(cells.numbers)
    unit = usual.unit or next((e.unit for e in found.values() if e.unit and e.kind == "plain"), "")
    typed = shown = cells
    percent = np.zeros(len(cells), np.bool_)
    for place, look in found.items():
        rows = stored & (formats.places == place)
        if look.kind == "code":
            rows &= (cells.numbers >= 0) & (np.floor(cells.numbers) == cells.numbers)
        if not rows.any() or not (look.unit or look.kind == "code"):
            continue
        texts = look.shown(cells.numbers[rows])
        shown = shown.with_texts(rows, texts)
        if look.kind == "percent":
            percent |= rows
        elif look.unit != unit or look.kind == "code":  # to be converted, or named as a stray
            typed = typed.with_texts(rows, texts)
    if usual.kind == "percent":
        typed = _scaled(typed, percent)
    digits = sum(each in _DIGITS for each in usual.mask)
    return Formatted(
        usual,
        typed,
        shown,
        unit if stored.any() else "",
        digits >= _SURE_CODE and bool(stored.any()),
    )


def in_percent(shares: Floats) -> Floats:
    """Times 100, without the dust that would make 0.07 into 7.000000000000001."""
    return pl.Series(shares * 100).round_sig_figs(15).to_numpy()


def _scaled(cells: Cells, percent: Mask) -> Cells:
    """Cells that lack the format follow it too, if they can be shares."""
    stored = cells.forms == SHORTEST
    rows = percent if (np.abs(cells.numbers[stored & ~percent]) > 1).any() else stored
    return replace(cells, numbers=np.where(rows, in_percent(cells.numbers), cells.numbers))


def _first_section(code: str) -> list[str]:
    """The format of positive numbers, or the one that applies when no condition does."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    plain = (each for each in sections if not any(re.match(r"\[[<>=]", token) for token in each))
    return next(plain, sections[0])


def _literal(token: str) -> str:
    """The text that a token adds to the digits."""
    if token.startswith("[$"):  # a currency and its locale
        return token[2:-1].partition("-")[0]
    if token[0] in '"\\':
        return token[1:].removesuffix('"')
    return "" if len(token) > 1 or token in "0#?.,_*[" else token


def _masked(mask: tuple[str, ...], number: float) -> str:
    digits, parts = list(f"{number:.0f}"), []
    left = sum(each in _DIGITS for each in mask)
    for each in reversed(mask):
        if each not in _DIGITS:
            parts.append(each[1:])
            continue
        left -= 1
        digit = digits.pop() if digits else each.strip("#?")
        parts.append(digit if left else "".join(digits) + digit)
    return "".join(reversed(parts)).strip()
