"""Telling numbers that name a row from numbers that measure it."""

import re

import numpy as np

from covey.core.arrays import Floats
from covey.core.messages import tr
from covey.data.cells import OTHER, Cells, evenly_spread, trimmed
from covey.data.names import words_in
from covey.data.units import CURRENCIES, MEASURES, conversion

BY_NAME = tr("its name says so")

_IDS = {
    "id", "ids", "uid", "uuid", "guid", "identifier", "sku", "zip", "zipcode", "postcode", "plz",
    "ssn", "isbn", "ean", "upc", "iban", "fips", "barcode", "rownames", "rowname", "seqn",
}  # fmt: skip
_ID_ENDINGS = re.compile(
    r"(编号|序号|学号|工号|編號|番号|代码|单号|nummer"
    r"|\b(zip|postal|post) code|\b(tele)?phone number"
    r"|(customer|cust|user|client|order|product|item|patient|student|employee|row|case|member)id)$"
)
_NUMBERINGS = {"no", "nr", "number", "num", "code", "key", "ref"}
_COUNTERS = _NUMBERINGS | {
    "index", "idx", "row", "obs", "case", "unnamed", "serial", "subject", "participant", "record",
    "respondent", "sample", "patient", "student", "customer",
}  # fmt: skip
_NUMBERED = _COUNTERS | {
    "invoice", "order", "store", "shop", "branch", "account", "card", "ticket", "receipt", "policy",
    "member", "employee", "staff", "client", "user", "item", "part", "product", "stock", "batch",
    "lot", "transaction", "booking", "contract", "claim", "document", "reference", "tracking",
    "registration", "household", "interview", "questionnaire", "phone", "roll", "loan", "line",
}  # fmt: skip
_AMOUNTS = {
    "cap", "value", "gdp", "gni", "revenue", "sales", "amount", "total", "assets", "debt", "income",
    "volume", "bytes", "size", "budget", "turnover", "price", "count", "population",
}  # fmt: skip
_LETTERED = re.compile(r"[A-Z]{0,3}([0-9]{4,})([A-Za-z]{0,3})")
_LONG_CODES = {"phone", "telephone", "mobile", "account", "card"}
_PEOPLE = [[each] for each in ("respondent", "participant", "subject", "customer", "patient")]
_AXES = {"x", "y", "z", "t", "age", "time", "day", "days", "week", "hour", "depth", "value", "size"}
_TIMES = {"time", "timestamp", "ts", "epoch", "date", "datetime", "created", "updated"}
_TELLING = re.compile("|".join([*_IDS, *_COUNTERS, *_LONG_CODES, "[#№号號码]|nummer"]))
_SURE_COUNT = 20
_MANY_CODES = 50


def names_an_id(name: str) -> bool:
    words = [word for word in words_in(name) if not word.isdigit()]
    if not words:
        return False
    return (
        words[-1] in _IDS
        or (words[0] == "id" and len(words) < 3)
        or bool(_ID_ENDINGS.search(" ".join(words)))
    )


def names_a_numbering(name: str) -> bool:
    """`Invoice no`, `Sample Number`, `Order #`; but not `number of rooms`."""
    return name.endswith(("#", "№")) or not _NUMBERINGS.isdisjoint(words_in(name)[-1:])


def why_identifier(name: str, cells: Cells, numbers: Floats, unnamed: bool, alone: bool) -> str:
    """Why a column of numbers is an identifier; "" if it is a quantity."""
    if not (unnamed or _TELLING.search(name.casefold()) or len(cells.kept)) and len(numbers) > 1:
        first, second = numbers[:2].tolist()
        if first < 1e10 and (
            second < first + 1 or second > first + 1
        ):  # spares wide tables the rest
            return ""
    start = numbers[:100]
    if (start > np.floor(start)).any() or (numbers > np.floor(numbers)).any():
        return ""
    present = numbers[~np.isnan(numbers)]
    if not len(present):
        return ""
    if names_an_id(name):
        return BY_NAME
    if len(cells.kept) and trimmed(cells.with_form(OTHER)[1]).str.contains(r"^0[0-9]+$").any():
        return tr("its numbers start with zeros")
    words = words_in(name)
    low, high = float(present.min()), float(present.max())
    if _has_long_digits(cells, low, high, len(present)) and (_TIMES | _AMOUNTS).isdisjoint(words):
        return tr("its numbers are too long to be quantities")
    if words and set(words) <= _LONG_CODES and low > 1e6 and high < 10 * low:
        return BY_NAME
    if alone or low < 0:
        return ""
    numbering = names_a_numbering(name)
    is_counter = numbering or unnamed or (bool(words) and set(words) <= _COUNTERS | {"0"})
    sure = is_counter or (low <= 1 and len(present) >= _SURE_COUNT and _AXES.isdisjoint(words))
    if sure and high - low == len(present) - 1 > 0 and (np.diff(present) == 1).all():
        return tr("it counts the rows")
    if name.lower().endswith("id") and len(present) >= _SURE_COUNT and (np.diff(present) > 0).all():
        return tr("it numbers the rows")
    if not is_counter:
        return ""
    distinct = len(np.unique(present))
    # A copy number is a quantity, so the name alone is believed only of things that get numbered.
    is_named = numbering and (
        not _NUMBERED.isdisjoint(words[-2:-1]) or words[-1:] in (["code"], ["key"], ["ref"])
    )
    is_rising = bool((np.diff(present) > 0).all())
    if distinct == len(present) >= (5 if numbering or unnamed else _SURE_COUNT):
        is_close = high - low < 1.5 * distinct or (low > 1e4 and high < 2 * low)
        if is_named or unnamed or is_rising or is_close or words[-1:] in _PEOPLE:
            return tr("it numbers the rows")
    return BY_NAME if is_named and distinct > _MANY_CODES else ""


def why_lettered_codes(name: str, cells: Cells) -> str:
    """Why numbers such as 51744 and 51744BL are codes; "" if the letters are units or slips."""
    texts = cells.with_form(OTHER)[1] if len(cells.kept) else ()
    if not len(texts) or (cells.numbers % 1 > 0).any():
        return ""
    sample = [texts[int(row)].strip() for row in evenly_spread(len(texts), 60)]
    lettered = [
        found for text in sample if (found := _LETTERED.fullmatch(text)) and not text.isdigit()
    ]
    if len(lettered) * 2 < len(sample):
        return ""
    endings = sorted({found[2] for found in lettered})
    is_measure = all(
        conversion(each, endings[0]) and re.fullmatch(MEASURES, each) for each in endings
    )
    if names_a_numbering(name) or (len(lettered) > 2 and not is_measure and not _is_money(sample)):
        return tr("its numbers have letters among them")
    return ""


def _is_money(texts: list[str]) -> bool:
    return all(re.search(CURRENCIES, text) for text in texts)


def _has_long_digits(cells: Cells, low: float, high: float, count: int) -> bool:
    """More digits than a measurement has, or many that are all as long and none rounded."""
    if low < 1e10:
        return False
    spelled = trimmed(cells.series()).drop_nulls()
    if not spelled.str.contains("^[0-9]+$").any():
        return False
    if any(scale <= low and high < 2.2 * scale for scale in (1e12, 1e15, 1e18)):
        # Milliseconds since 1970, or finer units that were made from them.
        return low > 1e15 and not spelled.str.ends_with("000").all()
    if spelled.str.ends_with("000").all():
        return False
    alike = len(f"{low:.0f}") == len(f"{high:.0f}") and (low >= 1e11 or high < 2 * low)
    return low >= 1e15 or (count >= 10 and alike)
