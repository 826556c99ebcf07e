"""The decisions made in reading a file, each of which the user can overrule."""

from dataclasses import dataclass
from typing import Annotated, Literal

from covey.params import Param

Kind = Literal["table", "text", "items", "edges", "distances", "similarities", "image"]


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a decision to Covey. The preview and the command line are made from this."""

    kind: Annotated[Kind | None, Param("Open as", "What the file holds.")] = None
    sheet: Annotated[str | None, Param("Sheet", "The sheet of a workbook.")] = None
    encoding: Annotated[str | None, Param("Encoding", "Such as utf-8 or gbk.")] = None
    separator: Annotated[str | None, Param("Separator", "The character between cells.")] = None
    decimal: Annotated[Literal["point", "comma"] | None, Param("Decimal mark", "1.5 or 1,5.")] = (
        None
    )
