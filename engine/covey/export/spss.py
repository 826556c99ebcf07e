"""The rows and their clusters for SPSS, with codes, labels and missing values as they were."""

import errno
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from covey.core.clustering import NOISE
from covey.core.errors import CoveyError
from covey.core.files import atomic_write
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.coding import Code
from covey.data.columns import stored_values
from covey.data.table import Column
from covey.export.job import ExportJob
from covey.export.labels import labelled_rows
from covey.profiles.measures import decimals_of
from covey.profiles.profiles import suggested_names

_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
_LONGEST_NAME, _LONGEST_LABEL, _LONGEST_VALUE_LABEL, _LONGEST_TEXT = 64, 255, 120, 32_767  # bytes
_MOST_LABELS = 1_000
_DAYS_BEFORE_1970 = 141_428  # SPSS counts seconds from 14 October 1582
_SPSS_FORMAT = re.compile(r"[A-Z]+\d+(\.\d+)?")


@dataclass(frozen=True)
class _Variable:
    values: pl.Series
    label: str = ""
    value_labels: Mapping[Code, str] = field(default_factory=dict)
    missing: tuple[tuple[Code, Code], ...] = ()
    format: str = ""
    measure: str = "nominal"


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    import pyreadstat

    dataset, added = labelled_rows(job)
    run, own = job.run, [each for each in dataset.described.columns if not each.part_of]
    codes = {each.name: each.missing_codes for each in run.prepared.plan}
    added.pop("cluster name", None)
    names = list(_legal_names([*added, *(each.name for each in own)], len(added)))
    variables: dict[str, _Variable] = {}
    for name, column in zip(names[len(added) :], own, strict=True):
        monitor.progress(len(variables), 2 * len(own))
        variables[name] = _variable(column, name, codes.get(column.name, ()))
    for name, values in zip(names, added.values(), strict=False):
        cells = pl.Series(np.ma.masked_array(values).tolist())
        variables[name] = _Variable(cells, measure="scale" if cells.dtype.is_float() else "nominal")
    named = {} if run.names or run.clustering.given_names else suggested_names(run, monitor)
    labels = [*[NOISE] * bool(run.clustering.noise), *range(run.clustering.clusters)]
    captions: dict[Code, str] = {
        label + 1.0: named.get(label) or run.name_of(label) for label in labels
    }
    clusters = variables["cluster"].values.cast(pl.Float64)
    variables["cluster"] = _Variable(clusters, tr("Cluster"), captions, format="F8.0")
    with atomic_write(path, job.inputs) as scratch:
        try:
            frame = pl.DataFrame({name: each.values for name, each in variables.items()})
            pyreadstat.write_sav(frame, scratch, row_compress=True, **_metadata(variables))
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise OSError(errno.EIO, str(error)) from error
        monitor.check()


def _metadata(variables: Mapping[str, _Variable]) -> dict[str, Any]:
    each = variables.items()
    return {
        "column_labels": [_cut(one.label, _LONGEST_LABEL) or None for one in variables.values()],
        "variable_value_labels": {
            name: {
                code: _cut(text, _LONGEST_VALUE_LABEL) for code, text in one.value_labels.items()
            }
            for name, one in each
            if one.value_labels
        },
        "missing_ranges": {
            name: [low if low == high else {"lo": low, "hi": high} for low, high in one.missing]
            for name, one in each
            if one.missing
        },
        "variable_measure": {name: one.measure for name, one in each},
        "variable_format": {name: one.format for name, one in each if one.format},
    }


def _variable(column: Column, name: str, missing_codes: tuple[float, ...]) -> _Variable:
    label, coding = column.description or column.name * (name != column.name), column.coding
    own = coding.format if coding and _SPSS_FORMAT.fullmatch(coding.format) else ""
    if column.numbers is not None and (column.type == "date" or column.clock):
        seconds, usual = column.numbers, "TIME11.2"
        if not column.clock:
            seconds = ((seconds + _DAYS_BEFORE_1970) * 86_400).round(3)
            usual = "DATETIME20" if np.nan_to_num(column.numbers % 1).any() else "SDATE10"
        return _Variable(pl.Series(seconds, nan_to_null=True), label, {}, (), own or usual, "scale")
    declared = tuple((code, code) for code in missing_codes[:3])
    if coding:
        labels = {
            code: text for code, text in coding.labels if isinstance(code, str) == coding.is_text
        }
        missing = tuple(
            each for each in coding.missing if isinstance(each[0], str) == coding.is_text
        )
        values = (
            _as_text(column, stored_values(column)) if coding.is_text else stored_values(column)
        )
        measure = (
            coding.measure
            if coding.measure in ("nominal", "ordinal", "scale")
            else _measure(column)
        )
        return _Variable(
            values, label, labels, missing or declared, own * (not coding.is_text), measure
        )
    short = all(len(each.encode()) <= _LONGEST_VALUE_LABEL for each in column.levels[:_MOST_LABELS])
    if 0 < len(column.levels) <= _MOST_LABELS and short and column.answers != "several":
        return _coded(column, label)
    if column.type != "number" or column.numbers is None:
        return _Variable(_as_text(column, column.series()), label)
    whole = not np.nan_to_num(column.numbers % 1).any()
    shape = f"F12.{0 if whole else min(decimals_of(column) + 1, 8)}"
    return _Variable(
        pl.Series(column.numbers, nan_to_null=True), label, {}, declared, shape, "scale"
    )


def _coded(column: Column, label: str) -> _Variable:
    """Words as labelled codes. Answers such as “Don't know” get codes that are declared missing."""
    values = column.level_values or tuple(range(1, len(column.levels) + 1))
    numbers = np.array([*values, np.nan])[np.asarray(column.codes)]
    labels: dict[Code, str] = {
        float(value): level
        for value, level in zip(values, column.levels, strict=True)
        if level.strip()
    }
    last = float(10 ** len(str(int(max(values)) + len(column.non_answers) + 10)) - 1)
    texts = column.series().str.strip_chars().str.to_lowercase()
    for at, word in enumerate(column.non_answers):
        numbers[(texts == word.lower()).fill_null(False).to_numpy()] = last - at
        labels[last - at] = word
    missing = ((last - len(column.non_answers) + 1, last),) * bool(column.non_answers)
    shape = "F8.2" if any(value % 1 for value in values) else "F8.0"
    return _Variable(
        pl.Series(numbers, nan_to_null=True), label, labels, missing, shape, _measure(column)
    )


def _measure(column: Column) -> str:
    return {"number": "scale", "ordered": "ordinal"}.get(column.shown_type, "nominal")


def _as_text(column: Column, texts: pl.Series) -> pl.Series:
    texts = texts.fill_null("")
    if (texts.str.len_bytes() > _LONGEST_TEXT).any():
        raise CoveyError(
            tr(
                "A cell of {column} is longer than SPSS allows. Save as CSV instead.",
                column=column.name,
            )
        )
    return texts


def _legal_names(names: list[str], added: int) -> Iterator[str]:
    """As SPSS allows them. A column of the table gives way to an added one."""
    taken: list[str] = []
    seen: set[str] = set()
    for name in names:
        legal = re.sub(r"[^\w.@#$]+", "_", name).strip("_.") if not _is_legal(name) else name
        legal = legal if _is_legal(legal) else f"v_{legal}".rstrip("_.")
        stem = legal = _cut(legal, _LONGEST_NAME, "")
        if len(taken) >= added and legal.casefold() in taken[:added]:
            stem = legal = f"{legal}_original"
        count = 1
        while legal.casefold() in seen:
            legal = f"{_cut(stem, _LONGEST_NAME - 7, '')}_{(count := count + 1)}"
        taken.append(legal.casefold())
        seen.add(legal.casefold())
        yield legal


def _is_legal(name: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d_][\w.@#$]*(?<!\.)", name)) and name.lower() not in _RESERVED


def _cut(text: str, most: int, mark: str = "…") -> str:
    """To a number of bytes, between letters."""
    spelled = text.encode(errors="replace")
    if len(spelled) <= most:
        return text
    return spelled[: most - len(mark.encode())].decode(errors="ignore").rstrip(".") + mark
