"""An input of each kind, shape and size that sends Covey down a different path."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from PIL import Image

from covey.algorithms.catalog import CATALOG
from covey.core.arrays import Floats
from covey.prepare.input_options import ImageOptions, NetworkOptions, TextOptions
from covey.prepare.settings import Preparation
from covey.spaces.metrics import METRICS
from covey_resources import FOLDER

_GROUPS = 3


@dataclass(frozen=True)
class Input:
    make: Callable[[Path], Path]
    """Gives the file, having written it in the folder if need be."""
    preparations: tuple[Preparation, ...] = (Preparation(),)
    """The first is tried with every setting and view, and the rest with each method as it comes."""
    methods: tuple[str, ...] = tuple(CATALOG)
    large: bool = False
    """Too slow for every setting and view."""


def _sample(name: str) -> Callable[[Path], Path]:
    return lambda folder: FOLDER / "samples" / name


def _saved(table: pl.DataFrame, folder: Path) -> Path:
    table.write_csv(folder / "input.csv", float_precision=4)
    return folder / "input.csv"


def _points(rows: int, columns: int) -> Floats:
    random = np.random.default_rng(0)
    centers = random.uniform(10, 20, (_GROUPS, columns))
    return random.normal(centers[np.arange(rows) % _GROUPS])


def _numbers(rows: int, columns: int, folder: Path) -> Path:
    return _saved(pl.DataFrame(_points(rows, columns)), folder)


def _mixed(rows: int, folder: Path) -> Path:
    """Numbers, categories, gaps and repeated rows."""
    points, line = _points(rows, 3), np.arange(rows)
    table = pl.DataFrame(
        {
            "latitude": points[:, 0],
            "longitude": points[:, 1],
            "spend": np.where(line % 9, points[:, 2], np.nan),
            "region": np.array(["north", "south", "east", "west"])[line % 4],
            "member": np.where(line % _GROUPS, "yes", "no"),
            "visits": 1 + line % 5,
            "label": np.array(["a", "b", "c"])[line % _GROUPS],
        }
    )
    return _saved(pl.concat([table, table.head(rows // 10)]).fill_nan(None), folder)


def _answers(folder: Path) -> Path:
    answers = np.where(_points(200, 8) > 15, "yes", "no")
    return _saved(pl.DataFrame(answers), folder)


def _texts(rows: int, folder: Path) -> Path:
    random = np.random.default_rng(0)
    words = np.array(["".join(each) for each in random.choice(list("bdgklmnaeiou"), (900, 6))])
    picks = random.integers(400, size=(rows, 20)) + 250 * (np.arange(rows) % _GROUPS)[:, None]
    return _saved(pl.DataFrame({"text": [" ".join(each) for each in words[picks]]}), folder)


def _network(nodes: int, folder: Path) -> Path:
    random = np.random.default_rng(0)
    source = np.arange(8 * nodes) % nodes
    steps = _GROUPS * random.integers(1, nodes, len(source)) + (random.random(len(source)) < 0.05)
    return _saved(pl.DataFrame({"source": source, "target": (source + steps) % nodes}), folder)


def _matrix(rows: int, similar: bool, folder: Path) -> Path:
    points, names = _points(rows, 2), [f"thing {row}" for row in range(rows)]
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    table = pl.DataFrame(np.exp(-distances / 4) if similar else distances, names)
    return _saved(table.insert_column(0, pl.Series("name", names)), folder)


def _curves(rows: int, folder: Path) -> Path:
    hours = [f"{hour:02}:00" for hour in range(24)]
    return _saved(pl.DataFrame(_points(rows, len(hours)), hours), folder)


def _ratings(rows: int, folder: Path) -> Path:
    """Weighted, with gaps."""
    random = np.random.default_rng(0)
    answers = np.clip(np.round(_points(rows, 12) / 2.5 - 3), 1, 5)
    answers[random.random(answers.shape) < 0.03] = np.nan
    table = pl.DataFrame(answers).with_columns(visits=random.uniform(0.5, 2, rows))
    return _saved(table.fill_nan(None), folder)


def _picture(folder: Path) -> Path:
    """Small, with few colours and some transparency."""
    with Image.open(FOLDER / "samples" / "coffee.jpg") as photo:
        pixels = np.array(photo.convert("RGBA").resize((40, 30))) | 31
    pixels[:3, :, 3] = 0
    Image.fromarray(pixels).save(folder / "input.png")
    return folder / "input.png"


def _by(*metrics: str) -> tuple[Preparation, ...]:
    return (Preparation(), *(Preparation(metric=each) for each in metrics))


_USUAL = Preparation()
_WEIGHTED = _USUAL.with_columns("visits", role="weight")
_BY_WORDS = Preparation(text=TextOptions(compare_by="words"))
_CATEGORIES = _USUAL.with_columns("region", "member", role="use")
_PLACES = Preparation(metric="great-circle").with_columns(
    "spend", "region", "member", "visits", role="ignore"
)
_LEARNED = (Preparation(learn="weights"), Preparation(learn="lda"), Preparation(components=2))
_REGIONS = Preparation(image=ImageOptions(pixels_by="regions"))
_BY_ROWS = Preparation(network=NetworkOptions(nodes_by="rows"))
_FAST = (
    *("auto", "kmeans", "kmedians", "kmedoids", "balanced", "fuzzy", "som", "gmm", "latent"),
    *("agnes", "genie", "dbscan", "hdbscan", "spectral", "leiden"),
)

INPUTS = {
    "numbers": Input(_sample("iris.csv"), (*_by(*METRICS), *_LEARNED)),
    "one column": Input(partial(_numbers, 300, 1)),
    "two columns": Input(partial(_numbers, 1200, 2), _by("manhattan"), large=True),
    "many columns": Input(partial(_numbers, 60, 300), _by("correlation")),
    "counts": Input(_sample("baskets.csv"), large=True),
    "mixed columns": Input(partial(_mixed, 200), (_CATEGORIES, _USUAL, _PLACES, *_by("gower"))),
    "weighted rows": Input(partial(_mixed, 200), (_WEIGHTED,)),
    "yes or no": Input(_answers, _by("hamming", "jaccard")),
    "a survey": Input(_sample("survey.csv"), large=True),
    "weighted ratings": Input(partial(_ratings, 300), (_WEIGHTED, _USUAL)),
    "many ratings": Input(partial(_ratings, 12_000), (_WEIGHTED,), _FAST, large=True),
    "curves": Input(partial(_curves, 120), _by("dtw")),
    "genes": Input(_sample("genes.csv"), (Preparation(most_variable=50), _USUAL), large=True),
    "places": Input(_sample("stores.csv")),
    "texts": Input(_sample("comments.csv"), (*_by(*METRICS), _BY_WORDS)),
    "items": Input(_sample("purchases.csv"), _by("jaccard")),
    "a network": Input(_sample("karate.graphml"), (_USUAL, _BY_ROWS)),
    "distances": Input(_sample("cities.csv")),
    "similarities": Input(partial(_matrix, 40, True)),
    "a picture": Input(_picture, (_USUAL, _REGIONS)),
    "a photo": Input(_sample("coffee.jpg"), (_USUAL, _REGIONS), _FAST, large=True),
    "a long table": Input(partial(_numbers, 5500, 3), large=True),
    "a very long table": Input(partial(_numbers, 32_000, 4), methods=_FAST, large=True),
    "a wide table": Input(partial(_numbers, 3200, 40), _by("cosine"), large=True),
    "a long mixed table": Input(partial(_mixed, 3200), (_CATEGORIES,), large=True),
    "many texts": Input(partial(_texts, 3200), large=True),
    "a large network": Input(
        partial(_network, 4500), methods=("auto", "spectral", "leiden"), large=True
    ),
    "many distances": Input(partial(_matrix, 900, False), large=True),
}
