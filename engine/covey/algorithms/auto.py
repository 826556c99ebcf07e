"""Find groups."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from covey.algorithm import Algorithm
from covey.algorithms.kmeans import KMeans
from covey.clustering import Candidate, Clustering
from covey.monitor import Monitor
from covey.params import Param, Seed
from covey.quality.sampling import sample_rows
from covey.quality.scores import Scorer
from covey.quality.verdict import verdict_for
from covey.spaces.space import Space


@dataclass(frozen=True)
class Auto(Algorithm):
    """k-means, with the number of clusters that has the best silhouette."""

    uses_row_weights: ClassVar[bool] = True

    k: Annotated[int | None, Param("Clusters", "Leave it to Covey, or fix it.", minimum=1)] = None
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        sample, tried = space.take(sample_rows(len(space), 2000)), []
        most = sample.distinct_rows(8)
        for k in [self.k] if self.k else range(min(2, most), most + 1):
            labels = KMeans(k, seed=self.seed).run(sample, monitor.quiet()).labels
            scorer = Scorer(sample, labels, monitor.quiet(), False, False)
            width = scorer.measure("silhouette").value if scorer.applies("silhouette") else 0.0
            settings = {"k": k, "seed": self.seed}
            tried.append(Candidate("auto", settings, k, max(width, 0), f"k-means, {k} clusters"))
            monitor.candidate(tried[-1])
        tried.sort(key=lambda each: -each.merit)
        return replace(
            KMeans(tried[0].clusters, seed=self.seed).run(space, monitor),
            verdict=verdict_for(tried[0].merit),
            explanation="This number of clusters has the best silhouette.",
            candidates=tuple(tried),
        )
