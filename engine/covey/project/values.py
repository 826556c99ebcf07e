"""Python values as JSON and members of the archive, and back.

Dataclasses are written field by field, so a new field is saved with no change here. What JSON
cannot hold becomes an object with one key that starts with `$`. Nothing in a file names code:
`validated` makes dataclasses by their declared types, and steps come from `STEPS`.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np
from pydantic import ConfigDict, TypeAdapter

from covey.core.arrays import Array
from covey.core.monitor import active_monitor
from covey.data import limits
from covey.data.dataset import Dataset
from covey.data.step import Step
from covey.data.steps import STEPS
from covey.data.storing import restored, stored
from covey.data.table import Column, Table
from covey.inputs.kind import kind_named, kind_of

_PLAIN = {str, int, bool, type(None)}
_MANY = 100
_MOST_RECORDS = 1_000_000
_LARGEST_JSON = 500_000_000
_LARGEST_FLOATS_TO_PACK = 1 << 20
_CONFIG = ConfigDict(arbitrary_types_allowed=True, extra="forbid")


class UnknownPart(Exception):
    """A step, a method or a field that a later Covey may have added."""


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.datasets: list[Any] = []
        self._blocks: list[list[Column]] = []
        self._open_blocks: dict[int, int] = {}
        # By identity, so that what is shared is written once. Each entry keeps its object alive.
        self._written: dict[int, tuple[object, Any]] = {}

    def value(self, value: Any) -> Any:
        if type(value) in _PLAIN:
            return value
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else {"$float": str(value)}
        if isinstance(value, list | tuple | set | frozenset):
            return self._many(list(value))
        if isinstance(value, Mapping):
            keys = list(map(str, value))
            if len(keys) >= _MANY or any(key.startswith("$") for key in keys):
                return {"$dict": [keys, self._many(list(value.values()))]}
            return dict(zip(keys, map(self.value, value.values()), strict=True))
        if isinstance(value, np.generic):
            return self.value(value.item())
        if isinstance(value, Path):  # it would give away the names of folders
            return None
        if isinstance(value, Column | Dataset | np.ndarray) or hasattr(value, "indptr"):
            if id(value) not in self._written:
                self._written[id(value)] = value, self._shared(value)
            return self._written[id(value)][1]
        if isinstance(value, Step):
            return {"$step": [value.name, self.fields(value)]}
        if isinstance(value, Table):
            return {"$table": self.fields(value)}
        if not is_dataclass(value):
            raise TypeError(f"a project cannot hold a {type(value).__name__}")
        return self.fields(value)

    def fields(self, value: Any, *but: str) -> dict[str, Any]:
        owner: Any = type(value)
        names = _field_names(owner)
        return {name: self.value(getattr(value, name)) for name in names if name not in but}

    def member(self, content: Any) -> dict[str, str]:
        """JSON kept out of the manifest, to be read only if it is needed."""
        name = self._next_name(".json")
        self._archive.writestr(name, as_json(content))
        return {"$json": name}

    def start_new_tables(self) -> None:
        """Keep later columns apart from earlier ones, so that either can be read alone."""
        self._open_blocks.clear()

    def tables(self) -> list[dict[str, Any]]:
        tables = []
        for columns in self._blocks:
            description, cells = stored(Table(tuple(columns)))
            self._archive.writestr(name := self._next_name(".parquet"), cells, ZIP_STORED)
            tables.append({"description": self.member(description), "cells": name})
        return tables

    def _many(self, values: list[Any]) -> Any:
        """A wide table has long lists of like things, which are far quicker field by field."""
        kinds = set(map(type, values))
        if kinds <= _PLAIN:
            return values
        if kinds == {Column}:
            runs: list[list[int]] = []
            for block, place in (self.value(each)["$column"] for each in values):
                if runs and runs[-1][::2] == [block, place]:
                    runs[-1][2] += 1
                else:
                    runs.append([block, place, place + 1])
            return {"$columns": runs}
        alike = len(kinds) == 1 and _MANY <= len(values) <= _MOST_RECORDS
        if not (alike and is_dataclass(values[0])) or isinstance(values[0], Step | Table | Dataset):
            return [self.value(each) for each in values]
        same, differing = {}, {}
        for name in _field_names(kinds.pop()):
            field = list(map(attrgetter(name), values))
            if all(each is field[0] for each in field) or _all_equal(field):
                same[name] = self.value(field[0])
            else:
                differing[name] = self._many(field)
        return {"$records": [len(values), same, differing]}

    def _shared(self, value: Any) -> dict[str, Any]:
        if isinstance(value, Column):
            return {"$column": self._column(value)}
        if isinstance(value, Dataset):
            saved = self.fields(value, "table")
            made = not kind_of(value).lists_rows
            saved["table"] = self.value(replace(value.table, columns=()) if made else value.table)
            self.datasets.append(self.member(saved))
            return {"$dataset": len(self.datasets) - 1}
        if isinstance(value, np.ndarray):
            return {"$array": self._array(value)}
        rows = value.tocsr()
        return {"$sparse": self.value((rows.shape, rows.data, rows.indices, rows.indptr))}

    def _column(self, column: Column) -> list[int]:
        most = min(limits.MOST_COLUMNS, limits.MOST_CELLS // max(len(column), 1))
        block = self._open_blocks.get(len(column))
        if block is None or len(self._blocks[block]) >= most:
            block = self._open_blocks[len(column)] = len(self._blocks)
            self._blocks.append([])
        self._blocks[block].append(column)
        return [block, len(self._blocks[block]) - 1]

    def _array(self, values: Array) -> str:
        entry = ZipInfo(self._next_name(".npy"))
        # Measurements hardly pack, and packing them would take most of the time.
        loose = values.dtype.kind == "f" and values.size > _LARGEST_FLOATS_TO_PACK
        entry.compress_type = ZIP_STORED if loose else ZIP_DEFLATED
        with self._archive.open(entry if loose else entry.filename, "w", force_zip64=True) as file:
            np.save(file, values, allow_pickle=False)
        return entry.filename

    def _next_name(self, suffix: str) -> str:
        active_monitor().check()
        return f"{len(self._archive.filelist)}{suffix}"


class Reader:
    """Reads each dataset, table and array when it is first asked for."""

    def __init__(self, archive: ZipFile, manifest: Mapping[str, Any], folder: Path) -> None:
        self._archive, self._manifest, self._folder = archive, manifest, folder
        self._read: dict[tuple[str, Any], Any] = {}

    def value(self, saved: Any) -> Any:
        if type(saved) is list:
            flat = {list, dict}.isdisjoint(map(type, saved))
            return saved if flat else [self.value(each) for each in saved]
        if type(saved) is not dict:
            return saved
        if not (marker := _marker(saved)):
            return {key: self.value(each) for key, each in saved.items()}
        content = saved[marker]
        match marker:
            case "$column":
                return self._once(self._block, content[0])[content[1]]
            case "$columns":
                blocks = (self._once(self._block, block)[slice(*span)] for block, *span in content)
                return list(islice(chain.from_iterable(blocks), _MOST_RECORDS))
            case "$records":
                return _records(*self.value(content))
            case "$array":
                return self._once(self._array, content)
            case "$dataset":
                return self._once(self._dataset, content)
            case "$json":
                return self._once(self._json, content)
            case "$float":
                return float(content)
            case "$dict":
                return dict(zip(*self.value(content), strict=True))
            case "$table":
                return _table(self.value(content))
            case "$sparse":
                return _sparse(*self.value(content))
            case "$step" if content[0] in STEPS:
                return validated(STEPS[content[0]], self.value(content[1]))
        raise UnknownPart

    def _once(self, read: Any, key: Any) -> Any:
        if (read.__name__, key) not in self._read:
            active_monitor().check()
            self._read[read.__name__, key] = read(key)
        return self._read[read.__name__, key]

    def _json(self, name: str) -> Any:
        return self.value(json_in(self._archive, name))

    def _block(self, index: int) -> tuple[Column, ...]:
        saved = self._manifest["tables"][index]
        description = saved["description"]
        if "$json" in description:
            description = json_in(self._archive, description["$json"])
        return restored(description, self._archive.read(saved["cells"])).columns

    def _dataset(self, index: int) -> Dataset:
        dataset: Dataset = validated(Dataset, self.value(self._manifest["datasets"][index]))
        if table_of := kind_named(dataset.kind).table_of:
            columns = table_of(np.asarray(dataset.matrix)).columns
            dataset = replace(dataset, table=replace(dataset.table, columns=columns))
        elif dataset.matrix is not None and dataset.matrix.shape[0] != len(dataset):
            raise ValueError("the matrix does not fit the rows")
        _table({"columns": dataset.described.columns})
        return replace(
            dataset, sources=tuple(each.found_in(self._folder) for each in dataset.sources)
        )

    def _array(self, name: str) -> Array:
        with self._archive.open(name) as member:
            values = np.lib.format.read_array(member, allow_pickle=False)
            member.read()  # the checksum is compared on reaching the end
        if values.dtype.kind not in "biuf":
            raise TypeError("an array holds something other than numbers")
        return values


def validated(kind: Any, value: Any) -> Any:
    """`value` as the declared type, with dataclasses made of its mappings."""
    return _adapter(kind).validate_python((value,))[0]


def as_json(content: Any) -> str:
    return json.dumps(content, separators=(",", ":"))


def json_in(archive: ZipFile, name: str) -> Any:
    if archive.getinfo(name).file_size > _LARGEST_JSON:
        raise ValueError(f"{name} is larger than any that Covey writes")
    return json.loads(archive.read(name))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(tuple[kind], config=_CONFIG)  # a bare dataclass would refuse a config


@cache
def _field_names(owner: Any) -> tuple[str, ...]:
    return tuple(each.name for each in fields(owner))


def _marker(saved: dict[str, Any]) -> str:
    key = next(iter(saved)) if len(saved) == 1 else ""
    return key if key.startswith("$") else ""


def _all_equal(values: list[Any]) -> bool:
    plain = set(map(type, values)) <= {*_PLAIN, float}
    return plain and values.count(values[0]) == len(values)


def _records(count: int, same: dict[str, Any], differing: dict[str, Any]) -> list[dict[str, Any]]:
    if count > _MOST_RECORDS:
        raise ValueError("the list is longer than any that Covey writes")
    lines = zip(range(count), *differing.values(), strict=True)
    return [same | dict(zip(differing, line[1:], strict=True)) for line in lines]


def _table(saved: dict[str, Any]) -> Table:
    table: Table = validated(Table, saved)
    per_row = (*table.columns, *(() if table.hidden_rows is None else [table.hidden_rows]))
    if len(set(map(len, per_row))) > 1:
        raise ValueError("the columns differ in length")
    return table


def _sparse(shape: list[int], *parts: Array) -> Any:
    from scipy.sparse import csr_array

    matrix = csr_array(parts, shape=tuple(shape))
    matrix.check_format(full_check=True)
    return matrix
