"""Made-up comments on known subjects."""

import numpy as np
import polars as pl

SUBJECTS = {
    "late delivery": "courier parcel tracking waited driver package shipping doorstep",
    "friendly staff": "helpful polite welcoming smiling reception manager kind patient",
    "high price": "expensive cost overpriced money discount budget bill charge",
    "broken screen": "cracked display pixels glass flicker repair monitor scratch",
}
_FILLERS = "really quite today again always honestly week overall".split()  # noqa: SIM905


def comments(count, seed=0):
    """The texts and their subjects, which take turns."""
    random, truth = np.random.default_rng(seed), np.arange(count) % len(SUBJECTS)
    texts = []
    for phrase, words in (list(SUBJECTS.items())[each] for each in truth):
        parts = [*random.choice(words.split(), 3, replace=False), random.choice(_FILLERS)]
        texts.append(
            " and ".join(random.permutation([*parts, *[phrase] * (random.random() < 0.8)]))
        )
    return texts, truth


def texts_file(texts):
    """A CSV of the texts, each with a shop, a rating and a day."""
    texts, random = list(texts), np.random.default_rng(0)
    columns = {
        "shop": random.choice(["North", "South"], len(texts)),
        "stars": random.integers(1, 6, len(texts)),
        "day": np.datetime64("2025-01-01") + random.integers(365, size=len(texts)),
        "comment": texts,
    }
    return pl.DataFrame(columns).write_csv().encode()
