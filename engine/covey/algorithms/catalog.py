"""Every method, by name. A method's module is imported only when it is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from covey.core.errors import CoveyError
from covey.core.messages import tr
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
    aliases: tuple[str, ...] = ()
    """What people may search for: its other names, and methods whose job it does."""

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
    Method("auto", "Auto", tr("Find groups"), tr("Automatic"),
           tr("Tries the fitting methods and numbers of clusters, and says if the groups "
              "are real."),
           "covey.auto.method"),
    Method("kmeans", "KMeans", tr("k-means"), tr("Centres"),
           tr("The usual first choice: compact groups of similar spread, on data of any size."),
           aliases=("Lloyd", "Hartigan-Wong", "k-means++", "spherical k-means")),
    Method("kmedians", "KMedians", tr("k-medians"), tr("Centres"),
           tr("Like k-means, but a few extreme rows cannot drag a centre away.")),
    Method("kmedoids", "KMedoids", tr("k-medoids"), tr("Centres"),
           tr("When each group should have a real row as its typical member; takes any distance."),
           aliases=("PAM", "CLARA", "FasterPAM")),
    Method("balanced", "Balanced", tr("Balanced"), tr("Centres"),
           tr("For territories or teams: compact groups of equal size or equal workload."),
           aliases=("territories", "constrained k-means", "same-size k-means", "capacitated")),
    Method("fuzzy", "Fuzzy", tr("Fuzzy c-means"), tr("Centres"),
           tr("When rows may lie between groups: gives each row's share in every one."),
           aliases=("FCM", "soft k-means")),
    Method("som", "SelfOrganizingMap", tr("Self-organising map"), tr("Centres"),
           tr("To see many columns on one grid, on which like rows lie side by side."),
           aliases=("SOM", "Kohonen", "self-organizing map")),
    Method("affinity", "AffinityPropagation", tr("Affinity propagation"), tr("Centres"),
           tr("To pick many typical rows, without saying how many; takes any distance."),
           aliases=("exemplars",)),
    Method("kcenter", "KCenter", tr("k-center"), tr("Centres"),
           tr("When no row may be far from its centre, as in placing depots or picking samples."),
           aliases=("farthest-first",)),
    Method("minsum", "MinSum", tr("Min-sum"), tr("Centres"),
           tr("When rows in a group should all be close to each other, in groups of "
              "similar size.")),
    Method("kprototypes", "KPrototypes", tr("k-prototypes"), tr("Centres"),
           tr("For numbers and categories together, or categories alone."),
           aliases=("k-modes", "TwoStep")),
    Method("lvq", "LVQ", tr("LVQ"), tr("Centres"),
           tr("When some rows already have a label and the rest should get one."),
           aliases=("learning vector quantisation",)),
    Method("gmm", "GaussianMixture", tr("Gaussian mixture"), tr("Mixtures"),
           tr("For stretched or overlapping groups; gives each row's chance of belonging."),
           aliases=("EM", "GMM", "mclust", "latent profile analysis")),
    Method("multinomial", "MultinomialMixture", tr("Multinomial mixture"), tr("Mixtures"),
           tr("For counts, such as goods in baskets: groups rows by their mix, not their total.")),
    Method("latent", "LatentClass", tr("Latent class"), tr("Mixtures"),
           tr("For surveys: models ratings, categories, counts and numbers together, gaps "
              "and all."),
           aliases=("LCA", "Latent GOLD", "poLCA", "finite mixture")),
    Method("agnes", "Agnes", tr("Hierarchical (AGNES)"), tr("Trees"),
           tr("Builds a tree by merging the closest groups; choose how many clusters afterwards."),
           aliases=("Ward", "UPGMA", "dendrogram", "agglomerative", "single linkage", "BIRCH")),
    Method("diana", "Diana", tr("Divisive (DIANA)"), tr("Trees"),
           tr("Builds a tree from the top by splitting; good when the few main groups "
              "matter most.")),
    Method("genie", "Genie", tr("Genie"), tr("Trees"),
           tr("A fast tree that follows groups of any shape and is not thrown by outliers.")),
    Method("dbscan", "DBSCAN", tr("DBSCAN"), tr("Density"),
           tr("For groups of any shape and similar density; sets outliers aside as noise.")),
    Method("hdbscan", "HDBSCAN", tr("HDBSCAN"), tr("Density"),
           tr("For groups of any shape and differing density; finds their number itself.")),
    Method("optics", "OPTICS", tr("OPTICS"), tr("Density"),
           tr("To see groups within groups at every density, as valleys in one plot.")),
    Method("denclue", "DENCLUE", tr("DENCLUE"), tr("Density"),
           tr("To find the peaks of the data's density and the rows that belong to each."),
           aliases=("mean shift", "density peaks")),
    Method("spectral", "Spectral", tr("Spectral"), tr("Graphs"),
           tr("For networks, text and intertwined shapes: cuts where rows are least connected."),
           aliases=("normalised cut", "ratio cut", "minimum cut")),
    Method("leiden", "Leiden", tr("Leiden"), tr("Graphs"),
           tr("For networks and texts of any size: finds communities, and their number too."),
           aliases=("Louvain", "modularity", "community detection", "PhenoGraph")),
)
# fmt: on

CATALOG = {method.name: method for method in _METHODS}


def method_named(name: str) -> Method:
    method = CATALOG.get(str(name).strip().lower())
    if method is None:
        raise CoveyError(
            tr(
                "There is no method called “{name}”. Choose {methods}.",
                name=name,
                methods=listed(list(CATALOG), 99, "or"),
            )
        )
    return method


def method_of(algorithm: "Algorithm") -> Method:
    return next(each for each in _METHODS if each.class_name == type(algorithm).__name__)
