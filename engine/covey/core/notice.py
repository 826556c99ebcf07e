"""Things the user should know about a result."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Notice:
    """One or two plain sentences, with the one-click remedy if there is one."""

    text: str
    remedy: Literal["components", "missing-code", "label"] | None = None
    column: str | None = None
    value: float | None = None
    """The remedy's setting: how many components to keep, or the code that means missing."""
    code: str = ""
    """What kind of notice it is, in any language: `"constant-column"`."""

    def __str__(self) -> str:
        return self.text
