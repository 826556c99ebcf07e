"""Made-up surveys with known segments."""

import numpy as np
import polars as pl

AGREEMENT = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")


def survey(rows, questions=12, segments=4, seed=0):
    """Ratings, then a region, a spend and a weight. Each seed draws from the same population."""
    centers = np.random.default_rng(99).normal(0, 0.7, (segments, questions))
    random, sizes = np.random.default_rng(seed), np.arange(2, segments + 2)
    truth = random.choice(segments, rows, p=sizes / sizes.sum())
    codes = np.clip((3 + centers[truth] + random.normal(size=(rows, questions))).round(), 1, 5)
    answers = np.array(AGREEMENT)[codes.astype(int) - 1]
    regions = np.where(random.random(rows) < 0.3, truth % 5, random.integers(0, 5, rows))
    return pl.DataFrame(
        {
            "respid": np.arange(10_001, 10_001 + rows),
            **{f"q{at + 1}": answers[:, at] for at in range(questions)},
            "region": np.array(["North", "South", "East", "West", "Isles"])[regions],
            "spend": random.lognormal(4 + 0.2 * truth, 0.5).round(2),
            "weight": random.lognormal(0, 0.4, rows).round(3),
        }
    )


def saved(frame, path):
    frame.write_csv(path)
    return path


def questions_in(frame):
    return [name for name in frame.columns if name[0] == "q"]
