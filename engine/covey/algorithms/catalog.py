"""Every method, by name. A method's module is imported only when it is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from covey.core.errors import CoveyError
from covey.core.params import build, settings_of
from covey.core.wording import listed

if TYPE_CHECKING:
    from covey.algorithms.base import Algorithm

DEFAULT_METHOD = "auto"


@dataclass(frozen=True)
class Method:
    name: str
    class_name: str
    title: str
    family: str
    advice: str
    """When an analyst should use it, in one line."""
    module: str | None = None
    """Where its class is, if not in `algorithms/` under the method's name."""

    def load(self) -> "type[Algorithm]":
        module = self.module or f"covey.algorithms.{self.name}"
        loaded: type[Algorithm] = resolve_name(f"{module}:{self.class_name}")
        return loaded

    def build(self, values: Mapping[str, Any]) -> "Algorithm":
        """The method with these parameters. One that draws nothing at random ignores `seed`."""
        owner = self.load()
        if "seed" not in settings_of(owner):
            values = {name: value for name, value in values.items() if name != "seed"}
        return build(owner, values, self.title)


# fmt: off
_METHODS = (
    Method("auto", "Auto", "Find groups", "Automatic",
           "Tries the fitting methods and numbers of clusters, and says if the groups are real.",
           "covey.auto.method"),
    Method("kmeans", "KMeans", "k-means", "Centres",
           "The usual first choice: compact groups of similar spread, on data of any size."),
    Method("kmedians", "KMedians", "k-medians", "Centres",
           "Like k-means, but a few extreme rows cannot drag a centre away."),
    Method("kmedoids", "KMedoids", "k-medoids", "Centres",
           "When each group should have a real row as its typical member; takes any distance."),
    Method("kcenter", "KCenter", "k-center", "Centres",
           "When no row may be far from its centre, as in placing depots or picking samples."),
    Method("minsum", "MinSum", "Min-sum", "Centres",
           "When rows in a group should all be close to each other, in groups of similar size."),
    Method("kprototypes", "KPrototypes", "k-prototypes", "Centres",
           "For numbers and categories together, or categories alone."),
    Method("lvq", "LVQ", "LVQ", "Centres",
           "When some rows already have a label and the rest should get one."),
    Method("gmm", "GaussianMixture", "Gaussian mixture", "Mixtures",
           "For stretched or overlapping groups; gives each row's chance of belonging."),
    Method("multinomial", "MultinomialMixture", "Multinomial mixture", "Mixtures",
           "For counts, such as goods in baskets: groups rows by their mix, not their total."),
    Method("latent", "LatentClass", "Latent class", "Mixtures",
           "For surveys: models ratings, categories, counts and numbers together, gaps and all."),
    Method("agnes", "Agnes", "Hierarchical (AGNES)", "Trees",
           "Builds a tree by merging the closest groups; choose how many clusters afterwards."),
    Method("diana", "Diana", "Divisive (DIANA)", "Trees",
           "Builds a tree from the top by splitting; good when the few main groups matter most."),
    Method("genie", "Genie", "Genie", "Trees",
           "A fast tree that follows groups of any shape and is not thrown by outliers."),
    Method("dbscan", "DBSCAN", "DBSCAN", "Density",
           "For groups of any shape and similar density; sets outliers aside as noise."),
    Method("hdbscan", "HDBSCAN", "HDBSCAN", "Density",
           "For groups of any shape and differing density; finds their number itself."),
    Method("optics", "OPTICS", "OPTICS", "Density",
           "To see groups within groups at every density, as valleys in one plot."),
    Method("denclue", "DENCLUE", "DENCLUE", "Density",
           "To find the peaks of the data's density and the rows that belong to each."),
    Method("spectral", "Spectral", "Spectral", "Graphs",
           "For networks, text and intertwined shapes: cuts where rows are least connected."),
    Method("leiden", "Leiden", "Leiden", "Graphs",
           "For networks and texts of any size: finds communities, and their number too."),
)
# fmt: on

CATALOG = {method.name: method for method in _METHODS}


def method_named(name: str) -> Method:
    method = CATALOG.get(str(name).strip().lower())
    if method is None:
        raise CoveyError(
            f"There is no method called “{name}”. Choose {listed(list(CATALOG), 99, 'or')}."
        )
    return method


def method_of(algorithm: "Algorithm") -> Method:
    return next(each for each in _METHODS if each.class_name == type(algorithm).__name__)
