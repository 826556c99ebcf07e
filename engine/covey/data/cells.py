"""Cells as typed, held compactly.

A cell such as 12.50 is kept as its value and one byte, its form, that says how to spell it again.
Only other cells keep their text, so a table of numbers takes 9 bytes a cell and is parsed once.
Project files store the forms, so their numbers may never change.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from covey.core.arrays import Array, Floats, Ints, Mask

EMPTY = 0
POINT = 1
"""A plain number. Its form is this plus its count of decimals."""
COMMA = 16
"""The same, with a decimal comma."""
SHORTEST = 31
"""A number that the file stores as a number."""
LONG = 32
"""A number with padding, an exponent or many digits. This form and those below keep their text."""
ABSENT = 33
"""One of `ABSENT_WORDS`."""
OTHER = 34
LONG_COMMA = 35
"""A number with many digits and a decimal comma."""

ABSENT_WORDS = (
    "NA", "N/A", "n/a", "N/a", "na", "n.a.", "N.A.", "NaN", "nan", "NULL", "null", "Null", "<NA>",
    "NaT", "\\N", "?", ".", "..", "...", "-", "--", "---", "–", "—", "#N/A", "#NV", "#NULL!",
)  # fmt: skip
PADDING = " \t\n\r\0\u00a0\u2007\u2009\u200b\u202f\u3000\ufeff"

_MOST_PLAIN_CHARACTERS = 15  # any number this short comes back from a float64 digit for digit
_NEEDS_A_LOOK = r"^[+-]?(0[0-9]+|[0-9]{12,}|[1-9][0-9]{0,2}\.[0-9]{3})$"
_FEW_CELLS = 1000
_MOST_IN_AN_ENUM = 10_000  # Polars holds the GIL while it builds one
_MANY_CELLS = 20_000
_NO_TEXT = pl.Series(dtype=pl.String)


@dataclass(frozen=True, eq=False)
class Cells:
    forms: Array
    numbers: Floats
    """NaN where the form is not a number's."""
    kept: pl.Series
    """The text of each cell whose form keeps it, in order."""

    def __len__(self) -> int:
        return len(self.forms)

    @staticmethod
    def of_numbers(numbers: Floats) -> "Cells":
        values = np.asarray(numbers, np.float64)
        return Cells(np.where(np.isnan(values), EMPTY, SHORTEST).astype(np.uint8), values, _NO_TEXT)

    @staticmethod
    def of_texts(texts: pl.Series) -> "Cells":
        texts = texts.rename("").cast(pl.String).rechunk()
        if (coded := dictionary_coded(texts)).dtype != pl.String:
            values, places = distinct_in(coded)
            return Cells.of_texts(values).gather(places)  # which shares the texts' memory
        # Trying the likelier mark first leaves fewer cells for a second look.
        sample = texts.gather_every(len(texts) // 200 + 1)
        first, second = sorted(".,", key=lambda mark: -sample.str.contains(_plain_with(mark)).sum())
        forms, numbers = _plain_numbers(texts, first)
        rest = np.flatnonzero((forms == EMPTY) & texts.is_not_null().to_numpy())
        if len(rest):
            forms[rest], numbers[rest] = _other_forms(texts.gather(rest), second)
        kept = forms >= LONG
        return Cells(forms, numbers, texts.filter(kept) if kept.any() else _NO_TEXT)

    def gather(self, rows: Ints | slice) -> "Cells":
        forms, kept = self.forms[rows], self.kept
        if not len(kept) or not len(forms) or forms.max() < LONG:
            kept = _NO_TEXT
        elif isinstance(rows, slice):
            before = np.count_nonzero(self.forms[: rows.start or 0] >= LONG)
            kept = kept.slice(int(before), int(np.count_nonzero(forms >= LONG)))
        else:
            wanted = rows[forms >= LONG] % len(self)
            if len(kept) < len(self):
                wanted = np.searchsorted(self._kept_rows, wanted.astype(np.int32))
            kept = kept.gather(wanted)
        return Cells(forms, self.numbers[rows], kept)

    def with_texts(self, rows: Mask, texts: pl.Series) -> "Cells":
        """The same cells, with `texts` in place of the numbers in `rows`."""
        new = Cells.of_texts(texts)
        forms, numbers = self.forms.copy(), np.array(self.numbers)
        forms[rows], numbers[rows] = new.forms, new.numbers
        owners = np.append(self._kept_rows, np.flatnonzero(rows)[new.forms >= LONG])
        return Cells(forms, numbers, pl.concat([self.kept, new.kept]).gather(np.argsort(owners)))

    def with_form(self, form: int) -> tuple[Ints, pl.Series]:
        """The rows of a form that keeps its text, and their texts."""
        rows = np.flatnonzero(self.forms == form)
        if len(rows) in (0, len(self.kept)):
            return rows, self.kept if len(rows) else _NO_TEXT
        return rows, self.kept.filter(self.forms[self.forms >= LONG] == form)

    def series(self) -> pl.Series:
        """Every cell as typed; null where empty."""
        if len(self.kept) == len(self):
            return self.kept
        if len(self) <= _FEW_CELLS:  # polars would spend longer starting than working
            return pl.Series(
                [text or None for text in self.texts(np.arange(len(self)))], dtype=pl.String
            )
        plain = (self.forms > EMPTY) & (self.forms < SHORTEST)
        shortest = self.forms == SHORTEST
        parts = [self.kept, _spelled(self.numbers[plain], self.forms[plain])]
        parts += [_shortest(self.numbers[shortest]), pl.Series([None], dtype=pl.String)]
        places, start = np.full(len(self), sum(map(len, parts)) - 1, np.uint32), 0
        for part, chosen in zip(parts, (self.forms >= LONG, plain, shortest), strict=False):
            places[chosen] = np.arange(start, start + len(part), dtype=np.uint32)
            start += len(part)
        return pl.concat(parts).gather(places)

    @cached_property
    def _kept_rows(self) -> Ints:
        return np.flatnonzero(self.forms >= LONG).astype(np.int32)

    def texts(self, rows: Ints) -> list[str]:
        """Some cells as typed; "" where empty."""
        some = self.gather(rows)
        if len(some) > _FEW_CELLS:
            return some.series().fill_null("").to_list()
        kept = iter(some.kept.to_list())
        stored = iter(_shortest(some.numbers[some.forms == SHORTEST]).to_list())
        return [
            next(kept)
            if form >= LONG
            else next(stored)
            if form == SHORTEST
            else _plain(value, form)
            for value, form in zip(some.numbers.tolist(), some.forms.tolist(), strict=True)
        ]


def dictionary_coded(texts: pl.Series) -> pl.Series:
    """Many texts with few different values as an Enum, so that each value is looked at once."""
    if len(texts) < _MANY_CELLS or texts.dtype != pl.String:
        return texts
    sample = texts.gather(evenly_spread(len(texts), _MANY_CELLS // 10))
    values = sample.drop_nulls().unique()
    if len(values) * 4 > len(sample):
        return texts
    coded = texts.cast(pl.Enum(values), strict=False)
    if coded.null_count() == texts.null_count():
        return coded
    rare = texts.filter(coded.is_null()).drop_nulls().unique()
    return texts if len(rare) >= _MANY_CELLS // 2 else texts.cast(pl.Enum(values.append(rare)))


def distinct_in(texts: pl.Series) -> tuple[pl.Series, Ints]:
    """The different texts and then a null, and each cell's place among them."""
    if not isinstance(texts.dtype, pl.Enum):
        values = texts.drop_nulls().unique()
        if len(values) > _MOST_IN_AN_ENUM:
            count = len(values)
            found = texts.replace_strict(values, np.arange(count, dtype=np.int32), default=count)
            return values.extend_constant(None, 1).rename(""), found.cast(pl.Int32).to_numpy()
        texts = texts.cast(pl.Enum(values))
    values = texts.dtype.categories  # type: ignore[attr-defined]
    places = texts.to_physical().cast(pl.Int32).fill_null(len(values)).to_numpy()
    return pl.concat([values, pl.Series([None], dtype=pl.String)]).rename(""), places


def holds_number(forms: Array) -> Mask:
    return np.asarray(((forms > EMPTY) & (forms <= LONG)) | (forms == LONG_COMMA))


def trimmed(texts: pl.Series) -> pl.Series:
    return texts.str.strip_chars(PADDING)


def evenly_spread(count: int, most: int) -> Ints:
    """Up to `most` positions out of `count`, from the first to the last."""
    return np.arange(count) if count <= most else np.arange(most) * (count - 1) // (most - 1)


def _plain_with(mark: str) -> str:
    return rf"^-?(0|[1-9][0-9]*)([{mark}][0-9]+)?$"


def _plain_numbers(texts: pl.Series, mark: str) -> tuple[Array, Floats]:
    """Forms and values for digits with at most a sign and `mark`; EMPTY for the other cells."""
    text = pl.first()
    pointed = text if mark == "." else text.str.replace(mark, ".", literal=True)
    found = texts.to_frame().select(
        plain=text.str.contains(_plain_with(mark)).fill_null(False),
        size=text.str.len_bytes().fill_null(0),
        place=text.str.find(mark, literal=True).fill_null(0),
        value=pointed.cast(pl.Float64, strict=False),
    )
    plain, size, place = (found[name].to_numpy() for name in ("plain", "size", "place"))
    numbers = found["value"].to_numpy(writable=True)
    base, long = (POINT, LONG) if mark == "." else (COMMA, LONG_COMMA)
    forms = np.where(place > 0, size - place + (base - 1), POINT).astype(np.uint8)
    rows = np.flatnonzero(size > _MOST_PLAIN_CHARACTERS)
    forms[rows] = np.where((place[rows] > 0) & np.isfinite(numbers[rows]), long, EMPTY)
    return forms * plain, numbers


def _other_forms(texts: pl.Series, mark: str) -> tuple[Array, Floats]:
    bare = trimmed(texts)
    numbers = bare.cast(pl.Float64, strict=False).to_numpy(writable=True)
    long = np.isfinite(numbers)
    if long.any():
        long[long] = ~bare.filter(long).str.contains(_NEEDS_A_LOOK).to_numpy()
    forms = np.where(long, LONG, OTHER).astype(np.uint8)
    numbers[~long] = np.nan
    forms[bare.is_in(ABSENT_WORDS).to_numpy()] = ABSENT
    forms[(bare == "").to_numpy()] = EMPTY
    if len(rows := np.flatnonzero(texts.str.contains(_plain_with(mark)).to_numpy())):
        plain, values = _plain_numbers(texts.gather(rows), mark)
        found = plain != EMPTY
        forms[rows[found]], numbers[rows[found]] = plain[found], values[found]
    return forms, numbers


def _plain(value: float, form: int) -> str:
    if form > COMMA:
        return f"{value:.{form - COMMA}f}".replace(".", ",")
    return f"{value:.{form - POINT}f}" if form else ""


def _spelled(numbers: Floats, forms: Array) -> pl.Series:
    places = forms - np.where(forms > COMMA, COMMA, POINT)
    scale = 10 ** places.astype(np.int64)
    whole, fraction = np.divmod(np.rint(np.abs(numbers) * scale).astype(np.int64), scale)
    parts = pl.DataFrame(
        {"minus": np.signbit(numbers), "whole": whole, "fraction": fraction + scale, "form": forms}
    )
    form = pl.col("form")
    pieces = pl.concat_str(
        pl.when("minus").then(pl.lit("-")),
        "whole",
        pl.when(form > COMMA).then(pl.lit(",")).when(form > POINT).then(pl.lit(".")),
        pl.col("fraction").cast(pl.String).str.slice(1),  # the added 1 kept its leading zeros
        ignore_nulls=True,
    )
    return parts.select(pieces).to_series()


def _shortest(numbers: Floats) -> pl.Series:
    if not len(numbers):
        return _NO_TEXT
    return pl.Series(numbers).cast(pl.String).str.strip_suffix(".0")
