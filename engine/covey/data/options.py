"""The decisions made in reading a file, each of which the user can overrule."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from covey.core.messages import tr
from covey.core.params import Param
from covey.data.kinds import KINDS

if TYPE_CHECKING:
    Kind = str
else:  # forms and options offer the names in the registry
    Kind = Literal[tuple(KINDS)]
_KIND_TITLES = {name: each.title for name, each in KINDS.items()}
DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a decision to Covey. The preview and the command line are made from this."""

    kind: Annotated[
        Kind | None, Param(tr("Open as"), tr("What the file holds."), captions=_KIND_TITLES)
    ] = None
    sheet: Annotated[str | None, Param(tr("Sheet"), tr("The sheet of a workbook."))] = None
    encoding: Annotated[str | None, Param(tr("Encoding"), tr("Such as utf-8 or gbk."))] = None
    separator: Annotated[
        str | None,
        Param(tr("Separator"), tr("What lies between cells: a character, or tab, space or none.")),
    ] = None
    header: Annotated[
        int | None,
        Param(
            tr("Header line"), tr("The line that names the columns; 0 if there is none."), minimum=0
        ),
    ] = None
    skip: Annotated[
        int | None,
        Param(
            tr("Lines to skip"),
            tr("Lines left out before the first row, counted from below the header."),
            minimum=0,
        ),
    ] = None
    footer: Annotated[
        int | None,
        Param(
            tr("Lines to drop at the end"), tr("Totals and footnotes below the table."), minimum=0
        ),
    ] = None
    decimal: Annotated[
        DecimalMark | None,
        Param(
            tr("Decimal mark"),
            tr("Whether one and a half is written with a point or a comma."),
            captions={"point": tr("Point (1,234.5)"), "comma": tr("Comma (1.234,5)")},
        ),
    ] = None
    dates: Annotated[
        DateOrder | None,
        Param(
            tr("Dates"),
            tr("Whether 01/02/2024 is 1 February or January 2."),
            captions={
                "day-first": tr("Day first (31/12/2024)"),
                "month-first": tr("Month first (12/31/2024)"),
            },
        ),
    ] = None
    missing: Annotated[
        str | None,
        Param(
            tr("Also missing"),
            tr("More spellings of a missing cell, with semicolons between them."),
        ),
    ] = None


def reading_flag(name: str) -> str:
    """The option that overrules a field of `ReadOptions`."""
    return "--as" if name == "kind" else f"--{name.replace('_', '-')}"
