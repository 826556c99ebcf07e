"""The decimal mark and date order of a whole file, for columns that do not show their own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.data.answers.several import are_code_lists
from covey.data.cells import Cells, evenly_spread
from covey.data.dates import dates, may_be_dates
from covey.data.numerals import may_be_numbers, numerals
from covey.data.options import DateOrder, DecimalMark, ReadOptions

_COLUMNS = 100
_ROWS = 1000


@dataclass(frozen=True)
class Conventions:
    decimal: DecimalMark
    dates: DateOrder
    shown_marks: set[DecimalMark]
    """Those that some column cannot be read without."""
    shown_orders: set[DateOrder]


def conventions_of(columns: Sequence[Cells], options: ReadOptions) -> Conventions:
    marks, orders = Counter[DecimalMark](), Counter[DateOrder]()
    open_commas = False
    for index in evenly_spread(len(columns), _COLUMNS):
        sample = columns[index].gather(evenly_spread(len(columns[index]), _ROWS))
        if may_be_dates(sample):
            if order := dates(sample.kept).order():
                orders[order] += 1
        elif may_be_numbers(sample) and not are_code_lists(sample, options.separator == ","):
            found = numerals(sample)
            if mark := found.mark():
                marks[mark] += 1
            open_commas |= bool((np.abs(found.comma) < np.abs(found.point)).any())
    # Excel separates cells with semicolons just where the comma is the decimal mark.
    commas = marks["comma"] - marks["point"] or (open_commas and options.separator == ";")
    months = orders["month-first"] > orders["day-first"]
    return Conventions(
        options.decimal or ("comma" if commas > 0 else "point"),
        options.dates or ("month-first" if months else "day-first"),
        set(marks),
        set(orders),
    )
