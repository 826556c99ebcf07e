"""Bringing the manifest of an earlier format up to the next, one format at a time."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

from covey.core.files import InputFile

FORMAT = 2

Json = dict[str, Any]

_TOTALS = {"Sum of ": "sum", "Mean of ": "mean", "Days since last ": "recency"}
_REASONS = {
    "a date": "date",
    "describes the clusters": "describes",
    "empty": "empty",
    "free text": "free-text",
    "identifier": "identifier",
    "looks like a known answer": "answer",
    "mostly empty": "mostly-empty",
    "part of the image": "pixels",
    "the same in every row": "constant",
    "too many different values": "many-values",
}
_MOST_FILES = 200_000


def _from_format_1(old: Json, folder: Path) -> Json:
    tables: list[Json] = []
    datasets = [_dataset(each, tables, folder) for each in old["datasets"]]
    prepared = [
        each
        | {
            "dataset": {"$dataset": each["dataset"]},
            "rows": {"$array": each["rows"]},
            "reasons": [_REASONS.get(reason, reason and "copy") for reason in each["reasons"]],
            "settled": _settled(_preparation(each["settled"])),
        }
        for each in old["prepared"]
    ]
    runs = [
        each
        | {
            "preparation": _preparation(each["preparation"]),
            "clustering": _clustering(each["clustering"]),
        }
        for each in old["runs"]
    ]
    changed = {"tables": tables, "datasets": datasets, "prepared": prepared, "runs": runs}
    shown = {"dataset": {"$dataset": 0}, "preparation": _preparation(old["preparation"])}
    sources = [source for each in datasets for source in each["sources"]]
    return old | changed | shown | {"sources": sources, "placing": None}


MIGRATIONS: dict[int, Callable[[Json, Path], Json]] = {1: _from_format_1}
"""By the format that each starts from. It is also given the project's folder."""


def migrated(manifest: Json, folder: Path) -> Json:
    for number in range(manifest["format"], FORMAT):
        manifest = MIGRATIONS[number](manifest, folder)
    return manifest


def _dataset(old: Json, tables: list[Json], folder: Path) -> Json:
    def table(saved: Json | None, notices: list[Json]) -> Json:
        count = len(saved["description"]["columns"]) if saved else 0
        tables.append(saved or {})
        columns = [{"$column": [len(tables) - 1, place]} for place in range(count)]
        return {"$table": {"columns": columns, "notices": notices}}

    matrix = old["matrix"]
    if isinstance(matrix, dict):
        parts = ({"$array": matrix[name]} for name in ("data", "indices", "indptr"))
        matrix = {"$sparse": [matrix["shape"], *parts]}
    elif matrix is not None:
        matrix = {"$array": matrix}
    return {name: old[name] for name in ("name", "kind", "feature_names", "reading", "sheets")} | {
        "table": table(old["table"], old["notices"]),
        "attributes": table(old["attributes"], []) if old["attributes"] else None,
        "matrix": matrix,
        "sources": [_source(old["source"], old["name"], folder)] if old["source"] else [],
        "steps": [_step(each["by"], each is old["reshapes"][-1], old) for each in old["reshapes"]],
    }


def _source(relative: str, name: str, folder: Path) -> InputFile:
    """Format 1 held a path. The file there, if any, gives the fingerprint."""
    path = folder / relative
    if PurePosixPath(relative).name not in (name, "") or not path.exists():
        return InputFile(name)
    texts = zip(range(_MOST_FILES), path.rglob("*.[tT][xX][tT]"), strict=False)
    return InputFile.of(path, (each for _, each in texts))


def _step(by: str | None, last: bool, dataset: Json) -> Json:
    """Format 1 kept only the last table, whose English column names tell what was totalled."""
    if by is None:
        return {"$step": ["transpose", {"headings": ["Column", "Row {number}"]}]}
    names = [each["name"] for each in dataset["table"]["description"]["columns"]] if last else []
    totals = [{"name": name, "how": "rows"} for name in names if name == "Number of rows"] + [
        {"name": name, "how": how, "column": name.removeprefix(start)}
        for name in names[1:]
        for start, how in _TOTALS.items()
        if name.startswith(start)
    ]
    return {"$step": ["group", {"by": by, "totals": totals}]}


def _preparation(old: Json) -> Json:
    for scaler in filter(None, (each.get("scaler") for each in old["columns"])):
        scaler["center"] = scaler.pop("centre")
    return old


def _settled(old: Json) -> Json:
    """Written in: what release 0.1 did, wherever a later one would decide otherwise."""
    return old | {"least_filled": 0.0, "text": old["text"] | {"compare_by": "words"}}


def _clustering(old: Json) -> Json:
    arrays = {name: {"$array": member} for name, member in old.pop("arrays").items()}
    details = {name: {"$array": member} for name, member in old["details"].items()}
    return old | arrays | {"details": details}
