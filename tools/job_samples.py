"""Write a sample for each job on the start screen, and the samples of shapes."""

from datetime import date, datetime, timedelta
from itertools import combinations
from random import Random

import numpy as np

from tools.input_samples import SUBJECTS, write

AGREEMENT = (
    "Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree",
)  # fmt: skip
# What each kind of visitor answers, from 1 to 5: hurried, connoisseur, sociable, thrifty.
STATEMENTS = {
    "I want my coffee fast": (4.7, 2.0, 1.8, 3.0),
    "I order ahead on my phone": (4.4, 2.2, 2.0, 2.2),
    "I care where the beans come from": (2.0, 4.7, 2.6, 1.7),
    "I like to try new brews": (1.9, 4.5, 3.0, 2.0),
    "I go to meet friends": (1.7, 2.6, 4.7, 2.8),
    "I stay for an hour or more": (1.5, 3.0, 4.4, 2.4),
    "I choose the cheapest café": (2.6, 1.5, 2.4, 4.6),
    "I collect loyalty stamps": (3.2, 2.0, 2.6, 4.5),
    "I usually buy something to eat": (2.8, 2.6, 3.9, 1.9),
    "The music matters to me": (2.8, 3.1, 3.2, 2.9),
}
AGES = ("18-29", "30-44", "45-59", "60+")
REGIONS = ("North", "East", "South", "West")
GOODS = {"Seeds": 4, "Plants": 14, "Tools": 28, "Pots": 19, "Furniture": 85}
# Latitude, longitude and how many stores.
TOWNS = (
    (52.52, 13.40, 62), (53.55, 10.00, 40), (48.14, 11.58, 45), (50.94, 6.96, 38),
    (51.46, 7.20, 60), (50.11, 8.68, 36), (48.78, 9.18, 32), (51.34, 12.37, 20),
    (52.37, 9.73, 20), (49.45, 11.08, 20), (51.05, 13.60, 13), (50.98, 11.03, 14),
)  # fmt: skip
TEAMS = ("Sales", "Design", "Finance", "Support", "Research")


def survey(random):
    yield "Respondent", "Weight", *STATEMENTS, "Age", "Region", "Monthly spend"
    ages = ((4, 5, 2, 1), (3, 4, 3, 1), (3, 2, 2, 3), (4, 1, 2, 4))
    for number in range(1001, 1601):
        kind = random.choices(range(4), (32, 22, 27, 19))[0]
        age = random.choices(range(4), ages[kind])[0]
        scores = (round(random.gauss(each[kind], 0.7)) for each in STATEMENTS.values())
        answers = [AGREEMENT[min(max(score, 1), 5) - 1] for score in scores]
        weight = (0.7, 0.9, 1.2, 1.4)[age] * random.uniform(0.9, 1.1)
        spend = round((52, 64, 41, 18)[kind] * random.lognormvariate(0, 0.3))
        yield number, f"{weight:.3f}", *answers, AGES[age], random.choice(REGIONS), spend


def shop(random):
    """Order lines up to the end of July, and the customers."""
    lines, customers = [], [("Customer", "Region", "Joined through")]
    first, days = date(2024, 7, 1), 396
    for number in range(1, 401):
        # Days between orders, the last day on which they may order, and the size of an order.
        gap, last, size = random.choices(
            ((22, days, 3), (75, days, 1), (40, 150, 2), (150, days, 8)), (18, 42, 25, 15)
        )[0]
        channel = random.choices(("Shop", "Web", "Friend"), (6, 2, 2) if gap < 30 else (2, 6, 1))
        customers.append((f"C{number:03}", random.choice(REGIONS), *channel))
        day = random.uniform(0, gap)
        while day < days:
            if day < last or (day > 365 and random.random() < 0.15):
                for good in random.sample(list(GOODS), random.randint(1, 2)):
                    count = random.randint(size, 2 * size)
                    when = first + timedelta(int(day))
                    lines.append((when, f"C{number:03}", good, count, f"{count * GOODS[good]:.2f}"))
            day += gap * random.uniform(0.6, 1.4)
    orders = {key: 10_000 + n for n, key in enumerate(sorted({line[:2] for line in lines}))}
    return [(f"A{orders[line[:2]]}", *line) for line in sorted(lines)], customers


def reviews(random):
    yield "Hotel", "Date", "Review"
    concerns = {"Harbour": (4, 1, 2, 1, 3), "Station": (1, 6, 1, 2, 2), "Park": (2, 1, 3, 4, 1)}
    for day in sorted(random.choices(range(365), k=300)):
        hotel = random.choice(list(concerns))
        things, remarks = random.choices(list(SUBJECTS.values()), concerns[hotel])[0]
        pairs = zip(random.sample(things, 2), random.sample(remarks, 2), strict=True)
        review = " ".join(f"{thing} {remark}." for thing, remark in pairs)
        yield hotel, date(2025, 1, 1) + timedelta(day), review


def stores(random):
    yield "Store", "Latitude", "Longitude", "Format"
    places = [town[:2] for town in TOWNS for _ in range(town[2])]
    for number, (latitude, longitude) in enumerate(random.sample(places, len(places)), 1):
        reach = random.choice((0.06, 0.15, 0.3))
        where = random.gauss(latitude, 0.6 * reach), random.gauss(longitude, reach)
        kind = "City" if reach < 0.1 else random.choice(("Retail park", "High street"))
        yield f"Store {number:03}", *(f"{each:.4f}" for each in where), kind


def genes(random):
    tissues = ("Liver", "Lung", "Muscle", "Skin")
    levels = random.normal(8, 1.2, 300) + np.zeros((len(tissues), 1))
    for tissue, marked in enumerate(random.permutation(300)[:64].reshape(len(tissues), -1)):
        levels[tissue, marked] += random.choice((-1, 1, 1), 16) * random.uniform(1.5, 3.5, 16)
    yield "Sample", "Tissue", *(f"G{gene:03}" for gene in range(1, 301))
    for number, tissue in enumerate(random.permutation(np.arange(32) % len(tissues)), 1):
        yield f"S{number:02}", tissues[tissue], *random.normal(levels[tissue], 0.5).round(2)


def readings(random):
    """A building's power: working days, weekends, and evenings on which its hall is hired."""
    hours = np.arange(24)

    def peak(hour, width):
        return np.exp(-(((hours - hour) / width) ** 2))

    yield "Time", "Power (kW)"
    for day in (datetime(2025, 1, 6) + timedelta(each) for each in range(182)):
        use = 12 + (30 * peak(10, 2.5) + 27 * peak(15, 2.5) if day.weekday() < 5 else peak(13, 4))
        if day.weekday() == 5 and random.random() < 0.8:
            use = use + 34 * peak(20, 2.2)
        for hour, power in enumerate(use * random.normal(1, 0.05) + random.normal(0, 1, 24)):
            yield f"{day + timedelta(hours=hour):%Y-%m-%d %H:%M}", f"{power:.1f}"


def colleagues(random):
    teams = {f"P{n:03}": random.choices(TEAMS, (5, 3, 2, 4, 3))[0] for n in range(1, 121)}
    links = [
        (one, other, random.randint(1, 12 if teams[one] == teams[other] else 4))
        for one, other in combinations(teams, 2)
        if random.random() < (0.3 if teams[one] == teams[other] else 0.008)
    ]
    people = [(name, team, random.choice(("Leeds", "Lyon"))) for name, team in teams.items()]
    return [("source", "target", "weight"), *links], [("Person", "Team", "Office"), *people]


def shapes(random):
    def arc(count, radius, turn, x=0.0, y=0.0):
        angles = np.linspace(0, turn, count)
        points = radius * np.column_stack([np.cos(angles), np.sin(angles)]) + (x, y)
        return points + random.normal(0, 0.06, (count, 2))

    def blob(count, x, y, spread):
        return random.normal((x, y), spread, (count, 2))

    return {
        "rings": [arc(140, 0.6, 2 * np.pi), arc(260, 1.6, 2 * np.pi)],
        "moons": [arc(180, 1, np.pi), arc(180, -1, np.pi, 1, 0.45)],
        "densities": [blob(140, 0, 0, 0.12), blob(120, 1, 0.1, 0.14), blob(140, 2.6, 2.6, 0.65)],
        "noise": [
            *(blob(100, x, y, 0.22) for x, y in ((1, 1), (3.8, 1.6), (2.2, 3.8))),
            random.uniform(0, 5, (70, 2)),
        ],
    }


if __name__ == "__main__":
    write("survey.csv", survey(Random(0)))
    lines, customers = shop(Random(0))
    heading = ("Order", "Date", "Customer", "Product", "Quantity", "Amount")
    write("orders.csv", [heading, *(line for line in lines if line[1] < date(2025, 7, 1))])
    write("orders-next-month.csv", [heading, *lines])
    write("orders-customers.csv", customers)
    write("reviews.csv", reviews(Random(0)))
    write("stores.csv", stores(Random(0)))
    write("genes.csv", genes(np.random.default_rng(0)))
    write("readings.csv", readings(np.random.default_rng(0)))
    for name, rows in zip(("colleagues", "colleagues-people"), colleagues(Random(0)), strict=True):
        write(f"{name}.csv", rows)
    generator = np.random.default_rng(0)
    for name, parts in shapes(generator).items():
        write(f"{name}.csv", [("x", "y"), *generator.permutation(np.concatenate(parts)).round(3)])
