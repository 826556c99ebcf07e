"""Telling numbers that name a row from numbers that measure it."""

import re

import numpy as np

from covey.core.arrays import Floats
from covey.core.messages import tr
from covey.data.cells import OTHER, Cells, trimmed
from covey.data.names import words_in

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
_LONG_CODES = {"phone", "telephone", "mobile", "account", "card"}
_AXES = {"x", "y", "z", "t", "age", "time", "day", "days", "week", "hour", "depth", "value", "size"}
_TIMES = {"time", "timestamp", "ts", "epoch", "date", "datetime", "created", "updated"}
_SURE_COUNT = 20
_MANY_CODES = 50


def names_an_id(name: str) -> bool:
    words = [word for word in words_in(name) if not word.isdigit()]
    if not words:
        return False
    return words[-1] in _IDS or words[0] == "id" or bool(_ID_ENDINGS.search(" ".join(words)))


def names_a_numbering(name: str) -> bool:
    """`Invoice no`, `Sample Number`, `Order #`; but not `number of rooms`."""
    return name.endswith(("#", "№")) or not _NUMBERINGS.isdisjoint(words_in(name)[-1:])


def why_identifier(name: str, cells: Cells, numbers: Floats, unnamed: bool, alone: bool) -> str:
    """Why a column of numbers is an identifier; "" if it is a quantity."""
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
    if _has_long_digits(cells, low, high, len(present)) and _TIMES.isdisjoint(words):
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
    if is_counter:
        distinct = len(np.unique(present))
        if distinct == len(present) >= (5 if numbering or unnamed else _SURE_COUNT):
            return tr("it numbers the rows")
        if numbering and distinct > _MANY_CODES and words[-1:] != ["num"]:
            return BY_NAME
    return ""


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
    return low >= 1e15 or (count >= 10 and len(f"{low:.0f}") == len(f"{high:.0f}"))
