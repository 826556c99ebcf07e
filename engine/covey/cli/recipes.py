"""From the command line's options to a recipe."""

import csv
import math
import re
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast, get_args

from covey.algorithms.catalog import DEFAULT_METHOD, method_named
from covey.core.errors import CoveyError
from covey.core.params import build, settings_of, values_of
from covey.core.wording import listed
from covey.data.dataset import Dataset
from covey.data.table import ColumnType, Table
from covey.prepare.planning import plan_columns
from covey.prepare.roles import DESCRIBES
from covey.prepare.settings import INPUT_SETTINGS, Comparison, Preparation, RowFilter
from covey.runs.recipe import Recipe

_CONDITION = re.compile(r"(.+?)\s*(<=|>=|!=|==|=|<|>|(?<=\s)contains(?=\s))\s*(.*)", re.DOTALL)
_PRESENCE = re.compile(r"(.+?)\s+(missing|present)()")


def recipe_from(arguments: Namespace, dataset: Dataset) -> Recipe:
    values = {
        name.lower().replace("-", "_"): value
        for name, _, value in (_pair("--set", text, first=True) for text in arguments.set)
    }
    for name in ("seed", "scale"):
        if getattr(arguments, name) is not None:
            values[name] = getattr(arguments, name)
    label = values.pop("labels", arguments.label)
    preparation = _with_settings(Preparation(metric=values.pop("metric", None)), values)
    for part in INPUT_SETTINGS:
        changed: dict[str, Any] = {part: _with_settings(getattr(preparation, part), values)}
        preparation = replace(preparation, **changed)
    algorithm = method_named(arguments.method or DEFAULT_METHOD).build(values)

    table = dataset.described
    preparation = replace(
        _with_column_choices(preparation, arguments, table),
        filters=tuple(_filter(text, table) for text in arguments.where),
        left_out=tuple(_rows(arguments.leave_out, len(table))),
    )
    for role, name in (("label", label), ("weight", arguments.weights)):
        if name is not None:
            preparation = preparation.with_columns(table.column(name).name, role=role)
    return Recipe(algorithm, _with_columns_in_use(preparation, arguments, dataset))


def _with_settings(owner: Any, values: dict[str, str]) -> Any:
    """`owner` with those of `values` that are its settings, which are taken out of `values`."""
    own = {name: values.pop(name) for name in settings_of(type(owner)) if name in values}
    return replace(owner, **values_of(build(type(owner), own)))


def _with_column_choices(
    preparation: Preparation, arguments: Namespace, table: Table
) -> Preparation:
    preparation = preparation.with_columns(*_names(arguments.log, table), log=True)
    preparation = preparation.with_columns(*_names(arguments.no_log, table), log=False)
    for flag, field, read in (
        ("type", "type", _column_type),
        ("column_weight", "weight", _weight),
        ("missing_code", "missing_codes", lambda text: tuple(map(_number, _items(text)))),
    ):
        for text in getattr(arguments, flag):
            name, _, value = _pair(f"--{flag.replace('_', '-')}", text, first=False)
            preparation = preparation.with_columns(table.column(name).name, **{field: read(value)})
    return preparation


def _with_columns_in_use(
    preparation: Preparation, arguments: Namespace, dataset: Dataset
) -> Preparation:
    ignored = _names(arguments.ignore, dataset.described)
    wanted = _names(arguments.columns, dataset.described)
    if not (ignored or wanted):
        return preparation
    plan = plan_columns(dataset, preparation)
    by_default = [each.name for each in plan if each.role == "use"]
    if wanted:
        preparation = preparation.with_columns(*by_default, role="ignore")
    elif set(by_default) <= set(ignored):
        wanted = [each.name for each in plan if each.reason == DESCRIBES]
    free = [name for name in wanted if preparation.choice(name).role not in ("label", "weight")]
    return preparation.with_columns(*free, role="use").with_columns(*ignored, role="ignore")


def _names(lists: list[str], table: Table) -> list[str]:
    """Comma-separated column names; one with a comma in it is quoted, or given by itself."""
    known = set(table.names)
    spelled = (name for text in lists for name in ([text] if text in known else _items(text)))
    return [name if name in known else table.column(name).name for name in spelled]


def _items(text: str) -> list[str]:
    line = next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])
    return [each for each in line if each]


def _pair(flag: str, text: str, first: bool) -> tuple[str, str, str]:
    name, sign, value = text.partition("=") if first else text.rpartition("=")
    if not (sign and name.strip()):
        raise CoveyError(f"{flag} takes a name, an equals sign and a value, not “{text}”.")
    return name.strip(), sign, value.strip()


def _column_type(text: str) -> str:
    if text.lower() not in get_args(ColumnType):
        raise CoveyError(f"A type is {listed(get_args(ColumnType), last='or')}, not “{text}”.")
    return text.lower()


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise CoveyError(f"“{text}” is not a number.")


def _weight(text: str) -> float:
    if (weight := _number(text)) < 0:
        raise CoveyError(f"A column's weight cannot be negative, as {text} is.")
    return weight


def _rows(lists: list[str], count: int) -> Iterator[int]:
    for text in (each for line in lists for each in _items(line)):
        if not (text.isdecimal() and 1 <= _number(text) <= count):
            raise CoveyError(f"There is no row {text}. Rows run from 1 to {count:,}.")
        yield int(text) - 1


def _filter(text: str, table: Table) -> RowFilter:
    found = _CONDITION.fullmatch(text.strip()) or _PRESENCE.fullmatch(text.strip())
    if not found:
        raise CoveyError(
            f"“{text}” is not a condition. Write a column, then =, !=, <, <=, >, >= or contains "
            "and a value; or a column, then missing or present."
        )
    comparison = cast(Comparison, found[2].replace("==", "="))
    return RowFilter(table.column(found[1]).name, comparison, found[3])
