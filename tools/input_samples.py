"""Write the samples of text, items, a network and distances."""

import csv
import random
from pathlib import Path

import networkx
import numpy as np

from covey.spaces.dense import DenseSpace

SAMPLES = Path(__file__).parents[1] / "resources" / "covey_resources" / "samples"

# For each subject: what a guest may speak of, and what they may say of it.
SUBJECTS = {
    "breakfast": (
        ["The breakfast buffet", "Breakfast", "The coffee at breakfast", "The buffet bread"],
        ["was fresh and tasty", "came with eggs and fruit", "was cold, like the eggs",
         "was tasty, with plenty of fruit", "ran out before the coffee was served"],
    ),
    "noise": (
        ["Traffic noise", "Noise from the street", "Loud music from the bar", "Noise next door"],
        ["kept us awake all night", "made it hard to sleep", "came through the thin walls at night",
         "was so loud that we could not sleep", "woke us despite the closed windows"],
    ),
    "staff": (
        ["The staff at reception", "The reception team", "All the staff", "The night staff"],
        ["were friendly and helpful", "gave us a warm welcome", "were polite at check-in",
         "were helpful when we lost a key", "made check-in quick and friendly"],
    ),
    "bathroom": (
        ["The bathroom", "The shower", "The bathroom floor", "The sink in the bathroom"],
        ["was dirty, with damp towels", "had mould on the tiles", "leaked water on the tiles",
         "needed cleaning, as did the shower", "was wet and had no clean towels"],
    ),
    "location": (
        ["The location", "The hotel's location", "The area", "This central location"],
        ["is a short walk from the station", "is close to the museums and shops",
         "is ideal for a walk to the old town", "is minutes from the station and shops",
         "is close to the old town"],
    ),
}  # fmt: skip
ASIDES = [
    "We stayed for a weekend.",
    "Second visit this year.",
    "We came for a wedding.",
    *[""] * 9,
]

INTERESTS = (
    ("flour", "yeast", "sugar", "butter", "baking tin", "vanilla", "icing", "rolling pin"),
    ("compost", "seeds", "trowel", "gloves", "plant pots", "hose", "bulbs", "twine"),
    ("tent", "torch", "sleeping bag", "stove", "map", "rucksack", "flask", "boots"),
    ("nappies", "wipes", "baby food", "bib", "rattle", "bottle", "cot sheet", "teether"),
)
STAPLES = ("milk", "bread", "batteries", "soap", "tea")

CITIES = {
    "London": (51.51, -0.13), "Paris": (48.86, 2.35), "Berlin": (52.52, 13.40),
    "Madrid": (40.42, -3.70), "Rome": (41.90, 12.50), "Stockholm": (59.33, 18.07),
    "New York": (40.71, -74.01), "Chicago": (41.88, -87.63), "Toronto": (43.65, -79.38),
    "Houston": (29.76, -95.37), "Denver": (39.74, -104.99), "Atlanta": (33.75, -84.39),
    "Tokyo": (35.68, 139.69), "Seoul": (37.57, 126.98), "Beijing": (39.90, 116.41),
    "Shanghai": (31.23, 121.47), "Hong Kong": (22.32, 114.17), "Manila": (14.60, 120.98),
    "São Paulo": (-23.55, -46.63), "Buenos Aires": (-34.60, -58.38), "Santiago": (-33.45, -70.67),
    "Lima": (-12.05, -77.04), "Montevideo": (-34.90, -56.16), "La Paz": (-16.50, -68.15),
}  # fmt: skip


def write(name, rows):
    with (SAMPLES / name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def comments(draw):
    yield "id", "comment"
    for number in range(1, 241):
        things, remarks = draw.choice(list(SUBJECTS.values()))
        pairs = zip(draw.sample(things, 2), draw.sample(remarks, 2), strict=True)
        sentences = [f"{thing} {remark}." for thing, remark in pairs]
        yield number, " ".join([*sentences, draw.choice(ASIDES)]).strip()


def purchases(draw):
    yield "shopper", "product"
    for number in range(1, 201):
        goods = draw.sample(draw.choice(INTERESTS), draw.randint(3, 6)) + draw.sample(STAPLES, 2)
        for good in dict.fromkeys([*goods, draw.choice(draw.choice(INTERESTS))]):
            yield f"S{number:03}", good


def cities():
    distances = DenseSpace(np.array(list(CITIES.values())), "great-circle").matrix()
    yield "", *CITIES
    for city, line in zip(CITIES, distances.round(-1).astype(int), strict=True):
        yield city, *line


if __name__ == "__main__":
    write("comments.csv", comments(random.Random(0)))
    write("purchases.csv", purchases(random.Random(0)))
    write("cities.csv", cities())
    networkx.write_graphml(networkx.karate_club_graph(), SAMPLES / "karate.graphml")
