"""The files that ship with Covey: samples, icon, fonts, maps and the manual."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
ICON = FOLDER / "icon.svg"
FONTS = FOLDER / "fonts"
MAPS = FOLDER / "maps"
CREDITS = FOLDER / "CREDITS.md"


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    file_name: str

    @property
    def path(self) -> Path:
        return FOLDER / "samples" / self.file_name


SAMPLES = (
    Sample("Penguins", "Bills, flippers and weight of 344 Antarctic penguins", "penguins.csv"),
    Sample("Wine", "13 chemical measurements of 178 Italian wines", "wine.csv"),
    Sample("Iris", "Petals and sepals of 150 flowers", "iris.csv"),
    Sample("Baskets", "Counts of 12 goods in 400 made-up shopping baskets", "baskets.csv"),
    Sample("Guest comments", "240 made-up comments on a hotel, as text", "comments.csv"),
    Sample("Purchases", "What 200 made-up shoppers bought, item by item", "purchases.csv"),
    Sample("Karate club", "A network of 34 members of a club that split", "karate.graphml"),
    Sample("Cities", "A matrix of the distances between 24 cities", "cities.csv"),
    Sample("Coffee", "A photo to reduce to a few colours or regions", "coffee.jpg"),
)


def manual_folder() -> Path:
    """The manual's Markdown pages: copied in when a wheel is built, in docs/ in a checkout."""
    bundled = FOLDER / "manual"
    return bundled if bundled.is_dir() else FOLDER.parents[1] / "docs"
