"""A formula's arithmetic, comparisons and joining of text."""

import operator

import polars as pl

from covey.core.errors import CoveyError
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.data.formulas.values import Kind, Value, computed

MOST_CHARACTERS_IN_A_CELL = 32_767

COMPARISONS = {
    "=": operator.eq, "==": operator.eq, "<>": operator.ne, "!=": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_ARITHMETIC = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "^": operator.pow,
}  # fmt: skip
PRECEDENCE = dict.fromkeys(COMPARISONS, 1) | {"&": 2, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5}


def operate(sign: str, left: Value, right: Value) -> Value:
    if sign == "&":
        return joined(left, right)
    if sign in COMPARISONS:
        return compared(sign, left, right)
    if sign == "-" and {left.kind, right.kind} == {"date", "text"}:
        left, right = left.taken_as("date"), right.taken_as("date")
    dated = (left.kind == "date") != (right.kind == "date") and sign in "+-"
    numbers = left.taken_as("number"), right.taken_as("number")
    return computed("date" if dated else "number", _ARITHMETIC[sign], *numbers)


def compared(sign: str, left: Value, right: Value) -> Value:
    """Text is compared without regard to case, and an empty cell equals ""."""
    kind = _kind_to_compare(left, right)
    compare, values = COMPARISONS[sign], (_ranked(left, right, kind), _ranked(right, left, kind))
    if kind == "text":
        return computed(
            "truth",
            lambda *both: compare(*(x.fill_null("").str.to_lowercase() for x in both)),
            *values,
        )
    return computed("truth", lambda a, b: compare(_snapped(a, b), b), *values)


def joined(*values: Value) -> Value:
    texts = [each.taken_as("text") for each in values]
    require_room(sum(longest(each) for each in texts), *texts)
    return computed("text", lambda *parts: pl.concat_str(parts, ignore_nulls=True), *texts)


def longest(text: Value) -> int:
    return int(text.cells.str.len_chars().fill_null(0).to_numpy().max())


def require_room(characters: int, *values: Value) -> None:
    """Refuse text that could have so many characters in a cell, before making it."""
    if characters > MOST_CHARACTERS_IN_A_CELL:
        raise CoveyError(
            tr(
                "The formula could make a text of more than {most} characters.",
                most=f"{MOST_CHARACTERS_IN_A_CELL:,}",
            )
        )
    rows = max(len(each.cells) for each in values)
    require_memory(rows * characters, tr("This formula"), tr("Make shorter texts."))


def is_blank(value: Value) -> bool:
    return value.kind == "text" and value.source is None and value.cells.head(2).to_list() == [""]


def _kind_to_compare(left: Value, right: Value) -> Kind:
    if left.kind == right.kind == "text" or is_blank(left) or is_blank(right):
        return "text"
    return "date" if "date" in (left.kind, right.kind) else "number"


def _ranked(value: Value, other: Value, kind: Kind) -> Value:
    """Beside ordered or yes/no answers, "Agree" is the number that it stands for."""
    column = other.source
    if kind == "number" and value.kind == "text" and column and column.level_values:
        ranks = dict(zip(map(str.lower, column.levels), column.level_values, strict=True))
        found = value.cells.str.to_lowercase().replace_strict(ranks, default=None)
        if found.count():
            return Value("number", found.cast(pl.Float64))
    return value.taken_as(kind)


def _snapped(value: pl.Expr, other: pl.Expr) -> pl.Expr:
    """`other` where the two differ only by rounding."""
    return pl.when((value - other).abs() <= 4e-16 * other.abs()).then(other).otherwise(value)
