"""Things the user should know about a result."""

from dataclasses import dataclass
from typing import Literal

Remedy = Literal[
    "components", "missing-code", "label", "weight", "leave-out", "filter", "topics", "model"
]


@dataclass(frozen=True)
class Notice:
    """One or two plain sentences, with the one-click remedy if there is one."""

    text: str
    remedy: Remedy | None = None
    column: str | None = None
    value: float | None = None
    """The remedy's setting: a number of components, a missing code, or the level to filter by."""
    code: str = ""
    """What kind of notice it is, in any language: `"constant-column"`."""

    def __str__(self) -> str:
        return self.text
