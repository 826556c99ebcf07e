"""Datasets and runs in a line."""

from covey.algorithms.catalog import method_named
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.inputs.opening import open_dataset
from covey.prepare.settings import Preparation
from covey.runs.recipe import Recipe, run_recipe
from covey_desktop.support.samples import SAMPLES


def sample(title):
    return next(each.path for each in SAMPLES if each.title == title)


def opened(path, **options):
    return open_dataset(path, ReadOptions(**options), Monitor())


def dataset_of(**columns):
    """A table of these columns, as if pasted."""
    lines = [columns, *zip(*columns.values(), strict=True)]
    text = "\n".join(",".join("" if cell is None else str(cell) for cell in line) for line in lines)
    return opened(text.encode(), kind="table", separator=",", header=1)


def run_of(dataset, method="kmeans", preparation=Preparation(), **settings):
    recipe = Recipe(method_named(method).build(settings), preparation)
    return run_recipe(dataset, recipe, Monitor())
