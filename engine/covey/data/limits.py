"""How large a file may be. Each limit is well above what a desktop can cluster in comfort."""

from covey.core.errors import CoveyError
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.wording import paragraph, size_in_bytes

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

SMALLER = tr("Save the rows and columns that you need as a smaller file.")


def check_size(size: int, most: int = MOST_BYTES) -> None:
    if size > most:
        text = tr("It holds more than {size}, the most that Covey opens.", size=size_in_bytes(most))
        raise CoveyError(paragraph(text, SMALLER))


def check_unpacked(size: int, packed_size: int) -> None:
    check_size(size)
    if size > max(FREE_EXPANSION, packed_size * MOST_EXPANSION):
        raise CoveyError(
            tr(
                "It unpacks to more than {most} times its size, the most that Covey "
                "accepts. If you trust it, unpack it or save it as CSV, and open that.",
                most=MOST_EXPANSION,
            )
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        text = tr("It has more than {most:,} rows, the most that Covey opens.", most=MOST_ROWS)
    elif columns > MOST_COLUMNS:
        text = tr(
            "It has more than {most:,} columns, the most that Covey opens.", most=MOST_COLUMNS
        )
    else:
        return check_cells(rows * columns)
    raise CoveyError(paragraph(text, SMALLER))


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        text = tr("It has more than {most:,} cells, the most that Covey opens.", most=MOST_CELLS)
        raise CoveyError(paragraph(text, SMALLER))


def check_memory(size: int) -> None:
    require_memory(size, tr("Reading it"), SMALLER)
