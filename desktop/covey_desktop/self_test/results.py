"""Every step, and every format that Covey writes."""

from pathlib import Path
from zipfile import ZipFile, is_zipfile

from covey.algorithms.catalog import method_named
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.step import Step, applied
from covey.data.steps import Compute, Filter, Group, Join, Pivot, Recode, Transpose
from covey.export.catalog import ExportFormat
from covey.export.job import ExportJob
from covey.inputs.opening import open_dataset
from covey.runs.recipe import Recipe, Run, run_recipe
from covey_desktop.self_test.driver import require
from covey_resources import FOLDER

_ENDINGS = {
    ".html": b"</html>",
    ".pdf": b"%%EOF",
    ".png": b"IEND",
    ".svg": b"</svg>",
    ".gexf": b"</gexf>",
    ".graphml": b"</graphml>",
    ".nwk": b";",
    ".csv": b"\n",
    ".tsv": b"\n",
}
_RESULTS = (("iris.csv", "agnes"), ("karate.graphml", "spectral"), ("coffee.jpg", "kmeans"))
"""Between them, these have something for every format."""


def require_whole(path: Path) -> None:
    if is_zipfile(path):
        with ZipFile(path) as archive:
            whole = archive.testzip() is None and "[Content_Types].xml" in archive.namelist()
    elif path.suffix in _ENDINGS:
        whole = _ENDINGS[path.suffix] in path.read_bytes()[-64:]
    else:
        whole = "cluster" in open_dataset(path, ReadOptions(), Monitor()).table.names
    require(whole, tr("The file is not whole."))


def check_export(chosen: ExportFormat, folder: Path, runs: dict[str, Run]) -> None:
    """`runs` keeps the results from one check to the next."""
    for name, method in _RESULTS:
        if name not in runs:
            recipe = Recipe(method_named(method).build({"k": 3}))
            runs[name] = run_recipe(_sample(name), recipe, Monitor())
        if not chosen.refusal(runs[name]):
            break
    path = folder / f"{chosen.purpose.name}{chosen.suffixes[0]}"
    ExportJob(runs[name]).write(path, chosen.purpose, Monitor())
    require_whole(path)


def check_steps() -> None:
    """Grouping and pivoting are two ways to what each region has spent."""
    orders = _sample("orders.csv")
    steps: tuple[Step, ...] = (
        Join(_sample("orders-customers.csv")),
        Filter("Product", "!=", "Seeds"),
        Recode("Region", (("East", "North"),)),
        Compute("Twice", "2 * [Amount]"),
    )
    for step in steps:
        orders = applied(orders, step, Monitor())
    grouped = applied(orders, Group("Region", sums=("Amount",)), Monitor())
    pivoted = applied(orders, Pivot("Product", "Region", "Twice", "sum"), Monitor())
    swapped = applied(pivoted, Transpose(), Monitor())
    sums = grouped.table.column(tr("Sum of {column}", column="Amount")).numbers
    parts = [each.numbers for each in swapped.table.columns if each.numbers is not None]
    same = sums is not None and sorted(2 * sums) == sorted(map(sum, zip(*parts, strict=True)))
    require(same and len(grouped) == 3, tr("The totals differ."))


def sample_path(name: str) -> Path:
    return FOLDER / "samples" / name


def _sample(name: str) -> Dataset:
    return open_dataset(sample_path(name), ReadOptions(), Monitor())
