"""The papers that a methods paragraph cites. They are never translated."""

from typing import NamedTuple


class Paper(NamedTuple):
    authors: str
    year: int
    source: str

    @property
    def mention(self) -> str:
        return f"{self.authors}, {self.year}"

    @property
    def reference(self) -> str:
        return f"{self.authors} ({self.year}). {self.source}"


# fmt: off
_KAUFMAN = Paper("Kaufman & Rousseeuw", 1990, "Finding Groups in Data. Wiley.")
_EM = Paper("Dempster, Laird & Rubin", 1977, "Maximum likelihood from incomplete data via the EM "
            "algorithm. Journal of the Royal Statistical Society B, 39, 1–38.")
BY_METHOD = {
    "kmeans": Paper("Lloyd", 1982, "Least squares quantization in PCM. IEEE Transactions on "
                    "Information Theory, 28, 129–137."),
    "kmedians": Paper("Bradley, Mangasarian & Street", 1997, "Clustering via concave "
                      "minimization. Advances in Neural Information Processing Systems, 9."),
    "kmedoids": Paper("Schubert & Rousseeuw", 2021, "Fast and eager k-medoids clustering. "
                      "Information Systems, 101, 101804."),
    "kcenter": Paper("Gonzalez", 1985, "Clustering to minimize the maximum intercluster distance. "
                     "Theoretical Computer Science, 38, 293–306."),
    "minsum": Paper("Sahni & Gonzalez", 1976, "P-complete approximation problems. Journal of the "
                    "ACM, 23, 555–565."),
    "kprototypes": Paper("Huang", 1998, "Extensions to the k-means algorithm for clustering large "
                         "data sets with categorical values. Data Mining and Knowledge Discovery, "
                         "2, 283–304."),
    "lvq": Paper("Kohonen", 1995, "Self-Organizing Maps. Springer."),
    "som": Paper("Kohonen", 1982, "Self-organized formation of topologically correct feature maps. "
                 "Biological Cybernetics, 43, 59–69."),
    "balanced": Paper("Bradley, Bennett & Demiriz", 2000, "Constrained k-means clustering. "
                      "Microsoft Research, MSR-TR-2000-65."),
    "fuzzy": Paper("Bezdek", 1981, "Pattern Recognition with Fuzzy Objective Function Algorithms. "
                   "Plenum."),
    "affinity": Paper("Frey & Dueck", 2007, "Clustering by passing messages between data points. "
                      "Science, 315, 972–976."),
    "gmm": _EM,
    "multinomial": _EM,
    "latent": Paper("Goodman", 1974, "Exploratory latent structure analysis using both "
                    "identifiable and unidentifiable models. Biometrika, 61, 215–231."),
    "agnes": _KAUFMAN,
    "diana": _KAUFMAN,
    "genie": Paper("Gagolewski, Bartoszuk & Cena", 2016, "Genie: a new, fast, and "
                   "outlier-resistant hierarchical clustering algorithm. Information Sciences, "
                   "363, 8–23."),
    "dbscan": Paper("Ester et al.", 1996, "A density-based algorithm for discovering clusters in "
                    "large spatial databases with noise. Proceedings of KDD, 226–231."),
    "hdbscan": Paper("Campello, Moulavi & Sander", 2013, "Density-based clustering based on "
                     "hierarchical density estimates. Proceedings of PAKDD, 160–172."),
    "optics": Paper("Ankerst et al.", 1999, "OPTICS: ordering points to identify the clustering "
                    "structure. Proceedings of SIGMOD, 49–60."),
    "denclue": Paper("Hinneburg & Gabriel", 2007, "DENCLUE 2.0: fast clustering based on kernel "
                     "density estimation. Proceedings of IDA, 70–80."),
    "spectral": Paper("von Luxburg", 2007, "A tutorial on spectral clustering. Statistics and "
                      "Computing, 17, 395–416."),
    "leiden": Paper("Traag, Waltman & van Eck", 2019, "From Louvain to Leiden: guaranteeing "
                    "well-connected communities. Scientific Reports, 9, 5233."),
}
_FAMILIES = {"segments": "kmeans", "mixture": "gmm", "tied": "gmm", "topics": "leiden"}
BY_METHOD |= {family: BY_METHOD[method] for family, method in _FAMILIES.items()}
BY_METRIC = {
    "gower": Paper("Gower", 1971, "A general coefficient of similarity and some of its properties. "
                   "Biometrics, 27, 857–871."),
    "dtw": Paper("Sakoe & Chiba", 1978, "Dynamic programming algorithm optimization for spoken "
                 "word recognition. IEEE Transactions on Acoustics, Speech, and Signal Processing, "
                 "26, 43–49."),
    "braycurtis": Paper("Bray & Curtis", 1957, "An ordination of the upland forest communities of "
                        "southern Wisconsin. Ecological Monographs, 27, 325–349."),
    "hellinger": Paper("Legendre & Gallagher", 2001, "Ecologically meaningful transformations for "
                       "ordination of species data. Oecologia, 129, 271–280."),
}
WARD = Paper("Ward", 1963, "Hierarchical grouping to optimize an objective function. Journal of "
             "the American Statistical Association, 58, 236–244.")
STABILITY = Paper("Hennig", 2007, "Cluster-wise assessment of cluster stability. Computational "
                  "Statistics & Data Analysis, 52, 258–271.")
INDICATORS = Paper("Dufrêne & Legendre", 1997, "Species assemblages and indicator species. "
                   "Ecological Monographs, 67, 345–366.")
# fmt: on
