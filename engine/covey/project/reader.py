"""The values that `writer` wrote.

Nothing in a file names code: `validated` makes dataclasses by their declared types, and steps come
from `STEPS`.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from pydantic import ConfigDict, TypeAdapter

from covey.core.arrays import Array
from covey.core.monitor import active_monitor
from covey.data.dataset import Dataset
from covey.data.limits import MOST_COLUMNS
from covey.data.steps import STEPS
from covey.data.storing import restored
from covey.data.table import Column, Table
from covey.inputs.kind import kind_named

MOST_RECORDS = 1_000_000
_LARGEST_JSON = 500_000_000
_CONFIG = ConfigDict(arbitrary_types_allowed=True, extra="forbid")


class UnknownPart(Exception):
    """A step, a method or a field that a later Covey may have added."""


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
                return list(islice(chain.from_iterable(blocks), MOST_RECORDS))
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


def json_in(archive: ZipFile, name: str) -> Any:
    if archive.getinfo(name).file_size > _LARGEST_JSON:
        raise ValueError(f"{name} is larger than any that Covey writes")
    return json.loads(archive.read(name))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(tuple[kind], config=_CONFIG)  # a bare dataclass would refuse a config


def _marker(saved: dict[str, Any]) -> str:
    key = next(iter(saved)) if len(saved) == 1 else ""
    return key if key.startswith("$") else ""


def _records(count: int, same: dict[str, Any], differing: dict[str, Any]) -> list[dict[str, Any]]:
    if count > (MOST_RECORDS if differing else MOST_COLUMNS):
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
