"""Python values as JSON and members of the archive.

Dataclasses are written field by field, so a new field is saved with no change here. What JSON
cannot hold becomes an object with one key that starts with `$`.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import numpy as np

from covey.core.arrays import Array
from covey.core.monitor import active_monitor
from covey.data import limits
from covey.data.dataset import Dataset
from covey.data.step import Step
from covey.data.storing import stored
from covey.data.table import Column, Table
from covey.inputs.kind import kind_of
from covey.project.reader import MOST_RECORDS

_PLAIN = {str, int, bool, type(None)}
_MANY = 100
_LARGEST_FLOATS_TO_PACK = 1 << 20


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
        alike = len(kinds) == 1 and _MANY <= len(values) <= MOST_RECORDS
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


def as_json(content: Any) -> str:
    return json.dumps(content, separators=(",", ":"))


@cache
def _field_names(owner: Any) -> tuple[str, ...]:
    return tuple(each.name for each in fields(owner))


def _all_equal(values: list[Any]) -> bool:
    plain = set(map(type, values)) <= {*_PLAIN, float}
    return plain and values.count(values[0]) == len(values)
