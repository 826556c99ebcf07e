"""The decisions made in reading a file, each of which the user can overrule."""

from dataclasses import dataclass
from typing import Annotated, Literal

from covey.core.params import Param

Kind = Literal["table", "text", "items", "edges", "distances", "similarities", "image"]
DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a decision to Covey. The preview and the command line are made from this."""

    kind: Annotated[Kind | None, Param("Open as", "What the file holds.")] = None
    sheet: Annotated[str | None, Param("Sheet", "The sheet of a workbook.")] = None
    encoding: Annotated[str | None, Param("Encoding", "Such as utf-8 or gbk.")] = None
    separator: Annotated[
        str | None,
        Param("Separator", "What lies between cells: a character, or tab, space or none."),
    ] = None
    header: Annotated[
        int | None,
        Param("Header line", "The line that names the columns; 0 if there is none.", minimum=0),
    ] = None
    skip: Annotated[
        int | None,
        Param(
            "Lines to skip",
            "Lines left out before the first row, counted from below the header.",
            minimum=0,
        ),
    ] = None
    footer: Annotated[
        int | None,
        Param("Lines to drop at the end", "Totals and footnotes below the table.", minimum=0),
    ] = None
    decimal: Annotated[
        DecimalMark | None,
        Param(
            "Decimal mark",
            "Whether one and a half is written with a point or a comma.",
            captions={"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
        ),
    ] = None
    dates: Annotated[
        DateOrder | None,
        Param(
            "Dates",
            "Whether 01/02/2024 is 1 February or January 2.",
            captions={
                "day-first": "Day first (31/12/2024)",
                "month-first": "Month first (12/31/2024)",
            },
        ),
    ] = None
    missing: Annotated[
        str | None,
        Param("Also missing", "More spellings of a missing cell, with semicolons between them."),
    ] = None


def reading_flag(name: str) -> str:
    """The option that overrules a field of `ReadOptions`."""
    return "--as" if name == "kind" else f"--{name.replace('_', '-')}"
