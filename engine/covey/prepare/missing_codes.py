"""Numbers such as -200 or 999 that stand for a missing cell."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from covey.data.table import Column
from covey.prepare.summary import summary_of

_FEWEST_VALUES = 4
_COLUMNS_THAT_SETTLE_IT = 3


def suspected_code(column: Column) -> float | None:
    """An extreme value that looks like a code and lies where no measurement does."""
    summary = summary_of(column)
    if summary.distinct < _FEWEST_VALUES or column.answers:
        return None
    for code in (summary.low, summary.high):
        nines = code.is_integer() and abs(code) > 9 and set(f"{abs(code):.0f}") == {"9"}
        if not (nines or code in (-1, -9) or (code < 0 and code % 100 == 0)):
            continue
        rest = summary.sketch[summary.sketch != code]
        if len(rest) == 0:
            continue
        repeated = len(summary.sketch) - len(rest) >= 3
        far = max(rest[0] - code, code - rest[-1]) > rest[-1] - rest[0]
        impossible = code < 0 <= rest[0] and summary.distinct > 10
        if (far and (nines or repeated)) or (impossible and repeated):
            return code
    return None


def settled_codes(suspected: Sequence[float | None]) -> set[float]:
    """The suspected codes that recur in so many columns that they cannot be measurements."""
    counts = Counter(code for code in suspected if code is not None and abs(code) >= 99)
    return {code for code, count in counts.items() if count >= _COLUMNS_THAT_SETTLE_IT}


_blanked: WeakKeyDictionary[Column, tuple[tuple[float, ...], Column]] = WeakKeyDictionary()


def without_codes(column: Column, codes: tuple[float, ...]) -> Column:
    """The column with cells that hold one of `codes` counted as missing."""
    if not codes or column.numbers is None:
        return column
    if column not in _blanked or _blanked[column][0] != codes:
        coded = np.isin(column.numbers, codes)
        numbers = np.where(coded, np.nan, column.numbers)
        _blanked[column] = codes, replace(column, numbers=numbers, missing=column.missing | coded)
    return _blanked[column][1]
