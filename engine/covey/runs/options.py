"""The command line's options for a preparation: how each is read, and how it is written back."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, get_args

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.wording import listed
from covey.data.step import as_items, items_in
from covey.data.steps import DropRows, Filter
from covey.data.table import ShownType, Table
from covey.prepare.settings import Preparation


@dataclass(frozen=True)
class Option:
    shape: str
    help: str
    read: Callable[[Preparation, str, Table], Preparation]
    write: Callable[[Preparation], Iterable[str]]
    column: Callable[[str], str] | None = None
    """Gives the column that a value is about, if the option applies before any reshaping."""


def names_in(text: str, table: Table) -> list[str]:
    """Comma-separated column names; one with a comma in it is quoted, or given by itself."""
    known = set(table.names)
    spelled = [text] if text in known else items_in(text)
    return [name if name in known else table.column(name).name for name in spelled]


def pair_in(text: str, first: bool = False) -> tuple[str, str]:
    name, sign, value = text.partition("=") if first else text.rpartition("=")
    if not (sign and name.strip()):
        raise CoveyError(tr("Write a name, an equals sign and a value, not “{text}”.", text=text))
    return name.strip(), value.strip()


def _marking(help: str, field: str, value: Any, many: bool = True) -> Option:
    """Gives one value to a field of each column that it names."""

    def read(preparation: Preparation, text: str, table: Table) -> Preparation:
        names = names_in(text, table) if many else [table.column(text).name]
        return preparation.with_columns(*names, **{field: value})

    def write(preparation: Preparation) -> list[str]:
        names = [each.name for each in preparation.columns if getattr(each, field) == value]
        return [as_items(names)] if many and names else names

    return Option("A,B" if many else "COLUMN", help, read, write)


def _setting(
    shape: str,
    help: str,
    field: str,
    parse: Callable[[str], Any],
    spell: Callable[[Any], str] = str,
    early: bool = False,
) -> Option:
    """Takes COLUMN=VALUE."""

    def read(preparation: Preparation, text: str, table: Table) -> Preparation:
        name, value = pair_in(text)
        return preparation.with_columns(table.column(name).name, **{field: parse(value)})

    def write(preparation: Preparation) -> list[str]:
        usual = getattr(Preparation().choice(""), field)
        values = ((each.name, getattr(each, field)) for each in preparation.columns)
        return [f"{name}={spell(value)}" for name, value in values if value != usual]

    return Option(shape, help, read, write, (lambda text: pair_in(text)[0]) if early else None)


def _one(text: str) -> str:
    return items[0] if len(items := items_in(text)) == 1 else text


def _type(text: str) -> str:
    if text.lower() not in (types := get_args(ShownType)):
        raise CoveyError(
            tr("A type is {types}, not “{text}”.", types=listed(types, 9, "or"), text=text)
        )
    return text.lower()


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise CoveyError(tr("“{text}” is not a number.", text=text))


def _weight(text: str) -> float:
    if (weight := _number(text)) < 0:
        raise CoveyError(tr("A column's weight cannot be negative, as {text} is.", text=text))
    return weight


def _period(text: str) -> float:
    return abs(_number(text))


def _order(preparation: Preparation, text: str, table: Table) -> Preparation:
    name, answers = pair_in(text, first=True)
    order = tuple(dict.fromkeys(items_in(answers)))
    return preparation.with_columns(table.column(name).name, type="ordered", order=order)


def _where(preparation: Preparation, text: str, table: Table) -> Preparation:
    condition = Filter.parsed(text)
    condition = replace(condition, column=table.column(condition.column).name)
    return replace(preparation, filters=(*preparation.filters, condition))


def _leave_out(preparation: Preparation, text: str, table: Table) -> Preparation:
    rows = DropRows.parsed(text).checked(len(table)).rows
    return replace(preparation, left_out=(*preparation.left_out, *rows))


OPTIONS = {
    "--ignore": replace(_marking(tr("leave these columns out"), "role", "ignore"), column=_one),
    "--label": _marking(tr("a known answer to compare with"), "role", "label", many=False),
    "--weights": _marking(tr("how many rows each row stands for"), "role", "weight", many=False),
    "--log": _marking(tr("compare these columns by ratio"), "log", True),
    "--no-log": _marking(tr("never take the logarithm of these columns"), "log", False),
    "--type": _setting("COLUMN=TYPE", ", ".join(get_args(ShownType)), "type", _type, early=True),
    "--column-weight": _setting(
        "COLUMN=N", tr("how much a column counts; 1 is usual"), "weight", _weight
    ),
    "--missing-code": _setting(
        "COLUMN=N,N",
        tr("numbers that mean missing in a column"),
        "missing_codes",
        lambda text: tuple(map(_number, items_in(text))),
        as_items,
        early=True,
    ),
    "--order": Option(
        "COLUMN=A,B",
        tr("a column's answers from low to high"),
        _order,
        lambda chosen: [f"{c.name}={as_items(c.order)}" for c in chosen.columns if c.order],
    ),
    "--wrap": _setting(
        "COLUMN=N",
        tr("a column comes round again after N, as hours do; 0 for never"),
        "period",
        _period,
    ),
    "--title": _setting("COLUMN=TEXT", tr("what reports call a column"), "title", str),
    "--where": Option(
        "CONDITION",
        tr('cluster only rows that meet it: "age >= 18", "note missing"'),
        _where,
        lambda preparation: map(Filter.spelled, preparation.filters),
        lambda text: Filter.parsed(text).column,
    ),
    "--leave-out": Option(
        "N,N",
        tr("rows not to cluster, counted from 1; or totals, straight-liners or hidden-rows"),
        _leave_out,
        lambda chosen: [DropRows(chosen.left_out).spelled()] if chosen.left_out else [],
    ),
}
"""Each may be repeated. The settings of the method and of the preparation go by `--set`."""

SHORTHANDS = {
    "--seed": ("N", tr("the same seed gives the same answer")),
    "--scale": ("HOW", "auto, none, standard, robust, range"),
}
"""`--seed 1` is `--set seed=1`."""
