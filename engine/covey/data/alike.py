"""Reading a new file's columns as those of a saved table were read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.data.answers.ordered import on_scale, scale_of, yes_no_scale
from covey.data.answers.several import as_several, option_like
from covey.data.answers.ticks import as_ticks
from covey.data.answers.words import is_no_answer, key_of
from covey.data.categories import levels_of
from covey.data.cells import ABSENT, EMPTY, OTHER, SHORTEST, Cells, trimmed
from covey.data.clock import times
from covey.data.columns import retyped, stored_values
from covey.data.dates import dates
from covey.data.numerals import numerals
from covey.data.table import Column, Table
from covey.data.units import conversion


def column_like(saved: Column, table: Table) -> Column:
    """The column of `table` that has the name of `saved`, with the same meaning."""
    if saved.part_of and saved.answers and saved.name not in table.names:
        return option_like(saved, table.column(saved.part_of))
    return read_like(saved, table.column(saved.name))


def table_like(saved: Table, table: Table) -> Table:
    """Every column that `saved` also has, read as it was there. The others stay as they are."""
    known, present = (
        {key_of(each.name): each for each in saved.columns},
        {key_of(name) for name in table.names},
    )
    exact = {each.name: each for each in saved.columns}
    columns = []
    for column in table.columns:
        old = exact.get(column.name) or known.get(key_of(column.name))
        columns.append(read_like(old, column) if old else column)
    columns += [
        column_like(each, table)
        for each in saved.columns
        if each.answers and key_of(each.part_of) in present and key_of(each.name) not in present
    ]
    return Table(tuple(columns), table.notices, table.hidden_rows)


def read_like(saved: Column, new: Column) -> Column:
    """`new` in the type, order and unit of `saved`, or a refusal that names it."""
    if saved.answers == "several":
        return as_several(new)
    if saved.answers:
        return _answers_like(saved, new)
    worded = new.coding and new.coding.worded and not new.coding.is_text
    if (
        worded
        and all(each.lstrip("-").isdigit() for each in saved.levels)
        and saved.type in ("number", "category")
    ):
        codes = Column.of_numbers(new.name, np.where(new.missing, np.nan, stored_values(new)))
        return retyped(codes, saved.type)  # the saved file had no words for them
    if saved.type == "number":
        return _in_unit(saved, _number_like(saved, new))
    if saved.type == "category":
        return _category_like(saved, new)
    if saved.type == "date" and not (new.type == "date" and new.settled) and new.type != "number":
        found = dates(new.series())
        days = found.under(found.order() or saved.date_order)
        if not np.isnan(days).all():
            days = np.where(new.missing, np.nan, days)
            dated = retyped(new, "date")
            return replace(dated, numbers=days, missing=np.isnan(days), date_order=saved.date_order)
    return retyped(new, saved.type)


def _number_like(saved: Column, new: Column) -> Column:
    if (
        new.clock
        and saved.clock
        and new.number_format != saved.number_format
        and "[" in new.number_format
    ):
        seconds = times(new.series(), new.name, saved.number_format).seconds  # is 25:41 in hours?
        return replace(new, numbers=np.where(new.missing, np.nan, seconds))
    is_plain = new.type == "number" and not new.answers
    if is_plain and (new.settled or new.decimal == saved.decimal):
        return new
    bare = retyped(new, "number")
    if new.coding or new.part_of:
        return bare
    found = numerals(new.as_cells())
    numbers = found.under(found.mark() or saved.decimal)
    if np.isnan(numbers).all():
        return bare
    numbers = np.where(new.missing | np.isinf(numbers), np.nan, numbers)
    return replace(
        bare, numbers=numbers, missing=np.isnan(numbers), unit=found.unit, decimal=saved.decimal
    )


def _in_unit(saved: Column, new: Column) -> Column:
    if new.unit == saved.unit:
        return new
    numbers = np.asarray(new.numbers)
    before = np.fmax.reduce(np.abs(saved.numbers), initial=0) if saved.numbers is not None else 0
    change: tuple[float, float] | None = (1.0, 0.0)
    if saved.unit and new.unit:
        change = conversion(new.unit, saved.unit)
    elif saved.unit == "%" and not (np.abs(numbers) > 1).any() and not 0 < before <= 1:
        change = 100.0, 0.0
    elif new.unit == "%" and (0 < before <= 1 or _held_shares(saved, new)):
        change = 0.01, 0.0
    elif saved.clock or new.clock:  # a bare number may be seconds, minutes or days
        change = None if not new.missing.all() else change
    if change is None:
        raise CoveyError(
            tr(
                "“{column}” holds values such as “{new}”, which cannot be converted to the unit "
                "that it had when the clusters were made. Give it in the same unit.",
                column=new.name,
                new=new.texts([int(new.missing.argmin())])[0],
            )
        )
    return replace(new, numbers=numbers * change[0] + change[1], unit=saved.unit)


def _held_shares(saved: Column, new: Column) -> bool:
    """Release 0.1 saved a sheet's 150% as 1.5."""
    stored = isinstance(saved.cells, Cells) and bool((saved.cells.forms == SHORTEST).any())
    if not (stored and new.number_format) or saved.settled:
        return False
    before, now = (np.nanmedian(np.abs(np.asarray(each.numbers))) for each in (saved, new))
    return bool(now > 10 * before)


def _as_typed(new: Column, words: Sequence[str]) -> Column:
    """A category of the cells themselves, in which each of `words` is a value."""
    texts = new.series()
    missing = new.missing | (new.as_cells().forms == EMPTY) if new.ticked else new.missing
    if missing.any():
        known = trimmed(texts).str.to_lowercase().is_in([each.lower() for each in words])
        missing = missing & ~known.fill_null(False).to_numpy()
    levels = levels_of(texts, missing)
    plain = replace(new, type="category", answers=None, numbers=None, level_values=(), ticked=False)
    return replace(plain, missing=missing, codes=levels.codes, levels=levels.names, reason="")


def _category_like(saved: Column, new: Column) -> Column:
    if saved.level_values and new.numbers is not None and not (new.coding and new.coding.worded):
        found = _by_value(saved, new)
        if not found.missing.all():
            return retyped(found, "category")
    if new.type == "number" and not new.answers and OTHER not in new.as_cells().forms:
        return retyped(new, "category")
    if new.type == "category" and not new.answers and not new.missing.any():
        return new
    return _as_typed(new, saved.levels)


def _by_value(saved: Column, new: Column) -> Column:
    """Codes in place of the saved words."""
    matches = new.as_cells().numbers[:, None] == np.array(saved.level_values)
    codes = np.where(matches.any(axis=1) & ~new.missing, matches.argmax(axis=1), -1).astype(
        np.int32
    )
    return new.as_answers(saved.answers or "ordered", codes, saved.levels, saved.level_values)


def _answers_like(saved: Column, new: Column) -> Column:
    assert saved.answers
    if new.part_of:
        return new
    cells, scale = new.as_cells(), dict(zip(saved.levels, saved.level_values, strict=True))
    typed = _as_typed(new, saved.levels)
    known = set(map(key_of, scale))
    fresh = [each for each in typed.levels if key_of(each) not in known and not is_no_answer(each)]
    if saved.answers == "yes-no":
        truths = yes_no_scale([*typed.levels, "yes", "no"])
        said_no = any(not (truths or {}).get(each, 1) for each in typed.levels)
        if new.ticked or (saved.ticked and not said_no and len(typed.levels) < 2):
            return as_ticks(new, (cells.forms != EMPTY) & (cells.forms != ABSENT))
        if truths:
            return replace(
                on_scale(typed, {**truths, **scale}, "yes-no"),
                levels=_both(saved),
                level_values=(0.0, 1.0),
            )
    if fresh and not np.isnan(cells.numbers[~typed.missing]).any():  # codes in place of words
        found = _by_value(saved, typed)
        refused = (
            dict(saved.coding.labels).keys() - set(saved.level_values) if saved.coding else set()
        )
        unknown = (
            found.missing & ~typed.missing & ~np.isin(cells.numbers, [float(e) for e in refused])
        )
        return (
            retyped(_number_like(saved, new), "number")
            if unknown.any() and not saved.coding
            else found
        )
    found = on_scale(typed, _widened(scale, fresh), saved.answers)
    if fresh and found.missing.all():
        raise CoveyError(
            tr(
                "“{column}” holds answers such as “{new}”, and none of those that it had when the "
                "clusters were made, such as “{old}”.",
                column=new.name,
                new=fresh[0],
                old=saved.levels[-1],
            )
        )
    return found


def _both(saved: Column) -> tuple[str, ...]:
    return saved.levels if len(saved.levels) == 2 else ("0", "1")


def _widened(scale: dict[str, float], fresh: list[str]) -> dict[str, float]:
    """The scale with a place for each new answer that has one, between or beyond the old."""
    for answer in fresh[:20]:
        whole = scale_of((*scale, answer))
        if not whole or not whole.keys() >= {*scale, answer}:
            continue
        ranks, values = zip(*sorted((whole[level], scale[level]) for level in scale), strict=True)
        step = 1 if values[-1] >= values[0] else -1
        ends = (
            (ranks[0] - 20, *ranks, ranks[-1] + 20),
            (values[0] - 20 * step, *values, values[-1] + 20 * step),
        )
        scale = scale | {answer: float(np.interp(whole[answer], *ends))}
    return scale
