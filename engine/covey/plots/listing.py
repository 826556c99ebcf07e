"""A table's rows with what a run found: in order, a page at a time, and for the clipboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Protocol

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints
from covey.core.clustering import UNPLACED
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.table import Column
from covey.runs.recipe import Run

_MOST_MEMBERSHIPS = 50
_MOST_HTML_CELLS = 100_000
_FEW_ROWS = 2000
"""For so few, it is quicker not to unpack the whole column."""
_DIGITS = 24
_KEEP_AS_TEXT = """ style='mso-number-format:"\\@"' sdnum="1033;0;@\""""


class Field(Protocol):
    """A column of the listing."""

    @property
    def name(self) -> str: ...
    @property
    def numeric(self) -> bool: ...
    def texts(self, rows: Ints) -> pl.Series: ...
    def ordered(self, rows: Ints, falling: bool) -> Ints:
        """`rows`, sorted. Ties keep their order, and empty cells come last either way."""


@dataclass(frozen=True, eq=False)
class FileField:
    column: Column

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def numeric(self) -> bool:
        return self.column.type == "number"

    def texts(self, rows: Ints) -> pl.Series:
        if len(rows) > _FEW_ROWS:
            return self.column.series().gather(rows)
        return pl.Series([text or None for text in self.column.texts(rows)], dtype=pl.String)

    def ordered(self, rows: Ints, falling: bool) -> Ints:
        if self.column.type in ("number", "date") and self.column.numbers is not None:
            return _by_number(rows, self.column.numbers[rows], falling)
        # Padding every run of digits to one width puts "shop 2" before "shop 10".
        padded = self.texts(rows).str.to_lowercase().str.replace_all(r"\d+", "0" * _DIGITS + "$0")
        keys = padded.str.replace_all(rf"0*(\d{{{_DIGITS}}})", "$1")
        ranks = keys.rank("dense").cast(pl.Float64).to_numpy()
        return _by_number(rows, np.where(self.column.missing[rows], np.nan, ranks), falling)


@dataclass(frozen=True, eq=False)
class ScoreField:
    name: str
    values: Floats
    """For each row of the space."""
    places: Ints
    """Each table row's row of the space, or -1."""
    numeric: bool = True

    def numbers(self, rows: Ints) -> Floats:
        return np.where(self.places[rows] < 0, np.nan, self.values[self.places[rows]])

    def texts(self, rows: Ints) -> pl.Series:
        numbers = pl.Series(self.numbers(rows), dtype=pl.Float64, nan_to_null=True)
        return numbers.round(3).cast(pl.Decimal(None, 3), strict=False).cast(pl.String)

    def ordered(self, rows: Ints, falling: bool) -> Ints:
        return _by_number(rows, self.numbers(rows), falling)


@dataclass(frozen=True, eq=False)
class PositionField:
    """Core, border or noise."""

    codes: Ints
    name: str = tr("Position")
    numeric: bool = False

    def texts(self, rows: Ints) -> pl.Series:
        return pl.Series([tr("core"), tr("border"), tr("noise"), None]).gather(self.codes[rows])

    def ordered(self, rows: Ints, falling: bool) -> Ints:
        return _by_number(rows, np.where(self.codes[rows] > 2, np.nan, self.codes[rows]), falling)


@dataclass(frozen=True, eq=False)
class ClusterField:
    """Sorts by number, whatever the clusters are called. Noise follows, most unusual first."""

    run: Run
    oddness: ScoreField | None
    name: str = tr("Cluster")
    numeric: bool = False

    def texts(self, rows: Ints) -> pl.Series:
        labels, places = np.unique(self.run.labels[rows], return_inverse=True)
        names = pl.Series([self.run.name_of(label) for label in labels.tolist()], dtype=pl.String)
        return names.gather(places)

    def ordered(self, rows: Ints, falling: bool) -> Ints:
        labels = self.run.labels[rows]
        ranks = np.where(labels < 0, self.run.clustering.clusters, labels).astype(np.float64)
        ranks[labels == UNPLACED] = np.nan
        if self.oddness:  # which is from 0 to 1, and so never reaches the next rank
            lead = np.nan_to_num(self.oddness.numbers(rows)) * (0.5 if falling else -0.5)
            ranks += np.where(labels < 0, lead, 0)
        return _by_number(rows, ranks, falling)


def rows_holding(columns: Sequence[Column], rows: Ints, words: str, monitor: Monitor) -> Ints:
    """Those of `rows` that have each word somewhere in their cells, in any letter case."""
    for word in words.split():
        found, figures = np.zeros(len(rows), bool), any(map(str.isdigit, word))
        for column in columns:
            monitor.check()
            if figures or column.type != "number" or column.levels:
                cells = FileField(column).texts(rows)
                found |= (
                    cells.str.contains(f"(?i){pl.escape_regex(word)}").fill_null(False).to_numpy()
                )
        rows = rows[found]
    return rows


def fields_of(columns: Sequence[Column], run: Run | None) -> list[Field]:
    """The cluster, what else is known of each row, and the file's own columns."""
    own: list[Field] = [FileField(column) for column in columns]
    if run is None:
        return own
    found, places = run.clustering, run.over_table(np.arange(len(run.clustering.labels)), -1)
    oddness = tr("Outlier score")
    scores = {tr("Strength"): found.strengths, oddness: found.outlier_scores}
    if found.memberships is not None:
        scores[tr("Certainty")] = found.memberships.max(axis=1)
    scored = {
        name: ScoreField(name, values, places)
        for name, values in scores.items()
        if values is not None
    }
    added: list[Field] = [ClusterField(run, scored.get(oddness))]
    if found.core is not None:
        codes = np.where(found.labels < 0, 2, np.where(found.core, 0, 1))
        added.append(PositionField(run.over_table(codes, 3)))
    chances = () if found.memberships is None else found.memberships.T[:_MOST_MEMBERSHIPS]
    memberships = [
        ScoreField(tr("Chance of {cluster}", cluster=run.name_of(label)), values, places)
        for label, values in enumerate(chances)
    ]
    return [*added, *scored.values(), *own, *memberships]


def for_clipboard(fields: Sequence[Field], rows: Ints) -> tuple[str, str]:
    """The rows under their headings: tab-separated and, unless they are very many, as HTML.

    Spreadsheets prefer the HTML, which tells them to leave codes and other text as they are.
    """
    cells = [pl.Series([each.name]).append(each.texts(rows).cast(pl.String)) for each in fields]
    frame = pl.DataFrame({str(index): column for index, column in enumerate(cells)})
    plain = frame.write_csv(separator="\t", include_header=False)
    if len(rows) * len(fields) > _MOST_HTML_CELLS:
        return plain, ""
    lines = (
        "".join(
            f"<td{'' if field.numeric and line else _KEEP_AS_TEXT}>{escape(cell or '')}</td>"
            for field, cell in zip(fields, texts, strict=True)
        )
        for line, texts in enumerate(frame.iter_rows())
    )
    return plain, f"<meta charset='utf-8'><table><tr>{'</tr><tr>'.join(lines)}</tr></table>"


def _by_number(rows: Ints, keys: Floats, falling: bool) -> Ints:
    return rows[np.argsort(-keys if falling else keys, kind="stable")]
