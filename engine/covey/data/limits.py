"""How large a file may be. Each limit is well above what a desktop can cluster in comfort."""

from covey.core.errors import CoveyError
from covey.core.wording import size_in_bytes

MOST_BYTES = 2_000_000_000
MOST_MARKUP_BYTES = 500_000_000
"""For JSON and HTML, which are parsed whole."""
MOST_LINE_BYTES = 20_000_000
MOST_ROWS = 20_000_000
MOST_COLUMNS = 100_000
MOST_CELLS = 200_000_000
MOST_SHEET_CELLS = 50_000_000
MOST_NESTING = 64
MOST_EXPANSION = 300
"""How many times its own size a packed file may unpack to, once past `FREE_EXPANSION` bytes."""
FREE_EXPANSION = 200_000_000

SMALLER = "Save the rows and columns that you need as a smaller file."


def check_size(size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        raise CoveyError(
            f"It holds more than {size_in_bytes(most)}, the most that Covey opens. {SMALLER}"
        )


def check_unpacked(size: int, packed_size: int) -> None:
    check_size(size)
    if size > max(FREE_EXPANSION, packed_size * MOST_EXPANSION):
        raise CoveyError(
            f"It unpacks to more than {MOST_EXPANSION} times its size, the most that Covey "
            "accepts. If you trust it, unpack it or save it as CSV, and open that."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, most, noun in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise CoveyError(
                f"It has more than {most:,} {noun}, the most that Covey opens. {SMALLER}"
            )
