"""What is said about whether clusters are real."""

from dataclasses import dataclass
from typing import Literal

from covey.core.messages import tr
from covey.core.wording import paragraph

Verdict = Literal["strong", "weak", "none", "unknown"]

HEADLINES: dict[Verdict, str] = {
    "strong": tr("Clear groups"),
    "weak": tr("Weak groups"),
    "none": tr("No natural groups"),
    "unknown": tr("Cannot tell"),
}


@dataclass(frozen=True)
class Judgement:
    """Answers two questions apart: are there natural groups, and are these clusters steady?"""

    verdict: Verdict
    natural: str
    """The answer to the first, in a sentence or two."""
    stabilities: tuple[float, ...] = ()
    """For each cluster, from 0 to 1: how fully it comes back when the rows are resampled."""
    steadiness: str = ""
    """The answer to the second."""
    steady: bool | None = None
    finding: str = ""
    """The first answer in any language: `"gaps"`, `"overlap"`, `"chance"`, `"time-order"`,
    or `"shared-out"` where groups were not sought."""
    key_columns: tuple[str, ...] = ()
    """The few columns that hold the groups, where most columns have no part in them."""

    @property
    def headline(self) -> str:
        return tr("Even shares") if self.finding == "shared-out" else HEADLINES[self.verdict]

    @property
    def sentence(self) -> str:
        return paragraph(self.natural, self.steadiness)
