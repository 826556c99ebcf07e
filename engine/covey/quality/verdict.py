"""Whether the groups are real."""

from dataclasses import dataclass

from covey.clustering import Verdict
from covey.monitor import Monitor
from covey.quality.scores import Scorer
from covey.recipe import Run

HEADLINES = {"strong": "Clear groups", "weak": "Weak groups", "none": "No natural groups"}


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    sentence: str
    stabilities: tuple[float, ...] = ()
    """For each cluster, from 0 to 1: how fully it comes back when the rows are resampled."""

    @property
    def headline(self) -> str:
        return HEADLINES[self.verdict]


def verdict_for(width: float) -> Verdict:
    return "strong" if width > 0.5 else "weak" if width > 0.25 else "none"


def judge(run: Run, monitor: Monitor) -> Judgement:
    scorer = Scorer(run.prepared.space, run.clustering.labels, monitor, False, False)
    width = scorer.measure("silhouette").value if scorer.applies("silhouette") else 0.0
    return Judgement(run.clustering.verdict or verdict_for(width), f"The silhouette is {width:.2f}.")
