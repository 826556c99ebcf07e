"""The keys of `Clustering.figures`, which programs and projects rely on, and their titles."""

from collections.abc import Mapping

from covey.core.messages import tr

FIGURE_TITLES = {
    "AIC": tr("AIC"),
    "BIC": tr("BIC"),
    "Agglomerative coefficient": tr("Agglomerative coefficient"),
    "Border rows": tr("Border rows"),
    "Cophenetic correlation": tr("Cophenetic correlation"),
    "Core rows": tr("Core rows"),
    "Divisive coefficient": tr("Divisive coefficient"),
    "Highest peak": tr("Highest peak"),
    "Labelled rows": tr("Labelled rows"),
    "Peaks": tr("Peaks"),
    "Prototypes": tr("Prototypes"),
}


def titled(figures: Mapping[str, float]) -> dict[str, float]:
    return {FIGURE_TITLES[key]: value for key, value in figures.items() if key in FIGURE_TITLES}
