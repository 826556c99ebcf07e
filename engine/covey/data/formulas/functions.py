"""Every function that a formula can call."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.data.formulas.operators import is_blank, joined, longest, require_room
from covey.data.formulas.values import Kind, Value, computed, moment

_ANY = 255
_LARGEST_COUNT = 1_000_000


@dataclass(frozen=True)
class Function:
    work: Callable[..., Value]
    fewest: int
    most: int


def _plain(
    result: Kind, function: Callable[..., pl.Expr], *takes: Kind, optional: int = 0
) -> Function:
    def work(*values: Value) -> Value:
        return computed(result, function, *map(Value.taken_as, values, takes))

    return Function(work, len(takes) - optional, len(takes))


def _of_number(function: Callable[..., pl.Expr]) -> Function:
    return _plain("number", function, "number")


def _of_date(function: Callable[[pl.Expr], pl.Expr]) -> Function:
    return _plain("number", lambda days: function(moment(days)), "date")


def _across(function: Callable[..., pl.Expr], keeps_dates: bool = True) -> Function:
    """Of a row's cells that are filled."""

    def work(*values: Value) -> Value:
        dated = keeps_dates and all(each.kind == "date" for each in values)
        return computed(
            "date" if dated else "number",
            lambda *parts: pl.when(_filled(*parts) > 0).then(function(*parts)),
            *(each.taken_as("number") for each in values),
        )

    return Function(work, 1, _ANY)


def _filled(*parts: pl.Expr) -> pl.Expr:
    return pl.sum_horizontal(part.is_not_null() for part in parts)


def _logical(function: Callable[[pl.Expr, pl.Expr], pl.Expr]) -> Function:
    def work(*values: Value) -> Value:
        return reduce(partial(computed, "truth", function), (v.taken_as("truth") for v in values))

    return Function(work, 1, _ANY)


def _alike(*values: Value) -> list[Value]:
    """The branches of a choice, as one kind. Beside numbers, "" is an empty cell."""
    kinds = {each.kind for each in values if not is_blank(each)} or {"text"}
    kind: Kind = "text" if "text" in kinds else "number" if len(kinds) > 1 else kinds.pop()
    return [
        Value.constant(None, kind) if is_blank(each) else each.taken_as(kind) for each in values
    ]


def _if(test: Value, then: Value, otherwise: Value | None = None) -> Value:
    branches = _alike(then, otherwise or Value.constant(False, "truth"))
    return computed(
        branches[0].kind,
        lambda met, yes, no: pl.when(met).then(yes).when(~met).then(no),
        test.taken_as("truth"),
        *branches,
    )


def _ifs(*values: Value) -> Value:
    if len(values) % 2:
        raise CoveyError(tr("IFS takes pairs of a test and a value."))
    result = Value.constant("", "text")
    for test, then in zip(values[-2::-2], values[::-2], strict=True):
        result = _if(test, then, result)
    return result


def _first_filled(*values: Value) -> Value:
    alike = _alike(*values)
    return computed(alike[0].kind, pl.coalesce, *alike)


def _is_empty(value: Value) -> Value:
    cells = value.cells
    return Value("truth", cells.fill_null("") == "" if value.kind == "text" else cells.is_null())


def _rounded(how: Callable[[pl.Expr], pl.Expr]) -> Function:
    def function(value: pl.Expr, digits: pl.Expr | None = None) -> pl.Expr:
        scale = pl.lit(1.0) if digits is None else 10.0 ** digits.floor().clip(-15, 15)
        # 1.005 is stored a little below itself, and must still round up.
        return value.sign() * how((value.abs() * scale).round_sig_figs(15)) / scale

    return _plain("number", function, "number", "number", optional=1)


def _count(number: pl.Expr | None) -> pl.Expr:
    return pl.lit(1) if number is None else number.clip(0, _LARGEST_COUNT).cast(pl.Int64)


def _substitute(text: Value, old: Value, new: Value) -> Value:
    text, old, new = (each.taken_as("text") for each in (text, old, new))
    if len(old.cells) > 1 or len(new.cells) > 1:
        raise CoveyError(tr("SUBSTITUTE takes the old and the new text in quotes."))
    pattern, replacement = old.cells[0], new.cells[0] or ""
    if not pattern:
        return text
    times = int(text.cells.str.count_matches(pattern, literal=True).fill_null(0).to_numpy().max())
    require_room(longest(text) + times * (len(replacement) - len(pattern)), text)
    return Value("text", text.cells.str.replace_many([pattern], [replacement]))


def _find(part: pl.Expr, text: pl.Expr) -> pl.Expr:
    before = text.str.split(part).list.first().str.len_chars()
    return pl.when(before < text.str.len_chars()).then(before + 1)


def _searching(fold: Callable[[pl.Expr], pl.Expr]) -> Function:
    def work(part: Value, text: Value) -> Value:
        part, text = part.taken_as("text"), text.taken_as("text")
        if len(text.cells) < len(part.cells):
            text = Value("text", text.cells.new_from_index(0, len(part.cells)))
        return computed("number", lambda a, b: _find(fold(a), fold(b)), part, text)

    return Function(work, 2, 2)


def _date(year: pl.Expr, month: pl.Expr, day: pl.Expr) -> pl.Expr:
    """Months and days past the end run on, as in Excel."""
    months = year.floor() * 12 + month.floor() - 1
    months = pl.when(months.is_between(12, 9999 * 12)).then(months).cast(pl.Int32)
    return pl.date(months // 12, months % 12 + 1, 1).cast(pl.Int32) + day.floor() - 1


def _weekday(days: pl.Expr, start: pl.Expr | None = None) -> pl.Expr:
    day = moment(days).dt.weekday()
    start = pl.lit(1.0) if start is None else start
    return pl.when(start == 1).then(day % 7 + 1).when(start == 2).then(day).otherwise(day - 1)


def _median(*parts: pl.Expr) -> pl.Expr:
    return pl.concat_list(parts).list.median()


def _deviation(*parts: pl.Expr) -> pl.Expr:
    return pl.concat_list(parts).list.std()


WHOLE_COLUMN: dict[str, Callable[[pl.Expr], pl.Expr]] = {
    "SUM": pl.Expr.sum,
    "AVERAGE": pl.Expr.mean,
    "MIN": pl.Expr.min,
    "MAX": pl.Expr.max,
    "MEDIAN": pl.Expr.median,
    "STDEV": pl.Expr.std,
    "COUNT": pl.Expr.count,
}
"""Given one argument, these summarise all its rows, as they do in an Excel table."""

FUNCTIONS: dict[str, Function] = {
    "IF": Function(_if, 2, 3),
    "IFS": Function(_ifs, 2, _ANY),
    "IFERROR": Function(_first_filled, 2, 2),
    "ISBLANK": Function(_is_empty, 1, 1),
    "ISERROR": Function(_is_empty, 1, 1),
    "ISNUMBER": Function(
        lambda x: Value("truth", x.cells.is_not_null() & (x.kind != "text")), 1, 1
    ),
    "AND": _logical(pl.Expr.and_),
    "OR": _logical(pl.Expr.or_),
    "NOT": _plain("truth", pl.Expr.not_, "truth"),
    "SUM": _across(pl.sum_horizontal, keeps_dates=False),
    "AVERAGE": _across(pl.mean_horizontal),
    "MIN": _across(pl.min_horizontal),
    "MAX": _across(pl.max_horizontal),
    "MEDIAN": _across(_median),
    "STDEV": _across(_deviation, keeps_dates=False),
    "COUNT": Function(partial(computed, "number", _filled), 1, _ANY),
    "ABS": _of_number(pl.Expr.abs),
    "SIGN": _of_number(pl.Expr.sign),
    "SQRT": _of_number(pl.Expr.sqrt),
    "EXP": _of_number(pl.Expr.exp),
    "LN": _of_number(pl.Expr.log),
    "LOG10": _of_number(pl.Expr.log10),
    "LOG": _plain(
        "number",
        lambda x, base=None: x.log10() if base is None else x.log() / base.log(),
        "number",
        "number",
        optional=1,
    ),
    "SIN": _of_number(pl.Expr.sin),
    "COS": _of_number(pl.Expr.cos),
    "PI": Function(lambda: Value.constant(math.pi, "number"), 0, 0),
    "POWER": _plain("number", pl.Expr.pow, "number", "number"),
    "MOD": _plain("number", pl.Expr.mod, "number", "number"),
    "INT": _of_number(pl.Expr.floor),
    "ROUND": _rounded(lambda x: (x + 0.5).floor()),
    "ROUNDUP": _rounded(pl.Expr.ceil),
    "ROUNDDOWN": _rounded(pl.Expr.floor),
    "VALUE": _of_number(lambda x: x),
    "LEN": _plain("number", lambda text: text.fill_null("").str.len_chars(), "text"),
    "LOWER": _plain("text", lambda text: text.str.to_lowercase(), "text"),
    "UPPER": _plain("text", lambda text: text.str.to_uppercase(), "text"),
    "TRIM": _plain("text", lambda text: text.str.strip_chars().str.replace_all(" +", " "), "text"),
    "LEFT": _plain("text", lambda x, n=None: x.str.head(_count(n)), "text", "number", optional=1),
    "RIGHT": _plain("text", lambda x, n=None: x.str.tail(_count(n)), "text", "number", optional=1),
    "MID": _plain(
        "text", lambda x, at, n: x.str.slice(_count(at - 1), _count(n)), "text", "number", "number"
    ),
    "CONCAT": Function(joined, 1, _ANY),
    "CONCATENATE": Function(joined, 1, _ANY),
    "SUBSTITUTE": Function(_substitute, 3, 3),
    "FIND": _searching(lambda text: text),
    "SEARCH": _searching(lambda text: text.str.to_lowercase()),
    "DATE": _plain("date", _date, "number", "number", "number"),
    "DAYS": _plain("number", lambda end, start: end.floor() - start.floor(), "date", "date"),
    "YEAR": _of_date(lambda x: x.dt.year()),
    "MONTH": _of_date(lambda x: x.dt.month()),
    "DAY": _of_date(lambda x: x.dt.day()),
    "HOUR": _of_date(lambda x: x.dt.hour()),
    "MINUTE": _of_date(lambda x: x.dt.minute()),
    "WEEKDAY": _plain("number", _weekday, "date", "number", optional=1),
}
