"""The samples on the start screen."""

from dataclasses import dataclass
from pathlib import Path

from covey.core.messages import tr
from covey_resources import FOLDER


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    file_name: str
    steps: str = ""
    """What to do once it is open."""
    then: str = ""
    """And once it has clusters."""

    @property
    def path(self) -> Path:
        return FOLDER / "samples" / self.file_name


# fmt: off
SAMPLES = (
    Sample(tr("Penguins"), tr("Bills, flippers and weight of 344 Antarctic penguins"),
           "penguins.csv"),
    Sample(tr("Wine"), tr("13 chemical measurements of 178 Italian wines"), "wine.csv"),
    Sample(tr("Iris"), tr("Petals and sepals of 150 flowers"), "iris.csv"),
    Sample(tr("Baskets"), tr("Counts of 12 goods in 400 made-up shopping baskets"), "baskets.csv"),
    Sample(tr("Guest comments"), tr("240 made-up comments on a hotel, as text"), "comments.csv"),
    Sample(tr("Purchases"), tr("What 200 made-up shoppers bought, item by item"), "purchases.csv"),
    Sample(tr("Karate club"), tr("A network of 34 members of a club that split"), "karate.graphml"),
    Sample(tr("Cities"), tr("A matrix of the distances between 24 cities"), "cities.csv"),
    Sample(tr("Coffee"), tr("A photo to reduce to a few colours or regions"), "coffee.jpg"),
)

JOBS = (
    Sample(tr("Segment a survey"), tr("From weighted answers to a deck and a typing tool"),
           "survey.csv",
           tr("Press “Weight the rows by it”, under Notes, and then Find groups."),
           tr("Click a segment’s name to change it. Export has the deck and the typing tool.")),
    Sample(tr("Segment customers"), tr("From order lines to segments, and next month’s movers"),
           "orders.csv",
           tr("Press “One row for each customer”, on the left, and then Find groups."),
           tr("To see who moved, choose Cluster ▸ Assign new rows, then orders-next-month.csv.")),
    Sample(tr("Find themes in comments"), tr("Group texts, and count the themes by any column"),
           "reviews.csv",
           tr("Press Find groups to sort the reviews into themes."),
           tr("Topics counts the themes for each hotel, or over time.")),
    Sample(tr("Draw equal territories"), tr("Share out stores on a map, with an even load"),
           "stores.csv",
           tr("Set the number of clusters to 8, choose the method Balanced and press Run."),
           tr("Export has the rows with their territory, and this map as a figure.")),
    Sample(tr("Make a heat map"), tr("Cluster genes and samples, for a journal’s figure"),
           "genes.csv",
           tr("Choose Data ▸ Keep the most variable columns, and press Find groups."),
           tr("Open Heat map, and export the view as a figure.")),
    Sample(tr("Find kinds of day"), tr("Turn hourly readings into daily curves"),
           "readings.csv",
           tr("Press “One row for each day”, on the left, and then Find groups."),
           tr("Curves shows each kind of day, and Cross-tabs its weekdays.")),
    Sample(tr("Find communities"), tr("From a network and its node table to Gephi"),
           "colleagues.csv",
           tr("Press “Add a table about the nodes”, on the left, choose colleagues-people.csv, and "
              "press Find groups."),
           tr("Export has the network for Gephi.")),
)

_TRY_METHODS = tr("Press Try all, on the right, to see what each method makes of these points. "
                  "Adopt one, then press ▶ to watch it work.")
SHAPES = (
    Sample(tr("Rings"), tr("One ring inside another"), "rings.csv", _TRY_METHODS),
    Sample(tr("Moons"), tr("Two interlocking half moons"), "moons.csv", _TRY_METHODS),
    Sample(tr("Unequal densities"), tr("Two tight groups beside a loose one"), "densities.csv",
           _TRY_METHODS),
    Sample(tr("Noise"), tr("Three groups among scattered points"), "noise.csv", _TRY_METHODS),
)
# fmt: on
